"""Whether a locked exposure still suits the room's light."""

import numpy as np

from models.geometry import Picture

CHANGE = 1.5  # In grey levels, which is over twice the light.
BLACK = 16  # Added to each level, so that the noise of a dark picture is no change.
LASTING_NS = 2_000_000_000  # Longer than someone leans over the table.
STEP = 32


class Exposure:
    def __init__(self) -> None:
        self._locked_at: float | None = None
        self._suited_ns = 0

    def is_off(self, at_ns: int, picture: Picture) -> bool:
        level = float(np.median(picture[::STEP, ::STEP])) + BLACK  # The median, which an arm or a card hardly moves.
        self._locked_at = self._locked_at or level
        if 1 / CHANGE < level / self._locked_at < CHANGE:
            self._suited_ns = at_ns
        return at_ns - self._suited_ns > LASTING_NS
