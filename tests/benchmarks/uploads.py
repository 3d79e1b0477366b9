"""Sends a running `play` uploads that are past its limits, and the largest that are not. Linux only.

It fails if one gets the wrong answer, if a refusal is slow, or if the process ever holds over 500 MB. For those past
the limits, the kernel also refuses the process any more than that, whether or not it would touch it.
"""

import io
import re
import resource
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

import httpx
import typer
from PIL import Image

from device.records.backup.contents import MANIFEST
from tests.benchmarks.real_play import playing
from tests.snapshots import lay, table

MOST_MB, SLOWEST_REFUSAL_S = 500, 5
FIXTURES = Path(__file__).parents[1] / "fixtures"
PHOTO = ("POST", "/decks/ours/photos?faces=red-1,red-2", "application/octet-stream")
BACKUP = ("PUT", "/backup", "application/zip")


def photo(kind, megapixels, **options):
    """Of two cards, since a photo of several is read at the largest size."""
    height = int((megapixels * 1e6 * 3 / 4) ** 0.5)
    scene = table((1200, 900))
    for left, face in ((350, "red-1"), (850, "red-2")):
        lay(scene, face, left, 450, 0, 400)
    image = Image.fromarray(scene[..., ::-1]).resize((height * 4 // 3, height))
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def blank(kind, megapixels):
    Image.new("RGB", (side := int((megapixels * 1e6) ** 0.5), side)).save(file := io.BytesIO(), kind)
    return file.getvalue()


def backup(more, method=zipfile.ZIP_DEFLATED):
    """The first release's, with these members added or replaced. Each is given as pieces."""
    with (
        zipfile.ZipFile(FIXTURES / "box-1/backup.zip") as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", method) as new,
    ):
        for name, pieces in ({name: [old.read(name)] for name in old.namelist()} | more).items():
            with new.open(name, "w") as member:
                member.writelines(pieces)
    return file.getvalue()


def spaces(megabytes):
    return (b" " * 1_000_000 for _ in range(megabytes))


def log_with_a_vast_game():
    squeezer = zlib.compressobj()
    packed = b"".join([*map(squeezer.compress, spaces(900)), squeezer.flush()])
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(FIXTURES / "box-1/backup.zip") as old:
        with closing(sqlite3.connect(log := old.extract("log.sqlite", folder))) as db, db:
            db.execute("REPLACE INTO packed SELECT id, ? FROM games", (packed,))
        return [Path(log).read_bytes()]


def pictures(count):
    kept = {end: [(FIXTURES / f"format-1/home/pictures/4/1{end}").read_bytes()] for end in (".jpg", ".json")}
    return {f"pictures/{number // 50 + 5}/{number % 50}{end}": kept[end] for number in range(count) for end in kept}


# The route, how to make the upload, and words of the refusal, or None if it is within the limits.
CASES = {
    "a 109 MP JPEG": (PHOTO, lambda: blank("JPEG", 109), "megapixels"),
    "a 109 MP PNG": (PHOTO, lambda: blank("PNG", 109), "megapixels"),
    "a 400 MP PNG": (PHOTO, lambda: blank("PNG", 400), "megapixels"),
    "a 40 MP WebP": (PHOTO, lambda: blank("WEBP", 40), "megapixels"),
    "a photo of 31 MB": (PHOTO, lambda: bytes(31_000_000), "30 MB"),
    "a 900 MB table.json": (BACKUP, lambda: backup({"table.json": spaces(900)}), "table.json"),
    "a 900 MB manifest": (BACKUP, lambda: backup({MANIFEST: spaces(900)}), "damaged"),
    "900 MB packed by LZMA": (BACKUP, lambda: backup({"log.sqlite": spaces(900)}, zipfile.ZIP_LZMA), "packed in a way"),
    "a log of 900 MB of spaces": (BACKUP, lambda: backup({"log.sqlite": spaces(900)}), "No game"),
    "games that unpack to 900 MB": (BACKUP, lambda: backup({"log.sqlite": log_with_a_vast_game()}), "No game"),
    "190,000 files": (BACKUP, lambda: backup({f"pictures/1/{n}.jpg": [] for n in range(190_000)}, 0), "files"),
    "a million files": (BACKUP, lambda: backup({str(number): [] for number in range(1_000_000)}, 0), "files"),
    "a 65 MP JPEG": (PHOTO, lambda: photo("JPEG", 65), None),
    "a 35 MP JPEG": (PHOTO, lambda: photo("JPEG", 35), None),
    "a 20 MP progressive JPEG": (PHOTO, lambda: photo("JPEG", 20, progressive=True, subsampling=0), None),
    "a 20 MP PNG": (PHOTO, lambda: photo("PNG", 20), None),
    "a 13 MP WebP": (PHOTO, lambda: photo("WEBP", 13), None),
    "18,000 pictures": (BACKUP, lambda: backup(pictures(18_000), zipfile.ZIP_STORED), None),
}


def send(route, content, capped):
    """To a new box that is watching a video. Gives the answer, its seconds, and the most that the process has held."""
    method, path, kind = route
    camera = ("--camera", FIXTURES / "format-1/recording/table.avi")
    with tempfile.TemporaryDirectory() as folder, playing(Path(folder, "home"), *camera) as (play, link):
        if capped:
            resource.prlimit(play.pid, resource.RLIMIT_DATA, (MOST_MB * 1_000_000,) * 2)
        with httpx.Client(base_url=link.partition("/pair")[0] + "/api/v1", trust_env=False, timeout=600) as api:
            api.get(link)
            time.sleep(1)
            began = time.monotonic()
            # As a file, since httpx would copy what is left of the bytes after each piece that it sent.
            answer = api.request(method, path, content=io.BytesIO(content), headers={"content-type": kind})
        status = Path(f"/proc/{play.pid}/status").read_text()
        return answer, time.monotonic() - began, int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def main(only: str = ""):
    failures = 0
    for name, (route, make, words) in CASES.items():
        if only in name:
            answer, seconds, megabytes = send(route, make(), capped=bool(words))
            error = answer.json().get("error", "")
            right = (
                (words in error and seconds < SLOWEST_REFUSAL_S) if words else answer.is_success or "way up" in error
            )
            failures += (failed := not right or megabytes > MOST_MB)
            print(
                f"{name:30}{seconds:6.1f} s{megabytes:6.0f} MB  {answer.status_code} {'FAILED ' * failed}{error[:70]}",
                flush=True,
            )
    raise typer.Exit(bool(failures))


if __name__ == "__main__":
    typer.run(main)
