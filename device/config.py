"""The owner's settings: one TOML file, of which every part is optional."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from device.home import config_file
from device.io.pins import LAMP_PINS, REFEREE, REFEREE_PIN, SEAT_COLOURS, SEAT_PINS, Line
from device.referee.events import Button
from device.referee.setup import MAX_PLAYERS, MIN_PLAYERS, HouseRules, Player
from device.userfiles import read_toml

Pin = Annotated[int, Field(ge=2, le=27, strict=True)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Seat(_Strict):
    name: str | None = None
    head_start_ms: int = 0
    needs_callout: bool = True
    slap: Pin | None = None
    bananas: Pin | None = None
    gator: Pin | None = None
    splat: Pin | None = None
    lamp: Pin | Literal[False] | None = None


class Camera(_Strict):
    source: int | str = "auto"  # Or "pi", "none", a webcam's number, or a video's path.
    width: int = Field(1280, ge=320, le=1920)
    fps: int = Field(30, ge=10, le=60)
    mains_hz: Literal[50, 60] = 50


class Sound(_Strict):
    device: str | None = None
    volume: float = Field(1.0, ge=0, le=1)
    count: bool = False  # Say "one, two, three" before each flip.


class Config(_Strict):
    format: int = Field(1, ge=1, le=1)
    deck: str | None = None
    buttons: Literal["auto", "gpio", "keys"] = "auto"
    referee_pin: Pin = REFEREE_PIN
    seats: list[Seat] = Field([Seat()] * len(LAMP_PINS), min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    rules: HouseRules = HouseRules()
    camera: Camera = Camera()
    sound: Sound = Sound()

    @property
    def seat_numbers(self) -> range:
        return range(1, len(self.seats) + 1)

    def player(self, seat: int) -> Player:
        its = self.seats[seat - 1]
        return Player((its.name or SEAT_COLOURS[seat - 1]).strip(), its.head_start_ms, its.needs_callout)

    @property
    def button_pins(self) -> dict[Line, int]:
        pins = {REFEREE: self.referee_pin}
        for seat, (its, usual) in enumerate(zip(self.seats, SEAT_PINS, strict=False), 1):
            pins |= {(seat, button): getattr(its, button) or pin for button, pin in zip(Button, usual, strict=True)}
        return pins

    @property
    def lamp_pins(self) -> dict[int, int]:
        usual = dict(enumerate(LAMP_PINS, 1)) if len(self.seats) <= len(LAMP_PINS) else {}
        pins = {seat: usual.get(seat) if its.lamp is None else its.lamp for seat, its in enumerate(self.seats, 1)}
        return {seat: pin for seat, pin in pins.items() if pin}

    @model_validator(mode="after")
    def _check(self) -> Self:
        for seat in self.seat_numbers:
            self.player(seat)
        uses = [(f"seat {seat}'s {button}", pin) for (seat, button), pin in self.button_pins.items() if seat]
        uses += [("referee_pin", self.referee_pin), *((f"seat {s}'s lamp", pin) for s, pin in self.lamp_pins.items())]
        users: dict[int, str] = {}
        for user, pin in uses:
            if users.setdefault(pin, user) != user:
                raise ValueError(f"pin {pin} is used twice, for {users[pin]} and {user}")
        return self


def load(path: Path | None = None) -> Config:
    """A file that is named must exist. The usual one need not."""
    return read_toml(path or config_file(), Config) if path or config_file().exists() else Config()
