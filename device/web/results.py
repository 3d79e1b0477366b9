"""Routes that change the list of games: putting a result right, entering a game, and deleting."""

from collections import deque
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import Field
from starlette.requests import Request
from starlette.routing import Route

from device.app.requests import Body
from device.core.errors import Conflict
from device.core.names import name_key
from device.games.catalog import DEFAULT_GAME
from device.games.setup import MAX_PLAYERS
from device.records.club import results
from device.records.club.people import People
from device.records.club.seasons import parse_date
from device.records.log.players import checked_name
from device.records.log.store import Log, open_log
from device.web.changes import NoBody, changing
from device.web.games import game_json
from device.web.site import Site

KEYS_KEPT = 100
STALE = "Nothing was changed: this game, or one of its players, was changed on another screen. Open it again."


class _Result(Body):
    winners: list[int] | None = None
    places: list[int] | None = None


class _Correction(_Result):
    players: list[str] | None = Field(default=None, max_length=MAX_PLAYERS)
    struck: bool | None = None
    rules: str | None = None
    date: str | None = None
    revision: str | None = None
    known: tuple[str, ...] = ()


class _Entry(_Result):
    players: list[str] = Field(max_length=MAX_PLAYERS)
    known: tuple[str, ...] = ()
    rules: str = DEFAULT_GAME.name
    date: str | None = None
    key: str | None = Field(default=None, max_length=100)


def routes(site: Site) -> list[Route]:
    keys, people = deque[str](maxlen=KEYS_KEPT), People(site.log, site.settings)

    def as_logged(number: int) -> dict[str, Any]:
        with open_log(site.log.path) as log:
            return game_json(log.game(number), log.history(number))

    def check_off_the_table(number: int, cure: str) -> None:
        if (session := site.state.session) and session.record.number == number:
            raise Conflict(f"That game is still on the table: {cure} when the next has begun, or in half a minute.")

    def correct(request: Request, body: _Correction) -> dict[str, Any]:
        number, sets_result = request.path_params["game"], body.model_fields_set & set(_Result.model_fields)
        if sets_result:
            check_off_the_table(number, "correct it there, or set its result")

        people.check_known(body.known)
        names = None if body.players is None else people.spelt(body.players)
        known = people.names() if names else {}

        kind = None if body.rules is None else results.game_called(body.rules)
        day = None if body.date is None else parse_date(body.date)

        def change(log: Log) -> tuple[datetime, datetime]:
            """Gives the game's date before and after."""
            before = log.game(number)
            if body.revision not in (None, results.revision_of(before)):
                raise Conflict(STALE)
            # Without a revision, a name that nobody has may be that of someone who has since been renamed or erased.
            seated = {player.name for player in before.setup.players}
            strangers = [name for name in names or () if name_key(name) not in known and name not in seated]
            if strangers and body.revision is None:
                checked_name(strangers[0])
                raise Conflict(f"There is nobody called {strangers[0]}: add them first, or send the game's revision.")
            if names is not None:
                results.reseat(log, number, names)
            if kind or day:
                results.reenter(log, number, kind, day)
            game = log.game(number)
            if body.winners is not None or body.places is not None:
                game = results.settled(game, body.winners, body.places)
            elif sets_result:
                game = results.unsettled(log, game)
            log.revise(game if body.struck is None else replace(game, struck=body.struck))
            return before.started, game.started

        was, now = site.log.edit(change)
        if now != was:
            with site.log.changing_copies("The date is changed, but not in the backups"):
                results.redate_copies(site.log.path, number, was, now)
        return as_logged(number)

    def enter(_: Request, body: _Entry) -> dict[str, Any]:
        if body.key in keys:
            raise Conflict("That game has been entered already: look for it in the list of games.")
        people.check_known(body.known)
        names, day = people.spelt(body.players), parse_date(body.date) if body.date else None
        game = results.entered(results.game_called(body.rules), names, day)
        number = site.log.add(results.settled(game, body.winners, body.places))
        if body.key:
            keys.append(body.key)
        return as_logged(number)

    def delete(request: Request, _: NoBody) -> dict[str, Any]:
        check_off_the_table(request.path_params["game"], "delete it")
        site.log.delete(request.path_params["game"])
        return {}

    def delete_pictures(_: Request, __: NoBody) -> dict[str, Any]:
        site.log.delete_pictures()
        return {}

    return [
        changing(site, "POST", "/games", _Entry, enter),
        changing(site, "PATCH", "/games/{game:int}", _Correction, correct),
        changing(site, "DELETE", "/games/{game:int}", NoBody, delete),
        changing(site, "DELETE", "/pictures", NoBody, delete_pictures),
    ]
