"""One account of the game so far. It is never changed: each thing that happens makes another."""

from collections.abc import Hashable, Sequence
from enum import Enum, auto
from math import fsum
from typing import Any, NamedTuple

from device.core.events import Kind
from device.core.time import MS
from device.games.rulebook import Round, Rulebook
from device.tracking.counts import BOX, NONE, Count, Place, mixed, pile, shared_out
from device.tracking.evidence import Chances

SAME_MOMENT_NS = 400 * MS
SURE_OF_THE_TAKER = 0.95
WORTH_BLENDING = 0.004  # Of the heavier story's weight. Less is within the drift that every count has anyway.


class Lie(Enum):
    PLAIN = auto()
    UNSEEN = auto()  # The camera has not shown it.
    ASTRAY = auto()  # Off its pile.
    SPILT = auto()


class Card(NamedTuple):
    chances: Chances
    at_ns: int
    lie: Lie = Lie.PLAIN
    face: str | None = None
    read_as: Chances = ()  # If the table has overruled the camera.
    played: tuple[int, Hashable] | None = None  # In a game of turns: by which seat, and the order of play before.
    guessed: bool = False  # Its chances have been narrowed by what the players did, and not by reading it.

    @property
    def kind(self) -> Kind | None:
        """If it has been read."""
        return self.chances[0][0] if len(self.chances) == 1 and not self.guessed else None


class Standing(Enum):
    WON = auto()
    LEFT = auto()  # It was left lying, and is in play again. It is still the winner's if they take it in this round.
    UNDONE = auto()


class Prize(NamedTuple):
    """A pile that has been won. Its cards move when the round ends, but the players are told of them at once."""

    verdict: int
    place: Place
    cards: int  # When it was won.
    told_ns: int
    standing: Standing = Standing.WON


class Pile(NamedTuple):
    cards: tuple[Card, ...] = ()  # From the bottom.
    lifted: bool = False  # It is off the table, and may yet come back.
    prize: Prize | None = None
    fined: tuple[tuple[int, int], ...] = ()  # The seats whose penalty cards are still to go under it, and since when.


class Closing(NamedTuple):
    """The verdict that ended a round's claims."""

    verdict: int
    winner: int | None
    keeps_piles: bool = True
    first: int | None = None  # To slap, if it was void.


class Move(NamedTuple):
    """Cards that a verdict has moved, kept so that it can be taken back."""

    verdict: int
    source: Place
    place: Place
    cards: int


class Story(NamedTuple):
    round: Round
    order: Hashable
    piles: dict[int, Pile]
    counts: dict[Place, Count]
    played: dict[int, int]  # How many cards, by seat.
    closing: Closing | None = None
    takers: tuple[float, ...] = ()  # The chance that each seat has the lifted piles that are nobody's prize.
    swept: bool = False  # Nobody had a right to them.
    tucks: bool = False  # A penalty card has been seen to go under a pile.
    moves: tuple[Move, ...] = ()
    answer: Any = None  # To the question that is being asked of every story,
    asked: "Story | None" = None  # the story as it was then,
    next_round: tuple[int, int] | None = None  # and when the hand and the first card of the round after came.

    def top_ns(self, spot: int) -> int:
        """When its top card was laid, or 0 if it has none."""
        return self.piles[spot].cards[-1].at_ns if self.piles[spot].cards else 0

    def with_pile(self, spot: int, changed: Pile) -> "Story":
        return self._replace(piles={**self.piles, spot: changed})

    def with_top(self, spot: int, card: Card, place: int = -1) -> "Story":
        cards = list(self.piles[spot].cards)
        cards[place] = card
        return self.with_pile(spot, self.piles[spot]._replace(cards=tuple(cards)))

    def with_count(self, place: Place, count: Count) -> "Story":
        return self if count is self.counts[place] else self._replace(counts={**self.counts, place: count})

    def moved(self, source: Place, target: Place, cards: int) -> "Story":
        counts = {**self.counts, source: self.counts[source].shifted(-cards)}
        return self._replace(counts={**counts, target: counts[target].shifted(cards)})

    def key(self, depth: int) -> Hashable:
        """Stories with the same key will see the future in the same way, so they can be merged."""
        this, piles = self.round, list[Hashable]()
        for cards, lifted, prize, fined in self.piles.values():
            piles.append(
                (
                    lifted,
                    prize and (prize.place, prize.standing),
                    fined,
                    *[(card.chances, card.lie) for card in cards[-depth:]],
                )
            )
        seen = this.interrupted, self.closing, self.takers, self.answer, self.next_round is None
        return this.began_ns // SAME_MOMENT_NS, tuple(sorted(this.spots)), self.order, seen, *piles

    def as_told(self) -> dict[Place, Count]:
        """The counts, with the piles that have been won already given to their winners."""
        counts = self.counts
        for spot, (_, lifted, prize, _) in self.piles.items():
            if prize is None and lifted:
                prize = self._taken_after_a_void()
            if prize is None or prize.standing is Standing.UNDONE or (prize.standing is Standing.LEFT and not lifted):
                continue
            place, cards = pile(spot), counts[pile(spot)]
            if lifted or cards.likeliest <= prize.cards:
                counts = {**counts, place: NONE, prize.place: counts[prize.place].plus(cards)}
            else:
                given = counts[prize.place].shifted(prize.cards)
                counts = {**counts, place: cards.shifted(-prize.cards), prize.place: given}
        return counts

    def _taken_after_a_void(self) -> Prize | None:
        surest = max(self.takers, default=0)
        void = self.closing and not self.closing.winner and self.closing.keeps_piles
        if self.closing and void and not self.swept and surest > SURE_OF_THE_TAKER:
            return Prize(self.closing.verdict, self.takers.index(surest) + 1, 0, 0)
        return None

    def cards(self, pack: int) -> dict[Place, int]:
        return shared_out(self.as_told(), pack)


Belief = list[tuple[float, Story]]  # Each with its weight.


def dealt(rulebook: Rulebook) -> Story:
    setup, hands = rulebook.setup, rulebook.deal()
    counts = {BOX: Count(setup.cards - sum(hands))} | {seat: Count(cards) for seat, cards in enumerate(hands, 1)}
    counts |= {pile(spot): NONE for spot in setup.spots}
    piles = dict.fromkeys(setup.spots, Pile())
    return Story(Round(), rulebook.first_order, piles, counts, dict.fromkeys(setup.seats, 0))


def merged(alike: Sequence[tuple[float, Story]]) -> tuple[float, Story]:
    """The heaviest, with the weight of them all and a blend of their counts."""
    if len(alike) == 1:
        return alike[0]
    heaviest, story = max(alike, key=lambda weighed: weighed[0])
    worth = [(weight, other.counts) for weight, other in alike if weight > heaviest * WORTH_BLENDING]
    if len(worth) > 1:
        story = story._replace(counts=blended(worth))
    return fsum(weight for weight, _ in alike), story


def blended(weighed: Sequence[tuple[float, dict[Place, Count]]]) -> dict[Place, Count]:
    return {
        place: count
        if all(counts[place] == count for _, counts in weighed)
        else mixed((weight, counts[place]) for weight, counts in weighed)
        for place, count in weighed[0][1].items()
    }
