"""Standings for a span of dates: by wins, and then by points, so that a child can check them."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from device.core.alphabet import alphabetical
from device.core.names import is_erased, name_key
from device.core.progress import Progress, tracked, unwatched
from device.records.club.ratings import Finish, Skill, rating_of, skills_after
from device.records.club.results import game_called
from device.records.club.seasons import Dates, chosen_dates
from device.records.log import checksums
from device.records.log.database import transaction

MOST_STEPS = 100  # In one player's line on a chart.
FINISHES = """
SELECT games.id, started, place, player FROM games CROSS JOIN seats ON seats.game = games.id
WHERE source IN ('play', 'entered') AND NOT struck AND place IS NOT NULL
    AND started BETWEEN :since AND :until AND (:game IS NULL OR games.game = :game)
ORDER BY games.id
"""


class _Game(NamedTuple):
    """These sort by the date of play. Games entered for one day share a time, so they go by who finished where."""

    started: str
    finishers: tuple[tuple[int, str, int], ...]  # The place, name key and id of each, the winners first.
    number: int

    @property
    def finish(self) -> Finish:
        places, _, players = zip(*self.finishers, strict=True)
        return Finish(players, places)


@dataclass(slots=True)
class _Entrant:
    wins: int = 0
    points: int = 0
    turns: list[int] = field(default_factory=list)  # Of their games, in the order of play.
    skills: list[Skill] = field(default_factory=list)  # After each of those.


class Standings:
    def __init__(
        self, db: sqlite3.Connection, dates: Dates, game: str | None = None, progress: Progress = unwatched
    ) -> None:
        """Only games with a result count. With no `game`, all kinds count together."""
        self.dates, self.game, self._progress = dates, game, progress
        with transaction(db):
            checksums.verify(db, (*checksums.RESULTS, "players"))
            self._names: dict[int, str] = dict(db.execute("SELECT id, name FROM players").fetchall())
            self._games = self._finished(db)
        self._entrants = defaultdict[int, _Entrant](_Entrant)
        finishes = [played.finish for played in tracked(self._games, progress)]
        for turn, skills in enumerate(tracked(skills_after(finishes, progress), progress)):
            self._count(turn, finishes[turn], skills)
        shown = [(player, entrant) for player, entrant in self._entrants.items() if not is_erased(self._names[player])]
        self._ranked = sorted(
            shown, key=lambda pair: (-pair[1].wins, -pair[1].points, alphabetical(self._names[pair[0]]))
        )

    @classmethod
    def chosen(
        cls,
        db: sqlite3.Connection,
        since: str | None,
        until: str | None,
        season: str | None,
        game: str | None,
        progress: Progress = unwatched,
    ) -> "Standings":
        """From what a user typed."""
        if game and not db.execute("SELECT 1 FROM games WHERE game = ?", (game,)).fetchone():
            game = game_called(game).name
        return cls(db, chosen_dates(db, season, since, until), game or None, progress)

    def _finished(self, db: sqlite3.Connection) -> list[_Game]:
        (since, until), keys = self.dates.bounds, {player: name_key(name) for player, name in self._names.items()}
        rows = db.execute(FINISHES, {"since": since, "until": until, "game": self.game})
        rows.row_factory = None  # Plain tuples are quicker.
        games = (
            _Game(started, tuple(sorted([(place, keys[player], player) for _, _, place, player in seats])), number)
            for (number, started), seats in groupby(rows, itemgetter(0, 1))
        )
        return sorted(game for game in games if len(game.finishers) > 1)

    def _count(self, turn: int, finish: Finish, skills: tuple[Skill, ...]) -> None:
        players, places = finish
        for player, place, skill in zip(players, places, skills, strict=True):
            entrant = self._entrants[player]
            entrant.wins += place == 1
            entrant.points += len(places) - bisect_right(places, place)
            entrant.turns.append(turn)
            entrant.skills.append(skill)

    @property
    def games(self) -> int:
        return len(self._games)

    def table(self) -> list[dict[str, Any]]:
        """Those with the same wins and points share a rank."""
        ranks: dict[tuple[int, int], int] = {}
        return [
            {
                "rank": ranks.setdefault((entrant.wins, entrant.points), line),
                "name": self._names[player],
                "player": player,
                "games": len(entrant.turns),
                "wins": entrant.wins,
                "points": entrant.points,
                "rating": rating_of(entrant.skills[-1]),
            }
            for line, (player, entrant) in enumerate(self._ranked, 1)
        ]

    def progress(self, only: int | None = None, first: int | None = None) -> list[dict[str, Any]]:
        """Each player's rating after their games, thinned evenly but always ending with the latest."""
        day_of = cache(lambda turn: datetime.fromisoformat(self._games[turn].started).astimezone().date().isoformat())
        return [
            {"name": self._names[player], "player": player, "points": self._chart(entrant, day_of)}
            for player, entrant in tracked(self._ranked[:first], self._progress)
            if only in (None, player)
        ]

    def _chart(self, entrant: _Entrant, day_of: Callable[[int], str]) -> list[dict[str, Any]]:
        every = (len(entrant.turns) - 1) // MOST_STEPS + 1
        return [
            {"game": self._games[turn].number, "turn": turn + 1, "date": day_of(turn), "rating": rating_of(skill)}
            for turn, skill in zip(entrant.turns[::-every], entrant.skills[::-every], strict=True)
        ][::-1]
