"""Keeping long work out of a game's way."""

import time

from device.app.state import Phase, State
from device.core.progress import Progress, unwatched

STINT_S = 0.001
LONGEST_STINT_S = 0.02  # Any more was spent waiting, for the disk or the browser.


def giving_way(state: State, progress: Progress = unwatched, rest: float = 1) -> Progress:
    """During a game, work that reports here often rests `rest` times as long as it works.

    The loop lets go of the interpreter many times a frame, and would otherwise wait to have it back each time.
    """
    rested_s = time.monotonic()

    def report(done: float) -> None:
        nonlocal rested_s
        progress(done)
        if (worked_s := time.monotonic() - rested_s) > STINT_S:
            if state.phase is Phase.PLAYING:
                time.sleep(rest * min(worked_s, LONGEST_STINT_S))
            rested_s = time.monotonic()

    return report
