"""How many cards are in each place, as chances, and the likeliest way to share the whole pack out."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from math import fsum
from typing import NamedTuple

from device.tracking import odds

Place = int  # A seat's number for its draw cards, `pile(spot)`, or BOX.
BOX = 0  # Never dealt, put out of play, or not accounted for.
NEGLIGIBLE = 1e-5
DOUBT = 0.12  # A count is in doubt if it is this likely to be higher, or lower.
VAGUE = 0.5  # A variance that is more than drift would explain.
PLAUSIBLE = 0.01  # Of the likeliest count's chance.
ALL_BUT_SURE = 1 - odds.ANY_COUNT
SOME = (0, 0.5, 0.25, 0.15, 0.1)  # What a player holds who was thought to have none.


def pile(spot: int) -> Place:
    return -spot


class Count(NamedTuple):
    low: int
    chances: tuple[float, ...] = (1.0,)  # Of `low` cards, of one more, and so on.

    @property
    def likeliest(self) -> int:
        return self.low + self.chances.index(max(self.chances))

    @property
    def some(self) -> float:
        """The chance that it is not nought, which is never quite certain."""
        return ALL_BUT_SURE if self.low else min(max(1 - self.chances[0], odds.ANY_COUNT), ALL_BUT_SURE)

    @property
    def range(self) -> tuple[int, int]:
        """The fewest and the most cards that it is at all likely to be."""
        return self.low + _tail(self.chances), self.low + len(self.chances) - 1 - _tail(reversed(self.chances))

    def chance(self, cards: int) -> float:
        return self.chances[cards - self.low] if 0 <= cards - self.low < len(self.chances) else 0

    def shifted(self, cards: int) -> "Count":
        short = -(self.low + cards)
        if short <= 0:
            return Count(-short, self.chances)
        return Count(0, (fsum(self.chances[: short + 1]), *self.chances[short + 1 :]))

    def plus(self, other: "Count") -> "Count":
        return _trimmed(self.low + other.low, _sums(self.chances, other.chances))

    def given(self, some: float) -> "Count":
        """Once it is known to be this likely that there are any."""
        if self.low and some >= 1 - 10 * odds.ANY_COUNT:
            return self
        if some <= odds.ANY_COUNT:
            return NONE
        others = (*[0.0] * (self.low - 1), *self.chances) if self.low else self.chances[1:] or SOME[1:]
        scale = some / fsum(others)
        return _trimmed(0, [1 - some, *(chance * scale for chance in others)])

    def after_playing(self) -> "Count":
        """Cards stick together and payments are skipped, so each card that is played blurs the count a little."""
        had = self.given(1)
        if self.some < PLAUSIBLE:  # The count has been proved wrong, and may be by more than it allowed for.
            had = mixed([(0.6, had), (0.4, Count(1, SOME[1:]))])
        blurred = _blurred(had.chances)
        return Count(had.low - 1 + blurred.low, blurred.chances).shifted(0)


NONE = Count(0)


def mixed(counts: Iterable[tuple[float, Count]]) -> Count:
    """One of these, by their weights."""
    totals: dict[int, float] = {}
    for weight, count in counts:
        for cards, chance in enumerate(count.chances, count.low):
            totals[cards] = totals.get(cards, 0) + weight * chance
    return _trimmed(min(totals), [totals.get(cards, 0) for cards in range(min(totals), max(totals) + 1)])


def conserved(counts: dict[Place, Count], pack: int) -> dict[Place, Count]:
    """If one count is less certain than all the others together, it is better known as what they leave of the pack."""
    spreads = {place: _spread(count.chances) for place, count in counts.items()}
    vaguest = max(spreads, key=lambda place: spreads[place])
    if 2 * spreads[vaguest] < fsum(spreads.values()) + VAGUE:
        return counts
    others = reduce(Count.plus, (count for place, count in counts.items() if place != vaguest))
    rest = Count(0, others.chances[::-1]).shifted(pack - others.low - len(others.chances) + 1)
    return {**counts, vaguest: rest}


def shared_out(counts: Mapping[Place, Count], pack: int) -> dict[Place, int]:
    """The likeliest number in each place, changed as little as it takes to add up to the pack."""
    cards = {place: count.likeliest for place, count in counts.items()}
    while missing := pack - sum(cards.values()):
        step = 1 if missing > 0 else -1
        if change := _likeliest_change(counts, cards, missing) or _likeliest_change(counts, cards, step):
            cards[change[0]] += change[1]
        elif missing > 0 or cards[BOX]:
            cards[BOX] = max(0, cards[BOX] + missing)
        else:
            cards[max(cards, key=lambda place: cards[place])] -= 1
    return cards


def _likeliest_change(counts: Mapping[Place, Count], cards: Mapping[Place, int], by: int) -> tuple[Place, int] | None:
    """Nobody is put out, or brought back in, just to make the sum come right."""
    chances = {
        place: count.chance(cards[place] + by) / max(count.chances)
        for place, count in counts.items()
        if place <= BOX or min(cards[place], cards[place] + by) > 0 or count.chance(cards[place] + by) > DOUBT
    }
    place = max(chances, key=lambda its: chances[its])
    return (place, by) if chances[place] > PLAUSIBLE else None


@lru_cache(maxsize=1024)
def _spread(chances: tuple[float, ...]) -> float:
    """The variance."""
    mean = fsum([cards * chance for cards, chance in enumerate(chances)])
    return fsum([(cards - mean) * (cards - mean) * chance for cards, chance in enumerate(chances)])


def _tail(chances: Iterable[float]) -> int:
    total = 0.0
    return next(n for n, chance in enumerate(chances) if (total := total + chance) > DOUBT)


def _sums(one: tuple[float, ...], other: tuple[float, ...]) -> list[float]:
    sums = [0.0] * (len(one) + len(other) - 1)
    for n, chance in enumerate(one):
        for m, others in enumerate(other, n):
            sums[m] += chance * others
    return sums


@lru_cache(maxsize=1024)
def _blurred(chances: tuple[float, ...]) -> Count:
    if len(chances) > 1 and sorted(chances)[-2] > odds.MOST_DRIFT:
        return Count(0, chances)
    return _trimmed(-1, _sums(chances, (odds.ONE_FEWER, 1 - odds.ONE_FEWER - odds.ONE_MORE, odds.ONE_MORE)))


def _trimmed(low: int, weights: list[float]) -> Count:
    least = fsum(weights) * NEGLIGIBLE
    kept = [n for n, weight in enumerate(weights) if weight > least]
    total = fsum(weights := weights[kept[0] : kept[-1] + 1])
    return Count(low + kept[0], tuple([weight / total for weight in weights]))
