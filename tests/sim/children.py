"""Rough play with small children at the table. They are slow, press one button, and slap the piles too."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random

from device.core.events import Button
from device.core.time import MS, SECOND
from device.games.setup import Setup
from device.sim.agenda import Plan
from device.sim.players import CALLS
from device.sim.scorekeeper import Pair, calls_on
from device.sim.script import Deed, Errand, Push, Reach
from tests.sim.mishaps import RATES, Mishap
from tests.sim.rough_family import VERDICT_NS, RoughFamily

ADULT_MS, CHILD_MS, SPREAD = 1000, 2000, 0.2  # The median reactions, and the spread of their logarithms.
NOTICES = 0.85  # Of pairs, as the adults do.
SEES_THINGS = 0.03  # Of rounds with no pair: twice as often as the adults.
WRONG_PICTURE = 0.15
COMMITTED_NS = 800 * MS  # A child's hand comes down even if the next cards, or a verdict, come this long before.
HABITS = ("picture", "slap", "either")


@dataclass(frozen=True)
class Child:
    habit: str  # Which one button they press.

    def button(self, call: str, rng: Random) -> Button:
        if self.habit == "slap" or (self.habit == "either" and rng.random() < 0.5):
            return Button.SLAP
        return Button(rng.choice(CALLS) if rng.random() < WRONG_PICTURE else call)


def reaction_ns(child: bool, rng: Random) -> int:
    return round((CHILD_MS if child else ADULT_MS) * math.exp(rng.gauss(0, SPREAD)) * MS)


class YoungFamily(RoughFamily):
    def __init__(
        self,
        setup: Setup,
        rng: Random,
        do: Callable[[Deed], None],
        rates: dict[Mishap, float] = RATES,
        *,
        children: dict[int, Child],
    ) -> None:
        super().__init__(setup, rng, do, rates)
        self.children = children
        self.right_claims: set[tuple[int, int]] = set()  # The seat and time of each press for a pair that was there.
        self._pace_ms = dict.fromkeys(setup.seats, ADULT_MS)

    def _look(self, matches: dict[Pair, str], seen_ns: int) -> None:
        everyone = self._claiming
        self._claiming = [seat for seat in everyone if seat not in self.children]
        super()._look(matches, seen_ns)
        self._claiming, real = everyone, calls_on({s: top for s, top in self.tops.items() if s not in self._stale})
        for seat in (seat for seat in everyone if seat in self.children):
            if self.rng.random() < (NOTICES if matches else SEES_THINGS):
                pair = self.rng.choice(list(matches)) if matches else tuple(self.tops)[:1]
                at_ns = seen_ns + reaction_ns(True, self.rng)
                lunge = self._lunge(seat, at_ns, pair, matches.get(pair, CALLS[0]), pair in real, self._flips)
                self.agenda.start(lunge, max(self.agenda.now_ns, at_ns - COMMITTED_NS))

    def _lunge(self, seat: int, at_ns: int, pair: Collection[int], call: str, right: bool, flips: list[Reach]) -> Plan:
        if self._closed or flips is not self._flips:
            return
        touch_ns = at_ns + self._ms(-400, 200)
        for spot in self.rng.sample(list(pair), min(len(pair), self.rng.randint(1, 2))):
            self._act(Reach(Errand.SLAP, seat, spot, touch_ns, touch_ns + self._ms(200, 1500)))
        self._do(Push(seat, self.children[seat].button(call, self.rng), at_ns, self._ms(80, 600)))
        self.right_claims.update([(seat, at_ns)] * right)
        yield at_ns  # The others play on until they see it.
        self._hold_on(at_ns + VERDICT_NS)

    def _claim(self, seat: int, at_ns: int, call: str | None) -> None:
        """A blind slap or a copy is one button too, from a child. A head start holds every verdict up."""
        if seat in self.children:
            self._do(Push(seat, self.children[seat].button(call or CALLS[0], self.rng), at_ns, self._ms(80, 600)))
        else:
            super()._claim(seat, at_ns, call)
        self._hold_on(at_ns + VERDICT_NS + max(player.head_start_ms for player in self.setup.players) * SECOND // 1000)

    def _own_pair(self, verdict) -> tuple[int, ...]:
        return min(calls_on(self.tops), default=())

    def _decide(self, void) -> Plan:
        """The witness knows nothing of head starts or one-button claims, so the first to claim a real pair gets it."""
        yield self.agenda.now_ns + self._ms(1000, 3000)
        if pairs := calls_on(self.tops):
            yield from self._award(void, void.seats[0], *min(pairs.items()))
