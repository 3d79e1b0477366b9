"""What is wrong with the room, when it is too much for the camera."""

from collections.abc import Sequence
from enum import StrEnum

import cv2
import numpy as np

from models.geometry import Array
from vision.lighting import detail
from vision.spots import Spot, State
from vision.thumbnails import Patch, Thumbnail
from vision.views import View, Views

EVERY_NS = 200_000_000
LASTING_NS = 400_000_000  # A fault is named once it has lasted this long.
EASED = 0.85  # A fault that has been named lasts until it is below this share of its limit.
SHADOWS_RETURN_NS = 6_000_000_000  # Whoever cast a deep shadow is likely to lean in again within this time.
BLACK = 27  # With nothing brighter than this, a card could come or go unnoticed.

# Past these the watcher was measured to miss or invent cards. At half as much, they are blamed for an unread one.
MOST_NOISE = 0.16  # Of the brightest level on a pile.
MOST_SWAY = 0.25  # Card lengths from one frame to the next.
MOST_BANDING = 0.45  # The change in a row's brightness from one frame to the next.
MOST_SHADE = 0.75  # The share of the light that a shadow takes from a pile.
MOST_BLUR = 0.7  # The share of their contrast that the piles have lost.


class Fault(StrEnum):
    DARK = "dark"
    SHAKING = "shaking"
    FLICKER = "flicker"
    SHADOW = "shadow"
    BLURRED = "blurred"
    OUT_OF_VIEW = "out-of-view"


class CameraMonitor:
    def __init__(self, views: Views, spots: Sequence[Spot]) -> None:
        self._views, self._spots = views, spots
        self.fault: Fault | None = None
        self.blind = False  # The latest frame is of no use at all.
        self._checked: Thumbnail | None = None
        self._sway = 0.0  # The most since the last check.
        self._worst: Fault | None = None
        self._fine_ns = 0
        self._levels: dict[Spot, tuple[str, float, float]] = {}  # Each top card's face, and its least and most light.
        self._shadowy_until_ns = 0
        self._in_view_at: Array | None = None  # The last place of the camera from which every pile was in view.

    def see(self, view: View) -> None:
        now, recent = view.thumbnail, self._views.recent
        if len(recent) == 1 or now.picture is not recent[-2].picture:
            self._sway = max(self._sway, self._views.stabiliser.speed / now.scale / self._spots[0].card_length)
            if blinding := self._blinding(view):
                self._worst, self._checked = blinding, None
            self.blind = blinding is not None
        if not self.blind and (self._checked is None or now.at_ns - self._checked.at_ns >= EVERY_NS):
            struggling = any(spot.is_struggling for spot in self._spots)
            if struggling or self._worst or self._checked is None or now.picture is not self._checked.picture:
                fault, severity = max(self._severities(now, struggling).items(), key=lambda its: its[1])
                self._worst = fault if severity >= (0.5 if struggling else EASED if self.fault else 1) else None
            self._checked, self._sway = now, 0
        if self._worst is None or len(recent) == 1:
            self._fine_ns = now.at_ns
        self.fault = self._worst if now.at_ns - self._fine_ns >= LASTING_NS else None

    def _blinding(self, view: View) -> Fault | None:
        if cv2.norm(view.thumbnail.picture, cv2.NORM_INF) < BLACK:
            return Fault.DARK
        if self._views.stabiliser.lost_ns is not None:
            return Fault.SHAKING
        if view.to_frame is not self._in_view_at:
            homes = view.in_frame(np.array([spot.home for spot in self._spots]))
            if not ((homes >= 0) & (homes <= view.frame.shape[1::-1])).all():
                return Fault.OUT_OF_VIEW
            self._in_view_at = view.to_frame
        return None

    def _severities(self, now: Thumbnail, struggling: bool) -> dict[Fault, float]:
        """Each as a share of its limit."""
        before = self._views.recent[-2] if len(self._views.recent) > 1 else now
        piles = [spot for spot in self._spots if spot.top]
        severities = {Fault.SHAKING: self._sway / MOST_SWAY, Fault.FLICKER: _banding(before, now) / MOST_BANDING}
        if piles or struggling:  # A bare table may be dark in a bright room.
            white = cv2.norm(now.picture, cv2.NORM_INF)
            dimmest = min((_light_on(spot, now) for spot in piles), default=white)
            severities[Fault.SHADOW if dimmest < white / 3 else Fault.DARK] = now.noise / dimmest / MOST_NOISE
        if any(self._shade_on_top(pile, now) > MOST_SHADE for pile in piles if pile.state is State.CLEAR):
            self._shadowy_until_ns = now.at_ns + SHADOWS_RETURN_NS
        if now.at_ns < self._shadowy_until_ns:
            severities[Fault.SHADOW] = 1
        if struggling:
            shades = [_shade(spot, now) / MOST_SHADE for spot in self._spots if spot.is_struggling]
            blurs = [_blur(spot.baseline.around, spot.baseline.thumbnail, now) for spot in piles if not spot.is_clear]
            severities[Fault.SHADOW] = max(*shades, severities.get(Fault.SHADOW, 0))
            severities[Fault.BLURRED] = min(blurs) / MOST_BLUR if len(blurs) == len(piles) > 1 else 0
        return severities

    def _shade_on_top(self, pile: Spot, now: Thumbnail) -> float:
        """The share of its light that this card has lost or gained since it was laid, against the whole picture's."""
        assert pile.top
        patch = pile.baseline.face
        level = (cv2.mean(now.picture[patch.place], patch.mask)[1] + 1) / (now.brightness + 1)
        face, least, most = self._levels.get(pile, ("", 0, 0))
        least, most = (min(least, level), max(most, level)) if face == pile.top.likeliest else (level, level)
        shade = 1 - least / most
        self._levels[pile] = (pile.top.likeliest, least, most) if shade <= MOST_SHADE else ("", 0, 0)
        return float(shade)


def _banding(before: Thumbnail, now: Thumbnail) -> float:
    """The median along each row leaves out arms."""
    ratios = (now.picture[::3, ::16, 1] + np.float32(4)) / (before.picture[::3, ::16, 1] + np.float32(4))
    rows = np.sort(np.sort(ratios, axis=1)[:, ratios.shape[1] // 2])
    return float(np.log(rows[-len(rows) // 10] / rows[len(rows) // 10])) / 2


def _light_on(pile: Spot, now: Thumbnail) -> float:
    """Its top card as it was read counts too, or a dark sleeve would pass for a shadow."""
    baseline = pile.baseline
    as_read = baseline.brightest * float(now.cast_since(baseline.thumbnail).max())
    return as_read if now.noise < as_read * MOST_NOISE / 2 else max(1, as_read, baseline.face.brightest(now))


def _shade(spot: Spot, now: Thumbnail) -> float:
    """Over a square too large for an arm to fill."""
    then, place = spot.baseline.bare or spot.baseline.thumbnail, spot.baseline.square(2.2).place
    ratios = (now.picture[place][..., 1] + 2.0) / (then.picture[place][..., 1] * now.cast_since(then)[1, 1] + 2.0)
    return 1 - float(np.median(ratios))


def _blur(patch: Patch, before: Thumbnail, now: Thumbnail) -> float:
    was, left = (
        np.percentile(detail(its.picture[patch.place]), 97) / (its.picture[patch.place].max() + 1.0)
        for its in (before, now)
    )
    return 1 - float(left / max(was, 0.01))
