"""What goes wrong in rough play, and how often. The rates are assumed: no real game has been counted."""

from enum import Enum, auto
from random import Random


class Mishap(Enum):
    LATE_FLIP = auto()
    MISSED_FLIP = auto()
    TWO_CARDS = auto()
    FACE_DOWN = auto()
    HALF_OFF = auto()
    BETWEEN_PILES = auto()
    WRONG_PILES = auto()
    NO_PILES = auto()
    UNPAID = auto()
    MASHING = auto()
    SWEPT = auto()
    SPILLED = auto()
    SLEEVE = auto()
    LIGHT = auto()
    NUDGE = auto()
    HOLDING = auto()
    BLIND_SLAP = auto()
    UNSURE_AT_FIRST = auto()
    UNSURE_FOR_GOOD = auto()
    HAND_MISSED = auto()
    READING_MISSED = auto()
    VISIT_MISSED = auto()
    MISREAD = auto()
    LONG_HAND = auto()
    COPIED_SLAP = auto()


# A game has about 50 rounds and 200 flips, so even the rarest misbehaviour comes up every four or five games.
RATES = {
    # For each flip.
    Mishap.LATE_FLIP: 0.02,
    Mishap.MISSED_FLIP: 0.005,
    Mishap.TWO_CARDS: 0.0025,
    Mishap.FACE_DOWN: 0.0025,
    Mishap.HALF_OFF: 0.01,
    Mishap.BETWEEN_PILES: 0.0025,
    # For each win, each penalty or Splat, and each claim.
    Mishap.WRONG_PILES: 0.025,
    Mishap.NO_PILES: 0.025,
    Mishap.UNPAID: 0.1,
    Mishap.MASHING: 0.05,
    # For each round.
    Mishap.SWEPT: 0.005,
    Mishap.SPILLED: 0.005,
    Mishap.SLEEVE: 0.015,
    Mishap.LIGHT: 0.01,
    Mishap.NUDGE: 0.01,
    Mishap.HOLDING: 0.015,
    Mishap.BLIND_SLAP: 0.04,
    # For each visit to a pile, where there are no pictures to make faults of their own.
    Mishap.UNSURE_AT_FIRST: 0.02,
    Mishap.UNSURE_FOR_GOOD: 0.002,
    Mishap.HAND_MISSED: 0.01,
    Mishap.READING_MISSED: 0.001,
    Mishap.VISIT_MISSED: 0.0005,
}


# What rendered games and video of real hands add to that. The first three are for each card, and the last is for each
# player who sees a wrong slap.
HARDER = {Mishap.VISIT_MISSED: 0.002, Mishap.MISREAD: 0.001, Mishap.LONG_HAND: 0.1, Mishap.COPIED_SLAP: 0.3}


def scaled(rates: dict[Mishap, float], harder: bool, roughness: float) -> dict[Mishap, float]:
    return {mishap: rate * roughness for mishap, rate in (rates | HARDER if harder else rates).items()}


class Luck:
    def __init__(self, rng: Random, rates: dict[Mishap, float]) -> None:
        self._rng, self.rates = rng, rates
        self.struck: list[tuple[int, Mishap]] = []

    def strikes(self, mishap: Mishap, at_ns: int) -> bool:
        if struck := mishap in self.rates and self._rng.random() < self.rates[mishap]:
            self.struck.append((at_ns, mishap))
        return struck
