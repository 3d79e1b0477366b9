"""Comparing the cards and pick-ups that the camera reported with those that really happened."""

import csv
from dataclasses import dataclass, field, replace

from device.core.events import Shown, Taken
from device.core.time import SECOND
from device.sim.script import Errand

EARLIEST_S, LATEST_S = 0.3, 1.5  # A report further than this from a move is not of that move.


@dataclass(frozen=True)
class Move:
    seconds: float
    spot: int
    laid: bool  # Otherwise the pile was taken.
    face: str | None
    seat: int | None = None


@dataclass
class Compared:
    pairs: list = field(default_factory=list)  # What was done, and its report.
    unseen: list = field(default_factory=list)
    invented: list = field(default_factory=list)


def reported_moves(lines):
    """A card is reported if it more likely than not has just arrived. A spot that was bare already is not taken."""
    moves, piles = [], set()
    for line in lines:
        if isinstance(line, Shown):
            moves += [Move(line.since_ns / SECOND, line.spot, True, line.face)] * (line.laid > 0.5)
            piles.add(line.spot)
            for n, move in [(n, move) for n, move in enumerate(moves) if move.spot == line.spot][-1:]:
                moves[n] = replace(move, face=line.face) if move.laid and not move.face else move  # It was read late.
        elif isinstance(line, Taken) and line.spot in piles:
            moves.append(Move(line.since_ns / SECOND, line.spot, False, None, line.towards))
            piles.remove(line.spot)
    return moves


def scripted_moves(reaches):
    moves, tops = [], {}
    for reach in reaches:
        before, seconds = tops.get(reach.spot), reach.touch_ns / SECOND
        tops[reach.spot] = reach.top_after(before)
        if reach.errand is Errand.TAKE:
            moves.append(Move(seconds, reach.spot, False, None, reach.seat))
        elif reach.errand is Errand.FLIP or (reach.card and not before):
            moves.append(Move(seconds, reach.spot, True, reach.card, reach.seat))
    return moves


def listed_moves(path):
    with path.open(newline="") as rows:
        return [
            Move(float(row["seconds"]), int(row["spot"]), row["move"] == "laid", row["face"] or None, int(row["seat"]))
            for row in csv.DictReader(rows)
        ]


def compare(done, reported):
    compared = Compared(invented=list(reported))
    for move in done:
        alike = [
            report
            for report in compared.invented
            if (report.spot, report.laid, report.face) == (move.spot, move.laid, move.face)
            and -EARLIEST_S < report.seconds - move.seconds < LATEST_S
        ]
        if alike:
            compared.pairs.append((move, nearest := min(alike, key=lambda report: abs(report.seconds - move.seconds))))
            compared.invented.remove(nearest)
        else:
            compared.unseen.append(move)
    return compared
