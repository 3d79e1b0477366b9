"""What a game's rulings add up to: its verdicts as they now stand, its counts over time, and its result."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, Self

from device.core.events import Event
from device.core.rulings import (
    Amended,
    First,
    Notice,
    Recounted,
    Reopened,
    Result,
    Ruling,
    RunnerUp,
    Slap,
    Told,
    Undone,
    Verdict,
)


def verdict_number(line: Event | Ruling) -> int | None:
    """Of the verdict that this line gives or is about."""
    match line:
        case Verdict() | First():
            return line.number
        case Amended():
            return line.verdict.number
        case Undone() | RunnerUp():
            return line.verdict
    return None


@dataclass(frozen=True)
class VerdictRecord:
    """One verdict, with all that was later said of it."""

    announced: Verdict | First
    now: Verdict | First
    undone: bool = False
    runners_up: tuple[RunnerUp, ...] = ()

    @classmethod
    def of(cls, verdict: Verdict | First) -> Self:
        return cls(verdict, verdict)

    @property
    def outcome(self) -> str:
        return "first" if isinstance(self.now, First) else self.now.outcome.value

    @property
    def seats(self) -> tuple[int, ...]:
        return self.now.seats

    @property
    def status(self) -> str:
        return (
            "undone"
            if self.undone
            else "stands"
            if self.now is self.announced or self.now == self.announced
            else "amended"
        )

    @property
    def slaps(self) -> list[Slap]:
        """The good slaps of its race, in the order in which they count."""
        return sorted([*self.announced.slaps, *map(attrgetter("slap"), self.runners_up)], key=attrgetter("counts_ns"))

    @property
    def overruled(self) -> bool:
        """Whether the table gave it to someone other than whoever slapped first."""
        return self.now.seats != self.announced.seats

    @property
    def gap_ns(self) -> int | None:
        """Between the first two good slaps, after head starts."""
        slaps = self.slaps
        return slaps[1].counts_ns - slaps[0].counts_ns if len(slaps) > 1 else None


class Counts(NamedTuple):
    at_ns: int
    draw_cards: tuple[int, ...]
    corrected: bool


@dataclass
class VerdictHistory:
    verdicts: dict[int, VerdictRecord] = field(default_factory=dict)  # By number.
    counts: list[Counts] = field(default_factory=list)
    winners: tuple[int, ...] = ()
    out_ns: dict[int, int] = field(default_factory=dict)  # When each seat that is out went out.
    length_ns: int | None = None  # Up to the last ruling, if there has been one.

    def follow(self, lines: Iterable[Event | Ruling]) -> Self:
        for line in lines:
            if isinstance(line, Ruling):
                self._follow(line)
        return self

    def _follow(self, ruling: Ruling) -> None:
        self.length_ns = ruling.at_ns
        match ruling:
            case Verdict() | First():
                self.verdicts[ruling.number] = VerdictRecord.of(ruling)
            case Amended(verdict=verdict) if record := self.verdicts.get(verdict.number):
                self.verdicts[verdict.number] = replace(record, now=verdict, undone=False)
            case Undone(verdict=number) if record := self.verdicts.get(number):
                self.verdicts[number] = replace(record, undone=True)
            case RunnerUp(verdict=number) if record := self.verdicts.get(number):
                runners_up = (*record.runners_up, ruling)  # These are many, and `replace` is slow.
                self.verdicts[number] = VerdictRecord(record.announced, record.now, record.undone, runners_up)
            case Told(notice=Notice.OUT):
                self.out_ns[ruling.seat] = ruling.at_ns
            case Told(notice=Notice.BACK_IN):
                self.out_ns.pop(ruling.seat, None)
            case Result():
                self.winners = ruling.winners
            case Reopened():
                self.winners = ()
        if cards := getattr(ruling.verdict if isinstance(ruling, Amended) else ruling, "draw_cards", None):
            self.counts.append(Counts(ruling.at_ns, cards, isinstance(ruling, Amended | Undone | Recounted)))
