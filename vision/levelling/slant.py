"""Working out where the camera stands from the cards that it sees. They are rectangles, all of one size and shape."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from models.geometry import Array, Quad, Size, box, corner_gap
from vision.levelling.plane import LEVEL, Plane, facing_down
from vision.reading.finder import Found

SLIGHTEST_DEGREES = 18  # Less does the networks no harm, so it is not worth the time of levelling.
LOWEST_DEGREES = 53  # A camera at 45 degrees sees the furthest piles at about 51.
MOST_CARDS, ENOUGH_CARDS = 12, 3
SAME_PLACE = 0.03  # Card lengths. A card that is seen there again is no new evidence.

# What is expected, and the spread. A card's shape is its width over its length.
CORNER_SPREAD, SIZE_SPREAD = 0.012, 0.03  # In card lengths, and as a log ratio.
USUAL_FOCAL, FOCAL_SPREAD = 0.85, 0.25  # Against the picture's long side, as phones and webcams have it.
USUAL_SHAPE, SHAPE_SPREADS = 0.68, {True: 0.03, False: 0.06}  # By whether the deck's shape is known.
# Costs, which are sums of squared spreads.
FITS = 12.0  # The most for a card that lies in a plane.
ODD_CARD = 25.0  # About the most that one card counts for, since it may be bent, or lean on a pile.
FOR_A_SLANT, FOR_A_SIDEWAYS_ONE = 10.0, 3.0  # A propped camera has the near side of the table at the bottom.

STEPS, NUDGE, SETTLED = 8, 1e-4, 1e-3
STEEPEST = math.radians(78)
MOST_STARTS = 4  # Of these, the best are improved.
_STARTS = np.array(
    [
        (angle * math.cos(way), angle * math.sin(way), 0, 0)
        for angle in np.radians([25, 35, 43, 50, 56, 61, 66, 70])
        for way in np.arange(12) * math.tau / 12
    ]
)
# Angles at which to look for a card, the likeliest first: the way to the near side, and how far from the vertical.
_TRIALS = [(math.pi / 2, 48), (math.pi / 2, 64), (0, 48), (math.pi / 4, 48), (-math.pi / 4, 48), (0, 64)]


class Slant:
    """Every place is in one picture's pixels, as the camera saw it."""

    def __init__(self, size: Size, shape: float | None = None) -> None:
        """`shape` is the deck's, if it has been taught."""
        self.plane = LEVEL
        self.cards: deque[Quad] = deque(maxlen=MOST_CARDS)
        self.is_sure = False  # Enough cards have been seen to lie in the plane.
        self._middle, self._focal = np.divide(size, 2), USUAL_FOCAL * max(size)
        self._shape, self._shape_spread = shape or USUAL_SHAPE, SHAPE_SPREADS[shape is not None]
        self._camera = np.zeros(4)  # Its tilt both ways, then the log ratios of the lens and the cards' shape.

    @property
    def is_too_low(self) -> bool:
        return self.plane.degrees > LOWEST_DEGREES

    @property
    def card_length(self) -> float:
        """Levelled."""
        return float(np.median([self.plane.length_of(card) for card in self.cards]))

    def trials(self, at: Array) -> Iterator[Plane]:
        """Planes in one of which a card at this place has about its true shape, however the camera stands."""
        yield self.plane
        yield from [LEVEL] * (self.plane is not LEVEL)
        for way, degrees in _TRIALS:
            tilt = math.radians(degrees) * np.array([math.cos(way), math.sin(way)])
            yield Plane.of(tilt, 2 * self._focal, at, at)

    def find(self, at: Array, search: Callable[[Plane], list[Found]]) -> list[Quad]:
        """Searches for whole cards about a place, in other planes too if need be, and learns from what is found."""
        found = search(self.plane)
        if not (self.is_sure or (found and all(self._fits(card.quad) for card in found))):
            others = (search(plane) for plane in self.trials(at) if plane is not self.plane)
            found = max([found, *others], key=lambda cards: sum(-math.log(1.001 - card.score) for card in cards))
        self.add([card.quad for card in found])
        return [card.quad for card in found]

    def forget(self) -> None:
        """The camera has been moved. The plane stays until a card says otherwise."""
        self.cards.clear()
        self.is_sure = False

    def add(self, cards: Sequence[Quad], anchors: Sequence[Array] = ()) -> bool:
        """Whole cards that lie flat. True if the plane has changed. It is anchored amid `anchors`, or the cards."""
        new = [card for card in cards if all(corner_gap(card, known) > SAME_PLACE for known in self.cards)]
        if not new:
            return False
        self.cards.extend(new)
        before = self.plane
        if self._is_in_doubt():
            self._camera = self._fit()
            anchor = np.mean(anchors or [known.mean(0) for known in self.cards], axis=0)
            tilt, focal = self._camera[:2], self._focal * math.exp(self._camera[2])
            plane = Plane.of(tilt, focal, self._middle, anchor)
            self.plane = plane if tilt.any() and plane.degrees > SLIGHTEST_DEGREES else LEVEL
        self.is_sure = self.is_sure or int((self._card_costs() < FITS).sum()) >= ENOUGH_CARDS
        return self.plane is not before

    def _fits(self, card: Quad) -> bool:
        return bool(np.square(self._errors(self._camera, [card])[0]).sum() < FITS)

    def _is_in_doubt(self) -> bool:
        """Once the plane is sure, it is kept for as long as most new cards lie in it."""
        costs = self._card_costs()
        if self.is_sure:
            return bool(np.median(costs[-ENOUGH_CARDS:]) > FITS)
        return bool(self._camera[:2].any() or costs.max() > FITS / 4)

    def _fit(self) -> Array:
        """The likeliest camera. One that leans towards a card makes it much the shape of one that leans away."""
        cameras = self._improved(np.zeros((1, 4)), free=np.array([0, 0, 0, 1]))
        if self._costs(cameras)[0] > FOR_A_SLANT:  # Otherwise no slant can beat a level camera.
            starts = _STARTS[self._costs(_STARTS).argsort()[:MOST_STARTS]]
            slanted = self._improved(np.vstack([starts, -starts[0], self._camera]), free=np.ones(4))
            cameras = np.vstack([cameras, slanted])
        best: Array = cameras[self._costs(cameras).argmin()]
        return best

    def _improved(self, cameras: Array, free: Array) -> Array:
        """Gauss-Newton on each, with less weight on whatever fits badly."""
        for _ in range(STEPS):
            errors = self._errors(cameras[:, None] + NUDGE * np.eye(5, 4, -1) * free, self.cards)
            weights = 1 / np.sqrt(1 + np.square(errors[:, :1]).sum(-1, keepdims=True) / ODD_CARD)
            errors = (errors * weights).reshape(len(cameras), 5, -1)
            slopes = (errors[:, 1:] - errors[:, :1]) / NUDGE
            normal = slopes @ slopes.transpose(0, 2, 1) + 10 * np.eye(4)
            steps = np.linalg.solve(normal, slopes @ errors[:, 0, :, None])[..., 0].clip(-0.2, 0.2)
            cameras = cameras - steps
            cameras[:, :2] /= np.maximum(1, np.linalg.norm(cameras[:, :2], axis=1, keepdims=True) / STEEPEST)
            if np.abs(steps).max() < SETTLED:
                break
        return cameras

    def _card_costs(self) -> Array:
        costs: Array = np.square(self._errors(self._camera, self.cards)[: len(self.cards)]).sum(-1)
        return costs

    def _costs(self, cameras: Array) -> Array:
        across, down = cameras[:, :2].T
        misfit = ODD_CARD * np.log1p(np.square(self._errors(cameras, self.cards)).sum(-1) / ODD_CARD).sum(-1)
        leaning = (FOR_A_SLANT + FOR_A_SIDEWAYS_ONE * (down < abs(across))) * cameras[:, :2].any(1)
        costs: Array = misfit + leaning
        return costs

    def _errors(self, cameras: Array, quads: Sequence[Quad]) -> Array:
        """In spreads, for each camera: a row for each card's corners and size, then one each for the lens and shape."""
        matrices = facing_down(cameras[..., :2], self._focal * np.exp(cameras[..., 2]))
        corners = np.array(quads).reshape(-1, 2) - self._middle
        x, y, depth = np.moveaxis(matrices @ np.vstack([corners.T, np.ones(len(corners))]), -2, 0)
        cards = ((x + 1j * y) / np.maximum(depth, 1)).reshape(*cameras.shape[:-1], -1, 4)
        cards -= cards.mean(-1, keepdims=True)
        across, along = box(0, 0, 1, 1).T
        ideal = (self._shape * np.exp(cameras[..., 3]))[..., None, None] * across + 1j * along
        # A squashed card may look wider than it is long, so each is tried both ways round.
        ways = np.stack([cards, np.roll(cards, 1, -1)])
        poses = (ways * ideal.conj()).sum(-1, keepdims=True) / np.square(abs(ideal)).sum(-1, keepdims=True)
        gaps, sizes = (ways / poses - ideal) / CORNER_SPREAD, np.log(abs(poses))
        turned = np.square(abs(gaps)).sum(-1, keepdims=True).argmin(0) == 1
        gaps, sizes = np.where(turned, gaps[1], gaps[0]), np.where(turned, sizes[1], sizes[0])
        sizes = (sizes - np.median(sizes, axis=-2, keepdims=True)) / SIZE_SPREAD
        expected = np.zeros((*cameras.shape[:-1], 2, 9))
        expected[..., 0] = cameras[..., 2:] / (FOCAL_SPREAD, self._shape_spread)
        return np.concatenate([np.concatenate([gaps.real, gaps.imag, sizes], -1), expected], -2)
