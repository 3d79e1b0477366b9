import cv2
import numpy as np
import pytest

from device.doctor.findings import Health
from device.doctor.light import blur, check_light

ROWS = np.arange(360)[:, None]


def table(card=True):
    picture = np.full((360, 1280), 90.0)
    if card:
        picture[100:260, 500:610] = 210
    return picture


def complaints(frame):
    noise = np.random.default_rng(0).normal(0, 3, (8, 360, 1280))
    greys = [np.clip(frame(number) + its, 0, 255).astype(np.uint8) for number, its in enumerate(noise)]
    return [(its.health, its.text) for its in check_light(greys) if its.health is not Health.OK]


def test_a_passing_hand_is_not_flicker():
    def frame(number):
        picture = table()
        picture[:, 100 * number : 100 * number + 200] = 150
        return picture

    assert complaints(frame) == []


@pytest.mark.parametrize(
    ("frame", "health", "words"),
    [
        (lambda _: table() * 0.04, Health.FAULT, "Too dark"),
        (lambda _: table() * 0.2, Health.WARNING, "Too dark"),
        (lambda _: table() * 3, Health.FAULT, "blown out"),
        (lambda n: table() * (1 + 0.06 * np.sin(2.1 * n)), Health.WARNING, "turn any dimmer up"),
        (lambda n: table() * (1 + 0.06 * np.sin(ROWS / 20 + 2.1 * n)), Health.WARNING, "flickers"),
        (lambda _: cv2.GaussianBlur(table(), (0, 0), 5), Health.WARNING, "blurred"),
        (lambda _: table(card=False), Health.WARNING, "lay a card"),
    ],
)
def test_each_kind_of_bad_picture_gets_its_own_finding(frame, health, words):
    ((found, text),) = complaints(frame)
    assert found is health
    assert words in text


@pytest.mark.parametrize("sigma", [2, 4])
@pytest.mark.parametrize("contrast", [0.6, 1])
def test_blur_is_measured_whatever_the_contrast(sigma, contrast):
    grey = (cv2.GaussianBlur(table(), (0, 0), sigma) * contrast).round().astype(np.uint8)
    assert blur(grey) == pytest.approx(sigma, rel=0.2)
