import threading

import pytest

from tests.vision.cameras.fakes import FIXED_LENS, MODULE_2, MODULE_3, RED_IN_BGR, RIBBON, USB
from vision.cameras import CameraLost
from vision.cameras.metering import Unsaved
from vision.cameras.pi import PiCamera


def camera(width=1280, fps=30, mains_hz=50):
    return PiCamera(width, fps, mains_hz, Unsaved())


@pytest.mark.parametrize(
    ("modes", "width", "fps", "sensor", "output", "granted_fps"),
    [
        (MODULE_3, 1280, 30, (2304, 1296), (1280, 720), 30),
        (MODULE_3, 320, 10, (2304, 1296), (320, 180), 10),
        (MODULE_3, 1280, 60, (2304, 1296), (1280, 720), 56),
        (MODULE_2, 1280, 30, (1640, 1232), (1280, 962), 30),
        (MODULE_2, 641, 60, (1640, 1232), (640, 480), 41),
        (MODULE_2, 1920, 30, (1640, 1232), (1640, 1232), 30),
        (MODULE_2, 1920, 20, (3280, 2464), (1920, 1442), 20),
    ],
)
def test_the_whole_view_comes_before_speed_and_speed_before_size(pi, modes, width, fps, sensor, output, granted_fps):
    pi.sensor_modes = modes
    opened = camera(width, fps)
    assert pi.config["sensor"] == {"output_size": sensor, "bit_depth": 10}
    assert opened.capture().picture.shape == (output[1], output[0], 3)
    assert pi.controls["FrameDurationLimits"] == (1_000_000 // granted_fps,) * 2
    assert f"{output[0]}x{output[1]} at {granted_fps} frames" in opened.description


def test_a_picture_is_a_copy_in_blue_green_red_and_its_buffer_goes_back(pi):
    assert list(camera().capture().picture[0, 0]) == RED_IN_BGR
    assert pi.held == 0


def test_a_stamp_is_the_middle_of_the_exposure_of_the_middle_row(pi):
    shot = camera().capture()
    assert pi.last["ExposureTime"] == 10_000
    assert shot.at_ns == pytest.approx(pi.last["SensorTimestamp"] - 5_000_000 + 8_924_000, abs=1000)


def test_stamps_rise_even_if_the_sensor_repeats_one(pi):
    opened = camera()
    first = opened.capture()
    pi.stamp_ns -= 33_333_000
    assert opened.capture().at_ns == first.at_ns + 1


def test_the_first_picture_has_the_settled_exposure_colour_and_focus_locked(pi):
    camera().capture()
    locked = {"ExposureTime": 10_000, "AnalogueGain": 6, "ColourGains": (1.5, 2), "LensPosition": 2}
    assert {name: pi.last[name] for name in locked} == locked
    assert (pi.controls["AwbEnable"], pi.controls["AfMode"]) == (False, 0)


@pytest.mark.parametrize(
    ("light", "fps", "mains_hz", "exposure_us", "gain"),
    [
        (2_000, 30, 50, 2_000, 1),  # Daylight, which one whole pulse would burn out.
        (25_000, 30, 50, 10_000, 2.5),
        (25_000, 30, 60, 8_333, 3),
        (100_000, 30, 50, 20_000, 5),
        (100_000, 30, 60, 16_667, 6),
        (100_000, 56, 50, 10_000, 10),  # No more fits in a frame.
        (900_000, 30, 60, 25_000, 16),  # Too dark for the sensor.
    ],
)
def test_exposure_is_whole_pulses_of_the_lamps_and_gain_makes_up_the_rest(pi, light, fps, mains_hz, exposure_us, gain):
    pi.light = lambda _: light
    camera(fps=fps, mains_hz=mains_hz)
    assert pi.controls["ExposureTime"] == exposure_us
    assert pi.controls["AnalogueGain"] == pytest.approx(gain, rel=0.001)


def test_light_that_never_settles_is_locked_after_three_seconds_of_frames(pi):
    pi.light = lambda number: 30_000 + number % 2 * 20_000
    camera()
    assert 90 <= pi.frames <= 135
    assert pi.controls["ExposureTime"] == 10_000


def test_with_nothing_to_focus_on_the_lens_is_set_for_a_table(pi):
    pi.focuses = False
    camera()
    assert pi.controls["LensPosition"] == 1.5


def test_a_fixed_lens_is_not_asked_to_focus(pi):
    pi.camera_controls = FIXED_LENS
    camera()
    assert pi.controls.keys() == FIXED_LENS.keys()
    assert pi.controls["AnalogueGain"] == 6


def test_a_camera_with_no_modes_or_controls_still_works(pi):
    pi.camera_controls, pi.camera_properties, pi.sensor_modes = {}, {}, None
    assert camera().capture().at_ns == pi.last["SensorTimestamp"]


def test_a_webcam_that_libcamera_lists_is_passed_over(pi):
    pi.attached = [USB, RIBBON]
    assert "imx708" in camera().description
    assert pi.number == 1


def test_a_cable_that_comes_loose_is_reported_and_the_camera_can_still_be_closed(pi):
    opened = camera()
    pi.stalls_at = 0
    with pytest.raises(CameraLost, match=r"no pictures.*ribbon cable"):
        opened.capture()
    opened.close()
    assert not pi.is_open


@pytest.mark.parametrize(
    ("fault", "value", "words"),
    [
        ("stalls_at", 0, "no pictures"),
        ("stalls_at", 20, "no pictures"),
        ("no_memory", True, "Cannot allocate memory"),
        ("attached", [], "No Pi camera"),
        ("refusal", RuntimeError("Camera __init__ sequence did not complete."), "other program"),
        ("refusal", IndexError("list index out of range"), "cannot be opened"),
    ],
)
def test_a_camera_that_will_not_start_is_not_left_open(pi, fault, value, words):
    setattr(pi, fault, value)
    with pytest.raises(CameraLost, match=words):
        camera()
    assert not pi.is_open


def test_closing_returns_though_the_driver_sticks(pi, monkeypatch):
    monkeypatch.setattr("vision.cameras.pi.CLOSING_S", 0)
    pi.can_close = threading.Event()
    camera().close()
    assert pi.is_open
    pi.can_close.set()
