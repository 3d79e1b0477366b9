import numpy as np
import pytest

from models.geometry import corner_gap
from tests.snapshots import face, lay, table
from vision.reader import Reader
from vision.shadows import read_in_shadow

MIDDLE = np.array([240, 180])


@pytest.mark.parametrize("name", ["red-3", "blue-1", "fresh-banana"])
def test_a_card_half_in_hard_shadow_is_named_where_it_lies(reader, name):
    picture = table()
    corners = lay(picture, name, 250, 170)
    picture[:175] //= 2
    card, *_ = read_in_shadow(reader, picture, MIDDLE, 140, [1])
    assert card.face == name
    assert corner_gap(card.corners, corners) < 0.05


def test_a_dark_face_is_not_brightened_into_a_pale_one(monkeypatch):
    pale = face("fresh-banana")
    dark = pale.copy()
    dark[40:-40, 40:-40] //= 2
    monkeypatch.setattr("tests.snapshots.face", lambda _: dark)
    picture = table()
    lay(picture, "dark", 240, 180)
    cards = read_in_shadow(Reader({"pale": [pale], "dark": [dark]}), picture, MIDDLE, 140, [1])
    assert "pale" not in [card.face for card in cards]
