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

_MATCHES: dict[tuple[Kind | None, Kind | None], Callout] = {
    ("fresh-banana", "rotten-banana"): Callout.SPLAT,
    **{(f"red-{number}", f"blue-{number}"): Callout.BANANAS for number in NUMBERS},
    **{
        (gator, f"{colour}-{number}"): Callout.GATOR
        for number in NUMBERS
        for colour in ("red", "blue")
        for gator in (f"gator-{number}", "wild-gator")
    },
}
_MATCHES |= {(other, one): callout for (one, other), callout in _MATCHES.items()}


def pairs_on(tops: Tops) -> dict[Pair, Callout]:
    return {(a, b): callout for a, b in combinations(sorted(tops), 2) if (callout := _MATCHES.get((tops[a], tops[b])))}
