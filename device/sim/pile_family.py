"""Players of a game on one pile, who listen to the referee and do as it says, so that corrections work."""

import math
from collections import deque
from collections.abc import Callable
from random import Random

from device.core import rulings
from device.core.events import Button
from device.core.rulings import Outcome, Reason, Ruling, Verdict
from device.core.time import MS, SECOND
from device.decks.pack import FACES
from device.games.setup import Setup
from device.sim.agenda import Agenda, Plan
from device.sim.family import COMMITTED_NS, DECIDING_NS, LISTEN_NS, VERDICT_NS
from device.sim.pile_scorekeeper import PileScorekeeper
from device.sim.script import APPROACH_NS, Deed, Errand, Push, Reach

SPOT = 1
CHALLENGE_NS = 3 * SECOND  # A challenger who has heard no verdict by now takes the pile anyway.

Counted = Verdict | rulings.Undone | rulings.Recounted


class PileFamily:
    REACTION_MS = (1000, 1600)  # Slow enough for somebody watching on a screen.
    TURN_MS = (1200, 1600)
    NOTICED, SLIPS = 0.8, 0.006  # For each player and card.

    def __init__(self, setup: Setup, rng: Random, do: Callable[[Deed], None], visitor: int | None = None) -> None:
        """Each deed is passed to `do` before it begins. They lay and tidy for the `visitor`, but never slap."""
        self.setup, self.rng, self.agenda = setup, rng, Agenda()
        self.cards = PileScorekeeper(setup, self._shuffled())
        self._do, self._visitor = do, visitor
        self._reaction_ms = {it: rng.uniform(*self.REACTION_MS) + setup.player(it).head_start_ms for it in setup.seats}
        self._chores: deque[Counted] = deque()
        self._laid: list[Reach] = []  # On this pile.
        self._verdicts: set[int] = set()  # On this pile.
        self._last_win: tuple[int, int, list[str]] | None = None  # Its number, who took the pile, and its cards.
        self._counts: tuple[int, Counted] | None = None  # The last to be announced, and when.
        self._spare: list[str] = []  # Cards that a correction has taken out of play.
        self._corrected = self._closed = self.over = False
        self._busy_ns = 0  # Nobody touches the cards before this.
        self._claims: dict[tuple[int, int], bool] = {}  # Whether each on this pile was right, by time and seat.
        self.differences: list[str] = []  # Where the referee has parted from what they know happened.
        self.agenda.start(self._play(), SECOND)

    def ms(self, low: float, high: float) -> int:
        return round(self.rng.uniform(low, high) * MS)

    def hold_on(self, until_ns: int) -> None:
        self._busy_ns = max(self._busy_ns, until_ns)

    def hear(self, ruling: Ruling) -> None:
        told = ruling.verdict if isinstance(ruling, rulings.Amended) else ruling
        if isinstance(told, Counted):
            self._counts = ruling.at_ns, told
            self._corrected |= not isinstance(ruling, Verdict)
            self._chores.append(told)
            self.hold_on(ruling.at_ns + self.ms(500, 900))
        if isinstance(ruling, Verdict):
            self._closed |= ruling.outcome in (Outcome.WIN, Outcome.VOID)
            if self._laid:
                self._verdicts.add(ruling.number)
            if not self.agrees_with(ruling):
                self.differences.append(f"verdict {ruling.number} ({ruling.outcome}) was not what they saw")
        elif isinstance(ruling, rulings.Asked):
            self.agenda.start(self._answer(ruling), ruling.at_ns + 2 * SECOND)
        elif isinstance(ruling, rulings.Result | rulings.Reopened):
            self.over = isinstance(ruling, rulings.Result)

    def agrees_with(self, verdict: Verdict) -> bool:
        if verdict.reason is Reason.CHALLENGE:
            if not self._laid and self._last_win:
                return verdict.seats == (self._last_win[1],)
            return self.cards.challenge_is_lost and verdict.seats == (self.cards.challenger,)
        if verdict.outcome is Outcome.VOID:
            return False
        slap = verdict.slaps[0]
        if verdict.outcome in (Outcome.SLIP, Outcome.PLAY_ON):
            return not self._claims.get((slap.at_ns, slap.seat), True)
        since_ns = max((it.touch_ns for it in self._laid if it.touch_ns < slap.at_ns), default=0)
        right = [claim for claim, is_right in self._claims.items() if is_right and claim[0] > since_ns]
        return slap.counts_ns == min((at - self.setup.player(it).head_start_ms * MS for at, it in right), default=None)

    def _shuffled(self) -> list[str]:
        return self.rng.sample(FACES * math.ceil(self.setup.cards / len(FACES)), self.setup.cards)

    def _answer(self, asked: rulings.Asked) -> Plan:
        """They answer for the visitor too, who has no real cards to count."""
        least = max(self.cards.counts) if asked.question is rulings.Question.MOST_CARDS else 1
        for seat in (seat for seat, hand in self.cards.hands.items() if len(hand) >= least):
            self._do(Push(seat, Button.SLAP, self.agenda.now_ns + self.ms(100, 600), 80 * MS))
        yield from ()

    def _play(self) -> Plan:
        while True:
            yield from self._tidy()
            cards, now_ns = self.cards, self.agenda.now_ns
            seat, goes_on = cards.turn, len(cards.holding) > 1 or cards.challenger is not None
            if seat and goes_on and not self.over:
                yield from self._take_turn(seat)
            elif cards.challenger and not seat and now_ns > self._laid[-1].touch_ns + CHALLENGE_NS and not self.over:
                yield from self._take(0, cards.challenger)
            else:
                yield now_ns + LISTEN_NS

    def _take_turn(self, seat: int) -> Plan:
        touch_ns = self.agenda.now_ns + APPROACH_NS
        self._laid.append(Reach(Errand.FLIP, seat, SPOT, touch_ns, touch_ns + self.ms(250, 450), self.cards.lay(seat)))
        self._do(self._laid[-1])
        self._closed, right = False, self.cards.can_be_slapped
        for player in (it for it in self.setup.seats if it != self._visitor and it not in self.cards.waiting):
            if self.rng.random() < (self.NOTICED if right else self.SLIPS):
                reaction_ms = self._reaction_ms[player] * math.exp(self.rng.gauss(0, 0.2))
                at_ns = touch_ns + round(max(300 if right else 600, reaction_ms) * MS)
                self.agenda.start(self._slap(player, at_ns, right, self._laid[-1]), at_ns - COMMITTED_NS)
                self.hold_on(at_ns + VERDICT_NS)
        yield touch_ns + self.ms(*self.TURN_MS) - APPROACH_NS

    def _slap(self, seat: int, at_ns: int, right: bool, card: Reach) -> Plan:
        if not self._closed and self._laid[-1:] == [card]:
            self._claims[at_ns, seat] = right
            self._do(Push(seat, Button.SLAP, at_ns, self.ms(40, 160)))
        yield from ()

    def _tidy(self) -> Plan:
        while self._chores or self.agenda.now_ns < self._busy_ns:
            if self.agenda.now_ns < self._busy_ns:
                yield self._busy_ns
            elif isinstance(chore := self._chores.popleft(), Verdict):
                yield from self._obey(chore)
            elif isinstance(chore, rulings.Undone):
                yield from self._put_back(chore.verdict)
        self._recount()

    def _obey(self, verdict: Verdict) -> Plan:
        """A verdict on an earlier pile needs no reach: cards are handed across when they next count them."""
        on_this_pile = verdict.number in self._verdicts
        if verdict.outcome is Outcome.VOID:
            self.hold_on(verdict.at_ns + DECIDING_NS)
        elif verdict.outcome is Outcome.SLIP:
            if on_this_pile and (card := self.cards.slip(verdict.seats[0])):
                yield from self._reach(Errand.TUCK, verdict.seats[0], card)
        elif verdict.outcome is Outcome.WIN and on_this_pile:
            yield from self._take(verdict.number, verdict.seats[0])
        elif verdict.outcome is Outcome.WIN and not self._laid:
            self.cards.lead(verdict.seats[0])

    def _take(self, number: int, seat: int) -> Plan:
        self._last_win, self._laid, self._verdicts, self._claims = (number, seat, self.cards.pile), [], set(), {}
        self.cards.take(seat)
        yield from self._reach(Errand.TAKE, seat)

    def _put_back(self, number: int) -> Plan:
        if self._last_win and self._last_win[0] == number and not self._laid:
            (_, seat, self.cards.pile), self._last_win, self._verdicts = self._last_win, None, {number}
            yield from self._reach(Errand.PUT_BACK, seat, self.cards.pile[-1])

    def _reach(self, errand: Errand, seat: int, card: str | None = None) -> Plan:
        touch_ns = self.agenda.now_ns + self.ms(300, 400)
        self._do(reach := Reach(errand, seat, SPOT, touch_ns, touch_ns + self.ms(150, 260), card))
        self._laid += [reach] * (errand is Errand.PUT_BACK)
        self.hold_on(reach.leave_ns + self.ms(700, 1100))
        yield reach.leave_ns + 200 * MS

    def _recount(self) -> None:
        """Once there has been a correction they take the referee's word for the counts, so that it comes true."""
        if self._counts is None:
            return
        (at_ns, told), self._counts = self._counts, None
        wanted = dict(enumerate(told.draw_cards, 1))
        for reach in self._laid:
            wanted[reach.seat] -= reach.errand is Errand.FLIP and reach.touch_ns > at_ns
        for seat, hand in sorted(self.cards.hands.items(), key=lambda its: wanted[its[0]] - len(its[1])):
            if wanted[seat] != len(hand):
                name = self.setup.player(seat).name
                self.differences.append(f"{name} held {len(hand)} cards, and it counted {wanted[seat]}")
            while self._corrected and len(hand) > max(0, wanted[seat]):
                self._spare.append(hand.pop())
            while self._corrected and len(hand) < wanted[seat]:
                hand.append(self._spare.pop() if self._spare else self.rng.choice(FACES))
