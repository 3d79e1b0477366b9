"""Routes for the table as it is now. What changes it goes to the loop as a request."""

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app import requests
from device.app.evidence import small_jpeg
from device.records.log.store import Source
from device.web.catalogue import list_games
from device.web.replies import COMPRESSED
from device.web.site import Site

CARD_WIDTH = 400
CORRECTION: TypeAdapter[requests.Correct] = TypeAdapter(requests.AnyCorrection)


def routes(site: Site) -> list[Route]:
    async def state(_: Request) -> Response:
        return JSONResponse(site.mailbox.status)

    async def correct(request: Request) -> Response:
        """Play goes on when the disk fails, so a correction can be in force without being saved."""
        reply = await site.ask(CORRECTION.validate_json(await request.body()))
        return JSONResponse(reply | {"saved": not site.log.problem and await run_in_threadpool(site.log.flush)})

    async def new_picture(request: Request) -> Response:
        if (named := site.state.new_pictures.get(request.path_params["card"])) is None:
            raise HTTPException(404, "That picture is no longer kept: look again.")
        return Response(small_jpeg(named[1].picture, CARD_WIDTH), media_type="image/jpeg")

    posts: dict[str, type[requests.Request]] = {
        "/answer": requests.Answer,
        "/explain": requests.Explain,
        "/start": requests.Start,
        "/rota": requests.SeatNext,
        "/new-pictures": requests.KeepPictures,
        "/say-name": requests.SayName,
        "/button-test": requests.TryButtons,
    }
    if site.state.source is Source.DEMO:
        posts |= {"/demo/game": requests.NewDemoGame, "/demo/press": requests.DemoPress}
    return [
        Route("/state", state),
        Route("/rules", list_games, middleware=COMPRESSED),
        Route("/corrections", correct, methods=["POST"]),
        Route("/new-pictures/{card:int}.jpg", new_picture),
        Route("/seats", site.relay(requests.ChooseSeats), methods=["PUT"]),
        Route("/spots", site.relay(requests.PlaceSpots), methods=["PUT"]),
        *(Route(path, site.relay(kind), methods=["POST"]) for path, kind in posts.items()),
    ]
