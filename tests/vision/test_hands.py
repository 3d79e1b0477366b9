"""The watcher at the simulator's table, where a hand keeps hold of its card and slides it."""

from random import Random

import pytest

from device.core.time import MS, SECOND
from device.games.catalog import DEFAULT_GAME
from device.games.setup import Player
from device.sim.script import Errand, Reach, Script
from device.sim.stage import Stage
from tests.snapshots import FACES, face
from vision.sightings import Seen
from vision.watcher import Watcher

SETUP = DEFAULT_GAME.setup([Player(name) for name in ("Ada", "Ben", "Cy")])


def sightings_of(reader, reaches, seed):
    stage = Stage(Script(SETUP, reaches), {name: face(name) for name in FACES}, Random(seed), {})
    watcher, times_ns = Watcher(reader, stage.homes), range(0, reaches[-1].leave_ns + 500 * MS, SECOND // 30)
    return [sighting for at_ns in times_ns for sighting in watcher.see(at_ns, stage.frame(at_ns))]


def flip(seat, card, touch_ms, held_ms):
    return Reach(Errand.FLIP, seat, seat, touch_ms * MS, (touch_ms + held_ms) * MS, card)


@pytest.mark.parametrize("seed", range(3))
def test_a_card_is_reported_while_it_is_held_and_dated_from_when_it_showed(reader, seed):
    first, held = flip(1, "red-2", 400, 100), flip(1, "blue-3", 1400, 900)
    sightings = sightings_of(reader, [first, held], seed)
    (sighting,) = [its for its in sightings if its.card and its.card.face == "blue-3" and its.moved]
    assert sighting.at_ns < held.leave_ns
    assert sighting.since_ns == pytest.approx(held.touch_ns, abs=100 * MS)


@pytest.mark.parametrize("taker", [2, 3])
def test_a_pile_goes_towards_the_seat_whose_arm_took_it(reader, taker):
    flips = [flip(seat, card, 400 + 700 * seat, 200) for seat, card in enumerate(["red-2", "blue-3", "gator-1"], 1)]
    sightings = sightings_of(reader, [*flips, Reach(Errand.TAKE, taker, 1, 3500 * MS, 3750 * MS)], seed=taker)
    taken = [its for its in sightings if its.seen is Seen.TAKEN and its.at_ns > SECOND]
    assert [(its.spot, its.towards) for its in taken] == [(1, (taker,))]
