"""What cards and tables do outside a tidy game."""

import cv2
import numpy as np
import pytest

from models.scenes.paint import filled
from tests.snapshots import lay
from tests.vision.camera import HOMES, SIZE, Camera
from vision.watching.sightings import Seen

CLOTHS = {"red": (30, 20, 170), "green": (50, 110, 20), "white": (238, 240, 240)}


def with_boxes(colour):
    cloth = filled(SIZE, colour)
    for x, y in HOMES.values():
        cv2.rectangle(cloth, (x - 50, y - 70), (x + 50, y + 70), (120, 220, 235), 3)
    return cloth


@pytest.mark.parametrize("colour", CLOTHS.values(), ids=CLOTHS)
def test_a_box_printed_on_a_cloth_is_table(reader, colour):
    camera = Camera(reader, bare=with_boxes(colour))
    assert camera.watch(30) == []
    assert camera.flip(1, "red-2") == [(1, Seen.CARD, "red-2")]
    camera.cover(1)
    camera.table = with_boxes(colour)
    assert camera.watch(8) == [(1, Seen.TAKEN, None)]
    assert camera.watcher.fault is None


def test_a_card_that_lands_beside_the_top_card_is_its_piles_new_top(reader):
    camera = Camera(reader)
    camera.flip(1, "red-2", angle=0)
    assert camera.flip(1, "blue-3", -112, 0) == [(1, Seen.CARD, "blue-3")]
    assert camera.sightings[0].laid > 0.9
    assert camera.sightings[0].place[0] < -0.6


def test_a_card_that_is_pushed_along_is_not_laid_again(reader):
    camera = Camera(reader)
    bare, sightings = camera.table.copy(), []
    camera.flip(1, "red-2")
    camera.watch(30)
    for shift in (*range(0, 60, 3), *[60] * 20):
        lay(picture := bare.copy(), "red-2", HOMES[1][0] + shift, HOMES[1][1], 0.3, 130)
        camera.watch(1, picture)
        sightings += camera.sightings
    assert [its for its in sightings if its.seen is Seen.TAKEN or (its.card and its.laid > 0.1)] == []
    assert camera.watcher.tops[0].corners.mean(0) == pytest.approx((HOMES[1][0] + 60, HOMES[1][1]), abs=17)


def test_a_lamp_that_is_moved_about_is_no_flip(reader):
    def lamp(seconds, picture):
        across = np.arange(SIZE[0]) - SIZE[0] * (0.5 + 0.4 * np.sin(2 * seconds))
        return (picture * (0.45 + 0.55 * np.exp(-np.square(across / 250)))[:, None]).astype(np.uint8)

    camera = Camera(reader)
    camera.flip(1, "red-2")
    camera.room = lamp
    assert camera.watch(90) == []
