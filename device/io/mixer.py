"""The sound card's own volume, which alsa-utils sets 20 dB down on a card that it has not seen before."""

import re
import subprocess
from contextlib import suppress

from device.io.gpio import is_raspberry_pi

CONTROLS = ("Master", "PCM", "Speaker", "Headphone")  # Not "Mic", which would play the room back to itself.
PATIENCE_S = 2


def turn_up(output: str | None) -> None:
    """To full volume with no boost, so that the volume setting alone decides. `output` is PortAudio's name for it.

    The default output is changed only on a Pi: on any other computer, other programs use it too.
    """
    card = re.search(r"\(hw:(\d+),", output or "")
    if card or (output is None and is_raspberry_pi()):
        # Read from its input, amixer passes over a control that the card lacks, and decibels if it has no such scale.
        script = "".join(f"sset {name} 100% unmute\nsset {name} 0dB\n" for name in CONTROLS)
        command = ["amixer", "--quiet", "--stdin", *(["--card", card[1]] if card else [])]
        with suppress(OSError, subprocess.TimeoutExpired):  # A faint voice is better than none.
            subprocess.run(command, input=script, text=True, capture_output=True, timeout=PATIENCE_S, check=False)
