"""A terminal's keyboard in place of buttons. A terminal reports no releases and no times, so both are made up here."""

import atexit
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue

from device.core.errors import InputError
from device.core.events import Button
from device.core.time import MS, SECOND
from device.io.debounce import QUIET_NS, Edge
from device.settings.pins import REFEREE, Line

# Slap, bananas, gator, splat: four keys in a row for one hand. The first four seats have a corner each.
SEAT_KEYS = ("qwer", "uiop", "zxcv", "m,./", "fghj", "5678")
SHIFTED_SLAPS = "QUZMF%"

HELD_NS = 50 * MS
TAP_NS = 100 * MS  # Longer, which leaves time for a second tap that is at first taken for a repeat.
REPEAT_NS = 100 * MS  # A held key repeats faster than this, and a finger does not.
FIRST_REPEAT_NS = (200 * MS, 1100 * MS)  # Between these lie the delays that systems offer before they start to repeat.
LOOK_UP_NS = 50 * MS  # How often the reader sees whether it should stop.

Read = Callable[[float], str | None]  # What is typed within so many seconds. None once the terminal has gone.


def legend(names: Mapping[int, str]) -> str:
    width = max(map(len, names.values()))
    rows = [("", [button.capitalize() for button in Button])]
    rows += [(name, list(SEAT_KEYS[seat - 1].upper())) for seat, name in names.items()]
    return "\n".join(
        [
            "Playing by keyboard. Keys are timed more coarsely than buttons, so trust no very close finish.",
            *(f"  {name:{width}}  {''.join(f'{key:9}' for key in keys)}".rstrip() for name, keys in rows),
            "Space is the referee's button: tap it once, or twice. Ctrl-C shuts down.",
            "Shift with a slap key gives the last verdict to that seat, so keep Caps Lock off.",
        ]
    )


class Keystrokes:
    """From characters to the edges that buttons would have made, by their stamps alone."""

    def __init__(self, seats: int) -> None:
        self._lines: dict[str, Line] = {" ": REFEREE}
        for seat, keys in enumerate(SEAT_KEYS[:seats], 1):
            self._lines |= {key: (seat, button) for key, button in zip(keys, Button, strict=True)}
        self._gifts = {key: (seat, Button.SLAP) for seat, key in enumerate(SHIFTED_SLAPS[:seats], 1)}
        self._last_key, self._last_ns = "", 0
        self._doubt_ends_ns: int | None = None
        self._free_ns: dict[Line, int] = {}
        self._to_come: list[Edge] = []

    def add(self, key: str, at_ns: int) -> None:
        """Only the latest key repeats. Its first repeat looks like a second press, until the next one follows."""
        self._settle(at_ns)
        gap_ns = at_ns - self._last_ns
        if key != self._last_key:
            if self._doubt_ends_ns is not None:
                self._press(self._last_key, at_ns - 1)
            self._press(key, at_ns)
        elif gap_ns < REPEAT_NS:
            self._doubt_ends_ns = None
        elif FIRST_REPEAT_NS[0] <= gap_ns <= FIRST_REPEAT_NS[1]:
            self._doubt_ends_ns = at_ns + REPEAT_NS
        else:
            self._press(key, at_ns)
        self._last_key, self._last_ns = key, at_ns

    def edges_until(self, now_ns: int) -> list[Edge]:
        self._settle(now_ns)
        due = sorted((edge for edge in self._to_come if edge.at_ns <= now_ns), key=lambda edge: edge.at_ns)
        self._to_come = [edge for edge in self._to_come if edge.at_ns > now_ns]
        return due

    @property
    def next_ns(self) -> int | None:
        """When there will next be an edge, if nothing more is typed."""
        doubt = [] if self._doubt_ends_ns is None else [self._doubt_ends_ns]
        return min([*doubt, *(edge.at_ns for edge in self._to_come)], default=None)

    def _settle(self, now_ns: int) -> None:
        if self._doubt_ends_ns is not None and self._doubt_ends_ns <= now_ns:
            self._press(self._last_key, self._doubt_ends_ns)

    def _press(self, key: str, at_ns: int) -> None:
        self._doubt_ends_ns = None
        if key in self._gifts:
            self._hold(self._gifts[key], self._hold(REFEREE, at_ns, 4 * HELD_NS) + HELD_NS, HELD_NS)
        elif line := self._lines.get(key.lower()):
            self._hold(line, at_ns, TAP_NS if line == REFEREE else HELD_NS)

    def _hold(self, line: Line, at_ns: int, held_ns: int) -> int:
        at_ns = max(at_ns, self._free_ns.get(line, at_ns))
        self._to_come += [Edge(at_ns, *line, closed=True), Edge(at_ns + held_ns, *line, closed=False)]
        self._free_ns[line] = at_ns + held_ns + QUIET_NS
        return at_ns


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _terminal() -> Iterator[Read]:
        def read(seconds: float) -> str:
            if not msvcrt.kbhit():
                time.sleep(min(seconds, 0.002))
                return ""
            if (key := msvcrt.getch()) in (b"\x00", b"\xe0"):  # An arrow or function key: its code follows.
                msvcrt.getch()
            return key.decode("latin-1")

        yield read
        while msvcrt.kbhit():  # Or the shell would get them.
            msvcrt.getch()

else:
    import select
    import termios

    ESCAPED = re.compile(r"\x1b(\[+[0-9;]*.|O.|.)?")  # Arrow and function keys arrive spelt with letters and digits.

    @contextmanager
    def _terminal() -> Iterator[Read]:
        def read(seconds: float) -> str | None:
            if not select.select([terminal], [], [], seconds)[0]:
                return ""
            with suppress(OSError):
                if typed := os.read(terminal, 1024):
                    return ESCAPED.sub("\x1b", typed.decode("latin-1"))
            return None

        terminal = sys.stdin.fileno()
        before, during = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
        during[3] &= ~(termios.ICANON | termios.ECHO)
        during[6][termios.VMIN], during[6][termios.VTIME] = 1, 0
        # A stray Ctrl-S, Ctrl-Z or Ctrl-\ would freeze or end the game.
        during[0] &= ~termios.IXON
        during[6][termios.VSUSP] = during[6][termios.VQUIT] = os.fpathconf(terminal, "PC_VDISABLE")
        termios.tcsetattr(terminal, termios.TCSAFLUSH, during)
        try:
            yield read
        finally:
            with suppress(termios.error):  # Its window may have been closed.
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


class Keyboard:
    def __init__(self, seats: int, wake: Callable[[], None]) -> None:
        if sys.stdin is None or not sys.stdin.isatty():
            raise InputError(
                'Playing by keys needs a terminal: run Slapref in one, or on a Pi set buttons = "gpio" in config.toml.'
            )
        self._edges: SimpleQueue[Edge] = SimpleQueue()
        self._stop, self._opened = threading.Event(), ExitStack()
        read = self._opened.enter_context(_terminal())
        self._thread = threading.Thread(target=self._listen, args=(read, Keystrokes(seats), wake), daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def _listen(self, read: Read, keystrokes: Keystrokes, wake: Callable[[], None]) -> None:
        while not self._stop.is_set():
            next_ns = keystrokes.next_ns
            wait_ns = LOOK_UP_NS if next_ns is None else max(0, min(LOOK_UP_NS, next_ns - time.monotonic_ns()))
            if (typed := read(wait_ns / SECOND)) is None:
                return
            for key in typed:
                keystrokes.add(key, time.monotonic_ns())
            for edge in keystrokes.edges_until(time.monotonic_ns()):
                self._edges.put(edge)
                wake()

    def drain(self) -> list[Edge]:
        return [self._edges.get() for _ in range(self._edges.qsize())]

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stop.set()
        self._thread.join()
        self._opened.close()
