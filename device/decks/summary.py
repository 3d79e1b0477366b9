"""What is in each deck, for the list of decks and the page. No picture is read."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from device.core.alphabet import alphabetical
from device.core.errors import InputError
from device.decks import deck_store
from device.decks.checks import DOUBTS
from device.decks.faces import CARD_GAMES, in_teaching_order, is_meaning, kinds_of
from device.decks.names import deck_key
from vision.teaching.decks import Deck


@dataclass(frozen=True)
class LearntPicture:
    id: str
    url: str
    doubt: str | None = None
    check: str | None = None  # The doubt, in words.


@dataclass(frozen=True)
class LearntFace:
    face: str
    meaning: str | None
    pictures: list[LearntPicture]


@dataclass(frozen=True)
class Summary:
    name: str
    built_in: bool = False
    games: list[str] = field(default_factory=list)  # Those that it has cards of.
    cards: int | None = None  # If it was counted.
    to_learn: list[str] = field(default_factory=list)
    faces: list[LearntFace] = field(default_factory=list)
    fault: str | None = None  # Why it cannot be opened.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def summaries() -> list[Summary]:
    own = [_of_built_in(name) for name in deck_store.OWN_PICTURES if deck_store.is_built_in(name)]
    return own + sorted(map(_of_taught, deck_store.taught_folders()), key=lambda deck: alphabetical(deck.name))


def summary_of(name: str) -> Summary:
    name = deck_store.find(name) or name
    return _of_built_in(name) if deck_store.is_built_in(name) else _of_taught(deck_store.existing_folder(name))


def picture_url(name: str, picture: str) -> str:
    return f"/api/v1/decks/{quote(name, safe='')}/pictures/{picture}"


def _picture(name: str, picture: str, doubt: str | None = None) -> LearntPicture:
    words = next((words for its, words in DOUBTS.items() if its == doubt), None)
    return LearntPicture(picture, picture_url(name, picture), doubt, words and f"This picture {words}.")


def picture_file(name: str, picture: str) -> Path:
    if deck_store.is_built_in(name):
        files = {path.stem: path for path in deck_store.OWN_PICTURES[deck_key(name)].glob("*.png")}
    else:
        deck = Deck.open(deck_store.existing_folder(name))
        files = {its.id: deck.folder / its.card for examples in deck.manifest.faces.values() for its in examples}
    if picture not in files:
        raise deck_store.NoSuchDeckError("That picture is no longer in the deck: look again.")
    return files[picture]


def _of_built_in(name: str) -> Summary:
    faces = in_teaching_order(path.stem for path in deck_store.OWN_PICTURES[name].glob("*.png"))
    games = [game.name for game in CARD_GAMES if deck_store.own_deck_for(game) == name]
    learnt = [LearntFace(face, face if is_meaning(face) else None, [_picture(name, face)]) for face in faces]
    return Summary(name, built_in=True, games=games, faces=learnt)


def _of_taught(folder: Path) -> Summary:
    name = deck_store.name_in(folder)
    try:
        manifest = Deck.open(folder).manifest
    except InputError as error:
        return Summary(name, fault=str(error))
    games = [game.name for game in CARD_GAMES if kinds_of(manifest.faces, manifest.meanings, game)]
    faces = [
        LearntFace(
            face, manifest.meanings.get(face), [_picture(name, its.id, its.doubt) for its in manifest.faces[face]]
        )
        for face in in_teaching_order(manifest.faces)
    ]
    return Summary(name, games=games, cards=manifest.cards, to_learn=manifest.to_learn, faces=faces)
