"""A club's event: heats in which everyone has as many games, and then a final. It says who should play next."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from math import ceil

from device.core.names import name_key
from device.games.catalog import BUTTONS_ONLY
from device.games.setup import MIN_PLAYERS
from device.records.club.mixing import in_turn
from device.records.club.points import Played, Score, points_table

MOST_ENTRANTS, MOST_GAMES_EACH = 40, 8  # So that the sheet fits on one page.


@dataclass(frozen=True)
class Call:
    """Those who are to play a heat, or the final."""

    players: tuple[str, ...]
    final: bool = False


@dataclass(frozen=True)
class ClubEvent:
    id: int
    name: str
    day: date
    game: str
    seats: Sequence[int]  # The box's. A smaller table uses the first of them.
    games_each: int
    entrants: Sequence[str]  # In the order of a lot, drawn as each was entered.
    here: frozenset[str]
    heats: Sequence[Played] = ()
    final: Played | None = None
    is_final: Mapping[int, bool] = field(default_factory=dict)  # By game, even one whose result has been taken back.
    call: Call | None = None  # It is stored, so that a late arrival does not change a table that is sitting down.
    ended: bool = False

    @property
    def over(self) -> bool:
        return self.ended or self.final is not None

    @property
    def champions(self) -> list[str]:
        return self.final.winners if self.final else []

    @cached_property
    def table(self) -> list[Score]:
        """With anyone whom a correction has put in a heat."""
        names = dict.fromkeys([*self.entrants, *(name for heat in self.heats for name in heat.places)])
        return points_table(list(names), self.heats, self.games_each)

    @property
    def contenders(self) -> list[Score]:
        return [score for score in self.table if score.name in self.here]

    @property
    def places_in_final(self) -> int:
        """The better half, if the table seats them."""
        return min(len(self.seats), max(MIN_PLAYERS, ceil(len(self.here) / 2)))

    @cached_property
    def _games(self) -> dict[str, int]:
        """How many heats each who is here has played."""
        games = Counter(name for heat in self.heats for name in heat.places)
        return {name: games[name] for name in self.entrants if name in self.here}

    def _owed(self, name: str) -> int:
        return max(0, self.games_each - self._games[name])

    @property
    def heats_left(self) -> int:
        owed = list(map(self._owed, self._games))
        return max([ceil(sum(owed) / len(self.seats)), *owed])

    def queue(self) -> list[str]:
        """Those who are owed a heat, in the order of their turns."""
        return [name for name in self._in_turn() if self._owed(name)]

    def _table_size(self) -> int:
        """The games that are owed are spread evenly over the heats that are left, so nobody is left on their own."""
        return max(MIN_PLAYERS, ceil(sum(map(self._owed, self._games)) / max(1, self.heats_left)))

    def _in_turn(self) -> list[str]:
        return in_turn(self._games, [heat.places for heat in self.heats], self._table_size())

    def draw(self) -> Call | None:
        """If only one is owed a heat, another who has had all theirs makes up the table."""
        if self.over or len(self.here) < MIN_PLAYERS:
            return None
        if self.heats_left:
            chosen = self._in_turn()[: self._table_size()]
        else:
            chosen = [score.name for score in self.contenders[: self.places_in_final]]
        return Call(tuple(name for name in self.entrants if name in chosen), final=not self.heats_left)

    def due(self) -> Call | None:
        """The call that has been made, while it can still be played, or else a new one."""
        call, drawn = self.call, self.draw()
        if not (call and drawn) or call.final or drawn.final:
            return drawn
        can_play = self.here.issuperset(call.players) and MIN_PLAYERS <= len(call.players) <= len(self.seats)
        return call if can_play and len(self.making_up(call)) <= len(self.making_up(drawn)) else drawn

    def making_up(self, call: Call) -> list[str]:
        """Those who play this heat for no points."""
        return [name for name in call.players if not call.final and name in self.here and not self._owed(name)]

    def heat_after_call(self) -> Call | None:
        """Results do not bear on the draw of a heat, so it is known a game ahead."""
        if not self.call or self.call.final:
            return None
        drawn = replace(self, heats=[*self.heats, Played(0, dict.fromkeys(self.call.players, 1))])
        return drawn.draw() if drawn.heats_left else None

    def is_called(self, game: str, players: Iterable[str]) -> bool:
        """Whether such a game is the one that was called. Without a camera, any game is played with buttons only."""
        called = set(map(name_key, self.call.players if self.call else ()))
        return game in (self.game, BUTTONS_ONLY.name) and set(map(name_key, players)) == called

    def part_played_by(self, number: int | None, game: str, players: Iterable[str]) -> str:
        """Of a game on the table: "heat", "final" or "friendly"."""
        if number and number in self.is_final:
            return "final" if self.is_final[number] else "heat"
        if self.call and self.is_called(game, players):
            return "final" if self.call.final else "heat"
        return "friendly"
