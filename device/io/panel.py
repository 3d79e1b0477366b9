"""Whatever the players press: a Pi's buttons, or a laptop's keys."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from gpiozero import Factory

from device.core.time import MS
from device.io import gpio, keys
from device.io.buttons import Buttons
from device.io.debounce import Edge
from device.settings.config import Config
from device.settings.pins import Line

# Late edges are waited for, once their pin shows the change. So this need only outlast a bounce: up to about 6 ms.
BUTTON_LAG_NS = 8 * MS
KEY_LAG_NS = 5 * MS  # Keys are stamped by the thread that enqueues them: one turn of the interpreter's lock.


@dataclass(frozen=True)
class Panel:
    """Read the clock, then drain: every edge up to `lag_ns` before that reading has now been handed over."""

    drain: Callable[[], list[Edge]]  # The edges since it was last called, on the clock of `time.monotonic_ns`.
    close: Callable[[], None]  # Close the lamps first.
    lag_ns: int  # How long after its stamp an edge may still be undelivered, in normal running.
    held_at_start: set[Line] = field(default_factory=set)
    factory: Factory | None = None  # For the lamps.
    note: str | None = None  # For the players to read at the start.


def uses_keys(config: Config) -> bool:
    return config.buttons == "keys" or (config.buttons == "auto" and not gpio.is_raspberry_pi())


def open_panel(config: Config, wake: Callable[[], None], factory: Factory | None = None) -> Panel:
    """`wake` is called on another thread after each edge. A `factory` that is given stays the caller's to close."""
    if factory is None and uses_keys(config):
        keyboard = keys.Keyboard(len(config.seats), wake)
        note = keys.legend({seat: config.player(seat).name for seat in config.seat_numbers})
        return Panel(keyboard.drain, keyboard.close, KEY_LAG_NS, note=note)
    with ExitStack() as opened:
        if factory is None:
            factory = opened.enter_context(gpio.open_header([*config.button_pins.values(), *config.lamp_pins.values()]))
        buttons = opened.enter_context(closing(Buttons(config.button_pins, factory, wake)))
        return Panel(buttons.catch_up, opened.pop_all().close, BUTTON_LAG_NS, buttons.held_at_start, factory)
