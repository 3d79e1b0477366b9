"""The faces of an ordinary pack of playing cards."""

import re

from device.decks.names import face_key
from device.games.pack import JOKER, RANKS, SUITS

__all__ = ["FACES", "JOKER", "RANKS", "SUITS", "card_named"]

FACES = tuple(f"{rank}-{suit}" for suit in SUITS for rank in RANKS)

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_SPELLINGS = {
    **{rank: rank for rank in RANKS},
    **dict(zip(_NUMBERS, RANKS[1:], strict=False)),
    "a": "ace",
    "t": "10",
    "j": "jack",
    "q": "queen",
    "k": "king",
}
_SUIT_SPELLINGS = {
    spelling: suit
    for suit, symbols in zip(SUITS, ("♠♤", "♥♡", "♦♢", "♣♧"), strict=True)
    for spelling in (suit, suit[:-1], suit[0], *symbols)
}
_CARD = re.compile(f"({'|'.join(_RANK_SPELLINGS)})-?(?:of-)?({'|'.join(_SUIT_SPELLINGS)})\ufe0f?")


def faces_of(suit: str) -> tuple[str, ...]:
    return tuple(f"{rank}-{suit}" for rank in RANKS)


def card_named(name: str) -> str | None:
    """`Queen of Hearts`, `QH` and `Q♥` are all `queen-hearts`. None if it is no playing card's name."""
    key = face_key(name)
    if re.fullmatch(r"((red|black)-)?joker(-(red|black|\d))?", key):
        return JOKER
    found = _CARD.fullmatch(key)
    return f"{_RANK_SPELLINGS[found[1]]}-{_SUIT_SPELLINGS[found[2]]}" if found else None
