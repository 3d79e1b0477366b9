"""Runs inside the Debian root that run.sh makes."""

import os
import queue
import statistics
import subprocess
import sys
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import libcamera
import numpy as np

from vision.cameras import CLOSING_S, CameraLost, settings
from vision.cameras.choose import open_camera
from vision.cameras.feed import Feed
from vision.cameras.metering import Unsaved

BLUE_GREEN_RED = np.eye(3, dtype=np.uint8) * 200
FRAMES = 150


def describe_virtual_camera():
    folder = Path("/tmp/frames")
    folder.mkdir(exist_ok=True)
    cv2.imwrite(str(folder / "0.jpg"), cv2.resize(BLUE_GREEN_RED[None], (1280, 720), interpolation=cv2.INTER_NEAREST))
    description = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
    description.parent.mkdir(parents=True, exist_ok=True)
    description.write_text(
        f"table: {{supported_formats: [{{width: 1280, height: 720, frame_rates: [30]}}], frames: {{path: {folder}}}}}"
    )


def adapt_picamera2():
    """It expects libraries for a display and for DNG files, a raw stream and a DMA heap. The rest is untouched."""
    for name in ("pykms", "pidng", "pidng.camdefs", "pidng.core"):
        sys.modules[name] = MagicMock()
    import picamera2
    from picamera2.allocators import Allocator

    class PlainMemory(Allocator):
        def allocate(self, config, use_case):
            self._buffers = {it.stream: [self._buffer(it.frame_size) for _ in range(it.buffer_count)] for it in config}

        def buffers(self, stream):
            return self._buffers[stream]

        def _buffer(self, size):
            plane = libcamera.FrameBuffer.Plane()
            file = os.memfd_create("frame")
            os.ftruncate(file, size)
            plane.fd, plane.offset, plane.length = file, 0, size
            return libcamera.FrameBuffer([plane])

    picamera2.picamera2.DmaAllocator = PlainMemory
    picamera2.Picamera2._get_raw_modes = lambda _: [{"format": "SRGGB10", "size": (1280, 720)}]


def frames_arrive_through_a_feed():
    woken = queue.SimpleQueue()
    stamps, ages_ms = [], []
    with closing(Feed(lambda: open_camera("auto", 1280, 30, None, Unsaved()), lambda: woken.put(None))) as feed:
        while len(stamps) < FRAMES:
            woken.get(timeout=30)
            assert feed.problem is None, feed.problem
            if shot := feed.take():
                ages_ms.append((time.monotonic_ns() - shot.at_ns) / 1e6)
                stamps.append(shot.at_ns)
                assert shot.picture.shape == (720, 1280, 3)
                stripes = shot.picture[360, [200, 640, 1080]]
                assert np.abs(stripes.astype(int) - BLUE_GREEN_RED).max() < 30, stripes
    gaps_ms = [(later - earlier) / 1e6 for earlier, later in pairwise(stamps)]
    assert min(gaps_ms) > 0
    assert 0 < min(ages_ms) < 1000, "The stamps are on another clock."
    print(f"{FRAMES} frames in the right colours from {feed.description}")
    print(f"Medians: {statistics.median(gaps_ms):.1f} ms apart, {statistics.median(ages_ms):.1f} ms old when taken")


def a_frozen_process_is_not_blamed_on_the_cable():
    woken, stamps = queue.SimpleQueue(), []
    with closing(Feed(lambda: open_camera("pi", 1280, 30, None, Unsaved()), lambda: woken.put(None), True)) as feed:
        while len(stamps) < 60:
            woken.get(timeout=30)
            assert (feed.problem, feed.faltering) == (None, False), feed.problem
            if shot := feed.take():
                stamps.append(shot.at_ns)
                if len(stamps) == 10:
                    subprocess.run(f"kill -STOP {os.getpid()}; sleep 4; kill -CONT {os.getpid()}", shell=True)
    print(f"Frozen for {max(later - earlier for earlier, later in pairwise(stamps)) / 1e9:.1f} s, with no complaint")


def a_focus_window_is_what_picamera2_takes():
    """The virtual camera has no lens, so this stops short of it."""
    from picamera2.controls import Controls

    controls = {its.name: (its, None) for its in (libcamera.controls.AfWindows, libcamera.controls.AfTrigger)}
    wanted = Controls(MagicMock(camera_ctrl_info=controls), {"AfWindows": [(1, 2, 3, 4)], "AfTrigger": 0})
    assert wanted.get_libcamera_controls()[libcamera.controls.AfWindows] == [libcamera.Rectangle(1, 2, 3, 4)]
    numbers = libcamera.controls.AfModeEnum.Auto, libcamera.controls.AfMeteringEnum.Windows
    numbers += libcamera.controls.AfTriggerEnum.Start, libcamera.controls.AfStateEnum.Failed
    assert tuple(map(int, numbers)) == (settings.AF_AUTO, settings.AF_WINDOWS, settings.AF_START, settings.AF_FAILED)
    print("The focus controls have libcamera's names, numbers and types")


def cancel_every_request(picamera):
    """What a loose cable leaves behind: a running camera with nothing queued, and no word of it from picamera2."""
    picamera.stop()
    picamera.camera.start()
    picamera.started = True


def end_the_event_thread(picamera):
    """It dies of any error in handing a buffer back to libcamera."""
    picamera.process_requests = lambda _: (picamera.camera.stop(), sys.exit())


def a_stalled_camera_is_reported_closed_and_opened_again(stall):
    camera = open_camera("pi", 1280, 30, None, Unsaved())
    stall(camera._camera)
    try:
        for _ in range(10):  # Some may have been ready already.
            began = time.monotonic()
            camera.capture()
    except CameraLost as lost:
        print(f"{stall.__name__}, and after {time.monotonic() - began:.2f} s: {lost}")
    else:
        raise AssertionError("The stall was not noticed.")
    began = time.monotonic()
    camera.close()
    assert not camera._camera.is_open, f"It was still open after {CLOSING_S} s."
    print(f"Closed in {time.monotonic() - began:.2f} s")
    with closing(open_camera("pi", 1280, 30, None, Unsaved())) as again:
        assert again.capture().at_ns < again.capture().at_ns
    print("Opened again, and capturing")


def a_camera_in_use_is_refused():
    with closing(open_camera("pi", 1280, 30, None, Unsaved())) as first:
        try:
            open_camera("pi", 1280, 30, None, Unsaved())
        except CameraLost as lost:
            print(f"Opened twice: {lost}")
        else:
            raise AssertionError("The camera was opened twice.")
        first.capture()


if __name__ == "__main__":
    describe_virtual_camera()
    adapt_picamera2()
    frames_arrive_through_a_feed()
    a_camera_in_use_is_refused()
    a_focus_window_is_what_picamera2_takes()
    a_frozen_process_is_not_blamed_on_the_cable()
    a_stalled_camera_is_reported_closed_and_opened_again(cancel_every_request)
    a_stalled_camera_is_reported_closed_and_opened_again(end_the_event_thread)
    print("The camera rig passed.")
