"""Timing the watcher. Drawing the frames is not counted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from device.bench.stopwatch import Frames, timed
from device.core.time import SECOND
from device.decks.printable import COUNTS
from device.sim.players import play, usual_setup
from device.sim.script import Errand, Reach, Script
from device.sim.stage import Stage
from device.sim.table import FPS
from models.geometry import Picture
from vision.reading.reader import Reader
from vision.watching.sightings import Seen
from vision.watching.watcher import Watcher

PLAYERS = 5
LONGEST_WAIT = 10  # Frames.


def five_piles(reader: Reader, pictures: Mapping[str, Picture], rounds: int) -> list[float]:
    """For each round, the seconds spent on every frame from the one where all five cards appear until all are named."""
    rng, script = Random(0), Script(usual_setup(PLAYERS))
    for number in range(rounds + 1):
        at_ns, cards = (2 * number + 1) * SECOND, rng.sample(list(COUNTS), PLAYERS)
        script.reaches += [Reach(Errand.FLIP, spot, spot, at_ns, at_ns, card) for spot, card in enumerate(cards, 1)]
    stage = Stage(script, pictures, rng)
    watcher, seconds = Watcher(reader, stage.homes), []
    watcher.see(0, stage.frame(0))
    for number in range(rounds + 1):
        unnamed, spent = set(script.setup.spots), 0.0
        for frame in range(LONGEST_WAIT):
            if unnamed:
                at_ns = (2 * number + 2) * SECOND + frame * SECOND // FPS
                sightings, took = timed(watcher.see, at_ns, stage.frame(at_ns))
                unnamed -= {sighting.spot for sighting in sightings if sighting.seen is Seen.CARD}
                spent += took
        seconds.append(spent)
        for wait_ns in (SECOND // 2, SECOND - 1):  # The table rests between rounds, as in a game.
            at_ns = (2 * number + 2) * SECOND + wait_ns * 9 // 10
            watcher.see(at_ns, stage.frame(at_ns))
    return seconds[1:]  # The first round also finds out how big a card is.


@dataclass
class Film:
    """Seconds for each frame of a game, by what the frame held."""

    still: list[float] = field(default_factory=list)
    hands: list[float] = field(default_factory=list)  # Fruitless attempts to read are counted here.
    reading: list[float] = field(default_factory=list)  # Frames that settled what lies on a spot.
    frames: Frames = field(default_factory=Frames)  # All of them, from the first.
    waits: list[int] = field(default_factory=list)  # For each flip, frames from the hand clearing it to its name.


def film(reader: Reader, pictures: Mapping[str, Picture], length_s: int, seed: int = 0) -> Film:
    script = play(usual_setup(PLAYERS), seed)
    stage = Stage(script, pictures, Random(seed))
    watcher, result = Watcher(reader, stage.homes), Film()
    flips = {reach: 0 for reach in script.reaches if reach.errand is Errand.FLIP}
    for number in range(length_s * FPS):
        at_ns = number * SECOND // FPS
        sightings, took = timed(watcher.see, at_ns, stage.frame(at_ns))
        result.frames.add(at_ns, took)
        settled = any(sighting.seen is not Seen.HIDDEN for sighting in sightings)
        if len(result.waits) >= PLAYERS:
            (result.reading if settled else result.hands if stage.has_hands else result.still).append(took)
        named = {(its.spot, its.card.face) for its in sightings if its.card}
        for flip in [flip for flip in flips if flip.touch_ns <= at_ns]:
            if (flip.spot, flip.card) in named or flips[flip] == LONGEST_WAIT:
                result.waits.append(flips.pop(flip))
            elif at_ns >= flip.clear_ns:
                flips[flip] += 1
    return result
