from functools import cache
from random import Random

import cv2
import numpy as np
import pytest

from device.core.events import Button
from device.core.time import MS, SECOND
from device.sim.players import usual_setup
from device.sim.room import EFFECTS, any_room
from device.sim.script import Errand, Push, Reach, Script
from device.sim.sprites import SIZE
from device.sim.stage import Stage

MAGENTA, CYAN = (255, 0, 255), (255, 255, 0)
PICTURES = {face: np.full((140, 100, 3), colour, np.uint8) for face, colour in (("old", CYAN), ("new", MAGENTA))}


def stage_of(*deeds, seed=0, room=None):
    stage = Stage(Script(usual_setup(3)), PICTURES, Random(seed), room or {})
    for deed in deeds:
        stage.add(deed)
    return stage


def flip(at_ms, card, spot=1):
    return Reach(Errand.FLIP, spot, spot, at_ms * MS, (at_ms + 450) * MS, card)


def showing(stage, at_ms):
    """Where the magenta card can be seen: its pixels, measured from the first pile."""
    blue, green, red = cv2.split(stage.frame(at_ms * MS).astype(np.int16))
    return np.argwhere(np.minimum(blue, red) > 2 * green + 40)[:, ::-1] - np.multiply(stage.homes[0], SIZE)


@pytest.mark.parametrize("seed", range(6))
def test_a_card_shows_at_its_pile_from_the_scripts_time_and_is_held_and_slid_after_that(seed):
    stage = stage_of(flip(300, "old"), flip(2000, "new"), seed=seed)
    before, first, held, down = (showing(stage, at_ms) for at_ms in (1900, 2000, 2200, 3000))
    assert (np.linalg.norm(before, axis=1) < 60).sum() < 0.05 * len(down)
    assert len(first) > 0.4 * len(down)
    assert np.linalg.norm(first.mean(0)) < 100
    assert 0.6 * len(down) < len(held) < len(down)
    assert np.linalg.norm(first.mean(0) - down.mean(0)) > 10


@pytest.mark.parametrize("seat", [2, 3])
def test_a_pile_is_carried_off_towards_the_player_who_takes_it(seat):
    stage = stage_of(flip(300, "new"), Reach(Errand.TAKE, seat, 1, 2000 * MS, 2200 * MS))
    homes = np.multiply(stage.homes, SIZE)
    homes -= homes[0]
    way = showing(stage, 2290).mean(0)
    assert max((2, 3), key=lambda other: way @ homes[other - 1] / np.linalg.norm(homes[other - 1])) == seat
    assert not len(showing(stage, 2500))


def test_the_piles_are_the_same_however_few_frames_are_drawn():
    deeds = [flip(300 + 700 * turn, face, spot) for turn, face in enumerate(["old", "new"] * 2) for spot in (1, 2)]
    watched, skipped = stage_of(*deeds), stage_of(*deeds)
    for at_ms in range(0, 4000, 110):
        watched.frame(at_ms * MS)
    assert cv2.absdiff(watched.frame(4 * SECOND), skipped.frame(4 * SECOND)).max() < 10  # The sensor's noise.


@cache
def film_in(effect, strength):
    deeds = flip(1000, "new"), Reach(Errand.REST, 2, 1, 3 * SECOND, 5 * SECOND), Push(1, Button.SLAP, 2960 * MS, MS)
    stage = stage_of(*deeds, room={effect: strength})
    return np.array([stage.frame(at_ms * MS)[::6, ::6] for at_ms in [*range(900, 6500, 350), 60_000]], np.int16)


@pytest.mark.parametrize("effect", EFFECTS)
def test_each_effect_alone_changes_the_picture_and_more_so_when_stronger(effect):
    weak, strong = ((np.abs(film_in(effect, strength) - film_in("dim", 0)) > 6).sum() for strength in (0.5, 1.5))
    assert 0 < weak < strong


def test_rooms_vary_by_seed_and_an_unknown_effect_is_refused():
    assert {effect for seed in range(40) for effect in any_room(Random(seed))} == EFFECTS.keys()
    with pytest.raises(ValueError, match="no fog: choose from shadows"):
        stage_of(room={"fog": 1})
