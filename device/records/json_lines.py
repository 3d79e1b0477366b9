"""Rulings as the JSON Lines of `review` and `demo`. Keys may be added here, but never changed."""

from typing import Any

from device.core import rulings
from device.core.rulings import Ruling, Verdict
from device.core.time import MS

Line = dict[str, Any]


def json_line(ruling: Ruling) -> Line | None:
    line: Line
    match ruling:
        case Verdict():
            line = {"type": "verdict", **_verdict(ruling)}
        case rulings.First(number=number, slaps=slaps):
            line = {"type": "first", "seats": [slap.seat for slap in slaps], "number": number}
        case rulings.Amended(verdict=verdict):
            line = {"type": "amended", **_verdict(verdict)}
        case rulings.RunnerUp(slap=slap, behind_ns=behind_ns):
            line = {"type": "runner-up", "seat": slap.seat, "behind_ms": round(behind_ns / MS, 3)}
        case rulings.Undone(verdict=number, draw_cards=draw_cards):
            line = {"type": "undone", "number": number, "draw_cards": list(draw_cards)}
        case rulings.Recounted(draw_cards=draw_cards):
            line = {"type": "recounted", "draw_cards": list(draw_cards)}
        case rulings.Told(seat=seat, notice=notice):
            line = {"type": "notice", "seat": seat, "notice": notice.value}
        case rulings.Waiting(wait=wait, seats=seats):
            line = {"type": "waiting", "for": wait.value, "seats": list(seats)}
        case rulings.Result(winners=winners, draw_cards=draw_cards, ending=ending):
            line = {"type": "result", "winners": list(winners), "draw_cards": list(draw_cards), "ending": ending.value}
        case rulings.Reopened():
            line = {"type": "reopened"}
        case _:
            return None
    return line | {"time_ms": round(ruling.at_ns / MS, 3)}


def unfinished(draw_cards: tuple[int, ...]) -> Line:
    return {"type": "result", "winners": [], "draw_cards": list(draw_cards), "ending": None}


def _verdict(verdict: Verdict) -> Line:
    return {
        "outcome": verdict.outcome.value,
        "seats": list(verdict.seats),
        "callout": verdict.callout and verdict.callout.value,
        "spots": list(verdict.spots),
        "draw_cards": list(verdict.draw_cards),
        "reason": verdict.reason.value,
        "number": verdict.number,
        "round": verdict.round,
    }
