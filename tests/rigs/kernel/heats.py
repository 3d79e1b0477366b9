"""Inside the guest: one run of races, pressed by a real-time process and judged as it happens."""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import gpiozero

from device.core.events import Button
from device.core.time import MS, SECOND
from device.io.debounce import Debouncer, Edge
from device.io.gpio import open_header
from device.io.panel import open_panel
from device.settings.config import Config
from tests.rigs.kernel.board import forked, switch
from tests.rigs.kernel.races import Move, Race, Stamp, plan, score

CONFIG = Config(buttons="gpio")
SLAP_PINS = {seat: CONFIG.button_pins[seat, Button.SLAP] for seat in CONFIG.seat_numbers}
PRIORITY = 40  # Above all ordinary work, and below the kernel's interrupt threads, at 50.
FRAME_S = 1 / 30
BETWEEN_STALLS_S = 0.3
BOUNCE_TIME_S = 0.01


class Load(StrEnum):
    IDLE = auto()
    LOADED = auto()  # Two busy threads and two busy processes, on the one CPU.
    STALLED = auto()  # A full garbage collection, which stops every thread, again and again.


class Heat:
    def __init__(self, header: Path, count: int, load: Load, seed: str) -> None:
        self._header, self._load = header, load
        self._planned, self._moves = plan(count, list(SLAP_PINS), Random(seed))
        self.races: list[Race] = []

    @contextmanager
    def running(self) -> Iterator[int]:
        """Gives the time by which it will be over. `races` then holds the presses as they were really made."""
        start_ns = time.monotonic_ns() + SECOND
        end_ns = start_ns + self._moves[-1][0] + SECOND // 2
        pressed = forked(partial(_press, self._header, self._moves, start_ns))
        with loaded(self._load, end_ns):
            yield end_ns
        really = dict(zip((move[:2] for move in self._moves), pressed(), strict=True))
        self.races = [((really[winner], winner[1]), (really[loser], loser[1])) for winner, loser in self._planned]


@contextmanager
def loaded(load: Load, until_ns: int) -> Iterator[None]:
    spinners = [forked(partial(_spin, until_ns)) for _ in range(2) if load is Load.LOADED]
    for work in {Load.LOADED: [_spin, _spin], Load.STALLED: [_stall]}.get(load, []):
        threading.Thread(target=work, args=[until_ns]).start()
    yield
    for spinner in spinners:
        spinner()


def _spin(until_ns: int) -> None:
    while time.monotonic_ns() < until_ns:
        pass


def _stall(until_ns: int) -> None:
    while time.monotonic_ns() < until_ns - SECOND:
        gc.collect()
        time.sleep(BETWEEN_STALLS_S)


def _press(header: Path, moves: Sequence[Move], start_ns: int) -> list[int]:
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(PRIORITY))
    gc.disable()
    switches, made = {seat: switch(header, pin) for seat, pin in SLAP_PINS.items()}, []
    for at_ns, seat, closed in [(-SECOND // 4, seat, False) for seat in switches] + list(moves):  # Warm up first.
        if (wait_ns := start_ns + at_ns - time.monotonic_ns()) > 0:
            time.sleep(wait_ns / SECOND)
        move = switches[seat]
        now_ns = time.monotonic_ns()
        move(closed)
        made.append(now_ns)
    return made[len(switches) :]


def slapref(heat: Heat) -> dict[str, Any]:
    """As a game does it: woken by edges and frames, and never waiting longer for an edge than the panel says to."""
    woken, delivered = threading.Event(), []
    edges: list[Edge] = []
    presses: list[Stamp] = []

    def wake() -> None:
        delivered.append(time.monotonic_ns())
        woken.set()

    with closing(open_panel(CONFIG, wake)) as panel, heat.running() as end_ns:
        debouncer = Debouncer(panel.held_at_start)
        while (now_ns := time.monotonic_ns()) < end_ns:
            for edge in panel.drain():
                edges.append(edge)
                debouncer.add(edge)
            presses += [(press.at_ns, press.seat) for press in debouncer.advance(now_ns - panel.lag_ns)[0]]
            woken.wait(FRAME_S)
            woken.clear()
    return _result(heat, presses, [at_ns - edge.at_ns for edge, at_ns in zip(edges, delivered, strict=True)])


def bounce_time(heat: Heat) -> dict[str, Any]:
    """As gpiozero's manual would have it."""
    presses: list[Stamp] = []

    def noting(seat: int) -> Callable[[], None]:
        return lambda: presses.append((time.monotonic_ns(), seat))

    with open_header(SLAP_PINS.values()) as factory, ExitStack() as opened:
        for seat, pin in SLAP_PINS.items():
            button = opened.enter_context(gpiozero.Button(pin, bounce_time=BOUNCE_TIME_S, pin_factory=factory))
            button.when_pressed = noting(seat)
        with heat.running() as end_ns:
            time.sleep((end_ns - time.monotonic_ns()) / SECOND)
    made = [stamp for race in heat.races for stamp in race]
    delays = [at_ns - max(ns for ns, its in made if its == seat and ns <= at_ns) for at_ns, seat in presses]
    return _result(heat, presses, delays)


def _result(heat: Heat, presses: Sequence[Stamp], delays_ns: list[int]) -> dict[str, Any]:
    delays_ns.sort()
    delays_ms = [delays_ns[round(share * (len(delays_ns) - 1))] / MS for share in (0.5, 0.99, 1)]
    return {"score": asdict(score(heat.races, presses)), "delays_ms": delays_ms}
