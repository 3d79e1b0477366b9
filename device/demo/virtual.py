"""A virtual table as the box's camera, buttons and clock."""

from dataclasses import replace

from device.app.tick import Clock
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.demo.table_clock import TableClock, restamped
from device.io.debounce import Edge
from device.io.panel import Panel
from device.settings.pins import Line
from device.sim.open_table import OpenTable
from device.sim.table import FPS
from vision.cameras import Shot


class Virtual(Clock):
    problem, faltering, misexposed, wants_card = None, False, False, False

    def __init__(self) -> None:
        super().__init__()
        self.table: OpenTable | None = None
        self.panel = Panel(self._drain, self.close, lag_ns=0)
        self.table_clock, self._due_ns = TableClock(0), 0
        self.frozen = False
        self._down: set[Line] = set()
        self._let_go: list[Edge] = []

    def lay(self, table: OpenTable) -> None:
        """The last table's players let go of their buttons."""
        self.close()
        self.table, self.table_clock = table, TableClock(now_ns := self.now_ns())
        self._let_go = [Edge(now_ns, *line, closed=False) for line in self._down]

    def tell(self, ruling: Ruling, origin_ns: int) -> None:
        """To the players. Its stamps count from `origin_ns` on the box's clock."""
        if self.table:
            self.table.hear(restamped(ruling, lambda at_ns: self.table_clock.on_the_table(origin_ns + at_ns)))

    def _tick(self) -> int:
        """While the game is paused, the players stand still, once their hands are off the buttons."""
        return self.table_clock.advance(self.now_ns(), self.frozen and not (self.table and self.table.mid_claim))

    def nap(self, seconds: float) -> None:
        """If a frame is due already, the loop is waiting for the watcher, which wakes it."""
        left_ns = self._due_ns - self.now_ns()
        super().nap(min(seconds, left_ns / SECOND) if left_ns > 0 else seconds)

    @property
    def backlog(self) -> int:
        return int(self.now_ns() >= self._due_ns)

    def take(self) -> Shot | None:
        """A frame is drawn when it is wanted, so a slow machine just gets fewer."""
        if self.table is None or not self.backlog:
            return None
        self._due_ns = self.now_ns() + SECOND // FPS
        table_ns = self._tick()
        return Shot(self.table_clock.on_the_box(table_ns), self.table.frame(table_ns))

    def refresh(self) -> None:
        """There is no exposure to set."""

    def meter(self, card: object) -> None:
        """Nor any focus."""

    def _drain(self) -> list[Edge]:
        new = self.table.edges_until(self._tick()) if self.table else []
        edges = self._let_go + [replace(edge, at_ns=self.table_clock.on_the_box(edge.at_ns)) for edge in new]
        self._let_go = []
        for edge in edges:
            (self._down.add if edge.closed else self._down.discard)((edge.seat, edge.button))
        return edges

    def close(self) -> None:
        if self.table:
            self.table.close()
