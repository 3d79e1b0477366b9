"""Races between bouncing buttons, and how well they were judged."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, islice, permutations
from random import Random
from statistics import fmean, stdev

from device.core.time import MS

GAP_NS = (200_000, 3 * MS)
BOUNCES = 4
HALF_BOUNCE_NS = (100_000, 700_000)
HELD_NS = 45 * MS
RACE_NS = (80 * MS, 84 * MS)  # Uneven, so that races meet the scheduler's tick at every phase.
WORST_GAP_ERROR_MS = 0.1
WORST_FAVOUR_MS = 0.01
USB_GAP_NS, USB_RACE_NS = (MS, 70 * MS), (150 * MS, 170 * MS)
WORST_USB_FAVOUR_MS = 1  # Beyond chance. Uncorrected, a device polled every 1 ms is 3.5 ms ahead of one polled every 8.
UNEVEN_WINS = 7.81  # Chi-squared for four seats, which chance exceeds one time in twenty.

Stamp = tuple[int, int]  # A time and a seat.
Race = tuple[Stamp, Stamp]  # The first contacts of the winner and of the loser.
Move = tuple[int, int, bool]  # A time, a seat, and whether its switch closes.


def plan(
    count: int, seats: Sequence[int], rng: Random, gaps_ns: tuple[int, int] = GAP_NS, race_ns: tuple[int, int] = RACE_NS
) -> tuple[list[Race], list[Move]]:
    """Every seat beats every other equally often. Gaps are even in ratio, so that close ones are common."""
    pairs = list(islice(cycle(permutations(seats, 2)), count))
    rng.shuffle(pairs)
    races, at_ns = [], 0
    for winner, loser in pairs:
        gap_ns = round(gaps_ns[0] * (gaps_ns[1] / gaps_ns[0]) ** rng.random())
        races.append(((at_ns, winner), (at_ns + gap_ns, loser)))
        at_ns += rng.randint(*race_ns)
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
    seen = _matched(races, presses, early_ns=MS)
    judged = [(winner, loser) for winner, loser in races if winner in seen and loser in seen]
    wins = Counter(min(race, key=seen.__getitem__)[1] for race in judged if seen[race[0]] != seen[race[1]])
    errors = [abs(seen[loser] - seen[winner] - (loser[0] - winner[0])) for winner, loser in judged]
    gaps = [loser[0] - winner[0] for winner, loser in races]
    return Score(
        races=len(races),
        gaps_ms=(min(gaps) / MS, max(gaps) / MS),
        wrong=len(races) - sum(seen[winner] < seen[loser] for winner, loser in judged),
        extra=len(presses) - len(seen),
        gap_error_ms=max(errors, default=0) / MS,
        favour_ms=_favour_ms(seen),
        wins=[wins[seat] for seat in _seats(races)],
    )


def polled(moves: Sequence[Move], bits: Mapping[int, int], poll_ns: int, phase_ns: int) -> Iterator[tuple[int, int]]:
    """The reports of a device that sends what its switches are doing as it is polled, bouncing or not."""
    buttons = sent = 0
    ours = (move for move in moves if move[1] in bits)
    for poll, its in groupby(ours, key=lambda move: -((phase_ns - move[0]) // poll_ns)):
        for _, seat, closed in its:
            buttons = buttons & ~(1 << bits[seat]) | closed << bits[seat]
        if buttons != sent:
            yield phase_ns + poll * poll_ns, (sent := buttons)


@dataclass(frozen=True)
class UsbScore:
    races: int
    resolution_ms: int  # The tie window that Slapref asked for.
    ties: int
    wrong_within: int  # Wrong winners of races that were closer than the resolution.
    wrong: int  # Wrong winners of the others, and races with a press missing.
    extra: int
    favour_ms: float
    chance_ms: float  # The favour that luck with the polls could give: four standard errors of one seat's mean.
    wins: list[int]

    @property
    def passed(self) -> bool:
        expected = fmean(self.wins)
        even = sum((wins - expected) ** 2 for wins in self.wins) <= UNEVEN_WINS * expected
        return even and not self.wrong and not self.extra and self.favour_ms <= WORST_USB_FAVOUR_MS + self.chance_ms


def score_usb(races: Sequence[Race], presses: Sequence[Stamp], resolution_ms: int) -> UsbScore:
    window_ns = resolution_ms * MS
    seen = _matched(races, presses, early_ns=window_ns)
    judged = [(winner, loser) for winner, loser in races if winner in seen and loser in seen]
    decided = [(winner, loser) for winner, loser in judged if abs(seen[loser] - seen[winner]) > window_ns]
    wrong_gaps = [loser[0] - winner[0] for winner, loser in decided if seen[loser] < seen[winner]]
    wins = Counter(min(race, key=seen.__getitem__)[1] for race in decided)
    late_ms = [(at_ns - made[0]) / MS for made, at_ns in seen.items()]
    return UsbScore(
        races=len(races),
        resolution_ms=resolution_ms,
        ties=len(judged) - len(decided),
        wrong_within=sum(gap <= window_ns for gap in wrong_gaps),
        wrong=sum(gap > window_ns for gap in wrong_gaps) + len(races) - len(judged),
        extra=len(presses) - len(seen),
        favour_ms=_favour_ms(seen),
        chance_ms=4 * stdev(late_ms) / (len(late_ms) / len(_seats(races))) ** 0.5,
        wins=[wins[seat] for seat in _seats(races)],
    )


def _seats(races: Sequence[Race]) -> list[int]:
    return sorted({seat for race in races for _, seat in race})


def _matched(races: Sequence[Race], presses: Sequence[Stamp], early_ns: int) -> dict[Stamp, int]:
    """When each press that was made was stamped. A stamp answers to the latest press that its seat had made by then."""
    made = defaultdict(list)
    for at_ns, seat in sorted(stamp for race in races for stamp in race):
        made[seat].append(at_ns)
    seen: dict[Stamp, int] = {}
    for at_ns, seat in presses:
        if latest := bisect(made[seat], at_ns + early_ns):
            seen.setdefault((made[seat][latest - 1], seat), at_ns)
    return seen


def _favour_ms(seen: Mapping[Stamp, int]) -> float:
    late = [fmean(at_ns - made[0] for made, at_ns in seen.items() if made[1] == seat) for seat in {s for _, s in seen}]
    return (max(late, default=0) - min(late, default=0)) / MS
