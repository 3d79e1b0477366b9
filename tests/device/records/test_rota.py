"""The rota is fair about turns and waiting, and mixes people."""

from collections import Counter
from itertools import chain
from math import ceil
from random import Random

import pytest

from device.records.club.rota import rota
from tests.device.records.club import TWELVE, by_the_rota, children, enter, longest_wait, others_met, roster_of
from tests.device.records.games import writable


@pytest.fixture
def log():
    with writable() as opened:
        yield opened


@pytest.mark.parametrize("seed", range(12))
def test_twelve_on_four_seats_each_play_four_of_twelve_games_and_meet_eight_others(log, seed):
    """In any order on the roster, and whatever was played on earlier days."""
    chance = Random(seed)
    for days_ago in sorted(chance.choices([1, 7, 14], k=3 * seed), reverse=True):
        enter(log, chance.sample([*TWELVE, "Green", "Yellow"], chance.randint(2, 6)), days_ago=days_ago)
    tables = by_the_rota(log, roster_of(chance.sample(TWELVE, 12)), 4, 12)
    assert Counter(chain(*tables)) == dict.fromkeys(TWELVE, 4)
    assert min(others_met(tables, name) for name in TWELVE) >= 8


def test_they_go_on_mixing_all_day(log):
    tables = by_the_rota(log, roster_of(TWELVE), 4, 36)
    for first in range(0, 25, 3):
        twelve = tables[first : first + 12]
        assert Counter(chain(*twelve)) == dict.fromkeys(TWELVE, 4)
        assert min(others_met(twelve, name) for name in TWELVE) >= 8
    assert {others_met(tables, name) for name in TWELVE} == {11}


@pytest.mark.parametrize(("people", "seats"), [(5, 2), (5, 4), (6, 3), (8, 4), (9, 6), (13, 5), (18, 6), (30, 4)])
def test_at_any_size_turns_are_even_waits_are_short_and_tables_change(log, people, seats):
    names, games = children(people), Counter()
    tables = by_the_rota(log, roster_of(names), seats, ceil(4 * people / seats))
    for table in tables:
        games.update(table)
        assert max(games.values()) - min(games[name] for name in names) <= 1
    assert max(longest_wait(tables, name) for name in names) <= 1.25 * people / seats
    assert min(others_met(tables, name) for name in names) >= min(people - 1, 4 * (seats - 1)) * 2 / 3


def test_with_one_game_a_day_the_turns_run_on(log):
    config, games = roster_of(names := children(7)), Counter()
    for days_ago in range(21, 0, -1):
        games.update(table := list(rota(log, config, [1, 2, 3]).next.values()))
        enter(log, table, days_ago=days_ago)
    assert games == dict.fromkeys(names, 9)


def test_a_late_arrival_plays_next_and_then_takes_turns_like_anyone(log):
    by_the_rota(log, roster_of(TWELVE, away=["Zed"]), 4, 11)
    tables = by_the_rota(log, roster_of(TWELVE), 4, 9)
    assert "Zed" in tables[0]
    assert sum("Zed" in table for table in tables) in (3, 4)


def test_someone_first_named_in_an_entered_game_gets_turns_unless_away(log):
    enter(log, ["Ada", "Guest", "Gone", "Green"])
    tables = by_the_rota(log, roster_of(["Ada", "Ben", "Gone"], away=["Gone"]), 2, 4)
    assert set(chain(*tables)) == {"Ada", "Ben", "Guest"}


def test_a_long_roster_is_gone_through_before_anyone_plays_twice(log):
    names = children(130)
    assert sorted(chain(*by_the_rota(log, roster_of(names), 2, 65))) == sorted(names)
