"""The kinds of card, and which pairs of them may be claimed."""

from collections.abc import Mapping
from itertools import combinations

from device.core.events import Callout, Kind

Pair = tuple[int, int]  # Two spots, the lower first.
Tops = Mapping[int, Kind | None]  # By spot. None is a card that is there but not known.

NUMBERS = range(1, 10)
UNNUMBERED = ("wild-gator", "fresh-banana", "rotten-banana")
KINDS = (*(f"{suit}-{number}" for suit in ("red", "blue", "gator") for number in NUMBERS), *UNNUMBERED)
USUAL_DECK = {
    **{
        f"{suit}-{number}": copies for suit, copies in (("red", 5), ("blue", 5), ("gator", 2)) for number in range(1, 5)
    },
    "wild-gator": 1,
    "fresh-banana": 3,
    "rotten-banana": 3,
}
USUAL_KINDS = tuple(USUAL_DECK)

_MATCHES = {
    frozenset(("fresh-banana", "rotten-banana")): Callout.SPLAT,
    **{frozenset((f"red-{number}", f"blue-{number}")): Callout.BANANAS for number in NUMBERS},
    **{
        frozenset((gator, f"{colour}-{number}")): Callout.GATOR
        for number in NUMBERS
        for colour in ("red", "blue")
        for gator in (f"gator-{number}", "wild-gator")
    },
}
_PLAYS_IN = {call: {kind for pair, its in _MATCHES.items() if its is call for kind in pair} for call in Callout}


def callout_for(one: Kind | None, other: Kind | None) -> Callout | None:
    return _MATCHES.get(frozenset((one or "", other or "")))


def pairs_on(tops: Tops) -> dict[Pair, Callout]:
    return {(a, b): callout for a, b in combinations(sorted(tops), 2) if (callout := callout_for(tops[a], tops[b]))}


def possible_pairs(tops: Tops, callout: Callout) -> list[Pair]:
    """The pairs that would fit this callout if an unknown card turned out to be the right one."""
    useful = sorted(spot for spot, kind in tops.items() if kind is None or kind in _PLAYS_IN[callout])
    return [(a, b) for a, b in combinations(useful, 2) if tops[a] is None or tops[b] is None]
