"""Making a backup. It always gives one that restores, and says what is damaged."""

import io
import json
import sqlite3
import zipfile
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

from device.core.progress import Progress, part_of, tracked, unwatched
from device.records.backup import contents
from device.records.backup.contents import LOG, MANIFEST, MOST_BYTES, MOST_FILES, MOST_LIST_BYTES, counted, loss_of
from device.records.errors import StorageError
from device.records.log import backups, recovery
from device.records.log.database import FAULTS
from device.settings.home import scratch_folder
from vision.teaching.decks import MANIFEST as DECK_MANIFEST

PIECE = 1 << 20
LIST_ENTRY_BYTES = 80  # At most, less the name.
ROOM_FOR_HEADERS = 0.99  # Of `MOST_BYTES`, which the zip file itself must also keep to.


class _Outbox(io.RawIOBase):
    """What a zip file has written since it was last emptied."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self.size = 0

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._pieces.append(bytes(data))
        self.size += len(data)
        return len(data)

    def empty(self) -> bytes:
        pieces, self._pieces, self.size = self._pieces, [], 0
        return b"".join(pieces)


class Backup:
    """What it holds and what is damaged are known once `pieces` has run to its end."""

    def __init__(self, progress: Progress = unwatched) -> None:
        self.games = self.decks = 0
        self.damaged: list[str] = []
        self._progress, self._list_bytes = progress, 0

    @property
    def summary(self) -> str:
        held = f"The backup holds {counted(self.games, 'game')} and {counted(self.decks, 'deck')}."
        return held + " Part of the box is damaged, and a restore will bring back the rest." * bool(self.damaged)

    def pieces(self) -> Generator[bytes, None, None]:
        """The zip file. The log is copied before the first piece, so that a full disk is known at once."""
        places, outbox = contents.places(), _Outbox()
        # Nearly all of it is packed already, so level 0 only marks where each file ends, as a streamed zip file needs.
        with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
            with scratch_folder() as scratch, self._sound_log(places.pop(LOG), Path(scratch, LOG)).open("rb") as log:
                size = Path(scratch, LOG).stat().st_size
                with archive.open(LOG, "w", force_zip64=size > zipfile.ZIP64_LIMIT * ROOM_FOR_HEADERS) as member:
                    for _ in tracked(range(0, size, PIECE), part_of(self._progress, 0.35, 0.4)):
                        member.write(log.read(PIECE))
                        yield outbox.empty()
            for name, path in tracked(list(_files(places)), part_of(self._progress, 0.4, 1)):
                size += self._add(archive, name, path, MOST_BYTES * ROOM_FOR_HEADERS - size)
                if outbox.size >= PIECE:  # Sending each piece costs as much as checking a picture.
                    yield outbox.empty()
            self.damaged = contents.shortened([*self.damaged, *map(loss_of, contents.missing_from(places))])
            about = {"format": contents.FORMAT, "files": len(archive.filelist) + 1, "damaged": self.damaged}
            archive.writestr(MANIFEST, json.dumps(about))
        yield outbox.empty()

    def _sound_log(self, log: Path, copy: Path) -> Path:
        try:
            if self._is_sound(log):
                with backups.reading(log) as games:
                    self.games = games.count()
                    games.db.execute("VACUUM INTO ?", (str(copy),))
            else:
                self.games = recovery.rescue(log, copy)
                self.damaged.append(f"{LOG} is damaged, and {counted(self.games, 'game')} could be saved from it.")
        except sqlite3.Error as error:
            raise StorageError(f"The log could not be copied ({error}): check the free space, and try again.") from None
        return copy

    def _is_sound(self, log: Path) -> bool:
        """A bad sector is damage here too, as is a changed header, which makes it look like another program's."""
        try:
            with backups.reading(log) as games:
                games.check(part_of(self._progress, 0, 0.3))
        except FAULTS:
            return False
        return not log.exists() or log.stat().st_size > 0

    def _add(self, archive: zipfile.ZipFile, name: str, path: Path, room: float) -> int:
        """Gives its size. A damaged file goes in too, if it can, since a typing mistake can be mended."""
        if (kind := contents.kind_of(name)) is None:
            self.damaged.append(loss_of(name, "is left out, since not every computer can keep a file of that name"))
            return 0
        sound, content = contents.is_sound(kind, path), None
        with suppress(OSError):
            content = path.read_bytes() if path.stat().st_size <= kind.most_bytes else None
        if not path.exists():  # A picture may have been pruned since it was listed.
            return 0
        if content is None or not sound:
            self.damaged.append(loss_of(name))
        if content is None:
            return 0
        self._list_bytes += LIST_ENTRY_BYTES + len(name.encode())
        if len(content) > room or len(archive.filelist) + 1 >= MOST_FILES or self._list_bytes > MOST_LIST_BYTES:
            self.damaged.append(loss_of(name, "is left out, since the backup is full"))
            return 0
        self.decks += sound and path.name == DECK_MANIFEST
        archive.writestr(name, content)
        return len(content)


def _files(places: dict[str, Path]) -> Iterator[tuple[str, Path]]:
    """By their names in the backup. What matters most comes first."""
    folders = {"decks": ("[!.]*/deck.json", "[!.]*/cards/*.jpg", "[!.]*/photos/*", "[!.]*/contact-sheet.jpg")}
    for top, place in places.items():
        if place.is_file():
            yield top, place
        for pattern in folders.get(top, ("*.ogg", "*/*.jpg", "*/*.json")) if place.is_dir() else ():
            files = (path for path in place.glob(pattern) if path.suffix != ".draft" and path.name[0] != ".")
            yield from sorted(("/".join((top, *path.parts[len(place.parts) :])), path) for path in files)
