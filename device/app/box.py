"""The box on the table, as a mode uses it: its devices, its state, and ways to speak to the players."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from device.app.mailbox import Mailbox
from device.app.state import Phase, State
from device.app.status import status
from device.app.tick import Clock
from device.core.rulings import Ruling
from device.games.game import Game
from device.games.setup import Setup
from device.io.button_health import ButtonHealth
from device.io.debounce import Debouncer
from device.io.lamps import Lamps
from device.io.panel import Panel
from device.io.speaker import Speaker
from device.io.timing import Timing
from device.io.watchdog import Watchdog
from device.records.export.json_lines import json_line
from device.records.log.store import Source
from device.settings.config import Config
from device.speech.voice import Voice
from device.wording.controls import Controls, for_controls
from device.wording.parts import Line, Part
from device.wording.ruling_text import RulingText
from models.geometry import Quad
from vision.cameras import Shot

DISK_S = 0.25  # The longest that one turn of the loop waits for the disk.

log = logging.getLogger(__name__)


class Frames(Protocol):
    """A source of frames, such as `vision.cameras.feed.Feed`."""

    @property
    def problem(self) -> str | None: ...
    @property
    def faltering(self) -> bool: ...
    @property
    def misexposed(self) -> bool: ...
    @property
    def backlog(self) -> int: ...
    @property
    def wants_card(self) -> bool: ...
    def take(self) -> Shot | None: ...
    def meter(self, card: Quad) -> None: ...
    def refresh(self) -> None: ...


@dataclass
class Box:
    state: State
    mailbox: Mailbox
    panel: Panel
    feed: Frames | None  # None to play with buttons only.
    speaker: Speaker
    voice: Voice
    lamps: Lamps
    watchdog: Watchdog
    clock: Clock
    pictures: Executor  # One thread, for compressing and saving pictures.
    changes: Executor  # One thread, for every change to the settings, and those that the page asks for.
    disk: Executor  # One thread, for all other files.
    watching: Executor  # One thread, for a game's frames.
    listeners: list[Callable[[RulingText, Ruling], None]] = field(default_factory=list)  # Given every game's rulings.
    stopping: bool = False  # Set by a signal.

    def __post_init__(self) -> None:
        self.debouncer, self.health = Debouncer(self.panel.held_at_start), ButtonHealth(self.panel.held_at_start)
        self._told_timings: set[Timing] = set()

    @property
    def config(self) -> Config:
        return self.state.config

    @property
    def controls(self) -> Controls:
        if self.state.source is not Source.PLAY:
            return Controls.PAGE
        on_usb = self.panel.usb and any(self.panel.usb.devices.values())
        return Controls.KEYS if self.panel.wired.keys and not on_usb else Controls.BUTTONS

    @property
    def camera_problem(self) -> str | None:
        """Only once the frames from before the problem have been used."""
        return self.feed.problem if self.feed and not self.feed.backlog else None

    def publish(self) -> None:
        """The loop does this too. A mode may do it sooner, ahead of slow work."""
        self._follow_button_timing()
        self.mailbox.publish(status(self.state))

    def _follow_button_timing(self) -> None:
        """For those who would play or, until somebody has joined, for the seats that have buttons."""
        timing = self.panel.timing(self.state.seats or self.panel.known_seats or self.config.seat_numbers)
        self.state.button_timing = timing
        if timing.note and timing not in self._told_timings:
            self._told_timings.add(timing)
            log.info(timing.note)

    def speak(self, *parts: Part, cut: bool = True) -> str:
        """Aloud and in the terminal."""
        log.info(words := self.voice.say(*for_controls(parts, self.controls), cut=cut))
        return words

    def say(self, *parts: Part, cut: bool = True) -> None:
        """Aloud, in the terminal, and as the page's prompt."""
        self.state.show(self.speak(*parts, cut=cut))

    def say_all(self, lines: Iterable[Line], cut: bool = True) -> None:
        """Those that have any words, one after another. The terminal and the page show them together."""
        spoken = (for_controls(line, self.controls) for line in lines if line)
        log.info(words := " ".join([self.voice.say(*line, cut=cut and not n) for n, line in enumerate(spoken)]))
        self.state.show(words)

    def name_players(self) -> None:
        """A game keeps the names that it began with."""
        config, session = self.config, self.state.session
        players = zip(session.seats, session.setup.players, strict=True) if session else ()
        names = config.names | {seat: player.name for seat, player in players}
        sounds: dict[int, str | Path] = {**config.said_as, **config.recordings}
        self.voice.rename(names, {seat: its for seat, its in sounds.items() if config.names[seat] == names[seat]})

    def tell(self, text: RulingText, ruling: Ruling) -> None:
        for listener in self.listeners:
            listener(text, ruling)
        if (session := self.state.session) and (line := json_line(ruling)):
            seats = [line["seat"]] if line.get("seat") else line.get("seats") or line.get("winners", [])
            names = [session.setup.player(seat).name for seat in seats]
            self.mailbox.add_ruling(line | {"game": session.key, "names": names})

    @contextmanager
    def offering(self, phase: Phase | None = None, /, **choices: str) -> Iterator[None]:
        """Meanwhile the page shows this phase, and a button with each of these labels."""
        state = self.state
        phase_before, choices_before = state.mode_phase, state.mode_prompt.choices
        state.mode_phase = phase or phase_before
        state.show(choices=choices)
        try:
            yield
        finally:
            state.mode_phase = phase_before
            state.show("", choices_before)

    def save_table(self, wait_s: float = DISK_S) -> bool:
        """Whether `state.table` is on disk by the deadline. If it is late, the write still goes on."""
        saving = self.disk.submit(self.state.table.save)
        return bool(wait([saving], wait_s).done and saving.result())

    def setup(self, game: Game, seats: Sequence[int], cards: int | None = None) -> Setup:
        """The tie window is never narrower than these seats' buttons can resolve."""
        rules, resolution_ms = self.config.rules, self.panel.timing(seats).resolution_ms
        rules = replace(rules, tie_window_ms=max(rules.tie_window_ms, resolution_ms))
        setup = game.setup([self.config.player(seat) for seat in seats], cards, rules)
        return replace(setup, resolution_ms=resolution_ms)
