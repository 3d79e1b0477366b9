"""The decks that Slapref knows, by name: its own, and those it has been taught."""

import re
from dataclasses import dataclass
from pathlib import Path

from device.core.cards import KINDS, Kind
from device.core.errors import InputError
from device.decks import printable
from device.settings.home import OWN_DECK, decks_folder
from models.geometry import Picture
from vision.decks import MANIFEST, Deck
from vision.photos import open_photo

BACK = "back"
USUAL_CARDS = sum(printable.COUNTS.values())


@dataclass(frozen=True)
class KnownDeck:
    name: str
    pictures: dict[str, list[Picture]]
    kinds: dict[str, Kind]  # By face. The back, and faces with no meaning, are not here.
    cards: int


def folder_of(name: str) -> Path:
    if not re.fullmatch(r"\w[\w .'-]{0,59}", name) or name[-1] in " .":
        raise InputError(f"{name[:70]!r} cannot name a deck: use up to 60 letters, digits, spaces and hyphens.")
    if name.casefold() == OWN_DECK:
        raise InputError(f"{OWN_DECK!r} is the deck that comes with Slapref: choose another name.")
    return decks_folder() / name.casefold()


def names() -> list[str]:
    return [OWN_DECK, *sorted(path.parent.name for path in decks_folder().glob(f"*/{MANIFEST}"))]


def load_for_play(name: str) -> KnownDeck:
    if not (deck := load(name)).kinds:
        raise InputError(
            f"No face of the deck {name!r} is a Go Bananas! kind: map them in deck.toml and teach it again."
        )
    return deck


def own_pictures() -> list[tuple[str, Path, Picture]]:
    return [(path.stem, path, open_photo(path, 1000).picture) for path in sorted(printable.PICTURES.glob("*.png"))]


def load(name: str) -> KnownDeck:
    if name.casefold() == OWN_DECK:
        pictures = {face: [picture] for face, _, picture in own_pictures()}
        return KnownDeck(OWN_DECK, pictures, {kind: kind for kind in printable.COUNTS}, USUAL_CARDS)
    folder = folder_of(name)
    if not (folder / MANIFEST).exists():
        known = ", ".join(names())
        raise InputError(f"There is no deck called {name!r}: choose from {known}, or add it with `slapref teach`.")
    deck = Deck.open(folder)
    kinds = {face: meaning for face, meaning in deck.manifest.meanings.items() if meaning in KINDS}
    return KnownDeck(folder.name, deck.pictures(), kinds, deck.manifest.cards or USUAL_CARDS)
