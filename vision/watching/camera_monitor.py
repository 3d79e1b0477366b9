"""What is wrong with the room, when it is too much for the camera.

Poor light is blamed only for what it has done: for frames of no use at all, or a pile that cannot be made out.
"""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from vision.watching.lighting import detail
from vision.watching.pile import Pile
from vision.watching.scenes import Scene
from vision.watching.thumbnails import Patch, Thumbnail
from vision.watching.views import View, Views

EVERY_NS = 200_000_000
LASTING_NS = 400_000_000  # A fault is named once it has lasted this long.
LOW_FOR_NS = 600_000_000  # One card that was held up at an angle has been laid flat by then.
BLACK = 27  # With nothing brighter than this, a card could come or go unnoticed.
# Past these, cards may come and go unnoticed. At half as much, they are blamed for a pile that cannot be made out.
MOST_NOISE = 0.16  # Of the brightest level in the picture.
MOST_SWAY = 0.25  # Card lengths from one frame to the next.
MOST_BANDING = 0.45  # The change in a row's brightness from one frame to the next.
# These are only ever blamed for such a pile.
MOST_SHADE = 0.75  # The share of the light that a shadow takes from a pile.
MOST_BLUR = 0.7  # The share of its contrast that a pile has lost.


class Fault(StrEnum):
    DARK = "dark"
    SHAKING = "shaking"
    FLICKER = "flicker"
    SHADOW = "shadow"
    BLURRED = "blurred"
    OUT_OF_VIEW = "out-of-view"
    TOO_LOW = "too-low"


class CameraMonitor:
    def __init__(self, views: Views, piles: Sequence[Pile]) -> None:
        self._views, self._piles = views, piles
        self.fault: Fault | None = None
        self.blind = False  # The latest frame is of no use at all.
        self._worst: Fault | None = None
        self._scene: Scene | None = None
        self._sway = 0.0  # The most since the last check.
        self._checked_ns = self._fine_ns = self._high_ns = views.recent[-1].at_ns

    @property
    def is_troubled(self) -> bool:
        """Something is wrong, though it may not have lasted long enough to be named."""
        return self._worst is not None

    def see(self, view: View, card_length: float) -> None:
        now, recent = view.thumbnail, self._views.recent
        if view.scene is not self._scene:
            self._sway = max(self._sway, self._views.stabiliser.speed / now.scale / card_length)
            self._scene, blinding = view.scene, self._blinding(view)
            self._worst, self.blind = blinding or self._worst, blinding is not None
        if not self.blind and now.at_ns - self._checked_ns >= EVERY_NS:
            lost = [pile for pile in self._piles if pile.top and not pile.top.in_view]
            baffling = [pile for pile in lost if pile.is_baffling(now.at_ns + LASTING_NS)]
            banding = _banding(recent[max(-2, -len(recent))].scene, view.scene)
            fault, severity = max(self._severities(now, banding, baffling).items(), key=lambda pair: pair[1])
            self._worst = fault if severity >= (0.5 if baffling else 1) else None
            self._high_ns = self._high_ns if view.slant.is_too_low else now.at_ns
            if now.at_ns - self._high_ns > LOW_FOR_NS:
                self._worst = Fault.TOO_LOW
            self._checked_ns, self._sway = now.at_ns, 0
        self._fine_ns = self._fine_ns if self._worst else now.at_ns
        self.fault = self._worst if now.at_ns - self._fine_ns >= LASTING_NS else None

    def _blinding(self, view: View) -> Fault | None:
        if view.thumbnail.brightest < BLACK:
            return Fault.DARK
        if self._views.stabiliser.lost_ns is not None:
            view.slant.forget()  # It may come to rest at another angle.
            return Fault.SHAKING
        homes = view.in_frame(np.array([pile.home for pile in self._piles]))
        return None if ((homes >= 0) & (homes <= view.frame.shape[1::-1])).all() else Fault.OUT_OF_VIEW

    def _severities(self, now: Thumbnail, banding: float, baffling: Sequence[Pile]) -> dict[Fault, float]:
        """Each as a share of its limit."""
        tops = [(Patch.under(top.corners, now), top.seen_in) for pile in baffling if (top := pile.top)]
        lit = bool(baffling) or any(pile.top for pile in self._piles)  # A bare table may be dark in a bright room.
        in_view = [Patch.under(top.corners, now) for pile in self._piles if (top := pile.top) and top.in_view]
        blacked_out = any(card.brightest(now) < BLACK for card in in_view)
        return {
            Fault.SHAKING: self._sway / MOST_SWAY,
            Fault.FLICKER: banding / MOST_BANDING,
            Fault.DARK: lit * now.noise / now.brightest / MOST_NOISE,
            Fault.SHADOW: max((_shade(*top, now) for top in tops), default=0) / MOST_SHADE / 2 + blacked_out,
            Fault.BLURRED: min((_blur(*top, now) for top in tops), default=0) / MOST_BLUR / 2,
        }


def _banding(before: Scene, now: Scene) -> float:
    """Bands cross the whole picture, in every colour, and an arm crosses only part of it."""
    if before is now:
        return 0
    then, here = (np.maximum.reduce(scene.unsteadied[::3, ::16].T.copy()).T + np.float32(8) for scene in (before, now))
    ratios = np.sort(np.log(here / then), axis=1)
    least, most = ratios[:, ratios.shape[1] // 5], ratios[:, -1 - ratios.shape[1] // 5]
    tenth = len(ratios) // 10
    return float(np.sort(least)[-1 - tenth] - np.sort(most)[tenth]) / 2


def _shade(card: Patch, before: Thumbnail, now: Thumbnail) -> float:
    return 1 - card.brightest(now) / (card.brightest(before) * float(now.cast_since(before).max()) + 1)


def _blur(card: Patch, before: Thumbnail, now: Thumbnail) -> float:
    was, left = (
        np.percentile(detail(part), 97) / (part.max() + 1.0)
        for part in (before.picture[card.place], now.picture[card.place])
    )
    return 1 - float(left / max(was, 0.01))
