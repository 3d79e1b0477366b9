"""What is remembered between games and across a restart: the set-up, and the last game."""

from typing import Literal

from pydantic import Field

from device.settings.home import table_file
from device.settings.stored import Stored


class SavedTable(Stored):
    format: Literal[1] = 1
    deck: str | None = None  # None until teaching has been offered.
    seats: list[int] = Field(default_factory=list)
    homes: list[tuple[float, float]] = Field(default_factory=list)  # Empty if they have only played with buttons.
    card_length: float = Field(default=0, ge=0)  # Zero if it is still to be learnt.
    frame_size: tuple[int, int] = (0, 0)
    game: int | None = None  # The last one played. The log says whether it was finished.

    @staticmethod
    def usual() -> "SavedTable":
        return SavedTable.load(table_file())

    def seat(self, seats: list[int]) -> None:
        self.seats, self.homes, self.game = sorted(seats), [], None
