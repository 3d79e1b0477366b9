"""Finding the cards that are dealt in a lesson, none of which has been taught."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.geometry import Array, Picture, Quad, box, corner_gap, length_of, measure, overlap
from vision import finder
from vision.edges import Surroundings
from vision.laying import SHORTEST_SHARE
from vision.layouts import cards_laid_out
from vision.namer import Namer
from vision.outlines import outlines_of
from vision.pauses import Pause
from vision.same_card import MOST_DIFFERENCE, differ_by_a_finger, difference
from vision.teaching import cut_card

SIZE_LEEWAY, SLANT_LEEWAY = 0.06, 0.02  # Log ratios: beside the last card, and more for each card's length from it.
SURELY_ON_TOP, CARD_LIKE = 0.9, 0.5
CLEAR_EDGES = 0.6  # The share of its three best sides that lies on an edge.
MOST_HIDDEN = 0.03  # A fingertip covers about twice this.
MOST_FOR_A_LOOK, MOST_FOR_A_SIZE = 12, 5


@dataclass(frozen=True, eq=False)
class DealtCard:
    frame: Picture
    corners: Quad
    picture: Picture  # Cut out.
    hidden: float  # The share of it that a finger or glare seems to cover.

    def is_where_it_was(self, before: "DealtCard") -> bool:
        """Whether this is that card, but for a finger that has come or gone."""
        there = cut_card(self.frame, before.corners)
        return corner_gap(self.corners, before.corners) < 0.1 and differ_by_a_finger(there, before.picture)

    def still_lies_in(self, frame: Picture) -> bool:
        return difference(cut_card(frame, self.corners), self.picture) < MOST_DIFFERENCE


def cards_at(pause: Pause, known: Sequence[Picture], dealt: Sequence[Quad]) -> list[DealtCard]:
    """The whole cards that came to rest. `known` are cards of the same deck, and `dealt` is where the latest lay."""
    frame, dealt = pause.frame, dealt[-MOST_FOR_A_SIZE:]
    part, corner, shortest = _search_area(pause, dealt)
    # The networks find the top of a pile, where the clearest edges are those of the whole pile. But they can mistake
    # an untaught card's border, so they are believed only once the cards' size is known.
    tops = _top_cards(pause, dealt, SURELY_ON_TOP) if dealt else []
    quads = _apart([quad for quad in tops if _size_gap(quad, dealt) < 1])
    if not quads or length_of(pause.place) > 1.6 * length_of(quads[0]):  # So large a change may be several cards.
        look, length = outlines_of(known[-MOST_FOR_A_LOOK:]), _usual_size(dealt)[1] if dealt else None
        found = [card.corners + corner for card in cards_laid_out(part, look, shortest, length)]
        quads = _apart(
            quads + [its for its in found if pause.is_about(its) and (not dealt or _size_gap(its, dealt) < 1)]
        )
    quads = quads or _resized(frame, [quad for quad in tops if _size_gap(quad, dealt) < 3], dealt)
    pictures = [cut_card(frame, quad) for quad in quads]
    likenesses = Namer({"": pictures[:1]}).compare(frame, quads) if quads else []
    cards = [
        DealtCard(frame, quad, card, its.hidden) for quad, card, its in zip(quads, pictures, likenesses, strict=True)
    ]
    return [card for card in cards if not (pause.hand_near and card.hidden > MOST_HIDDEN)]


def cards_in_view(
    at_ns: int, frame: Picture, known: Sequence[Picture], dealt: Sequence[Quad], place: Quad | None = None
) -> list[DealtCard]:
    """Whether or not they have moved, and of any size if none has the usual one. With a `place`, those about there."""
    whole = Pause.whole(at_ns, frame)
    pause = whole if place is None else replace(whole, place=place)
    return (cards_at(pause, known, dealt) if dealt and place is not None else []) or cards_at(pause, known, [])


def may_show_a_card(pause: Pause, dealt: Sequence[Quad]) -> bool:
    """For a pause in which no whole card was found."""
    return (pause.added and pause.solid) or bool(_top_cards(pause, dealt[-MOST_FOR_A_SIZE:], CARD_LIKE))


def _search_area(pause: Pause, dealt: Sequence[Quad]) -> tuple[Picture, Array, float]:
    """Part of the frame, its corner, and the shortest card to look for. Only part of a card may have changed."""
    margin = 0.6 * (_usual_size(dealt)[1] if dealt else length_of(pause.place))
    left, top = corner = np.maximum(pause.place.min(0) - margin, 0).astype(int)
    right, bottom = (pause.place.max(0) + margin).astype(int)
    shortest = 0.8 * _usual_size(dealt)[1] if dealt else SHORTEST_SHARE * pause.frame.shape[1]
    return pause.frame[top:bottom, left:right], corner, shortest


def _top_cards(pause: Pause, dealt: Sequence[Quad], least_score: float) -> list[Quad]:
    """The likeliest first. Some may be rival outlines of one card."""
    part, corner, shortest = _search_area(pause, dealt)
    found = finder.confirm(part, finder.search(part, shortest))
    return [quad for its in found if its.score > least_score and pause.is_about(quad := its.quad + corner)]


def _resized(frame: Picture, quads: Sequence[Quad], dealt: Sequence[Quad]) -> list[Quad]:
    """White on white, one edge may have been misplaced. Each corner in turn is kept, and the clearest edges win."""
    boxes = []
    for quad in quads:
        usual = box(0, 0, *_usual_size(dealt), measure(quad)[2])
        boxes += [usual + (quad[corner] - usual[corner]) for corner in range(4)]
    squared = [its.quad for its in finder.square(frame, boxes, looks=1) if its.score > SURELY_ON_TOP]
    boxes += [quad for quad in squared if _size_gap(quad, dealt) < 1]
    scored = [(np.sort(Surroundings(frame, its).sides_of(its).on_edge)[1:].mean(), its) for its in boxes]
    return [its for score, its in sorted(scored, key=lambda its: -its[0])[:1] if score > CLEAR_EDGES]


def _apart(quads: Sequence[Quad]) -> list[Quad]:
    """Of those that overlap, the first."""
    kept: list[Quad] = []
    for quad in quads:
        if all(overlap(quad, other) < 0.1 for other in kept):
            kept.append(quad)
    return kept


def _usual_size(dealt: Sequence[Quad]) -> tuple[float, float]:
    width, length = np.median([measure(quad)[:2] for quad in dealt], axis=0).tolist()
    return width, length


def _size_gap(card: Quad, dealt: Sequence[Quad]) -> float:
    """Under 1 if it is the size of the others."""
    usual = _usual_size(dealt)
    away = max(math.dist(card.mean(0), quad.mean(0)) for quad in dealt) / usual[1]
    return float(np.abs(np.log(np.divide(measure(card)[:2], usual))).max() / (SIZE_LEEWAY + SLANT_LEEWAY * away))
