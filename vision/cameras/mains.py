"""Whether the mains is 50 or 60 Hz: from the flicker of the room's lamps, or failing that from the time zone."""

import os
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from models.geometry import Picture

FREQUENCIES = (50, 60)
PROBE_FRAMES = 16
# At 30 frames a second, 60 Hz lamps pulse exactly four times a frame and seem steady. At this period both kinds beat.
PROBE_FRAME_US, PROBE_EXPOSURE_US = 38_500, 3_000
BANDS = 24
FAINTEST = 0.004  # The flicker's amplitude, as a share of the grey level.
CLEAREST = 0.6  # The share of all the change between frames that it must explain.

SIXTY_HZ_ZONES = (
    *("America/", "US/", "Canada/", "Brazil/", "Mexico/", "Pacific/Honolulu", "Pacific/Guam"),
    *("Asia/Seoul", "Asia/Taipei", "Asia/Manila", "Asia/Riyadh"),
)
FIFTY_HZ_AMERICA = ("Argentina", "Asuncion", "Barbados", "Jamaica", "La_Paz", "Montevideo", "Santiago")


def bands_of(picture: Picture) -> NDArray[np.float64]:
    """The log brightness of each band of rows, since a rolling shutter turns flicker into stripes."""
    small = cv2.resize(picture[::2, ::8].astype(np.float32), (16, BANDS), interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(small.mean(axis=2) + 8).mean(axis=1), float)  # Eight keeps noise in the blacks small.


def from_flicker(stamps_ns: Sequence[int], bands: Sequence[NDArray[np.float64]]) -> int | None:
    """None in daylight, under steady lamps, or if something else changed more."""
    seconds = (np.array(stamps_ns) - stamps_ns[0]) / 1e9
    changes = np.array(bands) - np.mean(bands, axis=0)

    def explained(mains_hz: int) -> float:
        phase = 2 * np.pi * 2 * mains_hz * seconds  # A lamp pulses twice in each cycle.
        waves = np.column_stack([np.cos(phase), np.sin(phase)])
        waves -= waves.mean(axis=0)
        return float(np.mean((waves @ np.linalg.lstsq(waves, changes, rcond=None)[0]) ** 2))

    power, mains_hz = max((explained(its), its) for its in FREQUENCIES)
    return mains_hz if power > max(FAINTEST**2 / 2, CLEAREST * float(np.mean(changes**2))) else None


def from_time_zone() -> int:
    zone = (os.environ.get("TZ") or os.path.realpath("/etc/localtime")).rpartition("zoneinfo/")[2].lstrip(":")
    return 60 if zone.startswith(SIXTY_HZ_ZONES) and not any(place in zone for place in FIFTY_HZ_AMERICA) else 50
