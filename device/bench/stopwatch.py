"""Timing against a yardstick, so that figures from different machines can be compared."""

import statistics
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

import models
from device.core.time import SECOND
from models.contract import YARDSTICK_SHAPE
from vision.reading.networks import open_session

T = TypeVar("T")


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """In processor time, on all threads."""
    began = time.process_time()
    return work(*arguments), time.process_time() - began


class Frames:
    """The seconds that each frame took."""

    def __init__(self) -> None:
        self._times_ns: list[int] = []
        self.seconds: list[float] = []

    def add(self, at_ns: int, seconds: float) -> None:
        self._times_ns.append(at_ns)
        self.seconds.append(seconds)

    @property
    def worst_second(self) -> float:
        """For the frames of any one second of play, wherever it begins."""
        totals = np.cumsum([0, *self.seconds])
        ends = np.searchsorted(self._times_ns, np.add(self._times_ns, SECOND))
        return float((totals[ends] - totals[:-1]).max())


class Yardstick:
    """One 224x224 pass of a network shaped like ResNet-18."""

    def __init__(self) -> None:
        self._session = open_session(str(models.FOLDER / "yardstick.onnx"))
        self._picture = {"pictures": np.random.default_rng(0).random(YARDSTICK_SHAPE, np.float32)}
        self._seconds: list[float] = []

    def measure(self) -> None:
        """Called between the other measurements, since a Pi slows down as it warms up."""
        self._seconds += [timed(self._session.run, None, self._picture)[1] for _ in range(8)]

    @property
    def seconds(self) -> float:
        return statistics.median(self._seconds)
