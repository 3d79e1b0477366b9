from random import Random

import numpy as np
import pytest

from models.geometry import box
from models.scenes import hands
from models.scenes.paint import as_card, filled, stamp
from tests.snapshots import FACES, face, lay, table
from tests.vision.camera import FRAME_NS, HOMES, SIZE, Camera
from vision.reading import networks
from vision.reading.reader import Reader
from vision.watching.sightings import Seen
from vision.watching.watcher import Watcher


@pytest.fixture
def camera(reader):
    camera = Camera(reader)
    assert camera.flip(1, "red-2") == [(1, Seen.CARD, "red-2")]
    return camera


def test_a_card_is_dated_from_the_first_frame_that_showed_it(camera):
    assert camera.flip(1, "blue-3", 12, 0.9) == [(1, Seen.CARD, "blue-3")]
    (sighting,) = camera.sightings
    assert sighting.since_ns == camera.now_ns - 3 * FRAME_NS < sighting.at_ns


@pytest.mark.parametrize("length", [80, 130, 230])
def test_the_size_of_a_card_is_learnt_from_the_first(reader, length):
    assert Camera(reader, length).flip(2, "gator-1") == [(2, Seen.CARD, "gator-1")]


def test_cards_already_down_are_read_at_the_start(reader):
    lay(picture := table(SIZE), "gator-2", *HOMES[2], length=130)
    _, sighting = Watcher(reader, [(0.3, 0.5), (0.69, 0.5)]).see(0, picture)
    assert (sighting.spot, sighting.card.face) == (2, "gator-2")


@pytest.mark.parametrize("tone", [0, 0.5, 1])
def test_a_resting_hand_hides_a_spot_and_is_neither_a_card_nor_the_table(camera, tone):
    assert camera.cover(1, 90, tone) == [(1, Seen.HIDDEN, None)]
    assert camera.watch(4) == [(1, Seen.CARD, "red-2")]
    assert not camera.sightings[0].moved


def test_the_same_face_landing_again_has_moved(camera):
    assert camera.flip(1, "red-2", 6, 0.38) == [(1, Seen.CARD, "red-2")]
    assert camera.sightings[0].moved


def test_a_card_that_barely_overlaps_the_old_top_is_the_top(camera):
    assert camera.flip(1, "gator-4", 85) == [(1, Seen.CARD, "gator-4")]


@pytest.mark.parametrize("shift", [60, 80, 95])
def test_what_shows_of_a_covered_card_is_no_new_card(camera, shift):
    assert camera.flip(1, "gator-4", shift, 1.2) == [(1, Seen.CARD, "gator-4")]
    camera.cover(1)
    camera.watch(60)
    assert [sighting for sighting in camera.sightings if sighting.laid] == []
    assert camera.watcher.tops[0].face == "gator-4"


@pytest.mark.parametrize("shift", [8, 30, 80])
def test_a_card_that_is_pushed_is_not_laid_again(camera, shift):
    camera.watch(45)
    camera.take()
    lay(camera.table, "red-2", HOMES[1][0] + shift, HOMES[1][1], 0.3, camera.length)
    assert camera.watch(30)[-1] == (1, Seen.CARD, "red-2")
    assert all(sighting.laid < 0.5 for sighting in camera.sightings)


def test_a_pile_is_seen_to_be_taken(camera):
    camera.cover(1)
    camera.take()
    assert camera.watch(4) == [(1, Seen.TAKEN, None)]


def test_a_pile_that_was_there_at_the_start_is_seen_to_be_taken(reader):
    camera = Camera(reader)
    camera.watcher = Watcher(reader, [(x / SIZE[0], y / SIZE[1]) for x, y in HOMES.values()])
    lay(camera.table, "red-1", *HOMES[1], length=130)
    camera.watch(2)
    camera.take()
    assert camera.watch(60) == [(1, Seen.HIDDEN, None), (1, Seen.TAKEN, None)]


def test_an_untaught_card_is_said_to_be_unreadable_once():
    camera = Camera(Reader({name: [face(name)] for name in FACES if name != "red-4"}))
    camera.flip(1, "red-3")
    assert camera.flip(1, "red-4", 8) + camera.watch(60) == [(1, Seen.UNREADABLE, None)]


def test_the_lamp_being_dimmed_is_no_flip(camera):
    camera.light = 0.6
    assert camera.watch(10) == []
    assert camera.flip(1, "blue-1", 9) == [(1, Seen.CARD, "blue-1")]


def test_the_dark_hides_every_spot_and_what_was_flipped_in_it_is_read_afterwards(camera):
    camera.light = 0.03
    assert camera.watch(60) == [(1, Seen.HIDDEN, None), (2, Seen.HIDDEN, None)]
    lay(camera.table, "blue-1", *HOMES[1], length=130)
    camera.light = 1
    assert sorted(camera.watch(6), key=lambda its: its[0]) == [(1, Seen.CARD, "blue-1"), (2, Seen.TAKEN, None)]


def test_a_hand_of_the_tables_colour_is_not_a_pile_being_taken(reader):
    hand = hands.hand(Random(0), 0.4)
    camera = Camera(reader, bare=filled(SIZE, np.median(hand[hand[..., 3] > 0][:, :3], 0) * 0.88))
    camera.flip(1, "red-2")
    assert camera.cover(1, 90) == [(1, Seen.HIDDEN, None)]


def test_a_card_between_two_piles_is_a_stray_and_belongs_to_neither(camera):
    lay(camera.table, "blue-3", 480, 270, length=130)
    assert [its[1:] for its in camera.watch(60)] == [(Seen.STRAY, "blue-3")]


def test_a_card_on_its_pile_is_no_stray_and_nor_is_a_blank_one(camera):
    camera.flip(2, "blue-3", 20)
    stamp(camera.table, as_card(filled((100, 140), (160, 60, 60))), box(480, 270, 93, 130, 0.2))
    assert camera.watch(60) == []


def test_no_network_runs_while_nothing_changes(camera, monkeypatch):
    monkeypatch.setattr(networks, "run", lambda *_: pytest.fail("a still table was read"))
    assert camera.watch(30) == []
