import cv2
import numpy as np
import pytest

from models.geometry import box, corner_gap
from models.scenes.paint import WHITE, as_card, filled, stamp
from vision.reading.fitter import Fitter
from vision.reading.reader import Reader
from vision.reading.survey import read_photo

PIPS = {
    "two": [(50, 30), (50, 110)],
    "three": [(50, 30), (50, 70), (50, 110)],
    "five": [(30, 30), (70, 30), (50, 70), (30, 110), (70, 110)],
}


def plain_face(name):
    picture = filled((100, 140), WHITE)
    for pip in PIPS[name]:
        cv2.circle(picture, pip, 11, (30, 30, 200), -1, cv2.LINE_AA)
    for _ in range(2):
        cv2.putText(picture, str(len(PIPS[name])), (4, 19), 0, 0.6, (30, 30, 200), 2, cv2.LINE_AA)
        picture = cv2.flip(picture, -1)
    return picture


def white_on_white(name, angle):
    """A pile with no shadows, so that the top card has no edge at all."""
    picture = filled((300, 300), (40, 90, 40))
    for turn in np.arange(0, 3, 0.5):
        stamp(picture, as_card(plain_face("two")), box(150, 150, 100, 140, turn))
    stamp(picture, as_card(plain_face(name)), corners := box(154, 147, 100, 140, angle))
    return picture, corners


@pytest.mark.parametrize("angle", [0.1, 1.2, 2.9])
@pytest.mark.parametrize("length", [134, 147])
def test_a_card_with_no_edges_is_placed_by_its_art(angle, length):
    picture, corners = white_on_white("five", angle)
    best, *_ = Fitter([plain_face(name) for name in PIPS]).near(picture, np.array([130, 160]), [length])
    assert corner_gap(best, corners) < 0.015


@pytest.mark.parametrize("name", PIPS)
def test_and_is_named(name):
    cards = read_photo(Reader({its: [plain_face(its)] for its in PIPS}), white_on_white(name, 0.7)[0])
    assert [card.face for card in cards if card.face] == [name]


def test_a_blank_picture_fits_nothing():
    assert not list(Fitter([plain_face("two")]).near(filled((300, 300), WHITE), np.array([0, 0]), [140]))
