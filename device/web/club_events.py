"""Routes for a club's events. `/events` is the stream of news, so these are under `/club-events`."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Annotated, Any

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.modes.turns import part_played_in
from device.app.requests import Body, Seat
from device.core.alphabet import alphabetical
from device.core.errors import Conflict, InputError
from device.core.names import MAX_LETTERS, is_erased, name_key, new_name
from device.games.setup import MAX_PLAYERS, MIN_PLAYERS
from device.records.club import event_store
from device.records.club.event import MOST_ENTRANTS, MOST_GAMES_EACH, ClubEvent
from device.records.club.people import People
from device.records.club.points import Played
from device.records.club.results import game_called
from device.records.club.rota import called_by
from device.records.log.store import Log, Source, open_log
from device.settings import roster
from device.settings.config_edit import Fields
from device.web.changes import NoBody, changing
from device.web.site import Site

STALE = "Nothing was changed: this event, or one of its people, was changed on another screen. Look again."
OVER = "Nothing was changed: that event is over. Begin another."

Json = dict[str, Any]
Seats = Annotated[list[Seat], Field(max_length=MAX_PLAYERS)]
GamesEach = Annotated[int, Field(ge=1, le=MOST_GAMES_EACH)]


class _NewEvent(Body):
    name: str
    game: str
    seats: Seats
    games_each: GamesEach
    present: list[str]


class _EventChange(Body):
    revision: str
    name: str | None = None
    seats: Seats | None = None
    games_each: GamesEach | None = None
    present: list[str] | None = None
    ended: bool | None = None


class ClubEventRoutes:
    def __init__(self, site: Site) -> None:
        self._site, self._people = site, People(site.log, site.settings)
        self.routes = [
            Route("/club-events", self.listed),
            changing(site, "POST", "/club-events", _NewEvent, self.begin),
            Route("/club-events/{event:int}", self.one),
            changing(site, "PATCH", "/club-events/{event:int}", _EventChange, self.change),
            changing(site, "DELETE", "/club-events/{event:int}", NoBody, self.delete),
        ]

    def listed(self, _: Request) -> Response:
        with open_log(self._site.log.path) as log:
            events = list(map(dict, event_store.listed(log)))
            latest = (event_store.current(log) or event_store.read(log, events[0]["id"])) if events else None
        limits = {"people": MOST_ENTRANTS, "games_each": MOST_GAMES_EACH}
        return JSONResponse({"events": events, "latest": latest and self._json(latest), "limits": limits})

    def one(self, request: Request) -> Response:
        with open_log(self._site.log.path) as log:
            return JSONResponse(self._json(event_store.read(log, request.path_params["event"])))

    def begin(self, _: Request, body: _NewEvent) -> Json:
        if self._site.state.source is not Source.PLAY:
            raise Conflict("The demo's games do not count, so it holds no events: use a real table.")
        name, game, seats = _checked_name(body.name), game_called(body.game).name, self._checked_seats(body.seats)
        if len(present := self._checked_people(body.present)) < MIN_PLAYERS:
            raise InputError(f"An event needs at least {MIN_PLAYERS} people: tick those who are here.")
        return self._make(lambda log: event_store.begin(log, name, game, seats, body.games_each), present)

    def change(self, request: Request, body: _EventChange) -> Json:
        name = None if body.name is None else _checked_name(body.name)
        seats = None if body.seats is None else self._checked_seats(body.seats)

        def in_log(log: Log) -> int:
            event = event_store.read(log, request.path_params["event"])
            if body.revision != _revision(event):
                raise Conflict(STALE)
            if event.over and (body.model_fields_set - {"revision", "name", "ended"}):
                raise Conflict(OVER)
            if body.ended not in (None, event.ended):
                event_store.set_ended(log, event.id, not event.ended)
            games_each = body.games_each or event.games_each
            event_store.arrange(log, event.id, name or event.name, seats or event.seats, games_each)
            return event.id

        return self._make(in_log, None if body.present is None else self._checked_people(body.present))

    def delete(self, request: Request, _: NoBody) -> Json:
        self._site.log.edit(lambda log: event_store.delete(log, request.path_params["event"]))
        return {}

    def _make(self, change: Callable[[Log], int], present: Sequence[str] | None) -> Json:
        """Those who are `present` are no longer away. A game in play keeps its call, until the loop sees it end."""
        site, session = self._site, self._site.state.session
        between_games = site.state.idle and (session is None or session.is_settled)
        back = [person.name for person in site.settings.config.roster if person.away and person.name in (present or ())]

        def in_settings(fields: Fields) -> None:
            for name in back:
                roster.change_person(fields, name, {"away": False})

        def in_log(log: Log) -> ClubEvent:
            number = change(log)
            if present is not None:
                event_store.set_here(log, number, present)
            if between_games:
                event_store.keep_up(log, config)
            return event_store.read(log, number)

        with site.settings.changing(in_settings) if back else nullcontext(site.settings.config) as config:
            event = site.log.edit(in_log)
        return self._json(event)

    def _checked_seats(self, seats: Sequence[int]) -> list[int]:
        known = self._site.settings.config.seat_numbers
        if len(set(seats)) < MIN_PLAYERS or not set(seats) <= set(known):
            raise InputError(f"An event needs at least {MIN_PLAYERS} of this box's {len(known)} seats: choose again.")
        return sorted(set(seats))

    def _checked_people(self, names: Sequence[str]) -> list[str]:
        self._people.check_known(names)
        if any(map(roster.is_colour, names)):
            raise InputError("A seat's colour cannot be in an event: add that player under their own name.")
        known = self._people.names()
        return [known[key] for key in dict.fromkeys(map(name_key, names))]

    def _json(self, event: ClubEvent) -> Json:
        session, call, then = self._site.state.session, event.call, event.heat_after_call()
        seated = called_by(event, self._site.settings.config).next
        return {
            "id": event.id,
            "revision": _revision(event),
            "name": event.name,
            "day": event.day.isoformat(),
            "game": event.game,
            "seats": event.seats,
            "games_each": event.games_each,
            "over": event.over,
            "heats_left": 0 if event.over else event.heats_left,
            "on_table": part_played_in(event, session) if session and not event.ended else None,
            "call": call
            and {
                "final": call.final,
                "players": [{"seat": seat, "name": name} for seat, name in seated.items()],
                "making_up": event.making_up(call),
            },
            "then": then and then.players,
            "table": _table_json(event),
            "tie": _tie_json(event),
            "heats": list(map(_played_json, event.heats)),
            "final": event.final and _played_json(event.final),
            "champions": event.champions,
        }


def _checked_name(name: str) -> str:
    try:
        return new_name(name)
    except ValueError:
        raise InputError(f"An event's name must be 1 to {MAX_LETTERS} printable characters: choose another.") from None


def _revision(event: ClubEvent) -> str:
    """It changes with whatever a request can set, and not with play, so a form may stay open while a heat ends."""
    facts = event.name, event.seats, event.games_each, sorted(event.here), event.ended
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def _finalists(event: ClubEvent) -> list[str]:
    """Until the final is called, those who would be in it as things stand."""
    if event.final or event.ended or not event.heats:
        return list(event.final.places if event.final else ())
    through, others = event.contenders[: event.places_in_final], event.contenders[event.places_in_final :]
    left_to_the_lot = others[0].rank if others and event.heats_left else None
    return [score.name for score in through if score.rank != left_to_the_lot]


def _table_json(event: ClubEvent) -> list[Json]:
    finalists = _finalists(event)
    shown = (score for score in event.table if not is_erased(score.name) and (score.heats or score.name in event.here))
    return [
        {
            "rank": score.rank,
            "name": score.name,
            "here": score.name in event.here,
            "finalist": score.name in finalists,
            "points": float(score.points),
            "wins": score.wins,
            "scores": [float(heat.points(score.name)) for heat in score.heats],
        }
        for score in sorted(
            shown, key=lambda score: (score.rank, score.name not in finalists, alphabetical(score.name))
        )
    ]


def _tie_json(event: ClubEvent) -> Json | None:
    """How the last place in the final was settled, if points did not settle it."""
    finalists = _finalists(event) if event.final or not event.heats_left else []
    through = [score for score in event.contenders if score.name in finalists]
    others = [score for score in event.contenders if score.name not in finalists]
    if not (through and others and through[-1].rank <= others[0].rank):
        return None
    by = through[-1].tie_break(others[0])
    return {"through": through[-1].name, "by": by} if by else None


def _played_json(played: Played) -> Json:
    return {"game": played.game, "places": [{"name": name, "place": place} for name, place in played.places.items()]}
