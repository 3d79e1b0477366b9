"""Whether the round is as the referee has counted it. Counts drift, and a flip can go unseen.

Nothing here changes the table.
"""

from collections.abc import Collection

from device.core.events import Button
from device.core.rulings import Slap
from device.games.go_bananas.cards import Pair, pairs_on, possible_pairs
from device.games.go_bananas.flips import changed_the_pile, is_new_card
from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import Visit
from device.games.go_bananas.timing import (
    APPROACH_NS,
    QUICKEST_FLIP_NS,
    SAME_FLIP_NS,
    SLOWEST_FLIP_NS,
    TOGETHER_NS,
    UNREAD_NS,
)


def uncounted_cards(table: Table, slap_ns: int, pair: Pair | None) -> set[int]:
    """The spots that got a card soon after this slap, though none was due. Their old tops were not live."""
    spots = {spot for spot in table.setup.spots if table.may_flip(spot)}
    if not spots or (pair and spots.isdisjoint(pair)):
        return set()
    # A win is seldom kept waiting for long, since most players who are counted out really are.
    prompt = pair and table.maybe_in.isdisjoint(map(table.setup.seat_at, spots))
    by_ns = max(slap_ns, table.round.began_ns + TOGETHER_NS) if prompt else slap_ns + UNREAD_NS
    if not (coming := _coming(table, spots, by_ns) - _only_squared(table, by_ns)):
        hand_there = any(it.spot in spots and it.outcome is None for it in table.timeline.hands(by_ns))
        table.timeline.wait(slap_ns + UNREAD_NS if hand_there else by_ns)
    return coming


def ahead_of_the_flip(table: Table, slap_ns: int, pairs: Collection[Pair]) -> bool:
    """Whether every pair needs a card that seemed late for this round, but was the first of the next."""
    opening = [
        it for it in table.timeline.hands(slap_ns) if it.spot in table.round.landed_ns and is_new_card(table, it)
    ]
    ahead = {spot for visit in opening for spot in table.carried_over(visit)}
    return not any(ahead.isdisjoint(pair) for pair in pairs)


def round_may_be_unseen(table: Table, slap_ns: int) -> bool:
    """Whether a whole flip may have passed: each player's pile has been shifted, or hidden, and some for long."""
    visits = [it for it in table.timeline.hands(slap_ns + APPROACH_NS) if it.outcome is None or it.is_long]
    shifted = [it for it in (*table.stirred.values(), *table.timeline.hands(slap_ns + APPROACH_NS)) if it.moved]
    seats = {table.setup.seat_at(it.spot) for it in visits + shifted}
    return bool(visits) and seats >= set(table.holding_cards())


def flip_may_have_begun(table: Table, slap_ns: int) -> bool:
    """Whether the next round may be one card short of proof: that card late, unseen or astray, and the rest repeats."""
    since_ns = max(table.round.began_ns + TOGETHER_NS, slap_ns - 2 * SAME_FLIP_NS)
    shifted = [it for it in table.stirred.values() if it.moved and not it.tuck and it.at_ns >= since_ns]
    hidden = [it for it in table.timeline.hands(slap_ns) if it.outcome is None or it.is_long or it.moved]
    seats = {table.setup.seat_at(it.spot) for it in shifted + hidden}.intersection(table.holding_cards())
    return bool(seats) and len(seats) >= len(table.holding_cards()) - 1


def cards_are_coming(table: Table, slap_ns: int) -> bool:
    """Whether a due card plainly landed after this slap."""
    this = table.round
    due = {spot for spot in table.setup.spots if this.is_due(spot)} - table.timeline.obscured(slap_ns)
    return not this.overdue and not table.stray() and bool(_coming(table, due, slap_ns + TOGETHER_NS))


def may_be_complete(table: Table, claim: Slap) -> bool:
    """For a round that is short of cards: whether each may have been flipped unseen, or may not exist."""
    this, timeline, slap_ns = table.round, table.timeline, claim.at_ns
    due = {spot for spot in table.setup.spots if this.is_due(spot)}
    if not due or slap_ns < max(this.landed_ns.values(), default=0) + QUICKEST_FLIP_NS:
        return False
    unseen = this.perhaps | timeline.obscured(slap_ns)
    plain = {spot for spot in due - unseen if not table.may_have_none(table.setup.seat_at(spot))}
    if not table.stray() and _coming(table, due - unseen, slap_ns + UNREAD_NS):
        return False
    timeline.wait(slap_ns + SLOWEST_FLIP_NS)  # For a stray card to be reported, or somebody else to slap.
    if plain and not table.stray() and not _seconded(table, claim, due):
        return False
    timeline.wait(slap_ns + UNREAD_NS)
    return True


def _seconded(table: Table, claim: Slap, due: set[int]) -> bool:
    """Whether two players see a pair that only a card the camera missed could make. A stale top fools them both."""
    showing = {spot: top.kind for spot, top in table.tops.items() if not top.bare}
    return (
        claim.callout is not None
        and claim.callout not in pairs_on(showing).values()
        and bool(possible_pairs(showing | dict.fromkeys(due), claim.callout))
        and table.timeline.called_by_another(claim.seat, Button(claim.callout), claim.at_ns, SLOWEST_FLIP_NS)
    )


def may_be_incomplete(table: Table, slap_ns: int) -> bool:
    """For a round that counts as complete: whether a fine could rest on a card that is not as it is thought."""
    this, setup = table.round, table.setup
    due = {spot for spot in setup.spots if this.is_due(spot)}
    unseen = due & (this.perhaps | table.timeline.obscured(slap_ns))
    # Somebody who goes on slapping after being counted out may well have a card.
    suspects = table.maybe_in | this.just_out.intersection(table.timeline.slappers(this.began_ns))
    unsure = any(table.may_flip(spot) for seat in suspects for spot in setup.spots_of(seat))
    false_start = this.untidy and sum(at_ns - this.began_ns <= TOGETHER_NS for at_ns in this.landed_ns.values()) == 1
    nearly_out = any(table.may_have_none(setup.seat_at(spot)) for spot in due)
    return bool(unsure or unseen or this.doubtful or false_start or nearly_out or table.stray())


def may_be_next(table: Table, card: Visit) -> bool:
    """Whether a card still to be ruled on came with the next round's, or after them."""
    landed = [it for it in table.timeline.visits if it.spot in table.round.landed_ns and is_new_card(table, it)]
    return any(it.at_ns - card.at_ns <= TOGETHER_NS for it in landed)


def _only_squared(table: Table, by_ns: int) -> set[int]:
    """The spots of players just counted out where hands came long after the flip, and left the same face."""
    this, hands = table.round, table.timeline.hands(by_ns)
    cards = {it.spot for it in hands if is_new_card(table, it) or it.hidden_ns - this.began_ns <= SAME_FLIP_NS}
    return {spot for seat in this.just_out - table.maybe_in for spot in table.setup.spots_of(seat)} - cards


def _coming(table: Table, spots: set[int], by_ns: int) -> set[int]:
    """Those of these spots where a card is seen to land, unless it is with the next round's cards."""
    cards = [it for it in table.timeline.hands(by_ns) if it.spot in spots and changed_the_pile(table, it)]
    return {card.spot for card in cards if not may_be_next(table, card)}
