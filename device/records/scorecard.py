"""A verdict as the API gives it. Keys may be added here, but never changed."""

from typing import Any

from device.core.rulings import Verdict
from device.core.setup import Setup
from device.core.time import MS
from device.records.story import Call
from device.speech.ruling_text import RulingText, listed

HEADLINES = {
    "win": "{} wins!",
    "tie": "{} tie!",
    "slip": "{} slips!",
    "early": "Too early, {}!",
    "void": "Not sure!",
    "first": "{} first!",
}


def in_ms(span_ns: int | None) -> float | None:
    return None if span_ns is None else round(span_ns / MS, 3)


def scorecard(setup: Setup, call: Call) -> dict[str, Any]:
    verdict = call.now if isinstance(call.now, Verdict) else None
    return {
        "number": call.now.number,
        "round": verdict and verdict.round,
        "time_ms": in_ms(call.announced.at_ns),
        "outcome": call.outcome,
        "reason": verdict and verdict.reason,
        "status": call.status,
        "seats": call.seats,
        "callout": verdict and verdict.callout,
        "spots": verdict.spots if verdict else (),
        "draw_cards": verdict and verdict.draw_cards,
        "gap_ms": in_ms(call.gap_ns),
        "headline": HEADLINES[call.outcome].format(listed(setup.player(seat).name for seat in call.seats)),
        "text": RulingText(setup).tell(call.now),
    }
