import csv
import io
import json
import math
import time
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import BradleyTerryFull

from device.core.progress import unwatched
from device.core.rulings import Ending, Notice, Result, Told
from device.core.time import SECOND
from device.records.club import ratings, results, seasons, standings
from device.records.club.rota import rota
from device.records.club.seasons import Dates
from device.records.club.standings import Standings
from device.records.log import checksums
from device.records.log.database import open_as_stored
from device.records.log.store import Log, Source, open_log
from device.settings.config import Config, Person
from device.settings.home import log_file
from device.settings.store import SettingsStore
from device.sim.players import play
from device.sim.script import Errand
from tests.device.records.games import game_of, played, result, save, writable

THREE = ("Ada", "Ben", "Cy")


@pytest.fixture
def _in_auckland(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set here")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "NZST-12")
        time.tzset()
        yield
    time.tzset()


def counted(slapref, *options):
    return {its["name"]: (its["games"], its["wins"]) for its in slapref("standings", "--json", *options).lines}


def standings_of(games):
    """Each game is a day in May, and a place for each name. They are entered in this order, in a log of their own."""
    with closing(open_as_stored(Path("no-such-log"))) as db:
        checksums.keep_up(db)
        for number, (day, places) in enumerate(games, 1):
            game = results.entered(results.game_called("snap"), list(places), date(2026, 5, day))
            Log(db).save(replace(results.settled(game, None, list(places.values())), id=number), [], {})
        found = Standings(db, Dates())
    rows = [{key: row[key] for key in row.keys() - {"player"}} for row in found.table()]
    return rows, {line["name"]: [(its["date"], its["rating"]) for its in line["points"]] for line in found.progress()}


GAMES = st.lists(
    st.tuples(
        st.integers(1, 4), st.dictionaries(st.sampled_from("ABCDEFG"), st.integers(1, 2**8), min_size=2, max_size=6)
    ),
    min_size=1,
    max_size=12,
).map(lambda games: [(day, {name: 1 + place % len(its) for name, place in its.items()}) for day, its in games])
QUICK = settings(max_examples=80, deadline=None, derandomize=True, database=None)


@QUICK
@given(GAMES, st.randoms(use_true_random=False))
def test_the_order_in_which_games_and_their_players_are_entered_changes_nothing(games, chance):
    shuffled = [
        (day, dict(chance.sample(list(its.items()), len(its)))) for day, its in chance.sample(games, len(games))
    ]
    assert standings_of(shuffled) == standings_of(games)


@QUICK
@given(GAMES, st.booleans())
def test_whoever_finishes_ahead_of_another_in_every_game_stands_above_them(games, always_together):
    """A is made to finish ahead of B in each game that B plays. Unless they are always together, A plays others too."""
    rigged = []
    for day, places in games:
        if "B" in places or (always_together and "A" in places):
            others = dict([pair for pair in places.items() if pair[0] not in "AB"][:4])
            ahead, behind = sorted((places.get("A", 1), places.get("B", 2)))
            order = others | {"A": ahead, "B": behind + (behind == ahead)}
            places = {name: 1 + sum(other < place for other in order.values()) for name, place in order.items()}
        rigged.append((day, places))
    rows = {row["name"]: row for row in standings_of([*rigged, (2, {"A": 1, "B": 2})])[0]}
    assert rows["A"]["rank"] < rows["B"]["rank"]
    assert rows["A"]["rating"] > rows["B"]["rating"] or not always_together
    assert min(row[key] for row in rows.values() for key in ("wins", "points", "rating")) >= 0


@QUICK
@given(GAMES, st.integers(0, 11))
def test_skills_are_exactly_openskills_whatever_has_been_rated_before(games, left_out):
    ordered = [sorted((place, ord(name)) for name, place in places.items()) for _, places in games]
    finishes = [ratings.Finish(*reversed(list(zip(*game, strict=True)))) for game in ordered]
    for asked in (finishes[:left_out], finishes, finishes[:left_out] + finishes[left_out + 1 :], finishes):
        model, expected = BradleyTerryFull(), []
        latest = defaultdict(model.rating)
        for players, places in asked:
            rated = model.rate([[latest[player]] for player in players], ranks=list(map(float, places)))
            latest |= {player: rating for player, (rating,) in zip(players, rated, strict=True)}
            expected.append(tuple((rating.mu, rating.sigma) for (rating,) in rated))
        assert ratings.skills_after(asked, unwatched) == expected


def test_two_who_always_share_first_place_lead_by_wins_points_and_rating():
    rows, _ = standings_of([(day, {"A": 1, "B": 1, "C": 3, "D": 4, "E": 5}) for day in range(1, 6)])
    assert [(row["rank"], row["name"], row["wins"], row["points"]) for row in rows] == [
        (1, "A", 5, 15),
        (1, "B", 5, 15),
        (3, "C", 0, 10),
        (4, "D", 0, 5),
        (5, "E", 0, 0),
    ]
    assert rows[0]["rating"] == rows[1]["rating"] > rows[2]["rating"] > rows[3]["rating"] > rows[4]["rating"]


def test_a_chart_runs_by_the_date_of_play():
    _, charts = standings_of([(9, {"A": 1, "B": 2}), (2, {"A": 2, "B": 1})])
    (first, low), (second, high) = charts["A"]
    assert (first, second, low < 1000 < high) == ("2026-05-02", "2026-05-09", True)


def test_twelve_people_take_turns_at_twenty_refereed_games(slapref):
    """The expected places come from the simulated players' own cards, and the ratings from openskill."""
    store = SettingsStore(Config(people=[Person(name=f"Child {letter}") for letter in "ABCDEFGHIJKL"]))
    model, games, wins = BradleyTerryFull(), Counter(), Counter()
    skills = defaultdict(model.rating)
    with writable() as log:
        for seed in range(20):
            turns = rota(log, store.config, range(1, 3 + seed % 4))
            store.change({"seats": turns.seat_changes(store.config)})
            setup, lines = played(names := tuple(turns.next.values()), seed)
            save(log, setup, lines, started=datetime(2026, 5, 1 + seed, tzinfo=UTC))
            places = true_places(play(setup, seed))
            rated = model.rate([[skills[name]] for name in names], ranks=places)
            skills |= {name: rating for name, (rating,) in zip(names, rated, strict=True)}
            games.update(names)
            wins.update(name for name, place in zip(names, places, strict=True) if place == 1)
    assert {
        its["name"]: (its["games"], its["wins"], its["rating"]) for its in slapref("standings", "--json").lines
    } == {name: (games[name], wins[name], round(1000 + 10 * rating.ordinal())) for name, rating in skills.items()}
    assert len(skills) == 12


def true_places(script):
    """After the winners, by the last round in which each player flipped a card."""
    round_number, last_round, flipped_ns = 0, {}, 0
    for flip in (reach for reach in script.reaches if reach.errand is Errand.FLIP):
        round_number += flip.touch_ns - flipped_ns > SECOND
        last_round[flip.seat], flipped_ns = round_number, flip.touch_ns
    last_round |= dict.fromkeys(script.record[-1]["winners"], math.inf)
    return [1 + sum(other > last_round[seat] for other in last_round.values()) for seat in script.setup.seats]


def test_the_finishing_order_is_winners_then_cards_then_who_lasted_longest(slapref):
    out = [Told(1, 5, Notice.OUT), Told(2, 1, Notice.OUT), Told(3, 5, Notice.BACK_IN), Told(4, 2, Notice.OUT)]
    game_of((*THREE, "Dee", "Eve", "Finn"), *out, Result(5, (4,), (0, 0, 3, 9, 3, 0), Ending.TIME_UP))
    assert slapref("history", "--json").lines[0]["places"] == [6, 5, 2, 1, 2, 4]


def test_only_finished_games_at_a_table_count_and_names_match_in_any_case(slapref):
    assert "No finished games yet" in slapref("standings").out
    game_of(THREE, result(1)), game_of(("ADA", "ben"), result(1, 2))
    game_of(THREE), game_of(THREE, result(3), source=Source.DEMO), game_of(THREE, result(3), struck=True)
    assert list(counted(slapref).items()) == [("Ada", (2, 2)), ("Ben", (2, 1)), ("Cy", (1, 0))]
    assert slapref("standings").out.splitlines()[1].split()[:5] == ["1", "Ada", "2", "2", "2"]
    assert (counted(slapref, "--game", "Go Bananas"), counted(slapref, "--game", "first-slap")) == (
        counted(slapref),
        {},
    )


@pytest.mark.usefixtures("_in_auckland")
def test_dates_are_local_and_include_both_ends(slapref):
    for winner, started in enumerate([(4, 30, 11, 59, 59), (4, 30, 12, 0, 0), (5, 1, 12, 0, 0)], 1):
        game_of(THREE, result(winner), started=datetime(2026, *started, tzinfo=UTC))
    with writable() as log, log.transaction():
        seasons.add_season(log.db, "May Day", Dates.parse("2026-05-01", "2026/5/1"))
    assert counted(slapref, "--since", "2026-05-01") == {"Ada": (2, 0), "Ben": (2, 1), "Cy": (2, 1)}
    assert counted(slapref, "--season", "may day") == {"Ada": (1, 0), "Ben": (1, 1), "Cy": (1, 0)}
    rows = csv.DictReader(io.StringIO(slapref("export").out.lstrip("\ufeff")))
    assert [(row["local_date"], row["local_time"], row["place_2"]) for row in rows][1:] == [
        ("2026-05-01", "00:00:00", "1"),
        ("2026-04-30", "23:59:59", "2"),
    ]
    exported = json.loads(slapref("export", "--standings", "--until", "2026-04-30", "--format", "json").out)
    assert exported == slapref("standings", "--until", "2026-04-30", "--json").lines


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--since", "01/05/2026"], "year first"),
        (["--since", "0001-01-01"], "from 1971"),
        (["--since", "2026-02-30"], "not a date"),
        (["--since", "2026-05-02", "--until", "2026-05-01"], "earlier date first"),
        (["--season", "Spring"], "no season called"),
        (["--season", "Spring", "--since", "2026-05-01"], "either a season or dates"),
        (["--game", "whist"], "choose from go-bananas"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(slapref, options, says):
    assert says in slapref("standings", *options).complaint


def test_a_long_chart_is_thinned_and_ends_at_the_rating(monkeypatch):
    monkeypatch.setattr(standings, "MOST_STEPS", 3)
    for _ in range(7):
        game_of(THREE, result(2))
    with open_log(log_file()) as log:
        found = Standings(log.db, Dates())
        (line,) = found.progress(only=2)
    assert [point["game"] for point in line["points"]] == [1, 4, 7]
    assert line["points"][-1]["rating"] == found.table()[0]["rating"]
