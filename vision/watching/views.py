"""Finds the table in each frame, makes a steadied thumbnail of it, and keeps the latest for looking back."""

import math
from bisect import bisect_right
from collections import deque
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import cv2
import numpy as np

from models.geometry import Array, Picture
from vision.levelling.plane import CloseUp
from vision.levelling.slant import Slant
from vision.thinning import thin
from vision.watching.samples import Sample
from vision.watching.scenes import Scene
from vision.watching.stabiliser import Stabiliser
from vision.watching.thumbnails import LEAST_NOISE, Thumbnail

MEMORY_NS = 1_500_000_000  # How far back a card can be dated.
WHOLE_NS, KEPT_CARD = 110_000_000, 45  # Older frames are halved for as long as a card stays this many pixels long.
THINNED_NS, THINNED_TO_NS = 400_000_000, 70_000_000  # Frames older than the first are kept only this far apart.
NOISE_EVERY_NS, SETTLED_NS = 150_000_000, 250_000_000
BLUR_PER_PIXEL, MOST_BLUR = 0.15, 0.4
# A camera that moves by more pixels of a thumbnail at a time is followed in every frame, for so long.
SHAKING, SHAKING_NS = 0.6, 150_000_000


@dataclass(frozen=True)
class View:
    """One frame, and where the table is in it."""

    at_ns: int
    whole: Picture | None  # None if only its scene's small copy is kept.
    scene: Scene
    noise: float
    slant: Slant  # One for all views, since what is learnt of it holds for earlier frames too.

    @property
    def frame(self) -> Picture:
        return self.scene.small if self.whole is None else self.whole

    @cached_property
    def thumbnail(self) -> Thumbnail:
        scene = self.scene
        blur = min(MOST_BLUR, BLUR_PER_PIXEL * scene.place().speed) * (self.at_ns == scene.at_ns)
        return Thumbnail(self.at_ns, scene.picture, scene.scale, self.noise, blur)

    @cached_property
    def to_frame(self) -> Array:
        return self.scene.to_frame * (np.reshape(self.scene.to_small, (2, 1)) if self.whole is None else 1)

    @property
    def zoom(self) -> float:
        """Of the frame, against those that the camera gives."""
        return self.scene.to_small[0] if self.whole is None else 1

    @property
    def shrunk(self) -> "View":
        return self if self.whole is None else self._shrunk

    @cached_property
    def _shrunk(self) -> "View":
        return View(self.at_ns, None, self.scene, self.noise, self.slant)

    def in_frame(self, points: Array) -> Array:
        return cv2.transform(points.astype(np.float32).reshape(1, -1, 2), self.to_frame).reshape(points.shape)

    def close_up(self, places: Array, margin: float) -> CloseUp:
        """For the networks, which know cards as they look from above."""
        plane = self.slant.plane
        return plane.close_up(self.frame, plane.level(places), margin, self.to_frame)


class Views:
    def __init__(self, scale: float, slant: Slant) -> None:
        self.stabiliser, self._scale, self.slant = Stabiliser(), scale, slant
        self.recent: deque[View] = deque()
        self._sample: Sample | None = None  # Of the frame that began the latest scene.
        self._followed: Scene | None = None  # The latest in which the stabiliser has followed the table.
        self._previous: Scene | None = None  # The one before the latest.
        self._noise, self._noise_ns, self._shaking_until_ns = 0.0, 0, 0

    def sample(self, frame: Picture) -> Sample:
        return Sample(frame, self._scale / 2, max(LEAST_NOISE, self._noise))

    def see(
        self, at_ns: int, frame: Picture, card_length: float, passed_over: bool = False, sample: Sample | None = None
    ) -> View:
        """A frame that is `passed_over` is only kept, unless the camera is shaking."""
        recent, stabiliser = self.recent, self.stabiliser
        sample = sample or self.sample(frame)
        differs_from = sample.differs_starkly_from if passed_over else sample.differs_from
        if self._sample and stabiliser.lost_ns is None and not differs_from(self._sample):
            scene = recent[-1].scene
        else:
            zoom = max(self._scale, 0.5 ** max(0, math.floor(math.log2(card_length / KEPT_CARD))))
            self._previous = recent[-1].scene if recent else None
            self._sample, scene = sample, Scene(at_ns, frame, zoom, self._scale, copy(stabiliser))
        if scene is not self._followed and (at_ns < self._shaking_until_ns or not passed_over):
            self._follow(scene)
        recent.append(View(at_ns, frame, scene, max(LEAST_NOISE, self._noise), self.slant))
        self._forget_the_old(at_ns)
        return recent[-1]

    def before(self, at_ns: int) -> View:
        """The last that is no later than this, or else the oldest."""
        return self.recent[max(0, bisect_right(self.recent, at_ns, key=lambda view: view.at_ns) - 1)]

    def _forget_the_old(self, at_ns: int) -> None:
        recent = self.recent
        while len(recent) > 2 and at_ns - recent[0].at_ns > MEMORY_NS:
            recent.popleft()
        thin(recent, lambda view: view.at_ns, at_ns - THINNED_NS, THINNED_TO_NS)
        for n in reversed(range(len(recent))):
            if recent[n].whole is None:
                break
            if at_ns - recent[n].at_ns > WHOLE_NS:
                recent[n] = recent[n].shrunk
                if recent[n].scene is not recent[n + 1].scene:
                    recent[n].scene.pack()

    def _follow(self, scene: Scene) -> None:
        before, self._followed, self.stabiliser = self._followed, scene, scene.place()
        if self.stabiliser.speed > SHAKING or self.stabiliser.lost_ns is not None:
            self._shaking_until_ns = scene.at_ns + SHAKING_NS
        if before and not self.stabiliser.speed and not before.stabiliser.speed:
            for view in takewhile(lambda view: view.scene is not before, reversed(self.recent)):
                view.scene.is_placed = True  # The camera has not moved in between.
        due = scene.at_ns - self._noise_ns > NOISE_EVERY_NS or not self._noise
        # At the turn of a sway the camera seems still, and a fine pattern on the table would pass for noise.
        at_rest = scene.at_ns - self.stabiliser.moved_ns > SETTLED_NS
        if due and at_rest and self._previous and not self._previous.is_packed:
            noise = _noise(self._previous.unsteadied, scene.unsteadied)
            self._noise, self._noise_ns = 0.7 * self._noise + 0.3 * noise if self._noise else noise, scene.at_ns


def _noise(before: Picture, now: Picture) -> float:
    """A difference that noise seldom reaches. Neighbours are subtracted, which cancels any change in the light."""
    change = now[::6].astype(np.int16) - before[::6]
    grain = np.abs(change[:, 3::6] - change[:, :-3:6]).ravel()
    typical = np.partition(grain, len(grain) * 2 // 3)[len(grain) * 2 // 3]
    return 0.01 + 3.2 * float(grain[grain <= 2 * typical + 1].mean())
