"""Runs `slapref` with a processor clock that ticks a nanosecond for each instruction, as counter.c counts them."""

import mmap
import time
from pathlib import Path

from device.cli import main

if __name__ == "__main__":
    with Path("/tmp/count").open("r+b") as file:
        count = memoryview(mmap.mmap(file.fileno(), 0)).cast("Q")
    time.process_time = lambda: count[0] / 1e9
    main()
