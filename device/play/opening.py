"""Opening the real buttons, camera and speaker, and closing them again however the program ends."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from device.config import Config
from device.io.lamps import Lamps
from device.io.panel import open_panel
from device.io.speaker import Speaker
from device.io.watchdog import Watchdog
from device.play.station import Clock, ShutDown, Station
from device.referee.timing import SECOND
from device.speech.prompts import Prompt
from device.speech.voice import Voice
from vision.cameras.choose import open_camera
from vision.cameras.feed import Feed

POWER_OFF_STATUS = 90  # The service switches the Pi off when `play` exits with this.
GOODBYE_NS = 2 * SECOND


@contextmanager
def open_station(config: Config, show: Callable[[str], None]) -> Iterator[Station]:
    """Ends quietly on ShutDown, or with POWER_OFF_STATUS if the button asked the service for it."""
    with ExitStack() as stack:
        clock, camera = Clock(), config.camera
        watchdog = stack.enter_context(closing(Watchdog()))
        panel = stack.enter_context(closing(open_panel(config, clock.wake)))
        lamps = stack.enter_context(closing(Lamps(config.lamp_pins, panel.factory)))
        speaker = stack.enter_context(closing(Speaker(config.sound.device, config.sound.volume)))
        voice = Voice(speaker, {seat: config.player(seat).name for seat in config.seat_numbers})
        opener = partial(open_camera, camera.source, camera.width, camera.fps, camera.mains_hz)
        open_feed = None if camera.source == "none" else partial(Feed, opener, clock.wake)
        station = stack.enter_context(closing(Station(config, panel, open_feed, voice, lamps, watchdog, clock, show)))
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: setattr(station, "stopping", True)))
        for note in filter(None, (panel.note, speaker.problem)):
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
