"""The Pi camera's code over a simulated sensor. tests/benchmarks/exposure.py reads whole decks through it."""

import sys

import numpy as np
import pytest

from tests.vision.cameras.sensor import Sensor, table
from vision.cameras import mains
from vision.cameras.metering import WHITE, Unsaved
from vision.cameras.pi import PiCamera

SIZE = (320, 180)
CARD = np.full((60, 40, 3), 255, np.uint8)
CARD[15:45, 10:30] = (40, 40, 200)


@pytest.fixture
def opened(monkeypatch):
    memory = Unsaved()

    def open_over(reflectance, tint=(0.8, 1.0, 1.1), mains_hz=None, **room):
        sensor = Sensor(table(reflectance, size=SIZE, tint=tint)[0], mains_hz=mains_hz, **room)
        monkeypatch.setitem(sys.modules, "picamera2", sensor)
        camera = PiCamera(SIZE[0], 30, None, memory)
        sensor.scene, (sensor.card,) = table(reflectance, [CARD], SIZE, tint, card_length=60)
        return sensor, camera

    open_over.memory = memory
    return open_over


def white(camera):
    return int(camera.capture().picture[60:120, 130:190].max())


@pytest.mark.parametrize("reflectance", [0.08, 0.3, 0.8])
def test_a_card_is_well_exposed_after_metering_and_again_in_other_light(opened, reflectance):
    sensor, camera = opened(reflectance, dioptres=1.5)
    assert camera.wants_card
    assert (white(camera) == 255) == (reflectance < 0.4)
    camera.meter(sensor.card)
    assert not camera.wants_card
    assert white(camera) == pytest.approx(WHITE, abs=8)
    for full_scale in (5_000, 200_000):
        assert white(opened(reflectance, full_scale=full_scale, dioptres=1.5)[1]) == pytest.approx(WHITE, abs=12)


def test_the_lens_is_focused_on_the_card_and_put_back_there_next_time(opened):
    sensor, camera = opened(0.2)
    assert sensor.last["LensPosition"] == 1.5
    camera.meter(sensor.card)
    ((left, top, width, height),) = sensor.controls["AfWindows"]
    assert (left + width / 2, top + height / 2) == pytest.approx((2304, 1296), abs=20)
    assert width < 1200
    assert sensor.changes[-1][1] == {"AfMode": 0, "LensPosition": 1.9}
    assert opened(0.2)[0].last["LensPosition"] == 1.9


def test_a_lens_that_cannot_focus_on_the_card_stays_where_it_was(opened):
    sensor, camera = opened(0.2)
    sensor.finds_focus = False
    camera.meter(sensor.card)
    assert (sensor.controls["AfMode"], sensor.last["LensPosition"], opened.memory.metered.dioptres) == (0, 1.5, None)


@pytest.mark.parametrize(
    ("later", "asks"),
    [
        ({"reflectance": 0.2}, False),
        ({"reflectance": 0.2, "full_scale": 75_000}, False),
        ({"reflectance": 0.6}, True),
        ({"reflectance": 0.2, "tint": (0.5, 1.1, 0.5)}, True),
    ],
)
def test_a_card_is_asked_for_again_only_if_the_table_may_be_another(opened, later, asks):
    sensor, camera = opened(0.2)
    camera.meter(sensor.card)
    assert opened(**later)[1].wants_card is asks


@pytest.mark.parametrize(("mains_hz", "zone", "pulse_us"), [(50, "America/Chicago", 10_000), (60, "UTC", 8_333)])
def test_the_lamps_flicker_gives_the_mains_which_is_remembered_in_daylight(
    opened, monkeypatch, mains_hz, zone, pulse_us
):
    monkeypatch.setenv("TZ", zone)
    sensor, camera = opened(0.5, mains_hz=mains_hz, full_scale=30_000)
    assert (opened.memory.mains_hz, sensor.controls["ExposureTime"]) == (mains_hz, pulse_us)
    assert sensor.controls["FrameDurationLimits"] == (33_333, 33_333)
    assert np.ptp([camera.capture().picture[20, 20, 1] for _ in range(6)]) <= 1
    assert opened(0.5, full_scale=30_000)[0].controls["ExposureTime"] == pulse_us


@pytest.mark.parametrize(
    ("zone", "mains_hz"),
    [
        ("America/Denver", 60),
        (":/usr/share/zoneinfo/Asia/Seoul", 60),
        ("America/Argentina/Salta", 50),
        ("Europe/Oslo", 50),
    ],
)
def test_steady_light_leaves_it_to_the_time_zone(opened, monkeypatch, zone, mains_hz):
    monkeypatch.setenv("TZ", zone)
    assert opened(0.5, full_scale=30_000)[0].controls["ExposureTime"] == round(1e6 / 2 / mains_hz)
    assert opened.memory.mains_hz is None


def test_noise_and_a_passing_hand_are_not_flicker():
    stamps, rng = np.arange(mains.PROBE_FRAMES) * mains.PROBE_FRAME_US * 1000, np.random.default_rng(1)
    for _ in range(100):
        bands = rng.normal(0, 0.01, (len(stamps), mains.BANDS))
        bands[rng.integers(3, 12) :, :8] += rng.choice([0, 0.3])
        assert mains.from_flicker(stamps, bands) is None
