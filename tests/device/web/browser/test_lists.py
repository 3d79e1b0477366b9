"""The records' lists: keeping the place in them, and putting an entered game right."""

from playwright.sync_api import expect

from tests.device.web.browser.fingers import choose, follow, is_told, sees, tap


def enter(api, *players, **more):
    return api.post("/games", json={"players": players, "winners": [1], **more}).raise_for_status().json()


def test_the_way_back_and_deleting_keep_the_place_in_the_list_that_a_game_was_opened_from(table, api, visit):
    for number in range(23):
        enter(api, f"P{number}", "Ben")
    page = visit(table.link, excused="404")  # It may hear that the game has gone before it has left that screen.
    for way_in, way_back, opened, deleted in (
        (["Records"], "Games", 1, 2),
        (["Records", "Players", "Ben"], "Player", 1, 0),
    ):
        follow(page, *way_in)
        tap(page, "Earlier games")
        line = page.get_by_role("link", name=f"P{opened} won")
        line.click()
        expect(page.locator(".heading")).to_contain_text(f"Game {opened + 1} ·")
        page.locator(".heading").get_by_role("link", name=way_back).click()
        expect(line).to_be_in_viewport()
        follow(page, f"P{deleted} won")
        tap(page, "Delete this game")
        choose(page, "Delete")
        is_told(page, "deleted")
        expect(line).to_be_in_viewport()
        expect(page.get_by_role("link", name=f"P{deleted} won")).to_have_count(0)


def test_a_long_list_of_people_shows_its_start_until_all_are_asked_for(api, page):
    for first in range(0, 204, 6):
        enter(api, *(f"P{number}" for number in range(first, first + 6)))
    for way, rows in (
        (["Records", "Standings"], "main .panel tbody tr"),
        (["Players"], "main tbody tr"),
        (["Set-up"], "button.person"),
    ):
        follow(page, *way)
        expect(page.locator(rows)).to_have_count(200)
        tap(page, "Show all 204")
        expect(page.locator(rows)).to_have_count(204)


def test_an_entered_games_date_and_kind_are_put_right_and_a_players_page_opens_on_that_kind(api, page):
    enter(api, "Ada", "Ben", date="2026-05-01")
    follow(page, "Records", "Ada won")
    tap(page, "Put the result right")
    expect(page.get_by_label("Date")).to_have_value("2026-05-01")
    page.get_by_label("Date").fill("2026-04-30")
    page.get_by_label("Game", exact=True).select_option(label="Buttons only")
    choose(page, "Save")
    expect(page.locator(".heading")).to_contain_text("Buttons only · Apr 30, 2026")
    follow(page, "Records", "Players", "Ada")
    sees(page, "Rating in Buttons only")


def test_someone_who_was_removed_has_no_link_and_cannot_be_renamed(table, api, page):
    enter(api, "Ada", "Ben")
    api.delete("/people", params={"name": "Ben"}).raise_for_status()
    follow(page, "Records", "Players", "Ada")
    expect(page.get_by_role("row", name="Former player 2")).to_be_visible()
    expect(page.get_by_role("row", name="Former player 2").get_by_role("link")).to_have_count(0)
    page.goto(f"{table.url}/#/players/2")
    sees(page, "Former player 2")
    expect(page.get_by_role("button", name="Rename")).to_have_count(0)
