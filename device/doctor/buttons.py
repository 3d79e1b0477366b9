"""Whether the buttons open, and then whether each one works."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

from device.core.errors import InputError
from device.doctor.findings import Finding, Health
from device.doctor.walk import Walk
from device.io.lamps import Lamps
from device.io.panel import open_panel, uses_keys
from device.settings.config import Config


def check_buttons(config: Config, walk: bool, tell: Callable[[str], None]) -> Iterator[Finding]:
    try:
        panel = open_panel(config, lambda: None)
    except InputError as error:
        # A check that is run from a script has no terminal, though the game will.
        yield Finding("buttons", Health.WARNING if uses_keys(config) else Health.FAULT, str(error))
        return
    with closing(panel):
        if panel.factory is None:
            yield Finding("buttons", Health.OK, "The keyboard stands in for them, so there is no wiring to check.")
            return
        walker = Walk(config, panel, _tick)
        yield from walker.at_rest()
        if walk:
            with closing(Lamps(config.lamp_pins, panel.factory)) as lamps:
                yield from walker.round(lamps, tell)
        else:
            yield Finding("buttons", Health.SKIPPED, "Pressing each in turn.")


def _tick() -> int:
    time.sleep(0.01)
    return time.monotonic_ns()
