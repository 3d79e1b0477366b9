"""What the referee says. `at_ns` is the first instant at which the inputs allowed it to be said."""

from dataclasses import dataclass
from enum import StrEnum

from device.core.events import Callout, Kind, RoomFault


class Outcome(StrEnum):
    WIN = "win"
    TIE = "tie"
    SLIP = "slip"
    EARLY = "early"
    VOID = "void"
    PLAY_ON = "play-on"  # The slap won nothing, and there is no proof that it was a slip.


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
    CHALLENGE = "challenge"  # Won without a slap, because the other player ran out of chances.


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
    slaps: tuple[Slap, ...]  # Empty if it was won without one.
    tops: dict[int, Kind | None]  # The live cards at the first slap.
    right_callout: Callout | None = None  # After a slip: the button that would have won.
    by_head_start: bool = False  # Somebody else's right slap came sooner by the clock.
    every_pile: bool = False  # It wins all the piles on the table, and not only the pair.
    pattern: str | None = None  # On a single pile: what the cards made, as a key of `Wording.patterns`,
    cards: tuple[Kind | None, ...] = ()  # and those cards, in the order in which they were laid.
    too_close: bool = False  # Another right slap was too close to call, and lost by having more cards or by lot.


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
    draw_cards: tuple[int, ...] = ()  # Each seat's tally.
    by_head_start: bool = False
    given_to: int | None = None  # By the table, afterwards.

    @property
    def seats(self) -> tuple[int, ...]:
        return (self.given_to,) if self.given_to else tuple(slap.seat for slap in self.slaps)


@dataclass(frozen=True)
class Amended:
    """This replaces the verdict of the same number."""

    at_ns: int
    verdict: Verdict | First


@dataclass(frozen=True)
class Undone:
    at_ns: int
    verdict: int
    draw_cards: tuple[int, ...]


@dataclass(frozen=True)
class Recounted:
    at_ns: int
    draw_cards: tuple[int, ...]


class Refusal(StrEnum):
    NO_SUCH_VERDICT = "no-such-verdict"  # Or it is undone already, or was given under earlier rules.
    NOT_UNDONE = "not-undone"
    ALREADY_THEIRS = "already-theirs"
    ROUND_ALREADY_WON = "round-already-won"  # By the verdict with this `number`.
    COUNT_OUT_OF_RANGE = "count-out-of-range"  # It must be from 0 to `number`.
    TOO_MANY_CARDS = "too-many-cards"  # Together they must not exceed `number`.
    NO_SUCH_PLACE = "no-such-place"  # A seat or spot that this game does not have.
    NO_SUCH_KIND = "no-such-kind"
    BARE_SPOT = "bare-spot"  # Spot `number` has no card to name.
    NO_QUESTION = "no-question"


@dataclass(frozen=True)
class Refused:
    """A correction that made no sense, and so changed nothing."""

    at_ns: int
    refusal: Refusal | None = None
    number: int | None = None
    why: str = ""  # Version 2 of the rules logged a sentence, and no `refusal`.


@dataclass(frozen=True)
class Doubted:
    """From now on, these are the seats whose count may be wrong."""

    at_ns: int
    seats: tuple[int, ...]


class Question(StrEnum):
    HAS_CARDS = "has-cards"  # Everyone who still has cards slaps.
    MOST_CARDS = "most-cards"  # They count their cards, and whoever has most slaps.


@dataclass(frozen=True)
class Asked:
    """The winner depends on a count that may be wrong. Slaps answer the question, and so does an `Answer`."""

    at_ns: int
    question: Question


@dataclass(frozen=True)
class Answered:
    """The question is closed. There are no seats if play went on, or the counts were corrected, instead."""

    at_ns: int
    seats: tuple[int, ...]


@dataclass(frozen=True)
class RoomTrouble:
    """The camera cannot see properly, so claims are void. This is said once for each spell."""

    at_ns: int
    fault: RoomFault


@dataclass(frozen=True)
class Turn:
    """In a game of turns: who lays the next card."""

    at_ns: int
    seat: int
    chances: int | None = None  # How many they have left, in a challenge.


@dataclass(frozen=True)
class RoundBegan:
    at_ns: int
    round: int


class Notice(StrEnum):
    REMINDED = "reminded"  # Their card is overdue.
    ASKED = "asked"  # They keep not flipping: have they any cards?
    SLAP_TOO = "slap-too"  # They pressed a callout, and did not slap.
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
    winners: tuple[int, ...]  # Empty if nothing was played, or the lead is in doubt.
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
    | Doubted
    | Asked
    | Answered
    | RoomTrouble
    | Turn
    | RoundBegan
    | Told
    | Waiting
    | Result
    | Reopened
)
