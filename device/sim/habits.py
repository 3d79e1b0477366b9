"""How untidily one table plays. The ranges take in what video of real tables shows."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Habits:
    spread: float  # Of where cards land, in card lengths,
    twist: float  # and of their angle, in radians.
    beside: float  # The chance that a card lands beside its pile,
    rests: float  # that the hand which laid it stays there,
    slaps: float  # and that a player slaps a pile as well as their button.


def any_habits(rng: Random) -> Habits:
    return Habits(
        spread=rng.uniform(0.06, 0.18),
        twist=rng.uniform(0.25, 0.7),
        beside=rng.uniform(0, 0.1),
        rests=rng.uniform(0, 0.3),
        slaps=rng.choice([0, rng.random()]),
    )
