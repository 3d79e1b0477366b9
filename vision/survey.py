"""Reading a whole photo, with cards of any size anywhere: by their edges, and by the taught art where in doubt."""

import math
from collections.abc import Sequence

from models.geometry import Array, Picture, Quad, length_of, overlap
from vision import finder
from vision.cards import Card, on_top
from vision.reader import Reader
from vision.shadows import read_in_shadow
from vision.untaught import is_card_like

PHOTO_SIDE = 2000  # Photos are read at no more than this,
SHORTEST_SHARE, SHORTEST_PIXELS = 0.04, 48  # for cards no shorter than this share of that side, or this many pixels.
PROMISING = 0.2  # The finder's heat at which a guess is worth fitting, once some card has been named.
LENGTH_STEP = 1.12  # The fitter finds a card within half this step of the length that it is given.
SIZE_SPREAD = 1.35  # Cards in one photo differ in length by less than this, even at a slant.
NEIGHBOURS_EDGES = 0.95  # The squarer's score that a card needs if it is near a likelier one.
TOUCHING_EVIDENCE = 11  # If they touch, all of its art must match too, and its edges be beyond doubt.
PLAINLY_ON_TOP = 0.998
MOST_SEARCHES = 40  # By the fitter, each at one place and length.
IN_SHADOW = 3  # Doubtful cards that are read again with the light evened out, and guesses if nothing has been named.


def read_photo(reader: Reader, picture: Picture) -> list[Card]:
    """Every top card, likeliest first."""
    guesses = finder.search(picture, max(SHORTEST_PIXELS, SHORTEST_SHARE * max(picture.shape)))
    cards = reader.name(picture, finder.confirm(picture, guesses))
    searched: list[tuple[Array, int]] = []

    def fit_around(quad: Quad, spread: int) -> list[Card]:
        centre, usual = quad.mean(0), round(math.log(length_of(quad), LENGTH_STEP))
        steps = [
            step
            for step in range(usual - spread, usual + spread + 1)
            if _in_keeping(LENGTH_STEP**step, cards)
            and not any(step == its and math.dist(centre, at) < 0.2 * LENGTH_STEP**step for at, its in searched)
        ][: MOST_SEARCHES - len(searched)]
        searched.extend((centre, step) for step in steps)
        return reader.fit(picture, centre, [LENGTH_STEP**step for step in steps])

    for card in on_top(cards):
        if not card.well_placed:
            cards += fit_around(card.corners, 0 if card.face else 2)
    for guess in guesses:
        named = [card for card in cards if card.face]
        if (guess.score > PROMISING or not named) and all(overlap(guess.quad, its.corners) < 0.6 for its in named):
            cards += fit_around(guess.quad, 2)
    cards = [_judged_again(picture, card) for card in cards]
    for guess in guesses[:IN_SHADOW]:
        if not any(card.face for card in on_top(cards)):  # Beside a named card, it would find the ones underneath.
            steps = (1 / LENGTH_STEP, 1, LENGTH_STEP)
            cards += read_in_shadow(reader, picture, guess.quad.mean(0), length_of(guess.quad), steps)
    for card in [card for card in on_top(cards) if card.might_be and not card.face][:IN_SHADOW]:
        evened = read_in_shadow(reader, picture, card.corners.mean(0), length_of(card.corners), [1])
        cards += [its for its in evened if overlap(its.corners, card.corners) > 0.9]
    tops = on_top(card for card in cards if card.face or _in_keeping(length_of(card.corners), cards))
    beneath = [
        card for card in cards if card.matches_a_face and all(overlap(card.corners, its.corners) < 0.5 for its in tops)
    ]
    return [
        card for n, card in enumerate(tops) if is_card_like(picture, card) and not _peeps_out(card, tops[:n], beneath)
    ]


def _judged_again(picture: Picture, card: Card) -> Card:
    """After many tries at a covered card, the squarer's best score flatters it. So it is asked afresh."""
    if card.evidence <= 0 or card.top > PLAINLY_ON_TOP:
        return card
    return card.with_top(finder.judge(picture, card.corners))


def _peeps_out(card: Card, likelier: Sequence[Card], beneath: Sequence[Card]) -> bool:
    """A card that touches another is more often the rim of that pile than a pile of its own.

    They may touch through a covered card that lies between them, as in a fan.
    """
    heap = [card, *(its for its in beneath if overlap(card.corners, its.corners) > 0)]
    if card.evidence < TOUCHING_EVIDENCE and any(_named_within(1.05, its, likelier) for its in heap):
        return True
    near = _named_within(1.15, card, likelier)
    return bool(near) and (card.top < NEIGHBOURS_EDGES or not _in_keeping(length_of(card.corners), near))


def _named_within(times: float, card: Card, others: Sequence[Card]) -> list[Card]:
    middle = card.corners.mean(0)
    wider = middle + (card.corners - middle) * times
    return [other for other in others if other.face and overlap(wider, other.corners) > 0]


def _in_keeping(length: float, cards: Sequence[Card]) -> bool:
    named = [length_of(card.corners) for card in cards if card.face]
    return not named or any(1 / SIZE_SPREAD < length / other < SIZE_SPREAD for other in named)
