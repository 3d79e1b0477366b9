"""A missed card, an unread one or one laid out of turn never costs anybody a card."""

import pytest

from device.core.events import Hidden, InputLost, RoomFault, Shown, Stray
from device.core.rulings import Reason, Verdict, Wait, Waiting
from device.core.time import MS
from tests.device.games.one_pile.play import Play


@pytest.mark.parametrize(
    ("game", "ranks", "outcome"),
    [
        ("slapjack", ["2", None], "void"),
        ("slapjack", [None, "2"], "slip"),
        ("slapjack", [None, "jack"], "win"),
        ("snap", [None, "2"], "void"),
        ("snap", [None, "2", "3"], "slip"),
        ("ratscrew", [None, "2", "3"], "void"),
        ("ratscrew", [None, "2", "2"], "win"),
    ],
)
def test_an_unread_card_voids_only_the_claims_that_it_decides(game, ranks, outcome):
    play = Play(game).lay(*ranks).slap(3, after=700).wait()
    assert play.verdicts == [(outcome, 3)]
    assert outcome != "void" or (play.said(Verdict)[0].reason, play.counts[2]) == (
        Reason.UNREAD_CARD,
        17 - len(ranks) // 3,
    )


def test_a_card_that_could_be_either_of_two_ranks_is_no_doubt_if_neither_wins():
    assert Play("slapjack").lay("2").lay(None, might_be=("7", "8")).slap(3).wait().verdicts == [("slip", 3)]


def test_a_claim_waits_for_a_late_reading():
    play = Play("slapjack").lay("2", None).slap(3)
    play.hear(Shown((play.now_ms + 600) * MS, 1, 2000 * MS, "jack-clubs", "jack", moved=False)).wait()
    assert (play.verdicts, play.counts, play.referee.in_doubt) == ([("win", 3)], (17, 16, 19, 0), frozenset())


@pytest.mark.parametrize("hidden_for", [399, 400, 1000, 3000])
def test_a_hand_may_hide_the_pile_for_long_and_the_slap_still_wins(hidden_for):
    play = Play("snap").lay("7").lay("7", after=hidden_for + 600, hidden_for=hidden_for).slap(3).wait()
    assert (play.verdicts, play.referee.in_doubt) == ([("win", 3)], frozenset())


def test_nobody_is_fined_if_such_a_hand_may_have_laid_two_cards():
    play = Play("snap").lay("2", "3", "7").lay("8", after=2200, hidden_for=1500).slap(3, 1).wait()
    assert {outcome for outcome, _ in play.verdicts} <= {"play-on", "void"}
    assert play.verdicts


def test_a_slap_while_a_hand_hides_the_card_that_it_brought_is_not_fined():
    play = Play("slapjack").lay("7").lay("8", after=1500, hidden_for=900).slap(3, after=-400).wait(2500)
    assert play.verdicts == [("void", 3)]


@pytest.mark.parametrize("on_a_bare_table", [False, True])
def test_a_slap_under_a_hand_that_stays_is_void_and_closes_the_card_that_it_hid(on_a_bare_table):
    play = Play("slapjack").lay("jack").slap(1).take()
    if not on_a_bare_table:
        play.lay("2")
    play.lay("jack", read_in=2200).slap(3, 2, apart=600).wait(3000)
    assert play.verdicts == [("win", 1), ("void", 3)]


def test_a_hand_that_slaps_the_real_pile_too_does_not_spoil_the_win():
    play = Play("slapjack").lay("jack").hear(Hidden(1350 * MS, 1)).slap(2).wait()
    assert play.verdicts == [("win", 2)]


def test_a_card_beside_the_pile_may_be_what_was_slapped():
    play = Play("slapjack").lay("2").hear(Stray(2200 * MS, 2000 * MS, "jack")).slap(2, after=1500).wait()
    assert play.verdicts == [("win", 2)]


def test_a_slap_in_the_dark_is_void():
    play = Play("slapjack").lay("2").hear(InputLost(1500 * MS, 4000 * MS, RoomFault.DARK)).slap(2, after=1500).wait()
    assert (play.verdicts, play.said(Verdict)[0].reason) == ([("void", 2)], Reason.INPUT_LOST)


def test_an_unread_card_leaves_no_doubt_if_the_challenger_is_the_same_whatever_it_was():
    assert Play("ratscrew").lay("2", None, "jack", "4").wait(2500).verdicts == [("win", 3)]


def test_a_challenge_that_an_unread_card_decides_is_not_given_and_its_chances_are_not_called():
    play = Play("ratscrew").lay("2", "jack", None).wait(2500)
    assert (play.verdicts, play.turns[-1][1]) == ([], None)


def test_the_last_chance_loses_the_challenge_as_soon_as_it_is_laid():
    play = Play("ratscrew").lay("queen", "2", "3").wait(200)
    assert play.turns == [(2, 2), (2, 1), (1, None)]


def test_the_order_is_sure_again_once_a_pile_has_been_won():
    play = Play("ratscrew").lay(None, "3", "3").slap(2).take().lay("jack", "4").wait(2500)
    assert play.verdicts == [("win", 2), ("win", 2)]


def test_a_card_that_is_taken_back_returns_to_its_owner_and_makes_no_sandwich():
    play = Play("ratscrew").lay("7", face="7-clubs").lay("2").lay("7", face="7-clubs", elsewhere=False).wait()
    assert (play.counts, play.turns[-1]) == ((17, 17, 17, 1), (2, None))
    assert play.slap(3).wait().verdicts == [("void", 3)]


def test_a_sandwich_stands_although_both_suits_were_read_alike():
    play = Play("ratscrew").lay("7", face="7-clubs").lay("2").lay("7", face="7-clubs").slap(1).wait()
    assert play.verdicts == [("win", 1)]


@pytest.mark.parametrize(
    ("cards", "elsewhere", "seats", "outcome", "pile"),
    [
        (52, False, [3], "slip", 1),  # Straightened.
        (52, True, [3], "win", 2),  # A suit was misread.
        (48, False, [3], "slip", 1),
        (48, None, [3], "void", 1),
        (48, None, [3, 1], "win", 1),
        (48, True, [3], "win", 2),
    ],
)
def test_the_same_face_twice(cards, elsewhere, seats, outcome, pile):
    play = Play("snap", cards=cards).lay("7").touch(elsewhere=elsewhere).wait(100)
    assert play.counts[-1] == pile
    assert play.slap(*seats).wait().verdicts == [(outcome, 3)]


@pytest.mark.parametrize("cards", [30, 52])
def test_a_finger_that_straightens_its_card_lays_no_other(cards):
    play = Play("ratscrew", cards=cards).lay("7", "2").touch(after=550).lay("7").slap(1).wait()
    assert (play.verdicts, sum(play.counts), play.referee.in_doubt) == ([("win", 1)], cards, frozenset())


def test_a_pile_that_goes_with_no_verdict_is_asked_for_and_leaves_every_count_in_doubt():
    play = Play("snap").lay("7", "2", "3").take().wait(4500)
    assert (play.verdicts, [it.wait for it in play.said(Waiting)]) == ([], [Wait.PUT_BACK])
    assert play.lay("4").wait().referee.in_doubt == {1, 2, 3}


def test_a_pile_that_is_put_straight_back_is_as_it_was():
    play = Play("snap").lay("7", "2").take().touch().lay("2").slap(1).wait()
    assert (play.verdicts, play.counts) == ([("win", 1)], (20, 16, 16, 0))


def test_a_top_card_pushed_aside_by_the_next_is_not_counted_again():
    play = Play("ratscrew").lay("7").touch(after=500, elsewhere=True).lay("jack", after=200).lay("2").wait(2500)
    assert (play.verdicts, play.counts, play.referee.in_doubt) == ([("win", 2)], (17, 19, 16, 0), frozenset())


def test_a_top_card_pushed_aside_is_no_twin_even_in_a_pack_with_doubles():
    play = Play("slapjack", cards=30).lay("9", face="9-spades").lay("2", "3").lay("9", face="9-spades").lay("ace")
    play.touch().lay("queen", after=50).wait()
    assert play.counts == (8, 8, 8, 6)


@pytest.mark.parametrize(("slippers", "outcome"), [((1,), "win"), ((1, 2, 3), "void")])
def test_later_slaps_on_an_unread_card_say_more_at_a_table_that_does_not_copy(slippers, outcome):
    play = Play("slapjack")
    for rank in "23456":
        play.lay(rank, after=2500).slap(*slippers, after=600, apart=300).touch(after=1500)
    play.lay(None, after=2500).slap(1, 2, 3, after=600, apart=300).wait()
    assert play.verdicts[-1] == (outcome, 1)


def test_one_long_visit_is_no_habit_but_several_are():
    play = Play("snap").lay("2", "3", "4").lay("5", "6", "7", "8", after=1500, hidden_for=750).wait()
    first, second, _, fourth = (visit.hid_a_card for visit in list(play.referee.game.tracker.evidence.visits[1])[3:])
    assert second >= first > 10 * fourth


@pytest.mark.parametrize(("usual_ms", "fined"), [(750, False), (1500, True)])
def test_nobody_is_fined_after_a_pause_that_is_long_for_the_table(usual_ms, fined):
    play = Play("snap").lay(*"23456789", *"2345", after=usual_ms).lay("ace", after=1500).slap(2, after=600).wait()
    assert len(play.verdicts) == 1
    assert (play.verdicts == [("slip", 2)]) == fined


def test_a_slip_long_after_a_card_waits_for_one_that_is_slow_to_be_reported():
    play = Play("ratscrew").lay("6", "4").slap(1, after=1700)
    play.hear(Shown((play.now_ms + 400) * MS, 1, (play.now_ms - 570) * MS, "4-clubs", "4", laid=0.999)).wait()
    assert play.verdicts == [("win", 1)]
