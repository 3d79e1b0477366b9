"""Two phones on one table: each sees what the other does, and neither's request lands on the wrong thing."""

import pytest
from playwright.sync_api import expect

from device.settings import config
from tests.device.web.browser.fingers import choose, counts_are, follow, is_told, sees, tap


@pytest.fixture
def phones(visit, table):
    return [visit(table.link, excused="409|404") for _ in range(2)]


def test_an_undo_is_made_once_shown_on_both_and_can_be_redone(table, phones):
    mine, yours = phones
    table.begin()
    table.green_wins()
    sees(yours, "Green wins!")
    table.do(
        table.wait(0.5),
        table.take(1, 2),
        table.flip("red-1", "red-2", "red-4"),
        table.press(2),
        table.hears("  Oops, Yellow!"),
    )
    sees(mine, "Oops, Yellow!")
    mine.get_by_role("button", name="Undo").dblclick()
    is_told(mine, "Took back: Oops, Yellow!")
    expect(yours.get_by_role("button", name="Undo")).to_be_disabled()
    counts_are(yours, 18, 16, 16)
    tap(yours, "Redo")
    expect(mine.get_by_role("region", name="Verdict")).not_to_contain_text("Taken back")
    counts_are(mine, 18, 15, 16)


def test_give_left_open_outlasts_a_later_verdict_but_not_another_phones_change(table, api, phones):
    mine, yours = phones
    table.begin()
    table.green_wins()
    for phone in phones:
        sees(phone, "Green wins!")
        tap(phone, "Give")
    table.do(
        table.wait(0.5),
        table.take(1, 2),
        table.flip("red-1", "red-2", "red-4"),
        table.press(2),
        table.hears("  Oops, Yellow!"),
    )
    counts_are(yours, 18, 15, 16)
    choose(yours, "Purple")
    is_told(yours, "Now: Purple wins!")
    choose(mine, "Yellow")
    is_told(mine, "Nothing was changed")
    assert api.get("/games/live/verdicts/1").json()["seats"] == [3]


def test_a_dialog_left_open_never_overwrites_what_has_happened_since(table, api, phones):
    mine, yours = phones
    table.begin()
    tap(mine, "Counts")
    mine.get_by_role("spinbutton", name="Green", exact=True).fill("15")
    table.green_wins()
    expect(mine.get_by_role("spinbutton", name="Yellow", exact=True)).to_have_value("17")
    choose(mine, "Save")
    expect(mine.get_by_role("dialog")).to_contain_text("Count again")
    counts_are(yours, 19, 17, 17)
    choose(mine, "Save")
    counts_are(yours, 15, 17, 17)

    tap(mine, "End")
    tap(yours, "End")
    choose(yours, "End the game")
    table.do(table.take(1, 2, 3))
    tap(yours, "Rematch")
    sees(yours, "Game on!")
    choose(mine, "End the game")
    is_told(mine, "another game")
    assert api.get("/state").json()["phase"] == "playing"
    tap(mine, "Pause")
    expect(mine.locator("#status .warning")).to_have_count(0)


def test_settings_changed_on_one_phone_appear_on_the_other_without_disturbing_its_typing(phones):
    mine, yours = phones
    for phone in phones:
        follow(phone, "Set-up", "Rules")
    mine.get_by_label("Tie window").fill("3")
    yours.get_by_label("Cool-off").check()
    expect(mine.get_by_label("Cool-off")).to_be_checked()
    mine.keyboard.type("5")
    mine.go_back()
    expect(yours.get_by_label("Tie window")).to_have_value("35")
    assert (config.load().rules.tie_window_ms, config.load().rules.cool_off) == (35, True)

    yours.get_by_label("Tie window").fill("999")
    follow(yours, "Table")
    is_told(yours, "Tie window, ms is not saved")
    assert config.load().rules.tie_window_ms == 35


def test_back_and_reload_keep_the_place_and_a_deleted_game_says_so(api, phones):
    mine, yours = phones
    for number in range(22):
        api.post("/games", json={"players": [f"P{number}", "Ben"], "winners": [1]}).raise_for_status()
    follow(mine, "Records")
    tap(mine, "Earlier games")
    follow(mine, "P0 won")
    sees(mine, "P0 won")
    for come_back in (mine.go_back, mine.reload):
        come_back()
        expect(mine.get_by_role("link", name="P0 won")).to_be_in_viewport()

    follow(yours, "Records", "P21 won")
    sees(yours, "P21 won")
    api.delete("/games/22").raise_for_status()
    expect(mine.get_by_role("link", name="P21 won")).to_have_count(0)
    expect(yours.get_by_role("link", name="See the records")).to_be_visible()
    yours.reload()
    expect(yours.get_by_role("link", name="See the records")).to_be_visible()
    expect(yours.get_by_role("button", name="Try again")).to_have_count(0)


def test_a_view_only_screen_follows_the_game_and_offers_no_change(table, api, visit):
    page = visit(api.get("/pairings").json()["view_link"])
    table.begin()
    table.green_wins()
    sees(page, "Green wins!")
    assert page.locator("button:enabled:visible").all_inner_texts() == ["Sound", "More"]
    follow(page, "Photo finish")
    sees(page, "Who was first")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    expect(page.get_by_role("link", name="Set-up")).to_have_count(0)
    page.goto(f"{table.url}/#/setup/rules")
    expect(page.get_by_text("This screen can only watch")).to_be_visible()
