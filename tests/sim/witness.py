"""What each slap truly earned, going by what the players did. It shares no logic with the referee.

A card comes into view over a fifth of a second, so a slap in that time may rightly be ruled either way.
"""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from device.core.events import Button
from device.core.time import MS, SECOND
from device.games.setup import Setup
from device.sim.scorekeeper import Pair, calls_on
from device.sim.script import Deed, Errand, Push, Reach

GLIMPSE_NS, IN_VIEW_NS = 70 * MS, 120 * MS  # A card turns into view from this long before its time to this long after.
SETTING_OUT_NS = 500 * MS  # Before a card touches, its hand may already be said to be bringing it.
OVERDUE_NS = 4 * SECOND


@dataclass
class TrueRound:
    due: Counter[int]  # By seat.
    flips: list[Reach] = field(default_factory=list)


@dataclass(frozen=True)
class Truth:
    call: str | None
    rounds: set[int]  # It may be said to fall in any of these.
    pairs: dict[Pair, int]  # That may be said to bear it out, and in which round.
    outcomes: set[str]  # Of "win", "slip" and "early". With none, its player is out.


class Witness:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.rounds: list[TrueRound] = [TrueRound(Counter())]
        self.slaps: list[Push] = []
        self._calls: defaultdict[int, list[Push]] = defaultdict(list)
        self._reaches: dict[int, list[Reach]] = {spot: [] for spot in setup.spots}

    def begin_round(self, draw_cards: dict[int, int]) -> None:
        due = {seat: min(cards, len(self._setup.spots_of(seat))) for seat, cards in draw_cards.items()}
        self.rounds.append(TrueRound(Counter(due)))

    def note(self, deed: Deed) -> None:
        if isinstance(deed, Push):
            insort(self.slaps if deed.button is Button.SLAP else self._calls[deed.seat], deed, key=lambda it: it.at_ns)
        elif isinstance(deed, Reach) and deed.errand is not Errand.REST:
            insort(self._reaches[deed.spot], deed, key=lambda it: it.touch_ns)
            if deed.errand is Errand.FLIP:
                self.rounds[-1].flips.append(deed)

    def truth(self, slap: Push) -> Truth:
        call, rounds, pairs, outcomes = self._call(slap), set(), dict[Pair, int](), set()
        for soonest in (True, False):
            number, tops, complete = self._table(slap.at_ns, soonest)
            rounds.add(number)
            coming = [flip.touch_ns for its in self.rounds[number + 1 : number + 2] for flip in its.flips]
            bringing = any(touch_ns - slap.at_ns < SETTING_OUT_NS * soonest for touch_ns in coming)
            rounds.add(number + bringing)
            if self.rounds[number].due[slap.seat]:
                any_will_do = not self._setup.player(slap.seat).needs_callout
                fitting = {pair: number for pair, its in calls_on(tops).items() if its == call or any_will_do}
                pairs |= fitting
                outcomes.add("win" if fitting else "slip" if complete and not bringing else "early")
        if len(rounds) > 1 and any(self.rounds[number].due[slap.seat] for number in rounds):
            outcomes.add("early")
        return Truth(call, rounds, pairs, outcomes)

    def _call(self, slap: Push) -> str | None:
        window_ns = self._setup.rules.callout_window_ms * MS
        near = [push for push in self._calls[slap.seat] if abs(push.at_ns - slap.at_ns) <= window_ns]
        near = [push for push in near if not self._is_spent(push, slap, window_ns)]
        counted = [push for push in near if push.at_ns <= slap.at_ns][-1:] or near[:1]
        return counted[0].button.value if counted else None

    def _is_spent(self, call: Push, slap: Push, window_ns: int) -> bool:
        """A callout that went with a slap before this round's first card does not count in it."""
        began = (min(flip.touch_ns for flip in its.flips) for its in reversed(self.rounds) if its.flips)
        began_ns = next((at_ns for at_ns in began if at_ns <= slap.at_ns), 0)
        earlier = (it for it in self.slaps if it.seat == slap.seat and it.at_ns < began_ns)
        return call.at_ns < began_ns and any(abs(call.at_ns - it.at_ns) <= window_ns for it in earlier)

    def _table(self, at_ns: int, soonest: bool) -> tuple[int, dict[int, str], bool]:
        """The round, its live cards and whether it is complete, if cards count as soon or as late as they might."""

        def shows_ns(reach: Reach) -> int:
            if soonest:
                return reach.touch_ns - GLIMPSE_NS
            return (reach.clear_ns if reach.errand is Errand.TAKE else reach.touch_ns) + IN_VIEW_NS

        number = len(self.rounds) - 1
        while number and not any(shows_ns(flip) <= at_ns for flip in self.rounds[number].flips):
            number -= 1
        this = self.rounds[number]
        landed = [flip for flip in this.flips if shows_ns(flip) <= at_ns]
        owed, tops = this.due - Counter(flip.seat for flip in landed), {}
        for spot, reaches in self._reaches.items():
            top, last = None, bisect_right(reaches, at_ns + GLIMPSE_NS, key=lambda it: it.touch_ns)
            flips = (n for n in reversed(range(last)) if reaches[n].errand is Errand.FLIP)
            for reach in reaches[next((n for n in flips if shows_ns(reaches[n]) <= at_ns), 0) : last]:
                top = reach.top_after(top) if shows_ns(reach) <= at_ns else top
            if top and (not owed[self._setup.seat_at(spot)] or any(flip.spot == spot for flip in landed)):
                tops[spot] = top
        overdue = any(at_ns - shows_ns(flip) >= OVERDUE_NS for flip in landed)
        return number, tops, bool(landed) and (overdue or not owed)
