"""The first half of a restore: checking a backup, and laying its sound parts out in a folder. Nothing else changes."""

import io
import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

from pydantic import BaseModel

from device.core.errors import InputError
from device.core.progress import Progress, part_of, tracked, unwatched
from device.records.backup import contents
from device.records.backup.contents import LOG, MANIFEST, MB, MOST_BYTES, MOST_FILES, MOST_LIST_BYTES, counted, loss_of
from device.records.errors import StorageError
from device.records.log import backups, recovery
from device.records.log.database import is_damage, open_copy
from device.records.log.store import Log
from device.settings.home import data_folder
from vision.files import sync_folder, write_whole
from vision.teaching.decks import MANIFEST as DECK_MANIFEST
from vision.teaching.decks import Deck

DAMAGED = "damaged"  # The folder for what cannot be used. It ends up in `set-aside`.
SPARE_BYTES = 50 * MB
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
SQLITE_HEADER = b"SQLite format 3\0"
NO_GAMES = "No game in that backup can be read, so nothing was restored: choose another backup."
NOT_A_BACKUP = "That is not a Slapref backup: choose the zip file that Download a backup gave you."


class Restored(BaseModel):
    games: int = 0
    decks: int = 0
    damaged: list[str] = []

    @property
    def summary(self) -> str:
        done = f"Restored {counted(self.games, 'game')} and {counted(self.decks, 'deck')}."
        return done + " Part of the backup was damaged, and did not come back." * bool(self.damaged)


class _Manifest(BaseModel):
    format: int
    files: int = 0
    damaged: list[str] = []


class _SmallReads(io.FileIO):
    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MOST_LIST_BYTES:
            raise _too_much(f"{MOST_FILES:,} files")
        return super().read(size)


def _too_much(limit: str) -> InputError:
    return InputError(f"That backup holds over {limit}, more than Slapref makes: choose another.")


def check_room(size: int) -> None:
    if size > MOST_BYTES:
        raise _too_much(f"{MOST_BYTES // 10**9} GB")
    if shutil.disk_usage(data_folder()).free < size + SPARE_BYTES:
        raise StorageError(f"There is no room for another {size // MB:,} MB: delete old pictures, and try again.")


def unpack(file: Path, folder: Path, progress: Progress = unwatched) -> Restored:
    """Into a new folder. Raises InputError if the file is no backup, or if none of its games can be read."""
    try:
        with _SmallReads(file) as source, zipfile.ZipFile(source) as archive:
            members, damaged = _members(archive)
            if LOG in members:
                _check_is_a_log(archive, members[LOG])
            check_room(sum(member.file_size for member in members.values()))  # None is read past its stated size.
            folder.mkdir()
            for name, member in tracked(members.items(), part_of(progress, 0, 0.4)):
                if not _extract(archive, member, folder / name):
                    damaged.append(loss_of(name))
    except InputError:
        raise
    except BAD_ZIP:
        raise InputError("That file is damaged, or is not a backup: download the backup again.") from None
    games = _mend_log(folder, damaged, part_of(progress, 0.4, 0.7)) if LOG in members else 0
    for name in tracked([name for name in members if name != LOG], part_of(progress, 0.7, 1)):
        if not _keep_if_sound(folder, name):
            damaged.append(loss_of(name))
    damaged += map(loss_of, contents.missing_from({name: folder / name for name in contents.places()}))
    decks = sum(map(_mend_deck, sorted(folder.glob(f"decks/*/{DECK_MANIFEST}"))))
    restored = Restored(games=games, decks=decks, damaged=contents.shortened(damaged))
    write_whole(folder / MANIFEST, restored.model_dump_json().encode())
    sync_folder(folder)
    return restored


def _members(archive: zipfile.ZipFile) -> tuple[dict[str, zipfile.ZipInfo], list[str]]:
    """Ours, by their names in the data folder, and what is known to be damaged.

    Safari unpacks a download, and packing it again puts it all in a folder.
    """
    listed = [
        member for member in archive.infolist() if not (member.is_dir() or member.filename.startswith("__MACOSX/"))
    ]
    if len(listed) > MOST_FILES:
        raise _too_much(f"{MOST_FILES:,} files")
    manifests = [member for member in listed if member.filename.rpartition("/")[2] == MANIFEST]
    if len(manifests) != 1:
        raise InputError(NOT_A_BACKUP)
    # Other ways of packing can unpack to any size in one step.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in listed):
        raise InputError(
            "That file is packed in a way that Slapref does not read: choose the backup as it was downloaded."
        )
    if any(member.header_offset < 0 for member in listed):
        raise zipfile.BadZipFile
    with archive.open(manifests[0]) as stream:
        about = _Manifest.model_validate_json(stream.read(MB))
    if not 1 <= about.format <= contents.FORMAT:
        raise InputError(
            f"That backup has format {about.format}, and this Slapref reads up to {contents.FORMAT}: upgrade Slapref."
        )
    top, members = manifests[0].filename.removesuffix(MANIFEST), {}
    for member in listed:
        if kind := contents.kind_of(name := member.filename.removeprefix(top)):
            if member.file_size > kind.most_bytes:
                raise _too_much(f"{kind.most_bytes / MB:g} MB in {name[:100]}")
            members[name] = member
    # No checksum covers a zip file's names, and a file whose name is spoilt is passed over. Format 1 held drafts too.
    extras = 1 + sum(member.filename.endswith((".lock", ".draft")) for member in listed)
    lost = about.files - len(members) - extras
    if LOG not in members and (lost > 0 or about.format > 1):
        raise zipfile.BadZipFile
    return members, about.damaged + [f"The backup has lost {counted(lost, 'file')}."] * (lost > 0)


def _check_is_a_log(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Before it is unpacked, since it may be large."""
    with archive.open(member) as stream:
        if stream.read(len(SQLITE_HEADER)) != SQLITE_HEADER:
            raise InputError(NO_GAMES)


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> bool:
    """False if it fails its checksum. Of the log, what could be read is kept, since each game has its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, suppress(*BAD_ZIP), archive.open(member) as stream:
        shutil.copyfileobj(stream, file)
        if path.parents[1].name != "pictures":  # They are many, each knows if it is whole, and play does without.
            file.flush()
            os.fsync(file.fileno())
        return True
    if path.name != LOG:
        path.unlink()
    return False


def _mend_log(folder: Path, damaged: list[str], progress: Progress) -> int:
    """Gives how many games it has."""
    log = folder / LOG
    if not log.stat().st_size:  # It failed its checksum before any of it was written.
        raise InputError(NO_GAMES)
    if not backups.is_ours(log):
        raise InputError("That backup's log is a later Slapref's, or another program's: upgrade Slapref.")
    try:
        with closing(open_copy(log)) as db:  # In place, since reading an older format would copy it to memory.
            Log(db).check(progress)
            return Log(db).count()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise StorageError(f"The backup's log could not be checked ({error}): check the free space.") from None
    if not (games := recovery.rescue(_set_aside(folder, LOG), log)):
        raise InputError(NO_GAMES)
    damaged.append(f"{LOG} is damaged, and {counted(games, 'game')} could be saved from it.")
    return games


def _keep_if_sound(folder: Path, name: str) -> bool:
    if (kind := contents.kind_of(name)) and contents.is_sound(kind, folder / name):
        return True
    if (folder / name).exists():
        _set_aside(folder, name)
    return False


def _set_aside(folder: Path, name: str) -> Path:
    (target := folder / DAMAGED / name).parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).rename(target)


def _mend_deck(manifest: Path) -> bool:
    """Its next lesson asks for any face that has lost its pictures. False if it has none left."""
    deck = Deck.open(manifest.parent)
    before = deck.manifest.model_copy(deep=True)
    for face, examples in before.faces.items():
        for example in (example for example in examples if not (deck.folder / example.card).exists()):
            deck.remove(face, example.id)
    deck.manifest.to_learn += [face for face in before.faces if face not in deck.manifest.faces]
    if not deck.manifest.faces:
        _set_aside(manifest.parents[2], manifest.relative_to(manifest.parents[2]).as_posix())
    elif deck.manifest != before:
        deck.save_manifest()
    return bool(deck.manifest.faces)
