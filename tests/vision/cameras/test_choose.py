import sys

import pytest

from tests.vision.cameras.fakes import USB
from vision.cameras import CameraLost
from vision.cameras.choose import open_camera
from vision.cameras.metering import Unsaved


def chosen(source):
    return open_camera(source, 1280, 30, 50, Unsaved()).description


@pytest.fixture
def laptop(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)


def test_auto_prefers_the_pi_camera(pi, webcam):
    assert chosen("auto").startswith("the Pi camera")


def test_auto_takes_a_webcam_on_a_pi_with_no_other(pi, webcam):
    pi.attached = [USB]
    assert chosen("auto") == "webcam 0, 1280x720"


def test_auto_takes_a_webcam_on_a_laptop(laptop, webcam):
    assert chosen("auto") == "webcam 0, 1280x720"


def test_a_pi_camera_that_is_busy_is_not_swapped_for_a_webcam(pi, webcam):
    pi.refusal = RuntimeError("Camera __init__ sequence did not complete.")
    with pytest.raises(CameraLost, match="The Pi camera cannot be opened"):
        chosen("auto")


def test_a_pi_with_no_camera_is_told_of_its_ribbon(pi, webcam):
    pi.attached, webcam.plugged_in = [], False
    with pytest.raises(CameraLost, match="ribbon cable"):
        chosen("auto")


@pytest.mark.parametrize(("source", "words"), [("auto", "Webcam 0 cannot be opened"), ("pi", "not installed")])
def test_a_laptop_with_no_camera(laptop, webcam, source, words):
    webcam.plugged_in = False
    with pytest.raises(CameraLost, match=words):
        chosen(source)


def test_the_numpy_clash_is_named(webcam, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed,\\nmay indicate a mismatch')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    webcam.plugged_in = False
    with pytest.raises(CameraLost, match=r"dtype size changed, may.*install\.sh"):
        chosen("auto")


@pytest.mark.parametrize("source", [2, "2"])
def test_a_number_is_a_webcam(pi, webcam, source):
    assert chosen(source).startswith("webcam 2")
    assert webcam.number == 2


@pytest.mark.parametrize("source", [-1, "100", 10**30])
def test_a_number_that_no_webcam_has(source):
    with pytest.raises(CameraLost, match="numbered from 0"):
        chosen(source)


def test_anything_else_is_a_video(tmp_path, film):
    assert chosen(str(film(tmp_path / "table.mp4"))) == "the video table.mp4, at 25 frames a second"


@pytest.mark.parametrize("source", ["Pi cam", "~nobody-here/table.mp4", ""])
def test_a_mistyped_source_gets_the_choices(source):
    with pytest.raises(CameraLost, match=r'no video at .*"auto", "pi"'):
        chosen(source)
