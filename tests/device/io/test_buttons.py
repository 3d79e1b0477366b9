import gc
from contextlib import closing
from queue import Queue
from random import Random
from threading import Thread
from types import SimpleNamespace

import pytest
from gpiozero import GPIOPinInUse, InputDevice
from gpiozero.pins.mock import MockFactory

from device.core.events import Button, Press
from device.core.time import MS, SECOND
from device.io.buttons import PATIENCE_NS, TURNS_NS, Buttons
from device.io.debounce import Debouncer, Edge
from device.settings.pins import pins_for
from device.sim.script import Push
from device.sim.switches import StampedPin, Switches
from tests.waiting import LONG_S

PINS = pins_for(6)
SLAP = (1, Button.SLAP)


@pytest.fixture
def mock():
    with closing(MockFactory(pin_class=StampedPin)) as factory:
        yield factory


def test_every_pin_reports_as_its_own_button(mock):
    with closing(Buttons(PINS, mock)) as buttons:
        gc.collect()  # gpiozero holds the callbacks weakly.
        for pin in PINS.values():
            mock.pin(pin).drive(True, pin * MS)
            mock.pin(pin).drive(False, pin * MS + 1)
        assert buttons.held_at_start == set()
        assert buttons.drain() == [
            Edge(pin * MS + later, *line, not later) for line, pin in PINS.items() for later in (0, 1)
        ]
        assert buttons.drain() == []


def test_a_pin_in_use_leaves_the_others_free(mock):
    with InputDevice(PINS[3, Button.SLAP], pin_factory=mock), pytest.raises(GPIOPinInUse) as kept_alive:
        Buttons(PINS, mock)
    with closing(Buttons(PINS, mock)) as buttons:
        mock.pin(PINS[SLAP]).drive(True, MS)
        assert buttons.drain() == [Edge(MS, *SLAP, True)], kept_alive


def test_the_simulated_switches_bounce_and_debounce_to_what_was_pushed():
    pushes = [Push(seat, button, SECOND + n * 200_001, 90 * MS) for n, (seat, button) in enumerate(PINS)]
    debouncer, edges = Debouncer(), []
    with closing(Switches(6, pushes, Random(1))) as switches:
        for now_ns in range(0, 2 * SECOND, 33 * MS):
            edges += switches.edges_until(now_ns)
            assert all(edge.at_ns <= now_ns for edge in edges)
    for edge in edges:
        debouncer.add(edge)
    assert len(edges) > 2 * len(pushes)
    assert debouncer.advance(2 * SECOND)[0] == [Press(push.at_ns, push.seat, push.button) for push in pushes]


def test_lgpio_is_asked_for_both_edges_pulled_up_and_with_no_debounce(lgpio):
    with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)):
        assert lgpio.alerts == dict.fromkeys(PINS.values(), lgpio.BOTH_EDGES)
        assert lgpio.flags == dict.fromkeys(PINS.values(), lgpio.SET_PULL_UP)
        assert not any(lgpio.debounce_us.values())


@pytest.mark.parametrize(("days_up", "error_ns"), [(0, 0), (20, 0), (365, 4)])
def test_the_kernels_stamps_survive_gpiozeros_float_seconds(lgpio, days_up, error_ns):
    stamps = [days_up * 86_400 * SECOND + ns for ns in Random(1).sample(range(SECOND), 200)]
    with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)) as buttons:
        for at_ns in stamps:
            lgpio.interrupt(PINS[SLAP], 0, at_ns)
        assert all(abs(edge.at_ns - at_ns) <= error_ns for edge, at_ns in zip(buttons.drain(), stamps, strict=True))


def test_an_edge_has_the_kernels_direction_and_not_the_level_when_it_is_delivered(lgpio):
    with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)) as buttons:
        for at_ns, level in enumerate([1, 0, 0, 1]):
            lgpio.interrupt(PINS[SLAP], level, at_ns)
        assert [edge.closed for edge in buttons.drain()] == [False, True, True, False]


def test_a_button_held_at_the_start_is_named(lgpio):
    lgpio.low.add(PINS[2, Button.GATOR])
    with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)) as buttons:
        assert buttons.held_at_start == {(2, Button.GATOR)}


def test_closing_leaves_no_callback_to_kill_lgpios_thread_when_the_pins_are_opened_again(lgpio):
    for at_ns in (MS, 2 * MS):
        with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)) as buttons:
            lgpio.interrupt(PINS[SLAP], 0, at_ns)
            assert buttons.drain() == [Edge(at_ns, *SLAP, True)]
        buttons.close()
        assert lgpio.callbacks == []


def test_an_edge_is_enqueued_before_the_loop_is_woken(mock):
    found = []
    with closing(Buttons(PINS, mock, lambda: found.append(buttons.drain()))) as buttons:
        mock.pin(PINS[SLAP]).drive(True, MS)
    assert found == [[Edge(MS, *SLAP, True)]]


def test_a_wait_whose_time_has_run_out_before_it_begins_still_ends(mock, monkeypatch):
    """As when a busy machine holds the loop up just there."""
    monkeypatch.setattr("device.io.buttons.BRIEFEST_PRESS_NS", -1)
    monkeypatch.setattr("device.io.buttons.TURNS_NS", 1)
    caught = []

    def press_and_catch_up():
        for number in range(5000):
            mock.pin(PINS[SLAP]).drive(number % 2 == 0, number * MS)
            caught.extend(buttons.catch_up())

    with closing(Buttons(PINS, mock)) as buttons:
        (loop := Thread(target=press_and_catch_up, daemon=True)).start()
        loop.join(LONG_S)
    assert (loop.is_alive(), len(caught)) == (False, 5000)


@pytest.fixture
def behind(lgpio, monkeypatch):
    """Buttons whose driver hands over each of `on_the_way` only when it is waited for."""
    on_the_way, waits, clock = [], [], SimpleNamespace(monotonic_ns=lambda: SECOND)

    class Slow(Queue):
        def get(self, timeout=None):
            if self.empty():
                waits.append(timeout)
                if on_the_way:
                    lgpio.interrupt(*on_the_way.pop(0))
            return super().get(block=False)

    monkeypatch.setattr("device.io.buttons.Queue", Slow)
    monkeypatch.setattr("device.io.buttons.time", clock)
    with closing(lgpio.factory()) as factory, closing(Buttons(PINS, factory)) as buttons:
        yield SimpleNamespace(catch_up=buttons.catch_up, on_the_way=on_the_way, waits=waits, clock=clock)


def test_catching_up_waits_for_every_pin_that_has_changed(lgpio, behind):
    rival = (2, Button.SLAP)
    lgpio.low |= {PINS[SLAP], PINS[rival]}
    lgpio.interrupt(PINS[SLAP], 0, 1 * MS)
    lgpio.interrupt(PINS[SLAP], 1, 2 * MS)
    behind.on_the_way += [(PINS[rival], 0, 3 * MS), (PINS[SLAP], 0, 4 * MS)]
    assert [edge.at_ns // MS for edge in behind.catch_up()] == [1, 2, 3, 4]
    assert behind.catch_up() == []
    assert len(behind.waits) == 2


def test_catching_up_does_not_wait_for_a_pin_that_changed_after_it_was_read(lgpio, behind):
    lgpio.interrupt(PINS[SLAP], 0, SECOND + 1)
    assert len(behind.catch_up()) == 1
    assert behind.waits == []


def test_a_lost_edge_is_waited_for_only_once(lgpio, behind):
    lgpio.low.add(PINS[SLAP])
    assert behind.catch_up() == behind.catch_up() == []
    assert behind.waits == [PATIENCE_NS / SECOND]


def test_after_a_stall_a_press_that_came_and_went_is_waited_for(behind):
    behind.on_the_way += [(PINS[SLAP], 0, 1100 * MS), (PINS[SLAP], 1, 1150 * MS)]
    behind.clock.monotonic_ns = lambda: 1200 * MS
    assert [edge.closed for edge in behind.catch_up()] == [True, False]
    assert behind.waits[-1] == TURNS_NS / SECOND
