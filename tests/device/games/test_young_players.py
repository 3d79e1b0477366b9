"""A player for whom one button is enough, one who forgets to slap, and one who is slow."""

from dataclasses import replace

import pytest

from device.core.events import Button, Pause, Press
from device.core.rulings import First, Notice, Told
from device.core.time import MS
from device.games.catalog import BUTTONS_ONLY
from device.games.setup import Player
from device.referee.referee import referee_for
from tests.device.games.go_bananas.play import Table
from tests.device.games.one_pile.play import Play

PAIR, NO_PAIR = "red-1 blue-1 red-3", "red-2 red-4 blue-3"


@pytest.mark.parametrize("button", Button)
def test_any_one_button_is_a_claim_timed_from_its_press(button):
    table = Table(no_callout=[3]).next_round(PAIR)
    pressed_ns = table.now_ns
    assert table.call(3, button).wait(40).claim(1, "bananas").listen() == ["win 3 takes 1+2", "runner-up 1 by 40"]
    assert table.verdict.slaps[0].at_ns == pressed_ns


def test_a_picture_alone_is_a_slip_when_there_is_no_pair():
    assert Table(no_callout=[3]).next_round(NO_PAIR).call(3, "gator").listen() == ["slip 3"]


@pytest.mark.parametrize("buttons", [("slap", "gator"), ("gator", "slap")])
def test_a_second_button_that_is_found_late_is_no_second_claim(buttons):
    table = Table(no_callout=[3], by_the_book=True).next_round(NO_PAIR)
    assert table.call(3, buttons[0]).wait(1150).call(3, buttons[1]).listen() == ["slip 3"]


def test_whoever_presses_only_a_callout_is_told_to_slap_but_not_nagged():
    table = Table().next_round(PAIR)
    assert table.call(3, "bananas").wait(1200).call(3, "bananas").listen() == ["slap-too 3"]
    assert table.next_round(NO_PAIR).wait(8000).next_round(PAIR).call(3, "bananas").listen() == ["slap-too 3"]


def test_nobody_is_told_to_slap_who_did_or_who_is_not_playing():
    assert Table().next_round(PAIR).call(3, "bananas").wait(900).slap(3).listen() == ["win 3 takes 1+2"]
    assert Table().next_round(PAIR).slap(3).wait(1150).call(3, "bananas").listen() == ["slip 3"]
    assert Table().next_round(PAIR).correct(Pause).call(3, "bananas").listen() == []
    assert Table().wait(500).call(3, "bananas").listen() == []


@pytest.mark.parametrize(
    ("before", "head_start_ms", "after_ms", "said"),
    [
        (PAIR, 1000, 400, []),
        (PAIR, 1000, 1300, ["slip 3"]),
        (PAIR, 0, 400, ["slip 3"]),
        ("red-1 red-2 red-3", 1000, 400, ["slip 3"]),
    ],
)
def test_a_slow_right_slap_is_not_fined_for_the_cards_that_beat_it(before, head_start_ms, after_ms, said):
    table = Table(no_callout=[3], head_starts={3: head_start_ms}).next_round(before).wait(1400).flip(NO_PAIR)
    assert table.wait(after_ms).slap(3).wait(1500).listen() == said


def test_on_one_pile_too():
    play = Play("slapjack", head_starts_ms=[0, 0, 1000])
    players = play.referee.setup.players
    play.referee = referee_for(replace(play.referee.setup, players=(*players[:2], Player("Cy", 1000, False))))
    play.lay("5", "jack", "7").hear(Press(3400 * MS, 3, Button.GATOR)).wait(3000)
    assert play.verdicts == []
    play.lay("jack").hear(Press((play.now_ms + 900) * MS, 3, Button.GATOR)).wait(3000)
    assert play.verdicts == [("win", 3)]


def buttons_only(*presses):
    referee = referee_for(BUTTONS_ONLY.setup([Player("Ada"), Player("Ben", needs_callout=False)]))
    for at_ms, seat, button in presses:
        referee.hear(Press(at_ms * MS, seat, Button(button)))
    return referee.advance(60_000 * MS)


def test_with_buttons_only_too():
    lines = buttons_only((100, 1, "gator"), (200, 2, "gator"))
    assert [line.seats for line in lines if isinstance(line, First)] == [(2,)]
    assert [(line.seat, line.notice) for line in lines if isinstance(line, Told)] == [(1, Notice.SLAP_TOO)]


@pytest.mark.parametrize("every_ms", [150, 700, 1900])
def test_a_masher_scores_once_and_then_not_until_they_rest(every_ms):
    mashing = [(at_ms, 1, "slap") for at_ms in range(100, 20_000, every_ms)]
    lines = buttons_only(*mashing, (9000, 2, "slap"), (25_000, 1, "slap"))
    assert [line.seats for line in lines if isinstance(line, First)] == [(1,), (2,), (1,)]
