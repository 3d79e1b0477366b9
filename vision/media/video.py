"""Reading a video file as a player would show it, and writing one."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import cv2

from models.geometry import Picture, Size
from vision.errors import InputError
from vision.files import check_file
from vision.time import SECOND

MIN_SIDE, MAX_SIDE = 64, 4096
MAX_FRAMES = 1_000_000  # Over four hours at 60 frames a second.

cv2.setLogLevel(0)
if sys.platform == "win32":
    import ctypes

    # The decoder is built on an older C library than Python is, which keeps a copy of the environment to itself.
    ctypes.CDLL("msvcrt")._putenv(f"OPENCV_FFMPEG_LOGLEVEL={os.environ['OPENCV_FFMPEG_LOGLEVEL']}".encode())


class Video:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"There is no video at {path}: copy it there, or correct `video` in recording.toml.")
        check_file(path)
        if not os.access(path, os.R_OK):
            raise InputError(f"{path} may not be read: check its permissions.")
        self.path = path
        self.threads = 0  # For decoding. With 0 it uses every core, which takes more processor time and more memory.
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
    def _opened(self, *settings: int) -> Iterator[cv2.VideoCapture]:
        capture = cv2.VideoCapture(_name_for_ffmpeg(self.path), cv2.CAP_FFMPEG, settings)
        capture.set(
            cv2.CAP_PROP_ORIENTATION_AUTO, 1
        )  # Obey a phone's rotation tag, which OpenCV 4.11 does not by default.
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
        return (picture for _, picture in self.timed_frames())

    def timed_frames(self) -> Iterator[tuple[int, Picture]]:
        """Each frame with the time at which it plays, counted from the first. A phone's are not evenly spaced."""
        count, at_ns, first_ns, last_stamp_ns, usual_ns = 0, 0, 0, 0, round(SECOND / self.fps)
        with self._opened(cv2.CAP_PROP_N_THREADS, self.threads) as capture:
            while (picture := capture.read()[1]) is not None:
                if not count:
                    first_ns = _stamp_ns(capture)
                elif (stamp_ns := _stamp_ns(capture) - first_ns) > 0 and stamp_ns >= last_stamp_ns:
                    # Frames may share a stamp. They keep their order, and push no later frame's time on.
                    at_ns, last_stamp_ns = max(stamp_ns, at_ns + 1), stamp_ns
                else:  # A bare stream has no stamps, and an AVI may have none for its last frames.
                    at_ns += usual_ns
                count = self._within_limit(count + 1)
                yield at_ns, picture
        # Some containers only estimate their length, so a second's difference proves nothing.
        if count == 0 or (count < self.length - self.fps and not self._ends_at(first_ns + at_ns)):
            raise InputError(f"{self.path} is damaged after frame {count} of {self.length}: copy it again.")

    def _ends_at(self, last_ns: int) -> bool:
        """Whether a file that showed fewer frames than it claims is whole after all.

        A trimmed video keeps frames that it never shows, and some containers work out their count from their duration.
        """
        with self._opened(cv2.CAP_PROP_FORMAT, -1) as packets:  # They are not decoded.
            stamps_ns = [_stamp_ns(packets) for _ in islice(iter(packets.grab, False), MAX_FRAMES)]
        all_there = len(stamps_ns) >= self.length - self.fps or last_ns >= (self.length / self.fps - 1) * SECOND
        return all_there and last_ns >= max(stamps_ns, default=0) - SECOND


def open_writer(path: Path, fps: float, size: Size) -> cv2.VideoWriter:
    """MPEG-4, which every build of OpenCV has. It may fail to open, and it never reports a failed write."""
    codec = cv2.VideoWriter.fourcc(*("FMP4" if path.suffix.lower() == ".avi" else "mp4v"))
    return cv2.VideoWriter(_name_for_ffmpeg(path), cv2.CAP_FFMPEG, codec, fps, size)


def _name_for_ffmpeg(path: Path) -> str:
    try:
        return os.fsencode(path.resolve()).decode()  # Absolute, so that FFmpeg cannot take it for an address.
    except UnicodeDecodeError:  # OpenCV would crash on it.
        raise InputError(f"The path {str(path.resolve())!a} is not UTF-8: rename it.") from None


def _stamp_ns(capture: cv2.VideoCapture) -> int:
    return round(capture.get(cv2.CAP_PROP_POS_MSEC) * 1_000_000)
