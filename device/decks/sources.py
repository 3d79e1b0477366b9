"""What `teach --from` is given: a folder with a subfolder for each face, and photos of several cards laid out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from device.core.errors import InputError
from device.decks.faces import CARD_GAMES, face_named, group_named, is_meaning, uses_pack
from device.decks.names import face_key
from device.games.setup import MAX_CARDS
from device.settings.userfiles import read_toml
from vision.media.photos import SUFFIXES

MAX_FACES, MAX_PHOTOS = 500, 2000
MAX_ENTRIES = 10_000  # In one folder, photos or not.
TOO_MANY = f"A deck takes at most {MAX_FACES} faces and {MAX_PHOTOS:,} photos: give it fewer."
UNREADABLE_SUFFIXES = {".avif", ".dng", ".pdf", ".gif"}


class DeckToml(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: int = Field(default=1, ge=1, le=1)
    cards: int | None = Field(default=None, ge=4, le=MAX_CARDS)
    faces: dict[str, str] = {}


@dataclass(frozen=True)
class Photo:
    path: Path
    faces: Sequence[str]  # Of the cards in it, row by row.


@dataclass
class Source:
    photos: list[Photo] = field(default_factory=list)
    sheet: DeckToml = field(default_factory=DeckToml)


def read_source(path: Path, faces: Sequence[str] | None, warn: Callable[[str], None]) -> Source:
    """`faces` are those of a single photo."""
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        if not (listed := faces or _named_by(path)):
            raise InputError(f"Which cards does {path} show? Add --faces, such as `pack`, `hearts` or `red-1,red-2`.")
        return Source([Photo(path, listed)])
    if not path.is_dir():
        raise InputError(f"There is no folder or photo at {path}: give --from a folder with a subfolder for each face.")
    if faces is not None:
        raise InputError(f"--faces names the cards in one photo, and {path} is a folder: give the photo to --from.")
    source = Source(sheet=_read_sheet(path))
    for entry in _visible(path):
        if entry.is_dir():
            source.photos += _photos_of_face(entry, warn)
        elif entry.suffix.lower() in SUFFIXES and (shown := _named_by(entry)):
            source.photos.append(Photo(entry, shown))
        elif entry.suffix.lower() in SUFFIXES:
            warn(f"{entry} was left out: move it into a subfolder named after its face.")
        if len(source.photos) > MAX_PHOTOS:
            raise InputError(TOO_MANY)
    return source


def _named_by(photo: Path) -> Sequence[str]:
    """`hearts.jpg` shows the thirteen hearts, and `red-1.jpg` that card."""
    face = face_named(photo.stem)
    return [face] if face else group_named(photo.stem) or []


def _photos_of_face(folder: Path, warn: Callable[[str], None]) -> list[Photo]:
    _check_name(folder.name)
    face = face_key(folder.name) if is_meaning(face_key(folder.name)) else folder.name
    files = [path for path in _visible(folder) if not path.is_dir()]
    photos = [Photo(path, [face]) for path in files if path.suffix.lower() in SUFFIXES]
    unreadable = [path for path in files if path.suffix.lower() in UNREADABLE_SUFFIXES]
    for path in unreadable:
        warn(f"{path} was left out: save it as JPEG, PNG or HEIC.")
    if not photos and not unreadable:
        warn(f"{folder} has no photo in it: add a JPEG, PNG or HEIC.")
    return photos


def _check_name(name: str) -> None:
    if name != name.encode(errors="ignore").decode():  # It could not be written in deck.json.
        raise InputError(f"The name {name!a} is not UTF-8: rename it.")


def _visible(folder: Path) -> list[Path]:
    if len(paths := list(islice(folder.iterdir(), MAX_ENTRIES + 1))) > MAX_ENTRIES:
        raise InputError(f"{folder} holds over {MAX_ENTRIES:,} things: give --from a folder of just the deck's photos.")
    return sorted(path for path in paths if not path.name.startswith((".", "__MACOSX")))


def _read_sheet(folder: Path) -> DeckToml:
    path = next((path for path in _visible(folder) if path.name.lower() == "deck.toml"), None)
    sheet = read_toml(path, DeckToml) if path else DeckToml()
    for face, meaning in sheet.faces.items():
        if not is_meaning(face_key(meaning)):
            kinds = ", ".join(game.wording.kinds for game in CARD_GAMES if not uses_pack(game))
            raise InputError(
                f"{path}: {face[:60]} is given as {meaning[:60]!r}, which is no kind. Use {kinds} or back."
            )
    return sheet
