"""What a slap claimed, and whether the cards bore it out at that instant. Nothing here changes the table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from device.core.events import Callout, Kind, Press
from device.core.ledger import pile
from device.core.rulings import Outcome, Reason, Slap
from device.core.time import MS
from device.games.go_bananas import doubts
from device.games.go_bananas.cards import Pair, pairs_on, possible_pairs
from device.games.go_bananas.flips import arriving, is_new_card
from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import Visit
from device.games.go_bananas.timing import (
    APPROACH_NS,
    GRACE_NS,
    HINDSIGHT_NS,
    OVERDUE_NS,
    QUICKEST_FLIP_NS,
    SAME_FLIP_NS,
    SLOWEST_FLIP_NS,
    UNREAD_NS,
)


@dataclass(frozen=True)
class Claim:
    slap: Slap
    outcome: Outcome  # What it earns if nobody was quicker.
    reason: Reason
    tops: dict[int, Kind | None]
    pairs: dict[Pair, Callout] = field(default_factory=dict)  # Those that bear it out.
    for_next_round: bool = False
    spare: bool = False  # The player had no claim left to make in this round.


def largest(table: Table, pairs: Iterable[Pair]) -> Pair:
    return min(pairs, key=lambda pair: (-sum(table.ledger[pile(spot)] for spot in pair), pair))


def with_callout(table: Table, claim: Claim) -> Claim:
    """A slap that needs no callout claims the largest pair, which a slip ruled on before it may change."""
    if not claim.pairs:
        return claim
    return replace(claim, slap=replace(claim.slap, callout=claim.pairs[largest(table, claim.pairs)]))


def weigh(table: Table, press: Press) -> Claim:
    """A player's first claim in an open round."""
    timeline, this, at_ns = table.timeline, table.round, press.at_ns
    hiding = {visit.spot for visit in timeline.hands(at_ns) if visit.outcome is None} | timeline.obscured(at_ns)
    if any(visit.outcome is None for visit in timeline.hands(at_ns - QUICKEST_FLIP_NS)):
        timeline.wait(at_ns + HINDSIGHT_NS)
    live = table.live()
    live |= {spot: timeline.read_later(spot) for spot in live if table.is_sure(spot) and live[spot] is None}
    claim = on_cards(table, press, live)
    if uncounted := doubts.uncounted_cards(table, at_ns, largest(table, claim.pairs) if claim.pairs else None):
        claim = on_cards(table, press, {spot: kind for spot, kind in live.items() if spot not in uncounted})
    elif not claim.pairs and (with_stray := on_cards(table, press, live | table.astray(at_ns))).pairs:
        claim = with_stray  # Enough to win on, since the player saw the same card. Never enough for a fine.
    slap, needs_callout = claim.slap, table.setup.player(press.seat).needs_callout
    if _input_lost(table, slap):
        return replace(claim, outcome=Outcome.VOID, reason=Reason.INPUT_LOST)
    early = replace(claim, outcome=Outcome.EARLY, reason=Reason.CARDS_ARRIVING)
    if claim.outcome is Outcome.WIN:
        return (
            replace(early, pairs={}, for_next_round=True)
            if doubts.ahead_of_the_flip(table, at_ns, claim.pairs)
            else claim
        )

    # The camera cannot see under a hand, but a player at the table's edge sometimes can.
    tops = claim.tops | {
        spot: None for spot in hiding if this.is_due(spot) or table.may_flip(spot) or spot in this.carried
    }
    tops |= dict.fromkeys(table.gone_unwon())
    tops |= dict.fromkeys(hiding & timeline.obscured(at_ns - OVERDUE_NS))  # Anything may have been done there.
    tops |= {spot: None for spot, top in table.tops.items() if top.unchecked and not this.is_due(spot)}
    callouts = [slap.callout] if slap.callout else [] if needs_callout else list(Callout)
    if any(possible_pairs(tops, callout) for callout in callouts):
        timeline.wait(at_ns + UNREAD_NS)
        return replace(claim, outcome=Outcome.VOID, reason=Reason.UNREAD_CARD, tops=tops)

    incomplete = this.complete_ns is None or at_ns < this.complete_ns + 2 * GRACE_NS
    if uncounted or doubts.cards_are_coming(table, at_ns):
        return early
    void = replace(claim, outcome=Outcome.VOID, reason=Reason.MISSING_CARD)
    if not incomplete or at_ns - this.began_ns > SAME_FLIP_NS:
        cards = arriving(table, at_ns, at_ns + APPROACH_NS)
        if not all(this.is_due(card.spot) or card.is_long for card in cards):
            return replace(early, for_next_round=True)
        if doubts.round_may_be_unseen(table, at_ns) or any(card.is_long for card in cards):
            return void
        if cards:
            return early
        if slap.at_ns - this.began_ns > SAME_FLIP_NS and doubts.flip_may_have_begun(table, at_ns):
            return void
    if doubts.may_be_complete(table, slap) if incomplete else doubts.may_be_incomplete(table, at_ns):
        return void
    return early if incomplete else claim


def seen_under_the_arm(table: Table, press: Press) -> Visit | None:
    """A due card that an arm hid from the camera until just after this slap, which called the very pair it makes."""
    this = table.round
    if press.seat in this.claimed | table.out or this.closed_ns is not None:
        return None
    for visit in table.timeline.hands(press.at_ns - SLOWEST_FLIP_NS):
        if (
            visit.shown
            and visit.at_ns <= press.at_ns + UNREAD_NS
            and this.is_due(visit.spot)
            and is_new_card(table, visit)
        ):
            claim = on_cards(table, press, table.live() | {visit.spot: visit.shown.kind})
            if claim.pairs and all(visit.spot in pair for pair in claim.pairs) and not doubts.may_be_next(table, visit):
                return visit
    return None


def _input_lost(table: Table, slap: Slap) -> bool:
    """Whether a gap could hide a quicker slap than a valid one, or the callout that would have saved an invalid one."""
    if slap.reaction_ns is not None:
        return table.timeline.lost_between(slap.at_ns - max(slap.reaction_ns, GRACE_NS), slap.at_ns)
    window_ns = table.setup.rules.callout_window_ms * MS
    return table.timeline.lost_between(slap.at_ns - window_ns, slap.at_ns + window_ns)


def on_cards(table: Table, press: Press, tops: dict[int, Kind | None]) -> Claim:
    """A win or a slip, going by these cards alone."""
    player, window_ns = table.setup.player(press.seat), table.setup.rules.callout_window_ms * MS
    landed_ns, began_ns = table.round.landed_ns, table.round.began_ns
    called = table.timeline.callout(press, window_ns, began_ns) if player.needs_callout else None
    callout, callout_ns = (Callout(called.button), called.at_ns) if called else (None, None)
    pairs = {pair: its for pair, its in pairs_on(tops).items() if its is callout or not player.needs_callout}
    seen_ns = min((max(landed_ns.get(spot, began_ns) for spot in pair) for pair in pairs), default=None)
    reaction_ns = None if seen_ns is None else max(0, press.at_ns - seen_ns - GRACE_NS)
    slap = Slap(press.seat, press.at_ns, player.head_start_ms * MS, callout, callout_ns, reaction_ns)
    if pairs:
        return Claim(slap, Outcome.WIN, Reason.MATCH, tops, pairs)
    reason = Reason.NO_CALLOUT if player.needs_callout and not called else Reason.NO_MATCH
    return Claim(slap, Outcome.SLIP, reason, tops)


def jumping_the_flip(table: Table, press: Press) -> Claim | None:
    """A slap with no claim left in this round counts only if the next round's cards are already under the hands."""
    cards = [] if press.seat in table.sitting_out else arriving(table, press.at_ns, press.at_ns)
    if all(table.round.is_due(it.spot) or it.is_long or it.hidden_ns > press.at_ns + APPROACH_NS for it in cards):
        return None
    slap = Slap(press.seat, press.at_ns, table.setup.player(press.seat).head_start_ms * MS, None, None, None)
    return Claim(slap, Outcome.EARLY, Reason.CARDS_ARRIVING, {}, for_next_round=True, spare=True)
