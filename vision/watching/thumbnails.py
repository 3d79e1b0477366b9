"""Small copies of frames, and the cheap question asked of them: how much of this place has changed?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import cv2
import numpy as np

from models.geometry import Array, Picture, Quad, polygon_mask, shrink
from vision.watching.lighting import alike

CARD_PIXELS = 22  # Frames are halved for as long as a card stays this long.
LEAST_NOISE = 8.0  # Levels. Even a clean video's compression changes a picture by nearly this much.

_EACH_COLOUR = np.eye(3, dtype=np.float32)


@dataclass(frozen=True)
class Thumbnail:
    at_ns: int
    picture: Picture
    scale: float
    noise: float = LEAST_NOISE
    blur: float = 0  # From a swaying camera, as a share of any edge's contrast.
    _casts: dict[int, Array] = field(default_factory=dict)  # By the other thumbnail's time.

    @staticmethod
    def at(at_ns: int, frame: Picture, scale: float) -> "Thumbnail":
        return Thumbnail(at_ns, shrunk(frame, scale), scale)

    def cast_since(self, before: "Thumbnail") -> Array:
        """The matrix that gives that thumbnail this one's exposure and white balance. It is kept: all spots ask."""
        if before.at_ns not in self._casts:
            ratios = self._samples / before._samples
            ratios.partition(middle := ratios.shape[1] // 2)
            self._casts[before.at_ns] = _EACH_COLOUR * ratios[:, middle]
        return self._casts[before.at_ns]

    @cached_property
    def brightest(self) -> float:
        """Of any colour."""
        return cv2.norm(self.picture, cv2.NORM_INF)

    @cached_property
    def _samples(self) -> Array:
        """A row for each colour."""
        samples: Array = np.ascontiguousarray(self.picture[4::14, 4::14].reshape(-1, 3).T) + np.float32(2)
        return samples

    def alike(self, before: "Thumbnail", then: Picture, now: Picture, white: float | None = None) -> Picture:
        """Where a part of this thumbnail, `now`, shows the same as a part of that one, `then`."""
        relit = cv2.transform(then, self.cast_since(before))
        return alike(relit, now, max(self.noise, before.noise), max(self.blur, before.blur), white)


def scale_for(card_length: float) -> float:
    scale = 1.0
    while card_length * scale / 2 >= CARD_PIXELS:
        scale /= 2
    return scale


def shrunk(frame: Picture, scale: float) -> Picture:
    """Every other row is left out, which saves a third of the time. With fewer, wood grain would shimmer in a sway."""
    height, width = frame.shape[:2]
    if scale <= 0.25:
        frame = cv2.resize(frame[::2], (width // 2, height // 4), interpolation=cv2.INTER_LINEAR)
    return shrink(frame, (round(width * scale), round(height * scale)))


@dataclass(frozen=True)
class Patch:
    """A place on the table."""

    place: tuple[slice, slice]
    mask: Picture

    @staticmethod
    def under(quad: Quad, thumbnail: Thumbnail) -> "Patch":
        return _patch(quad.astype(np.float32, copy=False).tobytes(), thumbnail.scale, *thumbnail.picture.shape[:2])

    def is_plainly_alike(self, before: Thumbnail, after: Thumbnail, levels: float) -> bool:
        """The quick test: no pixel differs by more than this."""
        then, now = before.picture, after.picture
        return then is now or cv2.norm(then[self.place], now[self.place], cv2.NORM_INF, self.mask) <= levels

    def change(self, before: Thumbnail, after: Thumbnail) -> float:
        """The share of it that differs, other than by the light on it."""
        if self.is_plainly_alike(before, after, 1.5 * after.noise):
            return 0
        then, now = before.picture[self.place], after.picture[self.place]
        return 1 - cv2.mean(after.alike(before, then, now), self.mask)[0] / 255

    def mean(self, picture: Array) -> Sequence[float]:
        """Of each channel of a picture that has the thumbnails' size."""
        return cv2.mean(picture[self.place], self.mask)

    def brightest(self, thumbnail: Thumbnail) -> float:
        """Of any colour. Neighbours are averaged, to leave out noise."""
        return cv2.norm(cv2.blur(thumbnail.picture[self.place], (2, 2)), cv2.NORM_INF, self.mask)


@lru_cache(128)
def _patch(corners: bytes, scale: float, height: int, width: int) -> Patch:
    """Kept, since the same few places are asked about in look after look."""
    quad = np.frombuffer(corners, np.float32).reshape(4, 2) * scale
    xs, ys = quad.T.tolist()
    rows, columns = _span(min(ys), max(ys), height), _span(min(xs), max(xs), width)
    mask = polygon_mask(quad - (columns.start, rows.start), (columns.stop - columns.start, rows.stop - rows.start))
    return Patch((rows, columns), mask.view(np.uint8))


def _span(low: float, high: float, limit: int) -> slice:
    start = min(max(int(low), 0), limit - 1)
    return slice(start, min(max(int(high) + 1, start + 1), limit))
