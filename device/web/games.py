"""Routes for one game and its photo finishes, from memory if it is on the table and otherwise from the log."""

from dataclasses import dataclass
from typing import Any

from starlette.requests import Request as Call
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app.board import LiveGame
from device.app.evidence import Still
from device.core.events import Event
from device.core.rulings import Outcome, Ruling, Verdict
from device.core.time import SECOND
from device.records import story
from device.records.scorecard import in_ms, scorecard
from device.records.store import LoggedGame, NotFound, open_log
from device.web.finish import photo_finish
from device.web.site import ANSWER_S, Site


@dataclass(frozen=True)
class _Found:
    game: LoggedGame
    lines: list[Event | Ruling]
    story: story.Story
    live: LiveGame | None


class Games:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.routes = [
            Route("/games/{game}", self.game),
            Route("/games/{game}/verdicts/{number:int}", self.finish),
            Route("/games/{game}/verdicts/{number:int}/picture.jpg", self.picture),
        ]

    def _find(self, call: Call) -> _Found:
        name, board, live = call.path_params["game"], self._site.board, self._site.board.live
        if live and (name == "live" or (name == str(live.id) and board.state["game"])):
            lines = live.lines[:]
            game = LoggedGame(live.id or 0, live.name, board.source, live.deck, live.setup, started=live.started)
            return _Found(game.after(lines), lines, story.Story().follow(lines), live)
        if not (name.isascii() and name.isdecimal()):
            raise NotFound("There is no such game: choose one from the records.")
        with open_log(self._site.records.log) as log:
            game, lines = log.game(int(name[:20])), log.lines(int(name[:20]))
        return _Found(game, lines, story.Story().follow(lines), live if live and live.id == game.id else None)

    def game(self, call: Call) -> Response:
        found = self._find(call)
        game, setup = found.game, found.game.setup
        dealt = [(0, (setup.cards // len(setup.players),) * len(setup.players))] if game.deck else []
        return JSONResponse(
            {
                "id": game.id or None,
                "started": game.started.isoformat(),
                "rules": game.name,
                "source": game.source,
                "deck": game.deck,
                "length_s": round(game.length_ns / SECOND, 1),
                "winners": game.winners,
                "players": [{"seat": seat, "name": setup.player(seat).name} for seat in setup.seats],
                "counts": [
                    {"time_ms": in_ms(at_ns), "draw_cards": cards} for at_ns, cards in dealt + found.story.counts
                ],
                "verdicts": [scorecard(setup, its) for its in found.story.calls.values()],
            }
        )

    def finish(self, call: Call) -> Response:
        found, number = self._find(call), call.path_params["number"]
        if (verdict := found.story.calls.get(number)) is None:
            raise NotFound("That game has no such verdict: choose one from its list.")
        picture: dict[str, Any] | None = None
        if (still := self._still(found, number)) and isinstance(verdict.now, Verdict):
            won = verdict.now.spots if verdict.now.outcome in (Outcome.WIN, Outcome.TIE) else ()
            # A card's number means something only while its game is on the table.
            nameable = found.live and number in found.live.stills and self._site.board.state["game"]
            piles = [
                pile | {"marked": pile["spot"] in won, "card": pile["card"] if nameable else None}
                for pile in still.notes["piles"]
            ]
            url = f"/api/v1/games/{found.game.id}/verdicts/{number}/picture.jpg"
            picture = still.notes | {"url": url, "piles": piles}
        return JSONResponse(photo_finish(found.game.setup, found.lines, found.story, verdict) | {"picture": picture})

    def picture(self, call: Call) -> Response:
        if (still := self._still(self._find(call), call.path_params["number"])) is None:
            raise NotFound("That verdict has no picture: old ones are removed to make room.")
        return Response(still.jpeg, media_type="image/jpeg")

    def _still(self, found: _Found, number: int) -> Still | None:
        if found.live and (still := found.live.stills.get(number)):
            return still.result(ANSWER_S)
        stored = self._site.records.pictures.load(found.game.id, number)
        return stored and Still(*stored)
