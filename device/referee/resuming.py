"""Carrying on with a game that was begun under other rules, without changing what its players were told."""

from collections.abc import Sequence

from device.core.events import CarriedOver, Event
from device.core.rulings import Amended, First, Recounted, RoundBegan, Ruling, Undone, Verdict
from device.games.catalog import GAMES
from device.games.setup import Setup


def carry_over(setup: Setup, past: Sequence[Event | Ruling], rules_version: int) -> CarriedOver | None:
    """The line to add to a game's log before resuming it, if the rules have changed since `rules_version`."""
    today = GAMES[setup.game].rules_version
    counted_ns, draw_cards, verdicts, round_number = 0, None, 0, 0
    for line in past:
        told = line.verdict if isinstance(line, Amended) else line
        if isinstance(told, Verdict | Undone | Recounted):
            counted_ns, draw_cards = line.at_ns, told.draw_cards
        if isinstance(line, Verdict | First):
            verdicts = line.number
        elif isinstance(line, RoundBegan):
            round_number = line.round
        elif isinstance(line, CarriedOver):
            rules_version = line.rules_version
    if rules_version == today or not past:
        return None
    return CarriedOver(max(line.at_ns for line in past) + 1, today, verdicts, round_number, counted_ns, draw_cards)
