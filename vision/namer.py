"""Naming a card, by comparing it cell by cell with the taught pictures of each face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.contract import NAMER_CARD, NAMER_SIZE, STRIDE, log_odds_same
from models.geometry import Array, Picture, Quad, cut_out, measure, outline
from vision import networks
from vision.twins import Twins

TWIN_LIKE = 3.0  # Log-odds that two taught pictures show one face, above which they may be near twins.
TOO_ALIKE = 14.0  # Above this, they can be told apart only if they are.
GOOD_MATCH = 4.0  # Past these log-odds, a better match comes from like lighting as often as from like print.
IN_CONTENTION, MOST_TWINS = 6.0, 5  # Faces this near the best in log-odds get a close look.
SQUARISH = 1.2  # Seen at a slant, a card this near square may be lying either way.


@dataclass(frozen=True)
class Likeness:
    log_odds: Array  # For each face, against its being no taught face.
    hidden: float  # The share of the card that fingers or glare cover.


class Namer:
    def __init__(self, faces: Mapping[str, Sequence[Picture]], meanings: Mapping[str, str] | None = None) -> None:
        """Each picture is exactly one card, upright, with no margin. Faces with one meaning are not told apart."""
        first_with: dict[str, int] = {}
        self.groups = np.array(  # For each face, the first with its meaning.
            [first_with.setdefault(meanings[f], n) if meanings and f in meanings else n for n, f in enumerate(faces)]
        )
        self.faces = list(faces)
        crops = [
            cut_out(picture, outline(picture), NAMER_CARD, NAMER_SIZE) for its in faces.values() for picture in its
        ]
        features, clarity = _describe([turned for crop in crops for turned in (crop, cv2.flip(crop, -1))])
        self._features = np.ascontiguousarray(features.transpose(1, 2, 0))  # Cell, feature, picture.
        self._clarity = clarity
        self._starts = np.cumsum([0, *(2 * len(its) for its in faces.values())])
        self._face_of = np.repeat(np.arange(len(faces)), np.diff(self._starts))  # For each view.
        self._alike: dict[int, list[int]] = {}
        self._twins = Twins([picture for its in faces.values() for picture in its])

    def compare(self, picture: Picture, quads: Sequence[Quad]) -> list[Likeness]:
        if not quads:
            return []
        turned = [(n, quad) for n, quad in enumerate(quads)]
        turned += [(n, np.roll(q, 1, axis=0)) for n, q in turned if is_squarish(q)]
        features, clarity = _describe([cut_out(picture, quad, NAMER_CARD, NAMER_SIZE) for _, quad in turned])
        best: dict[int, tuple[Array, Quad, Array]] = {}
        for (n, quad), its_features, its_clarity in zip(turned, features, clarity, strict=True):
            log_odds = self._against_views(its_features, its_clarity)
            if n not in best or log_odds.max() > best[n][0].max():
                best[n] = log_odds, quad, its_clarity
        return [self._likeness(picture, *best[n]) for n in range(len(quads))]

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of faces whose taught pictures are too alike to tell apart, even on a close look."""
        pairs = {(min(one, other), max(one, other)) for one in range(len(self.faces)) for other in self._like(one)}
        return [(self.faces[one], self.faces[other]) for one, other in sorted(pairs)]

    def _like(self, face: int) -> list[int]:
        if face not in self._alike:
            self._alike[face] = [
                int(self._face_of[other])
                for view in range(self._starts[face], self._starts[face + 1], 2)
                for log_odds in [self._against_views(self._features[..., view], self._clarity[view])]
                for other in self._views_of(np.flatnonzero(self._by_face(log_odds) > TOO_ALIKE), log_odds)
                if self._face_of[other] != face and not self._twins.are_twins(view, other)
            ]
        return self._alike[face]

    def _are_twins(self, view: int, other: int) -> bool:
        cosines = (self._features[..., view] * self._features[..., other]).sum(1)
        alike = log_odds_same(cosines, self._clarity[view] * self._clarity[other]) > TWIN_LIKE
        return bool(alike) and self._twins.are_twins(view, other)

    def _by_face(self, log_odds: Array) -> Array:
        best: Array = np.maximum.reduceat(log_odds, self._starts[:-1])
        return best

    def _views_of(self, faces: Array, log_odds: Array) -> list[int]:
        """The likeliest of each."""
        starts = self._starts
        return [int(starts[face] + log_odds[starts[face] : starts[face + 1]].argmax()) for face in faces]

    def _against_views(self, features: Array, clarity: Array) -> Array:
        cosines = (np.ascontiguousarray(features)[:, None] @ self._features)[:, 0].T
        log_odds: Array = log_odds_same(cosines, self._clarity * clarity)
        return log_odds

    def _likeness(self, picture: Picture, log_odds: Array, quad: Quad, clarity: Array) -> Likeness:
        by_face = self._by_face(log_odds)
        capped = np.minimum(by_face, GOOD_MATCH)
        near = np.argsort(-by_face)[:MOST_TWINS]
        near = near[capped[near] > capped[near[0]] - IN_CONTENTION]
        if by_face[near[0]] > 0 and (self.groups[near] != self.groups[near[0]]).any():
            view, *rivals = self._views_of(near, log_odds)
            if twins := [other for other in rivals if self._are_twins(view, other)]:
                clear = (clarity / (self._clarity[view] + 0.01)).reshape(-1, NAMER_SIZE[0] // STRIDE)
                faces = self._face_of[[view, *twins]]
                told = capped[faces] + self._twins.judge(picture, quad, view, twins, clear)
                by_face[faces] = told - told.max() + by_face[near[0]]
            if (by_face > 0).sum() > 1:  # Between lookalikes, only chance would choose.
                by_face[self._like(int(by_face.argmax()))] = by_face.max()
        return Likeness(by_face, float(1 - clarity.mean()))


def is_squarish(quad: Quad) -> bool:
    width, length, _ = measure(quad)
    return length < SQUARISH * width


def _describe(crops: list[Picture]) -> tuple[Array, Array]:
    features, clarity = networks.run("namer", crops)
    return features, networks.probability(clarity)
