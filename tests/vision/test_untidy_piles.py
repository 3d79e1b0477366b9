"""The watcher where cards push one another or lie loose."""

import pytest

from tests.snapshots import lay
from tests.vision.camera import HOMES, Camera
from vision.watching.watcher import Watcher

X, Y = HOMES[1]


def laid(camera):
    return [sighting.card.face for sighting in camera.sightings if sighting.spot == 1 and sighting.laid > 0.5]


@pytest.mark.parametrize(("push", "turn"), [(12, 0), (3, 0.12)], ids=["slid", "turned"])
def test_a_card_that_pushes_its_twin_as_it_lands_is_a_new_card(reader, push, turn):
    camera = Camera(reader)
    camera.flip(1, "blue-2")
    camera.watch(45)
    camera.cover(1, frames=12)
    camera.take()
    lay(camera.table, "blue-2", X, Y + push, 0.3 + turn, camera.length)
    lay(camera.table, "blue-2", X + 55, Y + 10, 0.3, camera.length)
    camera.watch(30)
    assert laid(camera) == ["blue-2"]


def test_a_loose_card_is_forgotten_once_it_is_buried(reader):
    camera = Camera(reader)
    camera.watcher = Watcher(reader, camera.watcher.homes, camera.length)
    lay(camera.table, "red-3", X - 95, Y, 0.3, camera.length)
    camera.watch(60)
    camera.flip(1, "blue-1", -90)
    camera.watch(60)
    camera.cover(1, frames=12)
    lay(camera.table, "red-3", X - 78, Y + 8, 0.35, camera.length)
    camera.watch(30)
    assert laid(camera) == ["red-3"]
