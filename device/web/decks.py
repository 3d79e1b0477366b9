"""Routes for seeing what each deck has learnt, changing it, and teaching it at the table or from a photo."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from device.app.refusals import Why
from device.app.requests import Body, ChangeBetweenGames, Teach
from device.app.state import State
from device.core.errors import Conflict, InputError
from device.decks import deck_store, printable
from device.decks.chosen import card_game, choose_if_it_suits, delete_deck, rename_deck
from device.decks.contact_sheet import sheet_of
from device.decks.faces import PACK, face_sets, faces_listed, known_faces, label_of, uses_pack
from device.decks.names import deck_name
from device.decks.summary import picture_file, picture_url, summaries
from device.decks.teach import Taught, teach_into
from device.records.backup.contents import counted
from device.records.log.store import Source
from device.settings.home import scratch_folder
from device.web.replies import COMPRESSED
from device.web.site import Site
from vision.media.photos import check_upload

T = TypeVar("T")

MOST_PHOTO_BYTES, PHOTO_S = 30_000_000, 120


class _Renaming(Body):
    name: str


class _Turning(Body):
    picture: str | None = None  # With none, every picture.


class DeckRoutes:
    def __init__(self, site: Site) -> None:
        # Pictures take much memory, so only one photo or contact sheet is worked on at a time.
        self._site, self._learning, self._drawing = site, asyncio.Lock(), asyncio.Lock()
        self.routes = [
            Route("/decks", self._list, middleware=COMPRESSED),
            Route("/decks/{name}", self._rename, methods=["PUT"]),
            Route("/decks/{name}", self._delete, methods=["DELETE"]),
            Route("/decks/{name}/sheet.jpg", self._sheet),
            Route("/decks/{name}/pictures/{picture}", self._picture),
            Route("/decks/{name}/pictures/{picture}", self._remove_picture, methods=["DELETE"]),
            Route("/decks/{name}/turn", self._turn, methods=["POST"]),
            Route("/decks/{name}/photos", self._learn_photo, methods=["POST"]),
            Route("/teach", self._teach, methods=["POST"]),
        ]

    @property
    def _is_demo(self) -> bool:
        return self._site.state.source is not Source.PLAY

    def _list(self, _: Request) -> Response:
        state = self._site.state
        game = card_game(state.game)
        return JSONResponse(
            {
                "in_use": deck_store.own_deck_for(game) if self._is_demo else state.find_deck(),
                "unfinished_game": state.unfinished_deck and deck_store.find(state.unfinished_deck),
                "decks": [deck.as_json() for deck in summaries() if deck.built_in or not self._is_demo],
                "sets": [{"id": name, "label": label, "faces": faces} for name, (label, faces) in face_sets().items()],
                "usual_set": PACK if uses_pack(game) else game.name,
                "faces": {face: {"label": label_of(face), "picture": _drawing_of(face)} for face in known_faces()},
            }
        )

    def _shown(self, request: Request) -> str:
        """The demo may be shown to strangers, so it shows no taught deck."""
        name: str = request.path_params["name"]
        if self._is_demo and not deck_store.is_built_in(name):
            raise Conflict(Why.ONLY_A_DEMO)
        return name

    def _picture(self, request: Request) -> Response:
        file = picture_file(self._shown(request), request.path_params["picture"])
        if not file.is_file():
            raise deck_store.NoSuchDeckError("That picture's file is missing: remove it, and teach that face again.")
        return FileResponse(file, headers={"cache-control": "private, max-age=3600"})

    async def _sheet(self, request: Request) -> Response:
        async with self._drawing:
            return Response(await run_in_threadpool(lambda: sheet_of(self._shown(request))), media_type="image/jpeg")

    async def _teach(self, request: Request) -> Response:
        lesson = Teach.model_validate_json(await request.body())
        if lesson.retake and lesson.faces:
            raise InputError("A retake is of its own face: give `faces` or `retake`, and not both.")
        lesson.deck, lesson.faces = deck_name(lesson.deck), faces_listed(lesson.faces)
        return JSONResponse(await self._site.ask(lesson))

    async def _rename(self, request: Request) -> Response:
        site, wanted = self._site, _Renaming.model_validate_json(await request.body()).name
        name = await self._change(rename_deck, site.settings, request.path_params["name"], wanted)
        return JSONResponse({"name": name})

    async def _delete(self, request: Request) -> Response:
        await self._change(delete_deck, self._site.settings, request.path_params["name"])
        return JSONResponse({})

    async def _remove_picture(self, request: Request) -> Response:
        await self._change(deck_store.remove_picture, request.path_params["name"], request.path_params["picture"])
        return JSONResponse({})

    async def _turn(self, request: Request) -> Response:
        picture = _Turning.model_validate_json(await request.body()).picture
        await self._change(deck_store.turn_round, request.path_params["name"], picture)
        return JSONResponse({})

    async def _learn_photo(self, request: Request) -> Response:
        name, retake = deck_name(request.path_params["name"]), request.query_params.get("retake")
        faces = faces_listed(request.query_params.get("faces", "").split(","))
        if bool(faces) == bool(retake):
            raise InputError(
                "Say which cards the photo shows with `faces`, or which picture it replaces with `retake`."
            )
        self._check_free()
        if self._learning.locked():
            raise Conflict("Another photo is being learnt: wait for it.")
        async with self._learning:
            photo, cancelled = await _receive(request), Event()
            hanging_up = asyncio.ensure_future(request.receive())  # After the body, that is all there is to hear.
            hanging_up.add_done_callback(lambda _: cancelled.set())
            try:
                taught = await self._change(_teach_photo, self._site.state, name, photo, faces, retake, cancelled)
            finally:
                hanging_up.cancel()
        found = await run_in_threadpool(deck_store.find, name)
        return JSONResponse({"deck": found, "learnt": taught.learnt, "warnings": taught.warnings})

    def _check_free(self) -> None:
        if self._is_demo:
            raise Conflict(Why.ONLY_A_DEMO)
        if not self._site.state.idle:
            raise Conflict(Why.BUSY)

    async def _change(self, change: Callable[..., T], *arguments: Any) -> T:
        self._check_free()
        request = ChangeBetweenGames(make=lambda: {"outcome": change(*arguments)}, topic="decks")
        outcome: T = (await self._site.ask(request))["outcome"]
        return outcome


def _drawing_of(face: str) -> str | None:
    for deck, folder in deck_store.OWN_PICTURES.items():
        if (folder / f"{face}.png").exists():
            return f"/cards/{face}.png" if folder == printable.PICTURES else picture_url(deck, face)
    return None


async def _receive(request: Request) -> bytearray:
    too_large = HTTPException(413, f"That photo is over {MOST_PHOTO_BYTES // 10**6} MB: send a smaller copy.")
    if int(request.headers.get("content-length", 0)) > MOST_PHOTO_BYTES:
        raise too_large
    photo = bytearray()
    try:
        async with asyncio.timeout(PHOTO_S):
            async for piece in request.stream():
                photo += piece
                if len(photo) > MOST_PHOTO_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The photo did not all arrive, and nothing was changed: send it again.") from None
    return photo


def _teach_photo(
    state: State, name: str, photo: bytearray, faces: list[str], retake: str | None, cancelled: Event
) -> Taught:
    """The sender never saw the file that the photo is put in, so no message names it."""
    with state.work.doing("teaching") as work, scratch_folder() as folder:

        def progress(done: float) -> None:
            """The last report comes before the deck is saved."""
            if cancelled.is_set():
                raise Conflict("It was cancelled, and the deck is as it was.")
            work.progress(done)

        file = Path(folder, f"photo{check_upload(photo)}")
        file.write_bytes(photo)
        photo.clear()
        try:
            taught = teach_into(deck_store.folder_of(name), file, False, progress, name, faces, retake)
        except InputError as error:
            error.args = (_without(file, str(error)),)
            raise
        if taught.began_or_finished:
            choose_if_it_suits(state.settings, name)
        work.succeed(f"Learnt {counted(len(taught.learnt), 'card')}.")
    taught.warnings = [_without(file, warning) for warning in taught.warnings]
    return taught


def _without(file: Path, message: str) -> str:
    return message.replace(str(file), "The photo" if message.startswith(str(file)) else "the photo")
