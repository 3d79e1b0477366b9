"""A small child's first game, by voice and buttons alone."""

from collections import Counter
from random import Random

import pytest

from device.settings import config
from device.settings.saved_table import SavedTable
from device.wording.prompts import Prompt
from tests.benchmarks.children import CALLS, LEAST_OF_A_SHARE, MOST_FINED, one_game, practise
from tests.device.app.test_lobby import join
from tests.sim.children import Child


def races(family, *ways, times=3):
    """Each of the `ways` is what one seat does when a callout is called."""
    for call in [*CALLS] * (times // 3):
        yield from family.hears(call, within=10)
        for seat, way in enumerate(ways, 1):
            way(seat, CALLS[call])


def helped(seat):
    player = config.load().player(seat)
    return player.needs_callout, player.head_start_ms


def test_a_slow_child_who_presses_only_the_picture_is_offered_help_and_wins_with_it(regulars):
    family = regulars

    def steps():
        for seat in (1, 2):
            yield from family.press(seat)
        yield from family.press(3, "gator")
        yield from family.tap()
        yield from family.hears(Prompt.PRACTISE)
        yield from family.press(1)

        def adult(seat, call):
            family.claim(seat, call, 1000)

        yield from races(family, adult, adult, lambda seat, call: family.push(seat, call, 2000), times=6)
        yield from family.hears(f"Purple {Prompt.OFFER_ONE_BUTTON}", within=10)
        assert "(aloud) Purple. Press your slap button too." in family.said
        family.push(1)
        family.push(2, after_ms=400)  # This second yes must not answer the next question.
        yield from family.hears(f"Purple {Prompt.OFFER_HEAD_START}")
        yield from family.wait(1)
        assert helped(3) == (False, 0)
        yield from family.press(1)
        for words in (f"Purple {Prompt.HAS_HEAD_START}", f"Purple {Prompt.NEEDS_ONE_BUTTON}", Prompt.FLIP):
            yield from family.hears(words)
        yield from family.flip("red-3", "blue-3", "gator-1")
        family.claim(1, "bananas")
        family.push(3, "bananas", after_ms=850)
        yield from family.hears("Purple wins! With the head start.")

    assert family.run(steps()).status == 0
    assert [helped(seat) for seat in (1, 2, 3)] == [(True, 0), (True, 0), (False, 920)]


def test_a_child_who_finds_the_callout_late_is_offered_one_button_and_no_means_no(family):
    def late(seat, call):
        family.push(seat, after_ms=1000)
        family.push(seat, call, after_ms=2150)

    def steps():
        yield from join(family, 1, 2)
        yield from family.press(1)
        yield from races(family, lambda seat, call: family.claim(seat, call, 1000), late)
        yield from family.hears(f"Yellow {Prompt.LATE_CALLOUT}")
        yield from family.hears(f"Yellow {Prompt.OFFER_ONE_BUTTON}")
        yield from family.tap()
        yield from family.hears(Prompt.LAY_CARD)

    assert family.run(steps()).status == 0
    assert helped(2) == (True, 0)


def test_help_that_is_no_longer_needed_is_offered_back(family, home):
    home.mkdir(parents=True)
    (home / "config.toml").write_text("[[seats]]\n[[seats]]\nneeds_callout = false\nhead_start_ms = 900\n")

    def steps():
        yield from join(family, 1, 2)
        yield from family.press(1)
        yield from races(family, *[lambda seat, call: family.claim(seat, call, 800 + 50 * seat)] * 2, times=6)
        for offer in (Prompt.OFFER_BOTH_BUTTONS, Prompt.OFFER_NO_HEAD_START):
            yield from family.hears(f"Yellow {offer}")
            yield from family.press(1)
        yield from family.hears(Prompt.LAY_CARD)

    assert family.run(steps()).status == 0
    assert helped(2) == (True, 0)


def test_a_named_childs_help_is_theirs_and_not_the_seats(regulars, home):
    (home / "config.toml").write_text('[[seats]]\n[[seats]]\nname = "Ada"\n')
    SavedTable(deck="slapref").kept_in(home / "table.json").save()
    assert regulars.run(practise(regulars, 2, {2: Child("picture")}, Random(1))).status == 0
    (ada,), seat = config.load().people, config.load().seats[1]
    assert (ada.needs_callout, ada.head_start_ms > 500, seat.needs_callout, seat.head_start_ms) == (
        False,
        True,
        True,
        0,
    )


def test_one_who_skipped_the_practice_and_muddled_is_offered_one_button_before_the_rematch(regulars):
    def steps():
        yield from regulars.tap()
        yield from regulars.hears(Prompt.FLIP)
        for cards in (("red-3", "blue-3", "gator-1"), ("blue-2", "red-2", "red-4")):
            yield from regulars.flip(*cards)
            yield from regulars.press(2)
            yield from regulars.hears("  Oops, Yellow!")
        yield from regulars.hold(1, with_callout=1)
        yield from regulars.hears(Prompt.END_GAME)
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.REMATCH)
        yield from regulars.take()
        yield from regulars.tap()
        yield from regulars.hears(f"Yellow {Prompt.OFFER_ONE_BUTTON}")
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.FLIP)

    assert regulars.run(steps()).status == 0
    assert helped(2) == (False, 0)


@pytest.mark.parametrize("practice", [True, False])
def test_simulated_children_have_a_game_of_it_only_after_the_practice(practice):
    total = sum((one_game(2, 2, seed, practice) for seed in range(4)), Counter())
    assert total["right"] > 10
    assert (total["slip"] <= MOST_FINED * total["right"] and total["games"] >= LEAST_OF_A_SHARE * 2) == practice
