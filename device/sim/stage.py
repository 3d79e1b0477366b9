"""The virtual table as its camera sees it: untidy piles, and the hands that reach for them."""

import math
from bisect import insort
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from device.core.events import Button
from device.core.time import MS
from device.decks.deck_store import BACK
from device.sim.arms import Arm
from device.sim.drawn_cards import Card, DrawnCards
from device.sim.habits import any_habits
from device.sim.movements import LIFTED_NS, Laying, Visit
from device.sim.room import Room, Strengths, any_room
from device.sim.script import APPROACH_NS, RETREAT_NS, Deed, Errand, Lie, Push, Reach, Script
from device.sim.seating import Seating
from device.sim.sprites import SIZE, towards
from device.sim.surfaces import any_surface
from models.geometry import Array, Picture

LAYING = (Errand.FLIP, Errand.PUT_BACK, Errand.MEND)
NUDGED = 0.2  # The chance that a hand shifts a card that is down: as it lays another, and again as it leaves.
NUDGE_NS = 130 * MS
BESIDE, FURTHEST = (0.6, 0.95), 0.4  # Card lengths from its spot: a card beside its pile, and one on it.
BUSY_NS = 500 * MS  # Nobody slaps a pile this near another hand's visit.
SLEEVE = 2.2  # Card lengths from the fingertips to the part of an arm that rests on a pile.


@dataclass(frozen=True)
class _Nudge:
    spot: int
    at_ns: int
    before: Card
    by: Array  # x, y and angle.

    def card(self, now_ns: int) -> Card:
        x, y, angle = (self.by * min(1, (now_ns - self.at_ns) / NUDGE_NS)).tolist()
        return Card(self.before.face, self.before.x + x, self.before.y + y, self.before.angle + angle)


class Stage:
    def __init__(
        self, script: Script, pictures: Mapping[str, Picture], rng: Random, room: Strengths | None = None
    ) -> None:
        """With no `room`, one is chosen by chance. The table and the hands are the same whatever the room."""
        self._rng = rng
        self._length = rng.uniform(115, 135)
        shadow = towards(rng.uniform(0, math.tau)) * rng.uniform(0.25, 0.5) * self._length
        self._cards = DrawnCards(pictures, self._length, shadow)
        self._seating = seating = Seating(script.setup, self._length, rng)
        self._places = seating.places
        # What a person setting up would give: near each pile, but not on it.
        self.homes = [(rng.gauss(x, 6) / SIZE[0], rng.gauss(y, 6) / SIZE[1]) for x, y in self._places.values()]
        self._arms = {seat: Arm(rng, self._length, bearing, shadow) for seat, bearing in seating.bearings.items()}
        self.surface, self._surface = any_surface(Random(rng.random()), list(self._places.values()), self._length)
        self.habits, self._slappers = any_habits(rng), Random(rng.random())
        chance = Random(rng.random())
        self.room = Room(any_room(chance) if room is None else room, seating.heads, chance)

        self._piles: dict[int, list[Card]] = {spot: [] for spot in self._places}
        self._to_come, self._visits, self._nudges = deque[Reach](), list[Visit](), list[_Nudge]()
        self._steps: list[tuple[int, Callable[[Visit], None], Visit]] = []  # What hands will do to piles, and when.
        self._view, self._table = self.room.view, self._surface
        self._still: Picture | None = None  # The table with every card that is down, until one of them moves.
        for deeds in (script.reaches, script.pushes):
            for deed in deeds:
                self.add(deed)

    @property
    def has_hands(self) -> bool:
        return bool(self._visits)

    def add(self, deed: Deed) -> None:
        if isinstance(deed, Reach):
            insort(self._to_come, deed, key=lambda its: its.touch_ns)
        elif not isinstance(deed, Push):
            self.room.add(deed)
        elif deed.button is Button.SLAP:
            self.room.slap(deed.at_ns)
            self._maybe_slap_a_pile(deed)

    def frame(self, now_ns: int) -> Picture:
        """Times must not go backwards."""
        self.room.advance(now_ns)
        if self.room.view is not self._view:
            self._view, self._still = self.room.view, None
            self._table = cv2.warpAffine(self._surface, self._view[:2], SIZE, borderMode=cv2.BORDER_REFLECT)
            self._cards.look_from(self._view)
        self._advance(now_ns)
        if self._still is None:
            self._still = self._table.copy()
            self._draw(
                self._still, [*self._seating.draw_piles, *(card for pile in self._piles.values() for card in pile)]
            )
        if not self._visits:
            return self.room.photograph(self._still, now_ns)
        scene, travels = self._still.copy(), {its: its.travel(now_ns, self.room.shutter_ns) for its in self._visits}
        for visit, travel in travels.items():
            for held in visit.held(now_ns, travel):
                for patch in self._cards.held(held):
                    patch.draw(scene)
            if visit.cards and visit.reach.errand is Errand.TUCK:  # It slides under the pile.
                self._draw(scene, self._piles[visit.reach.spot])
        for visit, travel in travels.items():
            point = self._view[:2] @ (*visit.point(now_ns), 1)
            self._arms[visit.reach.seat].at(visit.grip, visit.side, point, math.hypot(*travel)).draw(scene)
        return self.room.photograph(scene, now_ns)

    def _maybe_slap_a_pile(self, push: Push) -> None:
        rng = self._slappers
        spot, leave_ns = rng.choice(list(self._places)), push.at_ns + round(rng.uniform(100, 450) * MS)
        others = [*self._to_come, *(visit.reach for visit in self._visits)]
        busy = any(
            other.spot == spot and other.touch_ns - BUSY_NS < leave_ns and push.at_ns < other.leave_ns + BUSY_NS / 5
            for other in others
        )
        if rng.random() < self.habits.slaps and not busy:
            self.add(Reach(Errand.SLAP, push.seat, spot, push.at_ns, leave_ns))

    def _draw(self, picture: Picture, cards: list[Card]) -> None:
        for card in cards:
            self._cards.lying(card).draw(picture)

    def _advance(self, now_ns: int) -> None:
        while self._to_come and self._to_come[0].touch_ns - APPROACH_NS <= now_ns:
            self._catch_up(self._to_come[0].touch_ns - APPROACH_NS)
            for other in self._visits:  # A resting hand makes way, or is wanted elsewhere.
                if other.reach.spot == self._to_come[0].spot or other.reach.seat == self._to_come[0].seat:
                    other.stop_resting(self._to_come[0].touch_ns - APPROACH_NS)
            self._visits.append(visit := self._begin(self._to_come.popleft()))
            touch_ns = visit.reach.touch_ns - (LIFTED_NS if isinstance(visit, Laying) else 0)
            self._steps += [(touch_ns, self._touch, visit), (visit.leave_ns, self._finish, visit)]
            self._steps.sort(key=lambda step: step[0])
        self._catch_up(now_ns)

    def _catch_up(self, now_ns: int) -> None:
        """Frames may be far apart, and the piles must come out the same as if they were not."""
        while self._steps and self._steps[0][0] <= now_ns:
            at_ns, step, visit = self._steps.pop(0)
            self._push_nudged_cards(at_ns)
            step(visit)
        self._push_nudged_cards(now_ns)
        self._visits = [visit for visit in self._visits if now_ns < visit.gone_ns + RETREAT_NS]

    def _push_nudged_cards(self, now_ns: int) -> None:
        for nudge in self._nudges:
            if now_ns >= nudge.at_ns and (pile := self._piles[nudge.spot]):
                pile[-1], self._still = nudge.card(now_ns), None
        self._nudges = [nudge for nudge in self._nudges if now_ns < nudge.at_ns + NUDGE_NS]

    def _begin(self, reach: Reach) -> Visit:
        rng, place, pile = Random(self._rng.random()), self._places[reach.spot], self._piles[reach.spot]
        side = self._seating.side(reach.seat, reach.spot, SLEEVE if reach.errand is Errand.REST else 1)
        home = side.bearing
        if reach.errand in LAYING:
            lifted = pile[-1] if reach.errand is Errand.MEND and pile else None
            laying = Laying(reach, side, self._as_laid(reach, home), (self._cards.width, self._length), rng, lifted)
            if rng.random() < self.habits.rests:
                laying.rest(round(rng.uniform(300, 3000) * MS), rng.uniform(0, 0.7) * self._length)
            return laying
        # The fingers go under the pile's edge to pay a card, and past its middle to gather it. A sleeve lies on it.
        depths = {Errand.TUCK: -0.15, Errand.REST: SLEEVE, Errand.SLAP: rng.uniform(0.5, 1)}
        beyond, place = depths.get(reach.errand, rng.uniform(0.2, 0.6)), pile[-1].middle if pile else place
        visit = Visit(reach, side, place - towards(home) * beyond * self._length, self._length, rng)
        if reach.errand is Errand.TUCK:
            visit.cards = self._as_laid(reach, home)
        return visit

    def _as_laid(self, reach: Reach, home: float) -> list[Card]:
        rng, place = self._rng, self._places[reach.spot]
        if reach.lie is Lie.BETWEEN:
            place = (place + self._places[reach.spot % len(self._places) + 1]) / 2
        elif reach.lie is Lie.HALF_OFF:
            place = place + towards(rng.uniform(0, math.tau)) * rng.uniform(0.4, 0.6) * self._length
        offset = np.array([rng.gauss(0, self.habits.spread) for _ in "xy"])
        x, y = place + offset / max(1, math.hypot(*offset) / FURTHEST) * self._length
        if (reach.errand, reach.lie) == (Errand.FLIP, Lie.ON_THE_PILE) and rng.random() < self.habits.beside:
            x, y = self._beside(reach.spot)
        card = Card(reach.card or BACK, x, y, rng.gauss(home + math.pi / 2, self.habits.twist))
        if reach.errand is Errand.TUCK and (pile := self._piles[reach.spot]):
            x, y = pile[0].middle + towards(home) * rng.uniform(0, 0.2) * self._length
            card = Card(card.face, x, y, rng.gauss(pile[0].angle, 0.25))
        if reach.lie is Lie.DOUBLED:
            face, x = rng.choice(self._cards.faces), rng.gauss(x, 0.15 * self._length)
            return [Card(face, x, y, rng.gauss(card.angle, 0.2)), card]
        return [card]

    def _beside(self, spot: int) -> Array:
        """Plainly this pile's, and all in view."""
        rng, length = self._rng, self._length
        place: Array = self._places[spot]
        others = [other for number, other in self._places.items() if number != spot]
        others += [card.middle for card in self._seating.draw_piles]
        for _ in range(20):
            beside: Array = place + towards(rng.uniform(0, math.tau)) * rng.uniform(*BESIDE) * length
            in_view = (np.abs(beside - np.divide(SIZE, 2)) < np.divide(SIZE, 2) - 0.7 * length).all()
            if in_view and all(math.dist(beside, other) > 1.9 * length for other in others):
                return beside
        return place

    def _touch(self, visit: Visit) -> None:
        reach, rng = visit.reach, self._rng
        if reach.errand is Errand.SLAP:
            self._maybe_nudge(reach.spot, reach.touch_ns, chance=0.6)
        if reach.errand in (Errand.REST, Errand.SLAP):
            return
        for other in self._visits[: self._visits.index(visit)]:  # A card still held here is let go, to lie beneath.
            if isinstance(other, Laying) and other.reach.spot == reach.spot:
                self._finish(other)
        self._nudges = [nudge for nudge in self._nudges if nudge.spot != reach.spot]
        pile, (x, y) = self._piles[reach.spot], self._places[reach.spot]
        if reach.errand is Errand.FLIP:
            self._maybe_nudge(reach.spot, reach.touch_ns + 65 * MS)
            return
        if reach.errand is Errand.MEND:
            del pile[-1:]
        elif reach.errand is Errand.TUCK:
            pile[:0], visit.cards = visit.cards, []
            self._maybe_nudge(reach.spot, reach.touch_ns, chance=0.5)
        elif reach.errand is Errand.SQUARE and pile:
            x, y, angle = rng.gauss(x, 3), rng.gauss(y, 3), pile[-1].angle
            pile[:] = [Card(card.face, x, y, rng.gauss(angle, 0.03)) for card in pile]
            pile[-1] = replace(pile[-1], face=reach.card or pile[-1].face)
        elif reach.errand is Errand.SPILL and pile:
            far = 0.5 * self._length
            pile[:] = [Card(card.face, rng.gauss(x, far), rng.gauss(y, far), rng.uniform(0, 7)) for card in pile]
            pile[-1] = replace(pile[-1], face=reach.card or pile[-1].face)
        self._still = None

    def _finish(self, visit: Visit) -> None:
        reach, pile = visit.reach, self._piles[visit.reach.spot]
        if isinstance(visit, Laying) and visit.cards:
            self._nudges = [nudge for nudge in self._nudges if nudge.spot != reach.spot]
            if self._still is not None:
                self._draw(self._still, visit.cards)
            pile += visit.cards
            visit.cards = []
            self._maybe_nudge(reach.spot, visit.leave_ns)
        elif reach.errand is Errand.TAKE:
            visit.cards, pile[:], self._still = pile[-6:], [], None
            self._brush_past(visit)

    def _brush_past(self, visit: Visit) -> None:
        """A pile that is dragged home may catch the top card of one that it crosses."""
        busy = {other.reach.spot for other in self._visits if other.leave_ns >= visit.leave_ns}
        for at_ns in range(visit.leave_ns, visit.leave_ns + RETREAT_NS, 20 * MS):
            for spot in self._places.keys() - busy:
                if math.dist(visit.point(at_ns), self._places[spot]) < 0.7 * self._length:
                    busy.add(spot)
                    self._maybe_nudge(spot, at_ns, chance=0.5)

    def _maybe_nudge(self, spot: int, at_ns: int, chance: float = NUDGED) -> None:
        rng = self._rng
        if self._piles[spot] and rng.random() < chance:
            way = towards(rng.uniform(0, math.tau)) * rng.uniform(0.02, 0.1) * self._length
            self._nudges.append(_Nudge(spot, at_ns, self._piles[spot][-1], np.array([*way, rng.gauss(0, 0.06)])))
