"""The usual voice: what it says, when it explains, and how long its lines are."""

import re
from dataclasses import replace
from itertools import product
from statistics import median

import numpy as np
import pytest

from device.core import rulings
from device.core.events import Callout, RoomFault
from device.core.rulings import Ending, First, Notice, Outcome, Question, Reason, Slap, Verdict, Wait
from device.core.time import MS
from device.games.catalog import BUTTONS_ONLY, DEFAULT_GAME, GAMES
from device.games.setup import Player
from device.io.speaker import RATE
from device.speech import clips, waves
from device.wording.accounts import Listeners, Medium
from device.wording.controls import Controls
from device.wording.prompts import Prompt
from device.wording.ruling_text import RulingText
from device.wording.verdicts import account_of
from tests.benchmarks.voice import spoken
from tests.device.speech.audience import Audience

pytestmark = pytest.mark.usefixtures("programs")

# The prompts that may be said once a game has begun.
IN_A_GAME = (
    *(Prompt.FLIP, Prompt.COUNT, Prompt.PAUSED, Prompt.END_GAME, Prompt.PLAY_ON, Prompt.NO_PILES, Prompt.UNKNOWN_CARDS),
    *(Prompt.CAMERA_GONE, Prompt.CAMERA_BACK, Prompt.CAMERA_FALTERS, Prompt.SPEAKER_BACK, Prompt.CANNOT_SAVE),
    *(Prompt.STUCK, Prompt.CHATTERING, Prompt.AS_THEY_LIE, Prompt.BUTTONS_ONLY, Prompt.BUTTONS_UNPLUGGED),
    *(Prompt.NEW_LIGHT, Prompt.MOVE_PILE, Prompt.AS_IT_WAS, Prompt.PILE_CHANGED, Prompt.LOG_TROUBLE, Prompt.NO_BUTTONS),
)
PLAYERS = [Player(name) for name in ("Ada", "Ben", "Cy", "Di", "Ed", "Flo")]
THREE = DEFAULT_GAME.setup(PLAYERS[:3])
RATSCREW = GAMES["ratscrew"].setup(PLAYERS[:3])
TOPS = {1: "red-1", 2: "blue-1", 3: "red-3"}
WIN = Verdict(0, 1, 1, Outcome.WIN, Reason.MATCH, (3,), Callout.BANANAS, (1, 2), (3, 3), (), (), (), TOPS)
SLIP = replace(WIN, number=2, outcome=Outcome.SLIP, reason=Reason.NO_MATCH, seats=(2,), spots=(2,), takers=())
VOID = replace(SLIP, outcome=Outcome.VOID, reason=Reason.UNREAD_CARD, spots=())


@pytest.fixture
def heard(ear):
    return lambda *said, setup=THREE, **options: Audience(ear, setup, full_lines=False, **options).hear(*said).lines


def test_a_rule_is_explained_once_to_each_player(heard):
    take = "+ Take the two piles that match."
    assert heard(WIN, WIN, replace(WIN, seats=(1,))) == ["Cy wins!", take, "Cy wins!", "Ada wins!", take]


def test_an_explanation_that_is_cut_off_is_given_once_more(heard, ear):
    ear.busy = True
    assert heard(WIN, WIN, WIN).count("+ Take the two piles that match.") == 2


def test_the_latest_verdict_is_explained_on_request(ear):
    audience = Audience(ear, THREE, full_lines=False)
    assert not audience.announcer.explain()
    assert audience.hear(SLIP).announcer.explain()
    rule = "+ Go Bananas is for a red and a blue monkey with the same number."
    told = ["Oops, Ben! No match. Pay a card.", "+ Put a card under your pile.", rule]
    assert audience.lines == [*told, *told, "+ A wrong slap costs a card."]


def test_a_player_with_two_piles_is_always_told_which_to_pay_into(heard):
    assert heard(SLIP, SLIP, setup=DEFAULT_GAME.setup(PLAYERS[:2]))[-1].startswith("+ Put a card under blue 1")


def test_after_a_wrong_button_it_says_which_was_right(heard, ear):
    wrong = replace(SLIP, right_callout=Callout.SPLAT)
    assert heard(wrong)[0].endswith("Ben! It was Splat! Pay a card.")
    assert heard(wrong)[2] == "+ Splat is for a fresh and a rotten banana."
    assert Audience(ear, THREE).hear(wrong).lines[0].startswith("Oops, Ben! It was Splat!")
    assert RulingText(THREE).detail(wrong) == "It was Splat! Put a card under pile 2."


def test_a_head_start_that_decided_it_is_mentioned(heard):
    first = rulings.First(0, 1, (Slap(1, 0, 0, None, None, None),), by_head_start=True)
    assert heard(replace(WIN, by_head_start=True))[0] == "Cy wins! With the head start."
    tie = replace(WIN, outcome=Outcome.TIE, seats=(3, 1), by_head_start=True)
    assert heard(tie, tie).count("+ With the head start.") == 2
    assert heard(first) == [RulingText(THREE).tell(first)] == ["Ada was first, with the head start."]


def test_an_undo_says_what_it_took_back_and_a_redo_tells_it_again(heard):
    lines = heard(
        SLIP, rulings.Undone(0, 2, ()), rulings.Amended(0, SLIP), rulings.Amended(0, replace(SLIP, seats=(1,)))
    )
    assert lines[3:] == ["Taken back. Ben did not slip.", lines[0], "Ada slipped instead. Pay a card."]


def test_a_race_with_buttons_only_can_be_undone_redone_and_given_away(heard):
    setup, race = BUTTONS_ONLY.setup(PLAYERS[:2]), First(0, 1, (Slap(1, 0, 0, None, None, None),))
    given = rulings.Amended(0, replace(race, given_to=2))
    assert heard(race, rulings.Undone(0, 1, ()), rulings.Amended(0, race), given, setup=setup) == [
        "Ada slapped first.",
        "Taken back. Ada did not win.",
        "Ada slapped first.",
        "Ben wins!",
    ]
    assert RulingText(setup).tell(given) == "The table has decided. Ben wins!"


def test_by_the_book_an_early_slap_is_called_early_and_costs_a_card(heard):
    early = replace(SLIP, reason=Reason.CARDS_ARRIVING)
    assert heard(early)[::2] == ["Oops, Ben! Too early! Pay a card.", "+ Wait until every card is down."]
    assert RulingText(THREE).detail(early) == "Too early! Put a card under pile 2."
    assert "costs a card" in RulingText(THREE).rule(early)


def test_a_void_is_explained_and_does_not_silence_the_trouble_that_caused_it(heard, ear):
    ear.busy, dark = True, "+ It is too dark. Turn on a light."
    assert heard(rulings.RoomTrouble(0, RoomFault.DARK), replace(VOID, reason=Reason.INPUT_LOST))[:4] == [
        dark,
        "Not sure! You decide.",
        dark,
        "+ I missed that moment.",
    ]


@pytest.mark.parametrize("ending", Ending)
def test_a_lead_in_doubt_is_asked_about_and_nobody_is_told_to_play_on(heard, ending):
    asked = rulings.Result(0, (), (), ending), rulings.Asked(0, Question.MOST_CARDS)
    answered = rulings.Answered(0, (2, 3)), rulings.Reopened(0), rulings.Result(0, (2, 3), (), ending)
    assert heard(*asked, *answered) == [
        "+ The game is over. I can't say who won.",
        "+ Count your cards. Slap if you have most.",
        "+ Ben and Cy share the game!",
    ]


def test_the_demo_never_mentions_the_referees_button(heard):
    said = VOID, rulings.Waiting(0, Wait.FLIP, ()), rulings.Waiting(0, Wait.AWARD, ())
    written = [RulingText(THREE, Controls.PAGE).tell(ruling) for ruling in said]
    assert "button" in " ".join(heard(*said))
    assert "button" not in " ".join(heard(*said, controls=Controls.PAGE) + written)


def test_players_at_a_keyboard_are_not_told_to_hold_anything(heard):
    said = VOID, rulings.Waiting(0, Wait.FLIP, ()), rulings.Waiting(0, Wait.AWARD, ())
    lines = heard(*said, controls=Controls.KEYS) + [RulingText(THREE, Controls.KEYS).tell(ruling) for ruling in said]
    assert "hold" not in " ".join(lines).lower()
    assert "+ Press Enter, and then the winner's slap key." in lines


def test_a_close_race_gets_its_margin(heard):
    slaps = [Slap(seat, 0, 0, None, None, None) for seat in (3, 1)]
    won, first = replace(WIN, slaps=slaps[:1]), First(0, 1, slaps[:1])
    close, far = (rulings.RunnerUp(0, 1, slaps[1], ms * MS) for ms in (17, 450))
    assert heard(won, won, close)[-2:] == ["Cy wins!", "+ By 17 milliseconds!"]
    assert heard(won, close)[1:] == ["+ Take the two piles that match.", "+ Cy was ahead by 17 milliseconds!"]
    assert heard(won, won, far)[-1] == "Cy wins!"
    assert heard(first, close, setup=BUTTONS_ONLY.setup(PLAYERS)) == ["Cy slapped first.", "+ By 17 milliseconds!"]


@pytest.mark.parametrize("full_lines", [False, True])
def test_explaining_a_gator_gives_its_rule(ear, full_lines):
    audience = Audience(ear, THREE, full_lines).hear(won := replace(WIN, callout=Callout.GATOR))
    audience.announcer.explain()
    rules = ["Gotcha Gator is for a gator and a monkey with the same number.", "The wild gator catches any monkey."]
    assert {f"+ {rule}" for rule in rules} <= set(audience.lines)
    assert RulingText(THREE).rule(won).startswith(" ".join(rules))


@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if game.kinds])
def test_every_verdict_has_a_rule_that_can_be_said_and_one_headline_everywhere(ear, game):
    setup = GAMES[game].setup(PLAYERS)
    audience, text = Audience(ear, setup, full_lines=False), RulingText(setup)
    for verdict in (ruling for ruling in every_kind_of_ruling(GAMES[game]) if isinstance(ruling, Verdict | First)):
        audience.hear(rulings.RoundBegan(0, 1), verdict).lines.clear()
        audience.announcer.explain()
        said = " ".join(line.removeprefix("+ ") for line in audience.lines)
        assert text.rule(verdict)
        assert said.endswith(text.rule(verdict))
        assert text.tell(verdict).startswith(text.headline(verdict))
        assert said.startswith(text.headline(verdict).removeprefix("Oops, " * (not said.startswith("Oops"))))
    assert {line: seconds for line, seconds in audience.seconds.items() if seconds > 4} == {}


def test_on_one_pile_it_counts_down_the_chances(heard):
    turns = [rulings.Turn(0, seat, chances) for seat, chances in ((1, None), (2, 3), (2, 2), (2, 1))]
    won = replace(WIN, reason=Reason.CHALLENGE, seats=(1,), callout=None, spots=(1,), takers=(1,))
    assert heard(*turns, won, setup=RATSCREW) == [
        "Ben, 3 chances.",
        "+ A challenge!",
        "+ A jack, queen, king or ace saves you.",
        "2",
        "Last chance!",
        "Ada takes the pile.",
        "+ The chances ran out.",
    ]


def test_each_game_words_its_own_wins_and_slips(heard, ear):
    won, slip = (replace(its, callout=None, spots=(1,)) for its in (replace(WIN, pattern="sandwich"), SLIP))
    assert heard(won, setup=RATSCREW) == ["Cy wins!", "+ Take the pile.", "+ Two cards match, with one between."]
    assert Audience(ear, RATSCREW).hear(won).lines == ["Cy wins! A sandwich! Take the pile."]
    slapjack = GAMES["slapjack"].setup(PLAYERS)
    assert heard(slip, setup=slapjack) == ["Oops, Ben! No jack. Pay a card.", "+ Put a card under the pile."]
    assert RulingText(slapjack).tell(slip) == "Oops, Ben! No jack. Put a card under the pile."


@pytest.mark.parametrize("full_lines", [False, True])
def test_on_one_pile_nothing_is_said_of_piles_flips_or_rounds(ear, full_lines):
    said = [rulings.Waiting(0, wait, (1,) * (wait is Wait.PICKUP)) for wait in Wait]
    said += [rulings.Told(0, 1, Notice.COOLING_OFF), replace(VOID, seats=(), callout=None)]
    lines = Audience(ear, RATSCREW, full_lines).hear(*said).lines + list(map(RulingText(RATSCREW).tell, said))
    assert [line for line in lines if re.search(r"piles|\bflip\b|round", line)] == []


def test_the_lamp_shows_whose_turn_it_is(ear):
    assert Audience(ear, RATSCREW).hear(rulings.RoundBegan(0, 1), rulings.Turn(0, 2)).lamps == ({3}, set())


def every_kind_of_ruling(game):
    groups, callout = [(), (3,), (3, 5), (1, 2, 3, 4, 5)], next(iter(game.callouts), None)
    win, slip, void = (
        replace(its, callout=callout, spots=its.spots[:1], takers=its.takers[:1]) for its in (WIN, SLIP, VOID)
    )
    yield from (replace(win, pattern=pattern) for pattern in game.wording.patterns)
    yield from (replace(win, reason=Reason.CHALLENGE), rulings.Turn(0, 3, 4), replace(void, seats=()))
    yield from (replace(win, by_head_start=True, takers=(), payers=payers) for payers in groups)
    yield from (replace(win, outcome=Outcome.TIE, seats=(3, 4), payers=payers) for payers in groups)
    yield from (replace(slip, right_callout=right) for right in (None, *game.callouts))
    yield replace(slip, reason=Reason.CARDS_ARRIVING)
    yield from (replace(slip, reason=Reason.NO_CALLOUT, seats=(seat,)) for seat in range(1, 7))
    yield from (replace(slip, outcome=Outcome.EARLY, seats=(seat,)) for seat in range(1, 7))
    yield from (void, rulings.Amended(0, replace(win, number=2, payers=(1, 2))), rulings.Undone(0, 2, ()))
    yield First(0, 1, (Slap(3, 0, 0, None, None, None),), by_head_start=True)
    yield from (rulings.Told(0, 4, notice) for notice in Notice if notice is not Notice.ASKED)  # Only in old logs.
    yield from (rulings.Waiting(0, wait, seats) for wait, seats in product(Wait, groups))
    yield from (rulings.Result(0, seats, (), ending) for ending, seats in product(Ending, groups))
    yield from (rulings.Asked(0, question) for question in Question)
    yield from (rulings.RoomTrouble(0, fault) for fault in RoomFault)


@pytest.mark.parametrize("busy", [False, True])
@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if game.kinds])
def test_no_line_in_a_game_is_over_four_seconds(ear, game, busy):
    setup = GAMES[game].setup(PLAYERS)
    ear.busy, audience = busy, Audience(ear, setup, full_lines=False)
    for ruling in every_kind_of_ruling(GAMES[game]):
        audience.hear(ruling)
    assert {line: seconds for line, seconds in audience.seconds.items() if seconds > 4} == {}
    assert [prompt for prompt in IN_A_GAME if len(clips.sound_of(prompt)) > 3.75 * RATE] == []  # A pause follows.


def test_no_verdict_waits_for_a_clip_to_be_decoded():
    for game in (its for its in GAMES.values() if its.kinds):
        table = Listeners(setup := game.setup(PLAYERS), setup.seats, Medium.SHORT_VOICE, Controls.BUTTONS)
        verdicts = [its for its in every_kind_of_ruling(game) if isinstance(its, Verdict) and its.seats]
        said = {part for verdict in verdicts for part in account_of(verdict, table).in_short if isinstance(part, str)}
        assert said - clips.URGENT <= {",", ".", "!"}


def test_a_name_that_would_take_a_line_past_four_seconds_gives_way_to_its_colour(ear, tmp_path):
    waves.save(np.resize(clips.sound_of("Green"), 2 * RATE), path := tmp_path / "long.ogg")
    audience = Audience(ear, THREE, full_lines=False, said_as={3: path}).hear(replace(WIN, seats=(2,)), SLIP)
    assert 2.5 < audience.seconds["Ben wins!"] <= 4
    assert audience.lines[2] == "Ben! No match. Pay a card."
    assert clips.sound_of("Purple").tobytes() in ear.heard[2][0].tobytes()
    assert max(audience.seconds.values()) <= 4


@pytest.mark.parametrize("game", GAMES)
def test_half_of_the_lines_in_simulated_games_take_at_most_two_and_a_half_seconds(game):
    seconds = [line.seconds for seed in range(1, 6) for line in spoken(game, seed)]
    assert len(seconds) > 20
    assert median(seconds) <= 2.5
    assert max(seconds) <= 4
