"""The seconds round each of the latest verdicts, kept in case one has to be reported as wrong."""

import math
import os
import pickle
import sys
import threading
import weakref
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

import cv2
import numpy as np

from device.core.time import MS, SECOND
from device.io.debounce import Edge
from device.pipeline.pipeline import Homes
from device.settings.home import data_folder
from models.geometry import Picture
from vision.thinning import thin

BEFORE_NS, AFTER_NS = 4 * SECOND, SECOND  # Before the first slap, and after the verdict.
RECENT_NS = 7 * SECOND  # Held in memory. A verdict that is over 3 s after its slap gets less of what went before.
# Frames that are older than the first are kept only this far apart.
THINNED_NS, THINNED_TO_NS = 2 * SECOND, 110 * MS
MOST_BYTES, MOST_CLIPS = 100_000_000, 20
MOST_WAITING = 2  # Frames. More are dropped, so that a slow Pi spends its time on the game.
QUALITY, NICENESS = 80, 15
STEP, CHANGED = 8, 12  # A frame is the last one again if no sampled pixel is this many grey levels from it.

Jpeg = tuple[int, bytes]  # With its time in the game.


@dataclass
class Clip:
    since_ns: int
    until_ns: int
    homes: Homes
    card_length: float
    edges: list[Edge] = field(default_factory=list)
    filling: list[Jpeg] = field(default_factory=list)  # Its frames, until `finish`.
    size: int = 0  # In bytes, after that.
    _file: IO[bytes] | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def frames(self) -> list[Jpeg]:
        with self._lock:
            if self._file is None:
                return self.filling[:]
            self._file.seek(0)
            return list(pickle.load(self._file))

    def finish(self) -> None:
        """Moves the frames out of memory, to a file that has no name and goes with the clip. A full disk loses them."""
        with self._lock, suppress(OSError):
            frames, self.filling = self.filling, []
            weakref.finalize(self, (file := TemporaryFile(buffering=0, dir=data_folder())).close)  # noqa: SIM115
            pickle.dump(frames, file)
            self._file, self.size = file, file.tell()


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere a priority belongs to the whole process.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


class Clips:
    """Of one game, in its own times and seat numbers. The loop feeds it, and any thread may read `by_verdict`."""

    def __init__(self, game_key: str) -> None:
        self.game_key = game_key
        self.by_verdict: dict[int, Clip] = {}  # Replaced, and never changed.
        self._frames, self._edges = deque[Jpeg](), deque[Edge]()
        self._sample: Picture | None = None
        self._places = threading.Semaphore(MOST_WAITING)
        self._thread = ThreadPoolExecutor(1, "clips", _give_way)  # All the rest runs on it, in order.

    def see(self, at_ns: int, picture: Picture) -> None:
        sample, last = np.ascontiguousarray(picture[::STEP, ::STEP, 1]), self._sample
        if last is not None and last.shape == sample.shape and cv2.absdiff(last, sample).max() < CHANGED:
            self._thread.submit(self._add_frame, at_ns, None)
        elif self._places.acquire(blocking=False):
            self._sample = sample
            self._thread.submit(self._add_frame, at_ns, picture).add_done_callback(lambda _: self._places.release())

    def hear(self, edges: Sequence[Edge]) -> None:
        if edges:
            self._thread.submit(self._add_edges, edges)

    def keep(self, verdict: int, slap_ns: int, verdict_ns: int, homes: Homes, card_length: float) -> None:
        self._thread.submit(self._begin, verdict, Clip(slap_ns - BEFORE_NS, verdict_ns + AFTER_NS, homes, card_length))

    def close(self) -> None:
        """The clips stay."""
        self._thread.submit(self._frames.clear)
        self._thread.submit(self._finish_before, math.inf)
        self._thread.shutdown(wait=False)

    def _add_frame(self, at_ns: int, picture: Picture | None) -> None:
        if picture is None:
            frame = at_ns, self._frames[-1][1]
        else:
            frame = at_ns, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        self._frames.append(frame)
        while self._frames[0][0] < at_ns - RECENT_NS:
            self._frames.popleft()
        thin(self._frames, lambda kept: kept[0], at_ns - THINNED_NS, THINNED_TO_NS)
        for clip in self.by_verdict.values():
            if at_ns <= clip.until_ns:
                clip.filling.append(frame)
        self._finish_before(at_ns)

    def _finish_before(self, at_ns: float) -> None:
        for clip in self.by_verdict.values():
            if clip.filling and clip.until_ns < at_ns:
                clip.finish()

    def _add_edges(self, edges: Sequence[Edge]) -> None:
        self._edges.extend(edges)
        while self._edges[0].at_ns < edges[-1].at_ns - RECENT_NS:
            self._edges.popleft()
        for clip in self.by_verdict.values():
            clip.edges += [edge for edge in edges if edge.at_ns <= clip.until_ns]

    def _begin(self, verdict: int, clip: Clip) -> None:
        clip.filling += [frame for frame in self._frames if frame[0] >= clip.since_ns]
        clip.edges += [edge for edge in self._edges if edge.at_ns >= clip.since_ns]
        kept = [*self.by_verdict.items(), (verdict, clip)][-MOST_CLIPS:]
        while len(kept) > 1 and sum(its.size for _, its in kept) > MOST_BYTES:
            del kept[0]
        self.by_verdict = dict(kept)
