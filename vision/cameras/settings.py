"""What to ask of a Pi's camera: which sensor mode, and which values to lock. The names are libcamera's."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from models.geometry import Quad

Mode = Mapping[str, Any]  # One of picamera2's `sensor_modes`.
Metadata = Mapping[str, Any]
Limits = Mapping[str, tuple[Any, Any, Any]]  # The least, most and usual value of each control that the camera has.

AF_MANUAL, AF_AUTO, AF_CONTINUOUS = 0, 1, 2  # AfMode
AF_SCANNING, AF_FOCUSED, AF_FAILED = 1, 2, 3  # AfState
AF_WINDOWS, AF_START = 1, 0  # AfMetering and AfTrigger
TABLE_DIOPTRES = 1.5  # Two thirds of a metre, for when a bare table gives the lens nothing to focus on.
CLEAN_GAIN = 6.0  # Up to here, some noise is a better bargain than the blur of a longer exposure.
STEADY = 0.03


def full_view(modes: Sequence[Mode], width: int, fps: int) -> Mode:
    """The smallest mode that sees the whole table and is fast and sharp enough, or else the nearest to that."""

    def view(mode: Mode) -> int:
        return int(math.prod(mode["crop_limits"][2:]))

    widest = max(map(view, modes))
    whole = [mode for mode in modes if view(mode) >= 0.97 * widest]  # Binning can cost a few rows.
    return min(whole, key=lambda mode: (-min(mode["fps"], fps), -min(mode["size"][0], width), mode["size"]))


def output_size(mode_size: tuple[int, int], width: int) -> tuple[int, int]:
    """Any shape but the mode's own would be cropped."""
    width = min(width, mode_size[0]) // 2 * 2
    return width, round(width * mode_size[1] / mode_size[0] / 2) * 2


def settled(frames: Sequence[Metadata]) -> bool:
    """Goes by the values, since the flags that say so differ between releases of libcamera."""

    def values(frame: Metadata) -> tuple[float, ...]:
        return light_of(frame), frame.get("LensPosition", 0), *frame.get("ColourGains", (0, 0))

    steady = all(max(run) - min(run) <= STEADY * max(run) for run in zip(*map(values, frames), strict=True))
    return steady and all(frame.get("AfState") != AF_SCANNING for frame in frames)


def light_of(frame: Metadata) -> float:
    """Exposure in microseconds, times gain. Zero if the camera does not say."""
    return float(frame.get("ExposureTime", 0) * frame.get("AnalogueGain", 0))


def exposure(light: float, limits: Limits, frame_us: int, mains_hz: int) -> dict[str, Any]:
    exposure_us = _exposure_us(light, limits["AnalogueGain"][0], frame_us, mains_hz)
    return exposure_of(light, max(exposure_us, limits["ExposureTime"][0]), limits)


def exposure_of(light: float, exposure_us: int, limits: Limits) -> dict[str, Any]:
    least, most, _ = limits["AnalogueGain"]
    return {"ExposureTime": exposure_us, "AnalogueGain": min(max(light / exposure_us, least), most)}


def colour_and_focus(frame: Metadata, dioptres: float | None) -> dict[str, Any]:
    """Controls that hold them as they are in `frame`, or the lens where it was when it was last focused on a card."""
    if dioptres is None:
        dioptres = frame["LensPosition"] if frame.get("AfState") == AF_FOCUSED else TABLE_DIOPTRES
    colour = {"AwbEnable": False, "ColourGains": tuple(frame["ColourGains"])} if "ColourGains" in frame else {}
    return colour | {"AfMode": AF_MANUAL, "LensPosition": dioptres}


def focus_window(card: Quad, size: tuple[int, int], crop: Sequence[int]) -> tuple[int, int, int, int]:
    """Where a card is, in the sensor's pixels. `crop` is the part of the sensor that a picture of this size shows."""
    scale = crop[2] / size[0], crop[3] / size[1]
    (left, top), (right, bottom) = (corner.clip(0, size) * scale + crop[:2] for corner in (card.min(0), card.max(0)))
    return round(left), round(top), round(right - left), round(bottom - top)


def supported(controls: Mapping[str, Any], limits: Limits) -> dict[str, Any]:
    """picamera2 refuses a control that the camera lacks, such as focus on a Module 2."""
    return {name: value for name, value in controls.items() if name in limits}


def _exposure_us(light: float, least_gain: float, frame_us: int, mains_hz: int) -> int:
    flicker_us = 1e6 / (2 * mains_hz)  # A lamp pulses twice in each cycle. Whole pulses leave no bands.
    if light < flicker_us * least_gain:  # So bright that one pulse would wash the cards out.
        return max(1, round(light / least_gain))
    fitting = int(0.95 * frame_us / flicker_us)  # A sensor cannot expose for quite the whole frame.
    return round(flicker_us * max(1, min(math.ceil(light / CLEAN_GAIN / flicker_us), fitting)))
