import importlib.util
import io
import os
import sys
from contextlib import closing
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from device.app.gestures import Alone, Gestures, WithSlap
from device.core.errors import InputError
from device.core.events import Button, Press
from device.core.time import MS
from device.io import keys
from device.io.debounce import Debouncer
from device.io.keys import SEAT_KEYS, SHIFTED_SLAPS, Keystrokes
from device.io.panel import open_panel
from device.settings.config import Config, Seat
from device.settings.pins import REFEREE, pins_for

KEYS = Config(buttons="keys", seats=[Seat(name="Ada"), Seat()])


def typed(*strokes, seats=6):
    """The gestures and presses that a game gets from these (milliseconds, key) pairs."""
    keystrokes, debouncer, gestures = Keystrokes(seats), Debouncer(), Gestures()
    meant, pressed, at = [], [], dict(strokes)
    for ms in range(max(at) + 1000):
        if ms in at:
            keystrokes.add(at[ms], ms * MS)
        for edge in keystrokes.edges_until(ms * MS):
            assert edge.at_ns > (ms - 1) * MS
            debouncer.add(edge)
        presses, heard_ns = debouncer.advance(ms * MS)
        new_gestures, new_presses = gestures.read(heard_ns, presses, debouncer.is_down(REFEREE))
        meant, pressed = meant + new_gestures, pressed + new_presses
    assert keystrokes.next_ns is None
    return meant + pressed


def held(key, delay_ms, every_ms):
    return [(0, key), *((ms, key) for ms in range(delay_ms, 2000, every_ms))]


def test_every_button_of_six_seats_has_its_own_key():
    assert typed(*enumerate("".join(SEAT_KEYS))) == [Press(ms * MS, *line) for ms, line in enumerate(pins_for(6))]


def test_other_keys_and_those_of_absent_seats_do_nothing():
    assert typed(*enumerate("zZa\n\x1b"), seats=2) == []


def test_a_callout_counts_while_someone_holds_shift():
    assert typed((0, "W")) == [Press(0, 1, Button.BANANAS)]


@pytest.mark.parametrize(("delay_ms", "every_ms"), [(225, 30), (500, 84), (660, 40), (1000, 33)])
def test_a_held_key_is_one_press(delay_ms, every_ms):
    assert typed(*held("q", delay_ms, every_ms)) == [Press(0, 1, Button.SLAP)]
    assert typed(*held(" ", delay_ms, every_ms)) == [Alone.TAP]


@pytest.mark.parametrize(("gap_ms", "counted_ms"), [(150, 150), (500, 600), (1500, 1500)])
def test_a_key_pressed_again_counts_once_it_cannot_be_a_repeat(gap_ms, counted_ms):
    assert [press.at_ns for press in typed((0, "q"), (gap_ms, "q"))] == [0, counted_ms * MS]


def test_a_doubtful_press_stays_ahead_of_the_key_that_follows_it():
    assert [press.seat for press in typed((0, "q"), (500, "q"), (520, "u"))] == [1, 1, 2]


def test_a_key_that_returns_while_its_button_is_down_is_a_second_press():
    assert [press.seat for press in typed((0, "q"), (10, "u"), (20, "q"))] == [1, 2, 1]


@pytest.mark.parametrize("gap_ms", [105, 180, 250, 350])
def test_space_twice_is_a_double_tap(gap_ms):
    assert typed((0, " "), (gap_ms, " ")) == [Alone.TWICE]


@pytest.mark.parametrize(("seat", "key"), list(enumerate(SHIFTED_SLAPS, 1)))
def test_a_shifted_slap_is_the_referees_button_with_that_slap(seat, key):
    assert typed((0, key)) == [WithSlap(seat)]


@pytest.fixture
def terminal(monkeypatch):
    """The far end of a real pseudo-terminal, which is standard input."""
    termios = pytest.importorskip("termios")
    far, near = os.openpty()
    with open(far, "wb", buffering=0) as keyboard, open(near) as stdin:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        yield SimpleNamespace(type=keyboard.write, hang_up=keyboard.close, modes=lambda: termios.tcgetattr(near))


def test_a_real_terminal_gives_edges_and_is_put_back(terminal):
    before, woken = terminal.modes(), SimpleQueue()
    with closing(open_panel(KEYS, lambda: woken.put(None))) as panel:
        assert terminal.modes() != before
        terminal.type(b"\x1bOQ\x1b[1;2R\x1bw\x13uq")  # F2, Shift-F3, Alt-W and Ctrl-S mean nothing.
        for _ in range(4):
            woken.get(timeout=30)
        assert [(edge.seat, edge.closed) for edge in panel.drain()] == [(2, True), (1, True), (2, False), (1, False)]
    panel.close()
    assert terminal.modes() == before
    assert panel.factory is None
    assert "coarsely" in panel.note
    assert [line.split() for line in panel.note.splitlines()[2:4]] == [["Ada", *"QWER"], ["Yellow", *"UIOP"]]


def test_a_terminal_that_is_closed_ends_the_reading(terminal):
    with keys._terminal() as read:
        terminal.hang_up()
        assert read(30) is None


@pytest.mark.parametrize("stdin", [io.StringIO(), None])
def test_keys_need_a_terminal(monkeypatch, stdin):
    monkeypatch.setattr(sys, "stdin", stdin)
    with pytest.raises(InputError, match="needs a terminal"):
        open_panel(KEYS, lambda: None)


def test_on_windows_an_arrow_is_no_letter_and_nothing_is_left_for_the_shell(monkeypatch):
    waiting = [b"\xe0", b"M", b"q", b"u"]
    spec = importlib.util.spec_from_file_location("windows_keys", keys.__file__)
    windows = importlib.util.module_from_spec(spec)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(kbhit=lambda: bool(waiting), getch=lambda: waiting.pop(0)))
        patch.setattr(sys, "platform", "win32")
        spec.loader.exec_module(windows)
    with windows._terminal() as read:
        assert [read(1), read(1)] == ["\xe0", "q"]
    assert waiting == []
