"""Finding top cards: a rough look for their centres, then a close one for their corners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.contract import SQUARER_GUESS, SQUARER_SIZE, STRIDE, SURFACE_STRIDE, finder_guesses
from models.geometry import (
    Array,
    Picture,
    Quad,
    box,
    corner_gap,
    cut_out,
    grown,
    length_of,
    mapping,
    measure,
    moved,
    outline,
    overlap,
    polygon_mask,
    shrink,
    size_of,
    upright,
    window,
)
from vision.reading import networks
from vision.reading.scales import FAR_LARGER, Unexplained, scales_of

FAINTEST, WARM = 0.04, 0.12  # Heat worth a mention, and worth a closer look.
ON_CARD = 0.4  # The share of a faint guess's middle that must look like card.
HOPELESS = 0.03  # After one close look, a guess less likely than this to be a top card gets no second.
SETTLED = 0.025  # Corners that moved less than this share of a length need no further look.
MOST_GUESSES = 200
KNOWN_CARD = 40  # The length that it is shown a card at, when the length is known.
AROUND = 1.2  # Card lengths each way from a place, that are looked at with it.
COARSEST_STRIDE = 2 * STRIDE
ACROSS = 0.2  # The share of one card that another overlaps.
UNDER = 0.35  # The same for a rough guess, which may lap over a card that it only lies beside.
HOT = 0.5  # Heat at which a guess is looked into before a search has ended.
WELL_SEEN = 0.95  # Times the length that a scale is for.


@dataclass(frozen=True, eq=False)
class Found:
    quad: Quad
    score: float  # How likely this is a top card.


def search(
    picture: Picture, shortest: float, settle: Callable[[list[Found]], Sequence[Quad]] = lambda _: ()
) -> list[Found]:
    """Rough guesses at every top card at least this long, anywhere, likeliest first. Some may overlap.

    Large cards come first. `settle` is given the likeliest guesses as they come, and answers with the cards that it
    finds beyond doubt there. Once there are any, smaller ones are sought only where something else looks like card.
    """
    guesses, offered, settled = list[Found](), set[Found](), list[Quad]()
    unexplained: Unexplained | None = None
    for length, level in reversed(scales_of(picture, shortest)):
        stretch, whole = np.divide(size_of(picture), size_of(level)), ([(0, 0, *size_of(level))], COARSEST_STRIDE)
        parts, margin = (unexplained.parts(level, length, settled), 0) if unexplained else whole
        for left, top, width, height in parts:
            cells, surface = _run_finder(level[top : top + height, left : left + width], margin)
            likely = [one for one in _peaks(cells, margin) if one.score > WARM or _on_card(surface, one.quad + margin)]
            guesses += [Found(np.add(guess.quad, (left, top)) * stretch, guess.score) for guess in likely]
        hot = [guess for guess in guesses if guess.score > HOT and guess not in offered]
        offered.update(ready := [guess for guess in hot if length_of(guess.quad) > WELL_SEEN * length])
        if ready := clear_of(settled, _likeliest_first(ready)):
            settled += settle(ready)
        if settled and unexplained is None:
            rim = margin // SURFACE_STRIDE
            others = [guess.quad for guess in clear_of(settled, guesses) if length_of(guess.quad) < FAR_LARGER * length]
            unexplained = Unexplained(surface[0, rim:-rim, rim:-rim], 1 / (stretch * SURFACE_STRIDE), others)
    return distinct(guesses, within=0.06)[:MOST_GUESSES]


def search_again(picture: Picture, shortest: float, guesses: Sequence[Found]) -> list[Found]:
    """A search's guesses and more, every one worth a closer look. Turned over, a picture gives other guesses."""
    more = [Found(upright(one.quad[::-1, ::-1]), one.score) for one in search(cv2.transpose(picture), shortest)]
    return [Found(one.quad, one.score + WARM) for one in distinct([*guesses, *more], within=0.06)[:MOST_GUESSES]]


def confirm(picture: Picture, guesses: Sequence[Found]) -> list[Found]:
    """The top cards that a search's guesses turn out to be, likeliest first."""
    return distinct(square(picture, [guess.quad for guess in guesses if guess.score > WARM]))


def leaders(guesses: Sequence[Found]) -> list[Found]:
    """The likeliest guess at each place, of those that are worth a closer look."""
    best: list[Found] = []
    for guess in _likeliest_first(guesses):
        if guess.score > WARM and all(overlap(guess.quad, other.quad) < ACROSS for other in best):
            best.append(guess)
    return best


def clear_of(cards: Sequence[Quad], guesses: Sequence[Found]) -> list[Found]:
    """The guesses that could still be top cards, if these are."""
    return [guess for guess in guesses if all(overlap(guess.quad, card) < UNDER for card in cards)]


def scan(picture: Picture, length: float) -> tuple[list[Found], Array]:
    """Rough guesses at cards of about this length, likeliest first, and a small map of the picture's surface.

    The map's two channels are how likely each place is to be a card, and to be a hand.
    """
    size = np.array(picture.shape[1::-1])
    width, height = np.maximum(1, np.round(size * KNOWN_CARD / length / SURFACE_STRIDE)).astype(int).tolist()
    cells, surface = _run_finder(shrink(picture, (width * SURFACE_STRIDE, height * SURFACE_STRIDE)), margin=0)
    stretch = size / (width, height) / SURFACE_STRIDE
    guesses = [Found(guess.quad * stretch, guess.score) for guess in _peaks(cells, margin=0)]
    return guesses, cv2.merge(list(networks.probability(surface[:, :height, :width])))


def around(picture: Picture, centre: Array, length: float) -> tuple[list[Found], Array, Array]:
    """A scan of the place round a card: the guesses, the map, and the map's corners in the picture."""
    side = round(2 * AROUND * length)
    left, top = (round(middle - side / 2) for middle in centre)
    guesses, surface = scan(window(picture, left, top, side), length)
    guesses = [Found(np.add(guess.quad, (left, top)), guess.score) for guess in guesses]
    return guesses, surface, box(left + side / 2, top + side / 2, side, side)


def shares(picture: Picture, quad: Quad, place: Quad | None = None, apart_from: Sequence[Quad] = ()) -> Sequence[float]:
    """How much of a card's outline is card, and how much is hand. Or of a `place` about it, less some parts of that."""
    _, surface, edges = around(picture, quad.mean(0), length_of(quad))
    inside, *left_out = (
        polygon_mask(moved(part, mapping(edges, outline(surface))), (surface.shape[1], surface.shape[0]))
        for part in (quad if place is None else place, *apart_from)
    )
    counted = np.logical_and.reduce([inside, *(~part for part in left_out)])
    return [float(share) for share in surface[counted].sum(0) / max(1, inside.sum())]


def square(picture: Picture, guesses: Sequence[Quad], looks: int = 3) -> list[Found]:
    return square_again(picture, guesses, _look(picture, guesses), looks - 1)


def square_again(picture: Picture, guesses: Sequence[Quad], first: Sequence[Found], looks: int = 2) -> list[Found]:
    """`first` is what one look made of each guess. Those that moved get up to this many more."""
    found, last = list(first), dict(enumerate(guesses))
    for _ in range(looks):
        # Each look is from the other end, so that one look's bias is not the next one's too.
        last = {
            n: found[n].quad[[2, 3, 0, 1]]
            for n, quad in last.items()
            if found[n].score > HOPELESS and corner_gap(found[n].quad, quad) > SETTLED
        }
        for n, better in zip(last, _look(picture, list(last.values())), strict=True):
            found[n] = better
    return found


def _look(picture: Picture, quads: Sequence[Quad]) -> list[Found]:
    if not len(quads):
        return []
    corners, whole = networks.run("squarer", [_crop(picture, quad) for quad in quads])
    places = (moved(seen, mapping(SQUARER_GUESS, quad)) for seen, quad in zip(corners, quads, strict=True))
    return [
        Found(upright(place), score) if _card_shaped(place) else Found(quad, 0)
        for place, quad, score in zip(places, quads, networks.probability(whole).tolist(), strict=True)
    ]


def average(picture: Picture, quad: Quad) -> Found:
    """One more look, from both ends and in a mirror. Four looks err less often than one."""
    quads = [quad[order] for order in ([0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0])]
    crop = _crop(picture, quad)
    corners, whole = networks.run("squarer", [crop, *(cv2.flip(crop, axis) for axis in (-1, 1, 0))])
    places = [moved(seen, mapping(SQUARER_GUESS, turned)) for seen, turned in zip(corners, quads, strict=True)]
    mean = (places[0] + places[1][[2, 3, 0, 1]] + places[2][[1, 0, 3, 2]] + places[3][[3, 2, 1, 0]]) / 4
    return Found(mean, float(networks.probability(whole.mean())))


def _crop(picture: Picture, guess: Quad) -> Picture:
    """Edges matter here and stripes do not, so little time is spent on smoothing."""
    return cut_out(picture, guess, SQUARER_GUESS, SQUARER_SIZE, sharp_to=1.75)


def _card_shaped(quad: Quad) -> bool:
    short, long = sorted(measure(quad)[:2])
    return cv2.isContourConvex(quad) and short > 8 and long < 2.6 * short


def _run_finder(picture: Picture, margin: int = COARSEST_STRIDE) -> tuple[Array, Array]:
    below, beside = (margin + -side % COARSEST_STRIDE for side in picture.shape[:2])
    padded = cv2.copyMakeBorder(picture, margin, below, margin, beside, cv2.BORDER_REPLICATE)
    cells, surface = networks.run("finder", [padded])
    return cells[0], surface[0]


def _peaks(cells: Array, margin: int = COARSEST_STRIDE) -> list[Found]:
    return [Found(quad - margin, heat) for quad, heat in finder_guesses(cells, FAINTEST)]


def _on_card(surface: Array, guess: Quad) -> bool:
    """Most faint guesses are on hands and tables, where searching for art is slow and can only mislead."""
    middle = grown(guess, 0.7)
    inside = polygon_mask(middle / SURFACE_STRIDE, (surface.shape[2], surface.shape[1]))
    return bool(networks.probability(surface[0][inside]).sum() > ON_CARD * inside.sum())


def _likeliest_first(guesses: Sequence[Found]) -> list[Found]:
    return sorted(guesses, key=lambda guess: -guess.score)


def distinct(guesses: Sequence[Found], within: float = 0.04) -> list[Found]:
    """Likeliest first, less the hopeless, and any whose corners are within this share of a length of a likelier's."""
    ranked, kept = [guess for guess in _likeliest_first(guesses)[: 4 * MOST_GUESSES] if guess.score > HOPELESS], []
    if len(ranked) < 2:
        return ranked
    corners = np.array([guess.quad for guess in ranked], np.float32).reshape(-1, 4, 2).view(np.complex64)[..., 0]
    either_way = np.stack([corners, corners[:, [2, 3, 0, 1]]])
    reaches, repeated = [4 * within * length_of(guess.quad) for guess in ranked], np.zeros(len(ranked), bool)
    for number, guess in enumerate(ranked):
        if not repeated[number]:
            kept.append(guess)
            repeated |= np.abs(either_way - corners[number]).sum(2).min(0) < reaches
    return kept
