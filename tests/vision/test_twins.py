"""Faces that differ only in one character in a corner."""

from random import Random

import cv2
import numpy as np
import pytest

from models.geometry import box, mapping, moved, outline
from models.scenes import hands
from models.scenes.paint import as_card, stamp
from tests.snapshots import SHADOW, face, table
from vision.reading import finder
from vision.reading.reader import Reader

MARK = 0.78, 0.16  # As shares of the card's width and length.


def twin(character):
    picture = cv2.resize(face("red-2"), (214, 300), interpolation=cv2.INTER_AREA)
    x, y = round(MARK[0] * 214), round(MARK[1] * 300)
    cv2.circle(picture, (x, y), 26, (235, 235, 235), -1, cv2.LINE_AA)
    return cv2.putText(picture, character, (x - 14, y + 14), 0, 1.4, (30, 30, 30), 4, cv2.LINE_AA)


FACES = {character: [twin(character)] for character in "386"}


def read(character, angle=0.4, cover=None, meanings=None, taught=FACES):
    picture, corners = table(), box(240, 180, 107, 150, angle)
    stamp(picture, as_card(twin(character)), corners, SHADOW)
    picture = cv2.convertScaleAbs(picture, alpha=0.75)
    (place,) = moved(np.array([MARK]) * (214, 300), mapping(outline(twin(character)), corners))
    if cover == "glare":
        cv2.circle(picture, place.round().astype(int), 13, (255, 255, 255), -1, cv2.LINE_AA)
    if cover == "finger":
        stamp(picture, hands.grip(Random(0), 0.3), hands.gripping(place[0] - 14, place[1] + 12, -0.7, 280), SHADOW)
    (card,) = Reader({name: FACES[name] for name in taught}, meanings).name(picture, finder.square(picture, [corners]))
    return card


@pytest.mark.parametrize("angle", [0.4, 3.9])
@pytest.mark.parametrize("character", FACES)
def test_near_twins_are_told_apart(character, angle):
    assert read(character, angle).face == character


@pytest.mark.parametrize("character", FACES)
@pytest.mark.parametrize("others", [1, 2])
def test_a_twin_that_was_not_taught_is_given_no_name(character, others):
    assert read(character, taught=sorted(FACES.keys() - {character})[:others]).face is None


def test_a_twin_whose_mark_is_burnt_out_is_given_no_name():
    assert read("3", cover="glare").face is None


def test_a_twin_whose_mark_is_under_a_finger_might_be_any_of_them():
    card = read("3", cover="finger")
    assert (card.face, card.might_be) == (None, set(FACES))


def test_a_twin_whose_mark_is_under_a_finger_is_known_if_all_mean_the_same():
    card = read("3", cover="finger", meanings=dict.fromkeys(FACES, "red"))
    assert card.face in FACES
    assert card.meaning == "red"


def test_only_faces_with_no_telling_place_are_lookalikes():
    assert Reader({**FACES, "three": FACES["3"]}).lookalikes() == [("3", "three")]
