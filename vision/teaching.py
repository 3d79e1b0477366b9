"""Finding the one card in a photo that is meant to teach a face."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Picture, Quad, area, box, cut_out, measure, outline, upright
from vision.decks import CARD_LENGTH
from vision.edges import has_edges, trimmed
from vision.untaught import find_strangers, stands_out

PHOTO_SIDE = 1000
SHORTEST_SHARE = 0.09
CARD_SHAPES = (1.2, 1.8)  # Length over width.
CAMERA_SHAPES = (4 / 3, 3 / 2, 16 / 9)


@dataclass(frozen=True)
class Lesson:
    corners: Quad | None  # None if the photo is no use.
    doubt: str | None = None


def find_the_card(picture: Picture) -> Lesson:
    cards = find_strangers(picture, max(40, SHORTEST_SHARE * max(picture.shape)))
    if _is_scan(picture, cards):
        return Lesson(upright(outline(picture)))
    cards = [trimmed(picture, card) for card in cards]
    if not (cards := [card for card in cards if has_edges(picture, card)]):
        return Lesson(None, "shows no whole card, and was left out: photograph it from above, on a contrasting surface")
    if len(cards) == 1:
        return Lesson(cards[0])
    middle = outline(picture).mean(0)
    nearest, second = sorted(math.dist(card.mean(0), middle) for card in cards)[:2]
    if area(cards[0]) > 2 * area(cards[1]) and math.dist(cards[0].mean(0), middle) == nearest < second / 2:
        return Lesson(cards[0], "shows several things like cards: the large one in the middle was used")
    return Lesson(None, f"shows {len(cards)} cards, and was left out: photograph one at a time")


def cut_card(picture: Picture, corners: Quad) -> Picture:
    width, length, _ = measure(corners)
    size = round(CARD_LENGTH * width / length), CARD_LENGTH
    return cut_out(picture, corners, box(size[0] / 2, size[1] / 2, *size), size)


def _is_scan(picture: Picture, cards: list[Quad]) -> bool:
    """Whether the whole picture is the card. If so, anything found in it is only its printed panel, or its art."""
    short, long = sorted(picture.shape[:2])
    if not CARD_SHAPES[0] <= long / short <= CARD_SHAPES[1]:
        return False
    small = cv2.resize(picture, (100, 100), interpolation=cv2.INTER_AREA).astype(np.float32)
    rim = np.concatenate([small[1, 10:90], small[-2, 10:90], small[10:90, 1], small[10:90, -2]])
    paper = np.median(rim, axis=0)
    even_rim = np.percentile(np.abs(rim - paper).max(1), 85) < 12
    white_rim = even_rim and paper.min() > 205
    from_camera = any(abs(long / short - shape) < 0.004 for shape in CAMERA_SHAPES)
    if not cards:
        printed = stands_out(small.astype(np.uint8), box(50, 50, 72, 72))
        return bool(printed and (white_rim or not from_camera))
    share = area(cards[0]) / (short * long)
    if share > 0.93 or not white_rim:
        return bool(share > 0.93)
    # So it is a scan with a white border, or a card on a white table. Print on a scan goes nearly to every edge, or
    # is square to the edges and dead centre, as no card laid by hand is.
    *_, wide, tall = cv2.boundingRect((np.abs(small - paper).max(2) > 40).astype(np.uint8))
    askew = area(cards[0]) < 0.93 * np.prod(np.ptp(cards[0], axis=0))
    centred = math.dist(cards[0].mean(0), outline(picture).mean(0)) < 0.015 * long
    filled = min(wide, tall) > 84 and not (askew and 0.3 < share < 0.7)
    return bool(
        filled or (centred and not askew and share > 0.45) or (share < 0.3 and not from_camera and paper.min() > 235)
    )
