"""The virtual table as its camera sees it: untidy piles, and hands."""

import math
from bisect import insort
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import cv2
import numpy as np

from device.decks.deck_store import BACK
from device.sim.arms import DARKEST_SHADOW, Arm
from device.sim.room import SIZE, Room, any_lamp
from device.sim.script import APPROACH_NS, RETREAT_NS, Errand, Lie, Reach, Script
from models.geometry import Array, Picture, Quad, box, polygon_mask, shrink
from models.scenes import hands, tables
from models.scenes.paint import as_card, stamp

CENTRE = np.array(SIZE) / 2
SHADOW = (0.35, 1.2, 1.0, 1.5)


@dataclass(frozen=True)
class _Lying:
    face: str
    x: float
    y: float
    angle: float


class Stage:
    def __init__(self, script: Script, pictures: Mapping[str, Picture], rng: Random) -> None:
        setup, self._rng = script.setup, rng
        self._length = rng.uniform(115, 135)
        self._sprites = {
            face: as_card(shrink(picture, (round(150 * picture.shape[1] / picture.shape[0]), 150)))
            for face, picture in pictures.items()
        }
        first, step = rng.uniform(0, 2 * math.pi), 2 * math.pi / len(setup.spots)
        self._bearings = {spot: first + step * spot for spot in setup.spots}
        self._places = {spot: CENTRE + _along(bearing) * (310, 220) for spot, bearing in self._bearings.items()}
        # What a person setting up would give: near each pile, but not on it.
        self.homes = [(rng.gauss(x, 6) / SIZE[0], rng.gauss(y, 6) / SIZE[1]) for x, y in self._places.values()]
        lamp = any_lamp(rng)
        self._table = rng.choice([tables.wood, tables.wood, tables.cloth, tables.pale])(rng, SIZE)
        sprites = {seat: hands.hand(rng, rng.random()) for seat in setup.seats}

        @cache
        def arm(seat: int, spot: int, astray: bool) -> Arm:
            own = spot if setup.seat_at(spot) == seat else setup.spots_of(seat)[0]
            way = _along(self._bearings[own])
            shoulder = CENTRE + way * (np.min(CENTRE / np.maximum(np.abs(way), 1e-6)) + 1.2 * self._length)
            aim = self._aim(spot, Lie.BETWEEN if astray else Lie.ON_THE_PILE)
            return Arm(sprites[seat], shoulder, aim + way * 0.2 * self._length, self._length)

        self._arm = arm
        self._piles: dict[int, list[_Lying]] = {spot: [] for spot in setup.spots}
        self._to_come, self._reaching = deque(script.reaches), list[Reach]()
        self._carried: dict[Reach, list[_Lying]] = {}  # By reaches that have done their errand.
        self._still = self._table.copy()
        self.room, self._drawn = Room(lamp, rng), self._still

    @property
    def has_hands(self) -> bool:
        return bool(self._reaching)

    def add(self, reach: Reach) -> None:
        insort(self._to_come, reach, key=lambda its: its.touch_ns)

    def is_clear(self, spot: int) -> bool:
        """Whether the last frame showed all of this top card. For measuring the watcher, which is never told."""
        mask = polygon_mask(self._quad(self._piles[spot][-1]), SIZE)
        return bool(cv2.absdiff(self._drawn[mask], self._still[mask]).max() <= DARKEST_SHADOW)

    def frame(self, now_ns: int) -> Picture:
        """Times must not go backwards."""
        while self._to_come and self._to_come[0].touch_ns - APPROACH_NS <= now_ns:
            self._reaching.append(self._to_come.popleft())
        for reach in self._reaching:
            done_ns = reach.leave_ns if reach.errand is Errand.TAKE else reach.touch_ns
            if now_ns >= done_ns and reach not in self._carried:
                self._carried[reach] = self._do(reach)
        self._reaching = [reach for reach in self._reaching if now_ns < reach.leave_ns + RETREAT_NS]
        frame = self._still.copy() if self._reaching else self._still
        for reach in self._reaching:
            self._draw_reach(frame, reach, now_ns)
        self._drawn = frame
        return self.room.photograph(frame, now_ns)

    def _do(self, reach: Reach) -> list[_Lying]:
        rng, pile, (x, y) = self._rng, self._piles[reach.spot], self._places[reach.spot]
        carried = []
        if reach.errand is Errand.TAKE:
            carried, pile[:] = pile[-3:], []
        elif reach.errand is Errand.SQUARE:
            top = replace(pile[-1], x=rng.gauss(x, 3), y=rng.gauss(y, 3))
            pile[:] = [replace(top, face=card.face, angle=rng.gauss(top.angle, 0.03)) for card in pile]
            pile[-1] = replace(pile[-1], face=reach.card or top.face)
        elif reach.errand is Errand.SPILL:
            far = 0.5 * self._length
            pile[:] = [_Lying(it.face, rng.gauss(x, far), rng.gauss(y, far), rng.uniform(0, 7)) for it in pile]
            pile[-1] = replace(pile[-1], face=reach.card or pile[-1].face)
        elif reach.card:
            across, down = (max(-0.22, min(0.22, rng.gauss(0, 0.08))) * self._length for _ in "xy")
            card = _Lying(reach.card, x + across, y + down, rng.gauss(self._bearings[reach.spot] + math.pi / 2, 0.3))
            if reach.errand is Errand.TUCK:
                nudge = rng.choice([0, rng.uniform(-6, 6)])
                pile[:] = [card, *(replace(other, x=other.x + nudge) for other in pile)]
            elif reach.errand is Errand.MEND:
                pile[-1] = card
            else:
                pile += self._as_it_lies(card, reach)
        if reach.errand is Errand.FLIP:
            for card in pile[-2 if reach.lie is Lie.DOUBLED else -1 :]:
                self._draw_card(self._still, card)
        else:
            self._still = self._table.copy()
            for card in (card for its in self._piles.values() for card in its):
                self._draw_card(self._still, card)
        return carried

    def _as_it_lies(self, card: _Lying, reach: Reach) -> list[_Lying]:
        rng = self._rng
        if reach.lie is Lie.ON_THE_PILE:
            return [card]
        if reach.lie is Lie.DOUBLED:
            face, x = rng.choice(sorted(self._sprites.keys() - {BACK})), rng.gauss(card.x, 0.15 * self._length)
            return [replace(card, face=face, x=x, angle=rng.gauss(card.angle, 0.2)), card]
        x, y = self._aim(reach.spot, reach.lie)
        if reach.lie is Lie.HALF_OFF:
            x, y = (x, y) + _along(rng.uniform(0, 2 * math.pi)) * rng.uniform(0.4, 0.6) * self._length
        return [replace(card, x=x, y=y)]

    def _aim(self, spot: int, lie: Lie) -> Array:
        beside = spot % len(self._places) + 1 if lie is Lie.BETWEEN else spot
        aim: Array = (self._places[spot] + self._places[beside]) / 2
        return aim

    def _draw_reach(self, frame: Picture, reach: Reach, now_ns: int) -> None:
        arm = self._arm(reach.seat, reach.spot, reach.lie is Lie.BETWEEN)
        extent = min(1, 1 - (reach.touch_ns - now_ns) / APPROACH_NS, 1 - (now_ns - reach.leave_ns) / RETREAT_NS)
        # Cards come to the table face down, and turn as they land.
        x, y = self._aim(reach.spot, reach.lie)
        bringing = reach.errand in (Errand.FLIP, Errand.TUCK, Errand.PUT_BACK)
        arriving = [_Lying(BACK, x, y, self._bearings[reach.spot] + math.pi / 2)]
        across, down = arm.palm_at(extent) - arm.target
        for card in self._carried.get(reach, arriving if bringing else []):
            self._draw_card(frame, replace(card, x=card.x + across, y=card.y + down))
        arm.draw(frame, extent)

    def _draw_card(self, picture: Picture, card: _Lying) -> None:
        stamp(picture, self._sprites[card.face], self._quad(card), SHADOW)

    def _quad(self, card: _Lying) -> Quad:
        height, width = self._sprites[card.face].shape[:2]
        return box(card.x, card.y, self._length * width / height, self._length, card.angle)


def _along(bearing: float) -> Array:
    return np.array([math.cos(bearing), math.sin(bearing)])
