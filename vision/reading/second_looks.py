"""Looking again where a picture's edges have left a doubt: for closer corners, and for the taught art itself."""

import math
from collections.abc import Sequence

from models.geometry import Array, Picture, Quad, box, corner_gap, length_of, measure, middle_of, overlap
from vision.reading import finder
from vision.reading.cards import Card, in_keeping, on_top
from vision.reading.checker import checked
from vision.reading.finder import Found
from vision.reading.fitter import Fitter
from vision.reading.judge import Judge
from vision.reading.naming import SELDOM_MATCHES
from vision.reading.plain import plain_beside

MOST_SECOND_LOOKS = 8
EDGES_AGREE = 0.1  # Of a card's length.
EDGES_ELSEWHERE = 0.04
PROMISING = 0.2  # The finder's heat at which a guess is worth fitting, once some card has been named.
LENGTH_STEP = 1.12  # The fitter finds a card within half this step of the length that it is given.
TURNS = (-0.25, 0, 0.25)  # Radians.
SAME_READING = 0.02  # Of a card's length. Outlines this close are aligned to one place.
# Matches so poor that another reading there will not name the card, and that closer corners will not either.
NO_LUCK_WILL_DO, PAST_HOPE = -5.0, -12.0


class SecondLooks:
    """At one picture. What they find is added to `cards`."""

    def __init__(self, judge: Judge, fitter: Fitter, picture: Picture, cards: list[Card], glance: bool) -> None:
        self._judge, self._fitter, self._picture, self._cards, self._glance = judge, fitter, picture, cards, glance
        self._searched: list[tuple[Array, int]] = []  # A centre, and a length in steps.
        self._squared, self._straightened = set[bytes](), set[bytes]()  # The corners of cards.
        self._failed: list[Quad] = []  # Places that match no face, and are not read again.

    def square_closely(self) -> None:
        for card in self._doubtful(self._squared):
            if card.match > PAST_HOPE or self._may_be_the_cast(card.corners):
                again = finder.average(self._picture, finder.average(self._picture, card.corners).quad)
                glance = self._glance or plain_beside(again.quad, self._cards) is not None
                self._cards += self._judge.read(self._picture, [again], glance)

    def search_by_art(self, guesses: Sequence[Found], searches: int, spread: int) -> None:
        """Each search is at one place and length."""
        self._note_failures(self._cards)
        for card in on_top(self._cards):
            if not card.well_placed:
                self._search_around(card.corners, 0 if card.face else spread, searches)
        for guess in guesses:
            named = [card.corners for card in self._cards if card.face]
            if (guess.score > PROMISING or not named) and all(overlap(guess.quad, quad) < 0.6 for quad in named):
                self._search_around(guess.quad, spread, searches)

    def straighten(self) -> None:
        """One plain figure matches although the outline is askew, and is slow to pull it straight."""
        for card in (card for card in self._doubtful(self._straightened) if card.match > 0):
            (x, y), angle, shape = card.centre, measure(card.corners)[2], self._fitter.shape
            lengths = [card.length * LENGTH_STEP**step for step in (-1, 0, 1)]
            quads = [box(x, y, length * shape, length, angle + turn) for length in lengths for turn in TURNS]
            self._cards += self._judge.read(self._picture, [self._as_it_lies(quad)[0] for quad in quads])

    def _doubtful(self, done: set[bytes]) -> list[Card]:
        """Less those that are `done`, as these then are."""
        doubtful = [card for card in on_top(self._cards) if not card.well_placed][:MOST_SECOND_LOOKS]
        fresh = [card for card in doubtful if card.corners.tobytes() not in done]
        done.update(card.corners.tobytes() for card in fresh)
        return fresh

    def _search_around(self, quad: Quad, spread: int, searches: int) -> None:
        centre, usual = middle_of(quad), _in_steps(length_of(quad))
        steps = sorted(range(usual - spread, usual + spread + 1), key=lambda step: abs(step - usual))
        if beside := plain_beside(quad, self._cards):
            steps = [step for step in steps if step == _in_steps(beside.length)]
        near = [step for at, step in self._searched if math.dist(centre, at) < 0.2 * LENGTH_STEP**step]
        steps = [step for step in steps if step not in near and in_keeping(LENGTH_STEP**step, self._cards)]
        steps = steps[: searches - len(self._searched)]
        self._searched += [(centre, step) for step in steps]
        found: list[Card] = []
        for place in self._fitter.near(self._picture, centre, [LENGTH_STEP**step for step in steps]):
            found += self._read_proposal(place)
            if any(card.well_placed for card in found):
                break
        self._cards += [card for card in found if card.evidence > 0]

    def _read_proposal(self, quad: Quad) -> list[Card]:
        picture, judge, glance = self._picture, self._judge, self._glance
        if not self._is_fresh(quad):
            return []
        (likeness,) = judge.taught.namer.compare(picture, [quad])
        if likeness.max() < SELDOM_MATCHES and not self._may_be_the_cast(quad):  # It has been laid on the art already.
            self._failed.append(quad)
            return []
        found, squared = self._as_it_lies(quad)
        hopeful = found.score > finder.HOPELESS
        cards = [checked(picture, judge.card(picture, found, likeness, glance), glance)] if hopeful else []
        # Plain art places a card only roughly.
        elsewhere = squared.score > finder.HOPELESS and corner_gap(squared.quad, quad) > finder.SETTLED
        if elsewhere and self._is_fresh(squared.quad) and not any(card.well_placed for card in cards):
            again = finder.square(picture, [squared.quad], looks=1)
            cards += judge.read(picture, [one for one in again if self._is_fresh(one.quad)], glance)
        self._note_failures(cards)
        return cards

    def _as_it_lies(self, quad: Quad) -> tuple[Found, Found]:
        """This outline with the squarer's score, and the squarer's own outline."""
        (squared,) = finder.square(self._picture, [quad], looks=1)
        # If the edges are elsewhere, this is more likely part of another face: three pips of five, say.
        return Found(quad, squared.score if corner_gap(squared.quad, quad) < EDGES_AGREE else EDGES_ELSEWHERE), squared

    def _note_failures(self, cards: Sequence[Card]) -> None:
        poor = (card.corners for card in cards if card.match < NO_LUCK_WILL_DO)
        self._failed += [quad for quad in poor if not self._may_be_the_cast(quad)]

    def _is_fresh(self, quad: Quad) -> bool:
        return all(corner_gap(quad, place) > SAME_READING for place in self._failed)

    def _may_be_the_cast(self, quad: Quad) -> bool:
        """Under a strong one a face is unlike itself, until a reading with clear edges takes the cast out."""
        return not self._glance and self._judge.casts.over(self._picture, quad) is not None


def _in_steps(length: float) -> int:
    return round(math.log(length, LENGTH_STEP))
