from itertools import accumulate

import pytest

from vision.cameras import Shot
from vision.cameras.pace import Pace

STEADY = [33] * 90


def faltering_ms(gaps_ms, repeated=lambda at_ms: False):
    pace, times = Pace(), []
    for at_ms in accumulate(gaps_ms):
        pace.see(Shot(at_ms * 1_000_000, None, repeated(at_ms)))
        times += [at_ms] * pace.faltering
    return times


@pytest.mark.parametrize("gaps_ms", [[100] * 99, [33, 67, 100] * 99, [*STEADY, 1400, *STEADY], [*STEADY, 200] * 9])
def test_a_slow_camera_or_an_odd_gap_is_not_faltering(gaps_ms):
    assert not faltering_ms(gaps_ms)


@pytest.mark.parametrize("gaps_ms", [[167], [500], [1000], [33, 33, 33, 300]])
def test_many_dropped_frames_are_noticed_within_two_seconds(gaps_ms):
    assert 0 < faltering_ms(STEADY + gaps_ms * 20)[0] - sum(STEADY) <= 2000


def test_it_recovers_only_after_a_steady_spell():
    rough = [300] * 8
    gaps_ms = rough + STEADY + rough + STEADY * 2
    times = faltering_ms(gaps_ms)
    assert times == [at_ms for at_ms in accumulate(gaps_ms) if times[0] <= at_ms <= times[-1]]
    assert 3000 < times[-1] - sum(rough * 2 + STEADY) < 5000


def test_repeats_count_as_dropped_frames():
    assert 1000 < faltering_ms(STEADY, lambda at_ms: at_ms > 500)[0] < 2000
    assert not faltering_ms(STEADY, lambda at_ms: at_ms % 2 == 0)
