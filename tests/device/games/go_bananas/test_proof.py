"""A fine needs proof: what stops one although every card on the piles has been read."""

import pytest

from device.sim.players import usual_setup
from tests.benchmarks.rough_play import as_events
from tests.device.games.go_bananas.play import Table


def test_a_fine_waits_for_news_of_a_flip_that_missed_the_piles():
    table = Table().next_round("red-1 red-2 red-3").wait(1800).stray("red-4", reported_ms=1100).wait(300)
    assert table.claim(2, "gator").listen() == ["play-on 2"]


def test_with_no_such_card_the_same_slap_is_fined():
    assert Table().next_round("red-1 red-2 red-3").wait(2100).claim(2, "gator").listen() == ["slip 2"]


def test_a_player_counted_out_may_have_laid_the_winning_card_beside_their_pile():
    table = Table().next_round("red-1 red-2 red-3").enlarge(1, 10, at_the_cost_of=1).wait(2000)
    table.stray("gator-4", reported_ms=1000).flip("- red-4 red-1").wait(400)
    assert "slip 2" not in table.claim(2, "gator").listen()
    assert table.verdict.payers == ()


def test_a_card_that_lies_beside_a_pile_does_not_go_with_it():
    table = Table().next_round("red-1 red-2 red-3").wait(2000).stray("gator-2").flip("- red-2 red-4").take(1)
    assert table.wait(400).claim(2, "gator").listen()[-1] == "void 2"


def test_three_players_who_make_one_claim_at_once_may_be_right_and_the_camera_wrong():
    table = Table(players=4).next_round("red-1 red-2 red-3 red-4")
    assert table.claim(1, "bananas").wait(40).claim(2, "bananas").wait(40).claim(3, "bananas").listen() == ["void 1"]


def test_three_who_make_different_claims_are_all_fined():
    table = Table(players=4).next_round("red-1 red-2 red-3 red-4")
    said = table.claim(1, "bananas").wait(40).claim(2, "gator").wait(40).claim(3, "splat").listen()
    assert said == ["slip 1", "slip 2", "slip 3"]


@pytest.mark.parametrize(
    "seed",
    [1142332, 1143109, 1112388],
    ids=["a splat on a card that may be covered", "a card still owed", "a round that may not have begun"],
)
def test_a_slap_cannot_be_the_proof_that_costs_somebody_a_card(seed):
    marks = as_events(usual_setup(2 + seed % 5), seed).marks
    assert any(mark.why == "slip" for mark in marks)
    assert not any(mark.innocents for mark in marks)
