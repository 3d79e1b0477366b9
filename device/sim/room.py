"""What comes between the table and the picture: the room's light, and a cheap camera on a stand that is not quite firm.

A strength of 1 is an estimate of an ordinary evening, not a measurement.
"""

import math
from bisect import insort
from collections import deque
from collections.abc import Mapping, Sequence
from random import Random

import cv2
import numpy as np

from device.core.time import MS, SECOND
from device.sim.script import Light, Nudge
from device.sim.sprites import SIZE, shift, towards, turn
from models.geometry import Array, Picture, box
from models.scenes.paint import noise, polygon

# Each effect, and the share of rooms that have it.
EFFECTS = {
    "shadows": 0.6,  # Each player leans in now and then, and their head takes 40% of the light from a pile.
    "sun": 0.25,  # Daylight falls by 30% under cloud, and a window's patch of sun, 45% brighter, comes and goes.
    "lamp": 0.2,  # Somebody moves a lamp about: its pool of warm light, up to twice as bright, wanders over the table.
    "bands": 0.3,  # An LED lamp on a rolling shutter: bands of 8% roll down the picture.
    "exposure": 0.5,  # The camera's exposure and white balance chase the middle of the picture.
    "focus": 0.3,  # Every 5 to 15 s the focus hunts for 0.8 s, with a blur up to 7 pixels wide.
    "sway": 0.6,  # Each slap sways the view by 1% of its height at about 7 Hz, for about a second.
    "drift": 0.15,  # A phone in a hand: the view wanders by up to 2% of its height.
    "knock": 0.25,  # Every 20 to 90 s the camera is knocked up to 30 pixels and 1.5 degrees out of true.
    "dim": 0.2,  # One warm lamp: half the light, noise of 7 levels, and the shutter open for a whole frame.
}
Strengths = Mapping[str, float]

COARSE = (128, 72)  # The light is worked out at this size.
FURTHEST, MOST_TURNED = 30, math.radians(1.5)  # After a knock. Every pile stays in view.
HUNT_NS, SWAY_NS = 800 * MS, 1200 * MS
GRAIN_SPARE = 64  # The noise is this much larger than a frame, so that each frame can have another part of it.


def any_room(rng: Random) -> dict[str, float]:
    room = {name: round(rng.uniform(0.5, 1), 2) for name, share in EFFECTS.items() if rng.random() < share}
    if "sun" in room:
        room.pop("dim", None)
    return room


class Room:
    def __init__(self, strengths: Strengths, heads: Sequence[tuple[Array, Array]], rng: Random) -> None:
        """`heads` has, for each player, where they sit at the frame's edge and the pile that they lean over."""
        if unknown := strengths.keys() - EFFECTS.keys():
            raise ValueError(f"a room has no {', '.join(sorted(unknown))}: choose from {', '.join(EFFECTS)}")
        self.strengths = {name: its for name, its in strengths.items() if its}
        self._lighting = _Lighting(self.strengths, heads, Random(rng.random()))
        dim = min(1, self.strengths.get("dim", 0))
        self.shutter_ns = round((1 - dim) * rng.uniform(10, 20) * MS + dim * 33 * MS)
        self._grain = _grain(rng, self.strengths.get("dim", 0))
        self.view = np.eye(3)  # From the table to the frame. It is replaced when the camera is knocked.
        self._to_come, self._slaps_ns = deque[Light | Nudge](), deque[int]()
        self._swings: list[tuple[int, int, Array]] = []  # When each began, how long it lasts, and how far it goes.
        self._hertz = rng.uniform(5.5, 8.5)
        # Each has its own chances, so that the same things happen however many frames are drawn.
        self._hunts, self._knocks, self._jolts, self._grains = (Random(rng.random()) for _ in range(4))
        self._hunt_ns, self._knock_ns = _seconds(self._hunts, 1, 6), _seconds(self._knocks, 10, 60)
        self._exposure, self._usual, self._last_ns = np.ones(3), None, 0

    def __str__(self) -> str:
        return ", ".join(f"{name} {strength:g}" for name, strength in self.strengths.items()) or "calm"

    def add(self, change: Light | Nudge) -> None:
        insort(self._to_come, change, key=lambda its: its.at_ns)

    def slap(self, at_ns: int) -> None:
        if "sway" in self.strengths:
            insort(self._slaps_ns, at_ns)

    def advance(self, now_ns: int) -> None:
        while self._to_come and self._to_come[0].at_ns <= now_ns:
            if isinstance(change := self._to_come.popleft(), Light):
                self._lighting.change(change)
            else:
                self._knock(change, 1)
        while "knock" in self.strengths and now_ns >= self._knock_ns:
            self._knock(Nudge(self._knock_ns, 600 * MS), self.strengths["knock"])
            self._knock_ns += _seconds(self._knocks, 20, 90)
        while self._slaps_ns and self._slaps_ns[0] <= now_ns:
            at_ns = self._slaps_ns.popleft()
            if not self._swings or at_ns > self._swings[-1][0] + 200 * MS:  # Slaps together make one jolt.
                way = towards(self._jolts.uniform(0, math.tau))
                self._swings.append((at_ns, SWAY_NS, way * 0.01 * SIZE[1] * self.strengths["sway"]))
        self._swings = [swing for swing in self._swings if now_ns < swing[0] + swing[1]]
        while now_ns > self._hunt_ns + HUNT_NS:
            self._hunt_ns += _seconds(self._hunts, 5, 15)

    def photograph(self, scene: Picture, now_ns: int) -> Picture:
        """A new picture. `scene` is left as it is."""
        gain = self._lighting.gain(now_ns)
        if "exposure" in self.strengths:
            gain = gain * self._expose(scene, gain, now_ns)
        frame = _lit(scene, gain)
        if np.abs(sway := self._sway(now_ns)).max() > 0.2:
            frame = _shifted(frame, sway)
        if "focus" in self.strengths and now_ns > self._hunt_ns:
            frame = _defocused(frame, self.strengths["focus"], (now_ns - self._hunt_ns) / HUNT_NS)
        # Faint noise is only added, which is quicker and lifts black by three levels.
        for combine in (cv2.subtract, cv2.add) if "dim" in self.strengths else (cv2.add,):
            x, y = self._grains.randrange(GRAIN_SPARE), self._grains.randrange(GRAIN_SPARE)
            combine(frame, self._grain[y : y + SIZE[1], x : x + SIZE[0]], frame)
        return frame

    def _knock(self, knock: Nudge, strength: float) -> None:
        rng, middle = self._knocks, np.array(SIZE) / 2
        moved = middle + towards(rng.uniform(0, math.tau)) * rng.uniform(0.3, 1) * FURTHEST * strength
        self.view = shift(*moved) @ turn(rng.uniform(-1, 1) * MOST_TURNED * strength) @ shift(*-middle)
        if knock.shake_ns:
            self._swings.append((knock.at_ns, knock.shake_ns, towards(rng.uniform(0, math.tau)) * 10 * strength))

    def _sway(self, now_ns: int) -> Array:
        seconds, reach = now_ns / SECOND, 0.01 * SIZE[1] * self.strengths.get("drift", 0)
        offset: Array = reach * np.sin(np.multiply(seconds, [(1.1, 2.9), (0.8, 2.3)])).sum(1)
        for at_ns, lasting_ns, way in self._swings:
            since_ns = now_ns - at_ns
            offset += (
                way * math.exp(-3.4 * since_ns / lasting_ns) * math.sin(math.tau * self._hertz * since_ns / SECOND)
            )
        return offset

    def _expose(self, scene: Picture, gain: Array, now_ns: int) -> Array:
        """The gain of each colour. It takes about a quarter of a second to follow a change, and has its limits."""
        middle = (scene[145:575:10, 325:965:10] * gain[14:57, 32:96]).mean((0, 1)) + 4
        self._usual = middle if self._usual is None else self._usual
        wanted = np.clip((self._usual / middle) ** (1.3 * self.strengths["exposure"]), 0.4, 1.8)
        self._exposure += (wanted - self._exposure) * (1 - math.exp((self._last_ns - now_ns) / (260 * MS)))
        self._last_ns = now_ns
        return self._exposure.astype(np.float32)


class _Lighting:
    """How brightly each part of the table is lit, in each colour."""

    def __init__(self, strengths: Strengths, heads: Sequence[tuple[Array, Array]], rng: Random) -> None:
        self._strengths, self._rng = strengths, rng
        self._lamp = self._any_lamp()
        self._light, self._faded_from = Light(0, 1), 1.0
        scale = COARSE[0] / SIZE[0]
        self._heads = [
            ((2 * seat - pile) * scale, pile * scale, rng.uniform(5, 11), rng.uniform(0, math.tau))
            for seat, pile in heads
        ]
        self._y, self._x = np.mgrid[: COARSE[1], : COARSE[0]].astype(np.float32)
        self._window, self._weather = (
            _window(rng),
            [(rng.uniform(*its), rng.uniform(0, 7)) for its in ((13, 25), (4, 8))],
        )
        self._bands = np.linspace(0, math.tau * rng.uniform(2, 4), COARSE[1], dtype=np.float32)[:, None]
        self._ripple_hertz = rng.choice([100, 100, 119]) + rng.uniform(-0.4, 0.4)

    def change(self, light: Light) -> None:
        self._faded_from, self._light = self._level(light.at_ns), light
        if light.other_lamp:
            self._lamp = self._any_lamp()

    def gain(self, now_ns: int) -> Array:
        seconds, gain = now_ns / SECOND, np.full(COARSE[::-1], self._level(now_ns), np.float32)
        if strength := self._strengths.get("sun"):
            sunny = min(1, max(0, 0.5 + sum(math.sin(math.tau * seconds / each + at) for each, at in self._weather)))
            gain *= max(0, 1 - 0.3 * strength * (1 - sunny)) + 0.45 * strength * sunny * self._window
        if strength := self._strengths.get("shadows"):
            for back, pile, period, phase in self._heads:
                if (lean := math.sin(math.tau * seconds / period + phase)) > -0.5:
                    x, y = (
                        back + (pile - back) * ((lean + 0.5) / 1.5) ** 2 + math.sin(4 * seconds + phase) / 2
                    ).tolist()
                    shade = np.clip((15 - cv2.magnitude(self._x - x, self._y - y)) / 5, 0, 1)
                    gain *= 1 - min(1, 0.4 * strength) * shade
        if strength := self._strengths.get("bands"):
            gain *= 1 + 0.08 * strength * np.sin(self._bands + math.tau * (self._ripple_hertz * seconds % 1))
        colours = [gain] * 3
        if strength := self._strengths.get("lamp"):
            x, y = (
                np.array(COARSE) * (0.5 + 0.5 * np.sin(np.multiply(seconds, (0.9, 0.55)) + self._weather[0][1]))
            ).tolist()
            pool = np.clip((34 - cv2.magnitude(self._x - x, self._y - y)) / 6, 0, 1)
            colours = [gain * (1 + strength * (boost * pool - 0.4)) for boost in (0.3, 0.5, 0.65)]
        return cv2.multiply(cv2.merge(colours), self._lamp)

    def _level(self, now_ns: int) -> float:
        done = min(1, (now_ns - self._light.at_ns + 1) / (self._light.fade_ns + 1))
        return self._faded_from + (self._light.level - self._faded_from) * done

    def _any_lamp(self) -> Array:
        rng, warmth = self._rng, self._rng.uniform(0, 0.25)
        colour = np.array([1 - warmth, 1 - warmth / 3, 1]) * rng.uniform(0.7, 0.95)
        if dim := self._strengths.get("dim"):
            colour = colour ** max(0, 1 - dim) * np.array([0.38, 0.52, 0.62]) ** dim
        lamp: Array = np.exp(noise(rng, COARSE, (3, 2)) * 0.1)[..., None] * colour
        return lamp.astype(np.float32)


def _seconds(rng: Random, low: float, high: float) -> int:
    return round(rng.uniform(low, high) * SECOND)


def _window(rng: Random) -> Array:
    """Where the sun falls: two panes, with the shadow of the bar between them."""
    panes, angle = np.zeros(COARSE[::-1], np.uint8), rng.uniform(0, math.pi)
    middle = np.array([rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8)]) * COARSE
    for side in (-1, 1):
        x, y = middle + side * 17 * towards(angle)
        polygon(panes, box(x, y, 30, 90, angle), (255,))
    return cv2.blur(panes, (2, 2)).astype(np.float32) / 255


def _grain(rng: Random, dim: float) -> Picture:
    """Noise to take away and to add. In dim light it is stronger and coarser, as a camera's own smoothing leaves it."""
    size, coarseness = (SIZE[0] + GRAIN_SPARE, SIZE[1] + GRAIN_SPARE), 2 if dim else 1
    # Evenly spread numbers have a deviation of their range over 3.46, and the difference of two has it over 2.45.
    most = min(256, round(2.45 * math.hypot(2, 7 * dim))) if dim else 7
    shape = (size[1] // coarseness, size[0] // coarseness, 3)
    levels = np.random.default_rng(rng.getrandbits(32)).integers(0, most, shape, np.uint8)
    return cv2.resize(levels, size, interpolation=cv2.INTER_NEAREST)


def _lit(scene: Picture, gain: Array) -> Picture:
    """Three rows at a time share a row of the light, since enlarging it in full would take as long as applying it."""
    light, frame = cv2.resize(cv2.convertScaleAbs(gain, alpha=128), (SIZE[0], SIZE[1] // 3)), np.empty_like(scene)
    for row in range(3):
        cv2.multiply(scene[row::3], light, frame[row::3], 1 / 128)
    return frame


def _shifted(frame: Picture, by: Array) -> Picture:
    """A mix of the two nearest whole-pixel shifts along its way, which is several times quicker than a warp."""
    furthest = np.abs(by).max()
    margin, share = int(furthest) + 1, furthest % 1
    wider = cv2.copyMakeBorder(frame, margin, margin, margin, margin, cv2.BORDER_REFLECT)
    short, past = (
        wider[margin - y :, margin - x :][: SIZE[1], : SIZE[0]]
        for x, y in (np.round(by / furthest * steps).astype(int).tolist() for steps in (margin - 1, margin))
    )
    return cv2.addWeighted(short, 1 - share, past, share, 0)


def _defocused(frame: Picture, strength: float, done: float) -> Picture:
    """The lens goes past the sharpest point once on its way back, and magnifies a little as it moves."""
    lens = strength * math.sin(math.tau * done) * (1 if done < 0.5 else 0.5)
    if (radius := round(3 * abs(lens))) == 0:
        return frame
    frame = cv2.blur(frame, (2 * radius + 1, 2 * radius + 1))
    return cv2.resize(frame[radius:-radius, 2 * radius : -2 * radius], SIZE)
