import threading
from itertools import count

import numpy as np

from vision.cameras import CameraLost, Shot
from vision.cameras.feed import BUFFER, Feed

LONG_S = 30  # Only ever reached by a test that is failing.


class Scripted:
    description = "a script"

    def __init__(self, stamps, ending=None):
        self.stamps = iter(stamps)
        self.ending = ending or CameraLost("It has gone: plug it in.")
        self.closed = threading.Event()

    def capture(self):
        for at_ns in self.stamps:
            return Shot(at_ns, np.zeros((1, 1, 3), np.uint8))
        raise self.ending

    def close(self):
        self.closed.set()


def run_out(camera, wake=lambda: None):
    feed = Feed(lambda: camera, wake)
    assert camera.closed.wait(LONG_S)
    return feed


def test_frames_from_before_a_loss_can_still_be_taken_in_order():
    wakes = []
    feed = run_out(Scripted([1, 2, 3]), lambda: wakes.append(None))
    assert (feed.problem, feed.description, feed.opening) == ("It has gone: plug it in.", "a script", False)
    assert (feed.backlog, len(wakes)) == (3, 4)
    assert [shot.at_ns for shot in iter(feed.take, None)] == [1, 2, 3]


def test_a_full_buffer_drops_the_oldest():
    feed = run_out(Scripted(range(100)))
    assert [shot.at_ns for shot in iter(feed.take, None)] == list(range(100 - BUFFER, 100))


def test_nothing_waits_for_a_camera_to_open_or_to_fail():
    may_fail, woken = threading.Event(), threading.Event()

    def open_camera():
        may_fail.wait(LONG_S)
        raise CameraLost("There is none: plug one in.")

    feed = Feed(open_camera, woken.set)
    assert (feed.opening, feed.problem, feed.take()) == (True, None, None)
    may_fail.set()
    assert woken.wait(LONG_S)
    assert (feed.opening, feed.problem) == (False, "There is none: plug one in.")


def test_a_drivers_surprise_is_a_problem_like_any_other_and_is_logged(caplog):
    feed = run_out(Scripted([], KeyError("SensorTimestamp")))
    assert "SensorTimestamp" in feed.problem
    assert "Traceback" in caplog.text


def test_closing_stops_and_closes_the_camera():
    camera, woken = Scripted(count()), threading.Event()
    feed = Feed(lambda: camera, woken.set)
    assert woken.wait(LONG_S)
    feed.close()
    assert camera.closed.wait(LONG_S)
    assert feed.problem is None


def test_a_camera_that_opens_after_closing_is_closed_unused(monkeypatch):
    for name in ("PATIENCE_S", "CLOSING_S"):
        monkeypatch.setattr(f"vision.cameras.feed.{name}", 0)
    camera, may_open = Scripted(count()), threading.Event()
    feed = Feed(lambda: may_open.wait(LONG_S) and camera, lambda: None)
    feed.close()
    may_open.set()
    assert camera.closed.wait(LONG_S)
    assert feed.backlog == 0
