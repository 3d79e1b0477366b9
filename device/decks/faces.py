"""Which faces a game is played with, and what a deck's faces mean to it."""

from collections.abc import Iterable, Mapping
from itertools import chain, groupby

from device.core.errors import InputError
from device.core.events import Kind
from device.decks import pack
from device.decks.names import face_key
from device.games.catalog import GAMES
from device.games.game import Game

BACK, PACK = "back", "pack"
MAX_LISTED = 120
CARD_GAMES = [game for game in GAMES.values() if game.kinds]


def uses_pack(game: Game) -> bool:
    """Whether it is played with an ordinary pack, whose faces it knows by name."""
    return game.kind_of(pack.FACES[0], None) is not None


def usual_faces(game: Game) -> tuple[str, ...]:
    """In the order in which they are taught."""
    return pack.FACES if uses_pack(game) else tuple(game.usual_deck)


def rarer_faces(game: Game) -> list[list[str]]:
    """Those that only some editions have, with each number's together. A pack's two jokers usually differ."""
    if uses_pack(game):
        return [[pack.JOKER, pack.JOKER]]
    rarer = sorted((kind for kind in game.kinds if kind not in game.usual_deck), key=lambda kind: kind[-1])
    return [list(kinds) for _, kinds in groupby(rarer, lambda kind: kind[-1])]


def known_faces() -> list[str]:
    """Every face that is known by its name, in the order in which they are taught."""
    faces = [face for game in CARD_GAMES for face in chain(usual_faces(game), *rarer_faces(game))]
    return list(dict.fromkeys([*faces, *pack.FACES, pack.JOKER, BACK]))


def label_of(face: str) -> str:
    return face.replace("-", " of " if face in pack.FACES else " ").capitalize()


def is_meaning(text: str) -> bool:
    """Whether a face can be said to mean this, in deck.toml or by being named after it."""
    return text == BACK or any(game.kind_of("", text) for game in CARD_GAMES)


def standard_name(face: str) -> str:
    return pack.card_named(face) or face


def kinds_of(faces: Iterable[str], meanings: Mapping[str, str], game: Game) -> dict[str, Kind]:
    """By face. The back, and faces that are no card of this game, are left out."""
    return {face: kind for face in faces if (kind := game.kind_of(standard_name(face), meanings.get(face)))}


def missing_faces(faces: Iterable[str], meanings: Mapping[str, str], game: Game) -> list[str]:
    taught = {name for face in faces for name in (standard_name(face), meanings.get(face))}
    return [face for face in usual_faces(game) if face not in taught]


def face_named(text: str) -> str | None:
    """The kind or playing card that this names, however it is spelt."""
    return face_key(text) if is_meaning(face_key(text)) else pack.card_named(text)


def face_sets() -> dict[str, tuple[str, tuple[str, ...]]]:
    """The label and faces of each set that is taught in one go, by its name."""
    own = (game for game in CARD_GAMES if not uses_pack(game))
    return {
        **{game.name: (f"One of each {game.wording.title} card", usual_faces(game)) for game in own},
        PACK: ("A whole pack: spades, hearts, diamonds, clubs, each from ace to king", pack.FACES),
        **{suit: (f"{suit.capitalize()}, ace to king", pack.faces_of(suit)) for suit in pack.SUITS},
    }


def group_named(text: str) -> tuple[str, ...] | None:
    """One of `face_sets`, or any game's name for its usual deck."""
    groups = {game.name: usual_faces(game) for game in CARD_GAMES} | {name: its[1] for name, its in face_sets().items()}
    return groups.get(face_key(text).rstrip("!"))


def faces_listed(items: Iterable[str]) -> list[str]:
    """Each item is a face, a group of them, or a run of the usual order such as `9-hearts..king-hearts`."""
    faces: list[str] = []
    for item in filter(None, map(str.strip, items)):
        first, dots, last = item.partition("..")
        faces += _run(first, last) if dots else group_named(item) or [face_named(item) or item]
        if len(faces) > MAX_LISTED:
            raise InputError(f"That lists over {MAX_LISTED} cards: teach them in several goes.")
    if any(len(face) > 100 or not face.isprintable() for face in faces):
        raise InputError("A face's name is up to 100 printable characters: list the faces with commas between them.")
    return faces


def _run(first: str, last: str) -> tuple[str, ...]:
    start, end = face_named(first), face_named(last)
    for order in (pack.FACES, *map(usual_faces, CARD_GAMES)):
        if start in order and end in order[order.index(start) :]:
            return order[order.index(start) : order.index(end) + 1]
    raise InputError(
        f"{first[:30]}..{last[:30]} is no run of cards: give the lower first, as in 9-hearts..king-hearts."
    )


def in_teaching_order(faces: Iterable[str]) -> list[str]:
    """Faces that no game knows come last, as they were given."""
    places = {face: n for n, face in enumerate(known_faces())}
    return sorted(faces, key=lambda face: places.get(standard_name(face), len(places)))
