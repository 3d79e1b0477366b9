"""A virtual table as the box's camera, buttons and clock."""

from dataclasses import replace

from device.app.tick import Clock
from device.core.time import SECOND
from device.io.debounce import Edge
from device.io.panel import Panel
from device.sim.open_table import OpenTable
from device.sim.table import FPS
from vision.cameras import Shot


class Virtual(Clock):
    problem, faltering, misexposed, wants_card = None, False, False, False

    def __init__(self) -> None:
        super().__init__()
        self.table: OpenTable | None = None
        self.panel = Panel(self._drain, self.close, lag_ns=0)
        self._origin_ns = self._due_ns = self.table_ns = 0
        self.frozen = False

    def lay(self, table: OpenTable) -> None:
        self.close()
        self.table, self._origin_ns, self.table_ns = table, self.now_ns(), 0

    def _tick(self) -> int:
        """While the game is paused, the players stand still."""
        if self.frozen:
            self._origin_ns = self.now_ns() - self.table_ns
        else:
            self.table_ns = self.now_ns() - self._origin_ns
        return self.table_ns

    def nap(self, seconds: float) -> None:
        super().nap(min(seconds, max(0, self._due_ns - self.now_ns()) / SECOND))

    @property
    def backlog(self) -> int:
        return int(self.now_ns() >= self._due_ns)

    def take(self) -> Shot | None:
        """A frame is drawn when it is wanted, so a slow machine just gets fewer."""
        if self.table is None or not self.backlog:
            return None
        self._due_ns = self.now_ns() + SECOND // FPS
        picture = self.table.frame(self._tick())
        return Shot(self._origin_ns + self.table_ns, picture)

    def refresh(self) -> None:
        """There is no exposure to set."""

    def meter(self, card: object) -> None:
        """Nor any focus."""

    def _drain(self) -> list[Edge]:
        edges = self.table.edges_until(self._tick()) if self.table else []
        return [replace(edge, at_ns=edge.at_ns + self._origin_ns) for edge in edges]

    def close(self) -> None:
        if self.table:
            self.table.close()
