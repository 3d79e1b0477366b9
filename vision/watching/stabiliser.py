"""Following the table about the picture, as the camera sways or is knocked.

To the spots, every pile shifting at once would look like everyone flipping the same faces.
"""

import math

import cv2
import numpy as np

from models.geometry import Array, Picture
from vision.watching.lighting import evened

LANDMARKS, FEWEST = 48, 4
TO_TURN = 6, 16  # The fewest landmarks that can show a turn, and the most that it needs.
LANDMARK_SIDE = 7
FAINTEST = 1.5  # Levels of contrast. Less is only noise on a plain table.
HOLDING = 0.75  # The correlation at which a landmark is still there.
UNCHANGED = 0.15  # Of a landmark's contrast.
NO_SHIFT = 0.12  # Pixels. The spots overlook less than this.
AGREED_WITHIN = 0.6  # Pixels.
SMALL_SHIFT = 4  # Pixels. If all the landmarks are on one pile, anything further is that pile being moved.
RENEW_NS, MOST = 400_000_000, 0.7  # While this share of the landmarks holds, they are kept for longer.
AT_REST_NS = 80_000_000  # A sway seems to stop for a frame when a hand covers the landmarks.
LEAP_EVERY_NS = 300_000_000  # It is slow, and hands over a plain table can ask for it in every frame.
GIVE_UP_NS = 1_000_000_000

_OFFSETS = np.stack(np.meshgrid(*[np.arange(LANDMARK_SIDE) - LANDMARK_SIDE // 2] * 2), -1).reshape(-1, 2)
_LESS_THE_MEAN = (np.eye(len(_OFFSETS)) - 1 / len(_OFFSETS)).astype(np.float32)
_NO_MOTION = np.eye(2, 3)


class Landmarks:
    """Corners in one picture: on the cards, and in the table's grain if it has any."""

    def __init__(self, at_ns: int, picture: Picture, to_picture: Array) -> None:
        self.at_ns, self.to_picture, self._even = at_ns, to_picture, evened(picture)
        inside = np.zeros_like(self._even)
        inside[8:-8, 8:-8] = 1
        found = cv2.goodFeaturesToTrack(self._even, LANDMARKS, 0.003, picture.shape[1] / 24, mask=inside, blockSize=5)
        places = np.zeros((0, 2), np.float32) if found is None else found[:, 0]
        columns, rows = (places[:, None].astype(int) + _OFFSETS).transpose(2, 0, 1)
        distinct = picture[rows, columns, 1].std(1) > FAINTEST
        self.places = places[distinct]
        self._indices = np.ravel_multi_index((rows, columns, 1), picture.shape)[distinct]
        self._raw = self._levels_at_rest(picture)
        self._contrast = np.abs(self._raw).sum(1)
        self._pixels = (self.places[:, None] + _OFFSETS).astype(np.float32)
        steps = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], np.float32)
        levels, right, left, below, above = (self._sample(picture, self._pixels + step) for step in steps)
        across, down = (right - left) / 2, (below - above) / 2
        self._levels_and_slopes = np.stack([levels, across, down], -1)
        self._stiffness = np.array([across * across, across * down, down * down]).sum(-1)
        self._at_rest = np.array([across * levels, down * levels]).sum(-1)

    def unmoved(self, picture: Picture) -> int:
        """How many look just as they did. This is the quick test that most pictures pass."""
        change = np.abs(self._levels_at_rest(picture) - self._raw).sum(1)
        return int(np.count_nonzero(change < UNCHANGED * self._contrast))

    def _levels_at_rest(self, picture: Picture) -> Array:
        levels: Array = picture.take(self._indices) @ _LESS_THE_MEAN
        return levels

    def holding(self, picture: Picture, motion: Array) -> tuple[Array, Array]:
        """Which of them lie where this motion puts them, and the small shift that would fit those better."""
        levels = self._sample(picture, cv2.transform(self._pixels, motion))
        likeness, *pulls = (levels[:, None] @ self._levels_and_slopes)[:, 0].T
        holds = likeness > HOLDING
        xx, xy, yy, across, down = (np.vstack([self._stiffness, self._at_rest - pulls]) @ holds).tolist()
        xx, yy = xx + 0.01, yy + 0.01
        return holds, np.array([yy * across - xy * down, xx * down - xy * across]) / (xx * yy - xy * xy)

    def search(self, picture: Picture, guess: Array) -> Array | None:
        """The motion that most of them share, from about this one."""
        start = cv2.transform(self.places[:, None], guess)
        after, found, _ = cv2.calcOpticalFlowPyrLK(
            self._even, evened(picture), self.places[:, None], start, winSize=(9, 9), maxLevel=2,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05), flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )  # fmt: skip
        kept = found.ravel() == 1
        if kept.sum() < FEWEST:
            return None
        motion, _ = cv2.estimateAffinePartial2D(
            self.places[kept], after[kept], ransacReprojThreshold=AGREED_WITHIN, maxIters=60, refineIters=2
        )
        return motion if motion is not None and abs(math.hypot(*motion[0, :2]) - 1) < 0.15 else None

    def leap(self, picture: Picture) -> Array:
        """A guess at a motion too large to search for."""
        (x, y), _ = cv2.phaseCorrelate(self._even.astype(np.float32) - 128, evened(picture).astype(np.float32) - 128)
        return np.array([[1, 0, x], [0, 1, y]])

    @staticmethod
    def _sample(picture: Picture, pixels: Array) -> Array:
        """Each landmark's green levels, with their brightness and contrast taken out."""
        if not len(pixels):
            return np.zeros((0, LANDMARK_SIDE**2), np.float32)
        levels = cv2.remap(picture, pixels, np.empty(0), cv2.INTER_LINEAR)[..., 1].astype(np.float32) @ _LESS_THE_MEAN
        unit: Array = levels / (np.sqrt(np.einsum("ij,ij->i", levels, levels))[:, None] + 1)
        return unit


class Stabiliser:
    """Works on thumbnails. The table's own coordinates are those of the first."""

    def __init__(self) -> None:
        self.to_picture = _NO_MOTION  # From the table to the latest picture.
        self.speed = 0.0  # Pixels moved since the picture before.
        self.moved_ns = -GIVE_UP_NS  # When it last did.
        self.lost_ns: int | None = None  # Since when the table has not been found, if it has not.
        self._landmarks: Landmarks | None = None
        self._motion = _NO_MOTION  # From the landmarks' picture to the latest.
        self._usual = 0.0  # How many of them have lately held.
        self._proven = False  # They have held in a second picture, so they are more than noise.
        self._leapt_ns = -LEAP_EVERY_NS

    def follow(self, at_ns: int, picture: Picture) -> None:
        before, marks = self.to_picture, self._landmarks
        holding = self._follow(at_ns, marks, picture) if marks else 0
        self.speed = _furthest(self.to_picture, before, picture)
        self.moved_ns = at_ns if self.speed else self.moved_ns
        at_rest = self.lost_ns is None and at_ns - self.moved_ns > (0 if holding else AT_REST_NS)
        if marks is None or (self.lost_ns is not None and at_ns - self.lost_ns > GIVE_UP_NS):
            self._renew(at_ns, picture)
        elif at_rest:  # The fewer that hold, the sooner they are renewed: cards come and go.
            patience = 1 + holding // 4 * (holding >= MOST * len(marks.places))
            if at_ns - marks.at_ns > RENEW_NS * patience:
                self._renew(at_ns, picture)

    def steadied(self, picture: Picture) -> Picture:
        """The latest picture as it would be if the camera had never moved."""
        if _furthest(self.to_picture, _NO_MOTION, picture) < NO_SHIFT:
            return picture
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, self.to_picture, picture.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)

    def _renew(self, at_ns: int, picture: Picture) -> None:
        self._landmarks, self._motion = Landmarks(at_ns, picture, self.to_picture), _NO_MOTION
        self._usual, self._proven, self.lost_ns = len(self._landmarks.places), False, None

    def _follow(self, at_ns: int, marks: Landmarks, picture: Picture) -> int:
        """How many landmarks hold."""
        if len(marks.places) < FEWEST:
            return 0
        if self._motion is _NO_MOTION and (unmoved := marks.unmoved(picture)) >= max(FEWEST, self._usual / 2):
            self._proven, self.lost_ns = True, None
            return unmoved
        motion, holds = self._refined(marks, picture, self._motion)
        if holds.sum() < max(FEWEST, self._usual / 2):
            motion, holds = self._searched(marks, picture, self._motion, motion, holds)
        if holds.sum() < max(FEWEST, self._usual / 5) and at_ns - self._leapt_ns >= LEAP_EVERY_NS:
            self._leapt_ns = at_ns
            motion, holds = self._searched(marks, picture, marks.leap(picture), motion, holds)
        if holds.sum() < FEWEST:
            # Hands can cover the few landmarks of a plain table, but not ones that are spread over the picture.
            if self._proven and self._usual >= LANDMARKS / 2 and self.lost_ns is None:
                self.lost_ns = at_ns
            return 0
        if _furthest(motion, _NO_MOTION, picture) < NO_SHIFT:
            motion = _NO_MOTION  # A sway ends where it began, and rounding errors must not add up.
        if _furthest(motion, self._motion, picture) >= NO_SHIFT or motion is _NO_MOTION:
            self._motion, self.to_picture = motion, motion @ np.vstack([marks.to_picture, (0, 0, 1)])
            if motion is _NO_MOTION:
                self.to_picture = marks.to_picture
        self._usual = max(holds.sum(), 0.9 * self._usual * self._proven)
        self._proven, self.lost_ns = True, None
        return int(holds.sum())

    def _searched(
        self, marks: Landmarks, picture: Picture, guess: Array, motion: Array, holds: Array
    ) -> tuple[Array, Array]:
        """What a search from `guess` finds, if that is plainly better than `motion`."""
        if (found := marks.search(picture, guess)) is None:
            return motion, holds
        centre = np.array([*marks.places.mean(0), 1], np.float64)
        slid = _shifted(motion, (found - motion) @ centre)  # A sway does not turn the view.
        (slid, slid_holds), (found, its) = self._refined(marks, picture, slid), self._refined(marks, picture, found)
        # A turn about one pile can be fitted to the edge of a moving light, so a turn needs most of them, or many.
        if slid_holds.sum() >= 0.8 * its.sum() or its.sum() < np.clip(0.7 * len(its), *TO_TURN):
            found, its = slid, slid_holds
        if its.sum() < max(FEWEST, 1.3 * holds.sum()):
            return motion, holds
        widespread = np.ptp(marks.places[its], axis=0).max() > picture.shape[1] / 4
        return (found, its) if widespread or _furthest(found, motion, picture) < SMALL_SHIFT else (motion, holds)

    @staticmethod
    def _refined(marks: Landmarks, picture: Picture, motion: Array) -> tuple[Array, Array]:
        for _ in range(3):
            holds, shift = marks.holding(picture, motion)
            if holds.sum() < FEWEST or np.abs(shift).max() < NO_SHIFT / 2:
                break
            motion = _shifted(motion, shift)
        return motion, holds


def _shifted(motion: Array, by: Array) -> Array:
    shifted = motion.copy()
    shifted[:, 2] += by
    return shifted


def _furthest(one: Array, other: Array, picture: Picture) -> float:
    """How far apart two motions put the picture's corners."""
    if one is other:
        return 0
    height, width = picture.shape[:2]
    corners = (0, 0), (width, 0), (0, height), (width, height)
    return max(abs(float(a * x + b * y + c)) for a, b, c in (one - other).tolist() for x, y in corners)
