"""`slapref play` as a process of its own, for benchmarks to use through its page."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.waiting import until


def play_with_a_speaker():
    """The real speaker code, on a stand-in sound card that takes its blocks in real time."""
    from device.app import opening
    from device.cli import main
    from device.io.speaker import Speaker
    from tests.device.io.sound_card import SoundCard

    def listen():
        while True:
            time.sleep(0.01)
            if card.open:
                card.pull()

    opening.Speaker = partial(Speaker, sounddevice=(card := SoundCard()))
    threading.Thread(target=listen, daemon=True).start()
    main()


@contextmanager
def playing(home, *options, speaker=False, command="play"):
    """Gives the process and its link."""
    start = f"from {__name__} import play_with_a_speaker as main" if speaker else "from device.cli import main"
    program = [sys.executable, "-u", "-c", f"{start}; main()", command, "--port", "0", *options]
    Path(home).mkdir(exist_ok=True)
    if not (config := Path(home) / "config.toml").exists():
        config.write_text("buttons = 'usb'")
    printed, environment = (
        Path(home).with_suffix(".printed"),
        os.environ | {"SLAPREF_HOME": str(home), "BROWSER": "true"},
    )
    with printed.open("w") as output, subprocess.Popen(program, stdout=output, stderr=output, env=environment) as play:
        try:
            until(link := lambda: re.search(rb"(http://\S+)\n", printed.read_bytes()))
            yield play, link()[1].decode()
        finally:
            play.kill()
