"""Rulings in plain words."""

import pytest

from device.core.events import End, GiveTo, SetCounts, Undo
from device.core.rulings import Notice, Told
from device.core.time import MS
from device.wording.ruling_text import RulingText, clock, listed
from tests.device.games.go_bananas.play import Table

PAIR = "red-1 blue-1 red-3"
MUSH = "fresh-banana rotten-banana red-3"


def told(table):
    return [words for words in map(RulingText(table.setup).tell, table.wait(1600).rulings) if words]


def test_a_win_names_the_player_the_call_and_the_piles():
    assert told(Table().next_round(PAIR).claim(2, "bananas").wait(26.459).claim(3, "bananas")) == [
        "P2 wins! Go Bananas! Take piles 1 (red-1) and 2 (blue-1).",
        "P3 was 26 ms behind.",
    ]


def test_a_runner_up_is_never_said_to_be_no_time_behind():
    table = Table(tie_window_ms=0).next_round(PAIR).claim(2, "bananas").wait(0.3).claim(3, "bananas")
    assert told(table)[-1] == "P3 was less than 1 ms behind."


def test_a_tie_says_who_takes_which():
    table = Table().next_round("red-1 gator-1 red-3").enlarge(2, 4, at_the_cost_of=2)
    assert told(table.claim(3, "gator").wait(2.5).claim(1, "gator")) == [
        "The counts are corrected.",
        "P3 and P1 have tied! P3 was ahead by 2 milliseconds! Gotcha Gator! "
        "P3 takes pile 2 (gator-1). P1 takes pile 1 (red-1).",
    ]


def test_a_splat_says_who_pays():
    aside = "Splat! Put aside piles 1 (fresh-banana) and 2 (rotten-banana)."
    assert told(Table().next_round(MUSH).claim(1, "splat")) == [f"P1 wins! {aside} P2 and P3 each pay a card."]
    assert told(Table(each=1).next_round(MUSH).claim(1, "splat")) == [f"P1 wins! {aside}"]


def test_a_tied_splat_says_who_pays_whom():
    table = Table(players=5).next_round(f"{MUSH} red-1 red-2").claim(4, "splat").wait(1).claim(2, "splat")
    assert told(table)[0].endswith("P1 and P5 each pay a card to P4. P3 pays a card to P2.")


def test_a_slip_says_why_and_what_it_costs():
    table = Table(no_callout=[3]).next_round("red-1 red-2 red-3")
    assert told(table.claim(1, "gator").wait(400).slap(2).wait(400).slap(3)) == [
        "Oops, P1! No match. Put a card under pile 1.",
        "Oops, P2! No callout. Put a card under pile 2.",
        "Oops, P3! No match. Put a card under pile 3.",
    ]
    assert told(Table(each=1).next_round("red-1 red-2 red-3").slap(1)) == [
        "Oops, P1! No callout. You have no card to pay."
    ]


def test_an_early_slap():
    assert told(Table().next_round("red-1 - -").slap(1)) == ["Too early, P1! Sit this round out."]


def test_a_void_says_what_is_in_doubt_and_who_was_first():
    assert told(Table().next_round(PAIR).lose_input(500).claim(2, "bananas")) == [
        "Not sure! You decide. I missed that moment. P2 slapped first."
    ]
    assert told(Table().next_round("red-1 ? red-3").claim(2, "bananas").wait(2000).correct(GiveTo, 1)) == [
        "Not sure! You decide. I could not read a card. P2 slapped first.",
        "The table has decided. P1 wins! Take your pair.",
    ]


def test_following_the_table():
    table = Table().next_round("red-1 blue-1 blue-1").claim(1, "bananas").wait(500).take(1, 3)
    assert told(table)[-1] == "That pair counts instead. P1 wins! Go Bananas! Take piles 1 (red-1) and 3 (blue-1)."


def test_an_undo_and_one_too_many():
    assert told(Table().next_round(PAIR).claim(1, "bananas").wait(500).correct(Undo).correct(Undo))[1:] == [
        "Verdict 1 is taken back.",
        "Nothing was changed: there is no such verdict still standing.",
    ]


def test_endings():
    assert told(Table(time_limit_s=1).next_round(PAIR).wait(5000)) == ["P1, P2 and P3 share the game! Time is up."]
    assert told(Table().next_round(PAIR).correct(End).wait(1).correct(SetCounts, {1: 8, 2: 10}, {}))[-2:] == [
        "The result is taken back.",
        "P2 wins the game!",
    ]


@pytest.mark.parametrize("notice", Notice)
def test_every_notice_names_its_player(notice):
    assert RulingText(Table().setup).tell(Told(0, 2, notice)).startswith("P2")


@pytest.mark.parametrize(("ms", "shown"), [(0, "0:00.0"), (59_999, "0:59.9"), (60_000, "1:00.0"), (754_300, "12:34.3")])
def test_the_clock(ms, shown):
    assert clock(ms * MS) == shown


def test_lists():
    assert [listed("abc"[:length]) for length in (1, 2, 3)] == ["a", "a and b", "a, b and c"]
