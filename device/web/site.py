"""What every route shares: the board, the records, the pairings, and a way to wait for news."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request as Call
from starlette.responses import JSONResponse, Response

from device.app.board import Board
from device.app.records import Records
from device.app.requests import Reconfigure, Request
from device.records.log_writer import LogWriter
from device.settings.store import SettingsStore
from device.web.pairings import Pairings

ANSWER_S = 5
AWAY_S = 600  # A phone that has been put down closes its streams.


@dataclass
class Site:
    board: Board
    records: Records
    config: Path | None  # None if settings are not to be saved.
    pairings: Pairings
    show: Callable[[str], None]
    address: str = ""  # As a phone should reach it.
    cookie: str = ""
    code: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    closing: bool = False
    watched_s: float = -AWAY_S  # When an event stream was last open.
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        self.log: LogWriter = self.records.keeper
        self.settings = SettingsStore(self.board.config, self.config)
        self.settings.on_change = lambda: self.board.leave(Reconfigure(config=self.settings.config))

    @property
    def link(self) -> str:
        return f"{self.address}/pair?code={self.code}"

    @property
    def watched(self) -> bool:
        return time.monotonic() - self.watched_s < AWAY_S

    def stir(self) -> None:
        """On the server's thread."""
        news, self._news = self._news, asyncio.Event()
        news.set()

    async def news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    def admits(self, call: Call) -> bool:
        """Whether a stream may go on."""
        return not self.closing and call.scope["pairing"] in self.pairings.pairings

    async def ask(self, request: Request) -> dict[str, Any]:
        self.board.leave(request)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(request.answer), ANSWER_S)
        except TimeoutError:
            raise HTTPException(503, "The referee did not answer in time: look at the table, and try again.") from None

    def relay(self, kind: Any) -> Callable[[Call], Any]:
        """A route that passes its body on to the loop."""
        adapter: TypeAdapter[Request] = TypeAdapter(kind)

        async def route(call: Call) -> Response:
            return JSONResponse(await self.ask(adapter.validate_json(await call.body())))

        return route
