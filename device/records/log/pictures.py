"""The frame at each verdict, with notes on what it shows. Pictures are expendable, and results are not."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

FORMAT = 1
CAP_BYTES = 500_000_000
SPARE_BYTES = 300_000_000  # Left free on the disk, for the log and its backups.
PRUNED_TO = 0.9  # Of the cap, so that the folder is listed once in many saves.


def read_picture(file: Path) -> tuple[bytes, dict[str, Any]] | None:
    """The JPEG and its notes, given the file of either. None unless both are whole."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored, jpeg = json.loads(file.with_suffix(".json").read_bytes()), file.with_suffix(".jpg").read_bytes()
        if stored["format"] == FORMAT and stored["bytes"] == len(jpeg):  # A power cut can leave a file short.
            return jpeg, dict(stored["notes"])
    return None


class Pictures:
    def __init__(self, folder: Path, cap_bytes: int = CAP_BYTES, spare_bytes: int = SPARE_BYTES) -> None:
        self._folder, self._cap_bytes, self._spare_bytes = folder, cap_bytes, spare_bytes
        self._used_bytes: int | None = None  # Never too low. Deleting a game leaves it too high until the next count.
        self._saving = Lock()

    def _files(self, game: int, verdict: int) -> tuple[Path, Path]:
        return self._folder / str(game) / f"{verdict}.jpg", self._folder / str(game) / f"{verdict}.json"

    def save(self, game: int, verdict: int, jpeg: bytes, notes: dict[str, Any]) -> None:
        text = json.dumps({"format": FORMAT, "bytes": len(jpeg), "notes": notes}).encode()
        size = len(jpeg) + len(text)
        if size > self._cap_bytes:
            return
        picture, about = self._files(game, verdict)
        with self._saving:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                if shutil.disk_usage(self._folder).free - size < self._spare_bytes:
                    return
                if self._used_bytes is None or self._used_bytes + size > self._cap_bytes:
                    self._used_bytes = self._make_room(size)
                self._used_bytes += size
                picture.parent.mkdir(exist_ok=True)
                picture.write_bytes(jpeg)
                about.write_bytes(text)
            except OSError:
                self._remove(game, verdict)

    def load(self, game: int, verdict: int) -> tuple[bytes, dict[str, Any]] | None:
        return read_picture(self._files(game, verdict)[0])

    def delete(self, game: int) -> None:
        with self._saving:
            shutil.rmtree(self._folder / str(game), ignore_errors=True)

    def delete_all(self) -> None:
        """Raises OSError if any is left."""
        for game in self.games():
            with self._saving, suppress(FileNotFoundError):  # A game on the table waits for only one folder.
                shutil.rmtree(self._folder / str(game))

    def games(self) -> list[int]:
        with suppress(OSError):
            return sorted(int(its.name) for its in self._folder.iterdir() if its.name.isdecimal())
        return []

    def last_game(self) -> int:
        """A new game's number must be above this, or it could be shown with the pictures of one that the log lost."""
        return max(self.games(), default=0)

    def _make_room(self, wanted_bytes: int) -> int:
        """Gives the bytes then in use. The oldest go first, by number, since a Pi's clock may be wrong."""
        sizes: dict[tuple[int, int], int] = {}
        for game in self.games():
            for file in (self._folder / str(game)).glob("*.*"):
                if file.stem.isdecimal() and file.suffix in (".jpg", ".json"):
                    with suppress(FileNotFoundError):
                        sizes[game, int(file.stem)] = sizes.get((game, int(file.stem)), 0) + file.stat().st_size
        used_bytes = sum(sizes.values())
        if used_bytes + wanted_bytes > self._cap_bytes:
            for (game, verdict), size in sorted(sizes.items()):
                if used_bytes + wanted_bytes > self._cap_bytes * PRUNED_TO:
                    self._remove(game, verdict)
                    used_bytes -= size
        return used_bytes

    def _remove(self, game: int, verdict: int) -> None:
        with suppress(OSError):
            for file in self._files(game, verdict):
                file.unlink(missing_ok=True)
            (self._folder / str(game)).rmdir()  # Only if that was its last.
