"""Routes for downloading a backup of the box, and restoring one."""

import asyncio
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.refusals import Why
from device.app.requests import Restore
from device.app.work import Work
from device.core.errors import Conflict
from device.core.progress import Progress, part_of
from device.records.backup import restoring, unpacking
from device.records.backup.contents import MOST_BYTES
from device.records.backup.making import PIECE, Backup
from device.records.log.store import Source
from device.settings.home import scratch_folder
from device.web.downloads import Pieces, download
from device.web.giving_way import giving_way
from device.web.site import Site

PIECE_S = 30  # For the next piece of an upload.


class BackupRoutes:
    def __init__(self, site: Site) -> None:
        self._site, self._restoring = site, asyncio.Lock()
        self.routes = [Route("/backup", self._download), Route("/backup", self._restore, methods=["PUT"])]

    def _check_real_table(self) -> None:
        if self._site.state.source is not Source.PLAY:
            raise Conflict(Why.ONLY_A_DEMO)

    async def _download(self, _: Request) -> Response:
        self._check_real_table()
        return await download(self._pieces(), f"backup-{date.today()}.zip", "application/zip")

    def _pieces(self) -> Pieces:
        with self._site.state.work.doing("backup") as work:
            unsaved = [] if self._site.log.flush() else ["The disk is failing, so the latest games may be missing."]
            with closing((backup := Backup(giving_way(self._site.state, work.progress))).pieces()) as pieces:
                yield from pieces
            work.succeed(backup.summary, [*unsaved, *backup.damaged])

    async def _restore(self, request: Request) -> Response:
        self._check_real_table()
        if not self._site.state.idle:
            raise Conflict(Why.BUSY)
        if self._restoring.locked():
            raise Conflict("Another backup is being restored: wait for it.")
        async with self._restoring:
            with self._site.state.work.doing("restore") as work:
                scratch = scratch_folder()
                try:
                    return JSONResponse(await self._restore_in(Path(scratch.name), request, work))
                except HTTPException as refusal:
                    work.fail(refusal.detail)
                    raise
                finally:
                    await run_in_threadpool(scratch.cleanup)

    async def _restore_in(self, folder: Path, request: Request, work: Work) -> dict[str, Any]:
        file, unpacked = folder / "backup.zip", folder / "unpacked"
        await _receive(request, file, part_of(work.progress, 0, 0.3))
        restored = await run_in_threadpool(unpacking.unpack, file, unpacked, part_of(work.progress, 0.3, 0.98))

        def accept() -> dict[str, Any]:
            restoring.accept(unpacked)
            work.succeed(restored.summary, restored.damaged)
            return restored.model_dump()

        await run_in_threadpool(file.unlink)  # Now, so that the answer does not wait for it while Slapref stops.
        return await self._site.ask(Restore(make=accept))


async def _receive(request: Request, path: Path, progress: Progress) -> None:
    if not (length := request.headers.get("content-length", "")).isdecimal():
        raise HTTPException(411, "The backup's size is needed first: send Content-Length.")
    if int(length) > MOST_BYTES:
        raise HTTPException(413, f"That file is over {MOST_BYTES // 10**9} GB, so it is no Slapref backup.")
    unpacking.check_room(int(length))
    pieces, unwritten = aiter(request.stream()), bytearray()
    try:
        with path.open("wb") as file:
            while piece := await asyncio.wait_for(anext(pieces), PIECE_S):
                unwritten += piece
                if len(unwritten) >= PIECE:  # Going to another thread for each piece would cost more than writing it.
                    await run_in_threadpool(file.write, unwritten)
                    unwritten.clear()
                    progress(file.tell() / int(length))
            await run_in_threadpool(file.write, unwritten)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The backup did not all arrive, and nothing was changed: send it again.") from None
