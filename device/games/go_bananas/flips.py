"""Whether a hand's visit to a pile was a flip. Nothing here changes the table."""

from collections.abc import Iterable
from enum import Enum, auto

from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import Visit
from device.games.go_bananas.timing import IN_STEP_NS, SAME_FLIP_NS, TOGETHER_NS, UNREAD_NS


class Meaning(Enum):
    OPENS = auto()  # The first card of a round.
    JOINS = auto()
    PRESUMED = auto()  # The same face, at the time of a flip.
    REPLACES = auto()  # The real card, just after one was presumed.
    PERHAPS = auto()  # The same face where a card is due, but too late to tell.
    NOTHING = auto()


def meaning_of(table: Table, visit: Visit) -> Meaning:
    this, spot = table.round, visit.spot
    if visit.opens:
        return Meaning.OPENS
    if not is_new_card(table, visit):
        if this.is_due(spot):
            return _same_face_where_due(table, visit)
        if table.may_flip(spot) and belies_the_count(table, visit, this.began_ns):
            return Meaning.PRESUMED
        return Meaning.OPENS if _all_repeat(table, [*table.stirred.values(), visit], visit) else Meaning.NOTHING
    if this.is_due(spot) or (spot in this.carried and visit.at_ns - this.began_ns <= TOGETHER_NS):
        return Meaning.JOINS
    if spot in this.presumed and visit.at_ns - max(this.landed_ns[spot], this.began_ns) <= TOGETHER_NS:
        return Meaning.REPLACES
    if spot in this.presumed & this.doubtful and _comes_alone(table, visit):
        return Meaning.REPLACES
    gap_ns = this.since_other_flip(spot, visit.at_ns)
    unsure = table.setup.seat_at(spot) in table.maybe_in | this.just_out
    expected = unsure or (gap_ns is not None and gap_ns <= SAME_FLIP_NS)
    return Meaning.JOINS if expected and spot not in this.landed_ns else Meaning.OPENS


def is_new_card(table: Table, visit: Visit) -> bool:
    """Whether the picture alone proves it."""
    shown, top = visit.shown, table.tops[visit.spot]
    if shown is None:
        return False
    if top.bare:
        put_back = table.is_lifted(visit.spot) and shown.face == top.face
        return not (put_back or top.tuck_owed)
    return shown.kind is not None and top.face is not None and shown.face != top.face


def is_like_a_flip(table: Table, visit: Visit, lead_ns: int) -> bool:
    """Whether it shifted the pile, was not expected as a penalty, and led the round by no more than this."""
    return visit.moved and not visit.tuck and visit.at_ns >= table.round.began_ns - lead_ns


def changed_the_pile(table: Table, visit: Visit) -> bool:
    """After a bump the camera cannot say what has moved, but it can still tell a new face."""
    return visit.moved or is_new_card(table, visit)


def belies_the_count(table: Table, visit: Visit, flip_ns: int) -> bool:
    """Whether someone whose count is suspect shifted their pile just as the others flipped."""
    suspect = table.setup.seat_at(visit.spot) in table.maybe_in | table.miscounted
    return suspect and visit.moved and not visit.tuck and abs(visit.at_ns - flip_ns) <= IN_STEP_NS


def _comes_alone(table: Table, card: Visit) -> bool:
    """Whether no other hand is at the piles with it, as there would be if it began a round."""
    by_ns = card.at_ns + IN_STEP_NS
    before = [it for it in table.stirred.values() if it.moved and card.at_ns - it.at_ns <= IN_STEP_NS]
    if any(it.spot != card.spot for it in before + table.timeline.hands(by_ns)):
        return False
    table.timeline.wait(by_ns)
    return True


def _same_face_where_due(table: Table, visit: Visit) -> Meaning:
    this, shown = table.round, visit.shown
    gap_ns = this.since_other_flip(visit.spot, visit.at_ns)
    if shown and shown.kind is None and shown.moved:
        return Meaning.PRESUMED
    if gap_ns is None or gap_ns > SAME_FLIP_NS:
        return Meaning.PERHAPS if visit.moved else Meaning.NOTHING
    if not visit.moved and gap_ns > IN_STEP_NS:
        return Meaning.NOTHING  # An arm on its way elsewhere.
    if is_like_a_flip(table, visit, IN_STEP_NS):
        return Meaning.PRESUMED
    seat = table.setup.seat_at(visit.spot)
    open_spots = [spot for spot in table.setup.spots_of(seat) if this.is_due(spot)]
    rivals = open_spots if len(open_spots) > this.owed[seat] else [visit.spot]
    tidying = _likelier_flip_follows(table, visit, rivals, this.began_ns, SAME_FLIP_NS)
    return Meaning.NOTHING if tidying else Meaning.PRESUMED


def _likelier_flip_follows(table: Table, visit: Visit, rivals: list[int], flip_ns: int, patience_ns: int) -> bool:
    """Whether one of the rival spots gets a card soon after the flip, which shows that this visit was only tidying."""
    by_ns = flip_ns + patience_ns
    later = [other for other in table.timeline.hands(by_ns) if other is not visit and other.spot in rivals]
    if any(other.moved and (other.at_ns <= flip_ns + TOGETHER_NS or is_new_card(table, other)) for other in later):
        return True
    table.timeline.wait(by_ns + UNREAD_NS if any(other.outcome is None for other in later) else by_ns)
    return False


def _all_repeat(table: Table, visits: Iterable[Visit], latest: Visit) -> bool:
    """Whether hands have just shifted a pile for every card that the next round is due."""
    if not latest.moved or latest.at_ns - table.round.began_ns < TOGETHER_NS:
        return False
    if table.tops[latest.spot].tuck_owed and latest not in table.stirred.values():
        return False
    spots = {v.spot for v in visits if v.moved and not v.tuck and abs(latest.at_ns - v.at_ns) <= TOGETHER_NS}
    seats, draw_cards = table.holding_cards(), table.ledger.draw_cards
    return (
        len(seats) > 1
        and table.setup.seat_at(latest.spot) in seats
        and all(
            len(spots.intersection(own)) >= min(len(own), draw_cards[seat - 1])
            for seat in seats
            for own in [table.setup.spots_of(seat)]
        )
    )


def unnoticed_opening(table: Table, slap_ns: int) -> Visit | None:
    """The visit that began a round before this slap, if the flip so far has only repeated faces."""
    timeline = table.timeline
    done = [
        visit
        for visit in table.stirred.values()
        if visit.moved
        and not visit.tuck
        and table.round.began_ns + TOGETHER_NS <= visit.at_ns
        and slap_ns - visit.at_ns <= SAME_FLIP_NS
        and table.setup.seat_at(visit.spot) in table.holding_cards()
    ]
    for visit in sorted(done, key=lambda visit: visit.at_ns):
        by_ns = visit.at_ns + SAME_FLIP_NS
        soon = [other for other in timeline.hands(by_ns) if other.moved and other.at_ns <= by_ns]
        cards = [other for other in soon if is_new_card(table, other) or _all_repeat(table, done + soon, other)]
        # A late card belongs to the round in progress, and so says nothing of the next.
        flip_ns = min((card.at_ns for card in cards if not table.round.is_due(card.spot)), default=None)
        if flip_ns is None:
            timeline.wait(by_ns)
            continue
        seat = table.setup.seat_at(visit.spot)
        own = table.setup.spots_of(seat)
        rivals = own if len(own) > table.ledger.draw_cards[seat - 1] else [visit.spot]
        patience_ns = IN_STEP_NS if flip_ns - visit.at_ns <= IN_STEP_NS else SAME_FLIP_NS
        if not _likelier_flip_follows(table, visit, rivals, flip_ns, patience_ns):
            return visit
    return None


def arriving(table: Table, slap_ns: int, by_ns: int) -> list[Visit]:
    """The cards of a flip that hands had begun by `by_ns`, if they had."""
    timeline = table.timeline
    done = [visit for visit in table.stirred.values() if slap_ns - visit.at_ns <= TOGETHER_NS and not visit.tuck]
    hands = [visit for visit in done + timeline.hands(by_ns) if visit.outcome is None or changed_the_pile(table, visit)]
    soon = done + timeline.hands(slap_ns + TOGETHER_NS)
    if any(visit.outcome for visit in hands):
        new = [visit for visit in soon if is_new_card(table, visit)]
        if cards := new or [visit for visit in soon if _all_repeat(table, soon, visit)]:
            return cards
    timeline.wait(slap_ns + UNREAD_NS if hands else by_ns)
    return []
