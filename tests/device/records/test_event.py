"""A club's event: its heats, its points and its final, which all follow the log."""

from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import product
from random import Random

import pytest

from device.core.errors import Conflict, InputError
from device.records.club import event_store, results
from device.records.club.event import MOST_ENTRANTS, ClubEvent
from device.records.club.people import People
from device.records.club.points import WIN, Played, TieBreak, points_table
from device.records.club.rota import rota
from device.records.log import backups, restoring
from device.records.log.store import open_log
from device.records.log.writer import open_writer
from device.settings.home import log_file
from device.settings.store import SettingsStore
from tests.device.records.club import TWELVE, Afternoon, children, enter, others_met, roster_of
from tests.device.records.games import game_of, slap, spoil_table, tamper, verdict, writable


@pytest.fixture
def log():
    with writable() as opened:
        yield opened


def points(event):
    return {score.name: score.points for score in event.table}


def games(event):
    return Counter(name for heat in event.heats for name in heat.places)


def stored():
    with open_log(log_file()) as log:
        return event_store.read(log, 1)


def test_twelve_play_their_heats_and_the_best_four_play_the_final(log):
    afternoon = Afternoon(log, TWELVE, games_each=4)
    event = afternoon.play_heats(TWELVE.index)
    assert (len(event.heats), games(event)) == (12, dict.fromkeys(TWELVE, 4))
    assert min(others_met([heat.places for heat in event.heats], name) for name in TWELVE) >= 8
    earned = {name: sum(4 * (4 - heat.places.get(name, 4)) for heat in event.heats) for name in TWELVE}
    assert (points(event), earned["Ada"]) == (earned, 48)
    finalists = event.call.players
    assert sorted(earned[name] for name in finalists) == sorted(earned.values())[-4:]
    enter(log, finalists, [2, 1, 3, 4])
    assert (afternoon.event.champions, afternoon.event.call) == ([finalists[1]], None)
    assert rota(log, afternoon.config, [1, 2]).event is None


@pytest.mark.parametrize("seats", range(2, 7))
def test_numbers_that_do_not_divide_still_give_everyone_as_many_heats(seats):
    for people, each in product((2, 3, 5, 7, 13), (1, 2, 3)):
        names = children(people)
        event = ClubEvent(1, "Cup", date.today(), "snap", range(seats), each, names, frozenset(names))
        promised = event.heats_left
        while not (call := event.draw()).final:
            event = replace(event, heats=[*event.heats, Played(0, dict.fromkeys(call.players, 1))])
        sizes = {len(heat.places) for heat in event.heats}
        assert (len(event.heats), max(sizes) - min(sizes) <= 1, min(sizes) >= 2) == (promised, True, True)
        assert {len(score.heats) for score in event.table} == {each}
        # Two seats cannot be filled from an odd number of turns, so one person then makes up a table.
        assert games(event).total() - people * each == (seats == 2 and people * each % 2)
        assert 2 <= len(call.players) <= min(seats, people)


@pytest.mark.parametrize(
    ("places", "earned"),
    [
        ([1, 2], [12, 0]),
        ([1, 2, 3], [12, 6, 0]),
        ([1, 1, 3, 4], [10, 10, 4, 0]),
        ([1, 2, 2, 4, 5], [12, 7.5, 7.5, 3, 0]),
        ([1, 2, 3, 4, 5, 6], [12, 9.6, 7.2, 4.8, 2.4, 0]),
    ],
)
def test_the_average_heat_is_worth_the_same_at_any_table(places, earned):
    heat = Played(1, dict(zip("ABCDEF", places, strict=False)))
    assert [float(heat.points(name)) for name in heat.places] == earned
    assert sum(map(heat.points, heat.places)) / len(places) == WIN / 2


def test_a_tie_on_points_goes_by_wins_then_head_to_head_then_the_lot():
    def best_two(lot, *heats):
        played = [Played(0, {name: place for place, name in enumerate(order, 1)}) for order in heats]
        first, second = (score for score in points_table(lot, played, 2) if score.name in "AB")
        return first.name, first.tie_break(second), first.rank == second.rank

    assert best_two("BAxyz", "Axy", "xyA", "xBy", "zBy") == ("A", TieBreak.WINS, False)
    assert best_two("BAxy", "AB", "xA", "By") == ("A", TieBreak.HEAD_TO_HEAD, False)
    assert best_two("BAxy", "Ax", "By") == ("B", TieBreak.LOT, True)


def test_a_late_arrival_catches_up_and_does_not_change_the_table_that_was_called(log):
    afternoon = Afternoon(log, TWELVE[:11])
    for _ in range(4):
        afternoon.play()
    called = afternoon.event.call
    event = afternoon.here(TWELVE)
    assert (event.call, "Zed" in event.heat_after_call().players) == (called, True)
    afternoon.play()
    assert afternoon.event.call == event.heat_after_call()
    assert games(afternoon.play_heats()) == dict.fromkeys(TWELVE, 3)


def test_for_a_very_late_arrival_others_make_up_the_table_for_no_points(log):
    afternoon = Afternoon(log, TWELVE[:4], games_each=2)
    before = points(afternoon.play_heats())
    event = afternoon.here([*TWELVE[:4], "Zed"])
    assert {*event.making_up(event.call), "Zed"} == set(event.call.players)
    assert points(afternoon.play_heats(lambda name: name != "Zed")) == before | {"Zed": 24}


def test_an_early_leaver_keeps_their_points_and_gives_up_their_place(log):
    afternoon = Afternoon(log, TWELVE, games_each=2)
    gone = afternoon.event.call.players[0]
    afternoon.play(lambda name: name != gone)
    while gone not in afternoon.event.call.players:
        afternoon.play()
    assert gone not in afternoon.here([name for name in TWELVE if name != gone]).call.players
    event = afternoon.play_heats()
    assert (games(event), points(event)[gone]) == (dict.fromkeys(TWELVE, 2) | {gone: 1}, 12)
    finalist = event.call.players[0]
    afternoon.config = roster_of(TWELVE, away=[finalist])  # Marking them as away does the same.
    assert set(afternoon.event.call.players) == {score.name for score in event.contenders[:5]} - {finalist}


def test_friendly_and_abandoned_games_are_no_heats(log):
    afternoon = Afternoon(log, TWELVE)
    called = afternoon.event.call.players
    enter(log, called[:3]), enter(log, called, game="snap")
    assert (afternoon.event.heats, afternoon.event.call.players) == ([], called)
    heat = enter(log, called, game="first-slap")  # As when the camera has failed.
    enter(log, called)  # A rematch.
    assert [played.game for played in afternoon.event.heats] == [heat]


def test_a_game_that_is_not_finished_leaves_its_heat_to_be_played():
    with writable() as log:
        called = Afternoon(log, TWELVE[:6], seats=3).event.call
    game_of(called.players, verdict(1, slap(1)))
    with open_log(log_file()) as log:
        assert not event_store.is_behind(log, roster_of(TWELVE))


def test_a_heat_that_is_corrected_struck_out_or_deleted_changes_the_points_and_is_played_again(log):
    afternoon = Afternoon(log, TWELVE, games_each=1)
    first, second, third = afternoon.play_heats().heats
    last = list(first.places)[-1]
    assert last not in afternoon.event.call.players
    log.revise(results.settled(log.game(first.game), [4], None))
    assert (points(afternoon.event)[last], last in afternoon.event.call.players) == (12, True)
    log.revise(replace(log.game(second.game), struck=True))
    assert (set(afternoon.event.call.players), afternoon.event.call.final) == (set(second.places), False)
    log.delete(third.game)
    assert afternoon.event.heats_left == 2
    assert games(afternoon.play_heats()) == dict.fromkeys(TWELVE, 1)


def test_a_final_that_is_struck_out_is_played_again_unless_the_table_has_moved_on(log):
    afternoon = Afternoon(log, TWELVE[:4], games_each=1)
    afternoon.play_heats()
    final = afternoon.play()
    assert afternoon.event.champions == ["Ada"]
    log.revise(replace(log.game(final), struck=True))
    assert afternoon.event.call.final
    final = afternoon.play()
    enter(log, ["Cy", "Dee"])
    assert afternoon.event.ended
    log.delete(final)
    assert (afternoon.event.champions, afternoon.event.call) == ([], None)


def test_one_event_is_on_at_a_time_and_it_has_a_limit(log):
    afternoon = Afternoon(log, children(MOST_ENTRANTS))
    with pytest.raises(Conflict, match="Spring cup is still on"):
        Afternoon(log, TWELVE)
    with pytest.raises(InputError, match="takes 40 people"):
        afternoon.here(children(MOST_ENTRANTS + 1))


def test_renaming_and_merging_reach_an_event_and_a_merge_can_be_undone():
    with writable() as log:
        afternoon = Afternoon(log, TWELVE[:8], games_each=1)
        afternoon.play()
        (heat,), waiting = afternoon.event.heats, afternoon.event.call.players[0]
        log.delete(enter(log, ["Ada", "Ben"]))  # Deleting a game drops those who have no other.
    (winner,) = heat.winners
    with open_writer(log_file()) as writer:
        people = People(writer, SettingsStore(roster_of(TWELVE)))
        people.change(winner, {"name": "Winnie"})
        merge = people.merge(waiting, "Zed")
        assert (points(stored())["Winnie"], "Zed" in stored().call.players, len(stored().here)) == (12, True, 8)
        people.unmerge(merge)
        assert (waiting in stored().call.players, "Zed" in stored().entrants) == (True, False)


def test_an_erased_person_goes_from_every_file_and_the_others_keep_their_points(home):
    names = ["Ada", "Ben", "Maximiliana", "Wilhelmina"]
    with writable() as log:
        afternoon = Afternoon(log, names[:3])
        afternoon.play()
        before = points(afternoon.here(names))
        with log.transaction():
            event_store.arrange(log, 1, "Wilhelmina's party", [1, 2, 3], 3)
    backups.back_up(log_file())
    with open_writer(log_file()) as writer:
        people = People(writer, SettingsStore(roster_of(names)))
        assert people.erase("Maximiliana") + people.erase("Wilhelmina") == []
        writer.edit(lambda log: event_store.keep_up(log, roster_of(names[:2])))
    everything = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert (b"Maximiliana" in everything, b"Wilhelmina" in everything) == (False, False)
    assert (stored().name, set(stored().call.players)) == ("...'s party", {"Ada", "Ben"})
    assert [points(stored())[name] for name in names[:2]] == [before[name] for name in names[:2]]


@pytest.mark.parametrize("backed_up", [True, False])
def test_an_event_outlives_damage_to_the_log(backed_up):
    with writable() as log:
        afternoon = Afternoon(log, TWELVE)
        for heat in range(5):
            afternoon.play()
            if backed_up and heat == 1:
                backups.back_up(log_file())
        before = afternoon.event
    spoil_table("seasons")
    restoring.mend(log_file())
    with writable() as afternoon.log:
        assert afternoon.event == before


def test_a_changed_event_is_noticed(log):
    Afternoon(log, TWELVE)
    tamper("UPDATE entrants SET lot = 0")
    with pytest.raises(InputError, match="entrants are damaged"):
        stored()


@pytest.mark.parametrize("seed", range(10))
def test_whatever_happens_during_the_heats_all_who_stay_have_as_many_and_there_is_a_champion(log, seed):
    chance = Random(seed)
    afternoon = Afternoon(log, chance.sample(TWELVE, 7), chance.randint(2, 6), games_each=3)
    for _ in range(20):
        event, deed = afternoon.event, chance.choice(["play"] * 4 + ["come or go"] * 2 + ["strike", "rearrange"])
        if deed == "play" and event.call and not event.call.final:
            assert event.here >= set(event.call.players) and len(event.call.players) <= len(event.seats)
            afternoon.play(lambda _: chance.random())
        elif deed == "come or go":
            afternoon.here(sorted(event.here ^ {chance.choice(TWELVE)}))
        elif deed == "strike" and event.heats:
            log.revise(replace(log.game(chance.choice(event.heats).game), struck=True))
        elif deed == "rearrange":
            with log.transaction():
                event_store.arrange(log, 1, "Cup", list(range(1, chance.randint(3, 7))), chance.randint(1, 4))
    event = afternoon.play_heats()
    assert {len(score.heats) for score in event.contenders} == {event.games_each}
    afternoon.play()
    assert set(afternoon.event.champions) < set(event.call.players) <= event.here
