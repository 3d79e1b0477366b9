"""Stand-ins for picamera2 and for OpenCV's webcams. They fail as the real ones do, but they never really wait."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import numpy as np

RED_IN_BGR = [0, 0, 200]


def mode(size, fps, crop, bit_depth=10):
    return {"size": size, "fps": fps, "crop_limits": crop, "bit_depth": bit_depth}


MODULE_3 = [
    mode((1536, 864), 120.13, (768, 432, 3072, 1728)),
    mode((2304, 1296), 56.03, (0, 0, 4608, 2592)),
    mode((4608, 2592), 14.35, (0, 0, 4608, 2592)),
]
MODULE_2 = [
    mode((640, 480), 103.33, (1000, 752, 1280, 960)),
    mode((1640, 1232), 41.85, (0, 0, 3280, 2464)),
    mode((1920, 1080), 47.57, (680, 692, 1920, 1080)),
    mode((3280, 2464), 21.19, (0, 0, 3280, 2464)),
]
FIXED_LENS = {
    "FrameDurationLimits": (17849, 112075593, None),
    "ExposureTime": (26, 112015443, 20000),
    "AnalogueGain": (1.0, 16.0, 1.0),
    "AwbEnable": (False, True, None),
    "ColourGains": (0.0, 32.0, None),
}
MOTOR_LENS = FIXED_LENS | {
    "AfMode": (0, 2, 0),
    "AfMetering": (0, 1, 0),
    "AfTrigger": (0, 1, 0),
    "AfWindows": ((0, 0, 0, 0), (65535,) * 4, (0, 0, 0, 0)),
    "LensPosition": (0.0, 32.0, 1.0),
}
RIBBON = {"Id": "/base/soc/i2c0mux/i2c@1/imx708@1a", "Model": "imx708"}
USB = {"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825", "Model": "C270"}


@dataclass
class Picamera2:
    """The module, its class and the one camera, all in one object."""

    attached: list = field(default_factory=lambda: [RIBBON])
    sensor_modes: list = field(default_factory=lambda: MODULE_3)
    camera_controls: dict = field(default_factory=lambda: MOTOR_LENS)
    light: object = lambda number: 60_000 * min(1, (number + 1) / 15)  # What the automatic exposure makes of it.
    focuses: bool = True  # On the bare table.
    finds_focus: bool = True  # When it is told to search.
    dioptres: float = 2
    refusal: Exception | None = None  # From the constructor.
    no_memory: bool = False
    stalls_at: float = float("inf")
    can_close: threading.Event | None = None  # Until it is set, closing sticks.

    def __post_init__(self):
        self.camera_properties = {"ColorFilterArrangement": 0}
        self.is_open = self.expired_job = False
        self.frames = self.held = 0
        self.stamp_ns = 10**12
        self.changes = []  # The frame from which each set of controls holds.
        self.last = {}

    @property
    def Picamera2(self):  # noqa: N802
        return self

    def global_camera_info(self):
        return self.attached

    def __call__(self, number):
        if self.refusal:
            raise self.refusal
        self.number, self.is_open = number, True
        return self

    def create_video_configuration(self, main, raw, sensor):
        return {"main": main, "sensor": sensor}

    def configure(self, config):
        if self.no_memory:
            raise OSError(12, "Cannot allocate memory")
        self.config = config

    def camera_configuration(self):
        return self.config

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.changes.append((self.frames + 7 if self.frames else 0, controls))

    @property
    def controls(self):
        return {name: value for start, change in self.changes if start <= self.frames for name, value in change.items()}

    def start(self):
        self.started = True

    def capture_request(self, wait=None):
        assert self.started
        assert type(wait) in (int, float), "A capture with no time limit can block for ever."
        if self.frames >= self.stalls_at or self.held >= 6:
            self.expired_job = True
            raise TimeoutError
        self.frames += 1
        self.held += 1
        self.stamp_ns += self.controls.get("FrameDurationLimits", (33_333,))[0] * 1000
        self.last = {"SensorTimestamp": self.stamp_ns, "ScalerCrop": (0, 0, 4608, 2592)}
        automatic = {"ExposureTime": 25_000, "AnalogueGain": self.light(self.frames) / 25_000, "ColourGains": (1.5, 2)}
        self.last |= {
            name: self.controls.get(name, it) for name, it in automatic.items() if name in self.camera_controls
        }
        if self.controls.get("AfMode") == 2:
            scanning = self.frames < 30
            self.last |= {"AfState": 1 if scanning else 2 if self.focuses else 3, "LensPosition": 7 if scanning else 2}
        elif self.controls.get("AfMode") == 1:
            triggers = [start for start, change in self.changes if "AfTrigger" in change and start <= self.frames]
            state = 0 if not triggers else 1 if self.frames < triggers[-1] + 15 else 2 if self.finds_focus else 3
            self.last |= {"AfState": state, "LensPosition": self.dioptres if state == 2 else 7}
        elif "AfMode" in self.camera_controls:
            self.last |= {"AfState": 0, "LensPosition": self.controls.get("LensPosition", 1)}
        return SimpleNamespace(get_metadata=self.last.copy, release=self._release)

    def _release(self):
        self.held -= 1

    @contextmanager
    def MappedArray(self, request, stream, write):  # noqa: N802
        width, height = self.config[stream]["size"]
        red = {"XBGR8888": [200, 0, 0, 255], "RGB888": RED_IN_BGR}[self.config[stream]["format"]]
        array = np.zeros((height, width, len(red)), np.uint8)
        array[0, 0] = red
        yield SimpleNamespace(array=array)
        array[0, 0] = 0  # The buffer has gone back to the camera.

    def cancel_all_and_flush(self):
        self.expired_job = False

    def close(self):
        assert not self.expired_job, "This could wait for ever behind the capture that timed out."
        if self.can_close:
            self.can_close.wait()
        self.is_open = False


class VideoCapture:
    """Both the class and the one webcam."""

    def __init__(self):
        self.plugged_in = True
        self.torn_frames = self.sets = 0
        self.can_grab = None  # Until it is set, grabbing sticks.
        self.released = threading.Event()
        self.properties = {cv2.CAP_PROP_POS_MSEC: 0.0}

    def __call__(self, number, driver):
        self.number = number
        return self

    def isOpened(self):  # noqa: N802
        return self.plugged_in

    def set(self, name, value):
        self.properties[name] = value
        self.sets += 1

    def get(self, name):
        return self.properties.get(name, 0)

    def grab(self):
        if self.can_grab:
            self.can_grab.wait()
        return self.plugged_in

    def retrieve(self):
        self.torn_frames -= 1
        return (False, None) if self.torn_frames >= 0 else (True, np.full((2, 2, 3), RED_IN_BGR, np.uint8))

    def release(self):
        self.released.set()


class Clock:
    """In place of the `time` module."""

    def __init__(self):
        self.now_ns = 500_000_000_000

    def monotonic_ns(self):
        return self.now_ns

    def sleep(self, seconds):
        self.now_ns += round(seconds * 1e9)
