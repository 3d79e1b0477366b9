import cv2
import numpy as np
import pytest

from models.geometry import corner_gap, outline, upright
from models.scenes import tables
from tests.snapshots import FACES, face, lay, table
from vision.teaching import find_the_card


@pytest.mark.parametrize("length", [90, 200, 400])
@pytest.mark.parametrize("kind", [tables.wood, tables.cloth, tables.pale])
def test_the_card_is_found_near_or_far(kind, length):
    picture = table(kind=kind)
    corners = lay(picture, "wild-gator", 240, 180, 1.5, length)
    lesson = find_the_card(picture)
    assert lesson.doubt is None
    assert corner_gap(lesson.corners, corners) < 0.02


@pytest.mark.parametrize("name", FACES)
@pytest.mark.parametrize("turns", [0, 1])
def test_a_scan_with_no_margin_is_the_card(name, turns):
    scan = np.ascontiguousarray(np.rot90(face(name), turns))
    assert corner_gap(find_the_card(scan).corners, upright(outline(scan))) == 0


@pytest.mark.parametrize("size", [(400, 600), (450, 600)])
def test_a_scan_may_have_the_shape_of_a_photo(size):
    scan = cv2.resize(face("red-3"), size)
    assert corner_gap(find_the_card(scan).corners, outline(scan)) == 0


@pytest.mark.parametrize("kind", [tables.wood, tables.cloth, tables.pale, tables.rug])
@pytest.mark.parametrize("size", [(480, 360), (500, 350)])
def test_a_bare_table_teaches_nothing(kind, size):
    lesson = find_the_card(table(size, kind))
    assert lesson.corners is None
    assert "no whole card" in lesson.doubt


def test_of_two_cards_neither_is_guessed_at():
    picture = table()
    lay(picture, "red-1", 140, 180)
    lay(picture, "red-2", 340, 180)
    lesson = find_the_card(picture)
    assert lesson.corners is None
    assert "shows 2 cards" in lesson.doubt
