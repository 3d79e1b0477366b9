"""Ranking a deck's taught pictures by how like a card they are. It is quick, and the matcher has the last word."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.contract import NAMER_CARD, NAMER_SIZE, log_odds_same
from models.geometry import Array, Picture, Quad, cut_out, outline
from vision.reading import networks


class Namer:
    """A pose is a taught picture one way up: pose 2n is picture n, and pose 2n + 1 is the same upside down."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        crops = [cut_out(picture, outline(picture), NAMER_CARD, NAMER_SIZE) for picture in pictures]
        features, clarity = _describe([turned for crop in crops for turned in (crop, cv2.flip(crop, -1))])
        self._features = np.ascontiguousarray(features.transpose(1, 2, 0))  # Cell, feature, pose.
        self._clarity = np.asfortranarray(clarity)

    def compare(self, picture: Picture, quads: Sequence[Quad]) -> Array:
        """For each quad, the log-odds that it shows each pose."""
        return self._compare(*_describe([cut_out(picture, quad, NAMER_CARD, NAMER_SIZE) for quad in quads]))

    def compare_taught(self, poses: Sequence[int], others: Sequence[int] | None = None) -> Array:
        """The same for these taught poses, against all or against some `others`."""
        features, clarity = self._features[..., list(poses)].transpose(2, 0, 1), self._clarity[list(poses)]
        return self._compare(features, clarity, slice(None) if others is None else list(others))

    def _compare(self, features: Array, clarity: Array, poses: slice | list[int] = slice(None)) -> Array:
        cosines = (np.ascontiguousarray(features.transpose(1, 0, 2)) @ self._features[..., poses]).transpose(1, 2, 0)
        log_odds: Array = log_odds_same(cosines, self._clarity[poses] * clarity[:, None])
        return log_odds


def _describe(crops: list[Picture]) -> tuple[Array, Array]:
    features, clarity = networks.run("namer", crops)
    return features, networks.probability(clarity)
