"""Real rulings, told in full through the real voice, and read back as text."""

from dataclasses import replace

import pytest

from device.core.events import End, GiveTo, Undo
from device.core.rulings import Ending, First, Notice, Reopened, Result, Ruling, RunnerUp, Slap, Told, Verdict
from device.core.time import MS
from device.referee.referee import referee_for
from device.speech import chimes
from device.speech.announcer import NUDGE_ROOM
from tests.device.games.counts import set_draw_cards
from tests.device.games.go_bananas import games
from tests.device.games.go_bananas.play import Table
from tests.device.speech.audience import MUSH, NAMES, PAIR, SEATS, Audience

pytestmark = pytest.mark.usefixtures("programs")


@pytest.fixture
def at(ear):
    return lambda table: Audience(ear, table.setup).hear(*table.wait(1600).rulings)


@pytest.fixture
def audience(ear):
    return Audience(ear, Table(players=6).setup)


def slap(player, ms):
    return Slap(player, round(ms * MS), 0, None, None, None)


def test_a_win_is_lit_and_then_spoken_after_a_chime(at, ear):
    audience = at(Table().next_round(PAIR).claim(3, "bananas"))
    assert audience.lines == ["Cy wins! Go Bananas! Take red 1 and blue 1."]
    assert audience.lamps_when_spoken == ({4}, {1, 3})
    assert ear.heard[0][0].tobytes().startswith(chimes.sound_of(chimes.Chime.WIN).tobytes())


def test_the_next_round_puts_the_lamps_out(at):
    table = Table().next_round(PAIR).claim(3, "bananas").wait(500).take(1, 2).next_round("red-1 red-2 red-4")
    assert at(table).lamps == (set(), set())


def test_only_the_first_gap_is_told_and_only_if_it_was_close(at):
    table = Table().next_round(PAIR).claim(2, "bananas").wait(26.4).claim(3, "bananas").wait(9).claim(1, "bananas")
    assert at(table).lines[1:] == ["+ Ben was ahead by 26 milliseconds!"]
    assert len(at(Table().next_round(PAIR).claim(2, "bananas").wait(201).claim(3, "bananas")).lines) == 1


def test_a_tie_says_who_takes_which_and_the_gap(at):
    table = Table().next_round("red-1 gator-1 red-3").claim(3, "gator").wait(4).claim(1, "gator")
    audience = at(table.wait(30).claim(2, "gator"))
    assert audience.lines == [
        "Cy and Ada have tied! Cy was ahead by 4 milliseconds! Gotcha Gator! Cy takes red 1. Ada takes gator 1."
    ]
    assert audience.lamps == ({1, 4}, {3})


@pytest.mark.parametrize(
    ("players", "cards", "piles"),
    [
        (3, "red-1 red-1 blue-1", "red 1 next to Ben and blue 1"),
        (2, "red-1 red-1 blue-1 red-2", "the bigger red 1 and blue 1"),
        (2, "red-2 red-1 blue-1 red-1", "red 1 next to Ada and blue 1"),
    ],
)
def test_piles_with_the_same_face_are_told_apart(at, players, cards, piles):
    table = Table(players).next_round(cards).enlarge(2, 4, at_the_cost_of=2).claim(1, "bananas")
    assert at(table).lines[-1].endswith(f"Take {piles}.")


def test_a_gator_may_take_every_pile(ear):
    table = Table(gator_takes_all=True).next_round("red-1 gator-1 red-3").claim(1, "gator").wait(1600)
    won = next(ruling for ruling in table.rulings if isinstance(ruling, Verdict))
    assert Audience(ear, table.setup).hear(replace(won, every_pile=True)).lines == [
        "Ada wins! Gotcha Gator! Take every pile."
    ]


def test_a_splat_says_who_pays(at):
    assert at(Table().next_round(MUSH).claim(1, "splat")).lines == [
        "Ada wins! Splat! Put aside fresh banana and rotten banana. Ben and Cy each pay a card."
    ]
    table = Table(5).next_round(f"{MUSH} red-1 red-2").correct(set_draw_cards, 3, 0).wait(1).claim(1, "splat")
    assert at(table).lines[-1].endswith("Ben, Di and Ed each pay a card.")
    table = Table(5).next_round(f"{MUSH} red-1 red-2").claim(4, "splat").wait(1).claim(2, "splat")
    assert "Ada and Ed each pay a card to Di. Cy pays a card to Ben." in at(table).lines[0]


def test_a_slip_says_why_and_what_it_costs(at):
    audience = at(Table().next_round("red-1 red-2 red-3").claim(2, "gator"))
    assert (audience.lines, audience.lamps) == (["Oops, Ben! No match. Put a card under your pile."], (set(), {3}))
    assert at(Table(2).next_round("red-1 red-2 red-3 red-4").slap(2)).lines == [
        "Oops, Ben! No callout. Put a card under red 3."
    ]
    assert at(Table(each=1).next_round("red-1 red-2 red-3").claim(2, "splat")).lines == [
        "Oops, Ben! No match. You have no card to pay."
    ]


def test_a_slip_that_is_cut_off_is_told_again_after_the_win(at, ear):
    table = Table().next_round(PAIR).claim(2, "gator").wait(50).claim(3, "bananas")
    assert len(at(table).lines) == 2
    ear.busy = True
    assert at(table).lines[1:] == [
        "Cy wins! Go Bananas! Take red 1 and blue 1.",
        "+ Ben pays a card.",
    ]


def test_early_slaps_are_told_together(at, ear):
    ear.busy = True
    audience = at(Table().wait(2000).flip("red-1 red-2 -").wait(100).claim(1, "gator").wait(50).claim(2, "splat"))
    assert audience.lines[-1] == "Too early, Ada and Ben! Sit this round out."
    assert audience.lamps == (set(), {1, 3})


def test_a_void_says_how_to_give_it_and_the_giving_is_told_once(at):
    table = Table().next_round("red-1 ? red-3").claim(2, "bananas")
    assert at(table).lamps == (set(), {3})
    audience = at(table.correct(GiveTo, 3).wait(500).take(1, 2))
    assert audience.lines == [
        "Not sure! You decide. I could not read a card. Ben slapped first. "
        "Hold the referee's button while the winner slaps.",
        "Cy wins! Take your pair.",
    ]
    assert audience.lamps == ({4}, {1, 3})


def test_an_undo_puts_the_lamps_out_and_a_second_is_refused(at):
    audience = at(Table().next_round(PAIR).claim(3, "bananas").wait(500).correct(Undo).wait(500).correct(Undo))
    assert audience.lines[1:] == ["Taken back. Cy did not win.", "+ Nothing was changed."]
    assert audience.lamps == (set(), set())


def test_the_result_waits_for_the_last_verdict(at):
    audience = at(Table().next_round(PAIR).claim(2, "bananas").wait(500).correct(End))
    assert (audience.lines[-1], audience.lamps) == ("+ Ben wins the game!", ({3}, set()))
    audience.hear(Result(0, (1,), (5, 0, 0), Ending.LAST_WITH_CARDS), Reopened(0))
    audience.hear(Result(0, (1, 3), (5, 4, 5), Ending.TIME_UP))
    assert audience.lines[-2:] == ["+ The game is not over. Play on.", "+ Ada and Cy share the game! Time is up."]


@pytest.mark.parametrize(
    ("ms", "gap"),
    [(0.6, "less than a millisecond"), (1.2, "one millisecond"), (640, "640 milliseconds"), (999.7, "a whole second")],
)
def test_with_buttons_only_the_gap_is_always_told(audience, ms, gap):
    audience.hear(First(0, 7, (slap(2, 0),)), RunnerUp(0, 7, slap(1, ms), round(ms * MS)))
    assert (audience.lines, audience.lamps) == (["Ben slapped first.", f"+ Ben was ahead by {gap}!"], ({3}, set()))


def test_a_dead_heat_has_no_gap(audience):
    assert audience.hear(First(0, 1, (slap(2, 5), slap(1, 5)))).lines == ["Ben and Ada have tied!"]


def test_nudges_do_not_pile_up_or_crowd_out_news(audience, ear):
    ear.busy = True
    audience.hear(*(Told(0, player, Notice.REMINDED) for player in (1, 1, 2, 3, 4)), Told(0, 5, Notice.OUT))
    assert audience.lines == ["+ Ada. Flip your card.", "+ Ben. Flip your card.", "+ Ed is out."]
    ear.busy = False
    assert len(audience.hear(Told(0, 1, Notice.ASKED)).lines) == NUDGE_ROOM + 2


@pytest.mark.parametrize("make", [games.simulated, games.chaotic])
def test_whatever_is_ruled_can_be_said(ear, make):
    verdicts = 0
    for seed in range(10):
        game, ear.busy = make(seed), bool(seed % 2)
        referee, audience = referee_for(game.setup), Audience(ear, game.setup)
        for event in game.events:
            referee.hear(event)
        for ruling in (line for line in referee.advance(game.end_ns) if isinstance(line, Ruling)):
            audience.lines, ear.heard = [], []
            audience.hear(ruling)
            if isinstance(ruling, Verdict):
                verdicts += 1
                named = all(NAMES[SEATS[player - 1]] in audience.lines[0] for player in ruling.seats)
                assert named or (ruling.outcome == "play-on" and audience.lines[0].startswith("Play on!"))
    assert verdicts > 10
