"""Writing to the terminal from a thread of its own, so that Ctrl-S or a full pipe cannot stop the game."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import Full, Queue
from threading import Thread

MOST_WAITING = 10_000  # Past this, lines are dropped. Rulings are in the log all the same.
CLOSE_WITHIN_S = 2


class Console(logging.Handler):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show
        self._jobs: Queue[Callable[[], None] | None] = Queue(MOST_WAITING)
        self._thread = Thread(target=self._run, name="console", daemon=True)
        self._thread.start()

    def later(self, job: Callable[[], None] | None) -> None:
        """Runs something that writes to the terminal, in order with the log's lines."""
        with suppress(Full):
            self._jobs.put_nowait(job)

    def emit(self, record: logging.LogRecord) -> None:
        self.later(partial(self._show, self.format(record)))

    def finish(self) -> None:
        self.later(None)
        self._thread.join(CLOSE_WITHIN_S)

    def _run(self) -> None:
        while job := self._jobs.get():
            with suppress(OSError):  # The terminal has gone, and the game can do without it.
                job()


@contextmanager
def open_console(show: Callable[[str], None]) -> Iterator[Console]:
    """Meanwhile `show` is given whatever Slapref logs, and its libraries' warnings."""
    logging.getLogger("device").setLevel(logging.INFO)
    logging.root.addHandler(console := Console(show))
    try:
        yield console
    finally:
        logging.root.removeHandler(console)
        console.finish()
