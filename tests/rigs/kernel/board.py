"""Inside the guest: a Raspberry Pi made of gpio-sim chips, and processes to use it from."""

import multiprocessing
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar, cast

T = TypeVar("T")

SIMULATOR = Path("/sys/kernel/config/gpio-sim/pi")
CPUINFO = Path("/tmp/cpuinfo")  # Mounted over the real one.
PI_4, PI_5 = "c03114", "d04170"
CHIP_15 = [*(f"gpio-brcmstb-{number}" for number in range(15)), "pinctrl-rp1"]  # As current kernels number a Pi 5's.


@contextmanager
def board(revision: str, labels: Sequence[str], header: int = 0) -> Iterator[Path]:
    """Gives the folder in which the header's lines are pulled up and down."""
    CPUINFO.write_text(f"Revision\t: {revision}\nModel\t\t: Raspberry Pi\n")
    banks = [SIMULATOR / f"bank{number}" for number in range(len(labels))]
    for bank, label in zip(banks, labels, strict=True):
        bank.mkdir(parents=True)
        (bank / "num_lines").write_text("28")
        (bank / "label").write_text(label)
    (SIMULATOR / "live").write_text("1")
    try:
        yield Path("/sys/devices/platform", (SIMULATOR / "dev_name").read_text().strip(), f"gpiochip{header}")
    finally:
        (SIMULATOR / "live").write_text("0")
        for folder in (*banks, SIMULATOR):
            folder.rmdir()


def switch(header: Path, pin: int) -> Callable[[bool], object]:
    """Closes or opens the switch between a pin and ground."""
    pull = os.open(header / f"sim_gpio{pin}/pull", os.O_WRONLY)
    return lambda closed: os.pwrite(pull, b"pull-down" if closed else b"pull-up", 0)


def forked(work: Callable[[], T]) -> Callable[[], T]:
    """Starts `work` in a process of its own, and gives a way to wait for its result."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    if not (child := os.fork()):
        try:
            sender.send(work())
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    sender.close()

    def result() -> T:
        try:
            return cast(T, receiver.recv())
        finally:
            os.waitpid(child, 0)

    return result
