"""An event's points table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

WIN = 12  # At a table of any size, shares of this are whole numbers or tenths.


@dataclass(frozen=True)
class Played:
    """A heat or a final, as the log now has it."""

    game: int
    places: Mapping[str, int]  # By name.

    @property
    def winners(self) -> list[str]:
        return [name for name, place in self.places.items() if place == 1]

    def lead(self, name: str, over: str) -> int:
        """1 if they finished ahead, -1 if behind, and 0 if level or either did not play."""
        ours, theirs = self.places.get(name), self.places.get(over)
        return (ours < theirs) - (ours > theirs) if ours and theirs else 0

    def points(self, name: str) -> Fraction:
        """By the share of the others that they beat, and half for a tie. So the average is the same at every table."""
        others = len(self.places) - 1
        return Fraction(WIN * (others + sum(self.lead(name, other) for other in self.places)), 2 * others)


class TieBreak(StrEnum):
    WINS = "wins"
    HEAD_TO_HEAD = "head-to-head"
    LOT = "lot"


@dataclass
class Score:
    name: str
    heats: Sequence[Played]  # Those that count for them.
    points: Fraction = field(init=False)
    wins: int = field(init=False)
    head_to_head: int = 0  # Against those with the same points and wins.
    rank: int = 0

    def __post_init__(self) -> None:
        self.points = sum((heat.points(self.name) for heat in self.heats), Fraction())
        self.wins = sum(self.name in heat.winners for heat in self.heats)

    @property
    def merit(self) -> tuple[Fraction, int, int]:
        return self.points, self.wins, self.head_to_head

    def tie_break(self, other: "Score") -> TieBreak | None:
        """What orders the two, if their points do not."""
        if self.points != other.points:
            return None
        if self.wins != other.wins:
            return TieBreak.WINS
        return TieBreak.HEAD_TO_HEAD if self.head_to_head != other.head_to_head else TieBreak.LOT


def points_table(names: Sequence[str], heats: Sequence[Played], games_each: int) -> list[Score]:
    """The best first. `names` are in the order of the lot, which those who share a rank keep."""
    scores = [Score(name, [heat for heat in heats if name in heat.places][:games_each]) for name in names]
    for score in scores:
        level = [other.name for other in scores if (other.points, other.wins) == (score.points, score.wins)]
        score.head_to_head = sum(heat.lead(score.name, other) for heat in score.heats for other in level)
    for score in scores:
        score.rank = 1 + sum(other.merit > score.merit for other in scores)
    return sorted(scores, key=lambda score: score.rank)
