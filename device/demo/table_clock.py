"""The virtual table's own time, which stands still in a pause while the box's and the game's go on."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from device.core.rulings import Amended, First, Ruling, RunnerUp, Slap, Verdict

Stamped = TypeVar("Stamped", bound=Ruling)


class TableClock:
    def __init__(self, box_ns: int) -> None:
        self.now_ns = 0
        # For each spell of play: when it began by the box's clock, and how far the table's is then behind.
        self._spells = [(box_ns, box_ns)]
        self._stopped = False

    def advance(self, box_ns: int, stopped: bool) -> int:
        """The table's time at `box_ns`, given whether it has stood still since the last call."""
        if stopped:
            if self._stopped:
                self._spells.pop()
            self._spells.append((box_ns, box_ns - self.now_ns))
        self.now_ns, self._stopped = box_ns - self._spells[-1][1], stopped
        return self.now_ns

    def on_the_box(self, table_ns: int) -> int:
        """For a time since the last pause."""
        return table_ns + self._spells[-1][1]

    def on_the_table(self, box_ns: int) -> int:
        spell = max(0, bisect_right(self._spells, box_ns, key=lambda spell: spell[0]) - 1)
        ends = [began_ns - behind_ns for began_ns, behind_ns in self._spells[spell + 1 : spell + 2]]
        return min([box_ns - self._spells[spell][1], *ends])


def restamped(ruling: Stamped, convert: Callable[[int], int]) -> Stamped:
    """With every instant in it moved to another clock."""

    def moved(slap: Slap) -> Slap:
        return replace(slap, at_ns=convert(slap.at_ns), callout_ns=slap.callout_ns and convert(slap.callout_ns))

    inner: dict[str, Any] = {}
    match ruling:
        case Verdict(slaps=slaps) | First(slaps=slaps):
            inner["slaps"] = tuple(map(moved, slaps))
        case RunnerUp(slap=slap):
            inner["slap"] = moved(slap)
        case Amended(verdict=verdict):
            inner["verdict"] = restamped(verdict, convert)
    return replace(ruling, at_ns=convert(ruling.at_ns), **inner)
