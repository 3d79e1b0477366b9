from dataclasses import replace

import pytest

from device.core.rulings import Outcome, Ruling, Verdict
from device.core.time import MS
from device.games.setup import Player
from device.records.export.json_lines import json_line
from device.records.log.replay import replay
from device.sim.players import play, usual_setup
from tests.sim.lagging import with_lagging_watcher
from tests.sim.shortcut import events_of

CHILDREN = (Player("Ada", head_start_ms=200), Player("Ben", needs_callout=False), Player("Cy"))


def told(log):
    return [json_line(line) | {"time_ms": 0} for line in log if isinstance(line, Ruling) and json_line(line)]


@pytest.mark.parametrize("setup", [usual_setup(2), usual_setup(5), replace(usual_setup(3), players=CHILDREN)])
def test_wins_that_are_given_ahead_of_the_watcher_change_no_ruling(setup):
    setup = replace(setup, rules=replace(setup.rules, time_limit_s=60))
    events = events_of(play(setup, 1), 1)
    log, ahead = with_lagging_watcher(setup, events, 400 * MS)

    assert told(log) == told(with_lagging_watcher(setup, events, 0)[0])
    assert replay(setup, log).first_difference is None
    wins = {line.number for line in log if isinstance(line, Verdict) and line.outcome in (Outcome.WIN, Outcome.TIE)}
    assert ahead <= wins
    assert len(ahead) >= len(wins) / 2 > 0
