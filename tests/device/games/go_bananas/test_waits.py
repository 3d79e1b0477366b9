"""What the referee says it is waiting for, and what ends each wait."""

import pytest

from device.core.events import End, GiveTo, Pause
from device.core.rulings import Ending
from tests.device.games.go_bananas.play import Table


@pytest.mark.parametrize("cards", ["red-1 red-2 red-3", "red-1 blue-1 red-3"])
def test_an_idle_table_is_told_once_whether_or_not_a_pair_is_showing(cards):
    table = Table().flip(cards)
    assert table.wait(19_900).waits == []
    assert table.wait(100).waits == ["flip"]
    assert table.wait(60_000).waits == ["flip"]


def test_the_table_can_end_the_game_there():
    assert Table().flip("red-1 red-2 red-3").wait(21_000).correct(End).wait(1).result.ending is Ending.CALLED


def test_nothing_is_waited_for_in_a_pause():
    assert Table().next_round("red-1 red-2 red-3").correct(Pause).cover(1).wait(60_000).waits == []


def test_a_pile_that_stays_covered_is_named_and_its_owner_is_not_told_to_flip():
    table = Table().flip("red-1 - red-3").cover(2)
    assert table.wait(1900).waits == []
    assert table.wait(4000).waits == ["hidden 2"]
    assert table.said() == []


def test_an_unread_card_is_named_and_counts_once_when_it_is_turned_over():
    table = Table().next_round("red-1 ? red-3").wait(1500)
    assert table.waits == ["unread 2"]
    assert table.next_round("- blue-1 -").claim(3, "bananas").listen() == ["win 3 takes 1+2"]
    assert table.draw_cards == [9, 9, 11]


def test_but_not_after_its_round_is_closed():
    table = Table().next_round("red-1 ? blue-1").claim(2, "bananas").wait(500).take(1, 3)
    assert table.next_round("red-2 - red-3").waits == []


def test_a_stray_card_is_mentioned_only_while_one_is_missing():
    assert Table().flip("red-1 - red-3").stray().wait(2000).waits == ["stray"]
    assert Table().flip("red-1 red-2 red-3").stray().wait(2000).waits == []


def test_a_winner_is_reminded_of_piles_left_lying():
    table = Table().next_round("red-1 blue-1 red-3").claim(3, "bananas").wait(500).take(1)
    assert table.wait(7000).waits == []
    assert table.wait(500).waits == ["pickup 3"]


def test_piles_that_nobody_won_are_asked_for_back():
    table = Table().next_round("red-1 red-2 red-3").take(1, 2).wait(2000)
    assert table.waits == ["put-back"]
    table.flip("red-1 red-2 -").wait(100)
    assert (table.round, table.piles) == (1, [1, 1, 1])


def test_piles_taken_after_a_void_wait_for_a_winner():
    def void():
        return Table().next_round("red-1 ? red-3").claim(3, "bananas").wait(2000).take(1, 2)

    assert void().wait(2000).waits == ["award"]
    assert void().correct(GiveTo, 3).wait(2000).waits == []
