"""A line is a list of parts, so that the voice can play a clip for each, and a screen can show the same words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from device.games.catalog import GAMES
from device.wording.phrases import LEADS_INTO_A_CALLOUT, Phrase

STOP = "."  # Ends a sentence whose last part is a name, a card or a number. A part with a capital implies one.
COMMA = ","
MARKS = (COMMA, STOP, "!", "?")
KINDS = tuple(kind for game in GAMES.values() for kind in game.kinds)


class Chime(Enum):
    """The notes that open a line. They tell the table what happened before any word does."""

    WIN = auto()
    FAULT = auto()
    NOTICE = auto()
    FANFARE = auto()


@dataclass(frozen=True)
class Name:
    seat: int  # At the table.


@dataclass(frozen=True)
class Unseated:
    """Someone who has no seat, and so no colour to be called by. `Voice.prepare` them first."""

    name: str
    said_as: str | Path  # The name spelt as it sounds, or a recording of it.


Part = str | Name | Unseated | int | Chime
Line = list[Part]


def listed(items: Iterable[Line]) -> Line:
    """As in "Ada, Ben and Cy"."""
    *first, last = [*items] or [[]]
    leading: Line = [part for item in first for part in (*item, COMMA)]
    return [*leading[:-1], Phrase.AND, *last] if first else last


def in_words(text: str) -> str:
    return text.replace("-", " ") if text in KINDS else str(text)


def ends_with_mark(part: Part) -> bool:
    return isinstance(part, str) and part.endswith(MARKS)


def punctuated(parts: Iterable[Part]) -> Iterator[Part]:
    """With the full stops that capitals imply."""
    before: Part = STOP
    for part in parts:
        runs_on = not ends_with_mark(before) and before not in LEADS_INTO_A_CALLOUT
        if runs_on and isinstance(part, str) and part[0].isupper():
            yield STOP
        yield part
        before = before if isinstance(part, Chime) else part


def as_text(parts: Iterable[Part], names: Mapping[int, str]) -> str:
    """`names` are by seat."""
    text = ""
    for part in punctuated(parts):
        if isinstance(part, Name | Unseated):
            text += f" {names[part.seat] if isinstance(part, Name) else part.name}"
        elif not isinstance(part, Chime):
            text += str(part) if part in MARKS else f" {in_words(str(part))}"
    return text.removeprefix(" ")
