"""Frames from a video file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import cv2

from models.geometry import Picture
from vision.errors import InputError
from vision.files import check_file

MIN_SIDE, MAX_SIDE = 64, 4096
MAX_FRAMES = 1_000_000  # Over four hours at 60 frames a second.

# The decoder's own complaints would bury our one line. OpenCV reads this once, when any video is first read or written.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.setLogLevel(0)


class Video:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"There is no video at {path}: copy it there, or correct `video` in recording.toml.")
        check_file(path)
        if not os.access(path, os.R_OK):
            raise InputError(f"{path} may not be read: check its permissions.")
        self.path = path
        with self._opened() as capture:
            self.fps = capture.get(cv2.CAP_PROP_FPS)
            self.length = max(0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT)))  # As the file claims: 0 if it does not.
            width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if not (self.fps > 0 and width > 0):
            raise InputError(f"{path} is not a video that can be read: copy it again, or convert it to MP4.")
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in (width, height)):
            raise InputError(
                f"{path} is {width}x{height}: scale it to between {MIN_SIDE} and {MAX_SIDE} pixels a side."
            )
        self._within_limit(self.length)

    def _within_limit(self, frames: int) -> int:
        """Asked again as they are decoded, since a file need not say how many it has."""
        if frames > MAX_FRAMES:
            raise InputError(f"{self.path} has over {MAX_FRAMES:,} frames: cut it down to one game.")
        return frames

    @contextmanager
    def _opened(self) -> Iterator[cv2.VideoCapture]:
        try:
            name = os.fsencode(self.path.resolve()).decode()  # Absolute, so that FFmpeg cannot take it for an address.
        except UnicodeDecodeError:  # OpenCV would crash on it.
            raise InputError(f"The path {str(self.path.resolve())!a} is not UTF-8: rename it.") from None
        capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
        try:
            yield capture
        finally:
            capture.release()

    def count_frames(self) -> int:
        """Makes `length` exact, at the cost of decoding the whole file."""
        with self._opened() as capture:
            self.length = self._within_limit(sum(islice(iter(capture.grab, False), MAX_FRAMES + 1)))
        return self.length

    def frames(self) -> Iterator[Picture]:
        count = 0
        with self._opened() as capture:
            while (frame := capture.read()[1]) is not None:
                count = self._within_limit(count + 1)
                yield frame
        # Some containers only estimate their length, so a second's difference proves nothing.
        if count == 0 or count < self.length - self.fps:
            raise InputError(f"{self.path} is damaged after frame {count} of {self.length}: copy it again.")
