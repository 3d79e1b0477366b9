"""Drawing what the reader saw onto a picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.geometry import Picture, length_of
from vision.cards import Card

NAMED, UNSURE = (0, 110, 60), (190, 70, 0)


def annotated(picture: Picture, cards: Sequence[Card]) -> Picture:
    image = Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
    pen = ImageDraw.Draw(image)
    for card in cards:
        colour, length = NAMED if card.face else UNSURE, length_of(card.corners)
        corners, line = [(x, y) for x, y in card.corners.tolist()], max(2, round(length / 70))
        pen.line([*corners, *corners[:2]], "white", line + 2, "curve")
        pen.line([*corners, *corners[:2]], colour, line, "curve")
        label = f"{card.face}\n{card.confidence:.2f}" if card.face else "unsure"
        font = ImageFont.load_default(max(11, min(length / 9, 1.3 * length / max(len(card.face or ""), 1))))
        middle = tuple(card.corners.mean(0).tolist())
        left, top, right, bottom = pen.textbbox(middle, label, font, anchor="mm", align="center")
        pen.rectangle((left - 3, top - 3, right + 3, bottom + 3), colour)
        pen.text(middle, label, "white", font, anchor="mm", align="center")
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)
