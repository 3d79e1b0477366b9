"""What the camera has found out: its exposure and focus for the cards, and the mains frequency."""

from typing import Literal

from device.settings.home import data_folder
from device.settings.stored import Stored
from vision.cameras.metering import Metered

FILE = "camera.json"


class SavedCamera(Stored):
    format: Literal[1] = 1
    metered: Metered | None = None
    mains_hz: int | None = None

    @staticmethod
    def usual() -> "SavedCamera":
        return SavedCamera.load(data_folder() / FILE)
