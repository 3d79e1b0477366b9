"""Which taught face a card shows, if any. The namer ranks the faces, and the matcher checks the likeliest in full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.geometry import Array, Picture, Quad, grown
from vision.reading import finder
from vision.reading.cards import NO_MATCH
from vision.reading.copies import Copies
from vision.reading.matcher import Match, Matcher
from vision.reading.namer import Namer
from vision.reading.resemblances import Resemblances

# In the namer's log-odds. A likeness better than `ALIKE` comes from like lighting as often as from like print.
UNLIKE, FAIRLY_ALIKE, ALIKE = -9.0, 5.0, 8.0
SELDOM_MATCHES = -5.0
BEHIND = (3.5, 6.0)  # How far behind the best a face may be, to be checked at first, and if none of those matches.
MOST_CHECKED, MOST_IF_POOR = 6, 2
# What is taken off a face's log-odds, by its likeness. The namer is the better judge of an ink's colour.
BY_LIKENESS = (UNLIKE, 0.0, 2.5, FAIRLY_ALIKE), (8.0, 4.2, 0.7, 0.0)
# What is taken off, by the share of the card that differs. The matcher's own log-odds go by the worst place alone.
BY_AREA = (0.1, 0.25), (0.0, 4.0)
GOOD_MATCH = 4.0
A_COPY = 9.0  # The log-odds that the networks give to a card that is a copy of a taught picture.
FINGERED = 0.5
# The matcher can take a monkey at the edge for a fingertip. What is taken off for that, by the share that seems hidden,
BY_FALSE_FINGERS = (0.015, 0.04), (0.0, 6.0)
NO_HAND = 0.005  # if less than this share of the card and its surroundings looks like a hand.
# In a deck of dark inks: how far a card's tint strays from its own taught picture's, and what is taken off past that.
TINT_SPREAD, BY_TINT = 0.025, ((0.08, 0.13), (0.0, 8.0))
BY_HUE = (1.0, 1.5), (0.0, 8.0)  # In other decks. The matcher can pass small olive pips for green ones.
HUES_LEEWAY = (2.5, FAIRLY_ALIKE), (0.5, 1.0)  # By the likeness. A camera's hues seldom make the namer so doubtful.
SKIN_TINTS = 0.02, 0.04  # Shares of a card under fingers: its hue counts in full, and for nothing.
TELLING_HIDDEN = 0.15, 0.5  # Shares of what tells two faces apart: a lead counts in full, and for nothing.


@dataclass(frozen=True)
class Naming:
    log_odds: dict[str, float]  # As a `Card` has them.
    corners: Quad
    hidden: float


@dataclass(frozen=True)
class _Check:
    face: str
    pose: int
    likeness: float
    match: Match
    log_odds: float  # Against its being no taught face, whatever the other faces do.
    tint_gap: float  # Zero, unless the deck's inks are dark.

    def lead_over(self, other: "_Check") -> float:
        """Between two that both match, the small things count: the namer's ranking, and where only one differs."""
        apart = other.match.differing - self.match.differing
        by_place = float(np.log(max(apart.max(), 1e-3) / max(-apart.min(), 1e-3)))
        by_tint = (other.tint_gap**2 - self.tint_gap**2) / (2 * TINT_SPREAD**2)
        return self.match.log_odds - other.match.log_odds + self.likeness - other.likeness + by_place / 2 + by_tint


class Faces:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str]) -> None:
        pictures = [picture for pictures in faces.values() for picture in pictures]
        self._face_of = [face for face, pictures in faces.items() for _ in range(2 * len(pictures))]  # By pose.
        self.namer, self._matcher, self._copies = Namer(pictures), Matcher(pictures), Copies(pictures)
        by_pose = [meanings.get(face, face) for face in self._face_of]
        self._resemblances = Resemblances(self.namer, self._matcher, by_pose)

    def has_a_rival(self, picture: int) -> bool:
        """Whether a face with another meaning is like enough to this taught picture to run it close."""
        return bool(self._resemblances.nearest[picture] > ALIKE)

    def none(self, quad: Quad, likeness: Array) -> Naming:
        return Naming({self._face_of[int(likeness.argmax())]: NO_MATCH}, quad, 0)

    def as_a_copy(self, picture: Picture, quad: Quad) -> Naming | None:
        """None unless the card is a copy of a taught picture that is like no other."""
        pose = self._copies.nearest(picture, quad)
        if pose is None or not self._resemblances.unmistakable(pose):
            return None
        corners = self._copies.place(picture, quad, pose)
        return None if corners is None else Naming({self._face_of[pose]: A_COPY}, corners, 0)

    def place(self, picture: Picture, quad: Quad, face: str) -> Quad | None:
        """Exactly where a card that is known to show this face lies. None unless the namer agrees."""
        (likeness,) = self.namer.compare(picture, [quad])
        agrees = self._face_of[pose := int(likeness.argmax())] == face and likeness[pose] > FAIRLY_ALIKE
        return self._matcher.place(picture, quad, pose) if agrees else None

    def name(self, picture: Picture, quad: Quad, likeness: Array, glance: bool = False) -> Naming:
        """`likeness` is the namer's, for this quad. A `glance` leaves out the checks that seldom find a match."""
        if likeness.max() < (SELDOM_MATCHES if glance else UNLIKE):
            return self.none(quad, likeness)
        checks = self._on_equal_terms(picture, self._check(picture, quad, likeness, glance))
        matching = [check for check in checks if check.log_odds > 0] or [max(checks, key=lambda one: one.log_odds)]
        best = max(matching, key=lambda check: min(map(check.lead_over, matching)))
        # Its lead allows for a rival's matching better, so that must not count against it a second time.
        shortfall = max(check.match.log_odds for check in matching) - best.match.log_odds
        best = replace(best, log_odds=best.log_odds + shortfall)
        rivals = {check.face: self._beside(check, best) for check in checks if check.face != best.face}
        log_odds = {best.face: best.log_odds, **rivals}
        return Naming(log_odds, best.match.corners if best.log_odds > 0 else quad, float(best.match.hidden.mean()))

    def _on_equal_terms(self, picture: Picture, checks: list[_Check]) -> list[_Check]:
        """Where several faces match, the namer ranks them all by one view of the card, the best laid."""
        matching = [check for check in checks if check.log_odds > 0]
        if len(matching) < 2:
            return checks
        views = self.namer.compare(picture, [check.match.corners for check in matching])
        by_picture = views[views.max(1).argmax()].reshape(-1, 2).max(1)
        return [replace(check, likeness=float(by_picture[check.pose // 2])) for check in checks]

    def _beside(self, check: _Check, best: _Check) -> float:
        """Its log-odds, given the best face's. A lead counts only as far as where they differ can be seen."""
        log_odds = min(check.log_odds, best.log_odds - best.lead_over(check))
        fingered = best.match.hidden.max() >= FINGERED
        if best.log_odds <= 0 or not (fingered or check.log_odds > 0):
            return log_odds
        if self._resemblances.same_print(best.pose, check.pose):  # The lead comes from how the two were photographed.
            return best.log_odds
        if not fingered:
            return log_odds
        telling = np.square(self._matcher.where_differing(best.pose, check.pose)) + 1e-9
        hidden = np.average(np.maximum(best.match.hidden, check.match.hidden), weights=telling)
        return float(np.interp(hidden, TELLING_HIDDEN, (log_odds, best.log_odds)))

    def _check(self, picture: Picture, quad: Quad, likeness: Array, glance: bool) -> list[_Check]:
        """The best check of each face in contention: its likeliest pose, and then another, such as the other way up."""
        behind = min(likeness.max(), ALIKE) - likeness
        waiting = np.argsort(-likeness, kind="stable")[: 4 * MOST_CHECKED].tolist()
        most, checks = MOST_CHECKED if likeness.max() > 0 else 1 if glance else MOST_IF_POOR, list[_Check]()
        for furthest in BEHIND:
            by_face = {self._face_of[pose]: pose for pose in reversed(waiting) if behind[pose] < furthest}
            poses = sorted(by_face.values(), key=waiting.index)[:most]
            for pose, match in zip(poses, self._matcher.compare(picture, quad, poses) if poses else [], strict=True):
                checks.append(self._weigh(picture, pose, float(likeness[pose]), match))
                waiting.remove(pose)
            best = max(check.log_odds for check in checks)
            # Even at a glance, a face that only just matches must meet its rivals.
            if best > GOOD_MATCH or likeness.max() < 0 or (glance and best < 0):
                break
        return list({check.face: check for check in sorted(checks, key=lambda one: one.log_odds)}.values())

    def _weigh(self, picture: Picture, pose: int, likeness: float, match: Match) -> _Check:
        log_odds = match.log_odds + self._resemblances.allowance(pose)
        if log_odds > 0 and likeness < FAIRLY_ALIKE:  # The namer may have been shown the card out of true.
            likeness = max(likeness, float(self.namer.compare(picture, [match.corners])[0, pose]))
        doubt = float(np.interp(likeness, *BY_LIKENESS) + np.interp(match.differing.mean(), *BY_AREA))
        if log_odds > doubt and likeness < FAIRLY_ALIKE:
            doubt += _for_false_fingers(picture, match)
        gap = 0.0
        if log_odds > doubt and self._resemblances.dark_inks:
            gap = self._matcher.ink(pose).gap(picture, match.corners)
            doubt += float(np.interp(gap, *BY_TINT))
        elif log_odds > doubt and likeness < ALIKE and (weight := _unfingered(match)):
            hue_gap = self._matcher.ink(pose).hue_gap(picture, match.corners)
            doubt += weight * float(np.interp(hue_gap / np.interp(likeness, *HUES_LEEWAY), *BY_HUE))
        return _Check(self._face_of[pose], pose, likeness, match, log_odds - doubt, gap)


def _unfingered(match: Match) -> float:
    """How far the card's hue can be trusted. Skin changes it, but a speck that passes for skin does not."""
    return float(np.interp((match.hidden >= FINGERED).mean(), SKIN_TINTS, (1, 0)))


def _for_false_fingers(picture: Picture, match: Match) -> float:
    doubt = float(np.interp(match.hidden.mean(), *BY_FALSE_FINGERS))
    return doubt if doubt and finder.shares(picture, match.corners, grown(match.corners, 1.4))[1] < NO_HAND else 0
