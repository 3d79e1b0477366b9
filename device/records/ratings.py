"""OpenSkill's Plackett-Luce rating (Weng and Lin, 2011) with its default constants, for one player a side.

The `openskill` package takes over 0.5 s over 10,000 games, and standings for any dates must take 0.2 s. So this is its
update in a form that needs one pass over a game, and a test holds the two together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, sqrt

MU, SIGMA = 25.0, 25 / 3  # What is believed of a new player's skill: its mean and standard deviation.
LUCK = (25 / 6) ** 2  # The variance of one performance.
DRIFT = (25 / 300) ** 2  # Added to a player's variance at each game, since skill changes.
LEAST_SHRINKAGE = 0.0001


@dataclass(slots=True)
class Skill:
    mu: float = MU
    variance: float = SIGMA**2

    @property
    def rating(self) -> float:
        """A skill that they almost surely have. It starts at 0, so one lucky game tops no table."""
        return self.mu - 3 * sqrt(self.variance)


def rate(skills: Sequence[Skill], places: Sequence[int]) -> None:
    """Updates the players of one game. They are given in finishing order, and those who tied have the same place."""
    spread = 0.0
    for skill in skills:
        skill.variance += DRIFT
        spread += skill.variance + LUCK
    scale = sqrt(spread)
    strengths = [exp(skill.mu / scale) for skill in skills]
    remaining, inverses, inverse_squares, last_place, share = sum(strengths), 0.0, 0.0, 0, 1.0
    for skill, place, strength in zip(skills, places, strengths, strict=True):
        if place != last_place:  # Each place is a contest among all who had not yet finished.
            inverses += 1 / remaining
            inverse_squares += 1 / (remaining * remaining)
            last_place, share = place, 1 / places.count(place)
        remaining -= strength
        expected, weight = strength * inverses, skill.variance / spread
        skill.mu += weight * scale * (share - expected)
        shrinkage = 1 - weight * sqrt(weight) * (expected - strength * strength * inverse_squares)
        skill.variance *= shrinkage if shrinkage > LEAST_SHRINKAGE else LEAST_SHRINKAGE
