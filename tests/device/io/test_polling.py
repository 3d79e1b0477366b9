from collections import Counter
from random import Random

import pytest

from device.core.time import MS, SECOND
from device.io.polling import pressed_ns, resolution_ns


@pytest.mark.parametrize(
    ("polls_ms", "apart_ms"), [((8, 8), 2.1), ((8, 8), 0), ((8, 8), 7.5), ((16, 16), 2.1), ((8, 1), 0.3)]
)
def test_two_devices_win_equally_often_whenever_each_is_polled_and_never_wrongly(polls_ms, apart_ms):
    rng, polls, phases = Random(1), [its * MS for its in polls_ms], (0, round(apart_ms * MS))
    window_ns, wins = resolution_ns(polls), Counter()

    def dated(device, at_ns):
        return pressed_ns(at_ns + (phases[device] - at_ns) % polls[device], polls[device], device)

    for _ in range(10_000):
        at_ns, lead_ns = rng.randrange(300 * SECOND), rng.randrange(2 * window_ns)
        for first in (0, 1):
            gap_ns = dated(1 - first, at_ns + lead_ns) - dated(first, at_ns)
            assert gap_ns >= -window_ns
            wins[first] += gap_ns > window_ns
    assert wins[0] == pytest.approx(wins[1], rel=0.03)


def test_the_gap_between_two_presses_on_one_device_is_kept():
    for stamp_ns in range(0, 5 * SECOND, 7 * MS):
        gap_ns = pressed_ns(stamp_ns + 8 * MS, 8 * MS, 0) - pressed_ns(stamp_ns, 8 * MS, 0)
        assert gap_ns == pytest.approx(8 * MS, rel=0.01)
