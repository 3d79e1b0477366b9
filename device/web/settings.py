"""Routes for the part of the configuration that a family changes: who sits where, house rules and the deck."""

import json
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.requests import Body
from device.core.errors import InputError
from device.decks import deck_store
from device.games.house_rules import HouseRules
from device.settings.home import OWN_DECK
from device.web.site import Site

# The keys that the API has at its top level, and the table that holds each in the configuration.
TABLE_OF = {"count": "sound", "keep_pictures": "records"}


class _Seat(Body):
    name: str | None = None
    said_as: str | None = None
    head_start_ms: int = 0
    needs_callout: bool = True


class _Changes(Body):
    """What is left out stays as it is, so none of these defaults is ever used."""

    revision: str | None = None
    seats: list[_Seat] | None = None
    rules: dict[str, int | bool | None] | None = None
    deck: str | None = None
    count: bool | None = None
    keep_pictures: bool | None = None


def routes(site: Site) -> list[Route]:
    def decks() -> list[str]:
        return deck_store.names() if site.settings.path else [OWN_DECK]

    def get(_: Request) -> Response:
        revision, config = site.settings.current
        return JSONResponse(
            {
                "revision": revision,
                "seats": [
                    config.person(seat).model_dump(include=set(_Seat.model_fields)) for seat in config.seat_numbers
                ],
                "rules": asdict(config.rules),
                **{key: getattr(getattr(config, table), key) for key, table in TABLE_OF.items()},
                "deck": config.deck or OWN_DECK,
                "decks": decks(),
            }
        )

    def change(changes: _Changes) -> None:
        given = changes.model_dump(exclude_unset=True, exclude={"revision"})
        wanted: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        for key in TABLE_OF.keys() & wanted.keys():
            wanted.setdefault(TABLE_OF[key], {})[key] = wanted.pop(key)
        if changes.rules:  # The configuration would take true for 1.
            TypeAdapter(HouseRules).validate_json(json.dumps(changes.rules), strict=True)
        seen = site.settings.at(changes.revision) if changes.revision else site.settings.config
        if changes.deck in (None, seen.deck or OWN_DECK):
            wanted.pop("deck", None)
        elif changes.deck not in decks():
            raise InputError(f"There is no such deck: choose from {', '.join(decks())}.")
        elif changes.deck:
            wanted["deck"] = deck_store.load_for_play(changes.deck).name
        site.settings.change(wanted, changes.revision)

    async def put(request: Request) -> Response:
        await run_in_threadpool(change, _Changes.model_validate_json(await request.body()))
        return await run_in_threadpool(get, request)

    return [Route("/settings", get), Route("/settings", put, methods=["PUT"])]
