"""Reading one picture, from rough guesses at its cards. More guesses may follow, and nothing is tried twice."""

from collections.abc import Sequence
from dataclasses import replace

from models.geometry import Picture, Quad, corner_gap, overlap
from vision.reading import finder
from vision.reading.cards import CLEAR_EDGES, NO_MATCH, Card, in_keeping, on_top
from vision.reading.finder import ACROSS, Found
from vision.reading.fitter import Fitter
from vision.reading.judge import Judge
from vision.reading.naming import GOOD_MATCH
from vision.reading.plain import is_plain, plain_beside, worth_reading
from vision.reading.second_looks import EDGES_AGREE, SecondLooks


class Reading:
    def __init__(self, judge: Judge, fitter: Fitter, picture: Picture, glance: bool) -> None:
        self._judge, self._picture, self._glance = judge, picture, glance
        self._cards: list[Card] = []  # Every reading of every card.
        self._second_looks = SecondLooks(judge, fitter, picture, self._cards, glance)
        self._tried: set[bytes] = set()  # The corners of guesses.
        self._read: list[Found] = []

    def settle(self, guesses: Sequence[Found]) -> list[Quad]:
        """Keeps the cards that are beyond doubt at a glance, and gives their corners."""
        cards, *_ = self._read_leaders(finder.leaders(guesses), glance=True)
        self._cards += (plain := on_top(filter(is_plain, cards)))
        return [card.corners for card in plain]

    def tops(self, guesses: Sequence[Found], searches: int = 0, spread: int = 2) -> list[Card]:
        """As `Reader.read` gives them. `searches` counts those of earlier calls."""
        cards = self._cards
        self._read_by_edges([guess for guess in guesses if guess.quad.tobytes() not in self._tried])
        if searches:
            self._second_looks.square_closely()
            self._second_looks.search_by_art(worth_reading(guesses, cards), searches, spread)
            if spread and not self._glance:
                self._second_looks.straighten()
        tops = on_top(card for card in cards if card.face or in_keeping(card.length, cards))
        return [self._matched_again(card) for card in tops] if searches else tops

    def _read_by_edges(self, guesses: Sequence[Found]) -> None:
        """The likeliest guess at each place goes first, since a plain card there saves reading the rest."""
        picture, cards, glance = self._picture, self._cards, self._glance
        self._tried.update(guess.quad.tobytes() for guess in guesses if guess.score > finder.WARM)
        leaders = finder.leaders(worth_reading(guesses, cards))
        first, unread, read = self._read_leaders(leaders, glance)
        cards += first
        self._read += read
        others = finder.confirm(picture, worth_reading([guess for guess in guesses if guess not in leaders], cards))
        for found in finder.distinct([*self._read, *unread, *others]):
            if found not in self._read and not any(_is_explained_by(card, found, glance) for card in cards):
                cards += self._judge.read(picture, [found], glance or plain_beside(found.quad, cards) is not None)
                self._read.append(found)

    def _read_leaders(self, leaders: Sequence[Found], glance: bool) -> tuple[list[Card], list[Found], list[Found]]:
        """The cards with clear edges, the outlines that were too doubtful to read yet, and those that were read."""
        picture, copies, quads, squared = self._picture, [], [], []
        for guess, first in zip(leaders, finder.square(picture, [one.quad for one in leaders], looks=1), strict=True):
            # A photo is seldom taken as its deck was taught, so there the attempt costs more than it saves.
            if self._glance and (copy := self._judge.as_a_copy(picture, first)):
                copies.append(copy)
            else:
                quads.append(guess.quad)
                squared.append(first)
        found = finder.distinct(finder.square_again(picture, quads, squared))
        clear = [one for one in found if one.score >= CLEAR_EDGES]
        return copies + self._judge.read(picture, clear, glance), found[len(clear) :], clear

    def _matched_again(self, card: Card) -> Card:
        """The best of many tries flatters a face, so one that only just matches has to do so twice."""
        if card.face is None or card.match > GOOD_MATCH:
            return card
        (again,) = self._judge.name(self._picture, [Found(card.corners, 1)])
        least = min(card.match, again.log_odds.get(card.likeliest, NO_MATCH))
        return replace(card, log_odds={**card.log_odds, card.likeliest: least})


def _is_explained_by(card: Card, found: Found, glance: bool) -> bool:
    """Naming is dear, and is wasted on something with worse edges than a card that plainly lies across it."""
    if glance and card.face and corner_gap(found.quad, card.corners) < EDGES_AGREE:
        return True
    return card.well_placed and 1 - found.score > 3 * (1 - card.top) and overlap(found.quad, card.corners) > ACROSS
