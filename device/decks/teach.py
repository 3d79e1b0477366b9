"""Teaching a deck from a folder of photos, with a subfolder for each face, or from cards seen in play."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from device.core.cards import KINDS, USUAL_KINDS
from device.core.errors import InputError
from device.core.setup import MAX_CARDS
from device.decks import deck_store
from device.settings.home import OWN_DECK
from device.settings.userfiles import read_toml
from models.geometry import Picture, Quad, outline
from vision import teaching
from vision.decks import MANIFEST, Deck
from vision.namer import Namer
from vision.photos import SUFFIXES, open_photo
from vision.teaching import Doubt

MAX_FACES, MAX_PHOTOS = 500, 2000
MAX_ENTRIES = 10_000  # In one folder, photos or not.
TOO_MANY = f"A deck takes at most {MAX_FACES} faces and {MAX_PHOTOS:,} photos: give it fewer."
OWN_DECK_PLUS = f"{OWN_DECK}-plus"
CAMERA_FORMATS = {".heic", ".heif", ".avif", ".dng", ".pdf"}

DOUBTS = {
    Doubt.NO_CARD: "shows no whole card, and was left out: photograph it from above, on a contrasting surface",
    Doubt.SEVERAL_CARDS: "shows {cards} cards, and was left out: photograph one at a time",
    Doubt.WRONG_SHAPE: "shows nothing shaped like the other cards, and was left out: photograph it from above",
    Doubt.CLUTTER: "shows several things like cards: the large one in the middle was used",
    Doubt.ODD_SHAPE: "has a different shape from the other cards: check how it was cropped",
    Doubt.ODD_BORDER: "has a different border from the other cards: check how it was cropped",
}

Photos = list[tuple[str, Path]]


class _DeckToml(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: int = Field(default=1, ge=1, le=1)
    cards: int | None = Field(default=None, ge=4, le=MAX_CARDS)
    faces: dict[str, str] = {}


@dataclass
class Taught:
    faces: int = 0
    photos: int = 0
    warnings: list[str] = field(default_factory=list)


def teach_into(
    folder: Path, source: Path, replace: bool = False, track: Callable[[Photos], Iterable[tuple[str, Path]]] = iter
) -> Taught:
    """Add to the deck in this folder, or start it afresh. If this fails, the deck is as it was."""
    taught = Taught()
    deck = Deck.open(folder) if (folder / MANIFEST).exists() and not replace else Deck(folder)
    photos, sheet = _list_photos(source, taught), _read_sheet(source)
    spelt = {_plain(face): face for face in deck.manifest.faces}
    photos = [(spelt.setdefault(_plain(face), face), path) for face, path in photos]
    _check_room(deck, [face for face, _ in photos])
    if not photos and not (sheet.faces and spelt):
        raise InputError(f"{source} has no JPEG or PNG photos in subfolders: make one for each face, such as red-1.")
    searches = [teaching.search(open_photo(path, teaching.PHOTO_SIDE).picture) for _, path in track(photos)]
    known = [card for cards in deck.pictures().values() for card in cards]
    for (face, path), found, crop in zip(photos, searches, teaching.choose_crops(searches, known), strict=True):
        if crop.doubt:
            taught.warnings.append(f"{path} {DOUBTS[crop.doubt].format(cards=found.cards_seen)}.")
        if crop.corners is not None:
            photo = open_photo(path, teaching.PHOTO_SIDE)
            deck.add(face, path, crop.corners * photo.scale, teaching.cut_card(photo.picture, crop.corners))
            taught.photos += 1
    if photos and not taught.photos:
        raise InputError(f"No photo in {source} shows exactly one whole card: photograph each alone, from above.")
    _give_meanings(deck, sheet, taught)
    _check(deck, set(spelt.values()), taught)
    deck.save()
    taught.faces = len(deck.manifest.faces)
    return taught


def add_cards(deck_name: str, cards: Sequence[tuple[str, Picture, Quad]]) -> str:
    """Each is a kind, a crop of a frame, and the card's corners in it. Returns the name of the deck that now has them.

    Slapref's own deck cannot be changed, so they go to a taught copy of it. If this fails, the deck is as it was.
    """
    if not cards:
        return deck_name
    if unknown := [kind for kind, _, _ in cards if kind not in (*KINDS, deck_store.BACK)]:
        raise InputError(f"{unknown[0][:40]!r} is no kind of card: use one such as red-1.")
    own = deck_name.casefold() == OWN_DECK
    folder = deck_store.folder_of(OWN_DECK_PLUS if own else deck_name)
    deck = _copy_of_own_deck(folder) if own and not (folder / MANIFEST).exists() else Deck.open(folder)
    faces = [_face_for(deck, *card) for card in cards]
    _check_room(deck, faces)
    for face, (kind, crop, corners) in zip(faces, cards, strict=True):
        deck.add(face, crop, corners, teaching.cut_card(crop, corners))
        deck.manifest.meanings[face] = kind
    deck.save()
    return folder.name


def _copy_of_own_deck(folder: Path) -> Deck:
    deck = Deck(folder)
    for face, path, picture in deck_store.own_pictures():
        deck.add(face, path, outline(picture), teaching.cut_card(picture, outline(picture)))
        deck.manifest.meanings[face] = face
    return deck


def _face_for(deck: Deck, kind: str, crop: Picture, corners: Quad) -> str:
    """Of several faces with this meaning it is the likeliest, or the two would become lookalikes."""
    known = deck.manifest.faces
    faces = [face for face in known if deck.manifest.meanings.get(face) == kind]
    if len(faces) > 1:
        return faces[int(Namer(deck.pictures(faces)).compare(crop, [corners])[0].log_odds.argmax())]
    if faces:
        return faces[0]
    return f"{kind} as corrected" if kind in known else kind  # deck.toml may have given that name another meaning.


def _check_room(deck: Deck, faces: Sequence[str]) -> None:
    """For one more photo of each of these."""
    known = deck.manifest.faces
    if len({*known, *faces}) > MAX_FACES or len(faces) + sum(map(len, known.values())) > MAX_PHOTOS:
        raise InputError(TOO_MANY)


def _plain(name: str) -> str:
    """`Red 3` and `red_3` are `red-3`. A Mac stores a folder's accents apart from their letters."""
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=\d)", "-", unicodedata.normalize("NFKC", name).strip().casefold())


def _visible(folder: Path) -> list[Path]:
    if len(paths := list(islice(folder.iterdir(), MAX_ENTRIES + 1))) > MAX_ENTRIES:
        raise InputError(f"{folder} holds over {MAX_ENTRIES:,} things: give --from a folder of just the deck's photos.")
    return sorted(path for path in paths if not path.name.startswith((".", "__MACOSX")))


def _list_photos(source: Path, taught: Taught) -> Photos:
    if not source.is_dir():
        raise InputError(f"There is no folder at {source}: give --from a folder with a subfolder for each face.")
    photos: Photos = []
    for entry in _visible(source):
        if not entry.is_dir():
            if entry.suffix.lower() in SUFFIXES:
                taught.warnings.append(f"{entry} was left out: move it into a subfolder named after its face.")
            continue
        if entry.name != entry.name.encode(errors="ignore").decode():  # It could not be written in deck.json.
            raise InputError(f"The name {str(entry)!a} is not UTF-8: rename it.")
        face = _plain(entry.name) if _plain(entry.name) in (*KINDS, deck_store.BACK) else entry.name
        files = [path for path in _visible(entry) if not path.is_dir()]
        photos += [(face, path) for path in files if path.suffix.lower() in SUFFIXES]
        if len(photos) > MAX_PHOTOS:
            raise InputError(TOO_MANY)
        if unreadable := [path for path in files if path.suffix.lower() in CAMERA_FORMATS]:
            taught.warnings += [f"{path} was left out: save it as JPEG or PNG." for path in unreadable]
        elif not photos or photos[-1][0] != face:
            taught.warnings.append(f"{entry} has no photo in it: add a JPEG or PNG.")
    return photos


def _read_sheet(source: Path) -> _DeckToml:
    path = next((path for path in _visible(source) if path.name.lower() == "deck.toml"), None)
    sheet = read_toml(path, _DeckToml) if path else _DeckToml()
    for face, meaning in sheet.faces.items():
        if _plain(meaning) not in (*KINDS, deck_store.BACK):
            raise InputError(
                f"{path}: {face[:60]} is given as {meaning[:60]!r}, which is no kind. Use red-N, blue-N or gator-N "
                "(N from 1 to 9), wild-gator, fresh-banana, rotten-banana or back."
            )
    return sheet


def _give_meanings(deck: Deck, sheet: _DeckToml, taught: Taught) -> None:
    manifest = deck.manifest
    manifest.cards = sheet.cards or manifest.cards
    faces = {_plain(face): face for face in manifest.faces}
    own = {face: face for face in manifest.faces if face in (*KINDS, deck_store.BACK)}
    manifest.meanings = own | {face: meaning for face, meaning in manifest.meanings.items() if face in manifest.faces}
    for name, meaning in sheet.faces.items():
        if face := faces.get(_plain(name)):
            manifest.meanings[face] = _plain(meaning)
        else:
            taught.warnings.append(f"deck.toml names {name}, which has no photo: add one, or check the spelling.")


def _check(deck: Deck, wanted: set[str], taught: Taught) -> None:
    faces, meanings, warn = deck.manifest.faces, deck.manifest.meanings, taught.warnings.append
    if lost := sorted(wanted - set(faces)):
        warn(f"No usable photo of {_some(lost)}: take another, and teach again.")
    if not set(meanings.values()) & set(KINDS):
        warn("No face is a Go Bananas! kind, so this deck serves only `identify`: to play, map them in deck.toml.")
    else:
        if missing := [kind for kind in USUAL_KINDS if kind not in meanings.values()]:
            warn(f"Missing {', '.join(missing)}: if the deck has them, add their photos and teach again.")
        if meaningless := sorted(set(faces) - set(meanings)):
            warn(f"No kind is given for {_some(meaningless)}: rename the folders, or map them in deck.toml.")
    for one, other in Namer(deck.pictures()).lookalikes():
        warn(f"Cannot tell {one} from {other}: check that each folder holds the right card, sharp and well lit.")


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
