"""Puts a question to the rulebook once for each way that a story's unknown cards and counts could turn out."""

from collections.abc import Callable, Hashable, Sequence
from math import fsum
from operator import itemgetter
from typing import Any, TypeVar

from device.core.events import Kind
from device.core.rulings import Verdict
from device.tracking.story import Lie, Story

MOST_WAYS = 20  # Of the unknown cards. Any more are shown to the rulebook as blanks.
UNLIKELY = 2e-4
_CHANCE, _SHARE = itemgetter(0), itemgetter(1)

Answer = TypeVar("Answer", bound=Hashable)
Unknown = int | tuple[int, int]  # Whether a seat has cards, or the card at a spot and a height.
Options = Sequence[tuple[Any, float]]
Verdicts = Callable[[int], list[Verdict]]


def _no_verdicts(_: int) -> list[Verdict]:
    return []


class KnownTable:
    """A rulebook's `Table`. It settles each unknown when it is first asked about, and notes the other options."""

    def __init__(self, story: Story, now_ns: int, verdicts: Verdicts = _no_verdicts, most: int = MOST_WAYS) -> None:
        self.story, self.now_ns, self.verdicts = story, now_ns, verdicts
        self.round, self.order = story.round, story.order
        self.chance = 1.0
        self.settled: dict[Unknown, Any] = {}
        self.others: list[tuple[float, dict[Unknown, Any]]] = []
        self.options: dict[Unknown, Options] = {}
        self.blanks = False  # Whether the rulebook was shown any,
        self.guesses = False  # or a card that is off its pile or is known only from what the players did.
        self._ways, self._most = 1, most

    def height(self, spot: int) -> int:
        pile = self.story.piles[spot]
        return 0 if pile.lifted else len(pile.cards)

    def card(self, spot: int, place: int = -1) -> Kind | None:
        cards, lifted, _, _ = self.story.piles[spot]
        if lifted or not -len(cards) <= place < len(cards):
            self.blanks |= lifted and spot in self.round.spots  # Its card may have stayed behind, beside the pile.
            return None
        card = cards[place]
        if card.guessed or card.lie is Lie.ASTRAY:
            self.guesses = True
        if len(card.chances) == 1:
            return card.chances[0][0] or None
        if (unknown := (spot, place % len(cards))) not in self.options:
            if self._ways * len(card.chances) > self._most:
                self.blanks = True
                return None
            self._ways *= len(card.chances)
        return self._settle(unknown, card.chances) or None

    def laid_ns(self, spot: int, place: int = -1) -> int:
        return self.story.piles[spot].cards[place].at_ns

    def has_cards(self, seat: int) -> bool:
        if (count := self.story.counts[seat]).low:
            return True
        some = count.some
        if not UNLIKELY < some < 1 - UNLIKELY:
            return some > 0.5
        return bool(self._settle(seat, ((True, some), (False, 1 - some))))

    def _settle(self, unknown: Unknown, options: Options) -> Any:
        self.options[unknown] = options
        if unknown not in self.settled:
            (value, chance), *others = sorted(options, key=_SHARE, reverse=True)
            self.others += [(self.chance * share, {**self.settled, unknown: other}) for other, share in others]
            self.settled[unknown] = value
            self.chance *= chance
        return self.settled[unknown]


Way = tuple[float, Answer, KnownTable]


def ways(
    story: Story,
    now_ns: int,
    ask: Callable[[KnownTable], Answer],
    verdicts: Verdicts = _no_verdicts,
    most: int = MOST_WAYS,
) -> list[Way[Answer]]:
    """Each with its chance. The likeliest is first."""
    found: list[Way[Answer]] = []
    waiting: list[tuple[float, dict[Unknown, Any]]] = [(1, {})]
    while waiting and len(found) < 2 * most + 2:
        table = KnownTable(story, now_ns, verdicts, most)
        table.chance, table.settled = waiting.pop(0)
        answer = ask(table)
        found.append((table.chance, answer, table))
        if table.others:
            waiting += [other for other in table.others if other[0] > UNLIKELY / 2]
            waiting.sort(key=_CHANCE, reverse=True)
    return found


def by_answer(story: Story, found: Sequence[Way[Answer]]) -> list[tuple[float, Answer, Story]]:
    """One story for each answer, in which the unknowns are narrowed to what gives that answer."""
    if len(found) == 1:
        return [(found[0][0], found[0][1], story)]
    groups: dict[Answer, list[tuple[float, KnownTable]]] = {}
    for weight, answer, table in found:
        groups.setdefault(answer, []).append((weight, table))
    totals = {answer: fsum(weight for weight, _ in group) for answer, group in groups.items()}
    return [(total, answer, _narrowed(story, groups[answer], total)) for answer, total in totals.items() if total]


def _narrowed(story: Story, group: Sequence[tuple[float, KnownTable]], total: float) -> Story:
    for unknown, options in {key: its for _, table in group for key, its in table.options.items()}.items():
        chances = {value: 0.0 for value, _ in options}
        for weight, table in group:
            for value, share in ((table.settled[unknown], 1),) if unknown in table.settled else options:
                chances[value] += weight * share / total
        if isinstance(unknown, int):
            story = story.with_count(unknown, story.counts[unknown].given(min(1, chances[True])))
        else:
            spot, height = unknown
            possible = tuple((kind, chance) for kind, chance in chances.items() if chance)
            card = story.piles[spot].cards[height]
            story = story.with_top(spot, card._replace(chances=possible, guessed=True), height)
    return story
