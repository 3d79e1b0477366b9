"""Every figure that the tracker weighs with. Rates are for each second, and the rest are chances.

None comes from a counted real game: they are the simulator's assumed rates, widened to take in what video of real
tables shows. The tracker uses only the four operations of arithmetic, so a replay is the same on every processor.
"""

from bisect import bisect_right
from enum import Enum, auto
from itertools import accumulate

from device.core.time import MS, SECOND
from device.games.rulebook import Tempo

EVER_MS = 10**12


class Pace:
    """How the rate of something changes with the time since its cause."""

    def __init__(self, *steps: tuple[int, float]) -> None:
        """Each step is a rate that holds until so many milliseconds."""
        self._from_ns = [0, *(ms * MS for ms, _ in steps)]
        self._rates = [*(rate for _, rate in steps), 0]
        shares = ((ms * MS - ns) * rate / SECOND for ns, (ms, rate) in zip(self._from_ns, steps, strict=False))
        self._done = list(accumulate(shares, initial=0.0))

    def rate(self, after_ns: int) -> float:
        return self._rates[bisect_right(self._from_ns, after_ns, 1) - 1]

    def done(self, after_ns: int) -> float:
        """The chance that it has happened by then."""
        if after_ns <= 0:
            return 0
        step = bisect_right(self._from_ns, after_ns) - 1
        return self._done[step] + (after_ns - self._from_ns[step]) * self._rates[step] / SECOND

    def still_to_come(self, after_ns: int) -> float:
        return max(NEVER, 1 - self.done(after_ns))


NEVER = 0.004  # That a card which is owed does not come at all.
TEMPOS = {
    Tempo.TOGETHER: Pace((250, 3.4), (500, 0.32), (900, 0.08), (2200, 0.018), (6300, 0.0022), (EVER_MS, 0.0002)),
    Tempo.IN_TURN: Pace((300, 0.003), (450, 0.1), (1500, 0.6), (2500, 0.17), (5000, 0.05), (EVER_MS, 0.01)),
    Tempo.NEXT_ROUND: Pace((1200, 0.0005), (1600, 0.03), (EVER_MS, 0.3)),
    Tempo.AFTER_A_MISS: Pace((1000, 0), (1500, 0.05), (EVER_MS, 0.3)),
    Tempo.WHEN_READY: Pace((300, 0.003), (EVER_MS, 0.4)),
    Tempo.CANNOT_STOP: Pace((300, 0.0005), (3000, 0.1), (EVER_MS, 0.003)),
    Tempo.BY_MISTAKE: Pace((300, 0.0005), (2500, 0.03), (EVER_MS, 0.003)),
}
AFTER_A_PICKUP = 0.02  # Against a card that comes late for a round whose piles are being taken.
PLAYS_ALONE = 0.1  # Against a new round when nobody else has cards.
LATE_TOGETHER = 0.2  # That a late card comes with another late one.
TIDIES_INSTEAD = 0.05  # Against tidying a pile that is waiting for its card.
OWED = (Tempo.TOGETHER, Tempo.IN_TURN)  # It is a surprise if such a card does not come.


class Act(Enum):
    """What a hand may have done at a pile, other than play a card."""

    PASS = auto()  # Over it, or rest on it.
    TIDY = auto()
    STRAIGHTEN = auto()  # The card that was just laid.
    TUCK = auto()  # A penalty card under it.
    MEND = auto()  # Turn the top card face up, or push it on to its pile.
    TAKE_BACK = auto()  # A card that was out of turn.
    SPILL = auto()
    SPILL_ANOTHER = auto()
    GATHER = auto()  # A pile that was spilt or picked up, and put it back.
    COLLECT = auto()  # A pile that was won.
    SWAP = auto()  # Take another pile than the one that was won.
    GRAB = auto()  # Take a pile for no reason.
    DROP = auto()  # A card away from the piles, that is not in play.
    UNCOVER = auto()  # Show a card that had come unseen.
    REVEAL = auto()  # Make the camera look again at a card that it had missed.
    JUMP_THE_TURN = auto()
    NOTHING = auto()  # The camera was mistaken.


def _always(rate: float) -> Pace:
    return Pace((EVER_MS, rate))


# Each is timed from when the top card was laid, except a tuck, which is timed from its slip.
ACTS = {
    Act.PASS: _always(0.02),
    Act.TIDY: _always(0.004),
    Act.STRAIGHTEN: Pace((1100, 0.1), (1800, 0.01)),
    Act.TUCK: Pace((600, 0.01), (8000, 0.6)),
    Act.MEND: Pace((600, 0.02), (7000, 0.2), (EVER_MS, 0.03)),
    Act.TAKE_BACK: Pace((300, 0), (3000, 0.008)),
    Act.SPILL: _always(0.0002),
    Act.SPILL_ANOTHER: Pace((600, 1.5)),
    Act.GATHER: _always(0.15),
    Act.COLLECT: _always(0.4),
    Act.SWAP: _always(0.02),
    Act.GRAB: _always(0.001),
    Act.DROP: _always(0.0002),
    Act.UNCOVER: _always(10),
    Act.REVEAL: _always(0.008),
    Act.JUMP_THE_TURN: _always(0.003),
    Act.NOTHING: _always(1e-9),
}

# Cards.
UNUSUAL_KIND = 0.02  # Copies of a kind that the usual deck does not have.
FACE_DOWN = 0.0025
BACK_IF_UNREAD = {True: 0.4, False: 0.03}  # That it is face down, by whether the cards are flipped all at once,
BACK_IF_NO_KIND = 0.9  # and for a face that means nothing in the game.
OFF_ITS_PILE = 0.0025
TWIN = 0.003  # Against a new card whose face is in the pile already, in a pack that has one of each.
# The same for the top card in a pack that may have more, by whether the camera reports `laid`.
DOUBLE = {True: 0.04, False: 0.0004}
SPILT_IS_HARD, SPILT_IS_EASY = 30, 0.02  # For a spill, if its top was or was not hard to read.
ONE_FEWER, ONE_MORE = 0.0015, 0.0005  # For each card played: that its owner's count has gone out that way.
MOST_DRIFT = 0.04  # That alone makes no other count likelier than this.
ANY_COUNT = 0.0001  # That a player has cards, or none, whatever has been counted.
NO_TUCK = 0.1  # That no hand is seen to bring a penalty card,
UNPAID = {True: 0.45, False: 0.05}  # and that it was then not paid, by whether one ever has been seen.
OTHER_RULES_WRONG = 0.3  # In a count that they announced, if the story has another.

# The camera.
MISREAD, OTHER_FACE = 0.0003, 0.003  # That one card is read as two kinds, or as two faces of one kind.
UNMOVED = 0.001  # That a new card leaves the pile looking just as it did.
SUREST = 10_000  # The most that the camera's word on whether a card is new can count for,
ELSEWHERE = 30  # and what a new place counts for without that.
MISSED = 0.0004  # A card, and the hand that laid it.
AND_COVERED = 0.15  # Against that, in a game of turns: nothing else was going on, and it must be covered unseen too.
MISSED_UNDER_A_HAND = {True: 0.0003, False: 0.02}  # By whether the camera follows each card in, and so reports `laid`.
NOT_YET_REPORTED = ((350 * MS, 0.012), (1200 * MS, 0.003))  # A card with no hand seen, so long after it landed,
STILL_IN_HAND = ((350 * MS, 1.0), (1200 * MS, 0.05))  # and one whose hand was.
SLOW_HANDS = 0.05  # That a visit is long, before any has been seen.
IDLE_HANDS = 0.03  # The rate of hands that stay at a pile and bring no card.
WRONG_ARM = 0.015

# Won piles that were not seen to go before the next round. Each pair weighs their having gone, and being left.
UNDER_A_HAND, BESIDE_ONE_TAKEN, ANOTHER_TAKEN, UNTOUCHED = (1, 0.03), (0.001, 0.002), (0.002, 1), (0.005, 0.028)
PLAYS_OVER_A_WIN = 0.03  # That has only just been announced.
FIRST_TAKES_A_VOID = 0.6  # Otherwise anybody does.
SHARED_OUT = 0.5  # That piles which nobody won go to anybody, each by itself, and not all to whoever took them.

# Slaps. Each is for one player and one round.
REACTION = Pace((150, 0.005), (280, 0.2), (900, 0.95), (1300, 0.5), (2200, 0.14), (5000, 0.015), (EVER_MS, 0.001))
CLAIMS_A_MATCH = {True: 0.82, False: 0.7}  # By whether there is only one pile to watch.
WRONG_CALLOUT, SEES_THINGS, SLAPS_BLIND = 0.03, 0.012, 0.001
COPIES = 0.25  # A wrong slap that they have seen another make. Each table's slips show how often its players do,
COPIES_WORTH = 3  # and the figure above counts for as much as this many chances to.
FOOLED, ALL_MISTAKEN = 0.15, 0.0002  # Together, by a lookalike and by nothing.
NOT_PLAYING = 0.05  # Against a slap from a player who has no claim to make.
SLAPS_AGAIN = 0.05  # A rate, for a player who has just slapped.
UNKNOWN_MATCH = 0.12  # That there is one, when too many cards are unknown to list them,
MISREAD_MATCH, A_CHORUS = 0.00007, 3  # and when they have all been read, if so many players make the same claim.
SILENT_WITH_CARDS = 0.02  # When those who have cards are asked to slap.
# That play goes on, in a game that is not over.
PAUSE = Pace((3000, 0.28), (5000, 0.04), (8000, 0.018), (20_000, 0.0015))
