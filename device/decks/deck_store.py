"""The decks that Slapref knows, by name: its own two, and those it has been taught."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from device.core.errors import InputError
from device.core.events import Kind
from device.decks import pack, printable
from device.decks.faces import BACK as BACK
from device.decks.faces import is_meaning, kinds_of, standard_name, uses_pack
from device.decks.names import deck_key, deck_name, folder_name, name_of_folder
from device.games.catalog import DEFAULT_GAME
from device.games.game import Game
from device.settings.home import OWN_DECK, decks_folder, log_file, set_aside_of
from models.geometry import Picture
from vision.files import sync_folder, write_whole
from vision.media.photos import open_photo
from vision.teaching.decks import MANIFEST, Deck, editing, locked
from vision.teaching.untagging import untag

OWN_PACK = f"{OWN_DECK}-pack"
OWN_PICTURES = {OWN_DECK: printable.PICTURES, OWN_PACK: printable.PACK_PICTURES}
FORMER_NAMES_KEPT = 20


class NoSuchDeckError(InputError):
    """Or no such picture in it. Someone else may just have removed it."""


@dataclass(frozen=True)
class KnownDeck:
    """A deck, as one game sees it."""

    name: str
    pictures: dict[str, list[Picture]]
    kinds: dict[str, Kind]  # By face. The back, and faces with no meaning, are not here.
    cards: int
    to_learn: tuple[str, ...] = ()  # If its lesson is unfinished.


def own_deck_for(game: Game) -> str:
    return OWN_PACK if uses_pack(game) else OWN_DECK


def is_built_in(name: str) -> bool:
    return deck_key(name) in OWN_PICTURES and _folder_named(name) is None


def taught_folders() -> list[Path]:
    return sorted(path.parent for path in decks_folder().glob(f"[!.]*/{MANIFEST}"))


def stored_photos() -> list[Path]:
    """Of every taught deck, even one that a restore has set aside."""
    folders = (decks_folder(), *set_aside_of(log_file()).glob("*/decks"))
    return [photo for folder in folders for photo in sorted(folder.glob("*/photos/*"))]


def clean_photos() -> None:
    for photo in stored_photos():
        untag(photo)


def name_in(folder: Path) -> str:
    """As it was typed. A folder that was copied or renamed by hand goes by the folder's name."""
    name = name_of_folder(folder.name)
    with suppress(InputError):
        if (typed := Deck.open(folder).manifest.name) and deck_key(typed) == deck_key(name):
            return typed
    return name


def names(game: Game = DEFAULT_GAME) -> list[str]:
    """The built-in deck for this game, and every taught deck."""
    return [own_deck_for(game), *map(name_in, taught_folders())]


def find(name: str) -> str | None:
    """The present name of the deck that has this name, or once had it."""
    if is_built_in(name):
        return deck_key(name)
    folder = _folder_named(name) or _folder_once_named(name)
    return name_in(folder) if folder else None


def folder_of(name: str) -> Path:
    """Where the taught deck with this name is, or would be."""
    if is_built_in(deck_name(name)):
        raise InputError(f"{deck_key(name)!r} is a deck that comes with Slapref: choose another name.")
    return _folder_named(name) or decks_folder() / folder_name(name)


def existing_folder(name: str) -> Path:
    if is_built_in(name):
        raise InputError(f"{deck_key(name)!r} comes with Slapref, and cannot be changed: teach a deck of your own.")
    if folder := _folder_named(name):
        return folder
    known = ", ".join(names())
    error = NoSuchDeckError(f"There is no deck called {name[:70]!r}: choose from {known}, or teach it.")
    raise error.at_a_terminal("`slapref teach` does that.")


def own_pictures(name: str = OWN_DECK) -> list[tuple[str, Path, Picture]]:
    return [(path.stem, path, open_photo(path, 1000).picture) for path in sorted(OWN_PICTURES[name].glob("*.png"))]


def load(name: str, game: Game = DEFAULT_GAME) -> KnownDeck:
    name = find(name) or name
    if is_built_in(name):
        pictures = {face: [picture] for face, _, picture in own_pictures(name)}
        kinds = kinds_of(pictures, {face: face for face in pictures if is_meaning(face)}, game)
        return KnownDeck(name, pictures, kinds, _usual_cards(kinds, game))
    deck = Deck.open(existing_folder(name))
    try:
        pictures = deck.pictures()
    except InputError:  # A picture may have been replaced while the others were being read.
        pictures = (deck := Deck.open(existing_folder(name))).pictures()
    kinds = kinds_of(pictures, deck.manifest.meanings, game)
    return KnownDeck(
        name, pictures, kinds, deck.manifest.cards or _usual_cards(kinds, game), (*deck.manifest.to_learn,)
    )


def load_for_play(name: str, game: Game = DEFAULT_GAME) -> KnownDeck:
    if not (deck := load(name, game)).kinds:
        cure = "name them like queen-hearts" if uses_pack(game) else "map them in deck.toml"
        raise InputError(f"No face of the deck {name!r} is a {game.wording.title} kind: {cure} and teach it again.")
    return deck


def serves(name: str, game: Game) -> bool:
    """Whether the deck can be opened, and has cards of this game. No picture is read."""
    if is_built_in(name):
        return deck_key(name) == own_deck_for(game)
    with suppress(InputError):
        manifest = Deck.open(existing_folder(find(name) or name)).manifest
        return bool(kinds_of(manifest.faces, manifest.meanings, game))
    return False


def deck_for(game: Game, chosen: str | None) -> str:
    """The chosen deck, unless it is for other games. Then the last taught that suits this one, or the built-in one.

    So a family that owns a pack as well as Go Bananas! need only choose the game.
    """
    if chosen is not None and (serves(chosen, game) or find(chosen) is None):
        return find(chosen) or chosen
    if chosen is not None or uses_pack(game):
        return next(taught_for(game), own_deck_for(game))
    return own_deck_for(game)


def taught_for(game: Game) -> Iterator[str]:
    """The taught decks that have cards of this game: the finished ones first, and of those the last changed."""
    folders = sorted(taught_folders(), key=lambda folder: -(folder / MANIFEST).stat().st_mtime_ns)
    suitable = [folder for folder in folders if serves(name_in(folder), game)]
    return map(name_in, sorted(suitable, key=lambda folder: bool(Deck.open(folder).manifest.to_learn)))


def rename(name: str, new_name: str) -> str:
    """Returns the new name as it is kept. The old one still finds the deck, until another deck is given it."""
    new_name, folder = deck_name(new_name), existing_folder(name)
    with locked(folder):
        folder, new_folder = existing_folder(name), folder_of(new_name)
        if new_folder != folder and (new_folder / MANIFEST).exists():
            raise InputError(f"There is already a deck called {name_in(new_folder)!r}: choose another name.")
        before, manifest = (folder / MANIFEST).read_bytes(), (deck := Deck.open(folder)).manifest
        former = dict.fromkeys(map(deck_key, [*manifest.former_names, name]))
        manifest.former_names = [key for key in former if key != deck_key(new_name)][-FORMER_NAMES_KEPT:]
        manifest.name = new_name
        # A name counts only in a folder of that name, so moving the folder is the one step that renames the deck.
        deck.save_manifest()
        if new_folder != folder:
            shutil.rmtree(new_folder, ignore_errors=True)  # What a teach that was killed may have left.
            try:
                folder.rename(new_folder)
            except OSError:
                write_whole(folder / MANIFEST, before)
                raise
            sync_folder(folder.parent)
    return new_name


def delete(name: str) -> None:
    with locked(existing_folder(name)):
        # Moved out of sight first, so that a power cut leaves the whole deck or none of it.
        existing_folder(name).rename(decks_folder() / f".deleted-{uuid4().hex}")
        sync_folder(decks_folder())
        for folder in decks_folder().glob(".deleted-*"):
            shutil.rmtree(folder, ignore_errors=True)


def set_count(name: str, cards: int) -> None:
    with editing(existing_folder(name)) as deck:
        deck.manifest.cards = cards


def face_with(deck: Deck, picture: str) -> str:
    for face, examples in deck.manifest.faces.items():
        if any(example.id == picture for example in examples):
            return face
    raise NoSuchDeckError("That picture is no longer in the deck: look again.")


def remove_picture(name: str, picture: str) -> None:
    """If it was the face's only one, the deck's next lesson asks for that face."""
    with editing(existing_folder(name)) as deck:
        deck.remove(face := face_with(deck, picture), picture)
        if not deck.manifest.faces:
            raise InputError("That is the deck's only picture: retake it, or delete the deck.")
        if face not in deck.manifest.faces:
            deck.manifest.to_learn.append(face)


def turn_round(name: str, picture: str | None) -> None:
    """That picture, or else all of them. Cards are read either way up, so this is only for people to look at."""
    with editing(existing_folder(name)) as deck:
        for face in [face_with(deck, picture)] if picture else deck.manifest.faces:
            for example in deck.manifest.faces[face]:
                if picture in (None, example.id):
                    deck.turn_round(example)


def _usual_cards(kinds: dict[str, Kind], game: Game) -> int:
    if uses_pack(game):  # A short pack has one of each face that was taught.
        return len({standard_name(face) for face in kinds} - {pack.JOKER})
    return sum(game.usual_deck.values())


def _folder_named(name: str) -> Path | None:
    return next((its for its in taught_folders() if deck_key(name_of_folder(its.name)) == deck_key(name)), None)


def _folder_once_named(name: str) -> Path | None:
    for folder in taught_folders():
        with suppress(InputError):
            if deck_key(name) in Deck.open(folder).manifest.former_names:
                return folder
    return None
