"""Sharing work among the processor's cores. Threads do, since OpenCV and onnxruntime let others run as they work."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 8  # Results for each core that may wait for an earlier one. One hard photo can take as long as that many.


def usable_cores() -> int:
    if affinity := getattr(os, "sched_getaffinity", None):  # Only Linux has it.
        return len(affinity(0))
    return os.cpu_count() or 1


@contextmanager
def shared_out(work: Callable[[Item], Result], items: Sequence[Item], cores: int) -> Iterator[Iterator[Result]]:
    """Gives what `map` would, errors included. Work that has not begun when the block is left is never begun."""
    if min(cores, len(items)) < 2:
        yield map(work, items)
        return

    def in_order() -> Iterator[Result]:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) >= AHEAD * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    pool = ThreadPoolExecutor(cores)
    try:
        yield in_order()
    finally:
        pool.shutdown(cancel_futures=True)
