from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.core.events import Button, Press
from device.core.time import MS, SECOND
from device.io.debounce import CLOSED_NS, PROVE_NS, Debouncer, Edge
from device.sim.script import Push
from device.sim.switches import bounced

SLAP = Button.SLAP


def edges(seat, *times_ms, closed=True):
    """Edges that alternate in direction, beginning with `closed`."""
    return [Edge(round(ms * MS), seat, SLAP, closed == (n % 2 == 0)) for n, ms in enumerate(times_ms)]


def slap(seat, ms):
    return Press(round(ms * MS), seat, SLAP)


def debouncer_with(*lines, held=()):
    debouncer = Debouncer(held)
    for line in lines:
        for edge in line:
            debouncer.add(edge)
    return debouncer


def presses(*lines, held=()):
    return debouncer_with(*lines, held=held).advance(1000 * SECOND)[0]


def test_a_press_is_stamped_at_its_first_contact():
    assert presses(edges(1, 100, 100.3, 100.9, 101.2, 106, 200)) == [slap(1, 100)]


def test_a_first_contact_that_the_kernel_labels_a_release_still_starts_the_press():
    assert presses(edges(1, 100, 100.8, 200, closed=False)) == [slap(1, 100)]


@pytest.mark.parametrize(("bouncy", "clean"), [(1, 2), (2, 1)])
def test_a_bouncy_switch_beats_a_clean_one_that_was_later(bouncy, clean):
    first, second = edges(bouncy, 100, 100.1, 101.5, 101.6, 106, 200), edges(clean, 100.2, 200)
    assert presses(second, first) == [slap(bouncy, 100), slap(clean, 100.2)]


def test_the_clean_switch_is_not_reported_while_the_bouncy_one_is_in_doubt():
    debouncer = debouncer_with(edges(1, 100, 100.1, 106, 200), edges(2, 100.2, 200))
    assert debouncer.advance(105 * MS) == ([], 100 * MS - 1)
    assert debouncer.advance(110 * MS) == ([slap(1, 100), slap(2, 100.2)], 110 * MS)


def test_a_dead_heat_keeps_its_equal_stamps():
    assert {*presses(edges(2, 100, 200), edges(1, 100, 200))} == {slap(1, 100), slap(2, 100)}


@pytest.mark.parametrize("noise", [edges(1, 100, 100.05), edges(1, 100, 100.5, 103, 103.5), edges(1, 9, closed=False)])
def test_noise_is_no_press(noise):
    assert presses(noise) == []


def test_earlier_noise_does_not_lend_its_stamp_to_a_press():
    assert presses(edges(1, 70, 70.05, 100, 200)) == [slap(1, 100)]


def test_a_line_that_is_always_noisy_neither_presses_nor_holds_the_others_up():
    noise = edges(1, *(ms + part for ms in range(0, 1000, 5) for part in (0, 0.02)))
    found, reported_ns = debouncer_with(noise, edges(2, 500, 600)).advance(550 * MS)
    assert found == [slap(2, 500)]
    assert reported_ns >= 550 * MS - PROVE_NS - CLOSED_NS


@pytest.mark.parametrize("held_ms", [2, 8, 40])
def test_a_short_press_is_not_lost(held_ms):
    assert presses(edges(1, 100, 100 + held_ms)) == [slap(1, 100)]


def test_a_press_is_known_without_waiting_for_its_release():
    assert debouncer_with(edges(1, 100)).advance(102 * MS) == ([slap(1, 100)], 102 * MS)


def test_bounce_on_release_is_no_second_press():
    assert presses(edges(1, 100, 200, 201, 204, 205, 211)) == [slap(1, 100)]


def test_a_release_whose_first_edge_is_labelled_a_contact_is_no_second_press():
    assert presses(edges(1, 100), edges(1, 200, 204)) == [slap(1, 100)]


def test_a_quick_second_press_counts():
    assert presses(edges(1, 100, 150, 171, 220)) == [slap(1, 100), slap(1, 171)]


def test_a_button_held_at_the_start_must_be_let_go_before_it_presses():
    release, press = edges(1, 500, 501, 504, closed=False), edges(1, 900, 990)
    assert presses(release, press, held=[(1, SLAP)]) == [slap(1, 900)]


def test_a_seats_buttons_are_independent():
    callout = Edge(101 * MS, 1, Button.GATOR, True)
    assert presses(edges(1, 100, 200), [callout]) == [slap(1, 100), Press(101 * MS, 1, Button.GATOR)]


def test_a_press_delivered_after_its_time_was_reported_counts_from_then():
    debouncer = Debouncer()
    debouncer.advance(150 * MS)
    for edge in edges(1, 100, 120):
        debouncer.add(edge)
    assert debouncer.advance(160 * MS) == ([Press(150 * MS + 1, 1, SLAP)], 160 * MS)


def test_races_of_six_bouncing_buttons_50_us_apart_come_out_in_order():
    rng = Random(1)
    for _ in range(100):
        pushes = [Push(seat, SLAP, SECOND + n * 50_000, 80 * MS) for n, seat in enumerate(rng.sample(range(1, 7), 6))]
        found = presses(*(bounced(push, rng) for push in rng.sample(pushes, 6)))
        assert found == [Press(push.at_ns, push.seat, SLAP) for push in pushes]


@st.composite
def any_edges(draw):
    """Gaps on and around every threshold, and directions that need not even alternate."""
    gaps = st.sampled_from([1, MS // 10, MS, 2 * MS - 1, 2 * MS, 19 * MS, 20 * MS, 40 * MS]) | st.integers(1, 50 * MS)
    found = []
    for line in ((1, SLAP), (1, Button.GATOR), (2, SLAP)):
        at_ns = 0
        for gap_ns, closed in draw(st.lists(st.tuples(gaps, st.booleans()), max_size=12)):
            at_ns += gap_ns
            found.append(Edge(at_ns, *line, closed))
    return found


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(any_edges(), st.integers(0, 1000))
def test_delivery_changes_nothing_and_the_reported_time_is_a_promise(all_edges, seed):
    rng, debouncer, found, reports = Random(seed), Debouncer(), [], [-1]
    cuts = [max(0, edge.at_ns + rng.choice([-1, 0, MS, 2 * MS, 20 * MS])) for edge in all_edges if rng.random() < 0.7]
    waiting = rng.sample(all_edges, len(all_edges))
    for until_ns in [*sorted(cuts), 1000 * SECOND]:
        for edge in [edge for edge in waiting if edge.at_ns <= until_ns or rng.random() < 0.2]:
            waiting.remove(edge)
            debouncer.add(edge)
        new, reported_ns = debouncer.advance(until_ns)
        assert all(reports[-1] < press.at_ns <= reported_ns for press in new)
        assert until_ns - PROVE_NS - CLOSED_NS - 1 <= reported_ns <= until_ns
        found += new
        reports.append(reported_ns)
    assert found == presses(all_edges)
    assert all(earlier <= later for earlier, later in pairwise(reports))
