"""A game that was begun under older rules goes on from what its players were told."""

from dataclasses import replace

from device.core.events import Event, Undo
from device.core.rulings import Outcome, Refused, Verdict
from device.core.time import SECOND
from device.games.catalog import DEFAULT_GAME
from device.referee.referee import referee_for
from device.referee.resuming import carry_over
from tests.device.games.go_bananas.play import Table


def logged_as_a_slip():
    """Today's rules give this claim the piles. The log says that it cost a card."""
    table = Table().next_round("red-1 blue-1 red-3").claim(1, "bananas").wait(1000)
    told = {"outcome": Outcome.SLIP, "draw_cards": (8, 9, 9)}
    return table.setup, [replace(line, **told) if isinstance(line, Verdict) else line for line in table.log]


def test_nothing_is_added_if_the_rules_are_the_same_or_it_has_been_carried_over_already():
    setup, past = logged_as_a_slip()
    assert carry_over(setup, past, DEFAULT_GAME.rules_version) is None
    assert carry_over(setup, [*past, carry_over(setup, past, 1)], 1) is None


def test_the_counts_that_were_announced_stand_and_old_verdicts_are_not_ruled_again():
    setup, past = logged_as_a_slip()
    referee, carried = referee_for(setup), carry_over(setup, past, 1)
    for event in [*(line for line in past if isinstance(line, Event)), carried, Undo(carried.at_ns + SECOND, 1)]:
        referee.hear(event)
    assert isinstance(referee.advance(carried.at_ns + SECOND)[-1], Refused)
    assert (referee.draw_cards, referee.in_doubt) == ((8, 9, 9), {1})
