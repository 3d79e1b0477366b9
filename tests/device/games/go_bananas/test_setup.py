"""The deal, and what the referee refuses to be set up with or told."""

import pytest

from device.core.events import Button, Hidden, Press
from device.games.go_bananas.game import GO_BANANAS
from device.games.house_rules import HouseRules
from device.games.setup import Player, Setup
from device.referee.referee import referee_for
from device.sim.players import usual_setup

ANN = Player("Ann")


@pytest.mark.parametrize(("players", "each", "spare"), [(2, 27, 1), (3, 18, 1), (4, 13, 3), (5, 11, 0), (6, 9, 1)])
def test_cards_are_dealt_equally_and_the_rest_go_back_in_the_box(players, each, spare):
    dealt = referee_for(usual_setup(players)).draw_cards
    assert (dealt, 55 - sum(dealt)) == ((each,) * players, spare)


def test_a_deck_may_have_any_count_of_cards():
    assert referee_for(Setup((ANN,) * 3, (1, 2, 3), cards=100)).draw_cards == (33, 33, 33)


def test_the_defaults():
    assert [getattr(HouseRules(), rule) for rule in GO_BANANAS.house_rules] == [10, 1000, None, *[False] * 4]
    assert (ANN.head_start_ms, ANN.needs_callout) == (0, True)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Setup((ANN,), (1,)), "number of players"),
        (lambda: Setup((ANN,) * 7, tuple(range(1, 8))), "number of players"),
        (lambda: GO_BANANAS.setup((ANN,) * 2, spot_seats=(1, 2)), "seats .1, 1, 2, 2."),
        (lambda: GO_BANANAS.setup((ANN,) * 3, spot_seats=(1, 1, 2, 3)), "seats .1, 2, 3."),
        (lambda: Setup((ANN,) * 3, (1, 2, 3), cards=2), "cards"),
        (lambda: HouseRules(tie_window_ms=-1), "tie_window_ms"),
        (lambda: HouseRules(tie_window_ms=201), "tie_window_ms"),
        (lambda: HouseRules(callout_window_ms=0), "callout_window_ms"),
        (lambda: HouseRules(time_limit_s=0), "time_limit_s"),
        (lambda: Player("Ann", head_start_ms=-1), "head_start_ms"),
        (lambda: Player(" "), "name"),
    ],
)
def test_a_setup_that_makes_no_sense_is_refused(make, complaint):
    with pytest.raises(ValueError, match=complaint):
        make()


@pytest.mark.parametrize("event", [Press(1, 4, Button.SLAP), Hidden(1, 0)])
def test_an_event_from_a_seat_or_spot_that_is_not_there_is_refused(event):
    with pytest.raises(ValueError, match="does not have"):
        referee_for(usual_setup(3)).hear(event)


def test_an_event_from_a_time_already_ruled_on_is_refused():
    referee = referee_for(usual_setup(3))
    referee.advance(100)
    with pytest.raises(ValueError, match="came after"):
        referee.hear(Press(100, 1, Button.SLAP))
