"""Which USB button is whose."""

from typing import Literal

from pydantic import BaseModel, Field

from device.core.events import Button
from device.settings.home import data_folder
from device.settings.stored import Stored

FILE = "usb-buttons.json"


class SavedButton(BaseModel):
    code: int  # Linux's key code.
    seat: int = Field(ge=0)  # 0 for the referee's button.
    button: Button


class SavedDevice(BaseModel):
    name: str
    model: str
    socket: str
    buttons: list[SavedButton]


class SavedButtons(Stored):
    format: Literal[1] = 1
    devices: list[SavedDevice] = Field(default_factory=list)

    @staticmethod
    def usual() -> "SavedButtons":
        return SavedButtons.load(data_folder() / FILE)
