"""One audio stream, kept open and fed silence, because opening one takes longer than a verdict may."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from device.io import mixer

RATE = 48_000
BLOCK = RATE // 100
FULL_SCALE = 32_767
BUFFERED_S = 0.04  # The callback needs the interpreter, so it must be able to wait out a few other threads' turns.
STALLED_NS = 2_000_000_000
RETRY_S = 2.0
CLOSING_S = 1.0
CARDS = Path("/proc/asound/cards")
STOPPED = "The speaker has stopped. Check its cable."
NO_PORTAUDIO = "PortAudio is missing, so there is no sound: in a terminal, run `sudo apt install libportaudio2`."
FADE_OUT = np.linspace(1, 0, BLOCK // 2, dtype=np.float32)

Samples = NDArray[np.int16] | NDArray[np.float32]  # Mono, at RATE. Floats run from -1 to 1.


class Speaker:
    """Never raises and never waits: without sound the game goes on, and `problem` says why.

    A speaker that is lost, or was never there, is looked for on a thread of its own until it plays.
    """

    def __init__(
        self,
        device: str | None = None,
        volume: float = 1.0,
        *,
        sounddevice: Any = None,
        clock: Callable[[], int] = time.monotonic_ns,
    ) -> None:
        self._name, self.volume, self._sounddevice, self._clock = device, volume, sounddevice, clock
        self._lock = threading.Lock()
        self._queue: deque[Samples] = deque()
        self._fading = np.zeros(0, np.float32)  # The last of what was cut off, to be mixed into the next block.
        self._sounding = False
        self._stream: Any = None
        self._ended, self._fed_ns = False, clock()
        self._on_default = self._had_own = False  # Whether it plays through the system's default, or ever did not.
        self._closed = threading.Event()
        self._cards = _cards()
        self._problem = self._open()
        self._thread = threading.Thread(target=self._keep, name="speaker", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str | None:
        # An unplugged card may end the stream, or may just stop asking for more.
        if self._stream is not None and (self._ended or self._clock() - self._fed_ns > STALLED_NS):
            return STOPPED
        return self._problem

    @property
    def busy(self) -> bool:
        return bool(self._queue) and self.problem is None

    def play(self, samples: Samples, cut: bool = True) -> None:
        if self._stream is None or self.problem:
            return
        with self._lock:
            if cut:
                if self._sounding:
                    self._fading, self._sounding = self._take(len(FADE_OUT)) * FADE_OUT, False
                self._queue.clear()
            if len(samples):
                self._queue.append(samples)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(CLOSING_S)  # Closing an unplugged card can stick.

    def _keep(self) -> None:
        while not self._closed.wait(RETRY_S):
            # The default may be a socket with nothing in it, so a card that is plugged in later is tried too.
            cards, self._cards = self._cards, _cards()
            if self.problem not in (None, NO_PORTAUDIO) or (self._on_default and cards != self._cards):
                self._problem = self.problem
                self._shut()
                self._problem = self._open(afresh=True)
        self._shut()

    def _shut(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close(ignore_errors=True)
        with self._lock:
            self._queue.clear()  # By the time that there is sound again, it would be about some other moment.

    def _open(self, afresh: bool = False) -> str | None:
        try:
            if afresh and self._sounddevice:
                # PortAudio lists the cards only as it starts, and sounddevice has no public way to start it again.
                with suppress(self._sounddevice.PortAudioError):  # It is not running if the last start failed.
                    self._sounddevice._terminate()
                self._sounddevice._initialize()
            # Or PortAudio refuses a card that cannot play at RATE, as many USB speakers cannot.
            os.environ.setdefault("PA_ALSA_PLUGHW", "1")
            self._sounddevice = self._sounddevice or import_module("sounddevice")
            return self._open_stream(self._name, self._sounddevice)
        except (ImportError, OSError) as error:
            return _did_not_start(error) if self._sounddevice else NO_PORTAUDIO
        except Exception as error:  # Importing starts PortAudio, whose error class we then cannot name.
            return _did_not_start(error)

    def _open_stream(self, name: str | None, sounddevice: Any) -> str | None:
        devices = sounddevice.query_devices()
        outputs = {index: its for index, its in enumerate(devices) if its["max_output_channels"]}
        names = {index: its["name"].replace("(plughw:", "(hw:") for index, its in outputs.items()}
        if not outputs:
            return "No speaker was found. Plug in a USB speaker."
        cure = f"In the box's config.toml, set device under [sound] to part of one of: {'; '.join(names.values())}"
        problem = STOPPED if self._had_own else f"No speaker is called {name!r}. {cure}"
        for index in _choices(name, names):
            if index is None and self._had_own:  # Playing to an empty socket would hide the loss.
                continue
            self._ended, stream = False, None
            try:
                stream = sounddevice.OutputStream(
                    device=index,
                    samplerate=RATE,
                    blocksize=BLOCK,
                    channels=2 if index is None else min(2, outputs[index]["max_output_channels"]),
                    dtype="float32",
                    latency=BUFFERED_S,
                    callback=self._feed,
                    finished_callback=self._end,
                )
                stream.start()
            except sounddevice.PortAudioError as error:
                problem = f"The speaker would not open ({error}). {cure}"
                if stream is not None:
                    stream.close(ignore_errors=True)
            else:
                self._on_default, self._had_own = index is None, index is not None
                if _is_bare_alsa(names):
                    mixer.turn_up(None if index is None else names[index])
                self._fed_ns = self._clock()
                self._stream = stream
                return None
        return problem

    def _end(self) -> None:
        self._ended = True

    def _feed(self, out: NDArray[np.float32], frames: int, *_: object) -> None:
        """Called on PortAudio's thread for every block."""
        self._fed_ns = self._clock()
        with self._lock:
            block = self._take(frames)
            fading, self._fading = self._fading[:frames], self._fading[frames:]
            self._sounding = bool(self._queue)
        block[: len(fading)] += fading
        out[:] = np.clip(block * self.volume, -1, 1)[:, None]

    def _take(self, frames: int) -> NDArray[np.float32]:
        block, filled = np.zeros(frames, np.float32), 0
        while self._queue and filled < frames:
            samples = self._queue[0]
            piece = samples[: frames - filled]
            block[filled : filled + len(piece)] = piece / FULL_SCALE if piece.dtype == np.int16 else piece
            filled += len(piece)
            if len(piece) < len(samples):
                self._queue[0] = samples[len(piece) :]
            else:
                self._queue.popleft()
        return block


def _did_not_start(error: Exception) -> str:
    return f"PortAudio did not start ({error}). Check this computer's sound settings."


def _cards() -> bytes:
    """Changes when a card is plugged in or out. Only Linux has it."""
    with suppress(OSError):
        return CARDS.read_bytes()
    return b""


def _choices(wanted: str | None, names: dict[int, str]) -> list[int | None]:
    """The outputs to try, in order. None is the system's default."""

    def called(part: str) -> list[int | None]:
        return [index for index, name in names.items() if part.casefold() in name.casefold()]

    if wanted:
        return sorted(called(wanted), key=lambda index: names.get(index or 0) != wanted)
    # With no sound server to choose, ALSA's default on a Pi is HDMI or the jack. Falling back to that from a USB
    # speaker that will not open would be silence with no fault shown.
    return (called("usb") if _is_bare_alsa(names) else []) or [None]


def _is_bare_alsa(names: dict[int, str]) -> bool:
    servers = ("pulse", "pipewire")
    return sys.platform == "linux" and not any(its in name.casefold() for name in names.values() for its in servers)
