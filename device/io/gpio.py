"""The Pi's pin header, through gpiozero on lgpio and no other driver: only lgpio passes on the kernel's stamps."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

from gpiozero import Factory, GPIOZeroError, PinUnknownPi

from device.core.errors import InputError

DEVICES = Path("/dev")
BOARD_FILES = (Path("/proc/device-tree/model"), Path("/proc/cpuinfo"))
HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, and all before them.
IN_USE = 1  # Among a line's flags.
OR_KEYS = 'or set buttons to "usb" or "keys" in config.toml'
UNKNOWN_BOARD = (
    f"gpiozero does not know this board: in a terminal on the box, run `pip install -U gpiozero`, {OR_KEYS}."
)
FREE_IT = (
    "in a terminal on the box, stop any other Slapref (`sudo systemctl stop slapref`), "
    "or switch off I2C, SPI, 1-Wire and the serial port in `sudo raspi-config`"
)


def is_raspberry_pi() -> bool:
    for path in BOARD_FILES:
        with suppress(OSError):
            if b"Raspberry Pi" in path.read_bytes():
                return True
    return False


@contextmanager
def open_header(pins: Iterable[int]) -> Iterator[Factory]:
    """A factory on which all of `pins` were free a moment ago."""
    lgpio = _import_lgpio()
    chip = _find_header(lgpio, pins)
    # Before 2.0.1.post3 it ignores `chip`, and opens chip 4 on a Pi 5, whatever that is.
    too_old = InputError(f"gpiozero cannot open gpiochip{chip}: install Slapref again, which brings a newer gpiozero.")
    try:
        factory = import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=chip)
    except lgpio.error as error:
        raise too_old from error
    except PinUnknownPi as error:
        raise InputError(UNKNOWN_BOARD) from error
    with closing(factory):
        if factory.chip != chip:
            raise too_old
        try:
            yield factory
        except PinUnknownPi as error:
            raise InputError(UNKNOWN_BOARD) from error
        except (lgpio.error, GPIOZeroError) as error:
            raise InputError(f"A GPIO pin cannot be used ({error}): {FREE_IT}.") from error


def _import_lgpio() -> ModuleType:
    folder = Path(os.environ.get("LG_WD") or ".").absolute()
    no_pipe = InputError(f"lgpio cannot make its pipe in {folder}: run Slapref from a folder that you can write to.")
    no_lgpio = InputError(
        "The GPIO driver lgpio is missing: in a terminal on the box, run `sudo apt install python3-lgpio` "
        f"and make the virtual environment with --system-site-packages, {OR_KEYS}."
    )
    if not os.access(folder, os.W_OK):  # Asked first, because lgpio prints complaints of its own.
        raise no_pipe
    here = Path.cwd()
    try:
        lgpio = import_module("lgpio")
    except ImportError as error:
        raise no_lgpio from error
    except OSError as error:
        raise no_pipe from error
    finally:
        with suppress(OSError):
            os.chdir(here)  # lgpio moves the whole process to LG_WD, which would spoil every relative path.
    if not hasattr(lgpio, "gpiochip_open"):  # Where there is no wheel, pip may settle for an early, empty release.
        raise no_lgpio
    return lgpio


def _find_header(lgpio: ModuleType, pins: Iterable[int]) -> int:
    """By label, since a Pi 5's header has had more than one number."""
    refused = []
    for path in sorted(DEVICES.glob("gpiochip*")):
        chip = int(path.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            refused.append(path)
            continue
        try:
            if lgpio.gpio_get_chip_info(handle)[-1] in HEADER_CHIPS:
                for pin in pins:
                    *_, flags, _, user = lgpio.gpio_get_line_info(handle, pin)
                    if flags & IN_USE:
                        raise InputError(f"GPIO {pin} is in use by {user or 'the system'}: {FREE_IT}.")
                return chip
        finally:
            lgpio.gpiochip_close(handle)
    if refused:
        cure = "in a terminal on the box, run `sudo usermod -aG gpio $USER`, then log in again"
        raise InputError(f"No permission to use {refused[0]}: {cure}.")
    raise InputError(f"This machine has no Raspberry Pi pin header: run Slapref on a Pi, {OR_KEYS}.")
