"""The one serialiser of a verdict, for the API, JSON Lines and the export. Keys may be added, but never changed."""

from typing import Any

from device.core.rulings import Verdict
from device.core.time import MS
from device.games.setup import Setup
from device.records.log.history import VerdictRecord
from device.wording.ruling_text import RulingText


def in_ms(span_ns: int | None) -> float | None:
    return None if span_ns is None else round(span_ns / MS, 3)


def verdict_facts(record: VerdictRecord) -> dict[str, Any]:
    verdict = record.now if isinstance(record.now, Verdict) else None
    return {
        "number": record.now.number,
        "round": verdict and verdict.round,
        "time_ms": in_ms(record.announced.at_ns),
        "outcome": record.outcome,
        "reason": verdict and verdict.reason.value,
        "status": record.status,
        "seats": list(record.seats),
        "callout": verdict and verdict.callout and str(verdict.callout),
        "spots": list(verdict.spots) if verdict else [],
        "draw_cards": list(record.now.draw_cards) or None,
        "reaction_ms": in_ms(next((slap.reaction_ns for slap in record.slaps if slap.seat in record.seats), None)),
        "gap_ms": None if record.overruled else in_ms(record.gap_ns),
    }


def verdict_json(setup: Setup, record: VerdictRecord) -> dict[str, Any]:
    """The facts, with words for the page."""
    words = RulingText(setup)
    return verdict_facts(record) | {
        "headline": words.headline(record.now),
        "text": words.tell(record.now),
        "detail": words.detail(record.now),
        "take_label": words.take_label(record.now),
    }
