"""Places that were read in vain. While they look the same, reading them again would most likely fail too."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.geometry import Quad, corner_gap, overlap
from vision.reading.cards import Card
from vision.reading.finder import Found
from vision.time import MS
from vision.watching.thumbnails import Patch, Thumbnail

KEPT_NS = 350 * MS  # Noise alone can make the difference, so each is tried again after this.
SAME_GUESS = 0.12  # Card lengths.
SAME_SIGHT = 0.12  # The share of the place that may have changed, as when a resting hand trembles.
AT_THE_GUESS = 0.5  # The share by which a card overlaps the guess that it was found from.


@dataclass(frozen=True)
class _Failure:
    place: Quad
    seen_in: Thumbnail
    unread: list[Card]  # What was found there instead, if anything.


class Failures:
    def __init__(self) -> None:
        self._failures: list[_Failure] = []

    def forget(self) -> None:
        self._failures = []

    def note(self, guesses: Sequence[Found], read: Sequence[Card], now: Thumbnail) -> None:
        for guess in guesses:
            there = [card for card in read if overlap(card.corners, guess.quad) > AT_THE_GUESS]
            if all(card.match < 0 for card in there):
                self._failures.append(_Failure(guess.quad, now, there))

    def sift(self, guesses: Sequence[Found], now: Thumbnail) -> tuple[list[Found], list[Card]]:
        """The guesses that are worth reading, and what was found at the others."""
        self._failures = [failure for failure in self._failures if now.at_ns - failure.seen_in.at_ns < KEPT_NS]
        fresh, unread = [], dict[Card, None]()
        for guess in guesses:
            near = (
                failure for failure in reversed(self._failures) if corner_gap(guess.quad, failure.place) < SAME_GUESS
            )
            last = next(near, None)
            if last and Patch.under(last.place, now).change(last.seen_in, now) < SAME_SIGHT:
                unread |= dict.fromkeys(last.unread)
            else:
                fresh.append(guess)
        return fresh, list(unread)
