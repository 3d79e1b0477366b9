"""Opening the buttons, camera and speaker, and closing them again however the program ends."""

import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

from device.app.board import Board
from device.app.moments import Clock, ShutDown
from device.app.station import Frames, Station
from device.app.troubles import Troubles
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.io.camera import open_feed
from device.io.panel import Panel, open_panel
from device.io.speaker import Speaker
from device.io.watchdog import Watchdog
from device.records.store import Source
from device.settings.config import Config
from device.speech.prompts import Prompt
from device.speech.ruling_text import RulingText
from device.speech.voice import Voice

POWER_OFF_STATUS = 90  # The service switches the Pi off when `play` exits with this.
GOODBYE_NS = 2 * SECOND
# The loop gives up the interpreter at each call into OpenCV, and waits this long for it if another thread is busy.
TURN_S = 0.0005

Show = Callable[[str], None]
Tell = Callable[[RulingText, Ruling], None]


@contextmanager
def open_station(config: Config, show: Show, tell: Tell) -> Iterator[Station]:
    """With the real buttons and camera."""
    with ExitStack() as stack:
        clock = Clock()
        panel = stack.enter_context(closing(open_panel(config, clock.wake)))
        if feed := open_feed(config.camera, clock.wake):
            stack.callback(feed.close)
        yield stack.enter_context(station_of(Board(config, Source.PLAY, clock.wake), panel, feed, clock, show, tell))


@contextmanager
def station_of(
    board: Board, panel: Panel, feed: Frames | None, clock: Clock, show: Show, tell: Tell
) -> Iterator[Station]:
    """Ends quietly on ShutDown, or with POWER_OFF_STATUS if the button asked the service for it."""
    with ExitStack() as stack:
        config = board.config
        watchdog = stack.enter_context(closing(Watchdog()))
        speaker = stack.enter_context(closing(Speaker(config.sound.device, config.sound.volume)))
        voice = Voice(speaker, config.names, config.said_as)
        voice.overheard = board.hear
        chores = stack.enter_context(ThreadPoolExecutor(1, "chores"))
        station = Station(board, panel, feed, voice, panel.lamps, watchdog, clock, chores, show, tell)
        # A demo is often watched with no speaker, and the page can speak for it.
        station.attendants.append(Troubles(station, lambda: speaker.problem if board.source == "play" else None).attend)
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: setattr(station, "stopping", True)))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(TURN_S)
        for note in filter(None, (panel.note, panel.problem)):
            show(note)
        try:
            yield station
        except ShutDown as stop:
            watchdog.stopping()
            if stop.by_button:
                _say_goodbye(station)
                if watchdog.supervised:
                    raise SystemExit(POWER_OFF_STATUS) from None


def _say_goodbye(station: Station) -> None:
    station.say(Prompt.GOODBYE)
    until_ns = station.clock.now_ns() + GOODBYE_NS
    with suppress(ShutDown):
        next(moment for moment in station.moments() if not station.voice.busy or moment.heard_ns > until_ns)
