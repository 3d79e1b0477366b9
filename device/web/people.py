"""Routes for the roster: people, their recorded names, merging, whose turn it is, and suggested head starts."""

from collections.abc import Iterable
from statistics import median
from typing import Any

from pydantic import Base64Bytes
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from device.app.requests import Body, ChangeBetweenGames, Erase
from device.core.alphabet import alphabetical
from device.core.errors import Conflict, InputError
from device.core.names import name_key
from device.records.club import head_starts
from device.records.club.people import People, erased
from device.records.club.rota import rota
from device.records.errors import NotFound
from device.records.log import players
from device.records.log.store import open_log
from device.settings.config import Person
from device.settings.home import recorded_names_folder
from device.speech import waves
from device.speech.names import can_say
from device.speech.recorded_names import clip_from
from device.web.changes import NoBody, changing
from device.web.replies import COMPRESSED
from device.web.site import Site


class _Person(Body):
    """What is left out stays as it is, so none of these defaults is ever used."""

    name: str = ""
    said_as: str | None = None
    head_start_ms: int = 0
    needs_callout: bool = True
    away: bool = False


class _Recording(Body):
    audio: Base64Bytes


class _Merge(Body):
    name: str
    into: str
    confirm: bool = False


class _Unmerge(Body):
    name: str | None = None


def sayable(person: Person) -> bool:
    return bool(person.recording) or can_say(person.said_as or person.name)


class PeopleRoutes:
    def __init__(self, site: Site) -> None:
        self._site, self._people = site, People(site.log, site.settings)
        self.routes = [
            Route("/people", self.everyone, middleware=COMPRESSED),
            changing(site, "POST", "/people", _Person, self.add),
            changing(site, "PATCH", "/people", _Person, self.change),
            changing(site, "DELETE", "/people", NoBody, self.erase, when=Erase),
            Route("/people/recording", self.recording),
            changing(site, "PUT", "/people/recording", _Recording, self.record),
            changing(site, "DELETE", "/people/recording", NoBody, self.remove_recording),
            changing(site, "POST", "/merges", _Merge, self.merge, when=ChangeBetweenGames),
            changing(site, "POST", "/merges/{merge:int}/undo", _Unmerge, self.unmerge),
            Route("/rota", self.rota, middleware=COMPRESSED),
            Route("/head-starts", self.head_starts),
        ]

    def _described(self, people: Iterable[Person]) -> list[dict[str, Any]]:
        seats = {name_key(name): seat for seat, name in self._site.settings.config.names.items()}
        with open_log(self._site.log.path) as log:
            ids = {name_key(name): player for player, name in players.regulars(log.db).items()}
        return [
            person.model_dump(exclude={"recording"})
            | {
                "player": ids.get(name_key(person.name)),
                "seat": seats.get(name_key(person.name)),
                "recorded": bool(person.recording),
                "sayable": sayable(person),
            }
            for person in people
        ]

    def _one(self, name: str) -> dict[str, Any]:
        return self._described([self._people.named(name)])[0]

    def _person(self, request: Request) -> Person:
        return self._people.named(request.query_params.get("name", ""))

    def _between_games(self) -> None:
        if self._site.state.session:
            raise Conflict("That cannot be done while a game is on the table: finish it, and go back to the lobby.")

    def everyone(self, _: Request) -> Response:
        with open_log(self._site.log.path) as log:
            merges = [{"id": its.id, "name": its.name, "into": its.kept_name} for its in players.merges(log.db)]
        people = sorted(self._people.everyone().values(), key=lambda person: alphabetical(person.name))
        return JSONResponse({"people": self._described(people), "merges": merges})

    def add(self, _: Request, body: _Person) -> dict[str, Any]:
        self._people.add(body.name, body.model_dump(exclude_unset=True, exclude={"name"}))
        return self._one(body.name)

    def change(self, request: Request, body: _Person) -> dict[str, Any]:
        name = self._person(request).name
        # The exact spelling tells apart two in an old log whose names differ only in case.
        self._people.change(request.query_params["name"] if body.name else name, body.model_dump(exclude_unset=True))
        return self._one(body.name or name)

    def erase(self, request: Request, _: NoBody) -> dict[str, Any]:
        self._between_games()
        with self._site.state.work.doing("erase") as work:
            left = self._people.erase(request.query_params.get("name", ""), work.progress, self._site.pairings)
            self._site.changed("pairings")
            work.succeed(erased(left), left)
        return {"left": left}

    def recording(self, request: Request) -> Response:
        file = self._person(request).recording
        if not (file and (path := recorded_names_folder() / file).is_file()):
            raise NotFound("There is no recording of that name: make one first.")
        return FileResponse(path, media_type="audio/ogg")

    def record(self, request: Request, body: _Recording) -> dict[str, Any]:
        if self._site.settings.path is None:
            raise Conflict("The demo keeps no recordings: make one at a real table.")
        name, clip = self._person(request).name, clip_from(body.audio)
        self._people.set_recording(name, waves.as_ogg(clip))
        return self._one(name)

    def remove_recording(self, request: Request, _: NoBody) -> dict[str, Any]:
        self._people.set_recording(name := self._person(request).name, None)
        return self._one(name)

    def merge(self, _: Request, body: _Merge) -> dict[str, Any]:
        self._between_games()
        if body.confirm:
            return {"merged": True, "id": self._people.merge(body.name, body.into)}
        games = self._people.games_to_merge(body.name, body.into)
        gone, kept = self._people.named(body.name).name, self._people.named(body.into).name
        moved = f"{kept} gets the {games} game{'s' * (games != 1)} played as {gone}, and " if games else ""
        question = f"Are {gone} and {kept} one person? If so, {moved}{gone} leaves the list. You can undo this."
        return {"merged": False, "question": question}

    def unmerge(self, request: Request, body: _Unmerge) -> dict[str, Any]:
        return self._one(self._people.unmerge(request.path_params["merge"], body.name))

    def _seats(self, request: Request) -> list[int]:
        known = {str(seat): seat for seat in self._site.settings.config.seat_numbers}
        wanted = set(request.query_params.getlist("seat") or known)
        if len(wanted) < 2 or not wanted <= known.keys():
            raise InputError(f"Give two or more seats, each from 1 to {len(known)}.")
        return sorted(known[seat] for seat in wanted)

    def rota(self, request: Request) -> Response:
        with open_log(self._site.log.path) as log:
            turns = rota(log, self._site.settings.config, self._seats(request))
        chosen = [{"seat": seat, "name": name} for seat, name in turns.next.items()]
        return JSONResponse({"next": chosen, "waiting": turns.waiting, "emptied": turns.emptied})

    def head_starts(self, request: Request) -> Response:
        config, seats = self._site.settings.config, self._seats(request)
        with open_log(self._site.log.path) as log:
            table = [head_starts.reactions(log, config.names[seat], self._site.state.game.name) for seat in seats]
        slaps_ms = [[its.ms for its in reactions if its.slapped] for reactions in table]
        rows = [
            {
                "seat": seat,
                "name": config.names[seat],
                "slaps": len(times_ms),
                "reaction_ms": round(median(times_ms), 1) if times_ms else None,
                "head_start_ms": config.player(seat).head_start_ms,
                "suggested_ms": suggested_ms,
            }
            for seat, times_ms, suggested_ms in zip(seats, slaps_ms, head_starts.suggest(table), strict=True)
        ]
        return JSONResponse({"seats": rows})
