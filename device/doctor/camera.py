"""Whether the camera gives pictures, and often enough."""

from collections.abc import Iterator
from contextlib import closing

import cv2

from device.core.time import SECOND
from device.doctor.findings import Finding, Health
from device.doctor.light import check_light
from device.settings.config import Camera
from device.settings.saved_camera import SavedCamera
from vision.cameras import CameraLost
from vision.cameras.choose import open_camera
from vision.cameras.metering import Unsaved

SETTLING, FRAMES = 10, 20  # A webcam's first frames are dark.
SLOWEST = 0.75  # Of the rate asked for.


def check_camera(wanted: Camera) -> Iterator[Finding]:
    if wanted.source == "none":
        yield Finding("camera", Health.SKIPPED, "None is wanted: play will be with buttons only.")
        return
    stamps, greys, saved = [], [], SavedCamera.usual()
    memory = Unsaved(saved.metered, saved.mains_hz)  # The checks change nothing.
    try:
        with closing(open_camera(wanted.source, wanted.width, wanted.fps, wanted.mains_hz, memory)) as camera:
            for number in range(SETTLING + FRAMES):
                shot = camera.capture()
                if number >= SETTLING:
                    stamps.append(shot.at_ns)
                    greys.append(cv2.cvtColor(shot.picture, cv2.COLOR_BGR2GRAY))
    except CameraLost as error:
        yield Finding("camera", Health.FAULT, str(error))
        return
    yield Finding("camera", Health.OK, f"Opened {camera.description}.")
    if (fps := (FRAMES - 1) * SECOND / (stamps[-1] - stamps[0])) < SLOWEST * wanted.fps:
        cure = "add light, or lower width or fps under [camera]"
        yield Finding("camera", Health.WARNING, f"It gave {fps:.0f} frames a second, not {wanted.fps}: {cure}.")
    yield from check_light(greys)
