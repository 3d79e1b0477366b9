"""Routes for the part of the configuration that a family changes: players, house rules and the deck."""

import asyncio
from dataclasses import asdict
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as Call
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.requests import Body, Reconfigure
from device.core.errors import InputError
from device.decks import deck_store
from device.settings.config import Config
from device.settings.config_edit import save_changes
from device.settings.home import OWN_DECK
from device.web.site import Site


class _Seat(Body):
    name: str | None = None
    said_as: str | None = None
    head_start_ms: int = 0
    needs_callout: bool = True


class _Rules(Body):
    tie_window_ms: int = 0
    callout_window_ms: int = 0
    time_limit_s: int | None = None
    cool_off: bool = False
    gator_takes_all: bool = False


class _Changes(Body):
    """What is left out stays as it is, so none of these defaults is ever used."""

    seats: list[_Seat] | None = None
    rules: _Rules | None = None
    count: bool | None = None
    deck: str | None = None


class Settings:
    def __init__(self, site: Site) -> None:
        self._site, self._changing = site, asyncio.Lock()
        self.routes = [Route("/settings", self.get), Route("/settings", self.put, methods=["PUT"])]

    @property
    def _decks(self) -> list[str]:
        return deck_store.names() if self._site.config else [OWN_DECK]

    async def get(self, _: Call) -> Response:
        config = self._site.board.config
        seats = [
            seat.model_dump(include=set(_Seat.model_fields)) | {"name": name}
            for seat, name in zip(config.seats, config.names.values(), strict=True)
        ]
        more = {"count": config.sound.count, "deck": config.deck or OWN_DECK, "decks": self._decks}
        return JSONResponse({"seats": seats, "rules": asdict(config.rules), **more})

    async def put(self, call: Call) -> Response:
        await self._change(_Changes.model_validate_json(await call.body()))
        return await self.get(call)

    async def rename(self, old: str, new: str) -> None:
        """Or their next game would bring the old name back."""
        names = self._site.board.config.names.values()
        if old in names:
            await self._change(_Changes(seats=[_Seat(name=new) if name == old else _Seat() for name in names]))

    async def _change(self, changes: _Changes) -> None:
        async with self._changing:
            before = self._site.board.config
            after = await run_in_threadpool(self._changed, before, changes)
            if self._site.config:
                await run_in_threadpool(save_changes, self._site.config, before, after)
            await self._site.ask(Reconfigure(config=after))

    def _changed(self, config: Config, changes: _Changes) -> Config:
        fields: dict[str, Any] = config.model_dump()
        if changes.seats is not None:
            if len(changes.seats) != len(config.seats):
                raise InputError(f"This box has {len(config.seats)} seats: give one entry for each.")
            for number, (seat, change) in enumerate(zip(fields["seats"], changes.seats, strict=True), 1):
                seat |= change.model_dump(exclude_unset=True)
                for key in ("name", "said_as"):
                    seat[key] = (seat[key] or "").strip() or None
                if seat["name"] == config.names[number]:
                    seat["name"] = config.seats[number - 1].name  # A seat's colour is not written down as its name.
        if changes.rules:
            fields["rules"] |= changes.rules.model_dump(exclude_unset=True)
        if changes.count is not None:
            fields["sound"]["count"] = changes.count
        if changes.deck is not None and changes.deck != config.deck:
            if changes.deck not in self._decks:
                raise InputError(f"There is no such deck: choose from {', '.join(self._decks)}.")
            fields["deck"] = deck_store.load_for_play(changes.deck).name
        return Config.model_validate(fields)
