"""How like one another a deck's taught pictures are. That says how closely a card has to match one."""

import math
from collections.abc import Sequence

import numpy as np

from vision.reading.matcher import Matcher
from vision.reading.namer import Namer

# What is added to the matcher's log-odds, by how like a face its nearest taught neighbour is. Most cards on a table are
# taught, but where faces differ in very little, so may one that is not.
BY_NEIGHBOUR = (5.0, 9.0), (4.6, 2.0)
BY_ITS_DECK = 2.0  # In a deck with near twins, any face may have an untaught one, almost as near as theirs.
NO_NEIGHBOUR = -9.0
NO_DIFFERENCE = 0.2  # Pictures pass for one another if no place is this likely to differ.
SAME_LIKENESS, SAME_TINT = 18.0, 0.045  # What two photos of one card keep within.
CLOSE = 2.5  # The likeness at which a neighbour may pass the matcher.
AT_ONCE = 8  # Pictures that are compared with the whole deck in one product.
MOST_TRIED = 24  # With fewer, one face that only just passes can decide for its whole deck.


class Resemblances:
    def __init__(self, namer: Namer, matcher: Matcher, meanings: Sequence[str]) -> None:
        """`meanings` has one for each pose."""
        self._namer, self._matcher, self._meanings = namer, matcher, np.unique(meanings, return_inverse=True)[1]
        upright = range(0, len(meanings), 2)
        batches = (upright[start : start + AT_ONCE] for start in range(0, len(upright), AT_ONCE))
        neighbours = [neighbour for poses in batches for neighbour in self._neighbours(poses)]
        self.nearest = nearest = np.array([likeness for _, likeness in neighbours])
        self._allowances = np.interp(np.maximum(nearest, np.percentile(nearest, 90) - BY_ITS_DECK), *BY_NEIGHBOUR)
        # A camera can tint black more than dark inks differ, so other decks are better read without their tints.
        self.dark_inks = self._most_differ_by_tint_alone(neighbours)

    def allowance(self, pose: int) -> float:
        return float(self._allowances[pose // 2])

    def unmistakable(self, pose: int) -> bool:
        """Whether it is far from every other face, in a deck with no near twins."""
        return self.allowance(pose) >= BY_NEIGHBOUR[1][0] and not self.dark_inks

    def same_print(self, pose: int, other: int) -> bool:
        alike = self._namer.compare_taught([pose], [other]).item() > SAME_LIKENESS
        return bool(alike) and self._passes_for(pose, other) and self._same_tint(pose, other)

    def _neighbours(self, poses: Sequence[int]) -> list[tuple[int, float]]:
        """For each, the pose of another meaning that is most like it, and how like."""
        differing = self._meanings != self._meanings[list(poses), None]
        likenesses = np.where(differing, self._namer.compare_taught(poses), -np.inf)
        return [(int(likeness.argmax()), max(float(likeness.max()), NO_NEIGHBOUR)) for likeness in likenesses]

    def _most_differ_by_tint_alone(self, neighbours: Sequence[tuple[int, float]]) -> bool:
        tried = list(enumerate(neighbours))[:: math.ceil(len(neighbours) / MOST_TRIED)]
        close = [(2 * picture, other) for picture, (other, likeness) in tried if likeness > CLOSE]
        if 2 * len(close) <= len(tried):
            return False
        return 2 * sum(self._passes_for(*pair) and not self._same_tint(*pair) for pair in close) > len(tried)

    def _passes_for(self, pose: int, other: int) -> bool:
        return bool(self._matcher.where_differing(pose, other).max() < NO_DIFFERENCE)

    def _same_tint(self, pose: int, other: int) -> bool:
        return math.dist(self._matcher.ink(pose).tint, self._matcher.ink(other).tint) < SAME_TINT
