"""A photo finish: who pressed what and when, around one verdict, and the rule that decided it."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from device.core.events import Button, Callout, Event, Press
from device.core.rulings import Outcome, Reason, RoundBegan, Ruling, Slap, Verdict
from device.core.time import MS, SECOND
from device.games.catalog import GAMES
from device.games.setup import Setup
from device.records.history import VerdictRecord
from device.records.verdict_json import in_ms, verdict_json

NEAR_NS = 1_500 * MS  # Slaps further off than this, beyond any head start, were not in the same race.
PARTS = {"win": "won", "tie": "tied", "slip": "slipped", "early": "early", "void": "first", "first": "first"}
UNTIL_TOLD = "so no card moves until the table says who won."
REASONS = {
    Reason.NO_CALLOUT: "A slap with no callout is a slip, and costs a card.",
    Reason.CARDS_ARRIVING: "A wrong slap before all the cards are down costs no card, but sits the round out.",
    Reason.UNREAD_CARD: f"A card that decides it could not be read, {UNTIL_TOLD}",
    Reason.MISSING_CARD: f"A card may have been flipped unseen, {UNTIL_TOLD}",
    Reason.INPUT_LOST: f"The camera or a button missed that moment, {UNTIL_TOLD}",
    Reason.TABLE_DECIDED: "The table has the last word, and it gave this one away.",
    Reason.OTHER_PAIR_TAKEN: "Two pairs fitted the callout, so the one that the winner picked up counts.",
    Reason.CHALLENGE: "A player who runs out of chances loses the pile, with no slap.",
}


def rule_of(setup: Setup, record: VerdictRecord) -> str:
    verdict, window, game = record.now, setup.rules.tie_window_ms, GAMES[setup.game]
    counting = ", counting head starts" * any(player.head_start_ms for player in setup.players)
    if record.undone:
        return "The table has the last word, and it took this one back."
    if not isinstance(verdict, Verdict):
        named = f"With no camera the first slap is named{counting}, and two within {window} ms tie."
        return REASONS[Reason.TABLE_DECIDED] if record.overruled else named
    if verdict.reason in REASONS:
        return REASONS[verdict.reason]
    if verdict.outcome is Outcome.TIE:
        return f"Two right slaps share the win if they come within {window} ms{counting}."
    won = verdict.outcome is Outcome.WIN
    if button := verdict.callout and game.callouts.get(verdict.callout):
        needs = f"{button.label.rstrip('!')} needs {button.claims[0].lower()}{button.claims[1:]}"
        if won:
            return f"{needs}, and the first slap with that callout wins{counting}."
        return f"{needs}, and no such pair was showing, so the slap costs a card."
    return (
        f"The first right slap wins{counting}." if won else "A slap with nothing to claim is a slip, and costs a card."
    )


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
    return verdict_json(setup, record) | {
        "players": [{"seat": seat, "name": setup.player(seat).name} for seat in setup.seats],
        "rule": rule_of(setup, record),
        "announced": verdict_json(setup, VerdictRecord.of(record.announced)) if amended else None,
        "tie_window_ms": setup.rules.tie_window_ms,
        "cards": record.now.cards if isinstance(record.now, Verdict) else (),
        "cards_ms": in_ms(first.head_start_ns - first.reaction_ns) if first and first.reaction_ns is not None else None,
        "lanes": [_lane(setup, seat, first.counts_ns if first else 0, *slaps[seat]) for seat in order],
    }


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
    head_start_ns, window_ns = setup.player(seat).head_start_ms * MS, setup.rules.callout_window_ms * MS
    began_ns = max((its.at_ns for its in lines if isinstance(its, RoundBegan) and its.at_ns <= first.at_ns), default=0)
    presses = [line for line in lines if isinstance(line, Press) and line.seat == seat]
    near = (its for its in presses if abs(its.at_ns - head_start_ns - first.counts_ns) <= NEAR_NS)
    slap = next((its for its in near if its.button is Button.SLAP and its.at_ns > began_ns - SECOND // 2), None)
    if slap is None:
        return None
    calls = [its for its in presses if its.button is not Button.SLAP and abs(its.at_ns - slap.at_ns) <= window_ns]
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
