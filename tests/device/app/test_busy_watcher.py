"""Presses that come while the watcher is still at an earlier frame."""

from weakref import WeakSet

import pytest

from device.app import opening, session
from device.core.rulings import Outcome, Verdict
from device.pipeline.sight import Sight
from device.records.log.replay import replay
from device.records.log.store import open_log
from device.settings.home import log_file
from device.wording.prompts import Prompt
from tests.device.app.test_game import start
from tests.executors import Stoppable


@pytest.fixture
def watching(regulars, monkeypatch):
    thread = Stoppable()
    monkeypatch.setattr(opening, "watching_thread", lambda: thread)
    return thread


def lay_a_pair(family):
    yield from start(family)
    for place, card in enumerate(("red-3", "blue-3", "gator-1"), 1):
        family.lay(place, card)
    yield from family.wait(0.6)


def outcomes():
    with open_log(log_file()) as log:
        setup, lines = log.game(1).setup, log.lines(1)
    assert replay(setup, lines).first_difference is None
    return [line.outcome for line in lines if isinstance(line, Verdict)]


def test_a_win_on_cards_that_have_been_read_waits_for_no_frame_and_has_its_picture(regulars, watching, home):
    def steps():
        yield from lay_a_pair(regulars)
        watching.stopped = True
        regulars.claim(1, "bananas", after_ms=200)
        regulars.piles[2], regulars.picture = (
            [],
            None,
        )  # Its sighting is older than the verdict, and is logged after it.
        yield from regulars.hears("Green wins!", within=0.4)
        watching.go_on()
        yield from regulars.wait(1)

    regulars.run(steps())
    assert outcomes() == [Outcome.WIN]
    assert list(home.glob("pictures/1/1.jpg"))


def test_a_wrong_claim_waits_for_the_frames(regulars, watching):
    def steps():
        yield from lay_a_pair(regulars)
        watching.stopped = True
        regulars.claim(1, "splat", after_ms=100)
        yield from regulars.wait(2)
        assert regulars.status["game"]["verdict"] is None
        watching.go_on()
        yield from regulars.hears("Oops, Green!")

    regulars.run(steps())
    assert outcomes() == [Outcome.SLIP]


def test_a_claim_waits_for_the_frames_if_its_pair_could_have_been_covered(regulars, watching):
    def steps():
        yield from lay_a_pair(regulars)
        yield from regulars.wait(2)
        watching.stopped = True
        for place, card in enumerate(("red-1", "red-2", "red-4"), 1):
            regulars.lay(place, card)
        regulars.claim(1, "bananas", after_ms=400)
        yield from regulars.wait(1)
        watching.go_on()
        yield from regulars.wait(2)

    regulars.run(steps())
    assert outcomes() == [Outcome.SLIP]


def test_the_loop_waits_with_a_watcher_that_is_stuck_so_that_the_watchdog_sees_it(regulars, watching, monkeypatch):
    def steps():
        yield from lay_a_pair(regulars)
        watching.stopped = True
        yield from regulars.wait(0.4)
        first = watching.held
        assert not first.done()
        yield from regulars.wait(0.3)
        assert first.done()

    monkeypatch.setattr(session, "STUCK_NS", 500_000_000)
    regulars.run(steps())


def test_the_watchers_error_is_raised_on_the_loop(regulars, monkeypatch):
    def steps():
        yield from start(regulars)
        monkeypatch.setattr(Sight, "see", lambda *_: 1 / 0)
        yield from regulars.wait(1)

    with pytest.raises(ZeroDivisionError):
        regulars.run(steps())


def test_a_game_that_is_over_keeps_none_of_its_watchers_frames(regulars, monkeypatch):
    watchers, see = WeakSet(), Sight.see
    monkeypatch.setattr(Sight, "see", lambda sight, *frame: watchers.add(sight.watcher) or see(sight, *frame))

    def steps():
        yield from lay_a_pair(regulars)
        assert watchers
        yield from regulars.hold(1, with_callout=1)
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.REMATCH)
        yield from regulars.tap()
        yield from regulars.wait(1)
        assert not watchers

    regulars.run(steps())
