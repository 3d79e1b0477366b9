"""Where the piles lie on the virtual table, where the players sit, and which way their arms come."""

import math
from random import Random

import numpy as np

from device.decks.deck_store import BACK
from device.games.setup import Setup
from device.sim.arms import Side
from device.sim.drawn_cards import Card
from device.sim.sprites import SIZE, bearing_of, towards
from models.geometry import Array

CENTRE = np.array(SIZE) / 2
PILES_APART = (310, 220)  # The piles lie on an ellipse with these radii.


class Seating:
    def __init__(self, setup: Setup, card_length: float, rng: Random) -> None:
        self._length, first = card_length, rng.uniform(0, math.tau)
        if setup.one_pile:
            self.places = {1: CENTRE + np.array([rng.uniform(-60, 60), rng.uniform(-30, 30)])}
            behind = {seat: first + math.tau * seat / len(setup.seats) for seat in setup.seats}
        else:
            ways = {spot: towards(first + math.tau * spot / len(setup.spots)) * PILES_APART for spot in setup.spots}
            self.places = {spot: CENTRE + way for spot, way in ways.items()}
            behind = {seat: bearing_of(np.mean([ways[it] for it in setup.spots_of(seat)], 0)) for seat in setup.seats}
        # From the middle of the table. Nobody sits quite behind their own pile.
        self.bearings = {seat: bearing + rng.uniform(-0.15, 0.15) for seat, bearing in behind.items()}
        self._left_handed = {seat for seat in setup.seats if rng.random() < 0.3}
        self._shoulders = {seat: rng.uniform(0.5, 1.3) for seat in setup.seats}  # Card lengths from the spine.
        self.draw_piles = [card for seat in setup.seats for card in self._draw_pile(seat, rng)]

    @property
    def heads(self) -> list[tuple[Array, Array]]:
        """Where each player is at the frame's edge, and the pile that they lean over."""
        return [(edge := self._edge(seat), self._nearest_place(edge)) for seat in self.bearings]

    def side(self, seat: int, spot: int, beyond: float) -> Side:
        """For a hand that goes up to `beyond` card lengths past a pile. Two piles each are played with both hands."""
        place, way, right = self.places[spot], towards(self.bearings[seat]), towards(self.bearings[seat] - math.pi / 2)
        two_handed = len(self.places) > len(self.bearings)
        left = bool((place - CENTRE) @ right < 0) if two_handed else seat in self._left_handed
        shoulder = self._edge(seat) + (3.5 * way + (-1 if left else 1) * self._shoulders[seat] * right) * self._length
        bearing = bearing_of(shoulder - place)
        rest = _to_edge(place, towards(bearing), self._length)
        return Side(left, bearing, rest, math.dist(rest, place) + beyond * self._length)

    def _edge(self, seat: int) -> Array:
        return _to_edge(CENTRE, towards(self.bearings[seat]), 0)

    def _nearest_place(self, point: Array) -> Array:
        nearest: Array = min(self.places.values(), key=lambda place: math.dist(place, point))
        return nearest

    def _draw_pile(self, seat: int, rng: Random) -> list[Card]:
        """A player's face-down cards, where there is room for them in the frame."""
        bearing = self.bearings[seat] + rng.choice([-0.35, 0.35])
        x, y = place = _to_edge(CENTRE, towards(bearing), -0.4 * self._length)
        if math.dist(place, self._nearest_place(place)) < 1.7 * self._length:
            return []
        return [Card(BACK, x + n, y - n, rng.gauss(bearing + math.pi / 2, 0.04)) for n in range(3)]


def _to_edge(point: Array, way: Array, beyond: float) -> Array:
    """Where a line from `point` meets the edge of the frame, if the frame were `beyond` larger on each side."""
    room = CENTRE + beyond - np.sign(way) * (point - CENTRE)
    edge: Array = point + way * np.min(room / np.maximum(np.abs(way), 1e-6))
    return edge
