"""Outlining cards that have not been taught, with the rest of their deck as a check.

The networks suggest where a card is, and its edges suggest better outlines. Each outline gets a merit, in log-odds. The
weights were fitted to generated photos, by logistic regression on which outline was nearest the truth.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from models.geometry import (
    Array,
    Picture,
    Quad,
    area,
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
    taper,
    upright,
)
from models.levels import percentile
from vision.reading import finder
from vision.reading.cards import CARD_LIKE
from vision.reading.finder import Found
from vision.teaching.edges import Sides, Surroundings
from vision.teaching.untaught import stands_out

SAME_OUTLINE, SAME_CORNER = 0.008, 0.04  # Of a card's length.
SAME_CARD = 0.25  # Outlines that overlap by this much are rivals for one card.
NO_RIVAL = 5  # Anything with this much less merit than a card is part of the table, or of that card.
WORTH_IMPROVING = 3  # How many of the networks' guesses at one card get better outlines proposed.
LONGEST_SHAPE, USUAL_SHAPE, SQUARISH = 2.0, 1.45, 1.15  # Length over width.
MOST_TAPER = 1.25
LIKELY, CERTAIN = 0.85, 0.99  # The squarer's scores. At the second, it is believed where edges are faint,
STEADY = 0.02  # if another look moves the corners by less than this share of a length,
SOME_EDGE = 0.4  # and this share of the outline lies on an edge. With less, it may have guessed at a border.
FAINT_SIDE, HALF_EDGED, WELL_EDGED, FULLY_EDGED = 0.25, 0.45, 0.6, 0.8  # Shares of each side that lie on an edge.
UNLIKE_ITS_TABLE = 0.25  # The share of its rim that has the colours of its surroundings.
BEYOND_DOUBT = 0.995  # The squarer's score.
SMALLEST_PANEL = 0.35  # Of a card's area. Anything larger may be one, whatever the finder makes of what is round it.
FEWEST_FOR_A_LOOK = 3
ODD_SHAPE, WRONG_SHAPE = 0.12, 0.22  # Log ratios to the deck's shape. A slant of 20 degrees makes 0.06.
ODD_BORDER = 0.9  # On the scale of `DeckLook.border_gap`.
SMALL_CARD, BORDER_DEPTHS = (48, 68), (1, 2, 3, 5)  # A border is sampled this many pixels in, at that size.


@dataclass(frozen=True, eq=False)
class Outline:
    corners: Quad
    merit: float  # Compare it only with that of other outlines in the same picture.
    convincing: bool  # Whether this can be taken for a whole card with nothing on it.
    border: Array  # By depth and side: 1 for the card's own white, and less for anything darker or coloured.

    @staticmethod
    def given(picture: Picture, corners: Quad, merit: float = 0) -> "Outline":
        """One that is not in question, such as that of a card already learnt."""
        return Outline(corners, merit, True, _border(picture, corners))

    @property
    def shape(self) -> float:
        width, length, _ = measure(self.corners)
        return math.log(length / width)


Rivals = list[Outline]  # The convincing outlines of one card, best first.


@dataclass(frozen=True)
class DeckLook:
    """What a deck's cards have in common: their shape, and their border if they share one."""

    shape: float
    border: Array
    leeway: Array  # By depth. It is wide where the cards differ, so a deck with no border is not held to one.

    @staticmethod
    def of(cards: Sequence[Outline]) -> "DeckLook | None":
        if len(cards) < FEWEST_FOR_A_LOOK:
            return None
        borders = np.array([card.border for card in cards])
        usual = np.median(borders, (0, 2))[:, None]
        spread = np.percentile(np.abs(borders - usual), 75, axis=(0, 2))[:, None]
        return DeckLook(float(np.median([card.shape for card in cards])), usual, 0.1 + 3 * spread)

    def shape_gap(self, card: Outline) -> float:
        return abs(card.shape - self.shape)

    def border_gap(self, card: Outline) -> float:
        """From 0, for the deck's usual border, to 2, if no side has it."""
        return float(self._border_gaps(card).mean())

    def lacks_border(self, card: Outline) -> bool:
        """The depths at which the deck's cards agree count most, since a thin border shows at only one."""
        return bool(np.average(self._border_gaps(card), weights=1 / self.leeway[:, 0]) > ODD_BORDER)

    def _border_gaps(self, card: Outline) -> Array:
        gaps: Array = np.minimum(np.abs(card.border - self.border) / self.leeway, 2).mean(1)
        return gaps


def outlines_of(cards: Sequence[Picture]) -> list[Outline]:
    """For cards that are already cut out."""
    return [Outline.given(card, outline(card)) for card in cards]


def best_of(rivals: Rivals, look: DeckLook | None) -> Outline:
    if look is None:
        return rivals[0]
    return max(rivals, key=lambda its: its.merit - 15 * min(look.shape_gap(its), 0.3) - 5 * look.border_gap(its))


def find_cards(picture: Picture, shortest: float, also_try: Sequence[Quad] = ()) -> list[Rivals]:
    """Every whole card in plain view that is at least this long, the best first."""
    plain: list[tuple[Outline, Sides]] = []

    def settle(hot: list[Found]) -> list[Quad]:
        plain.extend(cards := _plain_cards(picture, hot))
        return [card.corners for card, _ in cards]

    rough = finder.search(picture, shortest, settle)
    done = [card.corners for card, _ in plain]
    confirmed = finder.confirm(picture, [guess for guess in rough if not _is_one_of(guess.quad, done)])
    others = [found.quad for found in confirmed if not _is_one_of(found.quad, done)]
    outlines, guesses = [*plain, *_judged(picture, others, from_networks=True)], done + others
    clear = [card.corners for card, sides in outlines if card.convincing and _is_clear_cut(sides)]
    finished = [card.corners for card, sides in plain if _is_clear_cut(sides)]
    improved: list[Quad] = []
    also_try = [guess for guess in also_try if not _is_the_table(picture, guess, clear)]
    for guess in (*guesses, *(found.quad for found in rough[:1]), *also_try):
        if not _is_one_of(guess, clear) and sum(overlap(guess, its) > SAME_CARD for its in improved) < WORTH_IMPROVING:
            improved.append(guess)
    proposals = _proposed(picture, improved, guesses, FAINT_SIDE if plain else 0)
    # The edges of a photo that a card nearly fills lead back to that card.
    proposals = [quad for quad in proposals if not _is_one_of(quad, finished, 1.05)]
    outlines += _judged(picture, proposals, from_networks=False, edged_only=bool(plain))
    # If a card's art has the table's colours, the card does not stand out, though a picture on its white paper does.
    pale = [its for its, sides in outlines if not its.convincing and _is_clear_cut(sides, WELL_EDGED)]
    convincing = [its for its in _completed(picture, outlines) if its.convincing]
    return _by_card(picture, [its for its in convincing if not any(_is_printed_on(its, card) for card in pale)])


def _plain_cards(picture: Picture, guesses: Sequence[Found]) -> list[tuple[Outline, Sides]]:
    """Those that the squarer and their edges agree on, with no table inside. Nothing inside one is another card."""
    certain = [found.quad for found in finder.confirm(picture, finder.leaders(guesses)) if found.score > CERTAIN]
    judged = _judged(picture, certain, from_networks=True)
    edged = [(card, sides) for card, sides in judged if sides.on_edge.min() > FULLY_EDGED and _has_no_table(sides)]
    # A mat that stands out only by its middle may have the card lying there.
    return [(card, sides) for card, sides in edged if card.convincing and _rim_stands_out(picture, card.corners)]


def _rim_stands_out(picture: Picture, quad: Quad) -> bool:
    return stands_out(picture, quad, [grown(quad, 0.65)])


def _is_the_table(picture: Picture, guess: Quad, cards: Sequence[Quad]) -> bool:
    """Whether these cards lie on it, and are not panels in its print."""
    small = bool(cards) and max(map(area, cards)) < SMALLEST_PANEL * area(guess)
    return small and bool(finder.scan(picture, length_of(guess))[1][..., 0].mean() < CARD_LIKE)


def _is_one_of(guess: Quad, cards: Sequence[Quad], most_area: float = 1.2) -> bool:
    """Or a part of one. Something larger may be the card that one of them is printed on."""
    return any(overlap(guess, card) > SAME_CARD and area(guess) < most_area * area(card) for card in cards)


def _has_no_table(sides: Sides) -> bool:
    return bool(sides.table_inside.mean() < UNLIKE_ITS_TABLE)


def _completed(picture: Picture, judged: Sequence[tuple[Outline, Sides]]) -> list[Outline]:
    """A line in the art can pass for an edge, and half a card has a card's shape. So the best may be only a part."""
    found = [its for its, _ in judged]
    if not found:
        return []
    best, sides = max(judged, key=lambda its: (its[0].convincing, its[0].merit))
    if _is_clear_cut(sides) and _has_no_table(sides):  # Then no more of it lies round it.
        return found
    larger = _proposed(picture, [best.corners, *_wholes_of(best.corners)], [its.corners for its in found], FAINT_SIDE)
    wholes = [its for its, _ in _judged(picture, _whole_cards_among(picture, larger), from_networks=False)]
    return [its for its in found if not any(_is_part_of(its, whole) for whole in wholes)] + wholes


def _proposed(picture: Picture, guesses: Sequence[Quad], known: Sequence[Quad], least_edge: float = 0) -> list[Quad]:
    """New outlines along the edges near these guesses."""
    proposals: list[Quad] = []
    for quad in (quad for guess in guesses for quad in Surroundings(picture, guess).proposals(least_edge)):
        if _is_card_shaped(quad) and all(corner_gap(quad, its) > SAME_OUTLINE for its in (*known, *proposals)):
            proposals.append(quad)
    return proposals


def _judged(
    picture: Picture, quads: Sequence[Quad], from_networks: bool, edged_only: bool = False
) -> list[tuple[Outline, Sides]]:
    """`edged_only` leaves out, before the squarer is asked, proposals that have too little edge to convince."""
    measured = [(quad, around := Surroundings(picture, quad), around.sides_of(quad)) for quad in quads]
    measured = [(quad, around, sides) for quad, around, sides in measured if not edged_only or _is_edged(sides)]
    judged, glances = [], finder.square(picture, [quad for quad, *_ in measured], looks=1)
    for (quad, around, sides), glance in zip(measured, glances, strict=True):
        # Four looks would not change the verdict of one that is certain, or that finds the corners far away.
        moved_by = corner_gap(glance.quad, quad)
        settled = (glance.score > BEYOND_DOUBT and moved_by < SAME_OUTLINE) or (edged_only and moved_by > 3 * STEADY)
        squared = finder.average(picture, quad) if glance.score > CARD_LIKE and not settled else glance
        gap = corner_gap(squared.quad, quad)
        if _is_clear_cut(sides):  # The squarer can take a stripe of the art for the edge of another card.
            gap, squared = min(gap, STEADY), replace(squared, score=max(squared.score, CERTAIN))
        merit = (
            1.3 * sides.on_edge.mean()
            + 2.4 * sides.on_edge.min()
            + 2.7 * sides.table_outside.mean()
            - 1.4 * sides.table_inside.mean()
            - 55 * min(gap, 0.1)
            - 10 * math.log(taper(quad))
            - 13 * _skew(quad)
            + 2.2 * math.log(area(quad))  # A card's art can look like a smaller card.
            + 0.4 * from_networks
            - 0.5 * math.log(1.001 - squared.score)
        )
        certain = from_networks and squared.score > CERTAIN and gap < STEADY and sides.on_edge.mean() > SOME_EDGE
        likely = squared.score > LIKELY and gap < 2 * STEADY
        convincing = (
            (certain or (likely and _is_edged(sides) and not _runs_on(around, quad, sides)))
            and _is_card_shaped(quad)
            and (stands_out(picture, quad) or (sides.on_edge.min() > WELL_EDGED and has_faint_print(picture, quad)))
        )
        judged.append((Outline(quad, float(merit), bool(convincing), _border(picture, quad)), sides))
    return judged


def _by_card(picture: Picture, outlines: list[Outline]) -> list[Rivals]:
    outlines = [its for its in outlines if its.shape > math.log(SQUARISH)] or outlines
    cards: list[Rivals] = []
    for one in sorted(outlines, key=lambda its: -its.merit):
        within = [its.corners for its in outlines if area(its.corners) < 0.6 * area(one.corners)]
        within = [its for its in within if overlap(its, one.corners) > 0.5 and not _is_cut_from(its, one.corners)]
        if within and not stands_out(picture, one.corners, within):
            continue  # It is a mat or a tile, with a card lying on it.
        touched = [card for card in cards if overlap(one.corners, card[0].corners) > 0.06]
        if not touched:
            cards.append([one])
        elif len(touched) == 1 and overlap(one.corners, touched[0][0].corners) > SAME_CARD:
            touched[0].append(one)
    return cards


def _is_cut_from(part: Quad, whole: Quad) -> bool:
    """Whether most of its corners are on the other's edges. A card that lies on a mat has none there."""
    gaps = [abs(cv2.pointPolygonTest(whole, corner, measureDist=True)) for corner in part.tolist()]
    return sum(gap < SAME_CORNER * length_of(whole) for gap in gaps) >= 3


def has_faint_print(picture: Picture, quad: Quad) -> bool:
    """Whether it is plain paper with thin or pale lines in the middle, which make too little colour to stand out."""
    card = cut_out(picture, quad, box(48, 64, 96, 128), (96, 128))
    paper = cv2.medianBlur(card, 21)
    ink = cv2.subtract(paper, card).max(2) > 0.09 * np.median(card)
    middle, with_margin = ink[14:-14, 12:-12], ink[5:-5, 5:-5]
    darkest, palest = np.percentile(paper[8:-8, 8:-8].min(2), [5, 95])
    return bool(darkest > palest / 2 and 0.006 < middle.mean() < 0.3 and middle.sum() > 0.95 * with_margin.sum())


def _runs_on(around: Surroundings, quad: Quad, sides: Sides) -> bool:
    """Whether the card's edges carry on past the weakest side, so that this is only part of it."""
    weakest = int(sides.on_edge.argmin())
    if sides.on_edge[weakest] > 0.8:
        return False
    beyond = _placed(box(0, -0.7, 1, 0.4), np.roll(quad, -weakest, 0))
    return bool(around.sides_of(beyond).on_edge[1::2].min() > 0.7)


def _wholes_of(part: Quad) -> list[Quad]:
    """The cards that this could be one end or the middle of."""
    wholes = []
    for turned in (part, np.roll(part, 1, 0)):
        length = USUAL_SHAPE * math.dist(turned[0], turned[1]) / math.dist(turned[1], turned[2])
        if length > SQUARISH:
            wholes += [upright(_placed(box(0, end * (length - 1) / 2, 1, length), turned)) for end in (-1, 0, 1)]
    return wholes


def _whole_cards_among(picture: Picture, quads: Sequence[Quad]) -> list[Quad]:
    """Two cards side by side have a card's edges too, but the squarer knows them from one.

    It can doubt a striped card's true outline and pass one that is a stripe short, so an outline speaks for its like.
    """

    def is_half_edged(quad: Quad) -> bool:
        sides = Surroundings(picture, quad).sides_of(quad)
        return bool(sides.on_edge.min() > HALF_EDGED and sides.table_inside.mean() < 2 * UNLIKE_ITS_TABLE)

    edged = list(filter(is_half_edged, quads))
    passes = cache(lambda number: finder.average(picture, edged[number]).score > CARD_LIKE)
    return [
        quad
        for quad in edged
        if any(corner_gap(quad, other) < SAME_CORNER and passes(number) for number, other in enumerate(edged))
    ]


def _is_part_of(part: Outline, whole: Outline) -> bool:
    smaller = area(part.corners) < 0.75 * area(whole.corners)
    return smaller and part.merit < whole.merit and _is_cut_from(part.corners, whole.corners)


def _is_printed_on(art: Outline, card: Outline) -> bool:
    return art.merit < card.merit - NO_RIVAL and overlap(art.corners, card.corners) > 0.9


def _placed(part: Quad, quad: Quad) -> Quad:
    """`part` is measured from the quad's middle, in its widths and lengths."""
    return moved(part, mapping(box(0, 0, 1, 1), quad))


def _is_edged(sides: Sides) -> bool:
    """One side may be lost in glare, or on a table of its colour."""
    return bool(np.sort(sides.on_edge)[1:].mean() >= WELL_EDGED and sides.on_edge.min() >= FAINT_SIDE)


def _is_clear_cut(sides: Sides, least_edge: float = FULLY_EDGED) -> bool:
    return bool(sides.on_edge.min() > least_edge and sides.table_outside.min() > 0.5)


def _is_card_shaped(quad: Quad) -> bool:
    width, length, _ = measure(quad)
    return cv2.isContourConvex(quad) and length < LONGEST_SHAPE * width and taper(quad) < MOST_TAPER


def _skew(quad: Quad) -> float:
    """The cosine of the angle between its two axes."""
    across, along = quad[1] - quad[0] + quad[2] - quad[3], quad[3] - quad[0] + quad[2] - quad[1]
    return float(abs(across @ along) / np.linalg.norm(across) / np.linalg.norm(along))


def _border(picture: Picture, quad: Quad) -> Array:
    width, length = SMALL_CARD
    card = cut_out(picture, quad, box(width / 2, length / 2, width, length), SMALL_CARD)
    white = percentile(card.reshape(-1, 3).T, 95) + 1
    depths = np.array(BORDER_DEPTHS)
    ends = percentile(np.array([card[depths, 8:-8], card[-1 - depths, 8:-8]]).transpose(1, 0, 3, 2), 50)
    flanks = percentile(np.array([card[8:-8, -1 - depths], card[8:-8, depths]]).transpose(2, 0, 3, 1), 50)
    border: Array = (np.stack([ends, flanks], 2).reshape(len(depths), 4, 3) / white).min(-1)
    return border
