"""Routes for the standings, their charts, and seasons."""

from typing import Any

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.requests import Body
from device.records.club import seasons
from device.records.club.seasons import Dates, Season
from device.records.club.standings import Standings
from device.records.export.tables import export_standings
from device.records.log.database import connect
from device.web.changes import NoBody, changing
from device.web.downloads import saved_as
from device.web.giving_way import giving_way
from device.web.replies import COMPRESSED
from device.web.site import Site

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}


class _Choice(BaseModel):
    since: str | None = None
    until: str | None = None
    season: str | None = None
    game: str | None = None
    player: int | None = None
    charts: int | None = Field(default=None, ge=1)


class _Season(Body):
    name: str
    since: str
    until: str | None = None


def routes(site: Site) -> list[Route]:
    def chosen(request: Request) -> tuple[Standings, _Choice]:
        choice = _Choice.model_validate(dict(request.query_params))
        with connect(site.log.path) as db:
            return Standings.chosen(
                db, choice.since, choice.until, choice.season, choice.game, giving_way(site.state)
            ), choice

    def table(request: Request) -> Response:
        standings, choice = chosen(request)
        heading = {**standings.dates.as_json(), "game": standings.game, "games": standings.games}
        charts = {"players": standings.progress(first=choice.charts)} if choice.charts else {}
        return JSONResponse({**heading, "standings": standings.table(), **charts})

    def progress(request: Request) -> Response:
        standings, choice = chosen(request)
        return JSONResponse({"players": standings.progress(choice.player)})

    def download(form: str) -> Route:
        def route(request: Request) -> Response:
            text = "".join(export_standings(chosen(request)[0], form))
            return Response(text, 200, saved_as(f"standings.{form}"), MEDIA_TYPES[form])

        return Route(f"/export/standings.{form}", route)

    def listed(_: Request) -> Response:
        with connect(site.log.path) as db:
            return JSONResponse({"seasons": list(map(_season_json, seasons.seasons(db)))})

    def add(_: Request, body: _Season) -> dict[str, Any]:
        dates = Dates(seasons.parse_date(body.since), seasons.parse_date(body.until) if body.until else None)
        return _season_json(site.log.edit(lambda log: seasons.add_season(log.db, body.name, dates)))

    def delete(request: Request, _: NoBody) -> dict[str, Any]:
        site.log.edit(lambda log: seasons.delete_season(log.db, request.path_params["season"]))
        return {}

    return [
        Route("/standings", table, middleware=COMPRESSED),
        Route("/standings/progress", progress, middleware=COMPRESSED),
        *map(download, MEDIA_TYPES),
        Route("/seasons", listed),
        changing(site, "POST", "/seasons", _Season, add),
        changing(site, "DELETE", "/seasons/{season:int}", NoBody, delete),
    ]


def _season_json(season: Season) -> dict[str, Any]:
    return {"id": season.id, "name": season.name, **season.dates.as_json()}
