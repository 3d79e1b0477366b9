from dataclasses import replace

import pytest

from device.core.events import Button, End, GiveTo, Press, Redo, SetCounts, Undo
from device.core.rulings import First, Refused, RunnerUp
from device.core.time import MS
from device.referee.first_slap import FirstSlap
from device.sim.players import usual_setup


def told(slaps, head_start_ms=0, step_ms=10_000):
    """`slaps` are milliseconds and seats. Seat 3 has the head start."""
    setup = usual_setup(3)
    referee = FirstSlap(
        replace(setup, players=(*setup.players[:2], replace(setup.players[2], head_start_ms=head_start_ms)))
    )
    referee.hear(Press(1, 1, Button.SPLAT))
    for at_ms, seat in reversed(slaps):
        referee.hear(Press(at_ms * MS, seat, Button.SLAP))
    lines = [line for now_ms in range(0, 10_001, step_ms) for line in referee.advance(now_ms * MS)]
    return [
        [slap.seat for slap in line.slaps] if isinstance(line, First) else (line.slap.seat, line.behind_ns // MS)
        for line in lines
        if isinstance(line, First | RunnerUp)
    ]


@pytest.mark.parametrize("step_ms", [1, 10_000])
@pytest.mark.parametrize(
    ("slaps", "head_start_ms", "wanted"),
    [
        ([(100, 2), (126, 1), (300, 2), (900, 3)], 0, [[2], (1, 26), (3, 800)]),
        ([(100, 2), (105, 3), (110, 1)], 0, [[2, 3], (1, 10)]),
        ([(100, 1), (400, 3)], 400, [[3], (1, 100)]),
        ([(100, 1), (1500, 2), (3000, 2), (3050, 1)], 0, [[1], [2], (1, 50)]),
    ],
)
def test_who_was_first_and_by_how_much(slaps, head_start_ms, wanted, step_ms):
    assert told(slaps, head_start_ms, step_ms) == wanted


def after_races(winners, *corrections):
    """Each of `winners` is first in one race. Then come the corrections, each a type and its details."""
    referee = FirstSlap(usual_setup(3))
    for race, seat in enumerate(winners, 1):
        referee.hear(Press(race * 5000 * MS, seat, Button.SLAP))
    for at_ms, (correction, *details) in enumerate(corrections, 100_000):
        referee.hear(correction(at_ms * MS, *details))
    return referee, referee.advance(200_000 * MS)


@pytest.mark.parametrize(
    ("corrections", "tally"),
    [
        ([], (2, 1, 0)),
        ([(Undo,)], (1, 1, 0)),
        ([(Undo, 2), (Undo,), (Redo,)], (2, 0, 0)),
        ([(Undo,), (GiveTo, 3)], (1, 1, 1)),
        ([(GiveTo, 2, 1)], (1, 2, 0)),
        ([(SetCounts, {1: 0, 3: 7}, {})], (0, 1, 7)),
    ],
)
def test_each_race_scores_one_and_the_table_can_correct_it(corrections, tally):
    assert after_races([1, 2, 1], *corrections)[0].draw_cards == tally


@pytest.mark.parametrize("nonsense", [(Undo, 9), (Redo,), (GiveTo, 1), (GiveTo, 9), (SetCounts, {1: 3, 2: -1}, {})])
def test_a_correction_that_makes_no_sense_changes_nothing(nonsense):
    referee, lines = after_races([1, 2, 1], nonsense)
    assert (type(lines[-1]), referee.draw_cards) == (Refused, (2, 1, 0))


@pytest.mark.parametrize(
    ("races", "corrections", "winners"),
    [([1, 2, 1], [], (1,)), ([1, 2], [], (1, 2)), ([], [], ()), ([1, 2, 1], [(GiveTo, 2)], (2,))],
)
def test_the_highest_tally_wins_and_a_later_correction_can_change_that(races, corrections, winners):
    assert after_races(races, (End,), *corrections)[0].result.winners == winners
