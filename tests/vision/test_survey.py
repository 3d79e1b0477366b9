from random import Random

import cv2
import numpy as np
import pytest

from models.geometry import box, corner_gap
from models.scenes import clutter, hands, tables
from models.scenes.paint import WHITE, as_card, filled, stamp
from tests.snapshots import FACES, face, lay, table
from vision.reading.reader import Reader
from vision.reading.survey import read_photo


def named(reader, picture):
    return sorted(card.face for card in read_photo(reader, picture) if card.face)


@pytest.mark.parametrize("name", FACES)
def test_the_top_of_a_messy_pile_is_found_and_named(reader, name):
    rng = Random(name)
    picture = table(kind=rng.choice([tables.wood, tables.cloth, tables.pale]))
    for _ in range(8):
        lay(picture, rng.choice(FACES), rng.gauss(240, 14), rng.gauss(180, 14), rng.uniform(0, 7))
    corners = lay(picture, name, 240, 180, rng.uniform(0, 7))
    (card,) = read_photo(reader, picture)
    assert card.face == name
    assert corner_gap(card.corners, corners) < 0.04


@pytest.mark.parametrize("length", [70, 150, 330, 600])
def test_a_card_is_read_at_any_size(reader, length):
    picture = table((900, 700))
    lay(picture, "gator-3", 450, 350, 1.4, length)
    assert named(reader, picture) == ["gator-3"]


def test_cards_are_read_anywhere_in_the_picture(reader):
    picture = table((900, 700))
    for name, x, y in [("red-1", 55, 75), ("red-2", 845, 625), ("blue-1", 450, 350), ("blue-2", 556, 350)]:
        lay(picture, name, x, y, 0)
    assert named(reader, picture) == ["blue-1", "blue-2", "red-1", "red-2"]


@pytest.mark.parametrize("gains", [(0.25, 0.25, 0.25), (0.55, 0.85, 1), (1, 0.9, 0.75)], ids=["dim", "warm", "cold"])
def test_the_lamp_does_not_change_a_name(reader, gains):
    picture = table()
    lay(picture, "red-4", 140, 180)
    lay(picture, "blue-4", 340, 180)
    assert named(reader, cv2.transform(picture, np.diag(gains))) == ["blue-4", "red-4"]


@pytest.mark.parametrize("gains", [(0.55, 0.75, 0.2), (0.5, 0.25, 0.6)], ids=["green", "purple"])
def test_a_webcams_runaway_white_balance_neither_hides_a_name_nor_gives_one(reader, gains):
    picture, names = table((640, 360), tables.pale), ["blue-4", "red-2", "rotten-banana"]
    for number, name in enumerate(names):
        lay(picture, name, 120 + 200 * number, 180)
    picture = cv2.transform(picture, np.diag(gains))
    assert named(reader, picture) == names
    assert named(Reader({other: [face(other)] for other in FACES if other not in names}), picture) == []


@pytest.mark.parametrize("apart", [20, 45, 70])
def test_a_covered_card_is_not_named(reader, apart):
    picture = table()
    lay(picture, "red-3", 200, 180, 0)
    lay(picture, "gator-1", 200 + apart, 190, 0.1)
    assert named(reader, picture) == ["gator-1"]


@pytest.mark.parametrize("apart", [78, 86])
def test_only_the_last_card_of_a_fan_is_named(reader, apart):
    picture = table()
    for n, name in enumerate(["red-3", "blue-2", "gator-1"]):
        lay(picture, name, 150 + n * apart, 170 + 10 * n, 0.2 * (n - 1))
    assert named(reader, picture) == ["gator-1"]


@pytest.mark.parametrize("angle", [0.2, 0.5, 0.9])
def test_a_white_card_with_only_its_blank_paper_covered_is_not_named(angle):
    picture, names = table(), ["ace-spades", "ace-hearts", "3-clubs"]
    lay(picture, "ace-spades", 200, 180, 0)
    lay(picture, "3-clubs", 290, 165, angle)
    assert named(Reader({name: [face(name)] for name in names}), picture) == ["3-clubs"]


def test_a_card_that_runs_far_out_of_the_picture_is_not_named(reader):
    lay(picture := table(), "blue-3", 240, 30, 0)
    assert named(reader, picture) == []


@pytest.mark.parametrize("tone", [0, 0.5, 1])
def test_a_card_beside_a_palm_is_unsure_since_a_later_one_may_lie_under_that(reader, tone):
    lay(picture := table(), "blue-3", 170, 180, 0)
    assert named(reader, picture) == ["blue-3"]
    stamp(picture, hands.hand(Random(1), tone), hands.reaching(270, 180, 1.57, 140))
    assert named(reader, picture) == []


@pytest.mark.parametrize("name", ["10-spades", "jack-spades", "9-hearts"])
def test_a_card_that_a_webcam_has_overexposed_is_named(name):
    names = ["10-spades", "10-clubs", "jack-spades", "jack-clubs", "9-hearts", "9-diamonds"]
    lay(picture := table(), name, 240, 180, length=220)
    veil = np.linspace((20, 10, 0), (60, 40, 20), len(picture))[:, None]
    burnt = (cv2.GaussianBlur(picture, (0, 0), 1) * 1.25 + veil).clip(0, 255).astype(np.uint8)
    assert named(Reader({name: [face(name)] for name in names}), burnt) == [name]


@pytest.mark.parametrize("name", FACES)
def test_an_untaught_face_is_reported_but_not_named(name):
    picture = table()
    lay(picture, name, 240, 180)
    cards = read_photo(Reader({other: [face(other)] for other in FACES if other != name}), picture)
    assert [card.face for card in cards] == [None]


def test_small_cards_are_still_found_once_a_large_one_is_beyond_doubt(reader):
    picture = table((900, 500))
    for name, x, length in (("red-1", 200, 320), ("gator-2", 560, 150), ("blue-3", 780, 80)):
        lay(picture, name, x, 250, length=length)
    assert named(reader, picture) == ["blue-3", "gator-2", "red-1"]


def jumbo(pips):
    """Big indices, and the pips in a frame of a card's shape."""
    card = filled((250, 350), WHITE)
    cv2.rectangle(card, (55, 75), (195, 275), (40, 40, 40), 3)
    for y in np.linspace(110, 240, pips).astype(int).tolist():
        cv2.circle(card, (125, y), 17, (30, 30, 200), -1)
    for _ in range(2):
        card = cv2.flip(cv2.putText(card, str(pips), (8, 62), cv2.FONT_HERSHEY_DUPLEX, 2, (30, 30, 200), 4), -1)
    return card


@pytest.mark.parametrize("pips", [2, 3, 4])
def test_the_framed_panel_of_a_card_is_no_second_card(pips):
    stamp(picture := table(), as_card(jumbo(pips)), box(240, 180, 160, 224, 0.3))
    cards = read_photo(Reader({str(count): [jumbo(count)] for count in (2, 3, 4)}), picture)
    assert [card.face for card in cards] == [str(pips)]


def test_two_faces_taught_alike_get_neither_name():
    picture = table()
    lay(picture, "red-2", 240, 180)
    (card,) = read_photo(Reader({"one": [face("red-2")], "other": [face("red-2")]}), picture)
    assert card.face is None
    assert card.confidence == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("tone", np.linspace(0, 1, len(hands.SKIN_TONES)))
def test_a_hand_on_a_card_gets_no_name_but_a_fingertip_on_its_corner_is_no_hindrance(reader, tone):
    hand, flat, touching = hands.hand(Random(1), tone), table(), table()
    lay(flat, "blue-3", 240, 180)
    stamp(flat, hand, hands.reaching(240, 180, 0.8, 140))
    x, y = lay(touching, "blue-3", 240, 180)[2]
    stamp(touching, hand, hands.touching(x - 4, y - 12, 1.2, 140))
    assert (named(reader, flat), named(reader, touching)) == ([], ["blue-3"])


@pytest.mark.parametrize("thing", [clutter.mug, clutter.phone, clutter.keys])
@pytest.mark.parametrize("seed", range(3))
def test_things_on_the_table_get_no_name(reader, thing, seed):
    picture, sprite = table(seed=seed), thing(Random(seed))
    stamp(picture, sprite, box(240, 180, 170 * sprite.shape[1] / sprite.shape[0], 170, seed))
    assert named(reader, picture) == []


@pytest.mark.parametrize("shape", [(32, 32), (32, 2000), (360, 480)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_has_no_card(reader, shape, level):
    assert read_photo(reader, np.full((*shape, 3), level, np.uint8)) == []
