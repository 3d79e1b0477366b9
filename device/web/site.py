"""What every route shares: the state, the log, the pairings, and ways to ask the loop and to wait for news."""

import asyncio
import logging
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from device.app import requests
from device.app.mailbox import Mailbox, Stopping
from device.app.state import State
from device.records.log.writer import LogWriter
from device.settings.store import SettingsStore
from device.web.addresses import Addresses, Way
from device.web.pairings import Pairings

if TYPE_CHECKING:
    from device.web.certificate import Certificate

ANSWER_S = 5  # For the loop to take a request.
PUBLISH_S = 0.5
AWAY_S = 600  # A phone that has been put down closes its streams.

log = logging.getLogger(__name__)


class Link(StrEnum):
    FULL = "link"
    VIEW = "view_link"  # For a browser that may watch, and change nothing.
    PLAIN = "plain_link"  # The same, in the clear, if the settings allow it.


def new_code() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class Site:
    state: State  # Only to be read. To change it, `ask` the loop.
    mailbox: Mailbox
    log: LogWriter
    pairings: Pairings
    addresses: Addresses = field(default_factory=Addresses)
    certificate: "Certificate | None" = None
    codes: dict[Link, str] = field(default_factory=lambda: {link: new_code() for link in Link})
    online: Counter[int] = field(default_factory=Counter)  # Open streams, by pairing.
    answering: int = 0  # Requests that may be changing something.
    closing: bool = False
    watched_s: float = -AWAY_S  # When an event stream was last open.
    on_new_address: Callable[[], None] = lambda: None  # The page has been opened to phones, or closed.
    follow_settings: Callable[[], Awaitable[None]] = field(init=False)  # These two are those of the `Ports`.
    check_address: Callable[[], None] = field(init=False)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def settings(self) -> SettingsStore:
        return self.state.settings

    def link(self, kind: Link = Link.FULL) -> str:
        return f"{self.addresses.plain if kind is Link.PLAIN else self.addresses.page}/pair?code={self.codes[kind]}"

    def link_to_scan(self, kind: Link = Link.FULL, to_camera: bool = False) -> str:
        """By way of the page that explains the browser's warning. A browser never sends what follows the #."""
        guided = self.addresses.tls_port and kind is not Link.PLAIN
        link = f"{self.addresses.plain}/#code={self.codes[kind]}" if guided else self.link(kind)
        return link + "&to=camera" * to_camera

    @property
    def local_link(self) -> str:
        return f"{self.addresses.local}/pair?code={self.codes[Link.FULL]}"

    def link_with(self, code: str) -> Link | None:
        given = code.encode(errors="replace")
        return next((link for link, right in self.codes.items() if secrets.compare_digest(given, right.encode())), None)

    def change_links(self) -> None:
        self.codes = {link: new_code() for link in Link}
        log.info(f"The page's link is now {self.link()}")

    @property
    def offers_plain_link(self) -> bool:
        return bool(self.addresses.tls_port and self.state.config.web.plain_view)

    def cookie(self, way: Way) -> str:
        """Its name. Cookies ignore ports, so without ours a demo would unpair a browser from the real table.

        A browser sends a `__Host-` cookie only over TLS, and lets no plain page replace it.
        """
        return f"{'__Host-' * (way is Way.TLS)}slapref-{self.state.source}-{self.addresses.port}"

    async def save_pairings(self) -> bool:
        self.wake_streams()
        saved = await run_in_threadpool(self.pairings.save)
        self.changed("pairings")
        return saved

    @property
    def watched(self) -> bool:
        return time.monotonic() - self.watched_s < AWAY_S

    def changed(self, topic: str) -> None:
        """Tells every open screen that the "records", "decks" or "pairings" have changed."""
        self.state.changed(topic)
        self.mailbox.wake_loop()

    def wake_streams(self) -> None:
        """On the server's thread."""
        news, self._news = self._news, asyncio.Event()
        news.set()

    async def news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    def admits(self, request: Request) -> bool:
        """Whether a stream may go on."""
        return not self.closing and self.pairings.get(request.scope["pairing"].id) is not None

    async def ask(self, request: requests.Request) -> dict[str, Any]:
        """The loop's answer, however long it takes. A request that it has not taken in time is withdrawn."""
        self.mailbox.send(request)
        answer = asyncio.wrap_future(request.answer)
        await asyncio.wait([answer], timeout=ANSWER_S)
        if request.answer.cancel():
            raise HTTPException(503, "The referee did not answer in time, and nothing was changed: try again.")
        return await answer

    async def published(self) -> None:
        """Waits, but not for long, until the status shows every change made so far."""
        self.mailbox.send(request := requests.Publish())
        with suppress(TimeoutError, Stopping):
            await asyncio.wait_for(asyncio.wrap_future(request.answer), PUBLISH_S)

    def relay(self, kind: Any) -> Callable[[Request], Any]:
        """A route that passes its body on to the loop."""
        adapter: TypeAdapter[requests.Request] = TypeAdapter(kind)

        async def route(request: Request) -> Response:
            return JSONResponse(await self.ask(adapter.validate_json(await request.body())))

        return route
