"""The benchmark of features is not run in CI, so this sees that nothing new is left out of it."""

import re
from pathlib import Path

from device.cli.commands import COMMANDS
from tests.benchmarks.features import commands
from tests.benchmarks.features.api import every_route
from tests.benchmarks.features.timings import Job, Timings


def test_every_route_is_timed():
    source = "".join(path.read_text("utf-8") for path in Path(commands.__file__).parent.glob("*.py"))
    assert every_route() - set(re.findall(r'"([A-Z]+ /[^"]+)"', source)) == set()


def test_every_command_is_timed():
    assert set(COMMANDS) - {command.split()[0] for command in (*commands.COMMANDS, *commands.SERVERS)} == set()


def test_it_fails_on_what_is_slow_or_grows_faster_than_its_job():
    timings = Timings("")
    for timings.size, seconds in (("usual", 0.1), ("large", 0.9)):
        for feature, job in (("list", Job(1, grows=True)), ("look-up", Job(1)), ("slow", Job(0.5, grows=True))):
            timings.add(feature, job, seconds)
    assert [failure.split()[:2] for failure in timings.failures()] == [["look-up", "grows"], ["slow", "takes"]]
