"""An owner at a table of two seats, whose wiring each test spoils."""

from contextlib import closing

import pytest

from device.core.events import Button
from device.core.time import MS, SECOND
from device.doctor.findings import Health
from device.doctor.walk import Walk
from device.io.debounce import Edge
from device.io.panel import Panel, Wired
from device.settings.config import Config, Seat
from device.settings.pins import REFEREE

CONFIG = Config(seats=[Seat(name="Ada"), Seat(name="Ben")])
GATOR, SPLAT = (1, Button.GATOR), (1, Button.SPLAT)
NAMES = {f"{CONFIG.player(seat).name}'s {button}": (seat, button) for seat, button in CONFIG.button_pins if seat}
NAMES["the referee's button"] = REFEREE


def edges(line, *times_ms):
    return [(ms, line, number % 2 == 0) for number, ms in enumerate(times_ms)]


def push(line):
    return edges(line, 0, 0.4, 1, 120, 120.5, 121)


class Table:
    def __init__(self, wiring=None, held=(), untouched=()):
        """`wiring` says what comes of pushing a button: a list of edges, or an iterator of such lists."""
        self.wiring, self.now_ns, self.to_come, self.asked, self.lit = wiring or {}, 0, [], [], None
        self._schedule(untouched)
        with closing(Panel(self._drain, lambda: None, 8 * MS, Wired(set(held)))) as panel:
            walk = Walk(CONFIG, panel, self._tick)
            self.findings = [*walk.at_rest(), *walk.round(self, self._hear)]
        self.faults = [finding.text for finding in self.findings if finding.health is Health.FAULT]

    def show(self, steady):
        self.lit = steady

    def _tick(self):
        self.now_ns += 10 * MS
        return self.now_ns

    def _schedule(self, moves):
        start_ns = self.now_ns + SECOND // 2
        self.to_come += [Edge(start_ns + round(ms * MS), *line, closed) for ms, line, closed in moves]

    def _drain(self):
        due = [edge for edge in self.to_come if edge.at_ns <= self.now_ns]
        self.to_come = [edge for edge in self.to_come if edge.at_ns > self.now_ns]
        return due

    def _hear(self, words):
        for name, line in NAMES.items():
            if words.startswith(f"Press {name}"):
                assert self.lit == [line[0]]
                self.asked.append(line)
                moves = self.wiring.get(line, push(line))
                self._schedule(moves if isinstance(moves, list) else next(moves))


def test_a_good_table_is_asked_for_each_button_once():
    table = Table()
    assert table.asked == list(CONFIG.button_pins)
    assert [finding.text for finding in table.findings] == [
        "All 9 are open and quiet.",
        "9 of 9 were pressed, and work.",
    ]


@pytest.mark.parametrize(
    ("spoilt", "trouble"),
    [
        ({"held": [GATOR]}, "is stuck down"),
        ({"untouched": edges(GATOR, *range(0, 8000, 45))}, "chatters untouched"),
        ({"wiring": {GATOR: []}}, "is dead"),
        ({"wiring": {GATOR: edges(GATOR, 0)}}, "sticks down"),
        ({"wiring": {GATOR: edges(GATOR, 0, 30, 70, 120)}}, "chatters when pressed"),
        ({"wiring": {GATOR: edges(GATOR, *range(0, 120, 2))}}, "chatters when pressed"),
        ({"wiring": {GATOR: edges(GATOR, 0, 0.3)}}, "chatters when pressed"),
        ({"wiring": {GATOR: push(GATOR) + push(SPLAT)}}, "also presses Ada's splat"),
    ],
)
def test_the_one_bad_button_is_named_with_its_pin(spoilt, trouble):
    (fault,) = Table(**spoilt).faults
    assert fault.startswith(f"Ada's gator (GPIO {CONFIG.button_pins[GATOR]}) {trouble}: ")


def test_two_swapped_wires_are_both_named():
    gator, splat = CONFIG.button_pins[GATOR], CONFIG.button_pins[SPLAT]
    assert Table({GATOR: push(SPLAT), SPLAT: push(GATOR)}).faults == [
        f"Ada's gator (GPIO {gator}) is cross-wired as Ada's splat: move its wire from GPIO {splat}.",
        f"Ada's splat (GPIO {splat}) is cross-wired as Ada's gator: move its wire from GPIO {gator}.",
    ]


def test_a_button_swapped_with_the_referees_is_not_taken_for_a_skip():
    assert len(Table({GATOR: push(REFEREE), REFEREE: push(GATOR)}).faults) == 2


def test_a_wrong_hand_gets_a_second_try():
    table = Table({GATOR: iter([push(SPLAT), push(GATOR)])})
    assert (table.faults, table.asked.count(GATOR)) == ([], 2)


def test_a_button_that_is_let_go_just_after_the_start_is_sound():
    assert Table(held=[GATOR], untouched=[(0, GATOR, False)]).faults == []


def test_the_referees_button_skips_the_rest_of_a_seat():
    table = Table({GATOR: push(REFEREE)})
    assert table.faults == []
    assert table.asked == [line for line in CONFIG.button_pins if line != SPLAT]


def test_ctrl_c_skips_the_rest_and_keeps_what_was_found():
    def interrupt():
        raise KeyboardInterrupt

    table = Table({GATOR: [], SPLAT: iter(interrupt, None)})
    assert [finding.health for finding in table.findings] == [Health.OK, Health.FAULT, Health.SKIPPED, Health.OK]
