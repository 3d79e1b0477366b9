"""Calls into a driver, which may never come back."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

DRIVER = "camera driver"

Result = TypeVar("Result")


def start(call: Callable[[], None]) -> threading.Thread:
    # An executor would not do: Python waits for its threads before exiting.
    thread = threading.Thread(target=call, name=DRIVER, daemon=True)
    thread.start()
    return thread


def unfinished() -> int:
    """How many calls have not come back. Each holds a thread, and perhaps a device."""
    return sum(thread.name == DRIVER for thread in threading.enumerate())


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Raises TimeoutError when the time is up, and leaves the call to finish by itself or not at all."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    start(run)
    return outcome.result(seconds)
