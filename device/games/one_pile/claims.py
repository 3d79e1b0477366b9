"""Whether a slap was right. It is judged on every pile that the players could have seen, and all must agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from device.core.events import Kind
from device.core.race import RUNNER_UP_NS
from device.core.rulings import Outcome, Reason, Slap
from device.core.time import MS
from device.games.one_pile.cards import DEEPEST, Pattern
from device.games.one_pile.stack import ANY_KIND, SPOT, Card, Stack
from device.games.slaps import Slaps
from device.games.table import Table
from device.tracking.piles import Fact, Visit
from device.tracking.timing import GRACE_NS, PATIENCE_NS

LATE_NS = 500 * MS  # A slap this soon after a winning card was covered costs nothing.
BEFORE_A_SLIP_NS = 250 * MS  # For the camera to say that a card had been coming after all.

Layers = tuple[frozenset[Kind], ...]  # What each of the top cards may be, and before them the bottom card.


@dataclass(frozen=True)
class Claim:
    slap: Slap
    outcome: Outcome
    reason: Reason
    pattern: str | None = None
    cards: tuple[Kind | None, ...] = ()


class Judge:
    def __init__(self, table: Table, stack: Stack, slaps: Slaps, patterns: Sequence[Pattern]) -> None:
        self._table, self._stack, self._slaps, self._patterns = table, stack, slaps, patterns
        self._pile = table.tracker.piles[SPOT]

    def wait_for_the_camera(self, slap: Slap, coming: Visit | None) -> None:
        """`coming` is the next visit after the slap, if it has been reported."""
        by_ns = slap.at_ns + GRACE_NS
        self._table.wait(by_ns)
        if coming is None and self._table.tracker.hidden_by(by_ns):
            self._table.wait(slap.at_ns + PATIENCE_NS)

    def weigh(self, slap: Slap, coming: Visit | None) -> Claim | None:
        """None if the slap is free. May raise NotYet."""
        table, at_ns = self._table, slap.at_ns
        cards = [] if self._stack.is_lifted else self._stack.cards
        shown_ns = self._stack.counted[-1].at_ns if cards and self._stack.counted else at_ns
        if table.tracker.lost_input(at_ns, shown_ns, at_ns):
            return Claim(slap, Outcome.VOID, Reason.INPUT_LOST)
        findings, unseen = self._findings(cards), self._unseen(at_ns, coming)
        if len(findings) > 1 and cards[-1].visit.kind is None and coming is None:
            table.wait(at_ns + PATIENCE_NS)  # It may yet be read.
        if findings == {False}:
            if unseen and True in self._findings([*cards, *unseen]):
                return Claim(slap, Outcome.VOID, Reason.MISSING_CARD)
            if not cards or self._is_late(at_ns, cards):
                return None
            if coming is None:
                table.wait(at_ns + BEFORE_A_SLIP_NS)
            return Claim(slap, Outcome.SLIP, Reason.NO_MATCH, cards=self._kinds_at(self._patterns_depth()))
        if self._may_be_covered(at_ns, coming):
            return Claim(slap, Outcome.VOID, Reason.MISSING_CARD)
        pattern = self._likeliest_pattern()
        if pattern and (findings == {True} or self._is_borne_out(cards) or self._is_seconded(slap, coming)):
            return Claim(slap, Outcome.WIN, Reason.MATCH, pattern.name, self._kinds_at(pattern.places))
        unread = any(card.seat and len(card.kinds) > 1 for card in cards[-DEEPEST:])
        return Claim(slap, Outcome.VOID, Reason.UNREAD_CARD if unread else Reason.MISSING_CARD)

    def _findings(self, cards: Sequence[Card]) -> set[bool]:
        """True if there may be something to slap, and False if there may not."""
        findings: set[bool] = set()
        for layers in _readings(cards, DEEPEST):
            for pile in product(*layers):
                findings.add(any(pattern.is_in(pile) for pattern in self._patterns))
                if len(findings) > 1:
                    return findings
        return findings

    def _unseen(self, at_ns: int, coming: Visit | None) -> list[Card]:
        """Cards that the players may have seen by then, although the camera had not."""
        unknown = Card(Visit(SPOT, Fact.UNREAD, at_ns, at_ns, at_ns, ANY_KIND), sure=False)
        if self._stack.stray_ns(at_ns + GRACE_NS) is not None or self._may_be_missed(at_ns, coming):
            return [unknown, unknown]
        if coming is None or coming.fact is Fact.TAKEN:
            return [unknown] if self._pile.hand_at(at_ns) is not None else []
        return [Card(coming, sure=True)] if coming.moved and coming.earliest_ns - GRACE_NS <= at_ns else []

    def _may_be_missed(self, at_ns: int, coming: Visit | None) -> bool:
        if coming is None or coming.fact in (Fact.PASSED, Fact.SHIFTED, Fact.TAKEN):
            return False
        missed_ns = self._stack.missed_before(coming)
        return missed_ns is not None and missed_ns <= at_ns

    def _may_be_covered(self, at_ns: int, coming: Visit | None) -> bool:
        """A hand that slaps the real pile hides it too, so a short spell of that is no doubt."""
        hand_ns = self._pile.hand_at(at_ns)
        unexplained = coming is None or coming.fact is Fact.TAKEN
        return self._may_be_missed(at_ns, coming) or (unexplained and hand_ns is not None and at_ns - hand_ns > LATE_NS)

    def _is_late(self, at_ns: int, cards: Sequence[Card]) -> bool:
        for place in range(len(cards) - 1, 0, -1):
            if at_ns - cards[place].at_ns > LATE_NS + GRACE_NS:
                break
            if True in self._findings(cards[:place]):
                return True
        return False

    def _likeliest_pattern(self) -> Pattern | None:
        """In the cards that were counted, whatever the unread ones are."""
        counted = [replace(card, sure=True) for card in self._stack.counted[:1] + self._stack.counted[1:][-DEEPEST:]]
        (layers,) = _readings(counted, DEEPEST)
        return next((it for it in self._patterns if all(map(it.is_in, product(*layers)))), None)

    def _is_borne_out(self, cards: Sequence[Card]) -> bool:
        return self._findings([replace(card, sure=card.sure or card.likely) for card in cards]) == {True}

    def _is_seconded(self, slap: Slap, coming: Visit | None) -> bool:
        """Whether another player slapped on the same card, which bears the likeliest pile out."""
        until_ns = min(slap.at_ns + RUNNER_UP_NS, coming.at_ns if coming else slap.at_ns + RUNNER_UP_NS)
        if any(it.slap.seat != slap.seat and it.slap.at_ns < until_ns for it in self._slaps.entries):
            return True
        self._table.wait(until_ns)
        return False

    def _patterns_depth(self) -> range:
        return range(min(min(pattern.places) for pattern in self._patterns), 0)

    def _kinds_at(self, places: Sequence[int]) -> tuple[Kind | None, ...]:
        counted = self._stack.counted
        return tuple(counted[place].kind for place in places if -place <= len(counted))


def _readings(cards: Sequence[Card], depth: int) -> Iterator[Layers]:
    """One for each choice of which doubtful cards are there."""
    if not cards:
        yield ()
    elif depth:
        for below in _readings(cards[:-1], depth - 1):
            yield (*below, cards[-1].kinds)
        if not cards[-1].sure:
            yield from _readings(cards[:-1], depth)
    else:
        first_sure = next((place for place, card in enumerate(cards) if card.sure), len(cards))
        yield (frozenset().union(*(card.kinds for card in cards[: first_sure + 1])),)
        if first_sure == len(cards):
            yield ()
