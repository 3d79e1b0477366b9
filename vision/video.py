"""Frames from a video file."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from models.geometry import Picture
from vision.errors import InputError

MAX_SIDE = 4096
MAX_FRAMES = 1_000_000  # Over four hours at 60 frames a second.


class Video:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no video at {path}: copy it there, or correct `video` in recording.toml.")
        # The decoder's own complaints would bury our one line.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        cv2.setLogLevel(0)
        self._path, self._capture = path, cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        self.fps, self.length = self._capture.get(cv2.CAP_PROP_FPS), int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        if not self._capture.isOpened() or not self.fps > 0:
            raise InputError(f"{path} is not a video that can be read: copy it again, or convert it to MP4.")
        side = max(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH), self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if side > MAX_SIDE or self.length > MAX_FRAMES:
            raise InputError(f"{path} is over {MAX_SIDE} pixels or {MAX_FRAMES:,} frames: scale it down or cut it.")

    def frames(self) -> Iterator[Picture]:
        count = 0
        try:
            while (frame := self._capture.read()[1]) is not None:
                count += 1
                yield frame
        finally:
            self._capture.release()
        # Some containers only estimate their length, so a second's difference proves nothing.
        if count == 0 or count < self.length - self.fps:
            raise InputError(f"{self._path} is damaged after frame {count} of {self.length}: copy it again.")
