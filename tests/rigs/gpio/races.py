"""Races between bouncing buttons, and how well they were judged."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, permutations
from random import Random
from statistics import fmean

from device.core.time import MS

GAP_NS = (200_000, 3 * MS)
BOUNCES = 4
HALF_BOUNCE_NS = (100_000, 700_000)
HELD_NS = 45 * MS
RACE_NS = (80 * MS, 84 * MS)  # Uneven, so that races meet the scheduler's tick at every phase.
WORST_GAP_ERROR_MS = 0.1
WORST_FAVOUR_MS = 0.01

Stamp = tuple[int, int]  # A time and a seat.
Race = tuple[Stamp, Stamp]  # The first contacts of the winner and of the loser.
Move = tuple[int, int, bool]  # A time, a seat, and whether its switch closes.


def plan(count: int, seats: Sequence[int], rng: Random) -> tuple[list[Race], list[Move]]:
    """Every seat beats every other equally often. Gaps are even in ratio, so that close ones are common."""
    pairs = list(islice(cycle(permutations(seats, 2)), count))
    rng.shuffle(pairs)
    races, at_ns = [], 0
    for winner, loser in pairs:
        gap_ns = round(GAP_NS[0] * (GAP_NS[1] / GAP_NS[0]) ** rng.random())
        races.append(((at_ns, winner), (at_ns + gap_ns, loser)))
        at_ns += rng.randint(*RACE_NS)
    return races, sorted(move for race in races for ns, seat in race for move in _bounced(ns, seat, rng))


def _bounced(pressed_ns: int, seat: int, rng: Random) -> Iterator[Move]:
    for at_ns, closed in ((pressed_ns, True), (pressed_ns + HELD_NS, False)):
        for edge in range(1 + 2 * rng.randint(0, BOUNCES)):
            yield at_ns, seat, closed == (edge % 2 == 0)
            at_ns += rng.randint(*HALF_BOUNCE_NS)


@dataclass(frozen=True)
class Score:
    races: int
    gaps_ms: tuple[float, float]  # The closest and the widest, as really pressed.
    wrong: int  # Races with the wrong winner, with none, or with a press missing.
    extra: int  # Presses that nobody made.
    gap_error_ms: float  # The worst.
    favour_ms: float  # Between the seats whose stamps are, on average, earliest and latest.
    wins: list[int]  # By seat, as judged.

    @property
    def passed(self) -> bool:
        exact = self.gap_error_ms <= WORST_GAP_ERROR_MS and self.favour_ms <= WORST_FAVOUR_MS
        return exact and not self.wrong and not self.extra


def score(races: Sequence[Race], presses: Sequence[Stamp]) -> Score:
    made = defaultdict(list)
    for at_ns, seat in sorted(stamp for race in races for stamp in race):
        made[seat].append(at_ns)
    seen: dict[Stamp, int] = {}
    for at_ns, seat in presses:  # Each answers to the latest that its seat had made by then.
        if latest := bisect(made[seat], at_ns + MS):
            seen.setdefault((made[seat][latest - 1], seat), at_ns)
    judged = [(winner, loser) for winner, loser in races if winner in seen and loser in seen]
    wins = Counter(min(race, key=seen.__getitem__)[1] for race in judged if seen[race[0]] != seen[race[1]])
    errors = [abs(seen[loser] - seen[winner] - (loser[0] - winner[0])) for winner, loser in judged]
    late = [fmean(at_ns - made[0] for made, at_ns in seen.items() if made[1] == seat) for seat in {s for _, s in seen}]
    gaps = [loser[0] - winner[0] for winner, loser in races]
    return Score(
        races=len(races),
        gaps_ms=(min(gaps) / MS, max(gaps) / MS),
        wrong=len(races) - sum(seen[winner] < seen[loser] for winner, loser in judged),
        extra=len(presses) - len(seen),
        gap_error_ms=max(errors, default=0) / MS,
        favour_ms=(max(late, default=0) - min(late, default=0)) / MS,
        wins=[wins[seat] for seat in sorted(made)],
    )
