"""Every route, behind the guard."""

import mimetypes
from collections.abc import Iterable
from functools import partial

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from device.app.mailbox import Stopping
from device.app.refusals import Why
from device.core.errors import Conflict
from device.decks.deck_store import NoSuchDeckError
from device.decks.printable import PICTURES
from device.records.errors import DamagedLog, LaterRelease, NotFound, StorageError
from device.web import network, page_files, records, results, settings, standings, table
from device.web.backups import BackupRoutes
from device.web.box import BoxRoutes
from device.web.cameras import CameraRoutes
from device.web.club_events import ClubEventRoutes
from device.web.decks import DeckRoutes
from device.web.games import Games
from device.web.guard import Guard
from device.web.pairing import PairingRoutes
from device.web.people import PeopleRoutes
from device.web.phone import PhoneRoutes
from device.web.replies import STATIC, failure
from device.web.site import Site
from device.web.streams import Streams
from vision.cameras.phone.frames import TooLarge
from vision.errors import InputError, first_complaint

KINDS = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}


def make_app(site: Site, hosts: Iterable[str]) -> Starlette:
    for ending, kind in KINDS.items():
        mimetypes.add_type(kind, ending)  # Windows has these in its registry, where programs leave wrong ones.
    pairing = PairingRoutes(site)
    api = [*table.routes(site), *Streams(site).routes, *Games(site).routes, *records.routes(site)]
    api = [*standings.routes(site), *results.routes(site), *PeopleRoutes(site).routes, *api]
    api += [
        *BoxRoutes(site).routes,
        *BackupRoutes(site).routes,
        *DeckRoutes(site).routes,
        *ClubEventRoutes(site).routes,
        *CameraRoutes(site).routes,
        *network.routes(site),
    ]
    routes = [
        *page_files.routes(),
        Route("/pair", pairing.by_link),
        Mount("/pair", StaticFiles(directory=STATIC / "pair")),
        Mount("/static", StaticFiles(directory=STATIC)),
        Mount("/cards", StaticFiles(directory=PICTURES)),
        Mount("/api/v1", routes=[*PhoneRoutes(site).routes, *api, *settings.routes(site), *pairing.routes]),
    ]
    explained = dict.fromkeys((HTTPException, ValidationError, InputError, OSError), partial(_explain, site))
    return Starlette(routes=routes, middleware=[Middleware(Guard, site, hosts)], exception_handlers=explained)


async def _explain(site: Site, _: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=404 | 405, detail="Not Found" | "Method Not Allowed"):
            return failure(error.status_code, "There is no such route: docs/api.md lists them.")
        case HTTPException():
            return failure(error.status_code, error.detail)
        case ValidationError():
            return failure(400, f"That cannot be used ({first_complaint(error)[:200]}): correct it, and try again.")
        case TooLarge():
            return failure(413, str(error))
        case Stopping():
            return failure(503, str(error))
        case DamagedLog():
            site.log.found_damage()
            return failure(
                507, "The log of games is damaged, and is being mended from its backup: try again in a moment."
            )
        case StorageError():
            return failure(507, str(error))
        case Conflict(args=(Why() as why,)):
            return JSONResponse({"error": why, "reason": why.code}, 409)
        case Conflict() | LaterRelease():
            return failure(409, str(error))
        case OSError():
            return failure(507, f"That could not be saved ({error.strerror}): check free space and permissions.")
    return failure(404 if isinstance(error, NotFound | NoSuchDeckError) else 400, str(error))
