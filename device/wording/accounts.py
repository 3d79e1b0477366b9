"""An account of a ruling: its sentences, and when each is worth saying. Every medium tells it from this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from device.games.catalog import DEFAULT_GAME, GAMES
from device.games.setup import MIDDLE, Setup
from device.wording.controls import Controls, for_controls
from device.wording.parts import Chime, Line, Name, listed
from device.wording.phrases import ON_ONE_PILE, Phrase

MOST_NAMES = 2  # More would take a short line past 4 s. The lamps show who is meant.


class Medium(Enum):
    """They differ in how much they say, and in how they point to a pile."""

    SHORT_VOICE = auto()  # By its lamp.
    FULL_VOICE = auto()  # By its top card, since a table has no numbers on it.
    PAGE = auto()  # By its number in the picture.
    TERMINAL = auto()  # By both.


class Said(Enum):
    """When the short voice says a sentence. Each is also said on request."""

    AT_ONCE = auto()  # In one line with the headline.
    ALWAYS = auto()
    FIRST_TIME = auto()  # To each player.
    ON_REQUEST = auto()


@dataclass(frozen=True)
class Sentence:
    line: Line
    said: Said = Said.ON_REQUEST

    @property
    def key(self) -> str:
        """The same whoever it names."""
        return " ".join(part for part in self.line if isinstance(part, str))


@dataclass(frozen=True)
class Account:
    chime: Chime | None
    headline: Line
    facts: Sequence[Sentence] = ()  # What happened, and what to do now.
    rules: Sequence[Sentence] = ()  # Why.
    players: Sequence[int] = ()  # Whom it explains things to.

    @property
    def in_full(self) -> Line:
        return self._with(self.facts)

    @property
    def in_short(self) -> Line:
        return self._with(fact for fact in self.facts if fact.said is Said.AT_ONCE)

    @property
    def left_out(self) -> list[Sentence]:
        """Of the short line."""
        return [sentence for sentence in (*self.facts, *self.rules) if sentence.said is not Said.AT_ONCE]

    def _with(self, facts: Iterable[Sentence]) -> Line:
        return [*filter(None, [self.chime]), *self.headline, *(part for fact in facts for part in fact.line)]


def sentences(said: Said, *lines: Line) -> list[Sentence]:
    """Those that have any words."""
    return [Sentence(line, said) for line in lines if any(line)]


class Listeners:
    """Who is being told, and how. Players are numbered as the referee does, and `seats` says where each sits."""

    def __init__(self, setup: Setup, seats: Sequence[int], medium: Medium, controls: Controls) -> None:
        self.setup, self.medium, self._seats, self._controls = setup, medium, seats, controls
        self.game = GAMES.get(setup.game, DEFAULT_GAME)  # A later release's log may hold one that is not known here.
        self.one_pile, self.short = MIDDLE in setup.spot_seats, medium is Medium.SHORT_VOICE
        self.written = medium in (Medium.PAGE, Medium.TERMINAL)

    def names(self, *players: int) -> Line:
        return listed([Name(self._seats[player - 1])] for player in players)

    def too_many_to_name(self, players: Sequence[int]) -> bool:
        return self.short and len(players) > MOST_NAMES

    def here(self, phrase: Phrase) -> Line:
        """As it is put at this table, with its piles and its controls."""
        return for_controls([ON_ONE_PILE.get(phrase, phrase) if self.one_pile else phrase], self._controls)
