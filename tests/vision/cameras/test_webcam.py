import threading

import cv2
import pytest

from tests.vision.cameras.fakes import RED_IN_BGR
from vision.cameras import CameraLost
from vision.cameras.webcam import Webcam


def test_the_drivers_stamp_is_used_when_it_is_on_our_clock(webcam, clock):
    webcam.properties[cv2.CAP_PROP_POS_MSEC] = clock.now_ns / 1e6 - 70.5
    assert Webcam(0, 1280, 25).capture().at_ns == clock.now_ns - 70_500_000


@pytest.mark.parametrize("drivers_ms", [0, -1, 4000, 1.7e12, float("nan")])
def test_any_other_stamp_gives_way_to_one_frame_before_arrival(webcam, clock, drivers_ms):
    webcam.properties[cv2.CAP_PROP_POS_MSEC] = drivers_ms
    assert Webcam(0, 1280, 25).capture().at_ns == clock.now_ns - 40_000_000


def test_stamps_rise_though_the_clock_is_coarse(webcam, clock):
    camera = Webcam(0, 1280, 25)
    assert camera.capture().at_ns < camera.capture().at_ns


def test_torn_frames_are_passed_over(webcam):
    webcam.torn_frames = 3
    assert list(Webcam(0, 1280, 30).capture().picture[0, 0]) == RED_IN_BGR


def test_unplugging_is_reported(webcam):
    camera = Webcam(2, 1280, 30)
    camera.capture()
    webcam.plugged_in = False
    with pytest.raises(CameraLost, match="Webcam 2 is giving no pictures"):
        camera.capture()
    camera.close()
    assert webcam.released.is_set()


def test_a_read_that_sticks_is_given_up_and_the_device_released_only_after_it(webcam, monkeypatch):
    grabbing, webcam.can_grab = threading.Event(), threading.Event()
    grab = webcam.grab
    webcam.grab = lambda: grabbing.set() or grab()
    monkeypatch.setattr("vision.cameras.webcam.FIRST_PATIENCE_S", 0)
    monkeypatch.setattr("vision.cameras.webcam.CLOSING_S", 0)
    camera = Webcam(0, 1280, 30)
    with pytest.raises(CameraLost, match="no pictures"):
        camera.capture()
    assert grabbing.wait(30)
    camera.close()
    assert not webcam.released.is_set()
    webcam.can_grab.set()
    assert webcam.released.wait(30)


def test_a_picture_that_comes_twice_is_marked(webcam):
    camera = Webcam(0, 1280, 30)
    first, second = camera.capture(), camera.capture()
    webcam.retrieve = lambda: (True, first.picture ^ 1)
    assert (first.repeated, second.repeated, camera.capture().repeated) == (False, True, False)
