"""How a spot looked when it was last understood, and what has changed there since. Pixels only: no networks."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from models.geometry import Array, Quad
from vision.glances import Glance, Patch

# Shares of a patch that differ.
DISTURBED = 0.03
STILL = 0.04
BARE = 0.1
MOSTLY_SHOWING = 0.25

UNEVEN = 0.12  # A lamp changes one pile's place more evenly than this.


class Baseline:
    def __init__(self, glance: Glance, centre: Array, length: float, top: Patch | None, bare: Glance | None) -> None:
        """`top` is where the top card lay, and `bare` the last glance in which there was none."""
        self.glance, self.bare, self._length = glance, bare, length
        self._x, self._y = centre.tolist()
        self.core, self._around = self._square(0.75), self._square(1.6)
        self._face = top or self.core

    def _square(self, lengths: float) -> Patch:
        return Patch.square(self._x, self._y, lengths * self._length, self.glance)

    def top_is_as_it_was(self, now: Glance) -> bool:
        return self._face.change(self.glance, now) < DISTURBED

    def all_is_as_it_was(self, now: Glance) -> bool:
        return self._around.change(self.glance, now) < DISTURBED / 4 and self.top_is_as_it_was(now)

    def is_bare(self, now: Glance) -> bool:
        return self.bare is not None and self.core.change(self.bare, now) < BARE

    def all_is_bare(self, now: Glance) -> bool:
        return self.bare is not None and self._around.change(self.bare, now) < DISTURBED / 4

    def blends_in(self, now: Glance) -> bool:
        """Whether the spot looks like the table round it, and so is no sleeve. For when the light has changed."""
        inside, wider = (np.median(patch.colours(now), 0) for patch in (self.core, self._square(3)))
        return bool(np.abs(inside - wider).max() < 0.15 * wider.max() + 4) and not self._has_outline(now)

    def _has_outline(self, now: Glance) -> bool:
        """A hand can be the table's colour, but a lamp draws no outline on what was bare."""
        if (bare := self.bare) is None:
            return False

        def uneven(x: float, y: float) -> float:
            patch = Patch.square(x, y, 1.2 * self._length, now)
            ratios = (patch.colours(now) + 4.0) / (patch.colours(bare) + 4.0)
            return float(np.mean(np.abs(ratios / np.median(ratios, 0) - 1).max(1) > UNEVEN))

        if (here := uneven(self._x, self._y)) <= BARE:
            return False
        # If the view has slipped, the table's own grain is uneven everywhere.
        height, width = np.divide(now.picture.shape[:2], now.scale)
        usual = np.median([uneven(x * width, y * height) for x in (0.1, 0.3, 0.5, 0.7, 0.9) for y in (0.2, 0.5, 0.8)])
        return bool(here > BARE + 2 * usual)

    def pile_has_changed(self, corners: Quad, now: Glance) -> bool:
        middle = corners.mean(0)
        return Patch.under(middle + (corners - middle) * 1.2, now).change(self.glance, now) > DISTURBED / 2

    def newcomer(self, now: Glance) -> Array | None:
        """The middle of whatever has come, if it is big enough to be a card."""
        changed = self._square(2.6).changes(self.glance, now)
        return changed.mean(0) / now.scale if len(changed) > 0.2 * (self._length * now.scale) ** 2 else None

    def showing_since(self, recent: Sequence[Glance], not_before_ns: int) -> int:
        """When this view first showed. The last of `recent` is the baseline's own glance."""
        since_ns = self.glance.at_ns
        for earlier in islice(reversed(recent), 1, None):
            if earlier.at_ns < not_before_ns or self._face.change(earlier, self.glance) > MOSTLY_SHOWING:
                break
            since_ns = earlier.at_ns
        return since_ns
