"""Learning where each player's pile lies, with no mat and no typing."""

import math
import statistics
from collections.abc import Sequence
from itertools import combinations

from device.app.board import Phase
from device.app.moments import Moment
from device.app.requests import PlaceSpots
from device.app.station import Station
from device.core.ledger import pile
from device.core.setup import usual_spots
from device.core.time import SECOND
from device.decks.deck_store import KnownDeck
from device.games.go_bananas import Referee
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from device.speech.voice import COMMA, Name
from models.geometry import Picture, Quad, length_of
from vision.laying import Stillness, cards_laid
from vision.reader import Reader
from vision.watcher import Watcher

PATIENCE_NS, CHECK_NS = 15 * SECOND, 2 * SECOND
LEAST_APART = 1.15  # Card lengths. Any closer, and untidy piles run into each other.
SMALLEST_CARD = 80  # Pixels.


class _Placed(Exception):  # noqa: N818
    """The page has said where every pile is, so there is no more to ask."""


def post_spots(station: Station, memory: SavedTable) -> None:
    owners = (memory.seats[player - 1] for player in usual_spots(len(memory.seats)))
    spots = enumerate(zip(owners, memory.homes, strict=False), 1)
    station.board.post(
        spots=[{"spot": n, "seat": seat, "x": round(x, 4), "y": round(y, 4)} for n, (seat, (x, y)) in spots]
    )


def place_spots(station: Station, memory: SavedTable, moment: Moment) -> bool:
    """Whether the page has just moved them."""
    if (request := moment.take(PlaceSpots)) is None:
        return False
    shot, wanted = station.board.shot, len(usual_spots(len(memory.seats)))
    if shot is None or not wanted:
        request.refuse("Spots need the camera and at least two players: see to those first.")
        return False
    height, width = shot.picture.shape[:2]
    nearest = min(math.hypot((a.x - b.x) * width, (a.y - b.y) * height) for a, b in combinations(request.spots, 2))
    if len(request.spots) != wanted or nearest < SMALLEST_CARD:
        request.refuse(f"These players need {wanted} spots, each at least a card's length from the others.")
        return False
    memory.card_length *= memory.frame_size == (width, height)
    memory.homes, memory.frame_size = [(spot.x, spot.y) for spot in request.spots], (width, height)
    station.chores.submit(memory.save)
    post_spots(station, memory)
    request.grant()
    return True


def find_spots(station: Station, memory: SavedTable, mid_game: bool = False) -> bool:
    """Each player in turn lays a card, or shifts the pile that they have. False if they give up."""
    with station.offering(Phase.SPOTS, no="Use buttons only"):
        try:
            return _ask_each_player(station, memory, mid_game)
        except _Placed:
            return True
        finally:
            station.lamps.show()
            post_spots(station, memory)


def _ask_each_player(station: Station, memory: SavedTable, mid_game: bool) -> bool:
    before, cards = station.look().picture, list[Quad]()
    for seat in memory.seats:
        station.lamps.show(blinking=[seat])
        for prompt in (Prompt.LAY_CARD, Prompt.LAY_SECOND)[: 1 + (len(memory.seats) == 2)]:
            station.say(Name(seat), Prompt.MOVE_PILE if mid_game else prompt, cut=bool(cards))
            if (laid := _wait_for_card(station, memory, before, cards)) is None:
                return False
            before = laid[0]
            cards.append(laid[1])
    height, width = before.shape[:2]
    memory.homes = [(float(x) / width, float(y) / height) for x, y in (card.mean(0) for card in cards)]
    memory.card_length, memory.frame_size = statistics.median(map(length_of, cards)), (width, height)
    station.say(Prompt.GOT_IT, *[Prompt.CARDS_SMALL] * (memory.card_length < SMALLEST_CARD))
    return True


def _wait_for_card(
    station: Station, memory: SavedTable, before: Picture, others: Sequence[Quad]
) -> tuple[Picture, Quad] | None:
    stillness, searched, asked_ns = Stillness(), False, station.clock.now_ns()
    for moment in station.moments(watching=True):
        if moment.tapped:
            break
        if place_spots(station, memory, moment):
            raise _Placed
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


def wait_until_clear(station: Station, memory: SavedTable, reader: Reader) -> None:
    """Cards left on the spots would be taken for the first flip."""
    with station.offering(no="The table is clear"):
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


def check_table(station: Station, memory: SavedTable, reader: Reader, deck: KnownDeck, referee: Referee) -> bool:
    """Before a game is carried on. False if the players would rather show where their piles now are."""
    watcher, changed = Watcher(reader, memory.homes, memory.card_length), list[int]()
    until_ns = station.look().at_ns + CHECK_NS
    for shot in (moment.shot for moment in station.moments(watching=True) if moment.shot):
        watcher.see(shot.at_ns, shot.picture)
        found = {spot: deck.kinds.get(top.face or "") for spot, top in enumerate(watcher.tops, 1) if top}
        changed = [spot for spot in referee.setup.spots if _has_changed(spot, found, referee)]
        if not changed:
            station.say(Prompt.AS_IT_WAS)
            return True
        if shot.at_ns > until_ns:
            break
    owners = dict.fromkeys(memory.seats[referee.setup.seat_at(spot) - 1] for spot in changed)
    *names, _ = (part for seat in owners for part in (Name(seat), COMMA))
    return station.ask(Prompt.AS_THEY_LIE, Prompt.PILE_CHANGED, *names)


def _has_changed(spot: int, found: dict[int, str | None], referee: Referee) -> bool:
    if spot not in found:  # One that was won is meant to have gone.
        return spot in referee.tops and referee.ledger[pile(spot)] > 0
    return spot not in referee.tops or referee.tops[spot] not in (None, found[spot])
