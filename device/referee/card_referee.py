"""The referee of every card game: it takes events in order, keeps time, and hands each job to its part."""

from device.core import events
from device.core.events import (
    CameraDoubt,
    CarriedOver,
    Correction,
    Event,
    Hidden,
    InputLost,
    Kind,
    Press,
    Stray,
    TableEvent,
)
from device.core.inbox import Inbox
from device.core.rulings import Asked, Ending, Refused, Result, RoomTrouble, Ruling, Waiting
from device.core.time import SECOND
from device.games.game import Game
from device.games.rulebook import Rulebook
from device.games.setup import MIDDLE
from device.referee.corrections import Corrections
from device.referee.deciding import UNCLAIMED
from device.referee.ending import Finish
from device.referee.foresight import Foresight
from device.referee.game_so_far import GameSoFar, NotYet, Timer
from device.referee.notices import Notices
from device.referee.playing_on import PlayingOn
from device.referee.presses import Presses
from device.referee.races import Races
from device.referee.verdicts import Verdicts
from device.tracking.evidence import GRACE_NS, Visit

SPELL_NS = 10 * SECOND  # Trouble with the room that comes back within this time is the same trouble.
CHALLENGE_NS = 2 * SECOND  # Piles that the cards alone have won can still be slapped for this long.


class CardReferee:
    """A `Referee`."""

    def __init__(self, game: Game, rulebook: Rulebook) -> None:
        self.setup, self.game = rulebook.setup, GameSoFar(rulebook)
        self._verdicts = Verdicts(self.game)
        self._finish = Finish(self.game, self._verdicts)
        self._notices = Notices(self.game, self._finish)
        self._races = Races(self.game, game.callouts, self._verdicts, self._finish, self._notices)
        self._corrections = Corrections(self.game, self._verdicts, self._finish)
        self._playing_on = PlayingOn(self.setup, self.game.tracker.evidence)
        self._presses = Presses(self.setup, bool(game.callouts))
        self._foresight = Foresight(self.game, self._races, self._presses)
        self._inbox = Inbox(self.setup.seats, self.setup.spots)
        self._wake_ns: int | None = None
        self._ending = False  # The game has been called, and ends once the claims that were made are ruled on.
        self._news = self._picked_up = False  # Since the notices were last brought up to date.
        self._challenge_seen: tuple[int, bool] | None = None  # When it last looked for one, and if piles had gone.

    @property
    def begun(self) -> bool:
        return self.game.round > 0

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return self.game.draw_cards

    @property
    def piles(self) -> dict[int, int]:
        return self.game.piles

    @property
    def tops(self) -> dict[int, Kind | None]:
        return {spot: its.cards[-1].kind for spot, its in self.game.story.piles.items() if its.cards and not its.lifted}

    @property
    def out(self) -> frozenset[int]:
        return self._notices.out

    @property
    def in_doubt(self) -> frozenset[int]:
        return self._notices.in_doubt

    @property
    def question(self) -> Asked | None:
        return self._finish.question

    @property
    def waiting(self) -> Waiting | None:
        return None if self.result else self._notices.waiting

    @property
    def result(self) -> Result | None:
        return self._finish.result

    @property
    def paused(self) -> bool:
        return self._finish.paused_ns is not None

    @property
    def limit_ns(self) -> int | None:
        return self._finish.limit_ns

    def hear(self, event: Event) -> None:
        self._inbox.put(event)

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        lines: list[Event | Ruling] = []
        game, inbox = self.game, self._inbox
        inbox.reported_ns = max(inbox.reported_ns, until_ns)
        while (now_ns := inbox.next_moment(self._wake_ns)) is not None:
            game.now_ns, matters = now_ns, now_ns == self._wake_ns
            for event in inbox.take(now_ns):
                self._take_in(event)
                lines += [event, *game.said]
                game.said.clear()
                # A hand's coming starts no timer that is due sooner than the next.
                matters |= not isinstance(event, Hidden) or self._wake_ns is None or self._wake_ns > now_ns + SECOND
            if matters:
                self._wake_ns = self._work()
            lines += game.said
            game.said.clear()
        return lines

    def foreseen_win_ns(self, heard_ns: int) -> int | None:
        events = self._inbox.waiting(heard_ns)
        presses = [event for event in events if isinstance(event, Press)]
        in_play = not (self.result or self.paused or self.question or self._ending)
        if not (in_play and len(presses) == len(events) and (presses or self._races.slaps.entries)):
            return None
        won_ns = self._foresight.win_ns(presses, self._inbox.reported_ns)
        return won_ns if won_ns is not None and won_ns <= heard_ns else None

    def check(self, correction: Correction) -> Refused | None:
        refusal, number = self._corrections.refusal(correction)
        return Refused(correction.at_ns, refusal, number) if refusal else None

    def _take_in(self, event: Event) -> None:
        game, slaps = self.game, self._races.slaps
        if isinstance(event, TableEvent | Stray):
            self._see(event)
        elif isinstance(event, Press):
            may_answer = self._finish.is_listening(event.at_ns)
            if not self._presses.is_slap(event):
                slaps.note_callout(event)
            elif self.result and may_answer:
                self._finish.hear(event.seat, event.at_ns)
            elif not (self.result or self.paused or self._ending):
                slaps.enter(event, may_answer)
        elif isinstance(event, InputLost):
            gaps = game.tracker.evidence.gaps
            said = any(gap.room is event.room and event.at_ns - gap.until_ns < SPELL_NS for gap in gaps)
            if event.room and not said and not self.result:
                game.say(RoomTrouble(event.at_ns, event.room))
            game.tracker.evidence.note_gap(event)
        elif isinstance(event, CameraDoubt):
            game.tracker.evidence.doubt_ns = event.doubt_ns
        elif isinstance(event, CarriedOver):
            slaps.entries.clear()
            self._corrections.carry_over(event)
            self._notices.tell_the_doubt()
        elif refused := self.check(event):
            game.say(refused)
        elif isinstance(event, events.End):
            self._ending = not self.result
        else:
            self._corrections.carry_out(event)
            self._notices.tell_the_doubt()
            self._news, self._challenge_seen = True, None

    def _see(self, event: TableEvent | Stray) -> None:
        game = self.game
        visits = game.tracker.see(event)
        if isinstance(event, Hidden) or (self.result and not any(map(self._plays_on, visits))):
            return
        if self.result:
            self._finish.reopen(contradicted=MIDDLE in self.setup.spot_seats)
        game.look()
        self._news, self._picked_up = True, self._picked_up or any(not visit.chances for visit in visits)
        self._challenge_seen = None
        if self._notices.unsettled_ns is None:
            self._notices.unsettled_ns = game.now_ns
        for visit in visits:
            if not visit.chances or visit.at_ns == game.story.round.last_card_ns:
                game.active_ns = max(game.active_ns, visit.at_ns)

    def _plays_on(self, visit: Visit) -> bool:
        return self._playing_on.is_shown_by(visit) and self._finish.may_reopen(visit.at_ns)

    def _work(self) -> int | None:
        """Do all that can be done now, and say when to look again if no event comes first."""
        game, slaps, notices = self.game, self._races.slaps, self._notices
        while True:
            if self._news and not self.result:
                self._tell_the_news()
            if slaps.entries:
                try:
                    self._races.rule_on_the_first()
                except NotYet as wait:
                    return wait.until_ns
                self._news = True
                continue
            if self._ending:
                self._ending = False
                notices.tell_the_round(surely=False)
                self._finish.declare(Ending.CALLED)
            timers = [
                self._finish.timer(),
                self._hint(),
                *([] if self.result else [self._challenge(), *notices.timers()]),
            ]
            if (timer := min(filter(None, timers), key=lambda its: its[0], default=None)) is None:
                return None
            if timer[0] > game.now_ns:
                return timer[0]
            before = game.story, game.round
            timer[1]()
            self._news |= game.story is not before[0] or game.round != before[1]

    def _tell_the_news(self) -> None:
        game, notices, entries = self.game, self._notices, self._races.slaps.entries
        began_ns = notices.new_round_ns(surely=not entries)
        if began_ns is not None and self._finish.time_is_up(began_ns):
            if not any(entry.slap.at_ns + GRACE_NS < began_ns for entry in entries):
                entries.clear()
                self._news = False
                self._finish.declare(Ending.TIME_UP, began_ns)
            return
        notices.tell_the_round()
        notices.tell_who_is_back()
        if self._picked_up:
            self._verdicts.follow_the_winner()
            if entries:
                return
            game.recount()
        self._news = self._picked_up = False
        if self.begun and not self.paused:
            notices.tell_the_turn()

    def _hint(self) -> Timer | None:
        return None if (due_ns := self._presses.hint_ns) is None else (due_ns, self._give_hints)

    def _give_hints(self) -> None:
        for hint in self._presses.take_hints(self.game.now_ns):
            if self.begun and not (self.result or self.paused) and hint.seat not in self.out:
                self.game.say(hint)

    def _challenge(self) -> Timer | None:
        """Piles may be won without a slap. If it is not sure by whom, it waits to see who takes them."""
        story = self.game.story
        if story.order is None or story.closing or self.paused or not self.begun:
            return None
        lifted = any(its.lifted for its in story.piles.values())
        due_ns = self.game.now_ns if lifted else story.round.last_card_ns + CHALLENGE_NS
        if not lifted and self.game.awards.given:
            due_ns = max(due_ns, self.game.awards.given[-1].verdict.at_ns + SECOND)
        seen = self.game.awards.next_number, lifted
        return None if seen == self._challenge_seen else (due_ns, lambda: self._rule_on_the_challenge(seen))

    def _rule_on_the_challenge(self, seen: tuple[int, bool]) -> None:
        self._challenge_seen = seen
        self.game.look()
        for seat, (chance, story) in self.game.winners_without_a_slap().items():
            if chance >= UNCLAIMED and (seen[1] or not self.game.tracker.evidence.hidden):
                self._notices.tell_the_round(surely=False)
                self._finish.drop_question()
                self._verdicts.announce_without_a_slap(seat, story)
