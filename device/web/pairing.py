"""Routes for letting a browser in, by the link or by buttons, and for shutting one out again."""

import io
import secrets

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request as Call
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from device.app.pairing import Attempt, Status
from device.app.requests import AskToPair
from device.web.site import Site

COOKIE_S = 400 * 86_400  # The longest that browsers allow.


class Door:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._attempts: dict[str, Attempt] = {}  # By ticket: the latest only.
        self.routes = [
            Route("/pairing", self.ask, methods=["POST"]),
            Route("/pairing/{ticket}", self.progress),
            Route("/pairings", self.listing),
            Route("/pairings/link.svg", self.qr_code),
            Route("/pairings/{number:int}", self.revoke, methods=["DELETE"]),
        ]

    def _let_in(self, call: Call, response: Response) -> Response:
        if call.scope["pairing"] is None:
            token = self._site.pairings.add(call.headers.get("user-agent", ""))
            # Lax, so that a bookmark or a link from a message works. The guard refuses all else from other sites.
            response.set_cookie(self._site.cookie, token, COOKIE_S, httponly=True, samesite="lax")
        response.headers["cache-control"] = "no-store"
        return response

    async def by_link(self, call: Call) -> Response:
        """With a wrong code, the page says how else to pair."""
        code, onwards = call.query_params.get("code", ""), RedirectResponse("/", 303)
        right = secrets.compare_digest(code.encode(errors="replace"), self._site.code.encode())
        return self._let_in(call, onwards) if right else onwards

    async def ask(self, call: Call) -> Response:
        reply, ticket = (
            await self._site.ask(AskToPair.model_validate_json(await call.body())),
            secrets.token_urlsafe(16),
        )
        self._attempts = {ticket: reply.pop("attempt")}
        return JSONResponse({"ticket": ticket, **reply})

    async def progress(self, call: Call) -> Response:
        attempt = self._attempts.get(call.path_params["ticket"])
        status, pressed = (attempt.status, attempt.pressed) if attempt else (Status.FAILED, 0)
        response = JSONResponse({"status": status, "pressed": pressed})
        if status is Status.PAIRED:
            self._attempts = {}
            return self._let_in(call, response)
        return response

    async def listing(self, call: Call) -> Response:
        pairings = [
            its.model_dump(exclude={"digest"}) | {"this": its is call.scope["pairing"]}
            for its in self._site.pairings.pairings
        ]
        return JSONResponse({"pairings": pairings, "link": self._site.link})

    async def qr_code(self, _: Call) -> Response:
        segno.make(self._site.link).save(svg := io.BytesIO(), kind="svg", scale=8, light="white")
        return Response(svg.getvalue(), media_type="image/svg+xml")

    async def revoke(self, call: Call) -> Response:
        site = self._site
        if not site.pairings.revoke(call.path_params["number"]):
            raise HTTPException(404, "There is no such pairing: look again.")
        site.code = secrets.token_urlsafe(16)  # That browser may have the old link in its history.
        site.stir()
        site.show(f"A browser has been unpaired. The link is now {site.link}")
        if problem := site.pairings.problem:
            raise HTTPException(507, f"It is shut out only until Slapref restarts, since {problem}")
        return JSONResponse({})
