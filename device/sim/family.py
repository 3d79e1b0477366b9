"""Players who listen to the referee and do as it says. Their game is made up as it goes, so corrections work."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from random import Random

from device.core import rulings
from device.core.events import Button
from device.core.rulings import Outcome, Ruling, Verdict
from device.core.time import MS, SECOND
from device.games.setup import Setup
from device.sim.agenda import Agenda, Plan
from device.sim.pack import Errands, Pack
from device.sim.players import CALLS
from device.sim.scorekeeper import Pair, calls_on
from device.sim.script import APPROACH_NS, Deed, Errand, Push, Reach

LISTEN_NS = 200 * MS
COMMITTED_NS = 250 * MS  # A hand this near its button comes down whatever is announced.
VERDICT_NS = 1_800 * MS  # How long they wait for one after a slap.
DECIDING_NS = 4 * SECOND  # After a void, for somebody to award it.


class Family:
    PACE_MS = (1300, 2100)  # Slow enough for somebody watching on a screen.
    LOOK_MS = (3000, 3300)  # From one flip to the next, at the least.

    def __init__(self, setup: Setup, rng: Random, do: Callable[[Deed], None], visitor: int | None = None) -> None:
        """Each deed is passed to `do` before it begins. They flip and tidy for the `visitor`, but never slap."""
        self.setup, self.rng, self.agenda, self.pack = setup, rng, Agenda(), Pack(setup, rng)
        self._do, self._visitor = do, visitor
        self._pace_ms = {seat: rng.uniform(*self.PACE_MS) + setup.player(seat).head_start_ms for seat in setup.seats}
        self._chores: deque[Ruling] = deque()
        self._flips: list[Reach] = []  # Of this round.
        self._counts: Verdict | rulings.Undone | rulings.Recounted | None = None  # The last to be announced.
        self._corrected = False
        self._busy_ns = 0  # Nobody touches the cards before this.
        self._claiming: list[int] = []  # Those whom the family slaps for in this round.
        self._sitting_out: set[int] = set()
        self._closed = self.over = False
        self._claims: dict[tuple[int, int], bool] = {}  # Whether each of this round's was right, by time and seat.
        self.differences: list[str] = []  # Where the referee has parted from what they know happened.
        self.agenda.start(self._play(), SECOND)

    def ms(self, low: float, high: float) -> int:
        return round(self.rng.uniform(low, high) * MS)

    def hold_on(self, until_ns: int) -> None:
        self._busy_ns = max(self._busy_ns, until_ns)

    def hear(self, ruling: Ruling) -> None:
        told = ruling.verdict if isinstance(ruling, rulings.Amended) else ruling
        if isinstance(told, Verdict | rulings.Undone | rulings.Recounted):
            self._counts, self._corrected = (
                replace(told, at_ns=ruling.at_ns),
                self._corrected or not isinstance(ruling, Verdict),
            )
            self._chores.append(told)
            self.hold_on(ruling.at_ns + self.ms(500, 900))
        if isinstance(ruling, Verdict):
            self._closed |= ruling.outcome in (Outcome.WIN, Outcome.TIE, Outcome.VOID)
            self._check(ruling)
        elif isinstance(ruling, rulings.Asked):
            self._answer(ruling)
        elif isinstance(ruling, rulings.Told) and ruling.notice is rulings.Notice.COOLING_OFF:
            self._sitting_out.add(ruling.seat)
        elif isinstance(ruling, rulings.Result | rulings.Reopened):
            self.over = isinstance(ruling, rulings.Result)

    def _check(self, verdict: Verdict) -> None:
        slap, won = verdict.slaps[0], verdict.outcome in (Outcome.WIN, Outcome.TIE)
        right = [at_ns - self.setup.player(seat).head_start_ms * MS for (at_ns, seat), it in self._claims.items() if it]
        if won and right and slap.counts_ns == min(right):
            return
        if verdict.outcome is not Outcome.SLIP or self._claims.get((slap.at_ns, slap.seat), True):
            self.differences.append(f"verdict {verdict.number} ({verdict.outcome}) was not what they saw")

    def _answer(self, asked: rulings.Asked) -> None:
        """They answer for the visitor too, who has no real cards to count."""
        counts = {seat: len(hand) for seat, hand in self.pack.hands.items()}
        least = max(counts.values()) if asked.question is rulings.Question.MOST_CARDS else 1
        for seat in (seat for seat, count in counts.items() if count >= least):
            self._do(Push(seat, Button.SLAP, max(asked.at_ns, self.agenda.now_ns) + self.ms(2000, 2600), 80 * MS))

    def _play(self) -> Plan:
        while True:
            yield from self._tidy()
            if self._plays_on():
                yield from self._round()
            else:
                yield self.agenda.now_ns + LISTEN_NS

    def _plays_on(self) -> bool:
        return not self.over and len(self.pack.holding) > 1

    def _round(self) -> Plan:
        now_ns, seats = self.agenda.now_ns + APPROACH_NS, self.pack.holding
        self._closed, self._flips, self._claims = False, [], {}
        self._claiming, self._sitting_out = [it for it in seats if it not in {self._visitor, *self._sitting_out}], set()
        self._flip_all(now_ns)
        down_ns = max((flip.clear_ns for flip in self._flips), default=now_ns)
        self._look(calls_on(self._in_play()), max((flip.touch_ns for flip in self._flips), default=now_ns))
        self.hold_on(down_ns + LISTEN_NS)
        for at_ns in range(down_ns, now_ns + self.ms(*self.LOOK_MS), LISTEN_NS):
            if not self._closed:
                yield at_ns

    def _flip_all(self, now_ns: int) -> None:
        for seat in self.pack.holding:
            spots, lag_ns = self.setup.spots_of(seat), self.ms(0, 180)
            for spot in sorted(self.rng.sample(spots, min(len(spots), len(self.pack.hands[seat])))):
                self._flip(seat, spot, now_ns + lag_ns + self.ms(0, 50))

    def _flip(self, seat: int, spot: int, touch_ns: int) -> None:
        self._lay(Reach(Errand.FLIP, seat, spot, touch_ns, touch_ns + self.ms(300, 600), self.pack.flip(seat, spot)))

    def _lay(self, flip: Reach) -> None:
        self._flips.append(flip)
        self._do(flip)

    def _in_play(self) -> dict[int, str]:
        return self.pack.tops

    def _look(self, matches: dict[Pair, str], seen_ns: int) -> None:
        """Most pairs are noticed and rightly called. Now and then somebody sees one that is not there."""
        rng = self.rng
        for seat in self._claiming:
            luck, reaction_ns = rng.random(), round(max(300, self._pace_ms[seat] * math.exp(rng.gauss(0, 0.2))) * MS)
            if matches and luck < 0.85:
                call = rng.choice(list(matches.values()) if rng.random() < 0.94 else [None, *CALLS])
                self._mean_to_slap(seat, seen_ns + reaction_ns, call)
            elif luck > 0.985:
                self._mean_to_slap(seat, seen_ns + reaction_ns, rng.choice(CALLS))

    def _mean_to_slap(self, seat: int, at_ns: int, call: str | None) -> None:
        def plan(flips: list[Reach]) -> Plan:
            if not self._closed and flips is self._flips:
                self._claim(seat, at_ns, call)
            yield from ()

        self.agenda.start(plan(self._flips), at_ns - COMMITTED_NS)

    def _claim(self, seat: int, at_ns: int, call: str | None) -> None:
        self._do(Push(seat, Button.SLAP, at_ns, self.ms(40, 160)))
        calls = calls_on(self._in_play()).values()
        self._claims[at_ns, seat] = call in calls if self.setup.player(seat).needs_callout else bool(calls)
        if call and self.setup.player(seat).needs_callout:
            call_ns = at_ns + min(self.ms(-180, 350), self.setup.rules.callout_window_ms * MS)
            self._do(Push(seat, Button(call), call_ns, self.ms(60, 180)))
        self.hold_on(at_ns + VERDICT_NS)

    def _tidy(self) -> Plan:
        while self._chores or self.agenda.now_ns < self._busy_ns:
            if self.agenda.now_ns < self._busy_ns:
                yield self._busy_ns
                continue
            chore = self._chores.popleft()
            if isinstance(chore, rulings.Undone):
                yield from self._run_errands(self.pack.undo(chore.verdict))
            elif isinstance(chore, Verdict):
                yield from self._obey(chore)
        self._recount()

    def _obey(self, verdict: Verdict) -> Plan:
        if verdict.outcome is Outcome.VOID:
            self.hold_on(verdict.at_ns + DECIDING_NS)
        elif verdict.outcome is Outcome.SLIP:
            yield from self._run_errands(self.pack.fine(verdict))
        elif verdict.outcome in (Outcome.WIN, Outcome.TIE):
            yield from self._run_errands(self.pack.award(verdict, verdict.spots or self._pair_for(verdict)))

    def _pair_for(self, verdict: Verdict) -> tuple[int, ...]:
        """The piles for a verdict that names none: a pair that fits the callout if there is one, else any pair."""
        this_round = any(flip.touch_ns < verdict.slaps[0].at_ns for flip in self._flips)
        matches = calls_on(self._in_play()) if this_round else {}
        return min(matches, key=lambda pair: matches[pair] != verdict.callout, default=())

    def _run_errands(self, errands: Errands) -> Plan:
        for errand, seat, spot, card in errands:
            touch_ns = self.agenda.now_ns + self.ms(300, 400)
            reach = Reach(errand, seat, spot, touch_ns, touch_ns + self.ms(150, 260), card)
            self._do(reach)
            yield reach.leave_ns + 200 * MS
        if errands and not self._chores:
            self.hold_on(self.agenda.now_ns + self.ms(700, 1100))

    def _recount(self) -> None:
        """After a correction they take the referee's word for how many cards they hold, so that it comes true."""
        told, corrected, self._counts, self._corrected = self._counts, self._corrected, None, False
        for seat, cards in enumerate(told.draw_cards, 1) if told else ():
            cards -= sum(flip.seat == seat and flip.touch_ns > told.at_ns for flip in self._flips if told)
            if cards != (held := len(self.pack.hands[seat])):
                self.differences.append(f"{self.setup.player(seat).name} held {held} cards, and it counted {cards}")
            if corrected:
                self.pack.make_up(seat, cards)
