"""How a hand and the cards in it move during one reach. The timings follow video of a dealer laying cards."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from device.core.time import MS
from device.sim.arms import Grip, Side
from device.sim.drawn_cards import Card, Held
from device.sim.script import APPROACH_NS, RETREAT_NS, Reach
from device.sim.sprites import towards, turn
from models.geometry import Array

SHORTEST_HOLD_NS = 60 * MS
UNHURRIED_NS = 300 * MS  # A card that is let go sooner than this settles more quickly.
LIFTED_NS = 130 * MS  # A card that is turned over where it lies is picked up this long before it can be read.


class Visit:
    """An open hand goes to a place, stays there from the reach's `touch_ns` until its `leave_ns`, and goes back."""

    def __init__(self, reach: Reach, side: Side, place: Array, length: float, rng: Random) -> None:
        self.reach, self.side, self.grip = reach, side, Grip.FINGERS
        self.cards: list[Card] = []  # Those in the hand, as they lay or will lie.
        self._rest_ns = 0
        self._point, self._rub = place, 0.04 * length * towards(rng.uniform(0, math.tau))

    @property
    def leave_ns(self) -> int:
        return self.reach.leave_ns

    @property
    def gone_ns(self) -> int:
        """When it starts to go back."""
        return self.leave_ns + self._rest_ns

    def stop_resting(self, now_ns: int) -> None:
        self._rest_ns = max(0, min(self._rest_ns, now_ns - self.leave_ns))

    def point(self, now_ns: int) -> Array:
        """Where the hand's grip is."""
        away = max(0, (self.reach.touch_ns - now_ns) / APPROACH_NS, (now_ns - self.leave_ns) / RETREAT_NS)
        rub = self._rub * math.sin((now_ns - self.reach.touch_ns) / (90 * MS))  # No hand keeps quite still.
        point: Array = self._point + rub + (self.side.rest - self._point) * _eased(away)
        return point

    def travel(self, now_ns: int, shutter_ns: int) -> Array:
        """How far the hand moves while the shutter is open. A frame's time is the middle of that."""
        travel: Array = self.point(now_ns + shutter_ns // 2) - self.point(now_ns - shutter_ns // 2)
        return travel

    def held(self, now_ns: int, travel: Array) -> list[Held]:
        """The cards go with the hand: towards the place before it gets there, and away from it after it leaves."""
        point = self.point(now_ns)
        x, y = point - self._point
        return [Held(replace(it, x=it.x + x, y=it.y + y), point, 0, 0, 0, travel) for it in self.cards]


class Laying(Visit):
    """A hand brings a card, which can first be read at its pile at `touch_ns`, and slides it to rest by `leave_ns`.

    Two frames before `touch_ns` the card is still a whole length away, or edge on. At `touch_ns` it is up to half a
    length short of its place, tilted, bent and blurred.
    """

    def __init__(
        self, reach: Reach, side: Side, cards: list[Card], size: tuple[float, float], rng: Random, lifted: Card | None
    ) -> None:
        """`cards` are as they will lie, the top one last. `lifted` is where it lay before, if it was on the table."""
        card, (width, length) = cards[-1], size
        super().__init__(reach, side, card.middle, length, rng)
        self.cards, self.grip = cards, Grip.THUMB if rng.random() < 0.65 else Grip.FINGERS
        home, self._further = side.bearing, 0.0
        self._grip = self._grip_on(card, home, width, length, rng)
        self._point = card.middle + self._grip
        self._axis = home + rng.choice([0, math.pi / 2]) + rng.uniform(-0.4, 0.4)
        self._hold_ns = max(reach.leave_ns - reach.touch_ns, SHORTEST_HOLD_NS)

        entry = side.rest - self._point
        far, slide = float(np.linalg.norm(entry)) / length, rng.uniform(0.08, 0.3)
        short = entry / far * rng.uniform(0.3, 0.5) + self._rub
        slid, still = towards(home + rng.uniform(-1.1, 1.1)) * slide * length, np.zeros(2)
        twist, tilt, bend = rng.gauss(0, 0.25), rng.uniform(0.4, 0.75), rng.uniform(0.3, 1)
        turned = lifted.face != card.face if lifted else rng.random() < 0.6
        tilts = (math.pi, 2.6, 1.5) if turned else (tilt, tilt, tilt)
        quick = min(1, self._hold_ns / UNHURRIED_NS)
        self._lifted_ns = reach.touch_ns - (LIFTED_NS if lifted else APPROACH_NS)
        if lifted:
            there, askew = (
                lifted.middle - card.middle,
                (lifted.angle - card.angle + math.pi / 2) % math.pi - math.pi / 2,
            )
            approach = [(*there, askew, math.pi * turned, 0), (*(there + short) / 2, askew / 2, tilts[2], bend)]
        else:
            approach = [
                (*entry * min(0.8, max(2 / far, 0.45)), 1.6 * twist, tilts[1], bend),
                (*entry * min(0.6, 1.1 / far), 1.3 * twist, tilts[2], bend),
            ]
        # At each time from `touch_ns`: the card's offset from its place, its twist, its tilt and its bend.
        self._times_ns = [-APPROACH_NS, -LIFTED_NS, -65 * MS, -17 * MS, 0, 65 * MS * quick]
        self._times_ns += [140 * MS * quick, 0.8 * self._hold_ns, self._hold_ns]
        self._poses = np.array(
            [
                (*entry, 2 * twist, tilts[0], bend),
                *approach,
                (*1.18 * short, 1.1 * twist, 1.2 * tilt, bend),
                (*short, twist, tilt, bend),
                (*(0.3 * short + 0.7 * slid), 0.6 * twist, 0.45 * tilt, 0.8 * bend),
                (*0.7 * slid, 0.35 * twist, 0.2 * tilt, 0.5 * bend),
                (*0.1 * slid, 0.05 * twist, 0.05 * tilt, 0.2 * bend),
                (*still, 0, 0, 0),
            ]
        )
        self._poses[:, 3] *= rng.choice([-1, 1])

    @property
    def leave_ns(self) -> int:
        return self.reach.touch_ns + self._hold_ns

    def rest(self, for_ns: int, further: float) -> None:
        """Having let go, the hand stays, and slides this many pixels further over the card."""
        self._rest_ns, self._further = for_ns, further

    def point(self, now_ns: int) -> Array:
        if now_ns >= self.leave_ns:
            slid = self._further * _eased((min(now_ns, self.gone_ns) - self.leave_ns) / UNHURRIED_NS)
            resting = self._point - slid * towards(self.side.bearing)
            back: Array = resting + (self.side.rest - resting) * _eased((now_ns - self.gone_ns) / RETREAT_NS)
            return back
        point: Array = self._point + self._pose(now_ns)[:2]
        return point

    def held(self, now_ns: int, travel: Array) -> list[Held]:
        if now_ns < self._lifted_ns:
            return []
        point, (twist, tilt, bend) = self.point(now_ns), self._pose(now_ns)[2:].tolist()
        held = []
        for card in self.cards:
            x, y = point + turn(twist)[:2, :2] @ (card.middle - self._point)
            held.append(Held(Card(card.face, x, y, card.angle + twist), point, self._axis, tilt, bend, travel))
        return held

    def _pose(self, now_ns: int) -> Array:
        at = float(np.interp(now_ns - self.reach.touch_ns, self._times_ns, range(len(self._poses))))
        before = min(int(at), len(self._poses) - 2)
        pose: Array = self._poses[before] + (self._poses[before + 1] - self._poses[before]) * (at - before)
        return pose

    def _grip_on(self, card: Card, home: float, width: float, length: float, rng: Random) -> Array:
        """From the card's middle to the thumb's tip, inside its near corner, or to the fingertips, over its edge."""
        axes = turn(card.angle)[:2, :2]
        if self.grip is Grip.FINGERS:
            edge = np.min(np.array([width, length]) / 2 / np.maximum(np.abs(towards(home) @ axes), 1e-6))
            grip: Array = towards(home) * (edge - rng.uniform(0.12, 0.28) * length)
        else:
            # The thumb is on the inner side of the hand, so the hand lies beside the card and not over it.
            corner = np.sign(towards(home + (0.6 if self.side.left else -0.6)) @ axes)
            inside = np.array([rng.uniform(0.1, 0.22), rng.uniform(0.14, 0.3)]) * length
            grip = axes @ (corner * (np.array([width, length]) / 2 - inside))
        return grip


def _eased(share: float) -> float:
    """Hands start and stop gently."""
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
