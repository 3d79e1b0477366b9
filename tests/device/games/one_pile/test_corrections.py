import pytest

from device.core.events import End, GiveTo, NameCard, Pause, Redo, Resume, SetCounts, Undo
from device.core.rulings import Asked, Ending, Refusal, Refused, Reopened, Result
from device.core.time import MS
from tests.device.games.one_pile.play import Play


def won_by_3():
    return Play("slapjack").lay("2", "3", "jack").slap(3, 1)


def test_a_win_that_is_given_away_takes_its_cards_and_the_lead_with_it():
    play = won_by_3().take().correct(GiveTo, 2).lay("5").wait()
    assert play.counts == (17, 18, 16, 1)


def test_undo_puts_the_pile_back_in_play_and_redo_gives_it_again():
    play = won_by_3().take().correct(Undo)
    assert play.counts == (17, 16, 16, 3)
    assert play.correct(Redo).counts == (17, 16, 19, 0)
    play.correct(Undo).touch().lay("jack").slap(2).wait()
    assert (play.counts, play.referee.in_doubt) == ((16, 20, 16, 0), frozenset())


def test_a_slip_is_repaid_even_after_its_card_has_gone_with_the_pile():
    play = Play("slapjack").lay("2").slap(2).touch().lay("jack").slap(3).take().correct(Undo, 1)
    assert play.counts == (17, 16, 19, 0)


def test_a_slip_can_be_moved_to_another_player():
    assert Play("slapjack").lay("2").slap(2).correct(GiveTo, 3).counts == (17, 17, 16, 2)


def test_a_pile_cannot_be_won_twice():
    play = Play("slapjack").lay("2").slap(2).lay("jack").slap(3).take().correct(GiveTo, 2, 1)
    assert [(it.refusal, it.number) for it in play.said(Refused)] == [(Refusal.ROUND_ALREADY_WON, 2)]


def test_a_void_awarded_after_the_next_lead_mends_the_counts_and_the_turn():
    play = Play("slapjack").lay("2", None).slap(3).take(after=2500).lay("4", "5")
    play.correct(GiveTo, 2).wait()
    assert (play.counts, play.turns[-1]) == ((17, 17, 16, 2), (1, None))


def test_an_undone_challenge_is_not_given_again():
    play = Play("ratscrew").lay("jack", "2").correct(Undo, after=2500).wait(5000)
    assert (play.verdicts, play.counts) == ([("win", 1)], (17, 16, 17, 2))


def test_naming_the_top_card_starts_its_challenge():
    play = Play("ratscrew").lay(None).correct(NameCard, 1, "queen")
    assert play.turns[-1] == (2, 2)
    assert play.lay("2", "3").wait(2500).verdicts == [("win", 1)]


def test_corrected_counts_decide_who_is_skipped():
    play = Play("snap").lay("2").correct(SetCounts, {2: 0, 3: 34}, {})
    assert play.turns == [(2, None), (3, None)]


def test_a_challenge_is_not_given_during_a_pause():
    play = Play("ratscrew").lay("jack", "2").correct(Pause, after=500).slap(3).wait(9000)
    assert play.verdicts == []
    assert play.correct(Resume).verdicts == [("win", 1)]


def test_the_last_player_with_cards_wins_once_the_top_card_has_shown_for_three_seconds():
    play = Play("slapjack", 2, cards=5).lay("2", "3", "4", "5").wait(5000)
    assert play.said(Result) == [Result(7000 * MS, (1,), (1, 0), Ending.LAST_WITH_CARDS)]


def test_a_slap_in_those_three_seconds_keeps_the_game_going():
    play = Play("slapjack", 2, cards=5).lay("2", "3", "4", "jack").slap(2, after=2900).take().wait(5000)
    assert (play.said(Result), play.counts) == ([], (1, 4, 0))


def test_if_every_card_is_laid_the_last_to_have_had_one_wins():
    assert Play("snap", 2, cards=4).lay("2", "3", "4", "5").wait(4000).referee.result.winners == (2,)


def test_play_going_on_takes_the_result_back_and_the_table_is_then_asked():
    play = Play("snap", 2, cards=5).lay("2", "3", "4", "5").lay("6", after=5000).lay("7").wait(5000)
    assert [type(it) for it in play.said(Result | Reopened | Asked)] == [Result, Reopened, Asked]


def test_clearing_the_table_leaves_the_result_alone():
    play = Play("snap", 2, cards=5).lay("2", "3", "4", "5").lay("3", after=5000).take().wait(9000)
    assert ([type(it) for it in play.said(Result | Reopened)], play.verdicts) == ([Result], [])


def test_a_card_after_the_time_limit_is_not_counted():
    play = Play("snap", time_limit_s=2).lay("2", "3", "4", "4", after=900).slap(1).wait()
    assert (play.referee.result.ending, play.counts, play.verdicts) == (Ending.TIME_UP, (17, 16, 16, 3), [])


def test_a_slap_on_an_unread_card_after_the_time_limit_costs_nothing():
    play = Play("snap", time_limit_s=2).lay("2", "3", "4", None, after=900).slap(1).wait(3000)
    assert (play.referee.result.ending, play.counts, play.verdicts) == (Ending.TIME_UP, (17, 16, 16, 3), [])


def test_a_card_laid_just_in_time_is_counted_although_it_is_read_later():
    play = Play("snap", time_limit_s=5).lay("2").lay("3", after=4900, read_in=300).wait(4000)
    assert (play.referee.result.ending, play.referee.result.draw_cards) == (Ending.TIME_UP, (17, 16, 17))


@pytest.mark.parametrize("limit_s", [2, 3])
def test_a_card_laid_on_a_won_pile_is_the_winners_when_time_is_up(limit_s):
    play = Play("snap", time_limit_s=limit_s).lay("2", "2").slap(1).lay("5", after=800).wait(4000)
    assert (play.referee.result.ending, play.referee.result.draw_cards) == (Ending.TIME_UP, (20, 16, 16))


def test_nobody_is_named_the_winner_while_a_pile_has_gone_to_nobody_knows_whom():
    play = Play("slapjack").lay("2", "3", "4", None).slap(3).take(after=2500).correct(End)
    assert play.referee.result.winners == ()
