"""A simulated game as the referee gets it: frames from the stage, and edges from the switches."""

from collections.abc import Iterator
from contextlib import closing
from random import Random

from device.game import EdgesReported, Frame, Input
from device.referee.timing import SECOND
from device.shelf import KnownDeck
from device.sim.script import Script
from device.sim.stage import Stage
from device.sim.switches import Switches

FPS = 30


class VirtualTable:
    def __init__(self, script: Script, deck: KnownDeck, seed: int) -> None:
        self._script, self._rng = script, Random(f"table {seed}")
        self._stage = Stage(script, {face: its[0] for face, its in deck.pictures.items()}, self._rng)
        self.homes = self._stage.homes

    def inputs(self) -> Iterator[Input]:
        with closing(Switches(len(self._script.setup.players), self._script.pushes, self._rng)) as switches:
            for number in range(self._script.end_ns * FPS // SECOND):
                now_ns = number * SECOND // FPS
                yield from switches.edges_until(now_ns)
                yield EdgesReported(now_ns)
                yield Frame(now_ns, self._stage.frame(now_ns))
