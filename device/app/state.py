"""What is true at the table now. Only the loop changes it. The server may read it, and `status` makes its JSON."""

import logging
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count

from device.app.clips import Clips
from device.app.evidence import CardPicture
from device.app.session import GameSession
from device.app.work import Workload
from device.core.events import Kind
from device.decks.chosen import deck_in_use
from device.games.catalog import BUTTONS_ONLY, GAMES
from device.games.game import Game
from device.io.button_health import Trouble
from device.records.log.store import Source
from device.settings.config import Config
from device.settings.saved_table import SavedTable
from device.settings.store import SettingsStore
from vision.cameras import Shot
from vision.cameras.phone.feed import PhoneFeed

log = logging.getLogger(__name__)
_serial_numbers = count(1)


class Phase(StrEnum):
    STARTING = "starting"
    LOBBY = "lobby"
    PRACTICE = "practice"
    SPOTS = "spots"
    TEACHING = "teaching"
    BUTTON_TEST = "button-test"
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True)
class ShownPrompt:
    """Each has an `id` of its own, so that a late tap on the page cannot answer the next question."""

    text: str = ""
    choices: dict[str, str] = field(default_factory=dict)  # Labels, by choice.
    id: int = field(default_factory=lambda: next(_serial_numbers))


@dataclass(frozen=True)
class LastPicture:
    face: str
    picture: str  # Its address.


@dataclass(frozen=True)
class Teaching:
    deck: str
    asking: str | None  # A face.
    learnt: list[str]
    to_learn: list[str]
    last: LastPicture | None = None


@dataclass(frozen=True)
class TestedButton:
    seat: int
    button: str
    down: bool
    presses: int
    trouble: Trouble | None


@dataclass
class State:
    source: Source
    settings: SettingsStore
    table: SavedTable  # The last game's players and spots.
    mode_phase: Phase = Phase.STARTING
    mode_prompt: ShownPrompt = field(default_factory=ShownPrompt)
    problems: list[str] = field(default_factory=list)
    notice: str | None = None  # A problem that is shown until the settings change or another game begins.
    shot: Shot | None = None  # The latest frame, while the camera works.
    phone: PhoneFeed | None = None  # While a phone is the camera. The server hands it the frames.
    camera_unchosen: bool = False  # At a laptop's first start. No camera is on meanwhile.
    view: int = 0  # It rises when the camera or the shape of its picture changes, so that earlier frames mean nothing.
    on_keys: bool = False  # The players' buttons are the terminal's keys.
    joined: list[int] | None = None  # The seats chosen for the next game, if they are not the last game's.
    session: GameSession | None = None  # The game on the table.
    last_session: GameSession | None = None  # That one, or else the one before: its pictures are still shown.
    event_is_on: bool = False  # It calls the next players, so nobody is invited to a rematch.
    unfinished_deck: str | None = None  # That of a game which can be carried on.
    clips: Clips | None = None  # Of the last game.
    start_problem: str | None = None  # Why the box is running without its own settings.
    teaching: Teaching | None = None
    buttons: list[TestedButton] | None = None
    button_timing: tuple[int, str | None] = (0, None)  # Their resolution in ms, and what to tell the owner of it.
    new_pictures: dict[int, tuple[Kind, CardPicture]] = field(default_factory=dict)  # Cards named on the page.
    visitor: int | None = None  # In the demo, the seat that the page plays.
    work: Workload = field(default_factory=Workload)
    occupied: bool = False  # By a long change, during which nothing else is begun.
    revisions: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("records", "decks", "pairings", "box"), 0))
    _names: tuple[Config | None, dict[int, str]] = field(default=(None, {}), init=False)

    @property
    def config(self) -> Config:
        return self.settings.config

    @property
    def names(self) -> dict[int, str]:
        """The configuration's, which are slow to work out, and are published ten times a second."""
        if self._names[0] is not (config := self.config):
            self._names = config, config.names
        return self._names[1]

    @property
    def game(self) -> Game:
        """The one that will be played next."""
        return BUTTONS_ONLY if self.buttons_only else GAMES[self.config.game]

    @property
    def buttons_only(self) -> bool:
        """There is no camera, whichever game is chosen."""
        return self.config.camera.source == "none"

    def find_deck(self) -> str:
        """The one that the next game will be played with. It reads the disk."""
        return deck_in_use(self.game, self.config, self.table.deck)

    @property
    def seats(self) -> list[int]:
        """Who would play if a game began now."""
        return sorted(self.table.seats if self.joined is None else self.joined)

    @property
    def phase(self) -> Phase:
        session = self.session
        over = self.mode_phase is Phase.PLAYING and session and session.referee.result
        return Phase.OVER if over else self.mode_phase

    @property
    def idle(self) -> bool:
        """Between games."""
        return self.phase in (Phase.LOBBY, Phase.OVER)

    @property
    def prompt(self) -> ShownPrompt:
        """The referee's own question or reminder is shown over whatever was last said in its game."""
        prompt, session = self.mode_prompt, self.session
        if session is None or session.held:
            return prompt
        text = prompt.text if session.paused else session.reminder or prompt.text
        return replace(prompt, text=text, choices=prompt.choices or session.choices)

    def show(self, text: str | None = None, choices: dict[str, str] | None = None) -> None:
        """Changes the prompt's text, its choices or both."""
        old = self.mode_prompt
        if choices is not None or text != old.text:
            self.mode_prompt = ShownPrompt(
                old.text if text is None else text, old.choices if choices is None else choices
            )

    def warn(self, notice: str) -> None:
        log.warning(notice)
        self.notice = notice

    def changed(self, topic: str) -> None:
        """Tells every open screen to fetch this part of `revisions` again. Any thread may call it."""
        self.revisions[topic] = next(_serial_numbers)
