"""What a backup may hold, and whether each part of it is sound. Making one and restoring one ask the same questions."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL.JpegImagePlugin import JpegImageFile

from device.core.errors import InputError
from device.records.log.pictures import read_picture
from device.settings import config, home, saved_buttons, saved_camera
from device.settings.saved_table import SavedTable
from device.settings.stored import Stored
from device.settings.userfiles import MAX_TOML_BYTES
from device.speech import waves
from vision.media.photos import MAX_MEGABYTES, open_photo
from vision.teaching.decks import MANIFEST as DECK_MANIFEST
from vision.teaching.decks import MAX_MANIFEST_BYTES, Deck

FORMAT, MANIFEST = 2, "slapref-backup.json"
MB = 1_000_000
MOST_BYTES, MOST_FILES = 30_000 * MB, 100_000  # Packed or unpacked.
MOST_LIST_BYTES = 14 * MB  # A zip file's list of its files, all of which is held in memory.
MOST_NAMED = 200  # Of the damaged files. The rest are counted.
LONGEST_FRAME = 8192  # In pixels. No camera's is longer, and decoding such a picture could take much memory.
LOG, CONFIG, RECORDINGS = "log.sqlite", "config.toml", "recorded-names"
STORED: dict[str, type[Stored]] = {
    "table.json": SavedTable,
    saved_buttons.FILE: saved_buttons.SavedButtons,
    saved_camera.FILE: saved_camera.SavedCamera,
}
NAME = r"(?!\.)[^/\\:\x00\ud800-\udfff]+"  # One that every system can unpack, and that leads nowhere else.


@dataclass(frozen=True)
class Kind:
    pattern: str  # For its name in the backup.
    most_bytes: int
    check: Callable[[Path], object]  # Raises, or gives False, if the file is damaged.
    loss: str  # What the owner is without, if it is.


def _stored(model: type[Stored], path: Path) -> Stored:
    return model.model_validate_json(path.read_bytes())


def _photo(path: Path) -> object:
    return open_photo(path, 64)


def _verdicts_picture(path: Path) -> bool:
    if (stored := read_picture(path)) and path.suffix == ".jpg":
        with JpegImageFile(BytesIO(stored[0])) as image:
            if max(image.size) > LONGEST_FRAME:
                return False
            image.draft("L", (1, 1))  # All of it is still read, but little is worked out.
            image.load()
    return stored is not None


KINDS = (
    Kind(r"pictures/[0-9]{1,18}/[0-9]{1,9}\.jpg", 10 * MB, _verdicts_picture, "a verdict's picture"),
    Kind(r"pictures/[0-9]{1,18}/[0-9]{1,9}\.json", MB, _verdicts_picture, "a verdict's picture"),
    Kind(re.escape(LOG), MOST_BYTES, Path.exists, "the games"),  # It is checked apart, since part of it can be saved.
    Kind(re.escape(CONFIG), MAX_TOML_BYTES, config.load, "the settings and the list of people"),
    *(
        Kind(re.escape(name), MB, partial(_stored, model), loss)
        for (name, model), loss in zip(
            STORED.items(), ("where the piles go", "whose each USB button is", "how the camera is set"), strict=True
        )
    ),
    Kind(rf"{RECORDINGS}/{NAME}\.ogg", MB, waves.load, "a recording of a name"),
    Kind(
        rf"decks/{NAME}/{re.escape(DECK_MANIFEST)}", MAX_MANIFEST_BYTES, lambda path: Deck.open(path.parent), "a deck"
    ),
    Kind(rf"decks/{NAME}/cards/{NAME}\.jpg", 10 * MB, _photo, "a card that was taught"),
    Kind(rf"decks/{NAME}/photos/[0-9a-f]+\.[a-z]+", MAX_MEGABYTES * MB, _photo, "a photo that taught a card"),
    Kind(rf"decks/{NAME}/contact-sheet\.jpg", MAX_MEGABYTES * MB, _photo, "a contact sheet"),
)


def places() -> dict[str, Path]:
    """Where each part lives. Pairings and the certificate are left out, since they are keys to this one box."""
    names = (LOG, *STORED, RECORDINGS, "decks", "pictures")
    return {CONFIG: config.usual_file()} | {name: home.data_folder() / name for name in names}


def kind_of(name: str) -> Kind | None:
    """None for anything else, such as what a computer adds when it packs a folder again."""
    return next((kind for kind in KINDS if re.fullmatch(kind.pattern, name)), None)


def is_sound(kind: Kind, path: Path) -> bool:
    try:
        return path.stat().st_size <= kind.most_bytes and kind.check(path) is not False
    except (InputError, OSError, RuntimeError, SyntaxError, ValueError):
        return False


def missing_from(where: dict[str, Path]) -> Iterator[str]:
    """The names of files that the settings or a deck refer to, and that are not there."""
    with suppress(InputError):
        recordings = (person.recording for person in config.load(where[CONFIG]).people if person.recording)
        yield from (f"{RECORDINGS}/{name}" for name in recordings if not (where[RECORDINGS] / name).exists())
    for folder in {cards.parent for cards in where["decks"].glob("[!.]*/cards")}:
        wanted = [DECK_MANIFEST]
        with suppress(InputError):
            examples = (example for examples in Deck.open(folder).manifest.faces.values() for example in examples)
            wanted = [name for example in examples for name in (example.card, f"photos/{example.photo}")]
        yield from (f"decks/{folder.name}/{name}" for name in wanted if not (folder / name).exists())


def loss_of(name: str, why: str = "is damaged or missing") -> str:
    """A sentence for the owner."""
    kind, shown = kind_of(name), name.encode(errors="replace").decode()[:200]
    return f"{shown} {why}{f' ({kind.loss})' if kind else ''}."


def shortened(losses: list[str]) -> list[str]:
    named, more = (unique := list(dict.fromkeys(losses)))[:MOST_NAMED], len(unique) - MOST_NAMED
    return named + [f"{more:,} more files are damaged or missing."] * (more > 0)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
