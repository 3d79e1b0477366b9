"""Opening the box's devices, and closing them again however the program ends."""

import logging
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from device.app.box import Box, Frames
from device.app.mailbox import Mailbox
from device.app.modes.cameras import close_camera, open_camera
from device.app.state import State
from device.app.tick import Clock
from device.io.camera import must_be_chosen
from device.io.panel import Panel, open_panel
from device.io.speaker import Speaker
from device.io.watchdog import Watchdog
from device.speech.voice import Voice

# The loop waits this long for the interpreter, each time that it wakes while another thread is busy.
SWITCH_INTERVAL_S = 0.0005
THREADS = ("pictures", "changes", "disk")

log = logging.getLogger(__name__)


def watching_thread() -> Executor:
    """OpenCV and onnxruntime let go of the interpreter as they work. A process would need its own copy of both."""
    return ThreadPoolExecutor(1, "watching")


@contextmanager
def open_box(state: State) -> Iterator[Box]:
    """With the real buttons and camera."""
    with ExitStack() as stack:
        clock = Clock()
        panel = stack.enter_context(closing(open_panel(state.config, clock.wake)))
        box = stack.enter_context(box_with(state, clock, panel, None))
        state.on_keys, state.camera_unchosen = panel.wired.keys, must_be_chosen(state.config.camera, state.table)
        stack.callback(close_camera, box)
        if not state.camera_unchosen:
            open_camera(box)
        box.publish()
        yield box


@contextmanager
def box_with(state: State, clock: Clock, panel: Panel, feed: Frames | None) -> Iterator[Box]:
    with ExitStack() as stack:
        config, mailbox = state.config, Mailbox(clock.wake)
        watchdog = stack.enter_context(closing(Watchdog()))
        speaker = stack.enter_context(closing(Speaker(config.sound.device, config.sound.volume)))
        voice = Voice(speaker, config.names, config.said_as)
        voice.overheard, state.settings.on_change = mailbox.overhear, clock.wake
        pictures, changes, disk = (stack.enter_context(ThreadPoolExecutor(1, name)) for name in THREADS)
        watching = stack.enter_context(watching_thread())
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        if panel.note:
            log.info(panel.note)
        box = Box(
            state, mailbox, panel, feed, speaker, voice, panel.lamps, watchdog, clock, pictures, changes, disk, watching
        )
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: setattr(box, "stopping", True)))
        box.publish()
        yield box
