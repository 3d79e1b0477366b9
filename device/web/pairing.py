"""Routes for letting a browser in, by a link or by buttons, and for naming one or shutting it out again."""

import io
import logging
import secrets
from typing import Annotated

import segno
from pydantic import StringConstraints
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from device.app.modes.pairing import SECONDS, Attempt, Status, label_of
from device.app.requests import AskToPair, Body
from device.settings.pins import SEAT_COLOURS
from device.web.pairings import Pairing
from device.web.site import Site, new_code

COOKIE_S = 400 * 86_400  # The longest that browsers allow.

log = logging.getLogger(__name__)


class _Rename(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60, pattern=r"^\P{Cc}*$")]


class PairingRoutes:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._attempts: dict[str, Attempt] = {}  # By ticket: the latest only.
        self.routes = [
            Route("/me", self.me),
            Route("/pairing", self.ask, methods=["POST"]),
            Route("/pairing/{ticket}", self.progress),
            Route("/pairings", self.listing),
            Route("/pairings/link.svg", self.qr_code),
            Route("/pairings/{number:int}", self.rename, methods=["PATCH"]),
            Route("/pairings/{number:int}", self.revoke, methods=["DELETE"]),
        ]

    async def _let_in(self, request: Request, response: Response, view_only: bool = False) -> Response:
        """A browser never loses rights by opening a link, but a view-only one can gain them."""
        pairings, pairing = self._site.pairings, request.scope["pairing"]
        if pairing in pairings.viewers and not view_only:
            pairings.revoke(pairing)
            pairing = None
        if pairing is None:
            token = pairings.add(request.headers.get("user-agent", ""), view_only)
            await self._save()
            # Lax, so that a bookmark or a link from a message works. The guard refuses all else from other sites.
            response.set_cookie(self._site.cookie, token, COOKIE_S, httponly=True, samesite="lax")
        response.headers["cache-control"] = "no-store"
        return response

    async def _save(self) -> bool:
        saved = await run_in_threadpool(self._site.pairings.save)
        self._site.changed("pairings")
        return saved

    async def by_link(self, request: Request) -> Response:
        code = request.query_params.get("code", "").encode(errors="replace")
        for right, view_only in ((self._site.code, False), (self._site.view_code, True)):
            if secrets.compare_digest(code, right.encode()):
                return await self._let_in(request, RedirectResponse("/", 303), view_only)
        return RedirectResponse("/?link=expired" if code and not request.scope["pairing"] else "/", 303)

    async def me(self, request: Request) -> Response:
        return JSONResponse(self._describe(request.scope["pairing"], request))

    async def ask(self, request: Request) -> Response:
        """A browser that asks again, as after a reload, carries on with its attempt."""
        asking, cookie = AskToPair.model_validate_json(await request.body()), f"{self._site.cookie}-ticket"
        attempt = self._attempts.get(ticket := request.cookies.get(cookie, ""))
        if attempt is None or attempt.status is Status.FAILED:
            attempt, ticket = (await self._site.ask(asking))["attempt"], new_code()
            self._attempts = {ticket: attempt}
        response = JSONResponse({"ticket": ticket, **_progress(attempt)})
        response.set_cookie(cookie, ticket, SECONDS, httponly=True, samesite="strict")
        return response

    async def progress(self, request: Request) -> Response:
        attempt = self._attempts.get(request.path_params["ticket"]) or Attempt([], 0, status=Status.FAILED)
        response = JSONResponse(progress := _progress(attempt))
        if progress["status"] is Status.PAIRED:
            attempt.collected, self._attempts = True, {}
            return await self._let_in(request, response)
        return response

    async def listing(self, request: Request) -> Response:
        pairings = [self._describe(pairing, request) for pairing in self._site.pairings.everyone]
        return JSONResponse({"pairings": pairings, "link": self._site.link, "view_link": self._site.view_link})

    def _describe(self, pairing: Pairing, request: Request) -> dict[str, object]:
        return pairing.model_dump(exclude={"digest"}) | {
            "this": pairing is request.scope["pairing"],
            "view_only": pairing in self._site.pairings.viewers,
            "online": self._site.online[pairing.id] > 0,
        }

    async def qr_code(self, request: Request) -> Response:
        link = self._site.view_link if "view" in request.query_params else self._site.link
        segno.make(link).save(svg := io.BytesIO(), kind="svg", scale=8, light="white")
        return Response(svg.getvalue(), media_type="image/svg+xml")

    def _find(self, request: Request) -> Pairing:
        if (pairing := self._site.pairings.get(request.path_params["number"])) is None:
            raise HTTPException(404, "There is no such pairing: look again.")
        return pairing

    async def rename(self, request: Request) -> Response:
        pairing, name = self._find(request), _Rename.model_validate_json(await request.body()).name
        old, pairing.name = pairing.name, name
        if not await self._save():
            pairing.name = old
            raise HTTPException(507, f"Nothing was changed, since {self._site.pairings.problem}")
        return JSONResponse(self._describe(pairing, request))

    async def revoke(self, request: Request) -> Response:
        site = self._site
        site.pairings.revoke(self._find(request))
        site.code, site.view_code = new_code(), new_code()  # That browser may have an old link in its history.
        site.wake_streams()
        log.info(f"A browser has been unpaired. The link is now {site.link}")
        if not await self._save():
            raise HTTPException(507, f"It is shut out only until Slapref restarts, since {site.pairings.problem}")
        return JSONResponse({})


def _progress(attempt: Attempt) -> dict[str, object]:
    """A stranger may be asking, so they are told the seats' colours and not the family's names."""
    colours = [SEAT_COLOURS[seat - 1] for seat, _ in attempt.lines]
    presses = [
        {"seat": seat, "name": colour, "colour": colour.lower(), "button": button, "label": label_of(button)}
        for (seat, button), colour in zip(attempt.lines, colours, strict=True)
    ]
    return {"status": attempt.status, "pressed": attempt.pressed, "seconds": attempt.seconds, "presses": presses}
