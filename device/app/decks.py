"""The deck in play, kept loaded from one game to the next."""

from dataclasses import dataclass

from device.core.events import Kind
from device.decks import deck_store
from device.decks.faces import kinds_of
from device.games.game import Game
from vision.reading.reader import Reader


@dataclass(frozen=True)
class DeckInPlay:
    name: str
    cards: int
    kinds: dict[str, Kind]  # By face.
    reader: Reader
    to_learn: tuple[str, ...] = ()  # Faces, if its lesson is unfinished.

    def lacks(self, game: Game) -> list[str]:
        """The usual kinds that it has no picture of, and then any other faces that its lesson has still to ask for."""
        kinds = [kind for kind in game.usual_deck if kind not in self.kinds.values()]
        waiting = kinds_of(self.to_learn, {face: face for face in self.to_learn}, game)
        return [*kinds, *(face for face, kind in waiting.items() if kind not in kinds)]


class DeckCache:
    def __init__(self) -> None:
        self._loaded: dict[object, DeckInPlay] = {}  # Only the latest, since a reader is large.

    def load(self, game: Game, name: str, revision: int = 0) -> DeckInPlay:
        """It reads the disk, unless the last call was the same. `revision` changes whenever any deck does."""
        if (key := (game.name, name, revision)) not in self._loaded:
            deck = deck_store.load_for_play(name, game)
            reader = Reader(deck.pictures, deck.kinds)
            self._loaded = {key: DeckInPlay(deck.name, deck.cards, deck.kinds, reader, deck.to_learn)}
        return self._loaded[key]
