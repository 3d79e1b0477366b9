"""A recording: a folder with a video of the table, the buttons' raw edges, and recording.toml."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from device.game import EdgesReported, Frame, Input
from device.io.debounce import Edge
from device.referee.events import Button
from device.referee.setup import HouseRules, Player, Setup
from device.referee.timing import SECOND
from device.userfiles import read_csv, read_toml
from vision.errors import InputError
from vision.video import Video

FORMAT = 1
CLOSED = {"1": True, "0": False, "true": True, "false": False}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Spot(_Strict):
    seat: int
    x: float = Field(ge=0, le=1)
    y: float = Field(ge=0, le=1)


class _Rules(_Strict):
    tie_window_ms: int = HouseRules.tie_window_ms
    callout_window_ms: int = HouseRules.callout_window_ms
    time_limit_s: int | None = HouseRules.time_limit_s
    cool_off: bool = HouseRules.cool_off
    gator_takes_all: bool = HouseRules.gator_takes_all
    head_start_ms: list[int] | None = None
    no_callout_seats: list[int] = []


class _Sheet(_Strict):
    format: int
    game: Literal["go-bananas"]
    video: str
    cards: int | None = None
    players: list[str]
    spots: list[_Spot]
    rules: _Rules = _Rules()

    @field_validator("format")
    @classmethod
    def _known(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(f"this Slapref reads format {FORMAT}, and needs upgrading for format {number}")
        return number

    def setup(self, deck_cards: int) -> Setup:
        rules = self.rules.model_dump()
        head_starts, no_callout = rules.pop("head_start_ms") or [0] * len(self.players), rules.pop("no_callout_seats")
        if len(head_starts) != len(self.players):
            raise ValueError("head_start_ms needs one figure for each player")
        if not set(no_callout) <= set(range(1, len(self.players) + 1)):
            raise ValueError("no_callout_seats names a seat that has no player")
        players = tuple(
            Player(name.strip(), head_starts[seat - 1], seat not in no_callout)
            for seat, name in enumerate(self.players, 1)
        )
        cards = deck_cards if self.cards is None else self.cards
        return Setup(players, tuple(spot.seat for spot in self.spots), cards, HouseRules(**rules))


class Recording:
    def __init__(self, folder: Path, deck_cards: int) -> None:
        if not folder.is_dir():
            raise InputError(f"There is no recording at {folder}: give the folder that holds recording.toml.")
        self._folder, sheet = folder, read_toml(folder / "recording.toml", _Sheet)
        try:
            self.setup = sheet.setup(deck_cards)
        except ValueError as error:
            raise InputError(f"{folder / 'recording.toml'}: {error}. Correct it as docs/formats.md shows.") from None
        self.homes = [(spot.x, spot.y) for spot in sheet.spots]
        self.video = Video(folder / sheet.video)
        self._times_ns = self._frame_times()
        self._origin_ns = self._times_ns[0] if self._times_ns else 0
        self._edges = sorted(self._read_edges(), key=lambda edge: edge.at_ns)
        end_ns = self._times_ns[-1] - self._origin_ns if self._times_ns else self.video.length * SECOND / self.video.fps
        if self._edges and self.video.length > 0 and (self._edges[0].at_ns > end_ns or self._edges[-1].at_ns < 0):
            raise InputError(f"No edge in {folder / 'buttons.csv'} falls within the video: put both on one clock.")

    def inputs(self) -> Iterator[Input]:
        edges, own_times = deque(self._edges), (time_ns - self._origin_ns for time_ns in self._times_ns)
        times = own_times if self._times_ns else (round(n * SECOND / self.video.fps) for n in count())
        for picture in self.video.frames():
            if (at_ns := next(times, None)) is None:
                raise InputError(
                    f"{self._folder / 'frames.csv'} has fewer rows than the video has frames: add the rest."
                )
            while edges and edges[0].at_ns <= at_ns:
                yield edges.popleft()
            yield EdgesReported(at_ns)
            yield Frame(at_ns, picture)

    def _frame_times(self) -> list[int]:
        path = self._folder / "frames.csv"
        if not path.exists():
            return []
        times = sorted(_time_ns(path, line, cell) for line, (cell,) in read_csv(path, ["time_ns"]))
        if not times or len(set(times)) < len(times):
            raise InputError(f"{path} is empty or repeats a time: give each frame a time_ns of its own.")
        return times

    def _read_edges(self) -> Iterator[Edge]:
        path, seats = self._folder / "buttons.csv", [str(seat) for seat in self.setup.seats]
        for line, (time, seat, button, closed) in read_csv(path, ["time_ns", "seat", "button", "closed"]):
            at_ns = _time_ns(path, line, time)
            for name, cell, choices in (
                ("seat", seat, seats),
                ("button", button, [*Button]),
                ("closed", closed, [*CLOSED]),
            ):
                if cell not in choices:
                    raise InputError(f"{path} line {line}: {name} is {cell[:20]!r}. Use one of {', '.join(choices)}.")
            yield Edge(at_ns - self._origin_ns, int(seat), Button(button), CLOSED[closed])


def _time_ns(path: Path, line: int, cell: str) -> int:
    # A spreadsheet's 5.23E+09 has lost the very digits that decide a race, so it is refused and not rounded.
    if not (cell.isascii() and cell.isdigit() and len(cell) <= 19):
        raise InputError(f"{path} line {line}: time_ns is {cell[:25]!r}. Write whole nanoseconds, in plain digits.")
    return int(cell)
