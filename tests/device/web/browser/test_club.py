"""The roster, results entered and put right, and the standings."""

import io

import numpy as np
import soundfile
from playwright.sync_api import expect

from device.settings import config
from tests.device.web.browser.fingers import choose, follow, is_told, overflow, sees, tap


def test_people_are_entered_once_seated_and_take_their_head_start_with_them(page):
    follow(page, "Set-up")
    for name in ("Maya", "李明", "Maia"):
        page.get_by_label("Add someone").fill(name)
        tap(page, "Add")
        expect(page.locator(".person", has_text=name)).to_be_visible()
        expect(page.get_by_label("Add someone")).to_have_value("")
    tap(page, "Seat 1: Green")
    choose(page, "Maya")
    tap(page, "Edit Maya")
    page.get_by_label("Head start").fill("400")
    choose(page, "Save")
    expect(page.get_by_role("button", name="Seat 1: Maya")).to_contain_text("400 ms head start")
    tap(page, "Seat 2: Yellow")
    choose(page, "Maya")
    expect(page.get_by_role("button", name="Seat 2: Maya")).to_be_visible()
    assert [config.load().player(seat).head_start_ms for seat in (1, 2)] == [0, 400]

    page.locator(".person", has_text="李明").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot read this name")
    soundfile.write(sound := io.BytesIO(), 0.3 * np.sin(np.arange(30_000) / 9), 44_100, format="MP3")
    file = {"name": "name.mp3", "mimeType": "audio/mpeg", "buffer": sound.getvalue()}
    page.get_by_label("A recording of the name").set_input_files(file)
    expect(page.get_by_role("dialog")).to_contain_text("The recording is saved")
    choose(page, "Remove…")
    choose(page, "Remove")
    expect(page.locator(".person", has_text="李明")).to_have_count(0)

    page.locator(".person", has_text="Maia").click()
    choose(page, "Merge…")
    choose(page, "Maya")
    choose(page, "Merge")
    expect(page.locator(".person")).to_have_count(1)
    tap(page, "Undo")
    choose(page, "Undo")
    expect(page.locator(".person")).to_have_count(2)
    tap(page, "Who plays next")
    choose(page, "Seat them")
    expect(page.locator(".seat-row", has_text="Maia")).to_be_visible()
    assert overflow(page)[0] == 0


def test_a_game_is_entered_and_put_right_and_the_standings_follow(page):
    follow(page, "Records")
    tap(page, "Enter a game by hand")
    for seat, name in enumerate(("Ada", "Ben", "Cy"), 1):
        page.get_by_label(f"Player {seat}", exact=True).fill(name)
    choose(page, "Enter it")
    follow(page, "Ada won")
    tap(page, "Put the result right")
    page.get_by_label("Place of player 1").select_option("3")
    page.get_by_label("Place of player 3").select_option("1")
    choose(page, "Save")
    sees(page, "Cy won")

    follow(page, "Records", "Standings")
    expect(page.locator(".ranked")).to_have_text(["1Cy", "2Ben", "3Ada"])
    expect(page.locator(".plot .series")).to_have_count(3)
    tap(page, "A new season")
    page.get_by_role("dialog").get_by_label("Name").fill("Long ago")
    page.get_by_label("From").fill("2001-01-01")
    page.get_by_label("Until").fill("2001-12-31")
    choose(page, "Save")
    page.get_by_label("When").select_option(label="Long ago")
    expect(page.get_by_text("No game was finished in that time")).to_be_visible()

    follow(page, "Games", "Cy won")
    tap(page, "Put the result right")
    page.get_by_label("Strike it out").check()
    choose(page, "Save")
    is_told(page, "The result is saved")
    follow(page, "Records", "Standings")
    expect(page.get_by_text("No game was finished in that time")).to_be_visible()
