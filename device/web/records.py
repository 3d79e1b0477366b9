"""Routes for the lists of games and players, and the export."""

from typing import Literal

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.records.club import records
from device.records.export.tables import export
from device.records.log.store import open_log
from device.web.downloads import Pieces, download
from device.web.giving_way import giving_way
from device.web.replies import COMPRESSED
from device.web.site import Site

EXPORT_REST = 4
LARGEST = 10**12


class _Page(BaseModel):
    before: int | None = Field(default=None, ge=1, le=LARGEST)
    limit: int = Field(default=20, ge=1, le=records.MOST_GAMES)
    player: int | None = Field(default=None, ge=1, le=LARGEST)


class _Export(BaseModel):
    what: Literal["games", "verdicts"]
    form: Literal["csv", "json"]


def routes(site: Site) -> list[Route]:
    def games(request: Request) -> Response:
        page = _Page.model_validate(dict(request.query_params))
        with open_log(site.log.path) as log:
            return JSONResponse(records.games(log, page.before, page.limit, page.player))

    def players(_: Request) -> Response:
        with open_log(site.log.path) as log:
            return JSONResponse(records.players(log))

    def player(request: Request) -> Response:
        with open_log(site.log.path) as log:
            return JSONResponse(records.player(log, min(request.path_params["player"], LARGEST)))

    def exported(wanted: _Export) -> Pieces:
        with site.state.work.doing("export") as work, open_log(site.log.path) as log:
            progress = giving_way(site.state, work.progress, EXPORT_REST)
            yield from (piece.encode() for piece in export(log, wanted.what, wanted.form, progress=progress))
            work.succeed(f"The {wanted.what} are exported.")

    async def export_file(request: Request) -> Response:
        wanted = _Export.model_validate(request.path_params)
        media_type = "text/csv" if wanted.form == "csv" else "application/json"
        return await download(exported(wanted), f"{wanted.what}.{wanted.form}", media_type)

    return [
        Route("/games", games, middleware=COMPRESSED),
        Route("/players", players, middleware=COMPRESSED),
        Route("/players/{player:int}", player, middleware=COMPRESSED),
        Route("/export/{what}.{form}", export_file),
    ]
