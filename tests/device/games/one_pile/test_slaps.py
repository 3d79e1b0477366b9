import pytest

from device.core.events import Shown
from device.core.rulings import Notice, RunnerUp, Told, Verdict
from device.core.time import MS
from device.games.catalog import GAMES
from tests.device.games.one_pile.play import Play
from tests.sim.pile_players import PILE_GAMES


@pytest.mark.parametrize(
    ("game", "ranks", "pattern", "shown"),
    [
        ("snap", "2 7 7", "snap", "7 7"),
        ("snap", "7 2 7", None, "2 7"),
        ("snap", "jack", None, "jack"),
        ("slapjack", "jack", "jack", "jack"),
        ("slapjack", "2 7 7", None, "7"),
        ("ratscrew", "2 7 7", "double", "7 7"),
        ("ratscrew", "3 7 2 7", "sandwich", "7 2 7"),
        ("ratscrew", "7 2 3 7", None, "2 3 7"),
        ("ratscrew", "king queen", None, "king queen"),
        ("ratscrew", "4 6", None, "4 6"),
        ("ratscrew", "joker", None, "joker"),
    ],
)
def test_what_may_be_slapped(game, ranks, pattern, shown):
    play = Play(game).lay(*ranks.split()).slap(2).wait(1000)
    (verdict,) = play.said(Verdict)
    assert play.verdicts == [("win" if pattern else "slip", 2)]
    assert (verdict.pattern, verdict.cards, verdict.spots) == (pattern, tuple(shown.split()), (1,))


@pytest.mark.parametrize(("game", "name"), [(game, name) for game in PILE_GAMES for name in GAMES[game].patterns])
def test_each_example_wins_by_its_pattern_and_only_with_its_house_rule(game, name):
    example = GAMES[game].patterns[name]
    rules = {example.house_rule: True} if example.house_rule else {}
    (verdict,) = Play(game, **rules).lay(*example.cards).slap(3).wait(1000).said(Verdict)
    assert verdict.pattern == name
    assert not rules or Play(game).lay(*example.cards).slap(3).wait(1000).verdicts == [("slip", 3)]


def test_an_ace_is_one_towards_ten_and_a_lone_card_is_not_its_own_bottom():
    assert Play("ratscrew", tens=True).lay("9", "ace").slap(1).wait(1000).verdicts == [("win", 1)]
    assert Play("ratscrew", top_and_bottom=True).lay("9").slap(1).wait().verdicts == [("slip", 1)]


@pytest.mark.parametrize(("face", "kind"), [("10-hearts", "10"), ("joker", "joker"), ("red-1", None), ("ace", None)])
def test_a_face_means_what_it_is_named_whatever_the_deck_maps_it_to(face, kind):
    assert GAMES["snap"].kind_of(face, "gator-1") == kind


def test_every_card_is_dealt_from_seat_1():
    assert Play("snap", players=5).counts == (11, 11, 10, 10, 10, 0)


def test_the_winner_takes_the_pile_and_leads():
    play = Play("slapjack").lay("2", "3", "4", "jack").slap(3, 1).take().lay("5").wait()
    assert play.said(Verdict)[0].draw_cards == (16, 16, 20)
    assert play.counts == (16, 16, 19, 1)
    assert [seat for seat, _ in play.turns] == [2, 3, 1, 2, 3, 1]
    assert [(it.slap.seat, it.behind_ns) for it in play.said(RunnerUp)] == [(1, 20 * MS)]


def test_slaps_a_millisecond_apart_do_not_tie_and_equal_ones_go_to_fewer_cards():
    assert Play("slapjack").lay("jack").slap(3, 2, apart=1).wait().verdicts == [("win", 3)]
    assert Play("slapjack").lay("2", "jack").slap(1, 3, 2, apart=0).wait().verdicts == [("win", 2)]


def test_a_head_start_counts_in_the_race_and_orders_the_runners_up():
    play = Play("slapjack", 4, head_starts_ms=[0, 0, 300, 300]).lay("jack").slap(1, 2, 3, 4, apart=110).wait()
    assert play.verdicts == [("win", 3)]
    assert play.said(Verdict)[0].by_head_start
    assert [it.slap.seat for it in play.said(RunnerUp)] == [1, 4, 2]


def test_a_head_start_does_not_reach_back_to_a_card_that_has_been_covered():
    play = Play("slapjack", head_starts_ms=[0, 0, 900]).lay("jack").slap(1).lay("2", after=200).slap(3, after=200)
    assert play.wait().verdicts == [("win", 1)]
    assert not play.said(RunnerUp)


def test_a_penalty_card_counts_at_once_and_makes_no_pair():
    play = Play("ratscrew").lay("7", "2").slap(3).wait(1100)
    assert play.counts == (17, 16, 16, 3)
    play.touch().lay("7").slap(1).wait()
    assert play.verdicts == [("slip", 3), ("win", 1)]
    assert play.counts == (21, 16, 15, 0)


def test_a_player_has_one_claim_for_each_card():
    play = Play("snap").lay("7").slap(1, 1, 2, 1, apart=150).lay("8").slap(1).wait()
    assert play.verdicts == [("slip", 1), ("slip", 2), ("slip", 1)]


@pytest.mark.parametrize(("after", "verdicts"), [(-100, [("win", 2)]), (100, []), (500, []), (600, [("slip", 2)])])
def test_a_slap_just_after_a_winning_card_is_covered_is_free(after, verdicts):
    assert Play("slapjack").lay("jack", "2", read_in=300).slap(2, after=after).wait().verdicts == verdicts


def test_a_slap_waits_for_a_card_that_is_read_after_it():
    play = Play("slapjack").lay("2").lay("jack", read_in=900).slap(2, after=250).wait()
    assert play.verdicts == [("win", 2)]
    assert play.said(Verdict)[0].slaps[0].reaction_ns == 250 * MS


def test_slaps_are_free_before_the_first_card_and_from_a_win_until_the_next():
    play = Play("slapjack").slap(1).lay("jack").slap(2).slap(3, after=1100).take().slap(1).wait()
    assert (play.verdicts, play.said(RunnerUp)) == ([("win", 2)], [])


def test_a_player_with_no_cards_is_skipped_and_may_slap_back_in():
    play = Play("slapjack", cards=7).lay("2", "3", "4", "5", "6", "jack").slap(2).wait(1000)
    assert play.counts == (1, 6, 0, 0)
    assert play.take().lay("2", "3").wait().turns[-2:] == [(1, None), (2, None)]


def test_a_slip_with_no_cards_waits_until_the_pile_is_taken():
    play = Play("slapjack", cards=8).lay("2", "3", "4", "5", "6", "7").slap(3).lay("jack").slap(3, 1)
    play.take().lay("jack").slap(3).wait()
    assert play.verdicts == [("slip", 3), ("win", 1), ("win", 3)]
    assert [(told.seat, told.notice) for told in play.said(Told)] == [(3, Notice.COOLING_OFF)]


def test_a_card_that_lands_on_a_won_pile_goes_with_it():
    play = Play("slapjack").lay("jack").slap(3).lay("jack", after=100).slap(1).take().wait()
    assert (play.verdicts, play.said(Verdict)[0].draw_cards) == ([("win", 3)], (17, 17, 18))
    assert play.counts == (17, 16, 19, 0)


def test_a_won_pile_that_is_played_on_is_in_play_again():
    play = Play("snap").lay("7", "7").slap(3).lay("2", "3", "4", "4").slap(1).wait()
    assert play.verdicts == [("win", 3), ("win", 1)]
    assert play.counts[0] > 18
    assert sum(play.counts[:3]) == 52


def test_a_lead_is_counted_even_if_the_table_never_showed_bare():
    play = Play("slapjack").lay("jack").slap(3).lay("2", after=2500, hidden_for=1200).lay("jack").slap(2).wait()
    assert play.verdicts == [("win", 3), ("win", 2)]
    assert play.counts == (16, 19, 17, 0)


def test_a_fine_waits_for_word_of_a_card_whose_hand_was_missed():
    play = Play("snap").lay("2", "7")
    laid_ns = (play.now_ms + 700) * MS
    play.hear(Shown(laid_ns + 1100 * MS, 1, laid_ns, "7-clubs", "7", elsewhere=True, laid=0.999))
    assert play.slap(3, after=1200).wait().verdicts == [("win", 3)]
