"""What makes a claim, and which callout counts."""

import pytest

from device.core.rulings import Reason
from device.core.time import MS
from tests.device.games.go_bananas.play import Table

WIN = "win 1 takes 1+2"


@pytest.fixture
def table():
    return Table().next_round("red-1 blue-1 red-3").wait(1000)


@pytest.mark.parametrize(("gap_ms", "outcome"), [(0, WIN), (1000, WIN), (1000.000001, "slip 1")])
def test_the_callout_may_come_first_within_the_window(table, gap_ms, outcome):
    assert table.call(1, "bananas").wait(gap_ms).slap(1).listen() == [outcome]


@pytest.mark.parametrize(("gap_ms", "outcome"), [(0, WIN), (1000, WIN), (1000.000001, "slip 1")])
def test_the_slap_may_come_first_within_the_window(table, gap_ms, outcome):
    assert table.slap(1).wait(gap_ms).call(1, "bananas").listen() == [outcome]


def test_a_callout_with_no_slap_wins_nothing_and_is_told_to_slap(table):
    assert table.call(1, "bananas").call(2, "splat").listen() == ["slap-too 1", "slap-too 2"]


def test_one_seats_callout_is_no_use_to_another(table):
    assert table.call(2, "bananas").slap(1).listen() == ["slip 1", "slap-too 2"]
    assert table.verdict.reason is Reason.NO_CALLOUT


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("gator bananas", "splat", WIN),
        ("bananas gator", "bananas", "slip 1"),
        ("", "bananas gator", WIN),
        ("", "gator bananas", "slip 1"),
    ],
)
def test_the_last_callout_before_the_slap_counts_or_else_the_first_after(table, before, after, outcome):
    for callout in before.split():
        table.call(1, callout).wait(50)
    table.slap(1)
    for callout in after.split():
        table.wait(50).call(1, callout)
    assert table.listen() == [outcome]


def test_a_callout_from_the_last_round_is_not_held_against_a_claim_in_this_one():
    table = Table(callout_window_ms=5000).next_round("red-1 gator-1 red-3").claim(1, "gator").take(1, 2)
    table.next_round("red-2 blue-2 red-4").slap(1).wait(100).call(1, "bananas")
    assert table.listen() == [WIN, WIN]


def test_a_claims_time_is_its_slap_and_a_callout_still_to_come_is_waited_for(table):
    table.slap(1).wait(100).claim(2, "bananas").wait(800)
    assert table.said() == []
    assert table.call(1, "bananas").listen() == [WIN, "runner-up 2 by 100"]


def test_if_that_callout_never_comes_the_next_claim_wins(table):
    assert table.slap(1).wait(100).claim(2, "bananas").listen() == ["slip 1", "win 2 takes 1+2"]


def test_a_whole_claim_is_ruled_on_as_soon_as_the_tie_window_is_over(table):
    assert table.claim(1, "bananas").wait(9).said() == []
    assert table.wait(1).said() == [WIN]


def test_a_verdict_carries_its_evidence(table):
    slap_ns = table.now_ns
    table.slap(1).wait(120).call(1, "bananas").listen()
    (slap,) = table.verdict.slaps
    assert (slap.at_ns, slap.callout_ns, slap.reaction_ns) == (slap_ns, slap_ns + 120 * MS, 1600 * MS)
    assert table.verdict.tops == {1: "red-1", 2: "blue-1", 3: "red-3"}


def test_the_cards_are_judged_at_the_slap_and_not_at_the_callout():
    table = Table().next_round("red-1 - red-3").slap(1).wait(100).flip("- blue-1 -").wait(200).call(1, "bananas")
    assert table.listen() == ["early 1"]


def test_a_pair_that_was_live_at_the_slap_wins_though_it_is_covered_by_the_callout(table):
    assert table.slap(1).wait(100).flip("red-2 red-4 blue-3").wait(200).call(1, "bananas").listen() == [WIN]


@pytest.mark.parametrize(("ahead_ms", "outcome"), [(50, WIN), (51, "early 1")])
def test_the_player_has_the_benefit_of_the_cameras_doubt_about_when_a_card_showed(ahead_ms, outcome):
    table = Table().next_round("red-1 - red-3").cover(2).wait(200).claim(1, "bananas").wait(ahead_ms)
    assert table.show(2, "blue-1", moved=True).listen() == [outcome]


def test_a_card_already_read_stays_known_under_an_arm(table):
    assert table.cover(1, 2).wait(500).claim(1, "bananas").listen() == [WIN]


def test_an_arm_that_has_only_just_come_holds_no_verdict_up(table):
    verdict = table.cover(3).wait(90).claim(1, "bananas").wait(1000).verdict
    assert verdict.at_ns - verdict.slaps[0].at_ns == 10 * MS


def test_the_next_card_may_turn_out_to_have_been_showing_already(table):
    table.cover(3).wait(300).claim(1, "bananas").wait(100).show(3, "red-4", moved=True, since_ms=200)
    assert table.flip("red-2 red-3 -").listen() == ["early 1"]


def test_a_player_has_one_claim_a_round(table):
    table.claim(1, "gator").wait(1500).claim(1, "bananas").wait(1500).claim(1, "splat")
    assert table.listen() == ["slip 1"]
    assert table.next_round("red-2 blue-2 red-4").claim(1, "bananas").listen() == [WIN]


def test_after_a_win_presses_cost_nothing_and_other_pairs_are_dead():
    table = Table(players=4).next_round("red-1 blue-1 fresh-banana rotten-banana").claim(1, "bananas")
    table.wait(100).claim(2, "gator").slap(3).wait(1500).claim(4, "splat")
    assert table.listen() == [WIN]
    assert table.draw_cards == [11, 9, 9, 9]


def test_after_a_tie_too(table):
    assert table.claim(1, "bananas").claim(2, "bananas").wait(50).slap(3).listen() == ["tie 1 and 2 takes 1+2"]
