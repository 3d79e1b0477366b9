"""Keeping fewer of the older frames."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from typing import TypeVar

Timed = TypeVar("Timed")


def thin(frames: deque[Timed], time_ns: Callable[[Timed], int], until_ns: int, apart_ns: int) -> None:
    """Call it as each frame is added. Of those up to `until_ns`, one goes if its neighbours are within `apart_ns`."""
    old = bisect_right(frames, until_ns, key=time_ns)
    if old > 2 and time_ns(frames[old - 1]) - time_ns(frames[old - 3]) <= apart_ns:
        del frames[old - 2]
