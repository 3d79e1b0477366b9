"""What each feature may cost, and what it did."""

import re
import time
from collections import defaultdict
from typing import NamedTuple

SLACK_S = 0.08  # Differences below this are noise.
MOST_GROWTH = {False: 2, True: 15}  # From the usual box to one ten times its size.


class Job(NamedTuple):
    budget_s: float  # On every box.
    grows: bool = False  # It has more to do when there are more games, people or pictures.


class Timings:
    def __init__(self, only):
        self.size, self._only = None, only
        self._seconds, self._jobs = defaultdict(dict), {}

    def wants(self, feature):
        return re.search(self._only, feature)

    def add(self, feature, job, seconds, note=""):
        self._seconds[feature][self.size], self._jobs[feature] = seconds, job
        print(f"{self.size:8}{feature:62}{seconds:7.3f} s  {note}", flush=True)

    def failures(self):
        for feature, seconds in self._seconds.items():
            job = self._jobs[feature]
            for size in (size for size in seconds if seconds[size] > job.budget_s):
                yield f"{feature} takes {seconds[size]:.2f} s on the {size} box, and may take {job.budget_s:g}."
            if {"usual", "large"} <= seconds.keys():
                usual, large = seconds["usual"], seconds["large"]
                if large > usual * MOST_GROWTH[job.grows] + SLACK_S:
                    yield f"{feature} grows faster than its job: from {usual:.2f} to {large:.2f} s."


def processor_s(process):
    """Of all its threads. The clock's number is the one that `clock_getcpuclockid` gives."""
    return time.clock_gettime(~process.pid << 3 | 2)


def wait_until_idle(process):
    """So that background work is not charged to what comes next."""
    while True:
        before_s = processor_s(process)
        time.sleep(0.1)
        if processor_s(process) - before_s < 0.012:
            return
