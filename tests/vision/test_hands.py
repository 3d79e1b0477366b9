"""The watcher at the simulator's table, where a hand keeps hold of its card and slides it."""

from random import Random

import pytest

from device.core.time import MS, SECOND
from device.decks import deck_store
from device.games.catalog import DEFAULT_GAME, GAMES
from device.games.setup import Player
from device.sim.script import Errand, Reach, Script
from device.sim.stage import Stage
from tests.snapshots import FACES, face
from vision.reading.reader import Reader
from vision.watching.sightings import Seen
from vision.watching.watcher import Watcher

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
    (sighting,) = [its for its in sightings if its.card and its.card.face == "blue-3" and its.laid > 0.5]
    assert sighting.at_ns < held.leave_ns
    assert sighting.since_ns == pytest.approx(held.touch_ns, abs=100 * MS)


@pytest.mark.parametrize("taker", [2, 3])
def test_a_pile_goes_towards_the_seat_whose_arm_took_it(reader, taker):
    flips = [flip(seat, card, 400 + 700 * seat, 200) for seat, card in enumerate(["red-2", "blue-3", "gator-1"], 1)]
    sightings = sightings_of(reader, [*flips, Reach(Errand.TAKE, taker, 1, 3500 * MS, 3750 * MS)], seed=taker)
    taken = [its for its in sightings if its.seen is Seen.TAKEN and its.at_ns > SECOND]
    assert [(its.spot, its.towards) for its in taken] == [(1, (taker,))]


def laid_quickly(faces, seed, apart_ms=500):
    """What is reported of cards laid in turn on a shared pile, and when each could be read."""
    snap = GAMES["snap"]
    deck, setup = deck_store.load(deck_store.OWN_PACK, snap), snap.setup(SETUP.players)
    reaches = [
        Reach(Errand.FLIP, 1 + n % 3, 1, (400 + apart_ms * n) * MS, (680 + apart_ms * n) * MS, name)
        for n, name in enumerate(faces)
    ]
    pictures = {name: deck.pictures[name] for name in faces}
    stage = Stage(Script(setup, reaches), {name: its[0] for name, its in pictures.items()}, Random(seed), {})
    watcher = Watcher(Reader(pictures, deck.kinds), stage.homes)
    times_ns = range(0, reaches[-1].leave_ns + 500 * MS, SECOND // 30)
    return [its for at_ns in times_ns for its in watcher.see(at_ns, stage.frame(at_ns)) if its.card], reaches


@pytest.mark.parametrize("seed", range(2))
def test_white_cards_half_a_second_apart_are_each_seen_on_a_shared_pile(seed):
    faces = ["ace-spades", "3-hearts", "4-diamonds", "4-hearts", "2-clubs", "7-spades"]
    sightings, reaches = laid_quickly(faces, seed)
    for reach in reaches:
        first = next(its for its in sightings if its.card.face == reach.card and its.moved)
        assert first.since_ns == pytest.approx(reach.touch_ns, abs=120 * MS)


@pytest.mark.parametrize("seed", range(4))
def test_a_card_like_the_top_one_is_seen_to_be_laid_on_it(seed):
    sightings, _ = laid_quickly(faces := ["2-clubs", "9-hearts", "9-hearts"], seed, apart_ms=1200)
    assert [sighting.card.face for sighting in sightings if sighting.laid > 0.5] == faces
