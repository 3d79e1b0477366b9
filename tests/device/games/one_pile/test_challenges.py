import pytest

from device.core.rulings import Reason, Result, Verdict
from device.core.time import MS
from tests.device.games.one_pile.play import Play

PLAIN = ["2", "3", "4", "5"]


@pytest.mark.parametrize(("court", "chances"), [("jack", 1), ("queen", 2), ("king", 3), ("ace", 4)])
def test_the_chances_are_counted_down_and_the_challenger_wins_after_two_seconds(court, chances):
    play = Play("ratscrew").lay("9", court, *PLAIN[:chances])
    last_ms = play.now_ms
    (verdict,) = play.wait(2500).said(Verdict)
    assert play.turns == [(2, None), *[(3, left) for left in range(chances, 0, -1)], (2, None)]
    assert (verdict.seats, verdict.reason, verdict.at_ns) == ((2,), Reason.CHALLENGE, (last_ms + 2000) * MS)
    assert (verdict.cards, verdict.slaps) == ((court, *PLAIN[:chances]), ())
    assert play.counts == (17, 18 + chances, 17 - chances, 0)


def test_picking_the_pile_up_ends_the_wait():
    play = Play("ratscrew").lay("jack", "2").take(after=900).wait(100)
    assert play.verdicts == [("win", 1)]


def test_another_court_card_is_a_new_challenge_to_the_next_player():
    play = Play("ratscrew").lay("ace", "2", "queen", "3", "4").wait(2100)
    assert play.turns[:4] == [(2, 4), (2, 3), (3, 2), (3, 1)]
    assert play.verdicts == [("win", 2)]


def test_a_right_slap_beats_a_lost_challenge_until_it_is_given():
    assert Play("ratscrew").lay("7", "jack", "7").slap(1, after=1900).wait().verdicts == [("win", 1)]
    assert Play("ratscrew").lay("7", "jack", "7").slap(1, after=2100).wait().verdicts == [("win", 2)]


def test_the_chances_that_remain_pass_on_when_a_player_runs_out():
    play = Play("ratscrew", cards=7).lay("ace", "2", "3", "4").wait(500)
    assert play.turns == [(2, 4), (2, 3), (3, 2), (3, 1)]


def test_the_challenger_wins_when_nobody_is_left_to_pay():
    play = Play("ratscrew", 2, cards=3).lay("ace", "2").wait(5200)
    assert (play.verdicts, play.referee.result.winners) == ([("win", 1)], (1,))


def test_a_slip_with_the_last_card_leaves_nobody_to_pay():
    assert Play("ratscrew", 2, cards=3).lay("ace").slap(2).wait(3000).verdicts == [("slip", 2), ("win", 1)]


def test_the_game_goes_on_while_a_player_with_no_cards_has_a_challenge_open():
    play = Play("ratscrew", 2, cards=5).lay("2", "3", "4", "jack").wait(6000)
    assert not play.said(Result)
    play.lay("5").wait(5200)
    assert (play.verdicts, play.referee.result.winners) == ([("win", 2)], (2,))


def test_one_card_too_many_goes_to_the_challenger_and_two_mean_that_play_has_gone_on():
    assert Play("ratscrew").lay("jack", "2", "3", after=500).wait(2000).verdicts == [("win", 1)]
    assert Play("ratscrew").lay("jack", "2", "3", "4", after=500).wait(3000).verdicts == []


def test_only_ratscrew_has_challenges():
    play = Play("snap").lay("jack", "2", "3").wait(3000)
    assert (play.verdicts, play.turns) == ([], [(2, None), (3, None), (1, None)])
