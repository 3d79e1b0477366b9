"""Naming a card, by comparing it cell by cell with the taught pictures of each face."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.contract import NAMER_CARD, NAMER_SIZE, STRIDE, log_odds_same
from models.geometry import Array, Picture, Quad, cut_out, measure, outline
from vision import networks
from vision.twins import Twins

TWIN_LIKE = (3.0, 10.0)  # Log-odds that two taught pictures show one face, over which the network's say fades out.
TOO_ALIKE = 14.0  # Above these, they can be told apart only if they are near twins.
GOOD_MATCH = 4.0  # Past these log-odds, a better match comes from like lighting as often as from like print.
SECOND_LOOK, PLAIN_LEAD = -1.0, 4.6  # A face with these log-odds gets a second look, unless it leads all else by these.
IN_CONTENTION, MOST_CONTENDERS = 6.0, 8  # Faces this near the best in log-odds get a close look.
SQUARISH = 1.2  # Seen at a slant, a card this near square may be lying either way.


@dataclass(frozen=True)
class Likeness:
    log_odds: Array  # For each face, against its being no taught face.
    hidden: float  # The share of the card that fingers or glare cover.


class Namer:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin. Faces with one meaning are not told apart."""
        first_with: dict[str, int] = {}
        self.groups = [  # For each face, the first with its meaning.
            first_with.setdefault(meanings[face], n) if meanings and face in meanings else n
            for n, face in enumerate(faces)
        ]
        self.faces = list(faces)
        crops = [
            cut_out(picture, outline(picture), NAMER_CARD, NAMER_SIZE) for its in faces.values() for picture in its
        ]
        features, clarity = _describe([turned for crop in crops for turned in (crop, cv2.flip(crop, -1))])
        self._features = np.ascontiguousarray(features.transpose(1, 2, 0))  # Cell, feature, picture.
        self._clarity = np.asfortranarray(clarity)
        self._starts = np.cumsum([0, *(2 * len(its) for its in faces.values())])
        self._face_of = np.repeat(np.arange(len(faces)), np.diff(self._starts))  # For each view.
        self._alike: dict[int, list[int]] = {}
        self._twinships: dict[tuple[int, int], float] = {}
        self._twins = Twins([picture for its in faces.values() for picture in its])

    def compare(self, picture: Picture, quads: Sequence[Quad]) -> list[Likeness]:
        if not quads:
            return []
        turned = [(n, quad) for n, quad in enumerate(quads)]
        turned += [(n, np.roll(q, 1, axis=0)) for n, q in turned if _is_squarish(q)]
        crops = [cut_out(picture, quad, NAMER_CARD, NAMER_SIZE) for _, quad in turned]
        features, clarity = _describe(crops)
        log_odds = self._against_views(features, clarity)
        best: dict[int, int] = {}
        for index in np.argsort(log_odds.max(1)).tolist():
            best[turned[index][0]] = index
        return [
            self._likeness(picture, turned[index][1], crops[index], log_odds[index], clarity[index])
            for _, index in sorted(best.items())
        ]

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of faces whose taught pictures are too alike to tell apart, even on a close look."""
        pairs = {(min(one, other), max(one, other)) for one in range(len(self.faces)) for other in self._like(one)}
        return [(self.faces[one], self.faces[other]) for one, other in sorted(pairs)]

    def _like(self, face: int) -> list[int]:
        if face not in self._alike:
            self._alike[face] = [
                int(self._face_of[other])
                for view in range(self._starts[face], self._starts[face + 1], 2)
                for log_odds in self._against_views(self._features[None, ..., view], self._clarity[None, view])
                for other in self._views_of(np.flatnonzero(self._by_face(log_odds) > TOO_ALIKE), log_odds)
                if self._face_of[other] != face and not self._twinship(view, other)
            ]
        return self._alike[face]

    def _twinship(self, view: int, other: int) -> float:
        """0 unless they are near twins. At 1 the network cannot tell their pictures apart, so its choice is chance."""
        if (view, other) not in self._twinships:
            cosines = (self._features[..., view] * self._features[..., other]).sum(1)
            alike = np.interp(log_odds_same(cosines, self._clarity[view] * self._clarity[other]), TWIN_LIKE, (0, 1))
            self._twinships[view, other] = float(alike) if alike and self._twins.are_twins(view, other) else 0
        return self._twinships[view, other]

    def _by_face(self, log_odds: Array) -> Array:
        best: Array = np.maximum.reduceat(log_odds, self._starts[:-1])
        return best

    def _views_of(self, faces: Iterable[int], log_odds: Array) -> list[int]:
        """The likeliest of each."""
        starts = self._starts
        return [int(starts[face] + log_odds[starts[face] : starts[face + 1]].argmax()) for face in faces]

    def _against_views(self, features: Array, clarity: Array) -> Array:
        """For each of several crops, the log-odds that it shows each view."""
        cosines = (np.ascontiguousarray(features.transpose(1, 0, 2)) @ self._features).transpose(1, 2, 0)
        log_odds: Array = log_odds_same(cosines, self._clarity * clarity[:, None])
        return log_odds

    def _likeness(self, picture: Picture, quad: Quad, crop: Picture, log_odds: Array, clarity: Array) -> Likeness:
        by_face = self._by_face(log_odds)
        near, best, rival = self._contenders(by_face)
        if best > SECOND_LOOK and best - max(rival, 0) < PLAIN_LEAD:
            # From the other end the network makes other errors, so the mean of the two looks is the better guide.
            (again,) = self._against_views(*_describe([cv2.flip(crop, -1)]))
            log_odds = (log_odds + again.reshape(-1, 2)[:, ::-1].ravel()) / 2
            by_face = self._by_face(log_odds)
            near, best, rival = self._contenders(by_face)
        if best > 0 and rival > -math.inf:
            view, *others = self._views_of(near, log_odds)
            if twins := [other for other in others if self._twinship(view, other)]:
                self._look_closely(by_face, picture, quad, clarity, view, twins)
            if (by_face > 0).sum() > 1:  # Between lookalikes, only chance would choose.
                by_face[self._like(int(by_face.argmax()))] = best
        return Likeness(by_face, 1 - float(clarity.sum()) / len(clarity))

    def _look_closely(
        self, by_face: Array, picture: Picture, quad: Quad, clarity: Array, view: int, twins: list[int]
    ) -> None:
        """Share out the best face's log-odds afresh, between it and its twins."""
        faces = self._face_of[[view, *twins]]
        first = by_face[faces]
        lead, capped_lead = first[0] - first, min(first[0], GOOD_MATCH) - first.clip(max=GOOD_MATCH)
        twinships = np.array([0, *(self._twinship(view, other) for other in twins)])
        clear = (clarity / (self._clarity[view] + 0.01)).reshape(-1, NAMER_SIZE[0] // STRIDE)
        votes = self._twins.judge(picture, quad, view, twins, clear)
        # With no votes the telling places are hidden or show something else, and the network cannot know better.
        say = (1 - twinships) * min(1, -votes.min() / PLAIN_LEAD)
        told = votes - capped_lead - say * (lead - capped_lead)
        by_face[faces] = told - told.max() + first[0]

    def _contenders(self, by_face: Array) -> tuple[list[int], float, float]:
        """The faces in contention, likeliest first; its log-odds; and those of the next with another meaning."""
        odds = by_face.tolist()
        near = heapq.nlargest(MOST_CONTENDERS, range(len(odds)), odds.__getitem__)
        near = [face for face in near if odds[face] > min(odds[near[0]], GOOD_MATCH) - IN_CONTENTION]
        rivals = (odds[face] for face in near if self.groups[face] != self.groups[near[0]])
        return near, odds[near[0]], next(rivals, -math.inf)


def _is_squarish(quad: Quad) -> bool:
    width, length, _ = measure(quad)
    return length < SQUARISH * width


def _describe(crops: list[Picture]) -> tuple[Array, Array]:
    features, clarity = networks.run("namer", crops)
    return features, networks.probability(clarity)
