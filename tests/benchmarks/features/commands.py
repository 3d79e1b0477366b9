"""Each command as a process of its own. Those that are vision's work, or a download, are only started."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from device.core.rulings import RoundBegan, Ruling
from device.records.log.store import Source, open_log
from device.records.log.writer import open_writer
from tests.benchmarks.features.timings import Job, processor_s
from tests.benchmarks.real_play import playing

START, QUICK, LISTS = Job(0.5), Job(1), Job(1, grows=True)
ONLY_STARTED = ("review", "teach", "identify", "bench", "fetch-voice")
SERVERS = {"play": ("--buttons-only",), "demo": ("--log",)}
TRIES, TRIED_ONCE_S = 3, 2  # The best counts. A longer run is steady enough.
# In this order, since the last ones change the box. Files are in a folder of their own.
COMMANDS = {
    "--help": START,
    **{f"{command} --help": START for command in ONLY_STARTED},
    "config": QUICK,
    "decks": QUICK,
    "decks ours --sheet sheet.jpg": QUICK,
    "print-deck": Job(3),
    "history": START,
    "history --json": LISTS,
    "standings": LISTS,
    "replay 500": Job(2),
    "export": Job(2, grows=True),
    "export --standings": Job(1.5, grows=True),
    "export --verdicts": Job(25, grows=True),
    "doctor --no-walk --camera none": Job(8, grows=True),
    "restore --list": Job(20, grows=True),
    "backup box.zip": Job(25, grows=True),
    "erase Ada --yes": Job(10, grows=True),
    "restore log-1.sqlite": Job(10, grows=True),
    "restore box.zip": Job(25, grows=True),
}


def run(home, arguments):
    """Gives its processor time and the time that passed."""
    before, began_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    program = [sys.executable, "-c", "from device.cli import main; main()", *arguments]
    environment = os.environ | {"SLAPREF_HOME": str(home)}
    done = subprocess.run(program, env=environment, cwd=home.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.stderr or (done.returncode and arguments[0] != "doctor"):  # It finds no buttons.
        raise SystemExit(f"slapref {' '.join(arguments)} failed: {done.stderr.decode()}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2]), time.perf_counter() - began_s


def start(home, command):
    began_s = time.perf_counter()
    with playing(home, *SERVERS[command], command=command) as (process, _):
        return processor_s(process), time.perf_counter() - began_s


def time_commands(timings, home):
    for command in SERVERS:
        if timings.wants(feature := f"slapref {command}, until its page is served"):
            used_s, passed_s = min(start(home, command) for _ in range(2))
            timings.add(feature, Job(3), used_s, f"in {passed_s:.2f} s")
    for command, job in COMMANDS.items():
        if timings.wants(feature := f"slapref {command}"):
            tries = [run(home, command.split())]
            if tries[0][0] < TRIED_ONCE_S and not command.startswith(("erase", "restore")):
                tries += [run(home, command.split()) for _ in range(TRIES - 1)]
            timings.add(feature, job, min(tries)[0], f"in {min(tries)[1]:.2f} s")


def time_logging(timings, home):
    """A game is written line by line, as at a table."""
    if not timings.wants(feature := "a ruling's wait for the log, at worst"):
        return
    with open_log(home / "log.sqlite") as log:
        setup, lines = log.game(1).setup, log.lines(1)
    waits_s, before = [], _written_bytes()
    with open_writer(home / "log.sqlite") as writer:
        game = writer.begin(setup, "slapref", Source.PLAY)
        for line in lines:
            began_s = time.perf_counter()
            writer.append(game, [line])
            if isinstance(line, Ruling):
                waits_s.append(time.perf_counter() - began_s)
                if not isinstance(line, RoundBegan):
                    writer.sync()
            time.sleep(0.01)
        written = f"The game wrote {(_written_bytes() - before) / 1e6:.0f} MB"
    timings.add(feature, Job(0.05), max(waits_s), written)


def _written_bytes():
    return int(dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())["wchar"])
