"""What the referee says. `at_ns` is the first instant at which the inputs allowed it to be said."""

from dataclasses import dataclass
from enum import StrEnum

from device.core.cards import Callout, Kind


class Outcome(StrEnum):
    WIN = "win"
    TIE = "tie"
    SLIP = "slip"
    EARLY = "early"
    VOID = "void"


class Reason(StrEnum):
    MATCH = "match"
    NO_MATCH = "no-match"
    NO_CALLOUT = "no-callout"
    CARDS_ARRIVING = "cards-arriving"
    UNREAD_CARD = "unread-card"
    MISSING_CARD = "missing-card"
    INPUT_LOST = "input-lost"
    TABLE_DECIDED = "table-decided"
    OTHER_PAIR_TAKEN = "other-pair-taken"


class Ending(StrEnum):
    LAST_WITH_CARDS = "last-with-cards"
    TIME_UP = "time-up"
    CALLED = "called"


@dataclass(frozen=True)
class Slap:
    """A claim as it was made: the evidence for a verdict."""

    seat: int
    at_ns: int
    head_start_ns: int
    callout: Callout | None
    callout_ns: int | None
    reaction_ns: int | None  # Since the later card of the pair showed.

    @property
    def counts_ns(self) -> int:
        return self.at_ns - self.head_start_ns


@dataclass(frozen=True)
class Verdict:
    at_ns: int
    number: int  # From 1, and for good: corrections refer to it.
    round: int
    outcome: Outcome
    reason: Reason
    seats: tuple[int, ...]  # In order of slap.
    callout: Callout | None
    spots: tuple[int, ...]  # The piles won, ascending, or the pile that a slip's card goes under.
    takers: tuple[int, ...]  # Who takes each of the piles won. Empty for Splat, whose piles leave play.
    payers: tuple[int, ...]
    draw_cards: tuple[int, ...]
    slaps: tuple[Slap, ...]
    tops: dict[int, Kind | None]  # The live cards at the first slap.


@dataclass(frozen=True)
class RunnerUp:
    at_ns: int
    verdict: int
    slap: Slap
    behind_ns: int


@dataclass(frozen=True)
class First:
    """With no camera: who slapped first, which says nothing of whether they were right. Runners-up follow."""

    at_ns: int
    number: int
    slaps: tuple[Slap, ...]  # Two if they tied.


@dataclass(frozen=True)
class Amended:
    """This replaces the verdict of the same number."""

    at_ns: int
    verdict: Verdict


@dataclass(frozen=True)
class Undone:
    at_ns: int
    verdict: int
    draw_cards: tuple[int, ...]


@dataclass(frozen=True)
class Recounted:
    at_ns: int
    draw_cards: tuple[int, ...]


@dataclass(frozen=True)
class Refused:
    """A correction that made no sense, and so changed nothing."""

    at_ns: int
    why: str


@dataclass(frozen=True)
class RoundBegan:
    at_ns: int
    round: int


class Notice(StrEnum):
    REMINDED = "reminded"  # Their card is overdue.
    ASKED = "asked"  # They keep not flipping: have they any cards?
    COOLING_OFF = "cooling-off"
    OUT = "out"
    BACK_IN = "back-in"


@dataclass(frozen=True)
class Told:
    at_ns: int
    seat: int
    notice: Notice


class Wait(StrEnum):
    FLIP = "flip"  # Nothing has happened for a long time.
    HIDDEN = "hidden"
    UNREAD = "unread"
    STRAY = "stray"
    PICKUP = "pickup"  # Won piles are still lying there.
    PUT_BACK = "put-back"  # Piles that nobody won have gone.
    AWARD = "award"  # Piles have gone after a void, and nobody has said to whom.


@dataclass(frozen=True)
class Waiting:
    """What the referee is waiting for. It never depends on whether a pair is showing."""

    at_ns: int
    wait: Wait
    seats: tuple[int, ...]  # Whose pile cannot be seen, or who has piles to pick up.


@dataclass(frozen=True)
class Result:
    at_ns: int
    winners: tuple[int, ...]
    draw_cards: tuple[int, ...]
    ending: Ending


@dataclass(frozen=True)
class Reopened:
    """The last Result is taken back."""

    at_ns: int


Ruling = (
    Verdict
    | First
    | RunnerUp
    | Amended
    | Undone
    | Recounted
    | Refused
    | RoundBegan
    | Told
    | Waiting
    | Result
    | Reopened
)
