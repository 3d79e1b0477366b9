"""What a run of frames shows, while nothing changes. Most are never looked at, so all is worked out on demand."""

from functools import cached_property

import cv2

from models.geometry import Array, Picture, shrink, size_of
from vision.watching.stabiliser import Stabiliser


class Scene:
    """Its small copy is `zoom` times the frame's size, and its thumbnail `scale` times."""

    def __init__(self, at_ns: int, frame: Picture, zoom: float, scale: float, stabiliser: Stabiliser) -> None:
        width, height = size_of(frame)
        self.at_ns, self.scale, self.stabiliser = at_ns, scale, stabiliser
        self.is_placed = False  # The stabiliser has the table's place in it.
        self._kept, self.is_packed = frame, False
        self._small_size = round(width * zoom), round(height * zoom)
        self._size = round(width * scale), round(height * scale)
        self.to_small = self._small_size[0] / width, self._small_size[1] / height

    @property
    def small(self) -> Picture:
        width, height = self._small_size
        if self.is_packed:
            return cv2.cvtColor(self._kept, cv2.COLOR_YUV2BGR_I420)[:height, :width]
        if size_of(self._kept) != self._small_size:
            self._kept = shrink(self._kept, self._small_size)
        return self._kept

    def pack(self) -> None:
        """Keeps its colour as coarsely as a video does, which halves its memory. That needs even sides."""
        small, (beside, below) = self.small, (side % 2 for side in self._small_size)
        even = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE) if below or beside else small
        self._kept, self.is_packed = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), True
        vars(self).pop("unsteadied", None)  # Once it has been steadied, it is seldom wanted.

    def place(self) -> Stabiliser:
        if not self.is_placed:
            self.stabiliser.follow(self.at_ns, self.unsteadied)
            self.is_placed = True
        return self.stabiliser

    @cached_property
    def to_frame(self) -> Array:
        matrix: Array = self.place().to_picture / (1, 1, self.scale)
        return matrix

    @cached_property
    def picture(self) -> Picture:
        return self.place().steadied(self.unsteadied)

    @cached_property
    def unsteadied(self) -> Picture:
        return shrink(self.small, self._size)
