"""Standings for a span of dates: by wins, and then by points, so that a child can check them."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from openskill.models import BradleyTerryFull

from device.core.alphabet import alphabetical
from device.core.names import is_erased, name_key
from device.records.club.results import game_called
from device.records.club.seasons import Dates, chosen_dates
from device.records.log import checksums
from device.records.log.database import transaction

MODEL = BradleyTerryFull()  # Plackett-Luce, OpenSkill's usual one, can rate third place above two who share first.
FIRST_RATING, RATING_SCALE = 1000, 10
GAMES_REMEMBERED = 15_000  # About 1 kB each.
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
    finishers: list[tuple[int, str, int]]  # The place, name key and id of each, the winners first.
    number: int


class _Skill(NamedTuple):
    mu: float = MODEL.mu
    sigma: float = MODEL.sigma

    @property
    def rating(self) -> int:
        """A skill that they almost surely have, so that one lucky game counts for little."""
        return max(0, round(FIRST_RATING + RATING_SCALE * MODEL.rating(*self).ordinal()))


@dataclass(slots=True)
class _Entrant:
    skill: _Skill = field(default_factory=_Skill)
    wins: int = 0
    points: int = 0
    steps: list[tuple[int, _Skill]] = field(default_factory=list)  # After each game, by its turn.


@lru_cache(GAMES_REMEMBERED)
def _after_game(skills: tuple[_Skill, ...], places: tuple[int, ...]) -> list[_Skill]:
    """Remembered, since the page asks for the standings again at every change, and rating takes most of the time."""
    rated = MODEL.rate([[MODEL.rating(*skill)] for skill in skills], ranks=list(map(float, places)))
    return [_Skill(player.mu, player.sigma) for (player,) in rated]


class Standings:
    def __init__(self, db: sqlite3.Connection, dates: Dates, game: str | None = None) -> None:
        """Only games with a result count. With no `game`, all kinds count together."""
        self.dates, self.game = dates, game
        since, until = dates.bounds
        with transaction(db):
            checksums.verify(db, (*checksums.RESULTS, "players"))
            self._names: dict[int, str] = dict(db.execute("SELECT id, name FROM players").fetchall())
            rows = db.execute(FINISHES, {"since": since, "until": until, "game": game}).fetchall()
        keys = {player: name_key(name) for player, name in self._names.items()}
        games = (
            _Game(started, sorted((place, keys[player], player) for _, _, place, player in seats), number)
            for (number, started), seats in groupby(rows, itemgetter(0, 1))
        )
        self._games = sorted(game for game in games if len(game.finishers) > 1)
        self._entrants = defaultdict[int, _Entrant](_Entrant)
        for turn, played in enumerate(self._games):
            self._count(turn, played)
        shown = [(player, entrant) for player, entrant in self._entrants.items() if not is_erased(self._names[player])]
        self._ranked = sorted(
            shown, key=lambda pair: (-pair[1].wins, -pair[1].points, alphabetical(self._names[pair[0]]))
        )

    @classmethod
    def chosen(
        cls, db: sqlite3.Connection, since: str | None, until: str | None, season: str | None, game: str | None
    ) -> "Standings":
        """From what a user typed."""
        if game and not db.execute("SELECT 1 FROM games WHERE game = ?", (game,)).fetchone():
            game = game_called(game).name
        return cls(db, chosen_dates(db, season, since, until), game or None)

    def _count(self, turn: int, game: _Game) -> None:
        places = tuple(place for place, _, _ in game.finishers)
        entrants = [self._entrants[player] for _, _, player in game.finishers]
        skills = _after_game(tuple(entrant.skill for entrant in entrants), places)
        for entrant, place, skill in zip(entrants, places, skills, strict=True):
            entrant.skill = skill
            entrant.wins += place == 1
            entrant.points += sum(other > place for other in places)
            entrant.steps.append((turn, skill))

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
                "games": len(entrant.steps),
                "wins": entrant.wins,
                "points": entrant.points,
                "rating": entrant.skill.rating,
            }
            for line, (player, entrant) in enumerate(self._ranked, 1)
        ]

    def progress(self, only: int | None = None) -> list[dict[str, Any]]:
        """Each player's rating after their games, thinned evenly but always ending with the latest."""
        return [
            {"name": self._names[player], "player": player, "points": self._chart(entrant)}
            for player, entrant in self._ranked
            if only in (None, player)
        ]

    def _chart(self, entrant: _Entrant) -> list[dict[str, Any]]:
        every = (len(entrant.steps) - 1) // MOST_STEPS + 1
        return [
            {
                "game": self._games[turn].number,
                "turn": turn + 1,
                "date": datetime.fromisoformat(self._games[turn].started).astimezone().date().isoformat(),
                "rating": skill.rating,
            }
            for turn, skill in entrant.steps[::-every][::-1]
        ]
