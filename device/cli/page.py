"""Opening the page in the user's own browser."""

import os
import sys
import threading
import webbrowser


def open_browser(link: str) -> None:
    """Not on a bare Linux terminal, which a text browser would take over."""
    if sys.platform != "linux" or any(os.environ.get(name) for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")):
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
