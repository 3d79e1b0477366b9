import numpy as np

from vision.watching.freezes import Freezes

FRAME_NS = 33_333_333


def frozen_frames(pictures):
    freezes = Freezes()
    return [number for number, picture in enumerate(pictures) if freezes.is_frozen(number * FRAME_NS, picture)]


def noisy(count):
    return list(np.random.default_rng(0).integers(100, 104, (count, 48, 64, 3), np.uint8))


def test_a_camera_that_sticks_on_one_picture_is_frozen_until_it_moves_on():
    pictures = noisy(100)
    pictures[40:70] = [pictures[40]] * 30
    assert frozen_frames(pictures) == list(range(53, 70))


def test_a_few_repeats_are_compression():
    pictures = noisy(100)
    pictures[40:49] = [pictures[40]] * 9
    assert frozen_frames(pictures) == []


def test_a_series_of_photographs_never_is():
    assert frozen_frames([picture for picture in noisy(4) for _ in range(90)]) == []
