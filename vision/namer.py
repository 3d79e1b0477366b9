"""Naming a card, by comparing it cell by cell with the taught pictures of each face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.contract import NAMER_CARD, NAMER_SIZE, log_odds_same
from models.geometry import Array, Picture, Quad, cut_out, measure, outline
from vision import networks

TOO_ALIKE = 14.0  # Log-odds that two taught pictures show one face.
SQUARISH = 1.2  # Seen at a slant, a card this near square may be lying either way.


@dataclass(frozen=True)
class Likeness:
    log_odds: Array  # For each face, against its being no taught face.
    hidden: float  # The share of the card that fingers or glare cover.


class Namer:
    def __init__(self, faces: Mapping[str, Sequence[Picture]]) -> None:
        """Each picture is exactly one card, upright, with no margin."""
        self.faces = list(faces)
        crops = [
            cut_out(picture, outline(picture), NAMER_CARD, NAMER_SIZE) for its in faces.values() for picture in its
        ]
        features, clarity = _describe([turned for crop in crops for turned in (crop, cv2.flip(crop, -1))])
        self._features = np.ascontiguousarray(features.transpose(1, 2, 0))  # Cell, feature, picture.
        self._clarity = clarity
        self._starts = np.cumsum([0, *(2 * len(its) for its in faces.values())])
        self._alike: dict[int, list[int]] = {}

    def compare(self, picture: Picture, quads: Sequence[Quad]) -> list[Likeness]:
        if not quads:
            return []
        views = [(n, quad) for n, quad in enumerate(quads)]
        views += [(n, np.roll(q, 1, axis=0)) for n, q in views if is_squarish(q)]
        features, clarity = _describe([cut_out(picture, quad, NAMER_CARD, NAMER_SIZE) for _, quad in views])
        best: dict[int, Likeness] = {}
        for (n, _), its_features, its_clarity in zip(views, features, clarity, strict=True):
            log_odds = self._against_faces(its_features, its_clarity)
            if (log_odds > 0).sum() > 1:  # Between lookalikes, only chance would choose.
                log_odds[self._like(int(log_odds.argmax()))] = log_odds.max()
            likeness = Likeness(log_odds, float(1 - its_clarity.mean()))
            if n not in best or likeness.log_odds.max() > best[n].log_odds.max():
                best[n] = likeness
        return [best[n] for n in range(len(quads))]

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of faces whose taught pictures are too alike to tell apart."""
        pairs = {(min(one, other), max(one, other)) for one in range(len(self.faces)) for other in self._like(one)}
        return [(self.faces[one], self.faces[other]) for one, other in sorted(pairs)]

    def _like(self, face: int) -> list[int]:
        if face not in self._alike:
            pictures = range(self._starts[face], self._starts[face + 1], 2)
            log_odds = np.max([self._against_faces(self._features[..., n], self._clarity[n]) for n in pictures], 0)
            self._alike[face] = [other for other in np.flatnonzero(log_odds > TOO_ALIKE).tolist() if other != face]
        return self._alike[face]

    def _against_faces(self, features: Array, clarity: Array) -> Array:
        cosines = (np.ascontiguousarray(features)[:, None] @ self._features)[:, 0].T
        best: Array = np.maximum.reduceat(log_odds_same(cosines, self._clarity * clarity), self._starts[:-1])
        return best


def is_squarish(quad: Quad) -> bool:
    width, length, _ = measure(quad)
    return length < SQUARISH * width


def _describe(crops: list[Picture]) -> tuple[Array, Array]:
    features, clarity = networks.run("namer", crops)
    return features, networks.probability(clarity)
