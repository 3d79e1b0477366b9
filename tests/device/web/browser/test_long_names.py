"""Six long names on the smallest phones: no word is split or cut short, on any screen."""

from device.settings.home import config_file
from tests.device.app.family import remember_three
from tests.device.web.browser import canned
from tests.device.web.browser.canned import game, state, verdict
from tests.device.web.browser.fingers import overflow, sees
from tests.device.web.browser.test_layout import faults
from tests.device.web.browser.words import broken_words
from tests.device.web.table import correct

NAMES = ("Bartholomew", "Grandma Rose", "Maximiliana", "Christopher", "Wilhelmina", "Anne-Sophie")
PHONES = [{"width": 320, "height": 568}, {"width": 360, "height": 640}]


def named(players, **more):
    playing = game(players, **more)
    playing["players"] = [player | {"name": name} for player, name in zip(playing["players"], NAMES, strict=False)]
    return playing


WON = verdict(seats=(1,), headline="Bartholomew wins!")
DOUBT = "You decide. I may have missed a card, or someone may have none. Grandma Rose was first, with the head start."
VOID = verdict(outcome="void", headline="Not sure!", detail=DOUBT, gap_ms=None)
PILE = [game()["piles"][2] | {"spot": 1, "seat": None}]
CHALLENGE = {"rules": "ratscrew", "piles": PILE, "turn": 1, "chances": 4, "fresh": False, "verdict": WON}
TABLES = {
    f"{players} {name}{', seated' * bool(visitor)}": state(visitor=visitor, game=named(players, **more))
    for players in (4, 6)
    for visitor in (None, 1)
    for name, more in {"won": {"verdict": WON}, "void": {"verdict": VOID}, "challenged": CHALLENGE}.items()
}
TALLIES = named(6, rules="first-slap", piles=[], verdict=WON)
TABLES["buttons only"] = state(mode="play", camera=None, game=TALLIES, problems=["No speaker was found. Plug one in."])


def test_the_table_shows_every_name_whole(visit, table):
    page, found = visit(table.link, script=canned.FAKE_STREAM), {}
    canned.show(page, state())
    sees(page, "Dad wins!")
    for phone in (*PHONES, {"width": 640, "height": 360}):
        page.set_viewport_size(phone)
        for name, shown in TABLES.items():
            canned.show(page, shown)
            unseen = page.locator("li:not(.mine) .who .name:not(:visible)").all_text_contents()
            found[f"{name} at {phone['width']}"] = [*broken_words(page), *faults(page).items(), *unseen]
    assert {case: wrong for case, wrong in found.items() if wrong} == {}


def test_so_do_the_records_and_the_set_up(visit, new_table):
    remember_three()
    config_file().write_text("".join(f'[[seats]]\nname = "{name}"\n' for name in NAMES))
    api = (table := new_table.start()).client()
    for places in ([1, 1, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1]):
        api.post("/games", json={"players": NAMES, "places": places}).raise_for_status()
    table.begin()
    table.green_wins()
    correct(api, "end").raise_for_status()
    api.put("/seats", json={"seats": [1, 2, 3, 4, 5, 6]}).raise_for_status()
    page, found = visit(table.link), {}
    screens = {
        "": "Who's playing?",
        "games": "Export",
        "games/1": "Result",
        "games/3": "Verdicts",
        "games/3/1": "Who was first",
        "standings": "Seasons",
        "players": "Everyone who has played",
        "players/1": "Head to head",
        "setup": "Seats",
        "setup/camera": "Aim the camera",
    }
    for address, heading in screens.items():
        page.goto(f"{table.url}/#/{address}")
        sees(page, heading)
        for phone in PHONES:
            page.set_viewport_size(phone)
            found[f"{address} at {phone['width']}"] = broken_words(page) + ["scrolls"] * bool(overflow(page)[0])
    assert {case: wrong for case, wrong in found.items() if wrong} == {}
