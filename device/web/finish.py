"""A photo finish: who pressed what and when, around one verdict, and the rule that decided it."""

from collections.abc import Sequence
from typing import Any

from device.core.cards import Callout
from device.core.events import Button, Event, Press
from device.core.rulings import Outcome, Reason, RoundBegan, Ruling, Slap, Verdict
from device.core.setup import Setup
from device.core.time import MS, SECOND
from device.records.scorecard import in_ms, scorecard
from device.records.story import Call, Story
from device.speech.ruling_text import CALLS

NEAR_NS = 1_500 * MS  # Slaps further off than this, beyond any head start, were not in the same race.
PARTS = {"win": "won", "tie": "tied", "slip": "slipped", "early": "early", "void": "first", "first": "first"}
PAIRS = {
    Callout.BANANAS: "a red and a blue monkey with the same number",
    Callout.GATOR: "a gator and a monkey it can catch",
    Callout.SPLAT: "a fresh and a rotten banana",
}
REASONS = {
    Reason.MATCH: "{called} needs {pair}, and the first slap with that callout wins{counting}.",
    Reason.NO_MATCH: "{called} needs {pair}, and no such pair was showing, so the slap costs a card.",
    Reason.NO_CALLOUT: "A slap with no callout is a slip, and costs a card.",
    Reason.CARDS_ARRIVING: "A wrong slap before all the cards are down costs no card, but sits the round out.",
    Reason.UNREAD_CARD: "A card that decides it could not be read, so no card moves until the table says who won.",
    Reason.MISSING_CARD: "A card may have been flipped unseen, so no card moves until the table says who won.",
    Reason.INPUT_LOST: "The camera or a button missed that moment, so no card moves until the table says who won.",
    Reason.TABLE_DECIDED: "The table has the last word, and it gave this one away.",
    Reason.OTHER_PAIR_TAKEN: "Two pairs fitted the callout, so the one that the winner picked up counts.",
}


def rule_of(setup: Setup, call: Call) -> str:
    verdict, window = call.now, setup.rules.tie_window_ms
    counting = ", counting head starts" * any(player.head_start_ms for player in setup.players)
    if not isinstance(verdict, Verdict):
        return f"With no camera the first slap is named{counting}, and two within {window} ms tie."
    if verdict.reason is Reason.NO_MATCH and verdict.callout is None:
        return "A slap when no two cards match is a slip, and costs a card."
    if verdict.reason is Reason.MATCH and verdict.outcome is Outcome.TIE:
        return f"Two slaps with the right callout share the win if they come within {window} ms{counting}."
    called, pair = (CALLS[verdict.callout][:-1], PAIRS[verdict.callout]) if verdict.callout else ("", "")
    return REASONS[verdict.reason].format(counting=counting, called=called, pair=pair)


def photo_finish(setup: Setup, lines: Sequence[Event | Ruling], story: Story, call: Call) -> dict[str, Any]:
    first = call.announced.slaps[0]
    slaps = _ruled_slaps(story, call)
    for seat in set(setup.seats) - slaps.keys():
        if slap := _other_slap(setup, lines, seat, first):
            slaps[seat] = "other", slap
    order = sorted(setup.seats, key=lambda seat: (0, slaps[seat][1].counts_ns) if seat in slaps else (1, seat))
    return scorecard(setup, call) | {
        "players": [{"seat": seat, "name": setup.player(seat).name} for seat in setup.seats],
        "rule": rule_of(setup, call),
        "announced": None if call.now is call.announced else scorecard(setup, Call(call.announced, call.announced)),
        "tie_window_ms": setup.rules.tie_window_ms,
        "cards_ms": None if first.reaction_ns is None else in_ms(first.head_start_ns - first.reaction_ns),
        "lanes": [_lane(setup, seat, first.counts_ns, *slaps.get(seat, ("none", None))) for seat in order],
    }


def _ruled_slaps(story: Story, call: Call) -> dict[int, tuple[str, Slap]]:
    """This verdict's own, and those of other verdicts in the same race."""
    first, slaps = call.announced.slaps[0], dict[int, tuple[str, Slap]]()
    for its in (*story.calls.values(), call):
        ruling = its.announced
        same_round = getattr(ruling, "round", ruling.number) == getattr(call.announced, "round", call.announced.number)
        if same_round and abs(ruling.slaps[0].counts_ns - first.counts_ns) <= NEAR_NS:
            slaps |= {other.slap.seat: ("runner-up", other.slap) for other in its.runners_up}
            slaps |= {slap.seat: (PARTS[Call(ruling, ruling).outcome], slap) for slap in ruling.slaps}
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
