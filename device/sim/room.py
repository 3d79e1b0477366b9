"""What comes between the table and the picture: an uneven lamp, a camera that can be nudged, and sensor noise."""

from collections import deque
from random import Random

import cv2
import numpy as np

from device.sim.script import Light, Nudge
from models.geometry import Picture
from models.scenes.paint import noise

SIZE = (1280, 720)
FURTHEST = 30  # Pixels that nudges can carry the view, which keeps every pile in it.


def any_lamp(rng: Random) -> Picture:
    warmth = rng.uniform(0, 0.25)
    gain = np.exp(noise(rng, SIZE, (3, 2)) * 0.1)[..., None] * (1 - warmth, 1 - warmth / 3, 1) * rng.uniform(0.6, 0.92)
    lamp: Picture = np.clip(gain * 255, 0, 255).astype(np.uint8)
    return lamp


class Room:
    def __init__(self, lamp: Picture, rng: Random) -> None:
        self._lamp, self._rng = lamp, rng
        self._grain = [(noise(rng, SIZE, SIZE, 3) * 2 + 5).clip(0, 10).astype(np.uint8) for _ in range(3)]
        self._to_come: deque[Light | Nudge] = deque()
        self._light, self._faded_from = Light(0, 1), 1.0
        self._shift, self._steady_ns, self._frames = (0, 0), 0, 0

    def add(self, change: Light | Nudge) -> None:
        self._to_come = deque(sorted([*self._to_come, change], key=lambda its: its.at_ns))

    def photograph(self, scene: Picture, now_ns: int) -> Picture:
        while self._to_come and self._to_come[0].at_ns <= now_ns:
            self._change(self._to_come.popleft())
        self._frames += 1
        lit = cv2.multiply(scene, self._lamp, scale=self._level(now_ns) / 255)
        shaking = now_ns < self._steady_ns
        x, y = (np.clip(its + self._rng.randint(-6, 6), -FURTHEST, FURTHEST) if shaking else its for its in self._shift)
        if x or y:
            wider = cv2.copyMakeBorder(lit, FURTHEST, FURTHEST, FURTHEST, FURTHEST, cv2.BORDER_REFLECT)
            lit = wider[FURTHEST - y :, FURTHEST - x :][: SIZE[1], : SIZE[0]]
        return cv2.add(lit, self._grain[self._frames % len(self._grain)])

    def _level(self, now_ns: int) -> float:
        done = min(1, (now_ns - self._light.at_ns + 1) / (self._light.fade_ns + 1))
        return self._faded_from + (self._light.level - self._faded_from) * done

    def _change(self, change: Light | Nudge) -> None:
        rng = self._rng
        if isinstance(change, Nudge):
            self._shift = rng.randint(-FURTHEST, FURTHEST), rng.randint(-FURTHEST, FURTHEST)
            self._steady_ns = change.at_ns + change.shake_ns
        else:
            self._faded_from, self._light = self._level(change.at_ns), change
            self._lamp = any_lamp(rng) if change.other_lamp else self._lamp
