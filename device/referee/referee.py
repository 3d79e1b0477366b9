"""What a referee is to the rest of Slapref."""

from typing import Protocol

from device.core.events import Correction, Event, Kind
from device.core.rulings import Asked, Refused, Result, Ruling, Waiting
from device.games.catalog import GAMES
from device.games.setup import Setup
from device.referee.card_referee import CardReferee
from device.referee.first_slap import FirstSlap


class Referee(Protocol):
    """`hear` events in any order, then `advance` to a time up to which every source has reported.

    The rulings, their order and their times depend on the stamps alone, and never on how these calls were spread.
    """

    @property
    def setup(self) -> Setup: ...

    def hear(self, event: Event) -> None: ...

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        """The log's next lines: the events taken in and the rulings made, in order."""

    def foreseen_win_ns(self, heard_ns: int) -> int | None:
        """A time to which it can `advance` without the camera, and give a win. Every press up to `heard_ns` is in."""

    def check(self, correction: Correction) -> Refused | None:
        """Why this correction would be refused now, if it would. Nothing changes."""

    @property
    def begun(self) -> bool:
        """Whether a card has been played or, with no cards, a race run."""

    @property
    def draw_cards(self) -> tuple[int, ...]:
        """Each seat's score: cards in hand, or slaps won in a game without cards."""

    @property
    def piles(self) -> dict[int, int]:
        """How many cards lie on each spot."""

    @property
    def tops(self) -> dict[int, Kind | None]:
        """The top card of each spot that is not bare. None is a card that could not be read."""

    @property
    def out(self) -> frozenset[int]: ...

    @property
    def in_doubt(self) -> frozenset[int]:
        """The seats whose count may be wrong."""

    @property
    def question(self) -> Asked | None:
        """The question that is waiting for an answer."""

    @property
    def waiting(self) -> Waiting | None:
        """The last thing that it said it was waiting for, of those that have not yet been seen to."""

    @property
    def result(self) -> Result | None: ...

    @property
    def paused(self) -> bool: ...

    @property
    def limit_ns(self) -> int | None:
        """When time is up, once the first card has started the clock."""


def referee_for(setup: Setup) -> Referee:
    game = GAMES[setup.game]
    return CardReferee(game, game.rulebook(setup)) if game.rulebook else FirstSlap(setup)
