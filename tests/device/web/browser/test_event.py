"""A club's afternoon on a phone and a TV, and the sheets that it prints."""

from random import Random

from playwright.sync_api import expect

from device.records.club.event import MOST_ENTRANTS, MOST_GAMES_EACH
from tests.device.records.club import TWELVE, Afternoon, children, enter
from tests.device.records.games import AWKWARD_NAMES, writable
from tests.device.web.browser.chromium import PHONE, TV
from tests.device.web.browser.fingers import choose, follow, overflow, sees, tap
from tests.device.web.browser.paper import printed
from tests.device.web.browser.words import broken_words
from tests.device.web.club import finish, open_club, playing, race

NARROW_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
OFFLINE = "ERR_CONNECTION|ERR_INCOMPLETE|ERR_EMPTY"
HARD_NAMES = [
    *AWKWARD_NAMES,
    "Maximiliana Featherstonehaugh-Villalobos",
    "مريم عبد الرحمن",
    "李明",
    "अनन्या",
    "Ελένη 🐒",
]


def watch_on_tv(visit, table, screen):
    tv = visit(table.client().get("/pairings").json()["view_link"], TV, excused=OFFLINE)
    follow(tv, "Records", screen)
    return tv


def test_twelve_play_to_a_final_through_a_restart_a_late_arrival_and_an_early_leaver(new_table, visit, tmp_path):
    table, wins = open_club(new_table, TWELVE[:11]), dict.fromkeys(TWELVE, 0)
    page, tv = visit(table.link, NARROW_PHONE, excused=OFFLINE), watch_on_tv(visit, table, "Event")

    def begin(title):
        sees(page, f"Next: {title}"), sees(tv, f"Next: {title}")
        tap(page, "Seat them"), tap(page, "Start")
        sees(tv, f"Now playing: {title}")
        race(table, winner := min(playing(table).values(), key=TWELVE.index))
        return winner

    def play(title):
        wins[begin(title)] += 1
        finish(table)

    follow(page, "Records", "Event")
    tap(page, "A new event")
    page.get_by_role("dialog").get_by_label("Game").select_option(label="Snap")
    page.get_by_label("Heats each").select_option("2")
    page.get_by_label("Seat 5").uncheck()
    expect(page.get_by_role("dialog")).to_contain_text("That makes 6\u00a0heats and a final.")
    page.screenshot(path=tmp_path / "form.png")
    choose(page, "Begin")
    play("heat 1 of 6")
    tap(page, "Who is here")
    page.get_by_label("Someone new").press_sequentially("Zed\n")
    expect(page.get_by_role("dialog")).to_contain_text("12 here")
    choose(page, "Save")
    play("heat 2 of 6")

    wins[begin("heat 3 of 6")] += 1
    tv.screenshot(path=tmp_path / "tv-playing.png")
    table.stop()
    table.start(buttons_only=True, port=int(table.url.rpartition(":")[2]))
    tap(page, "Carry on")
    sees(tv, "Now playing: heat 3 of 6")
    finish(table)
    for heat in (4, 5, 6):
        play(f"heat {heat} of 6")

    sees(page, "Next: the final")
    expect(tv.locator(".called")).to_contain_text("Ada")
    tap(page, "Who is here")
    page.get_by_role("dialog").get_by_label("Ada").uncheck()
    choose(page, "Save")
    expect(tv.locator(".called")).not_to_contain_text("Ada")
    champion = begin("the final")
    finish(table)
    expect(tv.locator(".champions .champion")).to_have_text(champion)
    expect(tv.locator(".points")).to_be_in_viewport(ratio=1)
    expect(tv.locator("main button:visible")).to_have_count(0)
    tv.screenshot(path=tmp_path / "tv-champion.png")
    assert overflow(page)[0] == 0

    text = printed(tv, tmp_path / "event")
    assert f"Champion {champion}" in text
    assert "Ada left 12 12 2 24" in text
    rows = [row.split("\t")[1:] for row in page.locator(".points tbody tr").all_inner_texts()]
    # With one race in each heat, the three who did not win it share the other 12 points.
    assert sorted(rows) == sorted(["2", str(won), str(12 * won + 4 * (2 - won))] for won in wins.values())


def test_the_largest_event_and_long_standings_each_fit_a_page_a_tv_and_a_small_phone(new_table, visit, tmp_path):
    names, chance = [*HARD_NAMES, *children(MOST_ENTRANTS - len(HARD_NAMES))], Random(1)
    with writable() as log:
        for first in range(0, 60, 6):
            enter(log, [f"Guest {number}" for number in range(first, first + 6)])
        afternoon = Afternoon(log, names, seats=6, games_each=MOST_GAMES_EACH)
        afternoon.play_heats(lambda _: chance.random())
        afternoon.play()
        assert afternoon.event.champions
    table = open_club(new_table, [])
    page, tv = visit(table.link, NARROW_PHONE), watch_on_tv(visit, table, "Event")
    expect(tv.locator(".points .tables")).to_be_in_viewport(ratio=1)
    tv.screenshot(path=tmp_path / "tv.png")
    text = printed(tv, tmp_path / "event")
    assert all(name in text for name in names if name.isascii())
    follow(tv, "Standings")
    sees(tv, "Standings")
    assert "the first 50 of 100 players" in printed(tv, tmp_path / "standings")
    for screen in ("Event", "Standings"):
        follow(page, "Records", screen)
        expect(page.locator(".ranked").first).to_be_visible()
        page.screenshot(path=tmp_path / f"phone-{screen}.png", full_page=True)
        assert overflow(page)[0] == 0
        assert set(broken_words(page)) <= {f"cut: {word}" for word in ("W" * 40, "Featherstonehaugh")}


def test_the_standings_open_on_the_last_game_sort_names_and_take_any_dates(new_table, visit, tmp_path):
    with writable() as log:
        enter(log, ["Zed", "Élodie", "eve", "Ada"], [2, 2, 2, 1], game="first-slap")
    page = visit(open_club(new_table, []).link, TV)
    follow(page, "Records", "Standings")
    expect(page.locator(".ranked")).to_have_text(["1Ada", "2Élodie", "2eve", "2Zed"])
    assert "1 Ada 1 3 1 2 Élodie 1 0 0" in printed(page, tmp_path / "standings")

    page.get_by_label("When").select_option(label="Dates…")
    for since, until, found in (("2999-01-01", "2001-01-01", 4), ("0002-01-01", "2001-01-01", 0)):
        page.get_by_label("From").fill(since)
        page.get_by_label("Until").fill(until)
        page.reload()
        expect(page.get_by_label("From")).to_have_value(since)
        expect(page.locator(".ranked")).to_have_count(found)
