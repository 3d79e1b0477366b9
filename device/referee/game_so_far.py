"""What the parts of a referee share: the time, the tracker, the verdicts, and what is to be said."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import fsum

from device.core.rulings import Outcome, Recounted, Ruling, Verdict
from device.core.time import SECOND
from device.games.rulebook import Match, Rulebook, Tempo
from device.referee.register import Given, Register
from device.tracking.counts import Place, pile
from device.tracking.odds import TEMPOS
from device.tracking.story import Belief, Story
from device.tracking.told import WON
from device.tracking.tracker import Step, Tracker
from device.tracking.ways import KnownTable, ways

Timer = tuple[int, Callable[[], object]]  # When to do something, if nothing happens first.
LONGEST_WAIT_NS = SECOND  # A verdict may belong to a round that begins up to this long after it.
RECENT = 30  # More verdicts than two rounds have.


class NotYet(Exception):  # noqa: N818
    """The answer depends on what is reported up to `until_ns`. Raised only before anything has been changed."""

    def __init__(self, until_ns: int) -> None:
        self.until_ns = until_ns


@dataclass(eq=False)
class Award(Given):
    verdict: Verdict
    anchor_ns: int = 0  # It belongs to whichever round was in progress then.
    stake: int = 0  # The same for all verdicts on the same cards, of which only one can be a win.
    closes: bool = False  # Nobody else can claim in its round, even if it is undone: they have all seen the cards.
    fitting: tuple[Match, ...] = ()  # What the winner may have meant.
    follows: bool = False  # Whichever piles are picked up belong to it.
    placed: set[int] = field(default_factory=set)  # The seats that have claimed since it closed its round.
    steps: list[Step] = field(default_factory=list)  # What the tracker has been told of it.

    @property
    def is_win(self) -> bool:
        return not self.undone and self.verdict.outcome in WON

    @property
    def is_void(self) -> bool:
        return not self.undone and self.verdict.outcome is Outcome.VOID


class GameSoFar:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook, self.setup = rulebook, rulebook.setup
        self.tracker, self.awards = Tracker(rulebook), Register[Award]()
        self.now_ns = 0
        self.active_ns = 0  # When somebody last played a card, picked one up, or was given a verdict.
        self.round = 0  # The last to have been announced.
        self.said: list[Ruling] = []
        self.stories: Belief = []
        self.cards: dict[Place, int] = {}
        self.told_ns = 0  # The time of the last step that the tracker was told of.
        self.look()
        self._told = self._dealt_and_won(self.story, self.cards)

    @property
    def story(self) -> Story:
        return self.stories[0][1]

    @property
    def table(self) -> KnownTable:
        """The likeliest."""
        return KnownTable(self.story, self.now_ns, self.verdicts)

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return tuple([self.cards[seat] for seat in self.setup.seats])

    @property
    def piles(self) -> dict[int, int]:
        return {spot: self.cards[pile(spot)] for spot in self.setup.spots}

    @property
    def closing(self) -> Award | None:
        """The verdict that last closed a round."""
        return next((award for award in reversed(self.awards.given[-RECENT:]) if award.closes), None)

    @property
    def closed_by(self) -> Award | None:
        """The same, if that round is still in progress."""
        closing = self.story.closing and self.closing
        return (
            closing if closing and self.story.closing and self.story.closing.verdict == closing.verdict.number else None
        )

    def verdicts(self, since_ns: int) -> list[Verdict]:
        found = []
        for award in reversed(self.awards.given):
            if award.verdict.at_ns < since_ns - LONGEST_WAIT_NS:
                break
            if award.anchor_ns >= since_ns and not award.undone:
                found.append(award.verdict)
        return found[::-1]

    def look(self) -> None:
        """Bring the stories up to now."""
        before = self.stories and self.story
        self.stories = self.tracker.likely(self.now_ns)
        if self.story is not before:
            self.cards = self.story.cards(self.setup.cards)

    def change(self, change: Callable[[Story], Story]) -> Step:
        """Make a change to every story, now."""
        self.tracker.add(step := Step(self.in_order(self.now_ns), lambda story: [(1, change(story))]))
        self.look()
        return step

    def in_order(self, at_ns: int) -> int:
        """This time, or later if that would put a step before what the tracker was last told."""
        self.told_ns = max(self.told_ns, at_ns)
        return self.told_ns

    def winners_without_a_slap(self) -> dict[int, tuple[float, Story]]:
        """The chance of each, and the likeliest story in which they have won."""
        found: dict[int, tuple[float, Story]] = {}
        for weight, story in self.stories:
            winners = ways(story, self.now_ns, self.rulebook.winner_without_a_slap)
            # If the next player had a card, it would probably have come by now.
            waiting = TEMPOS[Tempo.IN_TURN].still_to_come(self.now_ns - story.round.last_card_ns)
            weight /= fsum([chance if seat else chance * waiting for chance, seat, _ in winners])
            for chance, seat, _ in winners:
                if seat and not story.closing:
                    total, likeliest = found.get(seat, (0, story))
                    found[seat] = total + weight * chance * (story.takers[seat - 1] if story.takers else 1), likeliest
        return found

    def wait(self, until_ns: int) -> None:
        if self.now_ns < until_ns:
            raise NotYet(until_ns)

    def say(self, ruling: Ruling) -> None:
        self.said.append(ruling)

    def tell_counts(self, story: Story | None = None) -> tuple[int, ...]:
        """The counts, for a ruling that announces them."""
        cards = story.cards(self.setup.cards) if story else self.cards
        self._told = self._dealt_and_won(story or self.story, cards)
        return tuple(cards[seat] for seat in self.setup.seats)

    def recount(self, even_if_the_same: bool = False) -> None:
        """Announce the counts, if they are not what was last announced less the cards played since."""
        if even_if_the_same or self._dealt_and_won(self.story, self.cards) != self._told:
            self.say(Recounted(self.now_ns, self.tell_counts()))

    @staticmethod
    def _dealt_and_won(story: Story, cards: dict[Place, int]) -> list[int]:
        return [cards[seat] + played for seat, played in story.played.items()]
