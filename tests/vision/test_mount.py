from random import Random

import cv2
import numpy as np
import pytest

from models.scenes import hands, tables
from models.scenes.paint import filled, stamp
from tests.snapshots import lay, table
from vision.mount import Mount, View

SIZE, PILES = (1280, 720), [(400, 200), (880, 220), (640, 520)]
FRAME_NS = 33_000_000


@pytest.fixture(params=["wood", "cloth", "plain"])
def bare(request):
    return filled(SIZE, (200, 205, 210)) if request.param == "plain" else table(SIZE, getattr(tables, request.param))


def dealt(bare, cards=("red-1", "blue-2", "gator-3"), first_aside=0):
    picture = bare.copy()
    for number, (card, (x, y)) in enumerate(zip(cards, PILES, strict=True)):
        lay(picture, card, x + first_aside * (number == 0), y, number, 130)
    return picture


def watch(*pictures):
    """Each picture for half a second, with sensor noise."""
    mount, grain = Mount(), np.random.default_rng(0).integers(0, 8, (2, *pictures[0].shape), np.uint8)
    frames = (cv2.add(picture, grain[number % 2]) for picture in pictures for number in range(15))
    return mount, [mount.see(number * FRAME_NS, frame) for number, frame in enumerate(frames)]


def test_ordinary_play_is_no_bump(bare):
    reaching = dealt(bare)
    for x, y in PILES:
        stamp(reaching, hands.hand(Random(x), 0.5), hands.reaching(x, y, x, 130))
    flipped = dealt(bare, ("blue-2", "red-1", "red-4"))
    dragged, dimmed = dealt(bare, ("blue-2", "red-1", "red-4"), 40), cv2.convertScaleAbs(flipped, alpha=0.5)
    assert set(watch(dealt(bare), reaching, flipped, dragged, dimmed)[1]) == {View.STEADY}


@pytest.mark.parametrize("shift", [(4, 0), (-25, 14), (130, 60)])
def test_a_bump_is_noticed_in_its_first_frame_and_followed(bare, shift):
    bumped = cv2.warpAffine(dealt(bare), np.column_stack([np.eye(2), shift]), SIZE, borderMode=cv2.BORDER_REFLECT)
    mount, views = watch(dealt(bare), bumped)
    assert (views[15], views.count(View.MOVED), views[-1]) == (View.SHAKING, 1, View.STEADY)
    assert np.multiply(mount.follow((0.5, 0.5)), SIZE) == pytest.approx(np.add((640, 360), shift), abs=2)


def test_a_shake_that_ends_where_it_began_moves_nothing(bare):
    mount, still = Mount(), dealt(bare)
    views = [mount.see(n * FRAME_NS, np.roll(still, shift, 0)) for n, shift in enumerate([0, 0, 5, -4, 0, 0])]
    assert views == [View.STEADY] * 2 + [View.SHAKING] * 2 + [View.STEADY] * 2


def test_a_bump_is_followed_although_every_card_changes_with_it():
    bare = table(SIZE)
    flipped = dealt(bare, ("gator-1", "fresh-banana", "blue-4"))
    mount, views = watch(dealt(bare), np.roll(flipped, (14, -12), (0, 1)))
    assert views.count(View.MOVED) == 1
    assert np.multiply(mount.follow((0.5, 0.5)), SIZE) == pytest.approx((628, 374), abs=2)


def test_a_lamp_from_the_other_side_is_no_bump():
    bare, slope = table(SIZE), np.linspace(0.4, 1, SIZE[0])[:, None]
    before, after = dealt(bare) * slope, dealt(bare, ("gator-1", "fresh-banana", "blue-4")) * slope[::-1]
    assert set(watch(before.astype(np.uint8), after.astype(np.uint8))[1]) == {View.STEADY}


def test_nor_is_the_dark(bare):
    assert set(watch(dealt(bare), *[dealt(bare) // 30] * 4, dealt(bare))[1]) == {View.STEADY}


def test_nor_an_arm_leaving_a_dark_table():
    still = dealt(table(SIZE, tables.cloth) // 6)
    stamp(reaching := still.copy(), hands.hand(Random(0), 0), hands.reaching(*PILES[0], 0.3, 130))
    assert set(watch(reaching, still)[1]) == {View.STEADY}
