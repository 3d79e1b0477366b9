"""Noticing that the camera has been bumped, and where the table has gone in the picture.

This must come before the watcher, to which every pile shifting at once looks like everyone flipping the same faces.
"""

import math
from enum import Enum, auto

import cv2
import numpy as np

from models.geometry import Array, Picture, shrink

MS = 1_000_000
WIDTH = 320
NUDGE = 0.5  # Pixels at that width. Less than this cannot pass for a flip.
LANDMARKS, FEWEST = 60, 8
SAME_TABLE = 0.25  # The peak of a phase correlation, of which 1 is a perfect match.
SAMPLES = np.mgrid[-1:1.1:0.5, -1:1.1:0.5].reshape(2, -1).T  # Round each landmark.
SETTLED_NS, LOST_NS, REFRESH_NS = 150 * MS, 1_500 * MS, 1_000 * MS


class View(Enum):
    STEADY = auto()
    SHAKING = auto()  # This frame should not be read.
    MOVED = auto()  # It has come to rest, and `Mount.follow` says where.
    LOST = auto()


class Mount:
    def __init__(self) -> None:
        self._reference: Picture | None = None
        self._landmarks: Array = np.empty((0, 1, 2), np.float32)
        self._places = self._samples = self._landmarks
        self._last: Picture | None = None
        self._shift: Array = np.eye(2, 3)
        self._view, self._reference_ns, self._stirred_ns, self._shifted_ns = View.STEADY, 0, 0, 0

    def see(self, at_ns: int, frame: Picture) -> View:
        if self._view is View.STEADY and self._holds(frame, at_ns):
            return View.STEADY
        grey = cv2.cvtColor(shrink(frame, (WIDTH, WIDTH * frame.shape[0] // frame.shape[1])), cv2.COLOR_BGR2GRAY)
        if grey.max() < 27:  # The landmarks are kept for when the light comes back.
            return View.STEADY
        # A dimmed lamp is no bump. The median, because a bright arm on a dark table can double the mean.
        grey = cv2.convertScaleAbs(grey, alpha=110 / max(20, float(np.median(grey[::4, ::4]))))
        still, self._last = self._last is not None and _changed(self._last, grey) < 0.002, grey
        self._stirred_ns = self._stirred_ns if still else at_ns
        if self._reference is not None and (not still or self._view is View.SHAKING):
            self._view = self._compare(self._reference, grey, at_ns)
        view = self._view
        stale = view is View.STEADY and still and at_ns - self._reference_ns > REFRESH_NS
        if self._reference is None or stale or view in (View.MOVED, View.LOST):
            found = cv2.goodFeaturesToTrack(grey, LANDMARKS, 0.01, 8)
            self._landmarks = self._landmarks[:0] if found is None else found
            self._reference, self._reference_ns, self._view = grey, at_ns, View.STEADY
            places = ((self._landmarks + 0.5 + SAMPLES) * (frame.shape[1] / WIDTH)).astype(int)
            self._places = np.ravel_multi_index((places[..., 1], places[..., 0], 1), frame.shape, mode="clip")
            self._samples = self._sample(frame)
        return view

    def _sample(self, frame: Picture) -> Array:
        levels = frame.take(self._places).astype(np.float32)
        samples: Array = levels - levels.mean(1, keepdims=True)
        return samples

    def _holds(self, frame: Picture, at_ns: int) -> bool:
        """The quick test that most frames pass: enough landmarks look just as they did."""
        if len(self._landmarks) < FEWEST:
            return False
        same = np.abs(self._sample(frame) - self._samples).sum(1) < 0.25 * np.abs(self._samples).sum(1)
        return bool(same.mean() > (0.25 if at_ns - self._reference_ns < 3 * REFRESH_NS else 0.75))

    def follow(self, place: tuple[float, float]) -> tuple[float, float]:
        """Where this place is after the last move, as fractions of the frame."""
        assert self._reference is not None
        size = np.array(self._reference.shape[::-1])
        x, y = (self._shift @ np.append(place * size, 1) / size).tolist()
        return x, y

    def _compare(self, reference: Picture, grey: Picture, at_ns: int) -> View:
        if len(self._landmarks) < FEWEST:
            return View.STEADY
        before, after = self._track(reference, grey, (0, 0))
        if (np.linalg.norm(after - before, axis=1) < NUDGE).sum() >= max(FEWEST / 2, len(self._landmarks) / 4):
            return View.STEADY
        shift = self._agreed(before, after)
        if shift is None:
            # Most landmarks are on cards, which may just have been covered. This goes by the whole table's grain.
            (x, y), likeness = cv2.phaseCorrelate(_grain(reference), _grain(grey))
            if likeness > SAME_TABLE and math.hypot(x, y) < NUDGE:
                return View.STEADY
            shift = self._agreed(*self._track(reference, grey, (x, y)))
            if shift is None and likeness > SAME_TABLE and _far_apart(self._landmarks):
                shift = np.array([[1, 0, x], [0, 1, y]])
        if shift is not None:
            # Play goes on meanwhile, so it is the view that must keep still, and not everything in it.
            corners = np.array([[0, WIDTH], [0, grey.shape[0]], [1, 1]])
            if self._view is View.STEADY or np.abs((shift - self._shift) @ corners).max() > NUDGE:
                self._shift, self._shifted_ns = shift, at_ns
            return View.MOVED if at_ns - self._shifted_ns >= SETTLED_NS else View.SHAKING
        if _changed(reference, grey) < 0.4:  # On a plain table the landmarks are all on cards, and hands hide them.
            return View.STEADY
        return View.LOST if at_ns - self._stirred_ns >= LOST_NS else View.SHAKING

    def _track(self, reference: Picture, grey: Picture, guess: tuple[float, float]) -> tuple[Array, Array]:
        start, flags = self._landmarks + np.array(guess, np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
        after, found, errors = cv2.calcOpticalFlowPyrLK(
            reference, grey, self._landmarks, start, winSize=(9, 9), maxLevel=2, flags=flags
        )
        kept = (found.ravel() == 1) & (errors.ravel() < 14)
        return self._landmarks[kept, 0], after[kept, 0]

    def _agreed(self, before: Array, after: Array) -> Array | None:
        """One motion shared by landmarks far apart: a pile being dragged moves only its own."""
        if len(before) < FEWEST:
            return None
        shift, fits = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=1)
        if shift is None or fits.sum() < max(FEWEST, len(self._landmarks) / 3):
            return None
        before, after = before[fits.ravel() == 1], after[fits.ravel() == 1]
        return shift if _far_apart(before) and np.median(np.linalg.norm(after - before, axis=1)) >= NUDGE else None


def _far_apart(landmarks: Array) -> bool:
    return bool(np.ptp(landmarks, axis=0).max() > WIDTH / 5)


def _grain(grey: Picture) -> Array:
    """Fine detail above the sensor's own. Faint and bold count alike, so a dragged pile cannot outvote the table."""
    levels = grey.astype(np.float32)
    detail = levels - cv2.blur(levels, (5, 5))
    signs: Array = np.sign(detail) * (np.abs(detail) > 1.5)
    return signs


def _changed(one: Picture, other: Picture) -> float:
    return np.count_nonzero(cv2.absdiff(one, other) > 16) / one.size
