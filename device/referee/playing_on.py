"""Telling play that goes on after a result from the table being cleared."""

from device.core.time import MS, SECOND
from device.games.setup import MIDDLE, Setup
from device.tracking.evidence import Evidence, Visit

NEW_FACES_NS = 3 * SECOND  # Two new faces within this time are play going on.
TOGETHER_NS = 400 * MS  # So is one, if another player's pile moves this near it: that card may be just like the last.


class PlayingOn:
    def __init__(self, setup: Setup, evidence: Evidence) -> None:
        self._setup, self._evidence = setup, evidence
        self._moves: list[tuple[Visit, bool]] = []  # The latest, and whether each showed a new face.

    def is_shown_by(self, visit: Visit) -> bool:
        """Call it with each visit after the result."""
        if not visit.chances:
            self._moves = []
        if not (visit.chances and visit.moved and visit.spot):
            return False
        before = list(self._evidence.visits[visit.spot])[-2:-1]
        new_face = not any(visit.chances == its.chances for its in before)
        earlier = [move for move in self._moves if abs(visit.at_ns - move[0].at_ns) < NEW_FACES_NS]
        self._moves = [*earlier, (visit, new_face)]
        return any(self._are_flips(visit, other, new_face + also_new) for other, also_new in earlier)

    def _are_flips(self, visit: Visit, other: Visit, new_faces: int) -> bool:
        seat = self._setup.seat_at(visit.spot)
        if seat == self._setup.seat_at(other.spot):
            return seat == MIDDLE and new_faces == 2
        return new_faces == 2 or (new_faces == 1 and abs(visit.at_ns - other.at_ns) < TOGETHER_NS)
