from contextlib import closing

import pytest
from gpiozero import GPIOPinInUse, OutputDevice
from gpiozero.pins.mock import MockFactory

from device.io.lamps import HALF_BLINK_NS, Lamps

PINS = {1: 21, 2: 12, 4: 20}


@pytest.fixture
def factory():
    with closing(MockFactory()) as factory:
        yield factory


def lit(factory):
    return {seat for seat, pin in PINS.items() if factory.pin(pin).state}


def test_lamps_change_at_once_and_a_seat_without_one_is_passed_over(factory):
    lamps = Lamps(PINS, factory)
    assert lit(factory) == set()
    lamps.show([1, 3], [2])
    assert lit(factory) == {1, 2}
    lamps.show([4])
    assert lit(factory) == {4}


def test_a_blink_begins_lit_and_steady_outranks_it(factory):
    lamps = Lamps(PINS, factory)
    lamps.tick(0)
    lamps.show([1], [1, 2])
    seen = []
    for halves in (1.5, 2.4, 2.5, 3.4, 3.5):
        lamps.tick(round(halves * HALF_BLINK_NS))
        seen.append(lit(factory))
    assert seen == [{1, 2}, {1, 2}, {1}, {1}, {1, 2}]


def test_closing_puts_them_out_and_frees_the_pins(factory):
    lamps = Lamps(PINS, factory)
    lamps.show([1], [2])
    lamps.close()
    lamps.show([1])
    assert lit(factory) == set()
    assert not OutputDevice(PINS[1], pin_factory=factory).value


def test_if_one_pin_is_taken_the_others_are_given_back(factory):
    with OutputDevice(PINS[4], pin_factory=factory), pytest.raises(GPIOPinInUse):
        Lamps(PINS, factory)
    Lamps(PINS, factory).close()


def test_with_no_factory_no_pin_is_touched(factory, monkeypatch):
    monkeypatch.setattr(OutputDevice, "pin_factory", factory)
    lamps = Lamps(PINS, None)
    lamps.show([1], [2])
    lamps.tick(0)
    assert lit(factory) == set()
