"""Inside the guest: opening the panel on each board, and each way in which that fails."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from gpiozero import LED

from device.io import mixer
from device.io.gpio import open_header
from device.io.panel import open_panel
from device.settings.config import Config
from device.settings.pins import REFEREE
from tests.rigs.kernel.board import CHIP_15, PI_4, PI_5, board, forked, switch

CONFIG = Config(buttons="gpio")
NOBODY = 65534


def openings() -> Iterator[tuple[str, bool]]:
    """Each is tried in a new process, because lgpio does its setting up when it is imported."""
    others = [f"gpio-brcmstb-{number}" for number in range(4)]
    for name, revision, labels, chip in (
        ("Pi 4", PI_4, ["pinctrl-bcm2711", "raspberrypi-exp-gpio"], 0),
        ("Pi 5, header on gpiochip0", PI_5, ["pinctrl-rp1", *others], 0),
        ("Pi 5, header on gpiochip4", PI_5, [*others, "pinctrl-rp1"], 4),
        ("Pi 5, header on gpiochip15", PI_5, CHIP_15, 15),
    ):
        with board(revision, labels, chip) as header:
            yield f"{name}: every button and lamp, opened twice", forked(partial(_works_twice, header))()
    with board(PI_4, others):
        yield "No header is explained", _refuses("no Raspberry Pi pin header", lambda: None)
    with board(PI_4, ["pinctrl-bcm2711"]):
        yield "No permission is explained", _refuses("No permission to use /dev/gpiochip0", partial(_as_nobody, "/run"))
        yield "An unwritable folder is explained", _refuses("cannot make its pipe in /sys", partial(_as_nobody, "/sys"))
        yield "A busy pin is named", forked(_busy_pin_is_named)()


def _works_twice(header: Path) -> bool:
    return _works(header) and _works(header)


def _works(header: Path) -> bool:
    with closing(open_panel(CONFIG, lambda: None)) as panel:
        heard = []
        for pin in CONFIG.button_pins.values():
            for closed in (True, False):
                before_ns = time.monotonic_ns()
                switch(header, pin)(closed)
                during = range(before_ns, time.monotonic_ns())
                heard += [((edge.seat, edge.button), edge.closed, edge.at_ns in during) for edge in panel.drain()]
        levels = []
        for seat, pin in CONFIG.lamp_pins.items():
            for lit in ([seat], []):
                panel.lamps.show(lit)
                levels.append(int((header / f"sim_gpio{pin}/value").read_text()))
    pressed = [(line, closed, True) for line in CONFIG.button_pins for closed in (True, False)]
    return heard == pressed and levels == [1, 0] * len(CONFIG.lamp_pins) and not panel.held_at_start


def _as_nobody(folder: str) -> None:
    os.chdir(folder)
    os.setuid(NOBODY)


def _complaint() -> str:
    with closing(open_panel(CONFIG, lambda: None)) as panel:
        return panel.problem or ""


def _refuses(cause: str, prepare: Callable[[], None]) -> bool:
    def attempt() -> bool:
        prepare()
        return cause in _complaint()

    return forked(attempt)()


def _busy_pin_is_named() -> bool:
    pin = CONFIG.button_pins[REFEREE]
    with open_header([pin]) as factory, LED(pin, pin_factory=factory):
        return f"GPIO {pin} is in use" in _complaint()


def mixer_is_turned_up() -> bool:
    def master(*setting: str) -> str:
        command = ["amixer", "--card", "0", "--", "sset" if setting else "sget", "Master", *setting]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    faint = master("-20dB")
    mixer.turn_up("Dummy: PCM (hw:0,0)")
    return "[0.00dB]" not in faint and "[0.00dB]" in master()
