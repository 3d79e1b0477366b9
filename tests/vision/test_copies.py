"""The short way to name a card that is a taught picture pixel for pixel."""

import cv2
import pytest

from models.geometry import corner_gap, outline
from tests.snapshots import face, lay, table
from vision.reading import networks
from vision.reading.copies import Copies
from vision.reading.finder import Found


def place(taught, picture, corners):
    copies = Copies([face(taught)])
    pose = copies.nearest(picture, corners)
    return None if pose is None else copies.place(picture, corners, pose)


@pytest.mark.parametrize("angle", [0.3, 3.5])
def test_a_copy_is_placed_exactly_either_way_up_and_in_other_light(angle):
    corners = lay(picture := table(), "blue-2", 240, 180, angle)
    guess = corners[[2, 3, 0, 1] if angle > 3 else [0, 1, 2, 3]] + 1.5
    assert corner_gap(place("blue-2", cv2.multiply(picture, (0.65, 0.75, 0.85, 1)), guess), corners) < 0.005


@pytest.mark.parametrize(("length", "blur"), [(160, 0.3), (110, 0.8), (80, 1.2)])
@pytest.mark.parametrize(
    ("taught", "shown"), [("jack-clubs", "jack-spades"), ("king-hearts", "king-diamonds"), ("red-2", "blue-2")]
)
def test_a_twin_is_no_copy_however_small_and_blurred(taught, shown, length, blur):
    corners = lay(picture := table(), shown, 240, 180, length=length)
    assert place(taught, cv2.GaussianBlur(picture, (0, 0), blur), corners) is None


def test_a_blurred_picture_has_no_copies_since_its_twin_would_pass_for_one():
    club, spade = (cv2.GaussianBlur(face(name), (0, 0), 9) for name in ("jack-clubs", "jack-spades"))
    assert Copies([club]).place(spade, outline(spade), 0) is None


def test_a_copy_is_named_without_the_namer_or_the_matcher(reader, monkeypatch):
    corners, run, asked = lay(picture := table(), "gator-2", 240, 180), networks.run, set()
    monkeypatch.setattr(networks, "run", lambda name, pictures: asked.add(name) or run(name, pictures))
    (card,) = reader.read(picture, [Found(corners + 3, 0.9)], glance=True)
    assert card.face == "gator-2"
    assert not asked & {"namer", "matcher"}
