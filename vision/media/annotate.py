"""Drawing what the reader saw onto a picture, without hiding the cards."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.geometry import Picture, Quad, box, length_of, overlap
from vision.reading.cards import Card

NAMED, UNSURE = (0, 110, 60), (190, 70, 0)
MOST_LISTED = 3  # Faces that an unsure card might be.


def annotated(picture: Picture, cards: Sequence[Card]) -> Picture:
    """Each card is outlined, and labelled beside it. Where there is no room, it gets a number and a line underneath."""
    height, width = picture.shape[:2]
    size = max(12, max(height, width) // 60)
    font, row = ImageFont.load_default(size), round(1.4 * size)
    taken, labels, footnotes = [card.corners for card in cards], [], 0
    for card in cards:
        text, colour = in_words(card), NAMED if card.face else UNSURE
        place = _room_beside(card.corners, font.getlength(text) + size / 2, row, taken, (width, height))
        if place is None:
            footnotes += 1
            text, edge = f"{footnotes}: {text}", card.corners[:2].mean(0)
            labels.append((box(edge[0], edge[1], row, row), str(footnotes), colour))
            span = font.getlength(text) + size / 2
            place = box(span / 2, height + (footnotes - 0.5) * row, span, row)
        taken.append(place)
        labels.append((place, text, colour))

    extended = cv2.copyMakeBorder(picture, 0, footnotes * row, 0, 0, cv2.BORDER_CONSTANT)
    image = Image.fromarray(cv2.cvtColor(extended, cv2.COLOR_BGR2RGB))
    pen = ImageDraw.Draw(image)
    for card in cards:
        corners, line = [(x, y) for x, y in card.corners.tolist()], max(2, round(length_of(card.corners) / 70))
        pen.line([*corners, *corners[:2]], "white", line + 2, "curve")
        pen.line([*corners, *corners[:2]], NAMED if card.face else UNSURE, line, "curve")
    for place, text, colour in labels:
        pen.rectangle(place[::2].ravel().tolist(), colour)
        pen.text(tuple(place.mean(0).tolist()), text, "white", font, anchor="mm")
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def in_words(card: Card) -> str:
    if card.face:
        return f"{card.face} ({card.confidence:.2f})"
    return f"unsure: {' or '.join(sorted(card.might_be))}" if 1 < len(card.might_be) <= MOST_LISTED else "unsure"


def _room_beside(card: Quad, wide: float, tall: float, taken: Sequence[Quad], size: tuple[int, int]) -> Quad | None:
    """A place above, below or to one side of the card that is in the picture and covers nothing."""
    (left, top), (right, bottom), (x, y) = card.min(0) - 3, card.max(0) + 3, card.mean(0)
    x = min(max(x, wide / 2 + 1), size[0] - wide / 2 - 1)
    for centre in ((x, top - tall / 2), (x, bottom + tall / 2), (right + wide / 2, y), (left - wide / 2, y)):
        place = box(*centre, wide, tall)
        if (place >= 0).all() and (place <= size).all() and not any(overlap(place, other) for other in taken):
            return place
    return None
