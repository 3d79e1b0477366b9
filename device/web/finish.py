"""A photo finish: who pressed what and when, around one verdict, and the rule that decided it."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from device.core.events import Callout, Event, Press
from device.core.rulings import Outcome, RoundBegan, Ruling, Slap, Verdict
from device.core.time import MS, SECOND
from device.games.setup import Setup
from device.records.export.verdict_json import in_ms, verdict_json
from device.records.log.history import VerdictRecord
from device.wording.phrases import Phrase
from device.wording.ruling_text import RulingText

NEAR_NS = 1_500 * MS  # Slaps further off than this, beyond any head start, were not in the same race.
PARTS = {"win": "won", "tie": "tied", "slip": "slipped", "early": "early", "void": "first", "first": "first"}
PARTS["play-on"] = "other"


def photo_finish(
    setup: Setup, lines: Sequence[Event | Ruling], verdicts: Iterable[VerdictRecord], record: VerdictRecord
) -> dict[str, Any]:
    first = next(iter(record.announced.slaps), None)  # A challenge is won without one.
    slaps = _ruled_slaps(verdicts, record, first) if first else {}
    for seat in set(setup.seats) - slaps.keys():
        slap = first and _other_slap(setup, lines, seat, first)
        slaps[seat] = "other" if slap else "none", slap
    if not record.undone:  # The table may have given it to anyone, whether or not they slapped.
        slaps |= {seat: (PARTS[record.outcome], slaps[seat][1]) for seat in record.seats}
    counts_ns = {seat: slap.counts_ns for seat, (_, slap) in slaps.items() if slap}
    order = sorted(setup.seats, key=lambda seat: counts_ns.get(seat, inf))
    amended = record.now != record.announced
    ties = not setup.one_pile
    return verdict_json(setup, record) | {
        "players": [{"seat": seat, "name": setup.player(seat).name} for seat in setup.seats],
        "rule": f"{Phrase.LAST_WORD} {Phrase.UNDONE}" if record.undone else RulingText(setup).rule(record.now),
        "announced": verdict_json(setup, VerdictRecord.of(record.announced)) if amended else None,
        "tie_window_ms": setup.rules.tie_window_ms if ties else 0,
        "too_close_ms": 0 if ties else setup.resolution_ms,
        "piles": _piles(setup, record),
        "cards": record.now.cards if isinstance(record.now, Verdict) else (),
        "cards_ms": in_ms(first.head_start_ns - first.reaction_ns) if first and first.reaction_ns is not None else None,
        "lanes": [_lane(setup, seat, first.counts_ns if first else 0, *slaps[seat]) for seat in order],
    }


def spots_won(record: VerdictRecord) -> tuple[int, ...]:
    won = record.outcome in (Outcome.WIN, Outcome.TIE) and not record.undone
    return record.now.spots if won and isinstance(record.now, Verdict) else ()


def _piles(setup: Setup, record: VerdictRecord) -> list[dict[str, Any]]:
    """The top cards at the slap, as they were read."""
    tops, won = record.now.tops if isinstance(record.now, Verdict) else {}, spots_won(record)
    return [
        {"spot": spot, "seat": setup.seat_at(spot) or None, "kind": kind, "marked": spot in won}
        for spot, kind in sorted(tops.items())
    ]


def _ruled_slaps(
    verdicts: Iterable[VerdictRecord], record: VerdictRecord, first: Slap
) -> dict[int, tuple[str, Slap | None]]:
    """This verdict's own, and those of other verdicts in the same race, each with its part as things now stand."""
    slaps: dict[int, tuple[str, Slap | None]] = {}
    for its in (*verdicts, record):
        ruling = its.announced
        same_round = getattr(ruling, "round", ruling.number) == getattr(record.announced, "round", record.now.number)
        if same_round and ruling.slaps and abs(ruling.slaps[0].counts_ns - first.counts_ns) <= NEAR_NS:
            for slap in its.slaps:
                stands = slap.seat in its.seats and not its.undone
                part = PARTS[its.outcome] if stands else "overruled" if slap in ruling.slaps else "runner-up"
                slaps[slap.seat] = part, slap
    return slaps


def _other_slap(setup: Setup, lines: Sequence[Event | Ruling], seat: int, first: Slap) -> Slap | None:
    """One that came to nothing: too late, with the wrong callout, or from a player with no claim left."""
    player = setup.player(seat)
    head_start_ns, window_ns = player.head_start_ms * MS, setup.rules.callout_window_ms * MS
    began_ns = max((its.at_ns for its in lines if isinstance(its, RoundBegan) and its.at_ns <= first.at_ns), default=0)
    presses = [line for line in lines if isinstance(line, Press) and line.seat == seat]
    near = (its for its in presses if abs(its.at_ns - head_start_ns - first.counts_ns) <= NEAR_NS)
    slap = next((its for its in near if player.slaps_with(its.button) and its.at_ns > began_ns - SECOND // 2), None)
    if slap is None:
        return None
    calls = [its for its in presses if not player.slaps_with(its.button) and abs(its.at_ns - slap.at_ns) <= window_ns]
    called = min(calls, key=lambda its: (its.at_ns > slap.at_ns, abs(its.at_ns - slap.at_ns)), default=None)
    callout, callout_ns = (Callout(called.button), called.at_ns) if called else (None, None)
    return Slap(seat, slap.at_ns, head_start_ns, callout, callout_ns, None)


def _lane(setup: Setup, seat: int, zero_ns: int, part: str, slap: Slap | None) -> dict[str, Any]:
    return {
        "seat": seat,
        "name": setup.player(seat).name,
        "part": part,
        "slap_ms": slap and in_ms(slap.at_ns - zero_ns),
        "head_start_ms": setup.player(seat).head_start_ms,
        "counts_ms": slap and in_ms(slap.counts_ns - zero_ns),
        "callout": slap and slap.callout,
        "callout_ms": in_ms(slap.callout_ns - zero_ns) if slap and slap.callout_ns is not None else None,
        "reaction_ms": slap and in_ms(slap.reaction_ns),
    }
