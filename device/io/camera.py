"""The camera that the configuration names, with what it found out the last time."""

from collections.abc import Callable
from functools import partial

from device.settings.config import Camera
from device.settings.saved_camera import SavedCamera
from vision.cameras.choose import open_camera
from vision.cameras.feed import Feed


def open_feed(wanted: Camera, wake: Callable[[], None]) -> Feed | None:
    """None to play with buttons only. A camera that cannot be opened is the feed's `problem`, and is tried again."""
    if wanted.source == "none":
        return None
    opener = partial(open_camera, wanted.source, wanted.width, wanted.fps, wanted.mains_hz, SavedCamera.usual())
    return Feed(opener, wake, reopen=True)
