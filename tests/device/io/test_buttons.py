import gc
import importlib
import sys
from contextlib import closing
from random import Random
from types import SimpleNamespace

import gpiozero.pins
import pytest
from gpiozero import GPIOPinInUse, InputDevice
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory

from device.io.buttons import Buttons
from device.io.debounce import Debouncer, Edge
from device.io.pins import pins_for
from device.referee.events import Button, Press
from device.referee.timing import MS, SECOND
from device.sim.script import Push
from device.sim.switches import StampedPin, Switches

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


class Lgpio:
    """Stands in for the C library, underneath gpiozero's real driver for it."""

    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    error = OSError

    def __init__(self):
        self.flags, self.alerts, self.debounce_us, self.low, self.callbacks = {}, {}, {}, set(), []

    def gpiochip_open(self, chip):
        return 1

    def gpiochip_close(self, handle):
        self.alerts.clear()

    def gpio_claim_input(self, handle, pin, flags=0):
        self.flags[pin] = flags
        self.alerts.pop(pin, None)

    def gpio_claim_alert(self, handle, pin, edges, flags=0):
        self.flags[pin], self.alerts[pin] = flags, edges

    def gpio_claim_output(self, handle, pin):
        raise AssertionError("driving a pin would short it through its button")

    def gpio_free(self, handle, pin):
        del self.flags[pin]

    def gpio_get_mode(self, handle, pin):
        return self.flags[pin]

    def gpio_read(self, handle, pin):
        return int(pin not in self.low)

    def gpio_set_debounce_micros(self, handle, pin, micros):
        self.debounce_us[pin] = micros

    def callback(self, handle, pin, edges, function):
        self.callbacks.append((pin, function))
        return SimpleNamespace(cancel=lambda: self.callbacks.remove((pin, function)))

    def interrupt(self, pin, level, at_ns):
        for its, function in self.callbacks:
            if its == pin and pin in self.alerts:
                function(0, pin, level, at_ns)


@pytest.fixture
def lgpio(monkeypatch):
    library = Lgpio()
    monkeypatch.setitem(sys.modules, "lgpio", library)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: 0xC03114)  # A Pi 4.
    library.factory = importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory
    yield library
    del sys.modules["gpiozero.pins.lgpio"], gpiozero.pins.lgpio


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
