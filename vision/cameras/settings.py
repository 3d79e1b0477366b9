"""What to ask of a Pi's camera: which sensor mode, and which values to lock. The names are libcamera's."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

Mode = Mapping[str, Any]  # One of picamera2's `sensor_modes`.
Metadata = Mapping[str, Any]
Limits = Mapping[str, tuple[Any, Any, Any]]  # The least, most and usual value of each control that the camera has.

AF_MANUAL, AF_CONTINUOUS = 0, 2
AF_SCANNING, AF_FOCUSED = 1, 2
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
        light = frame.get("ExposureTime", 0) * frame.get("AnalogueGain", 1)
        return light, frame.get("LensPosition", 0), *frame.get("ColourGains", (0, 0))

    steady = all(max(run) - min(run) <= STEADY * max(run) for run in zip(*map(values, frames), strict=True))
    return steady and all(frame.get("AfState") != AF_SCANNING for frame in frames)


def locks(frame: Metadata, limits: Limits, frame_us: int, mains_hz: int) -> dict[str, Any]:
    """Controls that hold the picture as it is in `frame`, so that a hand passing over changes nothing else."""
    controls: dict[str, Any] = {}
    if all(name in frame and name in limits for name in ("ExposureTime", "AnalogueGain")):
        least, most, _ = limits["AnalogueGain"]
        light = frame["ExposureTime"] * frame["AnalogueGain"]
        exposure_us = _exposure_us(light, least, frame_us, mains_hz)
        controls |= {"ExposureTime": exposure_us, "AnalogueGain": min(max(light / exposure_us, least), most)}
    if "ColourGains" in frame:
        controls |= {"AwbEnable": False, "ColourGains": tuple(frame["ColourGains"])}
    focus = frame.get("LensPosition") if frame.get("AfState") == AF_FOCUSED else None
    controls |= {"AfMode": AF_MANUAL, "LensPosition": TABLE_DIOPTRES if focus is None else focus}
    return supported(controls, limits)


def supported(controls: Mapping[str, Any], limits: Limits) -> dict[str, Any]:
    """picamera2 refuses a control that the camera lacks, such as focus on a Module 2."""
    return {name: value for name, value in controls.items() if name in limits}


def _exposure_us(light: float, least_gain: float, frame_us: int, mains_hz: int) -> int:
    flicker_us = 1e6 / (2 * mains_hz)  # A lamp pulses twice in each cycle. Whole pulses leave no bands.
    if light < flicker_us * least_gain:  # So bright that one pulse would wash the cards out.
        return max(1, round(light / least_gain))
    fitting = int(0.95 * frame_us / flicker_us)  # A sensor cannot expose for quite the whole frame.
    return round(flicker_us * max(1, min(math.ceil(light / CLEAN_GAIN / flicker_us), fitting)))
