"""`slapref`, on a Pi whose pins are gpiozero's mock ones. SIGUSR1 holds the referee's button down."""

import signal
from contextlib import nullcontext

from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.cli import main
from device.io import gpio
from device.settings.pins import REFEREE_PIN

if __name__ == "__main__":
    pins = MockFactory(pin_class=MockPWMPin)
    gpio.is_raspberry_pi = lambda: True
    gpio.open_header = lambda _: nullcontext(pins)
    signal.signal(signal.SIGUSR1, lambda *_: pins.pin(REFEREE_PIN).drive_low())
    main()
