"""Whether a card is one that the lesson has seen already."""

from collections.abc import Sequence

import numpy as np

from models.geometry import Array, Picture, outline, shrink
from vision.reading.matcher import Matcher

ROUGH_SIZE, MOST_COMPARED = (12, 16), 5
SAME = 0.0  # The matcher's log-odds.


def same_card(card: Picture, others: Sequence[Picture]) -> int | None:
    """The index of the one that it is, if any. Each picture is exactly a card, either way up."""
    if not others:
        return None
    rough = _rough(card)
    likeness = [np.vdot(rough, turned) for other in map(_rough, others) for turned in (other, other[::-1, ::-1])]
    poses = np.argsort(likeness)[-MOST_COMPARED:].tolist()
    log_odds = [match.log_odds for match in Matcher(others).compare(card, outline(card), poses)]
    return int(poses[log_odds.index(max(log_odds))] // 2) if max(log_odds) > SAME else None


def _rough(card: Picture) -> Array:
    rough = shrink(card, ROUGH_SIZE).astype(np.float32)[1:-1, 1:-1]
    rough -= rough.mean()
    unit: Array = rough / (np.linalg.norm(rough) + 1e-6)
    return unit
