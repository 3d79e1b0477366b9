"""Runs the real commands on input at and past each stated limit, and prints CPU time and peak memory. Linux only."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import typer
from PIL import Image

from device.decks import printable, teach
from device.settings import userfiles
from tests.conftest import BUTTONS_CSV, RECORDING_TOML
from vision.media import photos, video
from vision.teaching.decks import editing

MOST_MB = 1000  # Half of a 2 GB Pi.
GIVE_UP_S = 180
# A child's `ru_maxrss` starts from its parent's, so it reports on itself.
MEASURED = """
import atexit, pathlib, sys
from device.cli import main
atexit.register(lambda to: to.write_text(pathlib.Path("/proc/self/status").read_text()), pathlib.Path(sys.argv.pop(1)))
main()
"""
CARD = printable.PICTURES / "red-1.png"


@dataclass(frozen=True)
class Case:
    name: str
    prepare: Callable[[Path], list]  # Makes the input in this folder, and returns the command.
    refusal: str | None = None  # Part of the one line, if it is to be refused.


def picture(name, megapixels, mode="RGB", **options):
    def prepare(folder):
        width = int((megapixels * 1e6 * 4 / 3) ** 0.5)
        image, exif = Image.new(mode, (width, width * 3 // 4)), Image.Exif()
        exif[0x0112] = 6  # Held upright, so that it must be turned too.
        image.save(folder / name, exif=exif, **options)
        return ["identify", folder / name]

    return prepare


def instead(make, name, prepare):
    """What `prepare` makes, but with one file made otherwise."""

    def changed(folder):
        command = prepare(folder)
        (folder / name).unlink(missing_ok=True)
        make(folder / name)
        return command

    return changed


def text(content):
    return lambda path: path.write_text(content() if callable(content) else content)


def hollow(size):
    return lambda path: (shutil.copy(CARD, path), os.truncate(path, size))


def film(width, height, frames=3):
    def make(path):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 25, (width, height))
        for _ in range(frames):
            writer.write(np.full((height, width, 3), 60, np.uint8))
        writer.release()

    return make


def vast_frame(path):
    """FFmpeg takes a picture for a video of one frame, and this one is larger than any codec would write."""
    Image.new("RGB", (16_000, 16_000)).save(path, "PNG", compress_level=1)


def edges(rows, last=""):
    header = "time_ns,seat,button,closed\n"
    return text(lambda: header + "".join(f"{n * 1_000_000},1,slap,{n % 2}\n" for n in range(rows)) + last)


def times(rows):
    return text(lambda: "time_ns\n" + "".join(f"{n * 40_000_000}\n" for n in range(rows)))


def deep_keys():
    key = ".a" * userfiles.MAX_TOML_DOTS
    return "".join(f"k{n:03}{key}=1\n" for n in range(TOML // (len(key) + 7)))


def identify(folder):
    return ["identify", folder / "a.png"]


def config(folder):
    return ["config", folder / "config.toml"]


def review(folder):
    (folder / "recording.toml").write_text(RECORDING_TOML)
    (folder / "buttons.csv").write_text(BUTTONS_CSV)
    film(96, 64, 10)(folder / "table.mp4")
    return ["review", folder]


def lesson(faces, each=1):
    def prepare(folder):
        for face in range(faces):
            (its := folder / f"face-{face}").mkdir()
            for number in range(each):
                (its / f"{number}.png").symlink_to(CARD)
        return ["teach", "many", "--from", folder]

    return prepare


def fullest_deck(folder):
    rng = np.random.default_rng(0)
    with editing(folder / ".home/decks/full") as deck:
        for number in range(teach.MAX_PHOTOS):
            card = cv2.resize(rng.integers(0, 256, (7, 5, 3), np.uint8), (214, 300))
            deck.add(f"face-{number % teach.MAX_FACES}", card, np.zeros((4, 2)), card)
    return ["identify", CARD, "--deck", "full"]


MP, BULKY_MP, SIDE = photos.MAX_MEGAPIXELS, photos.MAX_BULKY_MEGAPIXELS["WEBP"], video.MAX_SIDE
TOML, CSV, ROWS = userfiles.MAX_TOML_BYTES, userfiles.MAX_CSV_BYTES, userfiles.MAX_CSV_LINES - 1
CASES = [
    Case("photo: an ordinary JPEG", picture("a.jpg", 12)),
    Case("photo: JPEG at the limit", picture("a.jpg", MP)),
    Case("photo: progressive JPEG at the limit", picture("a.jpg", MP, progressive=True, subsampling=0)),
    Case("photo: PNG at the limit", picture("a.png", MP, compress_level=1)),
    Case("photo: clear PNG at the limit", picture("a.png", MP, "RGBA", compress_level=1)),
    Case("photo: TIFF at the limit", picture("a.tif", BULKY_MP, compression="tiff_lzw")),
    Case("photo: WebP at the limit", picture("a.webp", BULKY_MP, method=0)),
    Case("photo: a sliver", instead(lambda path: Image.new("1", (32, 3_000_000)).save(path), "a.png", identify)),
    Case("photo: past the limit", picture("a.png", MP + 1, "1"), "megapixels"),
    Case("photo: too many bytes", instead(hollow(photos.MAX_MEGABYTES * 10**6 + 1), "a.png", identify), "MB"),
    Case("photo: a pipe", instead(os.mkfifo, "a.png", identify), "not a file"),
    Case("photo: a folder", instead(Path.mkdir, "a.png", identify), "not a file"),
    Case("video: frames at the limit", instead(film(SIDE, SIDE, 30), "table.mp4", review)),
    Case("video: frames past the limit", instead(film(8000, 8000), "table.mp4", review), "scale it"),
    Case("video: a vast frame", instead(vast_frame, "table.mp4", review), "table.mp4"),
    Case("video: a pipe", instead(os.mkfifo, "table.mp4", review), "not a file"),
    Case("buttons.csv: rows at the limit", instead(edges(ROWS), "buttons.csv", review)),
    Case("buttons.csv: the last of them wrong", instead(edges(ROWS - 1, "x,1,slap,1"), "buttons.csv", review), "'x'"),
    Case("buttons.csv: a row too many", instead(edges(ROWS + 1), "buttons.csv", review), "lines"),
    Case("buttons.csv: too many bytes", instead(hollow(CSV + 1), "buttons.csv", review), "MB"),
    Case("buttons.csv: only commas", instead(text(lambda: "," * CSV), "buttons.csv", review), "buttons.csv"),
    Case("buttons.csv: a pipe", instead(os.mkfifo, "buttons.csv", review), "not a file"),
    Case("frames.csv: rows at the limit, for 10 frames", instead(times(ROWS), "frames.csv", review), "10 frames"),
    Case("TOML: at the limit", instead(text("#\n" * (TOML // 2)), "config.toml", config)),
    Case("TOML: past the limit", instead(hollow(TOML + 1), "config.toml", config), "is over"),
    Case("TOML: deep lists", instead(text("a = " + "[" * (TOML // 2)), "config.toml", config), "config.toml"),
    Case("TOML: deep keys", instead(text("a." * (TOML // 2 - 3) + "a = 1"), "config.toml", config), "config.toml"),
    Case("TOML: many keys as deep as may be", instead(text(deep_keys), "config.toml", config), "unknown key"),
    Case("TOML: endless seats", instead(text("[[seats]]\n" * (TOML // 10)), "config.toml", config), "seats"),
    Case("TOML: a pipe", instead(os.mkfifo, "config.toml", config), "not a file"),
    Case("name: a player's", instead(text(f"[[seats]]\nname = '{'x' * 41}'"), "config.toml", config), "1 to 40"),
    Case("name: a deck's", lambda folder: ["teach", "x" * 100_000, "--from", folder], "up to 60"),
    Case("deck: faces and photos at the limit, read", fullest_deck),
    Case("deck: a face too many", lesson(teach.MAX_FACES + 1), "at most"),
    Case("deck: 50,000 photos", lesson(10, 5000), "at most"),
    Case("deck: a pipe for a photo", instead(os.mkfifo, "face-0/0.png", lesson(1)), "not a file"),
]


def children_s():
    return os.times().children_user + os.times().children_system


def measure(case, folder):
    """Seconds, megabytes, and what is wrong."""
    command, report = case.prepare(folder), folder / ".status"
    environment, start_s = os.environ | {"SLAPREF_HOME": str(folder / ".home")}, children_s()
    try:
        done = subprocess.run(
            [sys.executable, "-c", MEASURED, report, *command],
            env=environment,
            capture_output=True,
            text=True,
            timeout=GIVE_UP_S,
        )
    except subprocess.TimeoutExpired:
        return children_s() - start_s, 0, "did not finish"
    seconds, lines = children_s() - start_s, done.stderr.splitlines()
    if not report.exists():
        return seconds, 0, f"died with status {done.returncode}"
    megabytes = int(report.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    refused = done.returncode == 1 and len(lines) == 1 and len(lines[0]) < 400
    if not (refused and case.refusal in lines[0] if case.refusal else done.returncode == 0):
        return seconds, megabytes, f"status {done.returncode}: {done.stderr[-200:]!r}"
    return seconds, megabytes, f"over {MOST_MB} MB" if megabytes > MOST_MB else None


def main(only: str = ""):
    """--only runs the cases whose names hold that text."""
    faults = 0
    for case in (case for case in CASES if only in case.name):
        with TemporaryDirectory() as folder:
            seconds, megabytes, fault = measure(case, Path(folder))
        outcome = f"FAULT: {fault}" if fault else "refused" if case.refusal else "read"
        print(f"{case.name:46}{seconds:6.1f} s{megabytes:6.0f} MB  {outcome}", flush=True)
        faults += bool(fault)
    raise typer.Exit(bool(faults))


if __name__ == "__main__":
    typer.run(main)
