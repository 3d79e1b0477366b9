"""What the page can ask of the loop. Each is also the body of its route, and is answered through a future."""

from concurrent.futures import Future
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from device.core.cards import KINDS
from device.core.errors import InputError
from device.core.events import Button
from device.core.setup import MAX_CARDS, MAX_PLAYERS, MIN_PLAYERS
from device.settings.config import Config

Seat = Annotated[int, Field(ge=1, le=MAX_PLAYERS)]
Count = Annotated[int, Field(ge=0, le=MAX_CARDS)]
Number = Annotated[int, Field(ge=1, le=10**9)]


class NotNow(InputError):  # noqa: N818
    """The request makes sense, but not with the table as it is."""


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Request(Body):
    _answer: Future[dict[str, Any]] = PrivateAttr(default_factory=Future)
    _taken: bool = False

    @property
    def answer(self) -> Future[dict[str, Any]]:
        return self._answer

    def take(self) -> None:
        """Whoever takes it must answer it."""
        self._taken = True

    def grant(self, **reply: object) -> None:
        self._answer.set_result(reply)

    def refuse(self, why: str) -> None:
        self._answer.set_exception(NotNow(why))

    def grant_if(self, possible: bool, why_not: str) -> None:
        return self.grant() if possible else self.refuse(why_not)

    def refuse_unless_taken(self, why: str) -> None:
        if not self._taken:
            self.refuse(why)


class Answer(Request):
    prompt: int
    choice: str


class Reconfigure(Request):
    config: Config


class SayName(Request):
    seat: Seat


class AskToPair(Request):
    pass


class Place(Body):
    x: float = Field(gt=0, lt=1)
    y: float = Field(gt=0, lt=1)


class PlaceSpots(Request):
    spots: list[Place] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)


class ForLobby(Request):
    """One of these ends a game that is already over."""


class Start(ForLobby):
    pass


class ChooseSeats(ForLobby):
    seats: list[Seat] = Field(max_length=MAX_PLAYERS)


class Teach(ForLobby):
    deck: str


class TryButtons(ForLobby):
    pass


class KeepPictures(ForLobby):
    keep: bool


class Correct(Request):
    pass


class Undo(Correct):
    type: Literal["undo"]
    verdict: Number | None = None


class Give(Correct):
    type: Literal["give"]
    seat: Seat
    verdict: Number | None = None


class CountDrawCards(Correct):
    type: Literal["draw-cards"]
    seat: Seat
    cards: Count


class CountPile(Correct):
    type: Literal["pile"]
    spot: Seat
    cards: Count


class NameCard(Correct):
    type: Literal["name-card"]
    card: Number
    kind: str = Field(pattern=f"^({'|'.join(KINDS)})$")


class Halt(Correct):
    type: Literal["pause", "resume", "end"]


AnyCorrection = Annotated[Undo | Give | CountDrawCards | CountPile | NameCard | Halt, Field(discriminator="type")]


class NewDemoGame(Request):
    seat: Seat | None = None


class DemoPress(Request):
    button: Button
