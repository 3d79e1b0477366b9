"""What every request must get past. This is a camera in a family's home."""

import asyncio
import re
import time
from collections.abc import Iterable

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from device.web.addresses import Way, own_names, way_of
from device.web.clear import in_the_clear
from device.web.pairings import Pairing
from device.web.replies import STATIC, failure, token_in
from device.web.site import Site

MOST_BYTES, BODY_S = 16_384, 5
LARGER_BODIES = {"/api/v1/people/recording": 1_024 * 1_024}
PAIRED_RATE, STRANGER_RATE = (40, 200), (5, 40)  # Requests a second, and at once. A deck's pictures come together.
MOST_CALLERS = 1000
# These bodies are files, too large to hold here. Their routes read and limit them. No form can send these types.
UPLOADS = {
    re.compile(r"PUT /api/v1/backup"): ("the backup", "application/zip"),
    re.compile(r"POST /api/v1/decks/[^/]+/photos"): ("the photo", "application/octet-stream"),
    re.compile(r"POST /api/v1/phone/[^/]+/frames"): ("the frames", "application/octet-stream"),
}
OPEN = re.compile(r"/pair(/[\w.-]+)?|/api/v1/pairing(/[\w-]+)?")
# A view-only browser may not even read these: they hold the link that gives full rights, copies of the box's files,
# or pictures from cameras that look at people.
NOT_FOR_VIEWERS = re.compile(r"/api/v1/(pairings|backup|box|cameras)\b.*")
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def _caching(path: str, status: int) -> str:
    """Outside the API, every picture is one of Slapref's own drawings."""
    if path.startswith("/api/"):
        return "no-store"
    return "private, max-age=3600" if path.endswith((".svg", ".png")) and status in (200, 304) else "no-cache"


def _upload(request: Request) -> tuple[str, str] | None:
    route = f"{request.method} {request.scope['path']}"
    return next((upload for pattern, upload in UPLOADS.items() if pattern.fullmatch(route)), None)


async def read_body(request: Request, most: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_S):
            async for piece in request.stream():
                body += piece
                if len(body) > most:
                    raise HTTPException(413, f"The body is over {most // 1024} kB: send less.")
    except TimeoutError:
        raise HTTPException(408, "The body did not arrive: send it again.") from None
    return bytes(body)


class Rates:
    """A bucket for each caller, which fills at a steady rate."""

    def __init__(self) -> None:
        self._buckets: dict[object, tuple[float, float]] = {}

    def allows(self, caller: object, rate: int, most: int, cost: int = 1) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (most, now))
        left = min(most, left + (now - then) * rate)
        self._buckets[caller] = left - cost * (left >= cost), now
        if len(self._buckets) > MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        return left >= cost


class Guard:
    def __init__(self, app: ASGIApp, site: Site, hosts: Iterable[str]) -> None:
        self._app, self._site, self._rates = app, site, Rates()
        self._hosts = {host.lower() for host in ("localhost", "127.0.0.1", "[::1]", *own_names(), *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        changing = scope["method"] not in ("GET", "HEAD")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                if changing and message["status"] == 200:
                    await self._site.published()
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("cache-control", _caching(scope["path"], message["status"]))
            await send(message)

        request, scope["way"] = Request(scope, receive), way_of(scope)
        try:
            self._check_source(request)
            pairing = scope["pairing"] = self._pairing_of(request)
            self._check_rate(request, pairing)
            if scope["way"] is Way.CLEAR and (response := await in_the_clear(self._site, request)):
                return await response(scope, receive, send_guarded)
            self._check_rights(request, pairing)
            bodies: list[Message] = []
            if not _upload(request):
                body = await read_body(request, LARGER_BODIES.get(scope["path"], MOST_BYTES))
                bodies.append({"type": "http.request", "body": body})
        except HTTPException as refusal:
            response = failure(refusal.status_code, refusal.detail)
            if refusal.status_code == 401 and scope["path"] == "/":
                response = FileResponse(STATIC / "pair" / "index.html", 401, {"cache-control": "no-store"})
            return await response(scope, receive, send_guarded)
        except ClientDisconnect:
            return None

        async def receive_again() -> Message:
            return bodies.pop() if bodies else await receive()

        self._site.answering += changing
        try:
            return await self._app(scope, receive_again, send_guarded)
        finally:
            self._site.answering -= changing

    def _check_source(self, request: Request) -> None:
        path, host = request.scope["path"], request.headers.get("host", "").lower()
        reading = request.method in ("GET", "HEAD")
        # A name that is not ours means that another site has pointed its own name at this machine.
        here = request.scope["server"][0]
        if re.sub(r"\.?(:\d+)?$", "", host, count=1) not in (*self._hosts, here, f"[{here}]"):
            raise HTTPException(403, "That is not this machine's name: use its address, or add the name to web.hosts.")
        arriving = reading and path in ("/", "/pair") and request.headers.get("sec-fetch-dest") == "document"
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not arriving
        origin = f"{request.scope['scheme']}://{host}"
        if foreign or request.headers.get("origin", origin).lower() != origin:
            raise HTTPException(403, "Other sites may not use this one: open Slapref's own page.")

    def _pairing_of(self, request: Request) -> Pairing | None:
        way, pairings = request.scope["way"], self._site.pairings
        if token := token_in(request):
            found = pairings.find(token)
            return found if found and found.program and way is not Way.CLEAR else None
        found = pairings.find(request.cookies.get(self._site.cookie(way), ""))
        return found if found and found.way is way and not found.program else None

    def _check_rate(self, request: Request, pairing: Pairing | None) -> None:
        caller, rate = (pairing.id, PAIRED_RATE) if pairing else (request.client and request.client.host, STRANGER_RATE)
        if not self._rates.allows(caller, *rate):
            raise HTTPException(429, "Too many requests: wait a moment.")

    def _check_rights(self, request: Request, pairing: Pairing | None) -> None:
        path, reading = request.scope["path"], request.method in ("GET", "HEAD")
        if not pairing and token_in(request):
            raise HTTPException(401, "That token is unknown or revoked: make another under Set-up, Phones.")
        if not (pairing or OPEN.fullmatch(path)):
            raise HTTPException(
                401, "This browser is not paired: open the link that Slapref printed, or pair by buttons."
            )
        if pairing:
            pairing.note_visit(request.client and request.client.host)
        if pairing in self._site.pairings.viewers and (not reading or NOT_FOR_VIEWERS.fullmatch(path)):
            raise HTTPException(403, "This pairing can only watch: use one that has full control.")
        # A form on another site cannot send JSON.
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if upload := _upload(request):
            if kind != upload[1]:
                raise HTTPException(415, f"The body must be {upload[0]}: send Content-Type: {upload[1]}.")
        elif not reading and request.method != "DELETE" and kind != "application/json":
            raise HTTPException(415, "The body must be JSON: send Content-Type: application/json.")
