"""Slaps that come too close together, or too close to a correction, to be ruled on simply."""

from dataclasses import replace

import pytest

from device.core.events import Button, End, Press, Redo, SetCounts, Undo
from device.core.rulings import Answered, Asked, Refusal, Refused, RunnerUp, Verdict
from device.core.time import MS, SECOND
from device.games.catalog import BUTTONS_ONLY
from device.games.setup import Player
from device.referee.referee import referee_for
from device.wording.ruling_text import RulingText
from tests.device.games.counts import set_draw_cards
from tests.device.games.go_bananas.play import Table
from tests.device.games.one_pile.play import Play


@pytest.mark.parametrize(("gap_ms", "winner", "too_close"), [(4, 1, True), (18, 1, True), (19, 2, False)])
def test_slaps_that_the_buttons_cannot_tell_apart_go_to_the_player_with_fewer_cards(gap_ms, winner, too_close):
    play = Play("slapjack", players=2)
    play.referee = referee_for(replace(play.referee.setup, resolution_ms=18))
    (verdict,) = play.lay("jack").slap(2, 1, apart=gap_ms).wait().said(Verdict)
    assert (verdict.seats, verdict.too_close) == ((winner,), too_close)
    assert ("Too close to call." in RulingText(play.referee.setup).tell(verdict)) == too_close


def test_of_three_claims_with_one_stamp_none_is_said_to_be_behind():
    table = Table().next_round("red-1 blue-1 red-3").claim(1, "bananas").claim(2, "bananas").claim(3, "bananas")
    verdict, third = (line for line in table.wait(100).rulings if isinstance(line, Verdict | RunnerUp))
    assert verdict.too_close
    assert RulingText(table.setup).tell(third).endswith("was just as quick.")


def test_ending_the_game_waits_for_the_callout_of_a_slap_that_came_first():
    table = Table().next_round("red-1 blue-1 red-3").slap(1).wait(150).correct(End).wait(150).call(1, "bananas")
    assert table.listen() == ["win 1 takes 1+2", "game to 1"]


@pytest.mark.parametrize("after_ms", [500, 1500, 3000, 5000])
def test_a_win_that_is_undone_and_redone_while_play_goes_on_leaves_the_counts_as_they_were(after_ms):
    def played():
        table = Table().next_round("red-1 red-2 red-3").next_round("red-1 blue-1 red-3").claim(3, "bananas")
        won_ns = table.now_ns
        table.wait(700).take(1, 2, towards=3).next_round("red-2 red-3 red-4").next_round("red-3 red-4 red-1")
        return table.wait(2000), won_ns + 200 * MS

    (plain, _), (table, undone_ns) = played(), played()
    table._events += [Undo(undone_ns), Redo(undone_ns + after_ms * MS)]
    assert (table.draw_cards, table.piles, table.in_doubt) == (plain.draw_cards, plain.piles, [])


def test_a_win_that_is_redone_after_the_next_pile_was_won_moves_its_cards():
    play = Play("slapjack").lay("2", "3", "jack").slap(3).correct(Undo).lay("jack").slap(2).take().lay("4").wait()
    assert play.counts == (16, 19, 16, 1)
    play.correct(Redo, 1)
    assert play.said(Refused) or play.counts == (16, 16, 19, 1)


def test_a_count_that_would_take_more_cards_than_the_pack_has_is_refused():
    table = Table().next_round("red-1 red-2 red-3").correct(set_draw_cards, 1, 25).wait(1)
    assert (table.rulings[-1].refusal, table.draw_cards) == (Refusal.TOO_MANY_CARDS, [9, 9, 9])


def test_but_cards_that_stuck_together_can_be_counted_back_out_of_the_piles():
    table = (
        Table().next_round("red-1 red-2 red-3").next_round("red-2 red-3 red-4").correct(set_draw_cards, 1, 9).wait(1)
    )
    assert (table.draw_cards, sum(table.piles)) == ([9, 8, 8], 5)


def test_a_win_whose_pick_up_is_not_seen_is_kept_or_in_doubt():
    table = Table().next_round("red-1 red-2 red-3").next_round("red-2 red-3 red-4").next_round("red-3 red-4 red-1")
    table.next_round("red-1 blue-1 red-3").claim(3, "bananas").wait(2000).next_round("red-2 red-3 red-4").wait(1500)
    assert table.draw_cards[2] == 13 or 3 in table.in_doubt
    assert table.correct(End).listen()[-2:] == ["game to nobody", "asked most-cards"]


def test_the_doubt_over_a_card_that_went_astray_clears():
    table = Table(each=20).next_round("red-1 red-2 red-3").next_round("red-4 - red-2").stray().wait(1000)
    for number in range(12):
        table.next_round(" ".join([f"red-{1 + number % 4}"] * 3))
    assert table.wait(1500).in_doubt == []


def test_an_unreadable_card_at_a_new_place_is_counted():
    assert Play("snap").lay("7", None, None).wait().counts == (17, 16, 16, 3)


def test_a_player_who_has_stopped_flipping_does_not_lose_unasked():
    table = Table().correct(SetCounts, {1: 4, 2: 4, 3: 4}, {}).wait(1)
    table.next_round("red-1 red-2 -").next_round("red-2 red-3 -").next_round("red-3 red-4 -").wait(1500)
    assert table.correct(End).listen()[-2:] == ["game to nobody", "asked most-cards"]


def test_a_question_that_is_asked_twice_gets_two_answers():
    play = (
        Play("ratscrew", players=2, cards=12).lay("2", "3", "4", "5", "6", "7", "8", "9").correct(set_draw_cards, 1, 1)
    )
    play.correct(set_draw_cards, 2, 3, after=1).wait(9000).slap(1, 2, after=1500).wait(3500)
    play.correct(set_draw_cards, 2, 3).wait(10_000).slap(2, after=1500).wait(3500)
    assert (len(play.said(Asked)), [answer.seats for answer in play.said(Answered)]) == (2, [(1, 2), (2,)])
    assert play.referee.result.winners == (2,)


def test_a_tally_that_was_set_to_nought_counts_up_from_there():
    referee = referee_for(BUTTONS_ONLY.setup([Player("Ann"), Player("Ben")]))
    for event in (
        Press(SECOND, 1, Button.SLAP),
        set_draw_cards(4 * SECOND, 1, 0),
        Undo(5 * SECOND),
        Press(6 * SECOND, 1, Button.SLAP),
    ):
        referee.hear(event)
    referee.advance(9 * SECOND)
    assert referee.draw_cards == (1, 0)
