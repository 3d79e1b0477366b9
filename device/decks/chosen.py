"""Which deck each game is played with, and keeping that true when a deck is renamed or deleted."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

from device.decks import deck_store
from device.decks.faces import CARD_GAMES
from device.decks.names import deck_name
from device.games.catalog import DEFAULT_GAME, GAMES
from device.games.game import Game
from device.settings.config import Config
from device.settings.config_edit import Fields
from device.settings.store import SettingsStore


def card_game(game: Game) -> Game:
    """With buttons only, decks are shown and taught as for the usual game."""
    return game if game.kinds else DEFAULT_GAME


def deck_in_use(game: Game, config: Config, last: str | None = None) -> str:
    """A deck that was chosen and is missing is named all the same, so that the owner is told.

    `last` is the deck in the remembered table. It reads the disk.
    """
    game = card_game(game)
    for name in filter(None, (config.deck, config.decks.get(game.name))):
        if deck_store.serves(name, game) or deck_store.find(name) is None:
            return deck_store.find(name) or name
    others = (name for name in (*config.decks.values(), last) if name and deck_store.serves(name, game))
    return deck_store.deck_for(game, next(others, config.deck))


def choose(fields: Fields, game: Game, name: str) -> None:
    """An edit to the settings."""
    _share_out(fields)
    fields["decks"][card_game(game).name] = name


def _share_out(fields: Fields) -> None:
    """`deck` overrides every game that it suits, so before one game's is changed it moves to each of those."""
    if for_all := fields["deck"]:
        fields["decks"] |= {game.name: for_all for game in CARD_GAMES if deck_store.serves(for_all, game)}
    fields["deck"] = None


def choose_deck(settings: SettingsStore, game: Game, name: str) -> None:
    settings.edit(partial(choose, game=game, name=name))


def choose_if_it_suits(settings: SettingsStore, name: str) -> None:
    """A deck for another game is found when that game is chosen."""
    if deck_store.serves(name, game := card_game(GAMES[settings.config.game])):
        choose_deck(settings, game, deck_store.find(name) or name)


def rename_deck(settings: SettingsStore, name: str, new_name: str) -> str:
    with _choosing_instead(settings, name, deck_name(new_name)):
        return deck_store.rename(name, new_name)


def delete_deck(settings: SettingsStore, name: str) -> None:
    with _choosing_instead(settings, name, None):
        deck_store.delete(name)


def _choosing_instead(settings: SettingsStore, name: str, other: str | None) -> AbstractContextManager[object]:
    """So that the deck and the settings both change, or neither does. With no `other`, Slapref's own is chosen."""
    present = deck_store.name_in(deck_store.existing_folder(name))

    def is_this_one(chosen: str | None) -> bool:
        return chosen is not None and deck_store.find(chosen) == present

    def edit(fields: Fields) -> None:
        if other and is_this_one(fields["deck"]):
            fields["deck"] = other
        elif is_this_one(fields["deck"]):
            _share_out(fields)
        for game, chosen in fields["decks"].items():
            if is_this_one(chosen):
                fields["decks"][game] = other or deck_store.own_deck_for(GAMES[game])

    config = settings.config
    return settings.changing(edit) if any(map(is_this_one, (config.deck, *config.decks.values()))) else nullcontext()
