"""A simulated game as the referee gets it: frames from the stage, and edges from the switches."""

from collections.abc import Iterator
from contextlib import closing
from random import Random

from device.core.rulings import Ruling
from device.core.time import SECOND
from device.decks.deck_store import KnownDeck
from device.io.debounce import Edge
from device.pipeline.pipeline import EdgesReported, Frame, Input
from device.sim.room import Strengths
from device.sim.script import Deed, Push, Script
from device.sim.stage import Stage
from device.sim.switches import Switches
from models.geometry import Picture

FPS = 30


class VirtualTable:
    """Times count from the game's start, and must not go backwards."""

    def __init__(self, script: Script, deck: KnownDeck, seed: int, room: Strengths | None = None) -> None:
        """The seed chooses the table and the hands. With no `room`, it chooses that too."""
        self._script, rng = script, Random(f"table {seed}")
        self._stage = Stage(script, {face: its[0] for face, its in deck.pictures.items()}, rng, room)
        self._switches = Switches(len(script.setup.players), script.pushes, rng)
        self.homes = self._stage.homes

    def __str__(self) -> str:
        return f"{self._stage.surface} table, {self._stage.room}"

    @property
    def mid_claim(self) -> bool:
        return self._switches.mid_claim

    def frame(self, now_ns: int) -> Picture:
        return self._stage.frame(now_ns)

    def edges_until(self, now_ns: int) -> list[Edge]:
        return self._switches.edges_until(now_ns)

    def hear(self, ruling: Ruling) -> None:
        """A script plays on whatever is announced."""

    def close(self) -> None:
        self._switches.close()

    def inputs(self) -> Iterator[Input]:
        """The whole of a script."""
        with closing(self):
            for number in range(self._script.end_ns * FPS // SECOND):
                now_ns = number * SECOND // FPS
                yield from self.edges_until(now_ns)
                yield EdgesReported(now_ns)
                yield Frame(now_ns, self.frame(now_ns))

    def do(self, deed: Deed) -> None:
        self._stage.add(deed)
        if isinstance(deed, Push):
            self._switches.add(deed)
