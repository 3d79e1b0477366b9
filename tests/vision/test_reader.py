from dataclasses import replace

import cv2
import pytest

from models.geometry import corner_gap
from tests.snapshots import face, lay, table
from vision.reading.reader import Reader
from vision.reading.survey import read_photo

ALIKE = {"one": [face("red-2")], "other": [face("red-2")], "third": [face("gator-1")]}


def showing(name):
    picture = table()
    lay(picture, name, 240, 180)
    return picture


def test_a_card_that_is_either_of_two_faces_says_which_two():
    (card,) = read_photo(Reader(ALIKE), showing("red-2"))
    assert (card.face, card.might_be) == (None, {"one", "other"})


def test_an_untaught_card_could_be_anything():
    (card,) = read_photo(Reader(ALIKE), showing("fresh-banana"))
    assert (card.face, card.might_be) == (None, set())


def test_a_card_that_is_either_of_two_faces_with_one_meaning_is_named():
    (card,) = read_photo(Reader(ALIKE, meanings={"one": "red", "other": "red"}), showing("red-2"))
    assert card.face in ("one", "other")
    assert card.meaning == "red"


def test_a_mirrored_reader_reads_a_mirrored_picture(reader):
    (card,) = read_photo(reader.mirrored(), cv2.flip(showing("gator-3"), 1))
    assert card.face == "gator-3"
    assert reader.mirrored().mirrored() is reader


@pytest.mark.parametrize(("later", "confirmed"), [(None, True), ("blue-3", False), ("red-2", False)])
def test_a_named_card_is_confirmed_only_while_nothing_lies_on_it(reader, later, confirmed):
    (card,) = read_photo(reader, picture := showing("red-2"))
    if later:
        lay(picture, later, 310, 200, 0.5)
    again = reader.confirm(picture, replace(card, corners=card.corners + 1.5))
    assert (again is not None) == confirmed
    assert again is None or corner_gap(again.corners, card.corners) < 0.01


def test_another_face_in_its_place_is_not_confirmed(reader):
    (card,) = read_photo(reader, showing("red-2"))
    assert reader.confirm(showing("red-3"), card) is None
