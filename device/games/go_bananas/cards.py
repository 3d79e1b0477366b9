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
_PARTNERS = {
    callout: {kind: {other for other in KINDS if _MATCHES.get(frozenset((kind, other))) is callout} for kind in KINDS}
    for callout in Callout
}


def callout_for(one: Kind | None, other: Kind | None) -> Callout | None:
    return _MATCHES.get(frozenset((one or "", other or "")))


def pairs_on(tops: Tops) -> dict[Pair, Callout]:
    return {(a, b): callout for a, b in combinations(sorted(tops), 2) if (callout := callout_for(tops[a], tops[b]))}


def certain_pairs(possible: Mapping[int, frozenset[Kind]]) -> dict[Pair, Callout]:
    """The pairs of spots that fit one callout, whichever of its possible kinds each shows."""
    return {
        (a, b): callout
        for a, b in combinations(sorted(possible), 2)
        if (callout := callout_for(min(possible[a]), min(possible[b])))
        and all(possible[b] <= _PARTNERS[callout].get(kind, set()) for kind in possible[a])
    }


def possible_pairs(possible: Mapping[int, frozenset[Kind]], callout: Callout) -> list[Pair]:
    """The pairs of spots that could fit this callout, given every kind that each might show."""
    partners = _PARTNERS[callout]
    return [
        (a, b)
        for a, b in combinations(sorted(possible), 2)
        if any(not partners[kind].isdisjoint(possible[b]) for kind in possible[a] & partners.keys())
    ]
