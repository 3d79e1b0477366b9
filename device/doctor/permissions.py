"""Whether this user may open the devices. Camera and sound libraries report a forbidden one as a missing one."""

import os
from collections.abc import Iterator
from pathlib import Path

from device.doctor.findings import Finding, Health
from device.io.panel import uses_pins
from device.settings.config import Config

DEVICES = Path("/dev")


def check_permissions(config: Config) -> Iterator[Finding]:
    source = str(config.camera.source)
    needs = (
        ("gpio", ["gpiochip*"], uses_pins(config)),
        ("video", ["video[0-9]*", "media[0-9]*"], source in ("auto", "pi") or source.isdecimal()),
        ("audio", ["snd/pcm*p"], config.sound.volume > 0),
    )
    faults = []
    for group, patterns, needed in needs:
        paths = sorted(path for pattern in patterns for path in DEVICES.glob(pattern))
        if needed and paths and not any(os.access(path, os.R_OK | os.W_OK) for path in paths):
            cure = f"in a terminal on the box, run `sudo usermod -aG {group} $USER`, then log in again"
            faults.append(Finding("permissions", Health.FAULT, f"This user may not open {paths[0]}: {cure}."))
    yield from faults or [Finding("permissions", Health.OK, "No device that is needed is closed to this user.")]
