"""Learning where each player's pile lies, with no mat and no typing."""

import math
import statistics
from collections.abc import Sequence

from device.play.memory import Memory
from device.play.station import Station
from device.referee.timing import SECOND
from device.speech.prompts import Prompt
from device.speech.voice import Name
from models.geometry import Picture, Quad, length_of
from vision.laying import Stillness, cards_laid
from vision.reader import Reader
from vision.watcher import Watcher

PATIENCE_NS = 15 * SECOND
LEAST_APART = 1.15  # Card lengths. Any closer, and untidy piles run into each other.
SMALLEST_CARD = 80  # Pixels.


def find_spots(station: Station, memory: Memory, mid_game: bool = False) -> bool:
    """Each player in turn lays a card, or shifts the pile that they have. False if they give up."""
    before, cards = station.look().picture, list[Quad]()
    for seat in memory.seats:
        station.lamps.show(blinking=[seat])
        for prompt in (Prompt.LAY_CARD, Prompt.LAY_SECOND)[: 1 + (len(memory.seats) == 2)]:
            station.say(Name(seat), Prompt.MOVE_PILE if mid_game else prompt, cut=bool(cards))
            if (laid := _wait_for_card(station, before, cards)) is None:
                return False
            before = laid[0]
            cards.append(laid[1])
    station.lamps.show()
    height, width = before.shape[:2]
    memory.homes = [(float(x) / width, float(y) / height) for x, y in (card.mean(0) for card in cards)]
    memory.card_length, memory.frame_size = statistics.median(map(length_of, cards)), (width, height)
    station.say(Prompt.GOT_IT, *[Prompt.CARDS_SMALL] * (memory.card_length < SMALLEST_CARD))
    return True


def _wait_for_card(station: Station, before: Picture, others: Sequence[Quad]) -> tuple[Picture, Quad] | None:
    stillness, searched, asked_ns = Stillness(), False, station.clock.now_ns()
    for moment in station.moments(watching=True):
        if moment.tapped:
            break
        if asked_ns and moment.heard_ns - asked_ns > PATIENCE_NS:
            station.say(Prompt.NO_CARD_SEEN)
            asked_ns = 0
        if shot := moment.shot:
            still = stillness.see(shot.at_ns, shot.picture)
            if still and not searched:
                new = [card for card in cards_laid(shot.picture, before) if not _near(card, others, 0.5)]
                if len(new) == 1 and not _near(new[0], others, LEAST_APART):
                    return shot.picture, new[0]
                if new:
                    station.say(Prompt.TOO_CLOSE if len(new) == 1 else Prompt.ONE_AT_A_TIME)
            searched = still
    return None


def _near(card: Quad, others: Sequence[Quad], lengths: float) -> bool:
    return any(math.dist(card.mean(0), other.mean(0)) < lengths * length_of(card) for other in others)


def wait_until_clear(station: Station, memory: Memory, reader: Reader) -> None:
    """Cards left on the spots would be taken for the first flip."""
    stillness, asked, looked = Stillness(), False, False
    for moment in station.moments(watching=True):
        if moment.tapped:
            return
        if shot := moment.shot:
            still = stillness.see(shot.at_ns, shot.picture)
            if (still or not asked) and not looked:
                if Watcher(reader, memory.homes, memory.card_length).is_clear(shot.picture):
                    return
                if not asked:
                    station.say(Prompt.CLEAR, cut=False)
                asked = True
            looked = still
