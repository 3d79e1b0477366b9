from random import Random

import cv2
import numpy as np

from models.scenes import hands
from models.scenes.paint import stamp
from tests.snapshots import lay, table
from vision.watching.sightings import Seen
from vision.watching.watcher import Watcher

FRAME_NS = 33_000_000
SIZE, HOMES = (960, 540), {1: (300, 270), 2: (660, 270)}


class Camera:
    """Two spots, and what the watcher says about them as things are done to the table."""

    def __init__(self, reader, length=130, bare=None):
        self.watcher = Watcher(reader, [(x / SIZE[0], y / SIZE[1]) for x, y in HOMES.values()])
        self.table, self.length, self.light, self.now_ns = table(SIZE) if bare is None else bare, length, 1.0, 0
        self.room = lambda seconds, picture: picture
        self._grain = np.random.default_rng(0).integers(0, 6, (2, *self.table.shape), np.uint8)
        assert self.watch(2) == [(1, Seen.TAKEN, None), (2, Seen.TAKEN, None)]

    def watch(self, frames, picture=None):
        lit, self.sightings = cv2.convertScaleAbs(self.table if picture is None else picture, alpha=self.light), []
        for number in range(frames):
            self.now_ns += FRAME_NS
            frame = self.room(self.now_ns / 1e9, lit)
            self.sightings += self.watcher.see(self.now_ns, cv2.add(frame, self._grain[number % 2]))
        return [(its.spot, its.seen, its.card and its.card.face) for its in self.sightings]

    def cover(self, spot, frames=4, tone=0.4):
        picture = self.table.copy()
        stamp(picture, hands.hand(Random(0), tone), hands.reaching(*HOMES[spot], 1.5, self.length))
        return self.watch(frames, picture)

    def flip(self, spot, name, shift=0, angle=0.3):
        self.cover(spot)
        lay(self.table, name, HOMES[spot][0] + shift, HOMES[spot][1], angle, self.length)
        return self.watch(4)

    def take(self):
        self.table = table(SIZE)
