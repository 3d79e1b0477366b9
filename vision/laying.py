"""Seeing a card that someone has been asked to lay down, of any deck and anywhere in view."""

from models.geometry import Picture, Quad, area, outline
from vision import finder
from vision.cards import CARD_LIKE
from vision.glances import Glance, Patch

STILL_NS = 250_000_000
STILL, NEW = 0.002, 0.05  # Shares of the frame, and of a card, that differ.
SHORTEST_SHARE = 0.055  # Of the frame's width: 70 pixels in 1280.
GLANCE_WIDTH = 320


def _glance(at_ns: int, frame: Picture) -> Glance:
    return Glance.at(at_ns, frame, GLANCE_WIDTH / frame.shape[1])


class Stillness:
    def __init__(self) -> None:
        self._since: Glance | None = None

    def see(self, at_ns: int, frame: Picture) -> bool:
        """Whether nothing has moved for a moment."""
        now = _glance(at_ns, frame)
        if self._since is None or Patch(outline(frame), now).change(self._since, now) > STILL:
            self._since = now
        return at_ns - self._since.at_ns >= STILL_NS


def cards_laid(frame: Picture, before: Picture | None = None) -> list[Quad]:
    """The whole cards in plain view, or only those that were not there `before`. The largest first."""
    guesses = finder.search(frame, SHORTEST_SHARE * frame.shape[1])
    cards = [card for card in finder.confirm(frame, guesses) if card.score >= CARD_LIKE]
    if before is not None:
        then, now = _glance(0, before), _glance(0, frame)
        cards = [card for card in cards if Patch(card.quad, now).change(then, now) > NEW]
    cards = [card for card in cards if finder.stands_out(frame, card.quad)]
    return [card.quad for card in finder.apart(sorted(cards, key=lambda card: -area(card.quad) * card.score**4))]
