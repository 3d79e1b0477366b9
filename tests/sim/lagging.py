"""A game's events through a pipeline whose watcher is always behind the buttons."""

from collections import deque

from device.core.events import Press, Stray, TableEvent
from device.core.rulings import Verdict
from device.core.time import MS, SECOND
from device.pipeline.pipeline import EdgesReported, Pipeline
from device.pipeline.sight import Report

STEP_NS = 20 * MS


def with_lagging_watcher(setup, events, lag_ns):
    """The log, and the numbers of the verdicts that were given before the watcher had come to them."""
    game, log, ahead = Pipeline(setup, [], None, {}), [], set()
    presses = deque(sorted((event for event in events if isinstance(event, Press)), key=lambda event: event.at_ns))
    seen = deque(event for event in events if isinstance(event, TableEvent | Stray))
    for now_ns in range(lag_ns, max(event.at_ns for event in events) + 10 * SECOND, STEP_NS):
        for waiting, until_ns in ((presses, now_ns), (seen, now_ns - lag_ns)):
            while waiting and waiting[0].at_ns <= until_ns:
                log += game.take(waiting.popleft())
        log += game.take(EdgesReported(now_ns)) + game.take(Report(now_ns - lag_ns, 0, [], False, None))
        log += (lines := game.rule_ahead(now_ns - lag_ns))
        ahead |= {line.number for line in lines if isinstance(line, Verdict)}
    return log, ahead
