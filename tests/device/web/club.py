"""A club at the real table, with buttons only. Its games take a few seconds of the table's time."""

import random

from device.settings.home import config_file
from device.settings.saved_table import SavedTable
from tests.device.web.table import Table


def open_club(table, names):
    random.seed(1)  # For an event's lot.
    config_file().parent.mkdir(exist_ok=True)
    config_file().write_text("".join(f'[[people]]\nname = "{name}"\n' for name in names), "utf-8")
    remembered = SavedTable.usual()
    remembered.deck = "slapref"
    remembered.save()
    return table.start(buttons_only=True)


def playing(table):
    """Names, by the box's seat."""
    return {seat["seat"]: seat["name"] for seat in table.status["seats"] if seat["joined"]}


def seat_by_button(table, names):
    table.do(table.hold(0.5, with_callout=1), table.wait(1.5))
    Table.until(lambda: set(playing(table).values()) == set(names))


def start_by_button(table):
    """Newcomers are offered practice, and say no."""
    while table.status["phase"] != "playing":
        table.do(table.tap(), table.wait(1))


def race(table, name):
    (seat,) = (seat for seat, sitting in playing(table).items() if sitting == name)
    table.do(table.press(seat), table.wait(2.5))


def finish(table):
    table.do(table.tap(), table.wait(0.6))
    Table.until(lambda: table.status["phase"] == "over")


def said_since(table, line):
    return " ".join(text.removeprefix("(aloud) ") for text in table.said[line:] if text.startswith("(aloud) "))
