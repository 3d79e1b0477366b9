"""A game's lines, folded into its verdicts as they now stand and its cards over time."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from device.core.events import Event
from device.core.rulings import Amended, First, Ruling, RunnerUp, Undone, Verdict


@dataclass(frozen=True)
class Call:
    """One verdict, with all that was later said of it."""

    announced: Verdict | First
    now: Verdict | First
    undone: bool = False
    runners_up: tuple[RunnerUp, ...] = ()

    @property
    def outcome(self) -> str:
        return "first" if isinstance(self.now, First) else self.now.outcome.value

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(slap.seat for slap in self.now.slaps) if isinstance(self.now, First) else self.now.seats

    @property
    def status(self) -> str:
        return "undone" if self.undone else "stands" if self.now is self.announced else "amended"

    @property
    def gap_ns(self) -> int | None:
        """From the first slap to the next good one, after head starts."""
        first, *level = self.announced.slaps
        gaps_ns = [slap.counts_ns - first.counts_ns for slap in level] + [its.behind_ns for its in self.runners_up]
        return min(gaps_ns, default=None)


@dataclass
class Story:
    calls: dict[int, Call] = field(default_factory=dict)  # By number.
    counts: list[tuple[int, tuple[int, ...]]] = field(default_factory=list)  # When the draw cards changed, and to what.

    def follow(self, lines: Iterable[Event | Ruling]) -> "Story":
        for line in lines:
            match line:
                case Verdict() | First():
                    self.calls[line.number] = Call(line, line)
                case Amended(verdict=verdict) if call := self.calls.get(verdict.number):
                    self.calls[verdict.number] = replace(call, now=verdict)
                case Undone(verdict=number) if call := self.calls.get(number):
                    self.calls[number] = replace(call, undone=True)
                case RunnerUp(verdict=number) if call := self.calls.get(number):
                    self.calls[number] = replace(call, runners_up=(*call.runners_up, line))
            if cards := getattr(line.verdict if isinstance(line, Amended) else line, "draw_cards", None):
                self.counts.append((line.at_ns, cards))
        return self
