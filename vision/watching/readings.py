"""Which guesses are read in a look, and how closely. Most get a glance, and one at most a search by the taught art."""

from collections.abc import Iterator, Sequence

from models.geometry import Quad, overlap
from vision.reading.cards import MOST_HIDDEN, Card, on_top
from vision.reading.finder import Found
from vision.watching.examiner import Examiner
from vision.watching.failures import Failures
from vision.watching.pile import Pile
from vision.watching.ration import Ration
from vision.watching.scout import Look, Scout

LEAST_CARD, MOST_HAND = 0.3, 0.5  # Shares of a place, past which hardly any reading names a card.
LIKELY = 0.3  # The heat at which a guess is read whatever the map says. It may reach beyond what has been mapped.
ACROSS = 0.3  # A guess that overlaps a named card by this share is no other top card.
ONE_SEARCH = 0.75  # The share by which two guesses overlap, if a search at one would do for both.


class Readings:
    def __init__(self, scout: Scout, examiner: Examiner, ration: Ration) -> None:
        self._examiner = examiner
        self._scout, self._ration, self._failures = scout, ration, Failures()
        self.put_off: list[Quad] = []  # Places that the last look had no room for.

    def read(self, look: Look, guesses: Sequence[Found], unknown: Sequence[Pile]) -> list[Card]:
        """The `unknown` piles are due a search. All but one wait, unless a first look is about to be relied on."""
        cards = self._glance(look, guesses)
        searched = False
        for pile in sorted(unknown, key=lambda pile: pile.searches.due_ns):
            relied_on = pile.searches.none_yet and (pile.had_cards or look.is_for_a_slap)
            has_room = not searched and self._ration.has_room_in_the_frame
            if (relied_on or has_room) and (place := self._place_to_search(look, pile, guesses, cards)):
                cards, searched = [*cards, *self._examiner.search(look.view, place, briefly=pile.is_touched)], True
        return on_top(cards) if unknown else cards

    def _glance(self, look: Look, guesses: Sequence[Found]) -> list[Card]:
        now, self.put_off = look.view.thumbnail, []
        if look.is_for_a_slap:
            self._failures.forget()
        guesses, cards = self._failures.sift([guess for guess in guesses if _may_be_read(guess, look)], now)
        for heap in _heaps(guesses):
            if self._ration.is_frame_full and not look.is_for_a_slap:
                self.put_off += [guess.quad for guess in heap]
            else:
                cards += (read := self._examiner.read(look.view, heap))
                self._failures.note(heap, read, now)
        return on_top(cards)

    def _place_to_search(self, look: Look, pile: Pile, guesses: Sequence[Found], read: Sequence[Card]) -> Found | None:
        """The finder can take a card for table, so its word is not taken for that."""
        zone, places = pile.zone(self._scout.card_length), list[Found]()
        named = [card.corners for card in read if card.face]
        for guess in sorted(guesses, key=lambda guess: -guess.score):
            new = all(overlap(guess.quad, other.quad) < ONE_SEARCH for other in places)
            open_to_doubt = overlap(guess.quad, zone) > 0 and all(overlap(guess.quad, card) < ACROSS for card in named)
            if new and open_to_doubt and look.shares(guess.quad)[1] < MOST_HIDDEN:
                places.append(guess)
        turn = pile.searches.take(look.at_ns, len(places), pile.is_touched)
        return places[turn] if places else None


def _may_be_read(guess: Found, look: Look) -> bool:
    card, hand = look.shares(guess.quad)
    return (card > LEAST_CARD or guess.score > LIKELY) and hand < MOST_HAND


def _heaps(guesses: Sequence[Found]) -> Iterator[list[Found]]:
    """Those that overlap are read together, so that what lies under a plain card costs nothing. The hottest first."""
    left = sorted(guesses, key=lambda guess: -guess.score)
    while left:
        heap = [guess for guess in left if guess is left[0] or overlap(guess.quad, left[0].quad) > 0]
        left = [guess for guess in left if guess not in heap]
        yield heap
