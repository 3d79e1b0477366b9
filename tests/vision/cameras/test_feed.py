import threading
import time
from itertools import count
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from tests.waiting import LONG_S, until
from vision.cameras import CameraLost, Shot, VideoEnded, deadline
from vision.cameras import feed as module
from vision.cameras.feed import BUFFER, HUNG, MOST_STUCK, WEDGED, Feed

PICTURE = np.zeros((1, 1, 3), np.uint8)


@pytest.fixture(autouse=True)
def never_frozen(monkeypatch):
    """A busy machine must not pass for a frozen process."""
    monkeypatch.setattr(module, "FROZEN_S", LONG_S)
    monkeypatch.setattr(module, "LOOK_S", 0.005)


class Scripted:
    description, wants_card = "a script", False

    def __init__(self, stamps, ending=None):
        self.stamps = iter(stamps)
        self.ending = ending or CameraLost("It has gone: plug it in.")
        self.closed = threading.Event()

    def capture(self):
        for at_ns in self.stamps:
            return Shot(at_ns, PICTURE)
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


@pytest.mark.parametrize(
    ("frames", "kept"),
    [(BUFFER, [0, 1, 2, 3, 4]), (7, [0, 3, 4, 5, 6]), (13, [0, 3, 6, 9, 12]), (100, [87, 90, 93, 96, 99])],
)
def test_a_full_buffer_is_thinned_before_it_drops_the_oldest(frames, kept):
    feed = run_out(Scripted(number * 33_000_000 for number in range(frames)))
    assert [shot.at_ns // 33_000_000 for shot in iter(feed.take, None)] == kept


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


class Driver:
    """Every call waits to be told what to do, and so hangs unless it is."""

    description, wants_card = "a driver", True

    def __init__(self):
        self.next, self.opened, self.closed = SimpleQueue(), 0, 0

    def open(self):
        self.opened += 1
        return self

    def capture(self):
        if isinstance(outcome := self.next.get(), Exception):
            raise outcome
        return outcome

    def meter(self, card):
        self.wants_card = False

    def close(self):
        self.closed += 1

    def give(self, *outcomes):
        for its in outcomes:
            self.next.put(Shot(its, PICTURE) if isinstance(its, int) else its)


@pytest.fixture
def running(monkeypatch):
    monkeypatch.setattr(module, "RETRY_S", 0.001)
    driver, feeds = Driver(), []

    def start(open_camera=driver.open, **patience):
        for name, seconds in ({"HUNG_S": LONG_S} | patience).items():
            monkeypatch.setattr(module, name, seconds)
        feeds.append(Feed(open_camera, lambda: None, reopen=True))
        return driver, feeds[0]

    yield start
    monkeypatch.setattr(module, "PATIENCE_S", 0)
    monkeypatch.setattr(module, "CLOSING_S", 0)
    feeds[0].close()
    driver.give(*[CameraLost()] * (MOST_STUCK + 1))
    until(lambda: not deadline.unfinished())


def test_a_lost_camera_is_opened_again_and_its_stamps_still_ascend(running):
    driver, feed = running()
    driver.give(50, CameraLost("Gone."))
    until(lambda: driver.opened == 2)
    assert (feed.problem, driver.closed) == ("Gone.", 1)
    driver.give(7, 60)
    until(lambda: feed.backlog == 3)
    assert feed.problem is None
    assert [shot.at_ns for shot in iter(feed.take, None)] == [50, 51, 60]


def test_a_capture_that_hangs_is_noticed_and_its_late_frame_ignored(running):
    driver, feed = running(HUNG_S=0.01, PATIENCE_S=LONG_S)
    driver.give(1)
    until(lambda: feed.problem == HUNG)
    driver.give(2)
    until(lambda: driver.opened == 2)
    assert (feed.problem, feed.backlog, driver.closed) == (HUNG, 1, 1)


def test_a_driver_that_always_hangs_is_left_only_so_many_threads_and_tried_again_once_it_lets_go(running):
    driver, feed = running(OPENING_S=0.01, PATIENCE_S=0, CLOSING_S=0)
    until(lambda: feed.problem == WEDGED)
    assert deadline.unfinished() == MOST_STUCK
    driver.give(CameraLost("Unplugged."))
    until(lambda: driver.opened == MOST_STUCK + 1)


def test_endless_failures_to_open_are_logged_once(running, caplog):
    tries = []
    _, feed = running(lambda: tries.append(None) or {}[len(tries)])
    until(lambda: len(tries) > 20)
    assert "KeyError" in feed.problem
    assert len(caplog.records) == 1


def test_a_video_is_played_only_once(running):
    threads = set(threading.enumerate())
    driver, feed = running()
    driver.give(VideoEnded("Over."))
    until(lambda: set(threading.enumerate()) <= threads)
    assert (feed.problem, driver.opened) == ("Over.", 1)


def test_refreshing_gives_only_frames_from_the_new_opening_and_no_problem(running):
    driver, feed = running()
    driver.give(Shot(1, PICTURE, misexposed=True))
    until(lambda: feed.backlog)
    assert feed.misexposed
    feed.refresh()
    assert (feed.backlog, feed.opening, feed.misexposed) == (0, True, False)
    driver.give(2)  # The old opening was already waiting for this, unless it had not yet asked.
    until(lambda: driver.opened == 2)
    assert (feed.problem, driver.closed) == (None, 1)
    driver.give(3)
    until(lambda: (shot := feed.take()) and shot.at_ns == 3)
    assert (feed.problem, feed.opening) == (None, False)


def test_a_frozen_picture_falters_and_is_opened_again(running):
    driver, feed = running()
    driver.give(*(Shot(n * 100_000_000, PICTURE, repeated=True) for n in range(102)))
    until(lambda: driver.opened == 2)
    assert (feed.faltering, feed.problem) == (True, None)


def test_metering_gives_no_frame_from_before_it(running):
    driver, feed = running()
    driver.give(1)
    until(lambda: feed.backlog)
    assert feed.wants_card
    feed.meter(np.zeros((4, 2)))
    assert (feed.backlog, feed.opening) == (0, True)
    driver.give(2)  # It was already waiting for this one, unless it had not yet asked.
    until(lambda: not driver.wants_card)
    driver.give(3)
    until(lambda: (shot := feed.take()) and shot.at_ns == 3)
    assert (feed.opening, feed.wants_card, driver.opened) == (False, False, 1)


@pytest.mark.parametrize("timeouts", [0, 1, 2])
def test_a_frozen_process_is_not_blamed_on_the_camera(running, monkeypatch, timeouts):
    frozen_s, problems = [0], []
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + frozen_s[0]))
    monkeypatch.setattr(Feed, "_fail", lambda _, opening, problem: opening.over.is_set() or problems.append(problem))
    driver, feed = running()
    driver.give(1)
    until(lambda: feed.backlog)
    frozen_s[0] = 10 * LONG_S
    until(lambda: feed._thawed_s > 0)
    driver.give(*[CameraLost("Check its cable.")] * timeouts, 10**12)
    until(lambda: (shot := feed.take()) and shot.at_ns == 10**12)
    assert (problems, feed.faltering, driver.opened) == ([], False, 1 + timeouts // 2)
