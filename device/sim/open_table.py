"""A virtual table whose players follow the referee, so that a visitor can take a seat."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from random import Random

from device.core.events import Button
from device.core.rulings import Amended, Outcome, Ruling, Undone, Verdict
from device.core.time import MS, SECOND
from device.decks.deck_store import KnownDeck
from device.games.setup import MIDDLE, Setup
from device.io.debounce import Edge
from device.pipeline.pipeline import EdgesReported, Frame, Input
from device.sim.family import LISTEN_NS, VERDICT_NS, Family
from device.sim.pile_family import PileFamily
from device.sim.room import any_room
from device.sim.script import Deed, Push, Script
from device.sim.table import FPS, VirtualTable
from models.geometry import Picture

AFTER_THE_END_NS, GIVE_UP_NS = 3 * SECOND, 45 * SECOND
TAP_NS = 60 * MS
HEEDED_EVERY_NS = 2 * VERDICT_NS  # Or a visitor who mashes would stop the others from ever flipping.
VISITOR_DECIDES_NS = 20 * SECOND  # Long enough to read the verdict and choose a winner on the page.


class OpenTable(VirtualTable):
    def __init__(self, setup: Setup, deck: KnownDeck, seed: int, visitor: int | None = None) -> None:
        """The seed chooses the deal, the players' habits and the room."""
        super().__init__(Script(setup), deck, seed, any_room(Random(f"room {seed}")))
        players = PileFamily if MIDDLE in setup.spot_seats else Family
        self.family: Family | PileFamily = players(setup, Random(seed), self.do, visitor)
        self._visitor = visitor
        self._heeded_ns, self._active_ns, self._deciding_ns = -HEEDED_EVERY_NS, 0, 0

    def frame(self, now_ns: int) -> Picture:
        self._play_until(now_ns)
        return super().frame(now_ns)

    def edges_until(self, now_ns: int) -> list[Edge]:
        self._play_until(now_ns)
        return super().edges_until(now_ns)

    def _play_until(self, now_ns: int) -> None:
        if now_ns < self._deciding_ns:
            self.family.hold_on(now_ns + LISTEN_NS)
        self.family.agenda.run(now_ns)

    def inputs(self) -> Iterator[Input]:
        """Until a little after the result, or until nobody has done anything for a long time."""
        with closing(self):
            for now_ns in count(0, SECOND // FPS):
                if now_ns > self._active_ns + (AFTER_THE_END_NS if self.family.over else GIVE_UP_NS):
                    return
                yield from self.edges_until(now_ns)
                yield EdgesReported(now_ns)
                yield Frame(now_ns, self.frame(now_ns))

    def do(self, deed: Deed) -> None:
        self._active_ns = self.family.agenda.now_ns
        super().do(deed)

    def hear(self, ruling: Ruling) -> None:
        """Its stamps must be on this table's clock."""
        if isinstance(ruling, Verdict) and ruling.outcome is Outcome.VOID and self._visitor:
            self._deciding_ns = ruling.at_ns + VISITOR_DECIDES_NS
        elif isinstance(ruling, Amended | Undone):
            self._deciding_ns = 0
        self.family.hear(ruling)

    def push(self, button: Button, now_ns: int) -> None:
        """Press one of the visitor's buttons. With no visitor there is nothing to press."""
        if self._visitor is not None:
            self.do(Push(self._visitor, button, now_ns + 1, TAP_NS))
            if now_ns >= self._heeded_ns + HEEDED_EVERY_NS:
                self._heeded_ns = now_ns
                self.family.hold_on(now_ns + VERDICT_NS)
