"""What the referee says between verdicts: rounds and turns, who is out, and what it is waiting for."""

from collections.abc import Iterator
from math import fsum

from device.core.rulings import Doubted, Notice, RoundBegan, Told, Turn, Wait, Waiting
from device.core.time import MS, SECOND
from device.games.rulebook import OVERDUE_NS, Tempo
from device.referee.deciding import PATIENCE_NS
from device.referee.ending import Finish
from device.referee.game_so_far import GameSoFar, Timer
from device.tracking.evidence import LAYING_NS
from device.tracking.odds import TEMPOS
from device.tracking.story import Lie, Standing, blended

IDLE_NS = 20 * SECOND  # A table where nothing happens for this long is told what the referee is waiting for.
COVERED_NS = 2 * SECOND  # A pile that is out of sight, unread, or gone without a verdict is mentioned after this long,
PICKUP_NS = 8 * SECOND  # and won piles left lying after this, which leaves time to hear the verdict.
SETTLED_NS = 1000 * MS  # Even a ragged flip is over in this time.
SURE, LIKELY, POSSIBLE = 0.98, 0.9, 0.1

Reminder = tuple[int, Wait, tuple[int, ...]]  # When it is due, for what, and the seats to name.


class Notices:
    def __init__(self, game: GameSoFar, finish: Finish) -> None:
        self._game, self._finish, self._setup = game, finish, game.setup
        self.out: frozenset[int] = frozenset()
        self.in_doubt: frozenset[int] = frozenset()
        self.unsettled_ns: int | None = None  # Since when there has been news that it has not thought over.
        self._round = game.story.round  # As it was when it was announced.
        self._turn: tuple[int, int, int | None] | None = None
        self._reminded: set[Reminder] = set()
        self._asked: dict[int, int] = {}  # How many cards each seat had played when it was last asked for one.
        self._outs_told = self._lates_told = 0  # The last round for which each was done.

    @property
    def waiting(self) -> Waiting | None:
        told = self._reminded.intersection(self._reminders()) if self._reminded else ()
        return Waiting(*max(told)) if told else None

    def new_round_ns(self, surely: bool = True) -> int | None:
        """When a round began that has not been announced."""
        game, this, told_ns = self._game, self._game.story.round, self._round.began_ns
        closed = game.closing and game.closing.verdict.round == game.round and game.closing.anchor_ns < this.began_ns
        redated = this.number == self._round.number and this.previous_ns < told_ns  # Stories may number rounds apart.
        if this.began_ns <= told_ns or (redated and not closed):
            return None
        chance = fsum([chance for chance, story in game.stories if story.round.began_ns > told_ns + LAYING_NS // 2])
        return this.began_ns if chance >= SURE or not surely or this.number > self._round.number + 1 else None

    def tell_the_round(self, surely: bool = True) -> None:
        game, this = self._game, self._game.story.round
        if self.new_round_ns(surely) is not None and not self._finish.time_is_up(this.began_ns):
            rounds = (
                2 if this.previous_ns > self._round.began_ns + LAYING_NS and this.number > self._round.number + 1 else 1
            )
            self._finish.start_clock(this.began_ns)
            self._finish.drop_question()
            self._round = this
            for _ in range(rounds):
                game.round += 1
                game.say(RoundBegan(game.now_ns, game.round))

    def tell_who_is_back(self) -> None:
        game = self._game
        for seat in sorted(self.out):
            if (seat in game.story.round.seats and game.story.round.number >= self._round.number) or game.cards[seat]:
                self.out -= {seat}
                self._tell(seat, Notice.BACK_IN)

    def tell_the_turn(self) -> None:
        turn = self._next_turn() if self._game.story.order is not None and self.new_round_ns(False) is None else None
        if turn and turn != self._turn:
            self._turn = turn
            self._game.say(Turn(self._game.now_ns, *turn[1:]))

    def tell_the_doubt(self) -> None:
        game = self._game
        counts = blended([(chance, story.as_told()) for chance, story in game.stories if chance > POSSIBLE / 10])
        in_doubt = frozenset(seat for seat in self._setup.seats if counts[seat].range != (game.cards[seat],) * 2)
        if in_doubt != self.in_doubt:
            self.in_doubt = in_doubt
            game.say(Doubted(game.now_ns, tuple(sorted(in_doubt))))

    def timers(self) -> Iterator[Timer]:
        game, began_ns = self._game, self._round.began_ns
        if self.unsettled_ns is not None:
            yield self.unsettled_ns + SETTLED_NS, self._think_it_over
        if not game.round or self._finish.paused_ns is not None:
            return
        if game.rulebook.knocks_out and self._outs_told != game.round:
            yield began_ns + SETTLED_NS, self._tell_who_is_out
        if game.rulebook.knocks_out and self._lates_told != game.round:
            yield began_ns + OVERDUE_NS, self._tell_who_is_late
        if reminder := min((its for its in self._reminders() if its not in self._reminded), default=None):
            yield reminder[0], lambda: self._remind(reminder)

    def _think_it_over(self) -> None:
        """Cards that have not come are evidence too."""
        game = self._game
        game.look()
        young = game.now_ns - game.story.round.last_card_ns < SETTLED_NS // 2
        self.unsettled_ns = game.now_ns - SETTLED_NS // 2 if young and game.stories[0][0] < SURE else None
        self.tell_the_round(surely=young)
        if self.unsettled_ns is None and not self._finish.time_is_up(game.story.round.began_ns):
            game.recount()
            self.tell_the_doubt()

    def _next_turn(self) -> tuple[int, int, int | None] | None:
        """The round, who lays next, and their chances. Chances are not called while they are in doubt."""
        game, story, table = self._game, self._game.story, self._game.table
        if winner := story.closing.winner if story.closing else game.rulebook.winner_without_a_slap(table):
            return game.round, winner, None
        layers = next((turn.layers for turn in game.tracker.playing.turns(story) if turn.begins_round), ())
        seat = next((seat for seat, _ in layers if game.cards[seat]), None)
        sure = fsum([chance for chance, other in game.stories if other.order == story.order]) >= LIKELY
        return None if seat is None else (game.round, seat, game.rulebook.chances(story.order) if sure else None)

    def _missing(self) -> dict[int, float]:
        """For each seat whose card has not come, the chance that it has one."""
        game, found = self._game, {}
        for turn in game.tracker.playing.turns(game.story):
            if turn.tempo is Tempo.TOGETHER and turn.layers[0][1] not in game.tracker.evidence.hidden:
                some = game.story.counts[turn.layers[0][0]].some
                late = some * TEMPOS[turn.tempo].still_to_come(game.now_ns - turn.since_ns)
                found[turn.layers[0][0]] = late / (late + 1 - some)
        return found

    def _tell_who_is_out(self) -> None:
        game, self._outs_told = self._game, self._game.round
        for seat, has_cards in self._missing().items():
            if seat in game.story.round.seats or seat in self.out or has_cards > LIKELY:
                continue
            if game.cards[seat]:
                if game.story.counts[seat].likeliest and self._asked.get(seat) != game.story.played[seat]:
                    self._asked[seat] = game.story.played[seat]
                    self._tell(seat, Notice.ASKED)
            elif has_cards < POSSIBLE and not self._setup.rules.nobody_out and len(game.story.round.seats) > 1:
                game.recount()
                self.out |= {seat}
                self._tell(seat, Notice.OUT)

    def _tell_who_is_late(self) -> None:
        game, self._lates_told = self._game, self._game.round
        for seat, has_cards in self._missing().items():
            if has_cards > 0.5 and game.cards[seat] and not game.story.closing:
                self._tell(seat, Notice.REMINDED)

    def _tell(self, seat: int, notice: Notice) -> None:
        self._game.say(Told(self._game.now_ns, seat, notice))

    def _reminders(self) -> Iterator[Reminder]:
        """None may depend on whether a claim would be right."""
        game, story, evidence = self._game, self._game.story, self._game.tracker.evidence
        if not self._finish.question:
            yield game.active_ns + IDLE_NS, Wait.FLIP, ()
        lying, gone_ns = None, None
        for spot, (cards, lifted, prize, _) in story.piles.items():
            if spot in evidence.hidden:
                yield evidence.hidden[spot] + COVERED_NS, Wait.HIDDEN, self._owner(spot)
            elif lifted:
                gone_ns = gone_ns if prize else max(gone_ns or 0, evidence.visits[spot][-1].at_ns)
            elif cards and not story.closing and cards[-1].lie is Lie.ASTRAY:
                yield cards[-1].at_ns + PATIENCE_NS, Wait.STRAY, ()
            elif cards and not story.closing and cards[-1].kind is None and spot in story.round.spots:
                yield cards[-1].at_ns + COVERED_NS, Wait.UNREAD, self._owner(spot)
            lying = prize if prize and not lifted and prize.standing is Standing.WON else lying
        award = (lying or gone_ns) and game.closed_by
        if lying and award and not gone_ns:
            yield lying.told_ns + PICKUP_NS, Wait.PICKUP, award.verdict.seats
        if gone_ns and award and award.is_void:
            if max(story.takers, default=0) < LIKELY:
                yield gone_ns + COVERED_NS, Wait.AWARD, ()
        elif gone_ns and not (award and award.follows) and not self._may_be_won():
            yield gone_ns + COVERED_NS, Wait.PUT_BACK, ()

    def _may_be_won(self) -> bool:
        return fsum(chance for chance, _ in self._game.winners_without_a_slap().values()) > POSSIBLE

    def _owner(self, spot: int) -> tuple[int, ...]:
        return tuple(filter(None, [self._setup.seat_at(spot)]))

    def _remind(self, reminder: Reminder) -> None:
        self._reminded = self._reminded.intersection(self._reminders()) | {reminder}
        self._game.say(Waiting(self._game.now_ns, *reminder[1:]))
