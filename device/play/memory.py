"""What is remembered between games and across a restart: the set-up, and any unfinished game."""

from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from device.home import table_file
from device.referee.setup import usual_spots
from vision.errors import InputError, first_complaint
from vision.files import write_whole


class Memory(BaseModel):
    format: Literal[1] = 1
    deck: str | None = None  # None until teaching has been offered.
    seats: list[int] = []
    homes: list[tuple[float, float]] = []  # Empty if those seats have only played with buttons.
    card_length: float = Field(default=0, ge=0)
    frame_size: tuple[int, int] = (0, 0)
    game: int | None = None

    @staticmethod
    def load() -> "Memory":
        path = table_file()
        try:
            return Memory.model_validate_json(path.read_bytes()) if path.exists() else Memory()
        except ValidationError as error:
            raise InputError(
                f"{path} is damaged or from a newer Slapref ({first_complaint(error)}): delete it, and set up again."
            ) from None

    def save(self) -> None:
        write_whole(table_file(), self.model_dump_json(indent=1).encode())

    def knows_spots(self, frame_size: tuple[int, ...]) -> bool:
        spots = len(usual_spots(len(self.seats)))
        return len(self.homes) == spots > 0 and self.card_length > 0 and self.frame_size == frame_size
