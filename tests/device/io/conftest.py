import importlib
import sys
from types import SimpleNamespace

import gpiozero.pins
import pytest
from gpiozero.pins.local import LocalPiFactory

from device.settings.pins import LAMP_PINS

OUTPUT = 2


class Lgpio:
    """Stands in for the C library, underneath gpiozero's real driver for it."""

    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128

    class error(Exception):  # noqa: N801, N818
        pass

    def __init__(self):
        self.flags, self.alerts, self.debounce_us, self.low, self.callbacks = {}, {}, {}, set(), []
        self.labels, self.forbidden, self.users, self.handles = {0: "pinctrl-bcm2711"}, set(), {}, []

    def gpiochip_open(self, chip):
        if chip in self.forbidden or chip not in self.labels:
            raise self.error("can not open gpiochip")
        self.handles.append(chip)
        return chip

    def gpio_get_chip_info(self, handle):
        return [0, 28, f"gpiochip{handle}", self.labels[handle]]

    def gpio_get_line_info(self, handle, pin):
        return [0, pin, int(pin in self.users), f"GPIO{pin}", self.users.get(pin, "")]

    def gpiochip_close(self, handle):
        self.handles.remove(handle)
        self.alerts.clear()

    def gpio_claim_input(self, handle, pin, flags=0):
        self.flags[pin] = flags
        self.alerts.pop(pin, None)

    def gpio_claim_alert(self, handle, pin, edges, flags=0):
        self.flags[pin], self.alerts[pin] = flags, edges

    def gpio_claim_output(self, handle, pin):
        assert pin in LAMP_PINS, "Driving a pin would short it through its button."
        self.flags[pin] = OUTPUT

    def gpio_write(self, handle, pin, level):
        (self.low.discard if level else self.low.add)(pin)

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
