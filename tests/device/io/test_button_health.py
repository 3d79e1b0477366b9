from random import Random

import pytest

from device.core.events import Button
from device.core.time import MS, SECOND
from device.io.button_health import ButtonHealth, Trouble
from device.io.debounce import Debouncer, Edge

LINE, OTHER = (1, Button.SLAP), (2, Button.SLAP)


def flips(times_ms, line=LINE, closed=True):
    return [Edge(round(at_ms * MS), *line, closed == (n % 2 == 0)) for n, at_ms in enumerate(times_ms)]


def pulses(period_ms, closed_ms, start_ms=1000, end_ms=3000):
    return flips(at_ms + late for at_ms in range(start_ms, end_ms, period_ms) for late in (0, closed_ms))


def presses(edges):
    debouncer = Debouncer()
    for edge in edges:
        debouncer.add(edge)
    return debouncer.advance(100 * SECOND)[0], debouncer.is_down(LINE)


@pytest.mark.parametrize("seed", range(20))
def test_mashing_a_bouncy_switch_is_not_chatter(seed):
    rng, times_ms, at_ms = Random(seed), [], 0
    for _ in range(400):  # Some fifteen presses a second, each bouncing for up to 11 ms both ways.
        at_ms += rng.uniform(26, 40)
        times_ms += [at_ms, *sorted(at_ms + rng.uniform(0, 11) for _ in range(2 * rng.randint(0, 8)))]
    health, edges = ButtonHealth(), flips(times_ms)
    assert health.see(edges, edges[-1].at_ns) == edges
    assert (health.troubles, health.take_doubts()) == ({}, [])


@pytest.mark.parametrize(
    ("period_ms", "closed_ms"), [(1, 0.5), (20, 10), (20, 1), (17, 8), (45, 20), (30, 4), (120, 5)]
)
def test_chatter_is_muted_in_half_a_second_and_every_press_that_it_faked_is_in_doubt(period_ms, closed_ms):
    health = ButtonHealth()
    passed = health.see(pulses(period_ms, closed_ms), 3 * SECOND)
    assert health.troubles == {LINE: Trouble.CHATTERING}
    [(first_ns, last_ns)] = health.take_doubts()
    assert first_ns <= SECOND < passed[-1].at_ns <= last_ns <= 1500 * MS
    faked, down = presses(passed)
    assert all(first_ns <= press.at_ns <= last_ns for press in faked) and not down
    assert health.take_doubts() == []


def test_other_buttons_work_meanwhile_and_this_one_after_a_quiet_spell():
    health, others = ButtonHealth(), flips([3000, 3100], OTHER)
    health.see(pulses(20, 10), 3 * SECOND)
    assert health.see(others + flips([4000, 4100]), 7 * SECOND) == others
    assert health.troubles == {LINE: Trouble.CHATTERING}
    assert health.see(flips([8000, 8100]), 9 * SECOND) == flips([8000, 8100])
    assert health.troubles == {}


def test_chatter_that_ends_closed_is_stuck_and_its_release_is_no_press():
    health = ButtonHealth()
    health.see(pulses(20, 10) + flips([3000]), 7 * SECOND)
    assert health.troubles == {LINE: Trouble.STUCK}
    assert health.see(flips([8000, 8001, 8005], closed=False), 9 * SECOND) == []
    assert health.troubles == {}


def test_a_resting_hand_is_stuck_after_ten_seconds_and_until_it_lifts():
    health = ButtonHealth()
    health.see(flips([1000, 5000, 5001]), 10_900 * MS)
    assert health.troubles == {}
    health.see([], 11 * SECOND)
    assert health.troubles == {LINE: Trouble.STUCK}
    release = flips([12_000], closed=False)
    assert health.see(release, 12_100 * MS) == release
    assert (health.troubles, health.take_doubts()) == ({}, [])


def test_a_button_held_at_the_start_is_stuck_at_once():
    health = ButtonHealth({LINE})
    assert health.troubles == {LINE: Trouble.STUCK}
    health.see(flips([100], closed=False), SECOND)
    assert health.troubles == {}
