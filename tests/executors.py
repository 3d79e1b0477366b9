"""Stand-ins for a thread, for tests that turn the clock themselves."""

from concurrent.futures import Executor, Future


class AtOnce(Executor):
    """A job takes no time."""

    def submit(self, job, *arguments):
        future = Future()
        try:
            future.set_result(job(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


class Stoppable(AtOnce):
    """While it is `stopped`, a job does not end unless somebody waits for it."""

    def __init__(self):
        self.stopped, self.held = False, None

    def submit(self, job, *arguments):
        if not self.stopped:
            return super().submit(job, *arguments)
        self.held = _Held(lambda: job(*arguments))
        return self.held

    def go_on(self):
        self.stopped = False
        self.held.result()


class _Held(Future):
    def __init__(self, job):
        super().__init__()
        self._job = job

    def result(self, timeout=None):
        if not self.done():
            self.set_result(self._job())
        return super().result()
