"""The watcher does no needless work, and misses nothing for it. Work is counted here, and never timed."""

from itertools import pairwise

import cv2
import pytest

from tests.snapshots import FACES, face, lay
from tests.vision.camera import FRAME_NS, HOMES, Camera
from tests.vision.test_untidy_piles import laid
from vision.reading import networks
from vision.reading.reader import Reader
from vision.watching.areas import Area, merged
from vision.watching.ration import READING
from vision.watching.sightings import Seen

X, Y = HOMES[1]


@pytest.fixture
def camera(reader):
    camera = Camera(reader)
    camera.flip(1, "red-2")
    camera.watch(60)
    return camera


def work_in_each(camera, pictures):
    done = [networks.work_done()]
    for picture in pictures:
        camera.watch(1, picture)
        done.append(networks.work_done())
    return [after - before for before, after in pairwise(done)]


def test_something_that_keeps_moving_away_from_the_piles_runs_no_network(camera):
    def passing(step):
        return cv2.circle(camera.table.copy(), (100 + 12 * step, 480), 40, (90, 130, 200), -1)

    assert sum(work_in_each(camera, map(passing, range(60)))) == 0


def test_a_resting_hand_is_not_read_again_and_again(camera):
    camera.cover(1, 10)
    before = networks.work_done()
    camera.cover(1, 90)
    assert networks.work_done() - before < 3 * READING


def test_cards_that_cannot_be_read_are_searched_for_a_little_at_a_time():
    camera = Camera(Reader({name: [face(name)] for name in FACES if name.startswith("red")}))
    camera.flip(1, "red-2")
    for x, y in HOMES.values():
        lay(camera.table, "gator-4", x + 9, y, 0.5, camera.length)
    work = work_in_each(camera, [camera.table] * 90)
    assert max(work) < 10 * READING
    assert [top.face for top in camera.watcher.tops] == [None, None]


def test_a_slap_is_answered_by_a_look_at_everything_in_play(camera):
    lay(camera.table, "blue-3", X, Y + 160, 1.57, camera.length)
    camera.watcher.hurry(camera.now_ns)
    camera.watch(1)
    assert not camera.watcher.can_skip(camera.now_ns + FRAME_NS)  # It has been read, and is being watched as it lands.


@pytest.mark.parametrize("delay", range(0, 9, 2))
def test_a_card_beside_its_pile_is_new_although_the_pile_settles_before_it_is_read(camera, delay):
    camera.watch(delay)
    camera.cover(1)
    lay(camera.table, "blue-3", X, Y + 155, 1.57, camera.length)
    camera.watch(30)
    assert laid(camera) == ["blue-3"]


def test_a_card_that_comes_with_no_stark_change_is_still_seen(camera):
    camera.light = 0.35
    camera.watch(30)
    lay(camera.table, "red-3", X + 4, Y, 0.3, camera.length)
    assert camera.watch(14)[-1] == (1, Seen.CARD, "red-3")


@pytest.mark.parametrize("delay", range(3))
def test_a_twin_that_lands_just_after_the_old_card_was_found_again_is_a_new_card(camera, delay):
    camera.watch(delay)
    camera.cover(1)
    camera.take()
    lay(camera.table, "red-2", X + 6, Y, 0.3, camera.length)
    camera.watch(4)
    assert (laid(camera), camera.sightings[-1].moved) == ([], True)
    lay(camera.table, "red-2", X + 28, Y + 8, 0.33, camera.length)
    camera.watch(20)
    assert laid(camera) == ["red-2"]


def test_areas_are_joined_only_if_that_leaves_less_to_look_at():
    one, beside, apart = Area(0, 0, 10, 10), Area(11, 0, 20, 10), Area(30, 30, 40, 40)
    assert sorted(merged([one, apart, beside, Area(5, 5, 5, 9)], margin=2)) == [Area(0, 0, 20, 10), apart]


def test_the_face_that_was_just_picked_up_is_told_before_the_next_card_covers_it(camera):
    camera.cover(1)
    camera.take()
    assert camera.watch(9)[-1] == (1, Seen.TAKEN, None)
    lay(camera.table, "red-2", X + 6, Y, 0.3, camera.length)
    assert camera.watch(12)[-1] == (1, Seen.CARD, "red-2")
