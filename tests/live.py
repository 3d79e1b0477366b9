"""Runs `slapref play` in real time on a recording: its video is the camera, and its edges drive mock pins."""

import math
import os
import signal
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, repeat
from random import Random
from unittest import mock

from gpiozero.pins.mock import MockFactory

from device.app import opening
from device.app.session import GameSession
from device.cli.play import play
from device.core.time import MS, SECOND
from device.decks import deck_store
from device.io.lamps import Lamps
from device.io.panel import open_panel
from device.io.speaker import Speaker
from device.settings.config import Config
from device.settings.home import table_file
from device.settings.pins import REFEREE
from device.settings.saved_table import SavedTable
from device.sim.script import Push
from device.sim.switches import StampedPin, bounced
from device.speech.announcer import Announcer
from tests.device.io.sound_card import SoundCard
from tests.waiting import LONG_S, until
from vision.cameras import VideoEnded, feed, playback
from vision.cameras.choose import open_camera

LEAD_S = 4  # Of bare table before the recording, in which the referee's button is tapped for a rematch.
EARLY_NS, TWO_FRAMES_NS = 400 * MS, 67 * MS
ROUGH_CARD = 0.18  # Of the frame's height, as if remembered from setting up.


@dataclass
class Evidence:
    """Times are on the monotonic clock."""

    announced: list = field(default_factory=list)  # Each ruling, and when its lamps and its sound were set.
    blocks_ns: list = field(default_factory=list)  # When the sound card took each block.
    start_ns: int = 0  # Of the recording,
    origin_ns: int = 0  # and of the game's clock.


class Patches(ExitStack):
    """As pytest's, whose import would be counted in the benchmark's memory."""

    def setattr(self, *target_and_value):
        self.enter_context((mock.patch if len(target_and_value) == 2 else mock.patch.object)(*target_and_value))


class PatientClock:
    """The monotonic clock, except that it stands still while the loop has frames to catch up on."""

    def __init__(self, patch):
        self._until_ns, self._lost_ns, self._lock, self._feed = math.inf, 0, threading.Lock(), None
        patch.setattr(time, "monotonic_ns", self._now_ns)
        patch.setattr("device.io.camera.Feed", self._open_feed)
        patch.setattr(feed, "HUNG_S", LONG_S)
        capture = playback.Playback.capture
        patch.setattr(playback.Playback, "capture", lambda camera: self._when_wanted(partial(capture, camera)))

    def _now_ns(self, real_ns=time.monotonic_ns):
        with self._lock:
            now_ns = real_ns()
            self._lost_ns = max(self._lost_ns, now_ns - self._until_ns)
            return now_ns - self._lost_ns

    def _open_feed(self, *arguments, **options):
        self._feed = feed.Feed(*arguments, **options)
        return self._feed

    def _when_wanted(self, capture):
        until(lambda: self._feed and self._feed.backlog < 2)
        try:
            shot = capture()
        except VideoEnded:
            self._now_ns()  # So that the time lost so far stays lost.
            self._until_ns = math.inf
            raise
        self._until_ns = max(self._now_ns(), shot.at_ns + TWO_FRAMES_NS)
        return shot


def play_live(recording, deck, rules, patient=False):
    """SLAPREF_HOME must be a scratch folder.

    If `patient`, a slow machine changes nothing: time waits for the loop, and edges come early with their true stamps.
    """
    evidence, factory, card, over = Evidence(), MockFactory(pin_class=StampedPin), SoundCard(), threading.Event()
    setup, queued_ns = recording.setup, []
    config = Config(game=setup.game, deck=deck, buttons="gpio", rules=rules, seats=[{}] * len(setup.players))
    video, edges = recording.video.path, recording.edges
    height, width = next(playback.Video(video).frames()).shape[:2]
    SavedTable(
        deck=deck,
        seats=[*setup.seats],
        homes=recording.homes,
        card_length=ROUGH_CARD * height,
        frame_size=(width, height),
    ).kept_in(table_file()).save()

    def wait_until(at_ns):
        while (left_ns := at_ns - time.monotonic_ns()) > 0 and not over.wait(left_ns / SECOND):
            pass

    def press_buttons(start_ns):
        tap = bounced(Push(*REFEREE, -2500 * MS, 80 * MS), Random(0))
        end_ns = round(recording.video.length / recording.video.fps * SECOND)
        for edge in chain(tap, edges):
            at_ns = start_ns + LEAD_S * SECOND + edge.at_ns
            wait_until(at_ns - patient * EARLY_NS)
            factory.pin(config.button_pins[edge.seat, edge.button]).drive(edge.closed, at_ns)
        wait_until(start_ns + (LEAD_S + 1) * SECOND + end_ns)
        if not over.is_set():
            os.kill(os.getpid(), signal.SIGTERM)

    def take_sound():
        due = time.monotonic()
        while not over.wait((due := due + 0.01) - time.monotonic()):
            if card.open:
                evidence.blocks_ns.append(time.monotonic_ns())
                card.pull()

    def camera(*settings):
        opened = open_camera(*settings)
        evidence.start_ns = opened.start_ns + LEAD_S * SECOND
        threading.Thread(target=press_buttons, args=[opened.start_ns], daemon=True).start()
        return opened

    class LedIn(playback.Video):
        def timed_frames(self):
            frames = super().timed_frames()
            (_, first), lead_ns = next(frames), LEAD_S * SECOND
            yield from zip(range(0, lead_ns + 1, round(SECOND / self.fps)), repeat(first))
            del first
            yield from ((lead_ns + at_ns, frame) for at_ns, frame in frames)

    def show(lamps, *seats, show=Lamps.show, **more):
        show(lamps, *seats, **more)
        lamps.set_ns = time.monotonic_ns()

    def announce(announcer, ruling, announce=Announcer.announce):
        queued_ns.clear()
        announce(announcer, ruling)
        evidence.announced.append((ruling, announcer._lamps.set_ns, min(queued_ns, default=None)))

    def queue(speaker, *arguments, queue=Speaker.play):
        queue(speaker, *arguments)
        queued_ns.append(time.monotonic_ns())

    def begin(session, *arguments, begin=GameSession.__init__):
        begin(session, *arguments)
        evidence.origin_ns = evidence.origin_ns or session.origin_ns

    with Patches() as patch:
        patch.setattr(GameSession, "__init__", begin)
        patch.setattr("device.settings.config.load", lambda: config)
        patch.setattr(deck_store, "load_for_play", lambda *its: replace(deck_store.load(*its), cards=setup.cards))
        patch.setattr(opening, "open_panel", partial(open_panel, factory=factory))
        patch.setattr(opening, "Speaker", partial(Speaker, sounddevice=card))
        patch.setattr("device.io.camera.open_camera", camera)
        patch.setattr(playback, "Video", LedIn)
        patch.setattr(Speaker, "play", queue)
        patch.setattr(Lamps, "show", show)
        patch.setattr(Announcer, "announce", announce)
        if patient:
            PatientClock(patch)
        threading.Thread(target=take_sound, daemon=True).start()
        try:
            play(camera=str(video), port=0)
        finally:
            over.set()
    return evidence
