"""Routes for one game and its photo finishes, from memory if it is on the table and otherwise from the log."""

from dataclasses import dataclass
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.evidence import Still
from device.app.session import GameSession
from device.core.events import Event
from device.core.rulings import Ruling, Verdict
from device.core.time import SECOND
from device.games.catalog import GAMES
from device.records.club.results import revision_of
from device.records.errors import NotFound
from device.records.export.verdict_json import in_ms, verdict_json
from device.records.log.history import Counts, VerdictHistory
from device.records.log.store import LoggedGame, open_log
from device.referee.referee import referee_for
from device.web.finish import photo_finish, spots_won
from device.web.replies import COMPRESSED
from device.web.site import ANSWER_S, Site


@dataclass(frozen=True)
class _Found:
    game: LoggedGame
    lines: list[Event | Ruling]
    history: VerdictHistory
    live: GameSession | None


def game_json(game: LoggedGame, history: VerdictHistory) -> dict[str, Any]:
    setup = game.setup
    counts = history.counts
    if setup.game in GAMES and (game.deck or counts):
        counts = [Counts(0, referee_for(setup).draw_cards, False), *counts]  # As they were dealt.
    return {
        "id": game.id or None,
        "revision": revision_of(game),
        "started": game.started.isoformat(),
        "rules": game.name,
        "source": game.source,
        "deck": game.deck,
        "length_s": round(game.length_ns / SECOND, 1),
        "winners": game.winners,
        "places": game.places,
        "settled": game.settled,
        "struck": game.struck,
        "players": [{"seat": seat, "name": setup.player(seat).name} for seat in setup.seats],
        "counts": [
            {"time_ms": in_ms(its.at_ns), "draw_cards": its.draw_cards, "corrected": its.corrected} for its in counts
        ],
        "verdicts": [verdict_json(setup, its) for its in history.verdicts.values()],
    }


class Games:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.routes = [
            Route("/games/{game}", self.game, middleware=COMPRESSED),
            Route("/games/{game}/verdicts/{number:int}", self.finish),
            Route("/games/{game}/verdicts/{number:int}/picture.jpg", self.picture),
        ]

    def _find(self, request: Request) -> _Found:
        name, state = request.path_params["game"], self._site.state
        live = state.session or state.last_session
        if live and name == "live" and live.record.number and not state.session and not self._site.log.fault:
            name = str(live.record.number)  # It is over, and its record may have been changed since.
        if live and not live.record.dropped and (name == "live" or (name == str(live.record.number) and state.session)):
            history = VerdictHistory().follow(lines := live.record.lines[:])  # A copy, since the game goes on.
            return _Found(live.record.header.after(history), lines, history, live)
        if not (name.isascii() and name.isdecimal()):
            raise NotFound("There is no such game: choose one from the records.")
        with open_log(self._site.log.path) as log:
            game, lines = log.game(int(name[:20])), log.lines(int(name[:20]))
        return _Found(
            game, lines, VerdictHistory().follow(lines), live if live and live.record.number == game.id else None
        )

    def game(self, request: Request) -> Response:
        found = self._find(request)
        return JSONResponse(game_json(found.game, found.history))

    def finish(self, request: Request) -> Response:
        found, number = self._find(request), request.path_params["number"]
        if (verdict := found.history.verdicts.get(number)) is None:
            raise NotFound("That game has no such verdict: choose one from its list.")
        picture: dict[str, Any] | None = None
        if (still := self._still(found, number)) and isinstance(verdict.now, Verdict):
            won = spots_won(verdict)
            # A card's number means something only while its game is on the table.
            nameable = found.live and number in found.live.stills and self._site.state.session is found.live
            piles = [
                pile | {"marked": pile["spot"] in won, "card": pile["card"] if nameable else None}
                for pile in still.notes["piles"]
            ]
            url = f"/api/v1/games/{found.game.id}/verdicts/{number}/picture.jpg"
            picture = still.notes | {"url": url, "piles": piles}
        return JSONResponse(
            photo_finish(found.game.setup, found.lines, found.history.verdicts.values(), verdict) | {"picture": picture}
        )

    def picture(self, request: Request) -> Response:
        if (still := self._still(self._find(request), request.path_params["number"])) is None:
            raise NotFound("That verdict has no picture: old ones are removed to make room.")
        return Response(still.jpeg, media_type="image/jpeg")

    def _still(self, found: _Found, number: int) -> Still | None:
        if found.live and (still := found.live.stills.get(number)):
            return still.result(ANSWER_S)
        stored = self._site.log.pictures.load(found.game.id, number)
        return stored and Still(*stored)
