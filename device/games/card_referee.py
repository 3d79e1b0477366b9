"""What the referee of every card game does: take events in order, keep time, and carry out corrections."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from device.core import events
from device.core.events import Button, CarriedOver, Correction, Event, InputLost, Kind, Press, Stray, TableEvent
from device.core.inbox import Inbox
from device.core.ledger import draw, pile
from device.core.rulings import (
    Amended,
    Asked,
    Doubted,
    Ending,
    Notice,
    Outcome,
    Reason,
    Refusal,
    Refused,
    Result,
    RoomTrouble,
    Ruling,
    Told,
    Undone,
    Wait,
    Waiting,
)
from device.core.time import SECOND
from device.games.awards import FAULTS, WON, Award, Awards
from device.games.ending import Finish
from device.games.game import IDLE_NS
from device.games.slaps import Slaps
from device.games.table import NotYet, Table, Timer
from device.tracking.piles import State, Visit

COVERED_NS = 2 * SECOND  # A pile that is out of sight, unread, or gone without a verdict is mentioned after this long,
PICKUP_NS = 8 * SECOND  # and won piles left lying after this, which leaves time to hear the verdict.
SPELL_NS = 10 * SECOND  # Trouble with the room that comes back within this time is the same trouble.

Reminder = tuple[int, Wait, tuple[int, ...]]  # When it is due, for what, and the seats to name.


class CardReferee(ABC):
    """A `Referee`. A game supplies the abstract methods, which are its rules."""

    def __init__(self, table: Table, tie_window_ns: int) -> None:
        self.setup, self.table, self.counts = table.setup, table, table.counts
        self.awards, self.finish, self.slaps = Awards(), Finish(table), Slaps(table, tie_window_ns)
        self._inbox = Inbox(self.setup.seats, self.setup.spots)
        self._wake_ns: int | None = None
        self._reminded: set[Reminder] = set()
        self._told_in_doubt: frozenset[int] = frozenset()
        self._told_out: set[int] = set()

    @property
    @abstractmethod
    def begun(self) -> bool: ...

    @abstractmethod
    def see(self, visit: Visit) -> None:
        """Follow a hand's visit to a pile."""

    @abstractmethod
    def rule_on_first_slap(self) -> None:
        """Deal with the first of `slaps` and remove it, or raise NotYet."""

    @abstractmethod
    def carry_out(self, award: Award) -> None:
        """Move the cards for a verdict that has been amended or restored."""

    @abstractmethod
    def quiet_ns(self) -> int | None:
        """When the cards in play can no longer be claimed, so that the game may end. None if that is not known."""

    @abstractmethod
    def contenders(self) -> Collection[int]:
        """Who shares the game if nobody has any cards left."""

    @abstractmethod
    def timers(self) -> Iterator[Timer]: ...

    @abstractmethod
    def reminders(self) -> Iterator[Reminder]:
        """What the game is waiting for. None may depend on whether a claim would be right."""

    @abstractmethod
    def counts_changed(self, corrected: Collection[int] = ()) -> None:
        """Cards have changed hands. The table has given the counts of the `corrected` seats."""

    @abstractmethod
    def number_rounds_from(self, number: int) -> None: ...

    def needs_reading(self, spot: int) -> bool:
        """Whether it is worth asking the players to show the unread card on this spot."""
        return True

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return self.counts.draw_cards

    @property
    def piles(self) -> dict[int, int]:
        return {spot: self.counts[pile(spot)] for spot in self.setup.spots}

    @property
    def tops(self) -> dict[int, Kind | None]:
        return self.table.tracker.tops

    @property
    def out(self) -> frozenset[int]:
        return frozenset(self._told_out)

    @property
    def in_doubt(self) -> frozenset[int]:
        return self.counts.in_doubt

    @property
    def question(self) -> Asked | None:
        return self.finish.question

    @property
    def waiting(self) -> Waiting | None:
        told = self._reminded.intersection(self._reminders()) if self._reminded and not self.result else ()
        return Waiting(*max(told)) if told else None

    @property
    def result(self) -> Result | None:
        return self.finish.result

    @property
    def paused(self) -> bool:
        return self.finish.paused_ns is not None

    @property
    def limit_ns(self) -> int | None:
        return self.finish.limit_ns

    def hear(self, event: Event) -> None:
        self._inbox.put(event)

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        lines: list[Event | Ruling] = []
        table, inbox = self.table, self._inbox
        inbox.reported_ns = max(inbox.reported_ns, until_ns)
        while (now_ns := inbox.next_moment(self._wake_ns)) is not None:
            table.now_ns = now_ns
            for event in inbox.take(now_ns):
                self._take_in(event)
                lines += [event, *table.said]
                table.said.clear()
            self._wake_ns = self._work()
            if self.in_doubt != self._told_in_doubt:
                self._told_in_doubt = self.in_doubt
                table.say(Doubted(now_ns, tuple(sorted(self._told_in_doubt))))
            lines += table.said
            table.said.clear()
        return lines

    def tell(self, seat: int, notice: Notice) -> None:
        self.table.say(Told(self.table.now_ns, seat, notice))

    def tell_out(self, seat: int, out: bool) -> None:
        if out != (seat in self._told_out):
            self._told_out ^= {seat}
            self.tell(seat, Notice.OUT if out else Notice.BACK_IN)

    def amend(self, award: Award, **changes: object) -> None:
        award.verdict = replace(award.verdict, **changes)  # type: ignore[arg-type]
        self.carry_out(award)
        award.verdict = replace(award.verdict, draw_cards=self.draw_cards)
        self.table.say(Amended(self.table.now_ns, award.verdict))
        self.counts_changed()

    def _take_in(self, event: Event) -> None:
        tracker = self.table.tracker
        if isinstance(event, TableEvent):
            if visit := tracker.piles[event.spot].see(event):
                self.see(visit)
        elif isinstance(event, Press):
            may_answer = self.finish.is_listening(event.at_ns)
            if event.button is not Button.SLAP:
                self.slaps.note_callout(event)
            elif self.result and may_answer:
                self.finish.hear(event.seat, event.at_ns)
            elif not self.result and not self.paused:
                self.slaps.enter(event, may_answer)
        elif isinstance(event, Stray):
            tracker.stray = event
        elif isinstance(event, InputLost):
            said = any(gap.room is event.room and event.at_ns - gap.until_ns < SPELL_NS for gap in tracker.gaps)
            if event.room and not said and not self.result:
                self.table.say(RoomTrouble(event.at_ns, event.room))
            tracker.note_gap(event)
        elif isinstance(event, CarriedOver):
            self._carry_over(event)
        elif refused := self.check(event):
            self.table.say(refused)
        else:
            self._correct(event)

    def _work(self) -> int | None:
        """Do all that can be done now, and say when to look again if no event comes first."""
        while True:
            timers: list[Timer] = []
            if self.slaps.entries:
                try:
                    self.rule_on_first_slap()
                    continue
                except NotYet as wait:
                    return wait.until_ns
            closing = next((award for award in reversed(self.awards) if award.closes), None)
            disputed = bool(closing and closing.is_void and not self.counts.laid_after(closing.verdict.at_ns))
            if ending := self.finish.timer(self.quiet_ns() if self.begun else None, self.contenders(), disputed):
                timers.append(ending)
            if self.begun and not self.result and not self.paused:
                timers += self.timers()
                if reminder := min((it for it in self._reminders() if it not in self._reminded), default=None):
                    timers.append((reminder[0], lambda: self._remind(reminder)))
            if not timers:
                return None
            due_ns, act = min(timers, key=lambda timer: timer[0])
            if due_ns > self.table.now_ns:
                return due_ns
            act()

    def _reminders(self) -> Iterator[Reminder]:
        if not self.question:
            yield self.table.active_ns + IDLE_NS, Wait.FLIP, ()
        for spot, its in self.table.tracker.piles.items():
            if its.hidden_ns is not None or its.state is State.UNREAD:
                owner = tuple(filter(None, [self.setup.seat_at(spot)]))
                if its.hidden_ns is not None:
                    yield its.hidden_ns + COVERED_NS, Wait.HIDDEN, owner
                elif its.visits[-1].kind is None and self.counts[pile(spot)] and self.needs_reading(spot):
                    yield its.visits[-1].at_ns + COVERED_NS, Wait.UNREAD, owner
        yield from self.reminders()

    def _remind(self, reminder: Reminder) -> None:
        self._reminded.add(reminder)
        self.table.say(Waiting(self.table.now_ns, *reminder[1:]))

    def check(self, correction: Correction) -> Refused | None:
        refusal, number = self._refusal(correction)
        return Refused(correction.at_ns, refusal, number) if refusal else None

    def _refusal(self, correction: Correction) -> tuple[Refusal | None, int | None]:
        setup, seats, spots = self.setup, set(self.setup.seats), set(self.setup.spots)
        match correction:
            case events.NameCard(spot=spot, kind=kind):
                if kind not in self.table.tracker.any_kind:
                    return Refusal.NO_SUCH_KIND, None
                if spot not in self.tops:
                    return (Refusal.BARE_SPOT, spot) if spot in spots else (Refusal.NO_SUCH_PLACE, None)
            case events.SetDrawCards() | events.SetPile() | events.SetCounts():
                counts = [*correction.draw_cards.values(), *correction.piles.values()]
                if not (seats.issuperset(correction.draw_cards) and spots.issuperset(correction.piles)):
                    return Refusal.NO_SUCH_PLACE, None
                if not all(0 <= cards <= setup.cards for cards in counts):
                    return Refusal.COUNT_OUT_OF_RANGE, setup.cards
                if sum(counts) > setup.cards:
                    return Refusal.TOO_MANY_CARDS, setup.cards
            case events.Undo() if self.awards.numbered(correction.verdict, undone=False) is None:
                return Refusal.NO_SUCH_VERDICT, None
            case events.Redo():
                if (award := self.awards.numbered(correction.verdict, undone=True)) is None:
                    return Refusal.NOT_UNDONE, None
                if award.verdict.outcome in WON and (rival := self.awards.rival_of(award)):
                    return Refusal.ROUND_ALREADY_WON, rival.verdict.number
            case events.GiveTo(seat=seat):
                if seat not in seats:
                    return Refusal.NO_SUCH_PLACE, None
                if (award := self.awards.numbered(correction.verdict)) is None:
                    return Refusal.NO_SUCH_VERDICT, None
                if award.is_win and award.verdict.seats == (seat,):
                    return Refusal.ALREADY_THEIRS, None
                if not _moves_a_fault(award, seat) and (rival := self.awards.rival_of(award)):
                    return Refusal.ROUND_ALREADY_WON, rival.verdict.number
            case events.Answer():
                if self.question is None:
                    return Refusal.NO_QUESTION, None
                if not correction.seats or not seats.issuperset(correction.seats):
                    return Refusal.NO_SUCH_PLACE, None
        return None, None

    def _correct(self, correction: Correction) -> None:
        table, finish, awards = self.table, self.finish, self.awards
        table.active_ns = table.now_ns
        match correction:
            case events.Pause():
                finish.pause()
            case events.Resume():
                finish.resume()
            case events.End() if not self.result:
                table.cannot_wait = True
                while self.slaps.entries:
                    self.rule_on_first_slap()
                table.cannot_wait = False
                finish.declare(Ending.CALLED, self.begun)
            case events.Answer(seats=seats):
                finish.answer(sorted(set(seats)), by_slaps=False)
            case events.NameCard(spot=spot, kind=kind):
                table.tracker.piles[spot].name(kind)
            case events.SetDrawCards() | events.SetPile() | events.SetCounts():
                for spot, cards in correction.piles.items():
                    self.counts.set(pile(spot), cards)
                for seat, cards in correction.draw_cards.items():
                    self.counts.correct(seat, cards)
                table.say_counts()
                self.counts_changed(correction.draw_cards)
                finish.review()
            case events.Undo() if award := awards.numbered(correction.verdict, undone=False):
                awards.withdraw(award, self.counts)
                award.undone = True
                awards.undone.append(award)
                table.say(Undone(table.now_ns, award.verdict.number, self.draw_cards))
                self.counts_changed()
                finish.review()
            case events.Redo() if award := awards.numbered(correction.verdict, undone=True):
                self._restore(award)
                self.amend(award)
                finish.review()
            case events.GiveTo(seat=seat) if award := awards.numbered(correction.verdict):
                self._give(award, seat)
                finish.review()

    def _restore(self, award: Award) -> None:
        if award.undone:
            award.undone = False
            self.awards.undone.remove(award)
        else:
            self.awards.withdraw(award, self.counts)

    def _give(self, award: Award, seat: int) -> None:
        verdict = award.verdict
        self._restore(award)
        if _moves_a_fault(award, seat):
            return self.amend(award, seats=(seat,))
        callout = verdict.callout
        if verdict.outcome not in WON or award.on_trust:
            # The callout was the slapper's. Held against another winner, it could cost everyone a card.
            callout = next((slap.callout for slap in verdict.slaps if slap.seat == seat), None)
            award.on_trust = award.closes = True
        won = {"outcome": Outcome.WIN, "reason": Reason.TABLE_DECIDED, "right_callout": None, "by_head_start": False}
        return self.amend(award, seats=(seat,), callout=callout, **won)

    def _carry_over(self, carried: CarriedOver) -> None:
        """These rules may have judged the past differently, so their own verdicts and counts give way."""
        self.awards.clear()
        self.awards.undone.clear()
        self.awards.next_number = carried.verdicts + 1
        self.slaps.entries.clear()
        self.finish.result = self.finish.question = None
        self.finish.hold_open()
        self.number_rounds_from(carried.round)
        laid = Counter(seat for seat, _ in self.counts.laid_after(carried.counted_ns))
        for seat, cards in enumerate(carried.draw_cards or (), 1):
            if self.counts[draw(seat)] != (cards := max(0, cards - laid[seat])):
                self.counts.correct(seat, cards)
                self.counts.doubt([seat])  # The piles were counted differently too.
        self.counts_changed()


def _moves_a_fault(award: Award, seat: int) -> bool:
    return award.verdict.outcome in FAULTS and seat not in award.verdict.seats
