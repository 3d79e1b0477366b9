"""Ratings by OpenSkill. They take most of the standings' time, so those of the games before a change are kept."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import eq
from threading import Lock
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from device.core.progress import Progress, tracked

MODEL = BradleyTerryFull()  # Plackett-Luce, OpenSkill's usual one, can rate third place above two who share first.
FIRST_RATING, RATING_SCALE = 1000, 10
RUNS_REMEMBERED = 3  # Screens may be open on different seasons. A run takes about 0.7 kB a game.

Skill = tuple[float, float]  # OpenSkill's mu and sigma.
Teams = list[list[BradleyTerryFullRating]]
NEWCOMER: Skill = MODEL.mu, MODEL.sigma


class Finish(NamedTuple):
    """A game's result, the winners first."""

    players: tuple[int, ...]
    places: tuple[int, ...]


def rating_of(skill: Skill) -> int:
    """A skill that they almost surely have, so that one lucky game counts for little."""
    return max(0, round(FIRST_RATING + RATING_SCALE * MODEL.rating(*skill).ordinal()))


class _Table(Teams):
    """Teams of one, used again for each game of their size.

    Each new rating draws a random id, and `rate` copies them all. That would take twice as long as the rating itself.
    """

    def __init__(self, players: int) -> None:
        super().__init__([MODEL.rating()] for _ in range(players))
        self._copy = [[MODEL.rating()] for _ in range(players)]

    def __deepcopy__(self, _: object) -> Teams:
        for (original,), (copy,) in zip(self, self._copy, strict=True):
            copy.mu, copy.sigma = original.mu, original.sigma
        return self._copy

    def rate(self, skills: Sequence[Skill], places: Sequence[int]) -> tuple[Skill, ...]:
        for (player,), skill in zip(self, skills, strict=True):
            player.mu, player.sigma = skill
        tied = len(set(places)) < len(places)  # Otherwise their order says it all.
        rated = MODEL.rate(self, ranks=list(map(float, places)) if tied else None)
        return tuple([(player.mu, player.sigma) for (player,) in rated])


@dataclass(eq=False)
class _Run:
    games: Sequence[Finish]
    skills: list[tuple[Skill, ...]]

    def shared_with(self, games: Sequence[Finish]) -> int:
        return sum(takewhile(bool, map(eq, self.games, games)))


_runs = deque[_Run](maxlen=RUNS_REMEMBERED)
_rating = Lock()  # Screens that ask together would otherwise each do the work.


def skills_after(games: Sequence[Finish], progress: Progress) -> list[tuple[Skill, ...]]:
    """For each game, the skills that it left its players with."""
    with _rating:
        closest = max(_runs, key=lambda run: run.shared_with(games), default=_Run([], []))
        skills = closest.skills[: closest.shared_with(games)]
        if len(skills) < len(games):
            if _runs and len(skills) == len(closest.games):  # The new run has all of it.
                _runs.remove(closest)
            _rate_the_rest(games, skills, progress)
            _runs.append(_Run(games, skills))
        return skills


def _rate_the_rest(games: Sequence[Finish], skills: list[tuple[Skill, ...]], progress: Progress) -> None:
    latest, table_for = defaultdict[int, Skill](lambda: NEWCOMER), cache(_Table)
    for game, after in zip(games, skills, strict=False):
        latest.update(zip(game.players, after, strict=True))
    for players, places in tracked(games[len(skills) :], progress):
        skills.append(after := table_for(len(players)).rate([latest[player] for player in players], places))
        latest.update(zip(players, after, strict=True))
