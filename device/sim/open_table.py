"""A virtual table whose players follow the referee, so that a visitor can take a seat."""

from collections.abc import Callable
from random import Random

from device.core.events import Button
from device.core.rulings import Ruling
from device.core.setup import Setup
from device.core.time import MS
from device.decks.deck_store import KnownDeck
from device.io.debounce import Edge
from device.sim.family import VERDICT_NS, Family
from device.sim.script import Deed, Push, Script
from device.sim.table import VirtualTable
from models.geometry import Picture

TAP_NS = 60 * MS
HEEDED_EVERY_NS = 2 * VERDICT_NS  # Or a visitor who mashes would stop the others from ever flipping.
Players = Callable[[Setup, Random, Callable[[Deed], None], int | None], Family]


class OpenTable(VirtualTable):
    def __init__(
        self, setup: Setup, deck: KnownDeck, seed: int, visitor: int | None, players: Players = Family
    ) -> None:
        super().__init__(Script(setup), deck, seed)
        self.family, self._visitor = players(setup, Random(seed), self._do, visitor), visitor
        self._heeded_ns = -HEEDED_EVERY_NS

    def frame(self, now_ns: int) -> Picture:
        self.family.agenda.run(now_ns)
        return super().frame(now_ns)

    def edges_until(self, now_ns: int) -> list[Edge]:
        self.family.agenda.run(now_ns)
        return super().edges_until(now_ns)

    def hear(self, ruling: Ruling) -> None:
        self.family.hear(ruling)

    def push(self, button: Button, now_ns: int) -> None:
        """Press one of the visitor's buttons. With no visitor there is nothing to press."""
        if self._visitor is not None:
            self._do(Push(self._visitor, button, now_ns + 1, TAP_NS))
            if now_ns >= self._heeded_ns + HEEDED_EVERY_NS:
                self._heeded_ns = now_ns
                self.family.hold_on(now_ns + VERDICT_NS)
