from device.settings.saved_table import SavedTable
from device.wording.prompts import Prompt


def start(family):
    yield from family.hears(Prompt.REMATCH)
    yield from family.tap()
    yield from family.hears(Prompt.FLIP)
    yield from family.wait(0.2)


def green_wins(family, counts):
    yield from family.flip("red-3", "blue-3", "gator-1")
    family.claim(1, "bananas")
    yield from family.hears(f"Green wins! Go Bananas! Take piles 1 (red-3) and 2 (blue-3). {counts}")


def test_a_tap_pauses_and_slaps_then_cost_nothing(regulars):
    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")
        yield from regulars.tap()
        yield from regulars.hears(Prompt.PAUSED)
        regulars.claim(2, "splat")
        yield from regulars.wait(1.5)
        yield from regulars.tap()
        yield from regulars.hears(Prompt.PLAY_ON)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_two_taps_undo_and_a_held_button_gives_the_verdict_to_whoever_slaps(regulars):
    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])
        yield from regulars.hold(1, with_slap=3)
        yield from regulars.hears("Purple wins! Go Bananas! Take piles 1 (red-3) and 2 (blue-3). [17, 17, 19]")
        yield from regulars.tap(times=2)
        yield from regulars.hears("Verdict 1 is taken back. [17, 17, 17]")
        yield from regulars.wait(1)

    regulars.run(steps())
    assert not any(Prompt.PAUSED in line for line in regulars.said)


def test_a_verdict_that_is_undone_can_be_put_back_or_given_and_no_earlier_one_is_touched(regulars):
    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")
        regulars.claim(2, "splat")
        yield from regulars.hears("  Oops, Yellow!")
        yield from green_wins(regulars, [21, 15, 16])
        yield from regulars.tap(times=2)
        yield from regulars.hears("[16, 15, 16]")
        yield from regulars.tap(times=3)
        yield from regulars.hears("[21, 15, 16]")
        yield from regulars.tap(times=2)
        yield from regulars.hears("[16, 15, 16]")
        yield from regulars.hold(1, with_slap=3)
        yield from regulars.hears("[16, 15, 21]")

    assert regulars.run(steps()).status == 0


def test_a_winner_who_is_slow_to_slap_gets_the_verdict_and_nothing_shuts_down(regulars):
    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])
        regulars.push(3, after_ms=4500)
        yield from regulars.hold(5)
        yield from regulars.hears("[17, 17, 19]")
        yield from regulars.hold(4)
        regulars.said.append("still on")

    regulars.run(steps())
    assert "still on" in regulars.said


def test_a_pause_outlasts_the_camera_going_and_coming_back(regulars):
    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")
        yield from regulars.tap()
        yield from regulars.hears(Prompt.PAUSED)
        regulars.camera_problem = "The cable is out."
        yield from regulars.wait(3)
        regulars.camera_problem = None
        yield from regulars.hears(Prompt.CAMERA_BACK)
        regulars.claim(2, "splat")
        yield from regulars.wait(4)
        assert Prompt.PLAY_ON not in regulars.said
        yield from regulars.tap()
        yield from regulars.wait(2)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_a_held_button_with_a_callout_ends_the_game_unless_a_slap_follows(regulars):
    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])
        regulars.push(2, "bananas", after_ms=200)
        yield from regulars.hold(1, with_slap=2)
        yield from regulars.hears("Yellow wins! Go Bananas!")
        assert Prompt.END_GAME not in regulars.said
        regulars.push(3, "splat", after_ms=200)
        yield from regulars.hold(4)
        yield from regulars.hears(Prompt.END_GAME)
        yield from regulars.press(1)
        yield from regulars.hears("Yellow wins the game!")

    assert regulars.run(steps()).status == 0


def test_a_game_can_be_ended_with_no_callout_button(regulars):
    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])
        yield from regulars.tap()
        yield from regulars.hears(Prompt.PAUSED)
        yield from regulars.hold(3.5)
        yield from regulars.hears(Prompt.END_GAME)
        yield from regulars.press(1)
        yield from regulars.hears("Green wins the game!")
        yield from regulars.hold(3.5)  # It only clears the finished game away.
        yield from regulars.wait(0.2)
        regulars.said.append(regulars.status["phase"])

    regulars.run(steps())
    assert regulars.said[-1] == "lobby"


def test_a_game_that_is_stopped_carries_on_after_a_restart(regulars, slapref):
    def before():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")

    def after():
        yield from regulars.hears(Prompt.RESUME)
        yield from regulars.press(2)
        yield from regulars.hears(Prompt.PLAY_ON)
        yield from regulars.wait(1.5)
        yield from green_wins(regulars, [20, 16, 16])

    regulars.run(before())
    regulars.run(after())
    assert len(slapref("history", "--json").lines) == 1
    assert slapref("replay", 1, "--json").lines[-1]["match"]


def test_a_finished_game_is_followed_by_a_rematch_on_one_press(regulars, slapref, home):
    (home / "config.toml").write_text("[rules]\ntime_limit_s = 1")

    def steps():
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])
        yield from regulars.take(1, 2)
        yield from regulars.hears("Green wins the game!")
        yield from regulars.press(1)  # In triumph.
        yield from regulars.take()
        yield from start(regulars)
        yield from green_wins(regulars, [19, 17, 17])

    regulars.run(steps())
    assert [game["winners"] for game in slapref("history", "--json").lines] == [[], [1]]


def test_a_table_that_never_begins_is_reminded_to_flip(regulars):
    def steps():
        yield from start(regulars)
        regulars.forget()
        yield from regulars.wait(22)
        assert regulars.said.count(Prompt.FLIP) == 1

    assert regulars.run(steps()).status == 0


def test_spots_follow_a_pile_that_creeps(regulars):
    def steps():
        yield from start(regulars)
        for step in range(1, 9):
            regulars.lay(3, f"gator-{1 + step % 2}", aside=16 * step)
            yield from regulars.flip(f"red-{3 + step % 2}", f"blue-{4 - step % 2}", places=(1, 2))
        regulars.lay(3, "wild-gator", aside=135)
        yield from regulars.flip("red-1", "fresh-banana", places=(1, 2))
        regulars.claim(2, "gator")
        yield from regulars.hears("Yellow wins! Gotcha Gator! Take piles 1 (red-1) and 3 (wild-gator). [9, 27, 9]")

    assert regulars.run(steps()).status == 0


def test_with_the_camera_gone_the_buttons_go_on_and_the_game_does_when_it_is_back(regulars):
    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")
        regulars.camera_problem = "The cable is out."
        for words in ("The cable is out.", Prompt.CAMERA_GONE, Prompt.BUTTONS_ONLY):
            yield from regulars.hears(words)
        regulars.push(3)
        yield from regulars.hears("Purple slapped first")
        regulars.camera_problem = None
        for words in (Prompt.CAMERA_BACK, Prompt.AS_IT_WAS, Prompt.PLAY_ON):
            yield from regulars.hears(words)
        yield from regulars.wait(1.5)
        yield from green_wins(regulars, [20, 16, 16])

    assert regulars.run(steps()).status == 0


def test_slaps_with_no_card_ever_seen_offer_to_find_the_spots_again(regulars):
    def steps():
        yield from start(regulars)
        yield from regulars.press(1)
        yield from regulars.wait(8)
        assert Prompt.NO_PILES not in regulars.said
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.NO_PILES)
        yield from regulars.press(1)
        for place in (4, 5, 1):
            yield from regulars.hears(f"{Prompt.LAY_CARD}")
            yield from regulars.wait(0.2)
            regulars.lay(place, "red-1")
            yield from regulars.wait(0.6)
        yield from regulars.hears(Prompt.REMATCH)

    regulars.run(steps())
    assert [y > 0.5 for _, y in SavedTable.usual().homes] == [True, True, False]


def test_the_count_is_spoken_once_the_table_is_quiet_if_it_is_wanted(regulars, home):
    (home / "config.toml").write_text("[sound]\ncount = true")

    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-1", "red-2", "red-4")
        yield from regulars.wait(10)

    regulars.run(steps())
    assert sum(Prompt.COUNT in line for line in regulars.said) == 1


def test_a_recorded_game_is_ruled_the_same_in_review(regulars, slapref, home, tmp_path):
    (home / "config.toml").write_text("[rules]\ntie_window_ms = 50")

    def steps():
        yield from start(regulars)
        yield from regulars.flip("red-3", "blue-3", "gator-1")
        regulars.claim(3, "bananas")
        regulars.claim(1, "bananas", after_ms=40)
        yield from regulars.hears("  Purple and Green have tied")
        yield from regulars.wait(0.5)

    regulars.run(steps(), "play", "--record", tmp_path / "kept")
    live, again = (slapref(*command, "--json").lines[0] for command in (["replay", 1], ["review", tmp_path / "kept"]))
    assert live["outcome"] == "tie"
    assert again | {"time_ms": 0} == live | {"time_ms": 0}
