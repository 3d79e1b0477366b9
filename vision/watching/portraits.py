"""Whether a place on the table still shows what it did, whatever the light: by the correlation of its fine detail."""

from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Quad, box, cut_out, mapping, moved, polygon_mask
from vision.watching.views import View

SIZE, CARD = (72, 96), box(36, 48, 58, 82)
FAINTEST = 0.012  # The contrast that noise alone gives, as a log ratio.
_WITH_ITS_EDGE = cv2.dilate(polygon_mask(CARD, SIZE).view(np.uint8), np.ones((3, 3), np.uint8))
AGREEING = 0.65  # The correlation of one small part.
_ART, _ROUND_THE_ART = np.s_[11:85, 11:61], np.s_[8:88, 8:64]  # Every card has the same edges, so they are left out.
_MARGIN = np.ones((5, 5), np.uint8)


class Portrait:
    def __init__(self, corners: Quad, view: View, surface: Array | None = None) -> None:
        """What the `surface` map takes for a hand is left out."""
        self.corners = corners
        self._grey = cv2.cvtColor(cut_out(view.frame, view.in_frame(corners), CARD, SIZE), cv2.COLOR_BGR2GRAY)
        self._hand = np.zeros(SIZE[::-1], bool)
        if surface is not None:
            self._hand = cut_out(surface, corners * view.thumbnail.scale, CARD, SIZE)[..., 1] > 0.25
        self.hidden = cv2.mean(self._hand.view(np.uint8), _WITH_ITS_EDGE)[0]

    def likeness(self, later: "Portrait", slack: int = 2, apart_from: Quad | None = None) -> tuple[float, float]:
        """Their correlation, shifted by up to `slack` pixels, and the energy of the detail that it rests on."""
        blocked = self._hand | later._hand
        if apart_from is not None:
            blocked |= polygon_mask(moved(apart_from, mapping(self.corners, CARD)), SIZE)
        inner = np.s_[slack:-slack, slack:-slack]
        mask = (cv2.dilate(blocked.view(np.uint8), _MARGIN) < _WITH_ITS_EDGE)[inner].astype(np.float32)
        before, after = mask * self._detail[inner], later._detail
        energy, noise = float(np.vdot(before, before)), FAINTEST**2 * float(mask.sum()) + 1e-6
        products = cv2.matchTemplate(after, before, cv2.TM_CCORR)
        energies = cv2.matchTemplate(after * after, mask, cv2.TM_CCORR).clip(0)
        return float((products / np.sqrt(max(energy, noise) * energies.clip(noise))).max()), max(0, energy - noise)

    def showing_in(self, other: "Portrait") -> float:
        """The share of this card's art that shows there too, whatever hides the rest."""
        art = self._detail[_ART]
        *_, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(other._detail[_ROUND_THE_ART], art, cv2.TM_CCORR))
        there = other._detail[_ROUND_THE_ART][y : y + len(art), x : x + art.shape[1]]
        ours, theirs, shared = (
            cv2.blur(one * two, (11, 11)) for one, two in ((art, art), (there, there), (art, there))
        )
        weights = np.sqrt((ours - FAINTEST**2).clip(0)) * ~self._hand[_ART]
        return float(weights[shared > AGREEING * np.sqrt(ours * theirs + 1e-9)].sum() / (weights.sum() + 1e-6))

    @cached_property
    def _detail(self) -> Array:
        light = cv2.GaussianBlur(np.log(self._grey + np.float32(12)), (0, 0), 0.7)
        detail: Array = light - cv2.GaussianBlur(light, (0, 0), 2)
        return detail
