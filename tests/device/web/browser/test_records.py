import csv

from playwright.sync_api import expect

from device.wording.prompts import Prompt
from tests.device.web.browser.fingers import choose, follow, overflow, sees, shows, tap
from tests.device.web.table import correct

MARKUP, FORMULA, LONG = "<b>x</b>", "=1+1", "W" * 40


def is_plain_and_fits(page):
    expect(page.locator("main")).to_contain_text(MARKUP)
    assert (page.locator("b").count(), overflow(page)[0]) == (0, 0)


def test_a_game_between_hostile_names_is_recorded_exported_renamed_and_deleted(table, api, visit):
    page = visit(table.link, excused="404")  # It may hear that the game has gone before it has left that screen.
    api.put("/settings", json={"seats": [{"name": MARKUP}, {"name": LONG}, {"name": FORMULA}, {}, {}]})
    is_plain_and_fits(page)
    tap(page, "Start")
    table.do(table.hears(Prompt.FLIP), table.wait(0.2))
    table.green_wins()
    sees(page, f"{MARKUP} wins!")
    is_plain_and_fits(page)
    correct(api, "end")
    sees(page, f"{MARKUP} wins the game!")
    assert page.locator(".words").evaluate("(it) => it.scrollHeight - it.clientHeight") <= 1
    table.do(table.wait(5), table.press(4))  # Someone new joins, so the game leaves the table.
    sees(page, "Who's playing?")

    follow(page, "Records")
    is_plain_and_fits(page)
    with page.expect_download() as download:
        follow(page, "Verdicts CSV")
    (verdict,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert MARKUP in verdict.values()

    follow(page, f"{MARKUP} won")
    expect(page.locator(".chart .legend li")).to_have_text([f"1{MARKUP} 19", f"2{LONG} 17", f"3{FORMULA} 17"])
    is_plain_and_fits(page)
    follow(page, f"{MARKUP} wins!")
    shows(page, "The table at the moment of the slap")
    is_plain_and_fits(page)
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)

    follow(page, "Records", "Players")
    sees(page, "Everyone who has played")
    is_plain_and_fits(page)
    follow(page, FORMULA)
    expect(page.get_by_role("link", name=f"26 ms behind {MARKUP}")).to_be_visible()
    expect(page.get_by_role("row", name=MARKUP).get_by_role("cell")).to_have_text(["1", "0", "1"])
    is_plain_and_fits(page)
    tap(page, "Rename")
    page.get_by_label("Name", exact=True).fill("مريم")
    page.keyboard.press("Enter")
    sees(page, "مريم")

    follow(page, f"{MARKUP} won")
    tap(page, "Delete this game")
    choose(page, "Cancel")
    assert len(api.get("/games").json()["games"]) == 1
    tap(page, "Delete this game")
    choose(page, "Delete")
    expect(page.get_by_text("No games yet")).to_be_visible()
