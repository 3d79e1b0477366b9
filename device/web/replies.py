"""Small things that the guard and the routes share."""

from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

STATIC = Path(__file__).with_name("static")
# For routes that give long lists. Not for one that gives a secret, which its compressed length could betray.
COMPRESSED = [Middleware(GZipMiddleware, minimum_size=1500, compresslevel=1)]


def failure(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status, {"retry-after": "1"} if status == 429 else None)


def token_in(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
