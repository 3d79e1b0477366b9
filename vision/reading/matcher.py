"""Laying a taught picture over a card, and asking whether the print is the same all over.

No other face comes into it, so a card that was never taught matches nothing, however near its twin.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from models.contract import MATCHER_CARD, MATCHER_SIZE
from models.geometry import Array, Picture, Quad, cut_out, outline
from models.pairing import Face, pair_up
from vision.reading import networks
from vision.reading.alignment import Aligner, Print
from vision.reading.inks import Ink

CLOSE_CALL = (-3.5, 2.5)  # Log-odds that get a second opinion.
POSES_KEPT = 16  # Each takes 0.3 MB, and half a millisecond to make again.


@dataclass(frozen=True)
class Match:
    corners: Quad  # Where the taught picture lies best.
    log_odds: float
    hidden: Array  # For each cell, how likely it is to be under a finger,
    differing: Array  # and to show something else.


class Matcher:
    """Poses are numbered as the namer numbers them."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        self._pictures, self._taught = pictures, lru_cache(POSES_KEPT)(self._prepare)
        self.where_differing = lru_cache(POSES_KEPT)(self._where_differing)
        self.ink = lru_cache(POSES_KEPT)(lambda pose: Ink(*self._posed(pose)))

    def compare(self, picture: Picture, quad: Quad, poses: Sequence[int]) -> list[Match]:
        taught = [self._taught(pose) for pose in poses]
        seen = Print(picture, quad)
        quads = [aligner.align(seen) for _, aligner in taught]
        cards = [Face(cut_out(picture, aligned, MATCHER_CARD, MATCHER_SIZE)) for aligned in quads]
        pairs = np.array([pair_up(card, face) for card, (face, _) in zip(cards, taught, strict=True)])
        log_odds, cells = networks.run("matcher", list(pairs))
        if (close := (log_odds > CLOSE_CALL[0]) & (log_odds < CLOSE_CALL[1])).any():
            # From the other end the network makes other errors, so the mean of the two looks is the better guide.
            log_odds[close] = (log_odds[close] + networks.run("matcher", list(pairs[close, ::-1, ::-1]))[0]) / 2
        differing, hidden = networks.probability(cells).swapaxes(0, 1)
        return list(map(Match, quads, log_odds.tolist(), hidden, differing))

    def place(self, picture: Picture, quad: Quad, pose: int) -> Quad:
        """Where the taught picture lies best, from about here."""
        return self._taught(pose)[1].align(Print(picture, quad))

    def _where_differing(self, pose: int, other: int) -> Array:
        """For each cell, how likely two taught pictures are to differ there."""
        _, cells = networks.run("matcher", [pair_up(self._taught(pose)[0], self._taught(other)[0])])
        return networks.probability(cells[0, 0])

    def _prepare(self, pose: int) -> tuple[Face, Aligner]:
        picture, edges = self._posed(pose)
        return Face(cut_out(picture, edges, MATCHER_CARD, MATCHER_SIZE)), Aligner(picture, edges)

    def _posed(self, pose: int) -> tuple[Picture, Quad]:
        picture = self._pictures[pose // 2]
        return picture, np.roll(outline(picture), 2 * (pose % 2), axis=0)
