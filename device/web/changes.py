"""What every route that changes the records has in common."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.requests import Body
from device.web.site import Site

B = TypeVar("B", bound=Body)

_one_at_a_time = Lock()  # So that what a change has checked is still true when it is made.


class NoBody(Body):
    pass


def changing(
    site: Site, method: str, path: str, body: type[B], change: Callable[[Request, B], dict[str, Any]]
) -> Route:
    """The change runs on a worker thread, since it waits for the disk. Every open screen is then told."""

    def run(request: Request, parsed: B) -> Response:
        with _one_at_a_time:
            try:
                return JSONResponse(change(request, parsed))
            finally:
                site.changed("records")

    async def route(request: Request) -> Response:
        parsed = body.model_validate_json(b"{}" if body is NoBody else await request.body())
        return await run_in_threadpool(run, request, parsed)

    return Route(path, route, methods=[method])
