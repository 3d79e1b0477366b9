"""Light and shake are no flip and hide nothing, until they are too much and are named."""

import math

import cv2
import numpy as np
import pytest

from models.scenes.paint import filled
from tests.snapshots import lay
from tests.vision.camera import HOMES, SIZE, Camera
from vision.watching.camera_monitor import Fault
from vision.watching.sightings import Seen


def lit(picture, gain):
    light = cv2.resize(cv2.convertScaleAbs(gain, alpha=128), SIZE)
    return cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 128)


def shadow(depth):
    """A head's, which comes over the first pile and goes again every 1.5 s."""
    y, x = np.mgrid[: SIZE[1] : 10, : SIZE[0] : 10]

    def room(seconds, picture):
        gap = np.hypot(x - HOMES[1][0] + 300 * math.cos(math.tau * seconds / 3) ** 2, y - HOMES[1][1])
        return lit(picture, 1 - depth * np.clip((170 - gap) / 50, 0, 1))

    return room


def bands(depth):
    rows = np.linspace(0, 3 * math.tau, 90)[:, None]
    return lambda seconds, picture: lit(picture, 1 + depth * np.sin(rows + 70 * seconds))


def sway(pixels):
    def room(seconds, picture):
        shift = pixels * math.sin(44 * seconds)
        return cv2.warpAffine(
            picture, np.array([[1, 0, shift], [0, 1, shift / 2]]), SIZE, borderMode=cv2.BORDER_REFLECT
        )

    return room


def hunting(seconds, picture):
    return cv2.blur(picture, (1 + 2 * round(2 * abs(math.sin(4 * seconds))),) * 2)


def noisy(levels):
    grain = np.random.default_rng(1).normal(0, levels, (3, SIZE[1] // 2, SIZE[0] // 2, 3)).astype(np.int16)
    grain = [cv2.resize(its, SIZE) for its in grain]
    return lambda seconds, picture: cv2.add(picture // 2, grain[round(seconds / 0.033) % 3], dtype=cv2.CV_8U)


def in_play(reader, bare=None):
    camera = Camera(reader, bare=bare)
    camera.flip(1, "red-2")
    camera.flip(2, "gator-3")
    camera.watch(8)
    return camera


@pytest.mark.parametrize("plain", [False, True], ids=["wood", "plain"])
@pytest.mark.parametrize("room", [shadow(0.45), bands(0.1), sway(6), hunting], ids=["shadow", "bands", "sway", "focus"])
def test_an_ordinary_room_is_no_flip_and_hides_nothing(reader, room, plain):
    camera = in_play(reader, filled(SIZE, (90, 120, 70)) if plain else None)
    camera.room = room
    assert camera.watch(45) == []
    assert camera.watcher.fault is None
    assert camera.flip(1, "blue-1", 9) + camera.watch(8) == [(1, Seen.CARD, "blue-1")]


@pytest.mark.parametrize(
    ("room", "fault"),
    [(bands(0.7), Fault.FLICKER), (sway(60), Fault.SHAKING), (noisy(20), Fault.DARK)],
    ids=["bands", "sway", "dim"],
)
def test_a_room_that_is_too_much_is_named_and_invents_no_flip(reader, room, fault):
    camera, named, sightings = in_play(reader), set(), []
    camera.room = room
    for _ in range(12):
        camera.watch(5)
        named.add(camera.watcher.fault)
        sightings += camera.sightings
    assert fault in named
    assert not [its for its in sightings if its.seen is Seen.TAKEN or (its.seen is Seen.CARD and its.moved)]


def test_a_shadow_so_deep_that_a_flip_could_be_missed_is_named_and_invents_none(reader):
    camera, passing = in_play(reader), shadow(0.93)
    camera.room = passing
    assert Seen.TAKEN not in [seen for _, seen, _ in camera.watch(60)]
    assert not [its for its in camera.sightings if its.seen is Seen.CARD and its.moved]
    camera.room = lambda _, picture: passing(0.75, picture)
    camera.watch(30)
    assert camera.watcher.fault is Fault.SHADOW


@pytest.mark.parametrize("on_a_pile", [False, True])
def test_a_flip_in_a_shadow_in_a_dim_room_is_seen(reader, on_a_pile):
    camera, shade, grain = Camera(reader), shadow(0.6), np.random.default_rng(0)
    camera.flip(2, "gator-3")
    if on_a_pile:
        camera.flip(1, "red-2")
    camera.room = lambda _, picture: cv2.add(
        shade(0.75, picture) // 2, grain.normal(0, 9, picture.shape).astype(np.int16), dtype=cv2.CV_8U
    )
    camera.watch(20)
    assert (1, Seen.CARD, "blue-1") in camera.flip(1, "blue-1", 9) + camera.watch(15)


def test_a_fault_ends_with_its_cause(reader):
    camera = in_play(reader)
    calm, camera.room = camera.room, bands(0.7)
    camera.watch(25)
    camera.room = calm
    camera.watch(25)
    assert camera.watcher.fault is None
    assert [top.face for top in camera.watcher.tops] == ["red-2", "gator-3"]


def test_a_camera_that_is_knocked_keeps_its_piles(reader):
    camera = in_play(reader)
    knock = np.array([[1.0, 0, 40], [0, 1, -25]])
    camera.room = lambda _, picture: cv2.warpAffine(picture, knock, SIZE, borderMode=cv2.BORDER_REFLECT)
    assert camera.watch(10) == []
    assert camera.flip(2, "blue-1", 9) == [(2, Seen.CARD, "blue-1")]
    assert np.multiply(camera.watcher.homes[0], SIZE) == pytest.approx(np.add(HOMES[1], (40, -25)), abs=4)


def test_a_mirrored_camera_reads_a_deck_that_was_taught_unmirrored(reader):
    camera = Camera(reader)
    camera.room = lambda _, picture: cv2.flip(picture, 1)
    camera.watch(4)
    lay(camera.table, "gator-3", *HOMES[1], length=130)
    assert camera.watch(30)[-1] == (2, Seen.CARD, "gator-3")
    lay(camera.table, "red-4", *HOMES[2], length=130)
    assert camera.watch(8)[-1] == (1, Seen.CARD, "red-4")
