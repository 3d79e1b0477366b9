"""Runs `teach`, `identify` and `review` beside an earlier commit's, and compares their processor times.

A time is that of the whole command, on all its threads and children. It needs git, and Linux or macOS.
"""

import io
import os
import resource
import subprocess
import sys
import tarfile
import time
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

ROOT = Path(__file__).resolve().parents[2]
DECK = "timed"
# An owner sets no limit on threads, and has each module compiled only once.
NOT_INHERITED = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "PYTHONDONTWRITEBYTECODE")


class Command(StrEnum):
    TEACH = "teach"
    IDENTIFY = "identify"
    REVIEW = "review"


MOST = {Command.TEACH: 0.5, Command.IDENTIFY: 0.5, Command.REVIEW: 0.7}


class Version:
    def __init__(self, source, home, bytecode):
        self._environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        self._environment |= {
            "PYTHONPATH": str(source),
            "SLAPREF_HOME": str(home),
            "PYTHONPYCACHEPREFIX": str(bytecode),
        }

    def run(self, runs):
        """The seconds of processor, and by the clock, that these command lines take in all."""
        processor, clock = children_seconds(), time.perf_counter()
        for arguments in runs:
            command = [sys.executable, "-P", "-c", "from device.cli import main; main()", *map(str, arguments)]
            done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(f"slapref {arguments[0]} failed in {self._environment['PYTHONPATH']}:\n{done.stderr}")
        return children_seconds() - processor, time.perf_counter() - clock


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def unpack(commit, folder):
    packed = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if packed.returncode:
        raise SystemExit(f"{commit} cannot be unpacked: {packed.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)


def main(
    photos: Annotated[Path, typer.Argument(help="A folder that holds `teach` and `test`.")],
    recordings: Annotated[list[Path] | None, typer.Argument(help="Games with that deck, for `review`.")] = None,
    commit: str = "65025cf",
    only: Annotated[list[Command] | None, typer.Option(help="Time only these.")] = None,
    runs: Annotated[int, typer.Option(min=1, help="The best of this many counts.")] = 3,
):
    wanted = only or list(Command)
    if Command.REVIEW in wanted and not recordings:
        raise SystemExit("`review` needs recordings: name some, or choose the other commands with --only.")
    lines = {
        Command.TEACH: [["teach", DECK, "--from", photos / "teach", "--replace"]],
        Command.IDENTIFY: [["identify", "--deck", DECK, "--json", *sorted((photos / "test").iterdir())]],
        Command.REVIEW: [["review", recording, "--deck", DECK, "--json"] for recording in recordings or ()],
    }
    missed = False
    with TemporaryDirectory() as name:
        scratch = Path(name)
        unpack(commit, scratch / "source")
        old = Version(scratch / "source", scratch / "old", scratch / "bytecode")
        new = Version(ROOT, scratch / "new", scratch / "bytecode")
        for version in (old, new):
            version.run(lines[Command.TEACH])
        for command in wanted:
            times = [(old.run(lines[command]), new.run(lines[command])) for _ in range(runs)]
            (before, _), (now, clock) = map(min, zip(*times, strict=True))
            missed |= now > MOST[command] * before
            print(
                f"{command:>8}: {now:.2f} s against {before:.2f} s, a ratio of {now / before:.3f} "
                f"(at most {MOST[command]}). It kept {now / clock:.1f} cores busy.",
                flush=True,
            )
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
