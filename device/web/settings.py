"""Routes for the part of the configuration that a family changes: who sits where, house rules and the deck."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

from pydantic import Field, TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from device.app.requests import Body
from device.core.errors import Conflict, InputError
from device.decks import chosen, deck_store
from device.games.catalog import GAMES
from device.games.game import Game
from device.games.house_rules import HouseRules
from device.games.setup import MAX_PLAYERS
from device.records.club.people import People
from device.records.club.results import game_called
from device.settings.config import Config, GameName
from device.settings.roster import PERSONAL
from device.settings.store import STALE
from device.web.changes import changing
from device.web.people import sayable
from device.web.site import Site


class _Seat(Body):
    name: str | None = None
    said_as: str | None = None
    head_start_ms: int = 0
    needs_callout: bool = True
    sayable: bool = Field(default=True, exclude=True)  # Ignored, so that a seat can be sent back as it was given.


class _Sound(Body):
    count: bool = False
    full_lines: bool = False


class _Records(Body):
    keep_pictures: bool = True


class _Changes(Body):
    """What is left out stays as it is, so none of these defaults is ever used."""

    revision: str | None = None
    known: tuple[str, ...] = ()
    seats: list[_Seat] | None = None
    rules: dict[str, int | bool | None] | None = None
    game: GameName | None = None
    deck: str | None = None
    sound: _Sound | None = None
    records: _Records | None = None


def routes(site: Site) -> list[Route]:
    def decks(game: Game) -> list[str]:
        """The demo, whose settings have no file, draws only Slapref's own."""
        return deck_store.names(game) if site.settings.path else [deck_store.own_deck_for(game)]

    def deck_in_use(config: Config) -> str:
        game = GAMES[config.game]
        return chosen.deck_in_use(game, config, site.state.table.deck) if site.settings.path else decks(game)[0]

    def shown() -> dict[str, Any]:
        revision, config = site.settings.current
        return {
            "revision": revision,
            "seats": [
                its.model_dump(include={"name", *PERSONAL}) | {"sayable": sayable(its)}
                for its in map(config.person, config.seat_numbers)
            ],
            "rules": asdict(config.rules),
            "sound": config.sound.model_dump(include=set(_Sound.model_fields)),
            "records": config.records.model_dump(),
            "game": config.game,
            "deck": deck_in_use(config),
            "decks": decks(GAMES[config.game]),
        }

    def change(_: Request, changes: _Changes) -> dict[str, Any]:
        (people := People(site.log, site.settings)).check_known(changes.known)
        given = changes.model_dump(exclude_unset=True, exclude={"revision", "known"})
        wanted: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        named = [seat for seat in wanted.get("seats", ())[:MAX_PLAYERS] if seat.get("name")]
        for seat, name in zip(named, people.spelt([seat["name"] for seat in named]), strict=True):
            seat["name"] = name
        if changes.rules:  # The configuration would take true for 1.
            TypeAdapter(HouseRules).validate_json(json.dumps(changes.rules), strict=True)
        seen = site.settings.at(changes.revision) if changes.revision else site.settings.config
        game = game_called(changes.game or site.settings.config.game)
        wanted.pop("deck", None)
        if changes.deck is None or changes.deck == deck_in_use(seen):
            choosing = None
        elif (found := deck_store.find(changes.deck)) is None or found not in decks(game):
            raise InputError(f"There is no such deck: choose from {', '.join(decks(game))}.")
        else:
            if deck_in_use(seen) != deck_in_use(site.settings.config):
                raise Conflict(STALE)
            name = deck_store.load_for_play(found, chosen.card_game(game)).name
            choosing = partial(chosen.choose, game=game, name=name)
        site.settings.change(wanted, changes.revision, then=choosing)
        if changes.seats:  # The list of people says where each sits.
            site.changed("records")
        return shown()

    return [
        Route("/settings", lambda _: JSONResponse(shown())),
        changing(site, "PUT", "/settings", _Changes, change, topic=None),
    ]
