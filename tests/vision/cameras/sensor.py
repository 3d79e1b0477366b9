"""A Camera Module 3 over a table, with the automatic exposure and tone curve of libcamera's pisp/data/imx708.json."""

from contextlib import contextmanager
from types import SimpleNamespace

import cv2
import numpy as np

from models.geometry import box, mapping, outline
from tests.vision.cameras.fakes import Picamera2

MEAN_TARGET, HIGHLIGHT_TARGET, HIGHLIGHTS = 0.165, 0.5, 0.98
LINEAR = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48, 56, 64]) / 64
CURVE = np.array([0, 20, 36, 48, 60, 81, 100, 132, 158, 178, 193, 214, 228, 238, 247, 255])
TONES = np.interp(np.arange(1024) / 1023, LINEAR, CURVE).round().astype(np.uint8)
PAPER = 0.85  # A card's white, as a reflectance.
READOUT_S = 0.0178
BLUR_PER_DIOPTRE = 4  # Pixels.


def table(reflectance, cards=(), size=(1280, 720), tint=(0.8, 1.0, 1.1), card_length=131):
    """Reflectances in blue, green and red, and where each card lies. `cards` are pictures, laid in rows of five."""
    scene = np.full((size[1], size[0], 3), reflectance, np.float32) * np.float32(tint)
    scene *= cv2.resize(np.random.default_rng(1).normal(1, 0.02, (18, 32)).astype(np.float32), size)[..., None]
    quads = []
    for number, card in enumerate(cards):
        x, y = size[0] * (0.5 + 0.17 * ((number + 2) % 5 - 2)), size[1] * (0.5 + 0.3 * ((number // 5 + 1) % 3 - 1))
        card = cv2.resize(
            card, None, fx=card_length / len(card), fy=card_length / len(card), interpolation=cv2.INTER_AREA
        )
        quads.append(box(x, y, card.shape[1], card.shape[0], 0.3 + number))
        layers = np.dstack([PAPER * (card / np.float32(255)) ** 2.2, np.ones(card.shape[:2])]).astype(np.float32)
        laid = cv2.warpPerspective(layers, mapping(outline(card), quads[-1]), size)
        scene = scene * (1 - laid[..., 3:]) + laid[..., :3]
    return scene, quads


class Sensor(Picamera2):
    """`full_scale` is the exposure, in microseconds times gain, at which a perfect white would just clip."""

    def __init__(self, scene, full_scale=60_000, mains_hz=None, dioptres=1.9):
        super().__init__(light=self._automatic, focuses=False)
        self.scene, self.full_scale, self.mains_hz, self.dioptres = scene, full_scale, mains_hz, dioptres
        self._drawn = (None, None, None)

    def _automatic(self, _):
        """The mean is brought to its target, unless the brightest 2% would then be under half scale."""
        grey = np.sort(self.scene[::16, ::16].mean(axis=2), axis=None)
        brightest = grey[int(HIGHLIGHTS * len(grey)) :].mean()
        return float(self.full_scale * max(MEAN_TARGET / grey.mean(), HIGHLIGHT_TARGET / brightest))

    def _lamps(self, rows):
        """Each row's share of the mean light, from lamps whose output swings by 30%."""
        turn, exposure_s = 4 * np.pi * self.mains_hz, self.last["ExposureTime"] / 1e6
        ends = self.last["SensorTimestamp"] / 1e9 + np.arange(rows) / rows * READOUT_S
        swing = (np.sin(turn * ends) - np.sin(turn * (ends - exposure_s))) / (turn * exposure_s)
        return (1 + 0.3 * swing).astype(np.float32)[:, None, None]

    @contextmanager
    def MappedArray(self, request, stream, write):  # noqa: N802
        exposed = self.last["ExposureTime"] * self.last["AnalogueGain"] / self.full_scale
        blur = 0.6 + BLUR_PER_DIOPTRE * abs(self.last.get("LensPosition", self.dioptres) - self.dioptres)
        if self.mains_hz or self._drawn[0] is not self.scene or self._drawn[1] != (exposed, blur):
            light = cv2.GaussianBlur(self.scene, (0, 0), blur) * np.float32(exposed * 1023)
            if self.mains_hz:
                light *= self._lamps(len(light))
            picture = cv2.cvtColor(TONES[light.clip(0, 1023).astype(np.uint16)], cv2.COLOR_BGR2RGBA)
            self._drawn = self.scene, (exposed, blur), picture
        yield SimpleNamespace(array=self._drawn[2])
