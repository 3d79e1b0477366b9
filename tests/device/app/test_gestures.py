import pytest

from device.app.gestures import Gestures, Signal, WithSlap
from device.core.events import Button, Press
from device.core.time import MS
from device.settings.pins import REFEREE


def read(held, slaps=(), step_ms=10):
    """`held` is when the referee's button is down, and `slaps` when seat 2 slaps, in milliseconds."""
    gestures, meant, others = Gestures(), [], []
    presses = sorted([(down, *REFEREE) for down, _ in held] + [(at, 2, Button.SLAP) for at in slaps])
    for now in range(0, 6000, step_ms):
        new = [Press(at * MS, *line) for at, *line in presses if now - step_ms < at <= now]
        found, left = gestures.read(now * MS, new, any(down <= now < up for down, up in held))
        meant, others = meant + found, others + [press.at_ns // MS for press in left]
    return meant, others


@pytest.mark.parametrize("step_ms", [10, 300])
@pytest.mark.parametrize(
    ("held", "meant"),
    [
        ([(10, 100)], [Signal.TAP]),
        ([(10, 100), (250, 330)], [Signal.TWO_TAPS]),
        ([(10, 100), (250, 330), (400, 480)], [Signal.THREE_TAPS]),
        ([(10, 100), (1200, 1300)], [Signal.TAP, Signal.TAP]),
        ([(10, 2000)], []),
        ([(10, 5000)], [Signal.HOLD, Signal.LET_GO]),
    ],
)
def test_the_button_alone(held, meant, step_ms):
    assert read(held, step_ms=step_ms) == (meant, [])


def test_a_slap_while_it_is_held_is_no_claim_however_long_it_has_been_held():
    assert read([(100, 5000)], slaps=[4000]) == ([Signal.HOLD, WithSlap(2)], [])
    assert read([(100, 5000)], slaps=[50, 400, 600, 5500]) == ([WithSlap(2)], [50, 5500])
