from types import SimpleNamespace

import pytest

from device.app.reminders import Reminders
from device.core.events import Button, Hidden, NameCard, Press, Resume, Shown, Taken
from device.core.rulings import Notice, RoundBegan, Told, Undone, Wait, Waiting
from device.games.setup import Player, Setup

SETUP = Setup((Player("Ada"), Player("Ben")), (1, 1, 2, 2))
PILES = {1: 0, 2: 2, 3: 2, 4: 2}  # The first is won, and still lies there.
SLAP, ROUND = Press(0, 1, Button.SLAP), RoundBegan(0, 2)


def card(spot, kind="red-1", moved=True):
    return Shown(0, spot, 0, kind, kind, moved)


CASES = [  # What led to it, the reminder, what leaves it standing, and what ends it.
    ([], Waiting(0, Wait.FLIP, ()), [card(1, moved=False)], card(1)),
    ([], Waiting(0, Wait.FLIP, ()), [SLAP], Resume(0)),
    ([Hidden(0, 1)], Waiting(0, Wait.HIDDEN, (1,)), [ROUND, card(2)], card(1, moved=False)),
    ([card(3, None)], Waiting(0, Wait.UNREAD, (2,)), [Hidden(0, 3), card(4)], card(3, moved=False)),
    ([card(3, None)], Waiting(0, Wait.UNREAD, (2,)), [card(3, None, moved=False)], NameCard(0, 3, "red-1")),
    ([], Waiting(0, Wait.STRAY, ()), [Hidden(0, 1)], card(1)),
    ([], Waiting(0, Wait.PICKUP, (1,)), [Taken(0, 2, 0)], ROUND),
    ([Taken(0, 2, 0), Taken(0, 3, 0)], Waiting(0, Wait.PUT_BACK, ()), [card(2)], card(3)),
    ([Taken(0, 2, 0)], Waiting(0, Wait.AWARD, ()), [SLAP], Undone(0, 1, (9, 9))),
    ([], Told(0, 2, Notice.REMINDED), [card(1)], card(3)),
    ([], Told(0, 2, Notice.OUT), [card(3)], ROUND),
]


def showing(*lines, piles=PILES):
    reminders = Reminders(SETUP)
    for line in lines:
        reminders.follow(line)
    return reminders.latest(SimpleNamespace(piles=piles, tops=dict.fromkeys(piles)))


@pytest.mark.parametrize(("before", "reminder", "meanwhile", "cure"), CASES)
def test_a_reminder_shows_until_the_table_has_seen_to_it(before, reminder, meanwhile, cure):
    assert showing(*before, reminder, *meanwhile) is reminder
    assert showing(*before, reminder, *meanwhile, cure) is None


def test_every_wait_has_a_case():
    assert {reminder.wait for _, reminder, *_ in CASES if isinstance(reminder, Waiting)} == set(Wait)


def test_an_earlier_reminder_comes_back_when_a_later_one_is_over():
    covered, pickup = Waiting(0, Wait.HIDDEN, (2,)), Waiting(0, Wait.PICKUP, (1,))
    assert showing(Hidden(0, 3), covered, pickup) is pickup
    assert showing(Hidden(0, 3), covered, pickup, piles=PILES | {1: 2}) is covered
