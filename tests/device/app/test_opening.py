"""What is said as a game begins."""

from types import SimpleNamespace

import pytest

from device.games.catalog import GAMES
from device.games.setup import Player
from device.io.speaker import RATE
from device.referee.referee import referee_for
from device.speech.voice import Voice
from device.wording.club import Club
from device.wording.opening import how_to_deal
from device.wording.parts import Name, as_text
from device.wording.prompts import Prompt

NAMES = dict(enumerate(("Ada", "Ben", "Cy", "Di", "Ed", "Flo"), 1))


@pytest.mark.parametrize(
    ("game", "cards", "hands", "said"),
    [
        ("go-bananas", 55, (18,) * 3, "18 cards each. Put 1 back in the box."),
        ("go-bananas", 55, (11,) * 5, "11 cards each."),
        ("go-bananas", 33, (5,) * 6, "5 cards each. Put 3 back in the box."),
        ("snap", 52, (26, 26), "26 cards each. Ada lays the first card."),
        ("slapjack", 52, (18, 17, 17), "17 cards each. One more for Ada. Ada lays the first card."),
        (
            "ratscrew",
            52,
            (9, 9, 9, 9, 8, 8),
            "8 cards each. One more for Ada, Ben and Cy. One more for Di. Ada lays the first card.",
        ),
    ],
)
def test_the_deal_that_is_asked_for_is_the_one_that_is_counted(game, cards, hands, said):
    setup = GAMES[game].setup([Player(NAMES[seat + 1]) for seat in range(len(hands))], cards)
    assert " ".join(as_text(line, NAMES) for line in how_to_deal(setup, setup.seats)) == f"Shuffle, and deal {said}"
    assert referee_for(setup).draw_cards == hands


def test_it_is_said_before_the_flip_and_shown_with_it(regulars):
    def steps():
        yield from regulars.tap()
        for words in ("(aloud) Shuffle, and deal 18 cards each.", "(aloud) Put 1 back in the box.", Prompt.FLIP):
            yield from regulars.hears(words)
        yield from regulars.wait(0.3)
        assert (
            regulars.status["prompt"]["text"]
            == f"Shuffle, and deal 18 cards each. Put 1 back in the box. {Prompt.FLIP}"
        )

    assert regulars.run(steps()).status == 0
    assert Prompt.NOT_TAUGHT not in regulars.said


@pytest.mark.parametrize("flags", [("--buttons-only",), ("--game", "first-slap")])
def test_a_first_start_with_no_cards_offers_no_lesson_and_takes_the_first_slap(family, flags):
    def steps():
        yield from family.press(2)
        assert family.lit == [2]

    assert family.run(steps(), "play", *flags).status == 0
    assert Prompt.OFFER_TEACHING not in family.said


def test_no_prompt_is_over_four_seconds():
    seconds, voice = {}, Voice(SimpleNamespace(play=lambda *_: None), {})
    voice.overheard = lambda text, sound, _: seconds.update({text: len(sound) / RATE})
    for prompt in (*Prompt, *Club):
        voice.say(*[55 if prompt.startswith("cards") else Name(2)] * prompt[0].islower(), prompt)
    voice.wait_until_ready()
    assert len(seconds) > 100
    assert {text: length for text, length in seconds.items() if length > 4} == {}
