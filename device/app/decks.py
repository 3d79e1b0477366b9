"""The deck in play, kept loaded from one game to the next."""

from dataclasses import dataclass

from device.core.events import Kind
from device.decks import deck_store
from device.games.game import Game
from vision.reading.reader import Reader


@dataclass(frozen=True)
class DeckInPlay:
    name: str
    cards: int
    kinds: dict[str, Kind]  # By face.
    reader: Reader


class DeckCache:
    def __init__(self) -> None:
        self._loaded: dict[object, DeckInPlay] = {}  # Only the latest, since a reader is large.

    def load(self, game: Game, name: str, revision: int = 0) -> DeckInPlay:
        """The deck of that name, or one that suits the game if it does not.

        It reads the disk, unless the last call was the same. `revision` changes whenever any deck does.
        """
        if (key := (game.name, name, revision)) not in self._loaded:
            deck = deck_store.load_for_play(deck_store.deck_for(game, name), game)
            self._loaded = {key: DeckInPlay(deck.name, deck.cards, deck.kinds, Reader(deck.pictures, deck.kinds))}
        return self._loaded[key]
