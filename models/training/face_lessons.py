"""What the namer and the matcher are shown, and how their answers are marked."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
import torch
from torch.nn import functional

from models.contract import MATCHER_CARD, MATCHER_SIZE, NAMER_CARD, NAMER_SIZE, STRIDE, log_odds_same
from models.geometry import Array, Picture
from models.pairing import Face, pair_up
from models.scenes.decks import LENGTH, Deck
from models.scenes.stock import Stock
from models.training.examples import Pool, misplaced
from models.training.face_views import FaceView, FaceViews
from models.training.scene_lessons import Marks, Network, tensors
from models.training.twin_sets import any_twins

PLAIN, FAINT = 4, 1  # Levels by which two faces differ in a cell, on average. Between these it could go either way.
CLEAR_LEAD, MOST_MISTAKEN = 5, 3_000
PART = 8  # Cells across the part of a card that most of the matcher's steps show.
FLIPS = (None, 0, 1, -1)  # As OpenCV numbers them.


@dataclass(frozen=True)
class _Pair:
    levels: Array
    cells: Array  # For each: whether the print differs, whether the first is certain, and the share hidden.
    same: bool


class FaceLessons:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._stock = rng, stock
        self._for_namer = FaceViews(rng, NAMER_CARD, NAMER_SIZE, (0.004, 0.008, 0.014))
        # The matcher is given a card that has been laid on the taught picture, so it lies more exactly.
        self._for_matcher = FaceViews(rng, MATCHER_CARD, MATCHER_SIZE, (0.002, 0.003, 0.005, 0.008))
        self._mistaken: list[tuple[_Pair, _Pair]] = []  # A right pair and a rival that ran it close, to be shown again.
        self._namer_decks = Pool(rng, self._namer_deck, uses=3, size=2_500)
        self._matcher_decks = Pool(rng, self._matcher_deck, uses=55, size=2_500)

    def _namer_deck(self) -> list[list[FaceView]]:
        rng, deck = self._rng, Deck(self._rng, self._stock, 7)
        return [
            [
                self._for_namer.photo(face, rng.uniform(68, 150), harshness, rng.random() < 0.15 * harshness, None)
                for harshness in (0.5, 0.8, 1, 1)
            ]
            for face in map(deck.face, deck.traits)
        ]

    def namer(self, network: Network) -> Marks:
        rng, rows = self._rng, []
        for deck in range(4):
            flip = rng.choice(FLIPS)
            for face, views in enumerate(self._namer_decks.draw()):
                name = np.array([deck, face])
                for view in rng.sample(views, 2):
                    rows.append((varied(view.picture, flip), varied(view.hidden, flip).ravel(), name))
        pictures, hidden, names = tensors(rows)
        features, clarity = network(pictures)
        clear = clarity.sigmoid()
        cosines = torch.einsum("acf,bcf->abc", features, features)
        log_odds = log_odds_same(cosines, clear[:, None] * clear[None], torch.log)
        same = (names[:, None] == names[None]).all(-1)
        twins = log_odds[same & ~torch.eye(len(rows), dtype=torch.bool)]
        # Two decks may by chance hold much the same face, so other decks count for less.
        rivals = log_odds.masked_fill(same, -50) - 4 * (names[:, None, 0] != names[None, :, 0])
        nearest = rivals.logsumexp(1)
        return {
            "same": 0.5 * functional.softplus(1 - twins).mean(),
            "other": 0.5 * functional.softplus(nearest + 1).mean(),
            "ranked": functional.softplus(nearest - twins + 3).mean(),
            "clarity": 3 * functional.binary_cross_entropy_with_logits(clarity, (1 - 2 * hidden).clamp(min=0)),
        }

    def _matcher_deck(self) -> list[list[_Pair]]:
        """Views of its faces, each paired with its own taught picture and then with others."""
        rng, views, deck = self._rng, self._for_matcher, any_twins(self._rng, self._stock)
        faces = [deck.face(traits) for traits in deck.traits]
        views.card = misplaced(rng, MATCHER_CARD, rng.choice([0, 0.008, 0.016]), 0)  # Taught pictures are cut roughly.
        shortest = max(56, 9 * LENGTH / deck.marks.height) if deck.marks else 56  # No camera could tell a smaller mark.
        arts = [views.artwork(face).picture for face in faces]
        lengths = [rng.uniform(max(110, shortest), 190) for _ in faces]
        photos = [views.photo(*pair, rng.uniform(0.2, 0.8), False, None) for pair in zip(faces, lengths, strict=True)]
        taught = [Face(art if rng.random() < 0.12 else photo.picture) for art, photo in zip(arts, photos, strict=True)]
        edition = deck.reprinted() if deck.style == "numeral" and rng.random() < 0.6 else deck
        shown, pairs = [edition.face(traits) for traits in deck.traits] if edition is not deck else faces, []
        for number in [*range(len(faces))] * 2:
            length, under = shortest + (190 - shortest) * rng.random() ** 2, rng.choice([*[None] * 40, *faces])
            view = views.photo(shown[number], length, rng.uniform(0.4, 1.15), rng.random() < 0.27, under)
            seen, rivals = Face(view.picture), [other for other in range(len(faces)) if other != number]
            pairs.append(
                [
                    _Pair(pair_up(seen, taught[other]), _differences(view, arts[number], arts[other]), other == number)
                    for other in (number, *rng.sample(rivals, 2))
                ]
            )
        return pairs

    def matcher(self, network: Network) -> Marks:
        """Most steps show only the part of a card that tells, which teaches as much for a third of the work."""
        rng, rows = self._rng, []
        whole = rng.random() < 0.25
        count = 12 if whole else 36
        couples = [
            self._mistaken.pop(rng.randrange(len(self._mistaken))) for _ in range(min(count, len(self._mistaken)) // 3)
        ]
        while len(couples) < count:
            couples += [(right, rng.choice(wrong)) for right, *wrong in [rng.choice(self._matcher_decks.draw())]]
        for couple in couples:
            flip, part = rng.choice(FLIPS), self._part(couple[1], whole)
            rows += [_example(pair, flip, part) for pair in couple]
        pictures, cells, flags = tensors(rows)
        same, answers = network(pictures)
        right, rival = same.detach().view(-1, 2).T
        close = ((right - rival < CLEAR_LEAD) & (flags[:, 1].view(-1, 2).prod(1) > 0)).tolist()
        self._mistaken += [
            couple for couple, again in zip(couples, close, strict=True) if again and rng.random() < 0.75
        ]
        del self._mistaken[:-MOST_MISTAKEN]
        misses = functional.binary_cross_entropy_with_logits(answers, cells[:, ::2], reduction="none")
        return {
            "same": 3 * functional.binary_cross_entropy_with_logits(same, flags[:, 0], flags[:, 1]),
            "differs": 3 * (misses[:, 0] * cells[:, 1]).mean(),
            "hidden": 3 * misses[:, 1].mean(),
        }

    def _part(self, pair: _Pair, whole: bool) -> tuple[slice, slice]:
        """Rows and columns of cells, round one that differs."""
        rng, shape = self._rng, pair.cells.shape[:2]
        if whole:
            return slice(0, shape[0]), slice(0, shape[1])
        middle = rng.choice(np.argwhere(pair.cells[..., 0] > 0).tolist() or [(rng.randrange(shape[0]), 6)])
        row, column = (
            min(max(at - rng.randint(1, PART - 2), 0), side - PART) for at, side in zip(middle, shape, strict=True)
        )
        return slice(row, row + PART), slice(column, column + PART)


def _differences(view: FaceView, shown: Picture, taught: Picture) -> Array:
    apart = cv2.absdiff(shown, taught)
    apart = cv2.max(cv2.max(apart[..., 0], apart[..., 1]), apart[..., 2])
    apart = cv2.resize(apart, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
    differs = ((apart > PLAIN) | (view.covered > 0.5)) & (view.hidden < 0.3)
    unclear = cv2.dilate(((apart > FAINT) | (view.covered > 0)).view(np.uint8), np.ones((3, 3), np.uint8))
    return np.dstack([differs, differs | (unclear == 0), view.hidden.clip(0, 1)]).astype(np.float32)


def _example(pair: _Pair, flip: int | None, part: tuple[slice, slice]) -> tuple[Array, ...]:
    cells, pixels = pair.cells[part], tuple(slice(span.start * STRIDE, span.stop * STRIDE) for span in part)
    same = pair.same and bool(cells[..., 1].all()) and not cells[..., 0].any()
    # If fingers hide all that differs, the two are neither the same nor different.
    flags = np.array([same, same or cells[..., 0].sum() > (3 if pair.same else 0)], np.float32)
    return varied(pair.levels[pixels], flip), varied(cells, flip).transpose(2, 0, 1), flags


def varied(picture: Array, flip: int | None) -> Array:
    return picture if flip is None else cv2.flip(picture, flip)
