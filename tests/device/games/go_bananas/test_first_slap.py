from dataclasses import replace

import pytest

from device.core.events import Button, Press
from device.core.rulings import First, RunnerUp
from device.core.time import MS
from device.games.first_slap import FirstSlap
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
