"""Every game, by name. To add one, write its `Game` and list it here."""

from device.games.first_slap import FIRST_SLAP
from device.games.game import Game
from device.games.go_bananas.game import GO_BANANAS
from device.games.one_pile.games import RATSCREW, SLAPJACK, SNAP

GAMES: dict[str, Game] = {game.name: game for game in (GO_BANANAS, SNAP, SLAPJACK, RATSCREW, FIRST_SLAP)}
DEFAULT_GAME, BUTTONS_ONLY = GO_BANANAS, FIRST_SLAP


def game_named(name: str) -> Game:
    """By its name or title, however it is spaced or capitalised. Raises ValueError, in words for the owner."""
    for game in GAMES.values():
        if _letters(name) in (_letters(game.name), _letters(game.wording.title)):
            return game
    raise ValueError(f"there is no game called {name[:40]!r}: choose from {', '.join(GAMES)}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
