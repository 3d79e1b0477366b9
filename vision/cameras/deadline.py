"""Calls into a driver, which may never come back."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Raises TimeoutError when the time is up, and leaves the call to finish by itself or not at all."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    # An executor would not do: Python waits for its threads before exiting.
    threading.Thread(target=run, name="camera driver", daemon=True).start()
    return outcome.result(seconds)
