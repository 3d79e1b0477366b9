"""Telling the user where the page is, and opening it in their browser."""

import io
import os
import sys
import threading
import webbrowser

from device.cli.terminal import out

ONLY_HERE = 'Only this machine can open it. For phones, set listen = "0.0.0.0" under [web] in config.toml.'


def invitation(link: str) -> str:
    """The QR code is left out on a terminal that has no block characters."""
    import segno

    code = io.StringIO()
    if out.encoding.startswith("utf"):
        segno.make(link, error="l").terminal(code, compact=True, border=2)
    return "\n".join([f"{code.getvalue()}The page is at {link}", *[ONLY_HERE] * ("//127.0.0.1:" in link)])


def open_browser(link: str) -> None:
    """Not on a bare Linux terminal, which a text browser would take over."""
    if sys.platform != "linux" or any(os.environ.get(name) for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")):
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
