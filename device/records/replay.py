"""Ruling a logged game again from its events alone."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import zip_longest

from device.core.events import Event
from device.core.rulings import Ruling
from device.core.setup import Setup
from device.games.first_slap import FirstSlap
from device.games.go_bananas import Referee
from device.records.store import GameName


@dataclass(frozen=True)
class Replay:
    logged: list[Ruling]
    again: list[Ruling]

    @property
    def first_difference(self) -> tuple[Ruling | None, Ruling | None] | None:
        return next((pair for pair in zip_longest(self.logged, self.again) if pair[0] != pair[1]), None)


def differing_fields(one: Ruling | None, other: Ruling | None) -> list[str]:
    """None of them, if the two are not even the same kind of ruling."""
    if one is None or type(one) is not type(other):
        return []
    return [field.name for field in fields(one) if getattr(one, field.name) != getattr(other, field.name)]


def replay(setup: Setup, lines: Sequence[Event | Ruling], name: GameName = GameName.GO_BANANAS) -> Replay:
    referee = FirstSlap(setup) if name is GameName.FIRST_SLAP else Referee(setup)
    for line in lines:
        if isinstance(line, Event):
            referee.hear(line)
    again = referee.advance(max((line.at_ns for line in lines), default=0))
    return Replay(*([line for line in its if isinstance(line, Ruling)] for its in (lines, again)))
