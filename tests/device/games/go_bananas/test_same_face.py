"""A visit that leaves the same face showing: a flip, or only a hand?"""

import pytest

from tests.device.games.go_bananas.play import Table


@pytest.fixture
def table():
    return Table().next_round("red-1 red-2 red-3").wait(2000)


def test_a_face_on_the_same_face_is_a_flip_and_is_live(table):
    table.flip("blue-3 blue-4 red-3").wait(600).claim(2, "bananas")
    assert table.listen() == ["win 2 takes 1+3"]
    assert table.draw_cards == [8, 12, 8]


@pytest.mark.parametrize("gap_ms", [0, 500, 750])
def test_it_may_come_before_the_others(table, gap_ms):
    table.flip("- - red-3").wait(gap_ms).flip("blue-1 blue-2 -").wait(3000)
    assert (table.round, table.piles) == (2, [2, 2, 2])


@pytest.mark.parametrize("gap_ms", [0, 500, 1250])
def test_it_may_come_after_the_others(table, gap_ms):
    table.flip("blue-1 blue-2 -").wait(gap_ms).flip("- - red-3").wait(3000)
    assert (table.round, table.piles) == (2, [2, 2, 2])


def test_one_that_shifts_nothing_is_counted_once_no_other_card_has_come(table):
    assert table.flip("blue-1 blue-2 -").pass_over(3).wait(3000).piles == [2, 2, 1]
    assert (table.next_round("red-1 red-2 red-4").piles, table.in_doubt) == ([3, 3, 3], [3])


@pytest.mark.parametrize(("laid", "cards"), [(0.999, 3), (0.001, 2)])
def test_if_it_leads_the_others_by_over_a_second_the_camera_decides(table, laid, cards):
    table.cover(3).wait(200).show(3, moved=True, laid=laid).wait(1250).flip("blue-1 blue-2 -")
    assert table.next_round("red-1 red-2 red-4").piles == [3, 3, cards]


def test_a_visit_long_before_the_flip_is_none(table):
    table.square(3).wait(2400).flip("blue-1 blue-2 -")
    assert table.wait(4000).said() == ["reminded 3"]
    assert table.piles == [2, 2, 1]


def test_a_late_visit_was_a_flip_if_a_claim_needs_it(table):
    table.flip("blue-3 blue-2 -").wait(2000).square(3).wait(2000).claim(1, "bananas")
    assert table.listen() == ["win 1 takes 1+3"]
    assert (table.piles, table.draw_cards) == ([0, 2, 0], [12, 8, 8])


@pytest.mark.parametrize("hand", [Table.square, Table.pass_over])
def test_a_hand_on_one_pile_between_rounds_is_no_flip(table, hand):
    hand(table, 2).wait(3000)
    assert (table.round, table.piles) == (1, [1, 1, 1])


@pytest.mark.parametrize("hand", [Table.square, Table.pass_over])
def test_a_hand_on_a_card_that_has_just_landed_is_no_second_flip(table, hand):
    hand(table.flip("blue-1 blue-2 blue-3").wait(300), 2).wait(3000)
    assert (table.round, table.piles) == (2, [2, 2, 2])


def test_tucking_a_penalty_card_is_no_flip_even_just_before_one(table):
    table.claim(2, "gator").wait(1500).tuck(2).wait(500).flip("blue-1 blue-2 blue-3").wait(3000)
    assert (table.round, table.piles, table.draw_cards) == (2, [2, 3, 2], [8, 7, 8])


def test_everyone_tucking_at_once_is_no_flip(table):
    table.claim(1, "gator").claim(2, "splat").claim(3, "gator").wait(1500).tuck(1).tuck(2).tuck(3).wait(3000)
    assert (table.round, table.piles) == (1, [2, 2, 2])


@pytest.mark.parametrize("card", ["blue-3", "red-3"])
def test_squaring_a_pile_just_before_flipping_on_it_is_one_card(table, card):
    table.square(3).wait(700).flip(f"blue-1 blue-2 {card}").wait(3000)
    assert (table.round, table.piles) == (2, [2, 2, 2])


def test_a_repeated_face_that_led_the_flip_is_not_disowned_for_a_hand_long_after(table):
    table.flip("- - red-3").wait(200).flip("blue-3 blue-2 -").wait(500).claim(2, "bananas").wait(800).square(3)
    assert table.listen() == ["win 2 takes 1+3"]


def test_an_arm_crossing_a_pile_does_not_make_its_stale_top_live(table):
    table.flip("blue-3 blue-2 -").pass_over(3).wait(300).claim(1, "bananas").wait(100).flip("- - red-4")
    assert table.listen() == ["early 1"]
    assert table.piles == [2, 2, 2]


def test_a_real_card_just_after_a_presumed_one_replaces_it(table):
    table.flip("blue-1 blue-2 -").square(3).wait(300).flip("- - gator-1").wait(600).claim(1, "gator")
    assert table.listen() == ["win 1 takes 1+3"]
    assert (table.round, table.draw_cards) == (2, [12, 8, 8])


def test_when_every_spot_repeats_its_face_hands_on_them_all_together_are_a_flip(table):
    table.flip("red-1 red-2 red-3").wait(600)
    assert (table.round, table.piles) == (2, [2, 2, 2])


def test_hands_on_them_one_at_a_time_are_not(table):
    table.square(1).wait(1000).square(2).wait(1000).square(3).wait(2000)
    assert (table.round, table.piles) == (1, [1, 1, 1])


def test_nor_is_an_arm_across_them_all(table):
    assert table.pass_over(1, 2, 3).wait(2000).round == 1


def test_a_slap_after_a_repeated_face_has_begun_the_flip_is_judged_in_the_new_round():
    table = Table().next_round("red-1 blue-1 red-3").wait(2000)
    table.cover(3).wait(200).show(3, moved=True, laid=0.999).wait(100).claim(1, "bananas").flip("red-2 red-4 -")
    assert table.listen() == ["early 1"]
    assert (table.round, table.verdict.round, table.piles) == (2, 2, [2, 2, 2])


def test_an_early_slap_does_not_turn_a_squared_pile_into_a_flip(table):
    table.square(3).wait(1100).cover(1, 2, 3).wait(100).claim(1, "gator").wait(100).show(1, "blue-1", moved=True)
    table.wait(100).show(2, "blue-2", moved=True).show(3, "blue-3", moved=True)
    assert table.listen() == ["early 1"]
    assert (table.round, table.piles) == (2, [2, 2, 2])


def test_nor_does_a_late_card(table):
    table.flip("blue-1 red-1 -").wait(1000).square(1).wait(100).claim(2, "bananas").wait(100).flip("- - red-4")
    assert table.listen() == ["win 2 takes 1+2"]
    assert table.round == 2
