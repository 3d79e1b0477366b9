from dataclasses import replace
from statistics import median

import pytest

from device.core.rulings import Amended, First, Outcome, Reopened, RunnerUp, Undone
from device.core.time import MS
from device.records.club import records
from device.records.errors import NotFound
from device.records.log.store import Source, open_log
from device.settings.home import log_file
from tests.device.records.games import game_of, logged, played, result, save, slap, verdict, verdicts, writable

THREE = ("Ada", "Ben", "Cy")
WIN = verdict(1, slap(1, 1000, 400))
SECOND = RunnerUp(MS, 1, slap(2, 1030, 430), 30 * MS)


def ask(query, *arguments, **options):
    with open_log(log_file()) as log:
        return query(log, *arguments, **options)


def figures(*keys):
    return {its["name"]: tuple(its[key] for key in keys) for its in ask(records.players)["players"]}


def closest(player):
    return [(its["verdict"], its["rival"], its["gap_ms"], its["won"]) for its in ask(records.player, player)["closest"]]


def test_with_no_games():
    assert (ask(records.games), ask(records.players)) == ({"games": [], "more": False}, {"players": []})


def test_games_come_a_page_at_a_time_and_by_player():
    for names in (THREE, ("Ben", "Dee"), THREE, THREE):
        game_of(names)
    game_of(THREE, source=Source.DEMO)

    def page(**options):
        found = ask(records.games, **options)
        return [game["game"] for game in found["games"]], found["more"]

    assert [page(limit=2), page(limit=2, before=3)] == [([4, 3], True), ([2, 1], False)]
    assert [page(player=1, before=4), page(player=4)] == [([3, 1], False), ([2], False)]
    assert [page(player=10**30), page(before=10**30, limit=1)] == [([], False), ([4], True)]


def test_a_whole_game_adds_up_to_its_verdicts():
    setup, lines = played()
    logged(setup, lines)
    for seat, player in enumerate(setup.players, 1):
        theirs = [(its.outcome, one) for its in verdicts(lines) for one in its.slaps if one.seat == seat]
        times_ms = [one.reaction_ns / MS for outcome, one in theirs if outcome in (Outcome.WIN, Outcome.TIE)]
        slips = sum(outcome is Outcome.SLIP for outcome, _ in theirs)
        expected = (len(times_ms), slips, round(min(times_ms), 1), round(median(times_ms), 1))
        assert figures("slaps_won", "slips", "best_ms", "median_ms")[player.name] == expected


def test_wins_and_head_to_head():
    game_of(THREE, result(2)), game_of(THREE, result(1, 2)), game_of(("Ben", "Ada"), result(2))
    game_of(THREE, result(3), Reopened(100 * MS))
    game_of(("Cy", "Ben"), result(2))
    assert list(figures("games", "wins", "median_ms").items()) == [
        ("Ben", (5, 3, None)),
        ("Ada", (4, 2, None)),
        ("Cy", (4, 0, None)),
    ]
    assert ask(records.player, 1)["head_to_head"] == [
        {"id": 2, "name": "Ben", "games": 4, "wins": 1, "losses": 1, "erased": False},
        {"id": 3, "name": "Cy", "games": 3, "wins": 1, "losses": 0, "erased": False},
    ]


def test_demo_and_review_games_do_not_count():
    game_of(THREE, WIN, SECOND, result(1), source=Source.DEMO)
    game_of(("Ada", "Dee"), result(2))
    assert figures("games", "wins", "slaps_won") == {"Ada": (1, 0, 0), "Dee": (1, 1, 0)}
    for player in (2, 10**30):
        with pytest.raises(NotFound):
            ask(records.player, player)


def test_closest_finishes_from_both_sides_with_ties_and_buttons_only():
    game_of(THREE, WIN, SECOND, verdict(2, slap(3, 2000), slap(1, 2004), outcome=Outcome.TIE))
    game_of(THREE, First(MS, 3, (slap(2),)), RunnerUp(MS, 3, slap(1, 1020), 20 * MS))
    assert closest(1) == [(2, "Cy", 4, False), (3, "Ben", 20, False), (1, "Ben", 30, True)]
    assert [its["tied"] for its in ask(records.player, 1)["closest"]] == [True, False, False]
    assert closest(2) == [(3, "Ada", 20, True), (1, "Ada", 30, False)]
    assert figures("slaps_won") == {"Ada": (2,), "Ben": (0,), "Cy": (1,)}


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (Undone(MS, 1, (7, 7, 7)), {}),
        (Amended(MS, replace(WIN, seats=(2,))), {"Ben": (1, 430)}),
        (Amended(MS, replace(WIN, seats=(3,))), {"Cy": (1, None)}),
    ],
    ids=["undone", "given to the runner-up", "given to someone who did not slap"],
)
def test_a_later_correction_counts(correction, expected):
    game = game_of(THREE, WIN, SECOND)
    game_of(THREE)
    with writable() as log:
        assert log.pack_one()
        save(log, log.game(game).setup, [WIN, SECOND, correction], number=game)
    assert figures("slaps_won", "best_ms") == dict.fromkeys(THREE, (0, None)) | expected
    assert closest(1) == []


def test_a_slip_that_is_taken_back_is_no_slip():
    slips = [verdict(number, slap(1), outcome=Outcome.SLIP) for number in (1, 2, 3)]
    game_of(THREE, *slips, Undone(MS, 1, (7, 7, 7)), Amended(MS, replace(slips[1], outcome=Outcome.WIN)))
    assert figures("slips", "slaps_won")["Ada"] == (1, 1)


def test_a_deleted_game_leaves_the_records():
    game_of(THREE, WIN, SECOND, result(1)), game_of(("Ada", "Ben"))
    with writable() as log:
        log.delete(1)
    assert (figures("games", "wins", "best_ms"), closest(1)) == ({"Ada": (1, 0, None), "Ben": (1, 0, None)}, [])


def test_two_seats_with_one_name_are_one_player_in_one_game():
    game_of(("Sam", "Sam"), WIN, result(2))
    assert figures("games", "wins", "slaps_won") == {"Sam": (1, 1, 1)}
    assert ask(records.player, 1)["head_to_head"] == []
