"""A family at a table, for `slapref play` to referee in time that passes only as fast as it can keep up.

A test is a generator that says what they do. The buttons, debouncing, models, lamps and log are the real ones.
"""

from collections import deque
from functools import partial
from random import Random

import cv2
import numpy as np
from gpiozero.pins.mock import MockFactory

from device.app import opening
from device.app.console import Console
from device.app.loop import ShutDown
from device.app.mailbox import Mailbox
from device.cli import terminal
from device.core.events import Button
from device.core.time import MS, SECOND
from device.io.panel import open_panel
from device.records.recordings import recorder
from device.settings.config import Config
from device.settings.home import table_file
from device.settings.pins import REFEREE
from device.settings.saved_table import SavedTable
from device.sim.script import Push
from device.sim.switches import StampedPin, bounced
from device.speech.voice import Voice
from tests.executors import AtOnce
from tests.snapshots import lay, table
from vision.cameras import Shot

FRAME_NS = 50 * MS
SIZE, CARD = (640, 400), 95
PLACES = {1: (130, 120), 2: (500, 110), 3: (320, 290), 4: (110, 300), 5: (530, 300)}


def remember_three():
    homes = [(x / SIZE[0], y / SIZE[1]) for x, y in list(PLACES.values())[:3]]
    memory = SavedTable(deck="slapref", seats=[1, 2, 3], homes=homes, card_length=CARD, frame_size=SIZE)
    memory.kept_in(table_file()).save()


class Family:
    def __init__(self, slapref, monkeypatch):
        self._slapref, self._factory = slapref, MockFactory(pin_class=StampedPin)
        self._config, self._rng = Config(), Random(0)
        self._edges, self._shots, self._steps = [], deque(), None
        self._now_ns, self._unheard = 1000 * SECOND, 0
        self.piles = {place: [] for place in PLACES}
        self.picture, self.speaker = None, _Silence()
        self.said, self.camera_problem, self.view = [], None, np.eye(3)
        monkeypatch.setattr(opening, "Clock", lambda: self)
        monkeypatch.setattr(opening, "watching_thread", AtOnce)
        monkeypatch.setattr("device.io.camera.Feed", lambda *_, **__: _Feed(self))
        monkeypatch.setattr("device.io.camera.is_a_box", lambda: True)
        monkeypatch.setattr(Console, "later", lambda console, job: job() if job else console._jobs.put(None))
        monkeypatch.setattr(opening, "open_panel", partial(open_panel, factory=self._factory))
        # Frames come far faster than a camera's, and a busy machine must lose none of a recording.
        for name, value in (("WAITING_FRAMES", 1000), ("CLOSE_WITHIN_S", 60), ("NICENESS", 0)):
            monkeypatch.setattr(recorder, name, value)
        monkeypatch.setattr(opening, "Speaker", lambda *_: self.speaker)
        monkeypatch.setattr(terminal.out, "print", lambda line: self.said.append(str(line)))
        say, publish = Voice.say, Mailbox.publish
        monkeypatch.setattr(Mailbox, "publish", lambda *its: (publish(*its), setattr(self, "status", its[1])))
        monkeypatch.setattr(Voice, "say", lambda *parts, **how: self._hear(say(*parts, **how)))

    def _hear(self, line):
        self.said.append(f"(aloud) {line}")
        return line

    def run(self, steps, *arguments):
        """The program is stopped when the steps run out, as by Ctrl-C."""
        self._steps, self._unheard = steps, len(self.said)
        arguments = arguments or ["play"]
        return self._slapref(*arguments, *["--port", 0] * (arguments[0] == "play"))

    # The clock that the program is given.

    def now_ns(self):
        return self._now_ns

    def wake(self):
        pass

    def nap(self, _):
        if next(self._steps, "done") == "done":
            raise ShutDown
        self._now_ns += FRAME_NS
        self._edges.sort(key=lambda edge: edge.at_ns)
        while self._edges and self._edges[0].at_ns <= self._now_ns:
            edge = self._edges.pop(0)
            self._factory.pin(self._config.button_pins[edge.seat, edge.button]).drive(edge.closed, edge.at_ns)
        if not self.camera_problem:
            self._shots.append(Shot(self._now_ns - 20 * MS, self._frame()))

    def _frame(self):
        if self.picture is None:
            self.picture = table(SIZE)
            for card in (card for pile in self.piles.values() for card in pile[-3:]):
                lay(self.picture, *card, CARD)
        if (self.view == np.eye(3)).all():
            return self.picture
        return cv2.warpPerspective(self.picture, self.view, SIZE, borderMode=cv2.BORDER_REPLICATE)

    # What the family does.

    @property
    def lit(self):
        return [seat for seat, pin in self._config.lamp_pins.items() if self._factory.pin(pin).state]

    def wait(self, seconds):
        for _ in range(round(seconds * SECOND / FRAME_NS)):
            yield

    def hears(self, *words, within=6):
        """Any of them."""
        for _ in self.wait(within):
            for number in range(self._unheard, len(self.said)):
                if any(its in self.said[number] for its in words):
                    self._unheard = number + 1
                    return
            yield
        raise AssertionError(f"{words!r} was not said. The last lines: {self.said[-6:]}")

    def forget(self):
        self.said.clear()
        self._unheard = 0
        for pin in self._config.lamp_pins.values():
            self._factory.pin(pin).clear_states()

    def push(self, seat, button=Button.SLAP, after_ms=0, held_ms=80):
        self._edges += bounced(
            Push(seat, Button(button), self._now_ns + round((1 + after_ms) * MS), held_ms * MS), self._rng
        )

    def add_edges(self, edges):
        self._edges += edges

    def stick(self, line):
        """Before the start. Setting a mock pin's pull-up would otherwise open it again."""
        pin = self._factory.pin(self._config.button_pins[line])
        pin._get_state = lambda: False

    def freeze(self, seconds):
        self._now_ns += seconds * SECOND

    def press(self, seat, button=Button.SLAP):
        self.push(seat, button)
        yield from self.wait(0.2)

    def claim(self, seat, callout, after_ms=0):
        self.push(seat, Button.SLAP, after_ms)
        self.push(seat, callout, after_ms + 30)

    def tap(self, times=1):
        for _ in range(times):
            yield from self.press(*REFEREE)

    def hold(self, seconds, with_slap=None, with_callout=None):
        self.push(*REFEREE, held_ms=round(seconds * 1000))
        if with_slap:
            self.push(with_slap, after_ms=300)
        if with_callout:
            self.push(with_callout, "splat", after_ms=300)
        yield from self.wait(seconds + 0.1)

    def lay(self, place, card, aside=0):
        pile, (x, y) = self.piles[place], PLACES[place]
        pile.append(
            (card, x + aside + 5 * (-1) ** len(pile), y + self._rng.uniform(-4, 4), self._rng.uniform(-0.4, 0.4))
        )
        self.picture = None

    def flip(self, *cards, places=(1, 2, 3)):
        for place, card in zip(places, cards, strict=True):
            self.lay(place, card)
        yield from self.wait(1.2)

    def take(self, *places):
        for place in places or PLACES:
            self.piles[place] = []
        self.picture = None
        yield from self.wait(0.4)


class _Feed:
    description = "webcam 0"
    faltering = misexposed = opening = wants_card = False

    def __init__(self, family):
        self._family, self._shots = family, family._shots
        family.feed = self
        self._shots.clear()

    @property
    def problem(self):
        return self._family.camera_problem

    def refresh(self):
        self.misexposed = False

    @property
    def backlog(self):
        return len(self._shots)

    def take(self):
        return self._shots.popleft() if self._shots else None

    def close(self):
        pass


class _Silence:
    busy, problem = False, None

    def play(self, *_):
        pass

    def close(self):
        pass
