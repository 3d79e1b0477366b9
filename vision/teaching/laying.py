"""Seeing a card that someone has been asked to lay down, of any deck and anywhere in view."""

from models.geometry import Picture, Quad, area, outline
from vision.teaching.outlines import find_cards
from vision.watching.thumbnails import Patch, Thumbnail

STILL_NS = 250_000_000
STILL, NEW = 0.002, 0.05  # Shares of the frame, and of a card, that differ.
SHORTEST_SHARE = 0.055  # Of the frame's width: 70 pixels in 1280.
THUMBNAIL_WIDTH = 320


def _thumbnail(at_ns: int, frame: Picture) -> Thumbnail:
    return Thumbnail.at(at_ns, frame, THUMBNAIL_WIDTH / frame.shape[1])


class Stillness:
    def __init__(self) -> None:
        self._since: Thumbnail | None = None

    def see(self, at_ns: int, frame: Picture) -> bool:
        """Whether nothing has moved for a moment."""
        now = _thumbnail(at_ns, frame)
        if self._since is None or Patch.under(outline(frame), now).change(self._since, now) > STILL:
            self._since = now
        return at_ns - self._since.at_ns >= STILL_NS


def cards_laid(frame: Picture, before: Picture | None = None) -> list[Quad]:
    """The whole cards in plain view, or only those that were not there `before`. The largest first."""
    cards = sorted((card[0].corners for card in find_cards(frame, SHORTEST_SHARE * frame.shape[1])), key=area)[::-1]
    if before is None:
        return cards
    then, now = _thumbnail(0, before), _thumbnail(1, frame)
    return [card for card in cards if Patch.under(card, now).change(then, now) > NEW]
