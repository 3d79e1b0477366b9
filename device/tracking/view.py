"""What the players could see at one instant of a round, and how much of that the camera can vouch for."""

from dataclasses import dataclass, field

from device.core.events import Kind
from device.tracking.piles import Fact, Visit
from device.tracking.rounds import Round, Rounds
from device.tracking.timing import (
    APPROACH_NS,
    GRACE_NS,
    IN_STEP_NS,
    OVERDUE_NS,
    PATIENCE_NS,
    REACTION_NS,
    SAME_FLIP_NS,
    SLOW_REACTION_NS,
    TOGETHER_NS,
)


@dataclass
class View:
    round: Round
    live: dict[int, Visit] = field(default_factory=dict)  # By spot. A card here may still be unread.
    perhaps: dict[int, frozenset[Kind]] = field(default_factory=dict)  # What else may have been live on each spot.
    awaited: set[int] = field(default_factory=set)  # Spots of which the camera may yet say more.
    missing: set[int] = field(default_factory=set)  # Spots whose card is due, with no sign of it so far.
    incomplete: bool = False  # A due card certainly came later.
    may_be_incomplete: bool = False

    @property
    def tops(self) -> dict[int, Kind | None]:
        return {spot: visit.kind for spot, visit in sorted(self.live.items())}

    @property
    def possible(self) -> dict[int, frozenset[Kind]]:
        """Every kind that may have been live on each spot."""
        return {spot: visit.might_be for spot, visit in self.live.items()} | self.perhaps

    def doubt(self, spot: int, kinds: frozenset[Kind]) -> None:
        self.perhaps[spot] = kinds | self.possible.get(spot, frozenset())


def view_at(rounds: Rounds, this: Round, at_ns: int) -> View:
    """Uses all that has been reported since, so a view can become surer while a claim waits."""
    view, by_ns = View(this), at_ns + GRACE_NS
    landed = {spot for spot, flip in this.flips.items() if flip.at_ns <= by_ns}
    for spot, seat in rounds.seat_at.items():
        own = rounds.spots_of[seat]
        if spot in landed:
            _look_at_flip(rounds, view, spot, at_ns)
        elif spot in this.flips or sum(its in landed for its in own) < this.due[seat]:
            _look_for_card(rounds, view, spot, at_ns)
        else:
            _look_at_old_top(rounds, view, spot, at_ns)
    _look_at_stray(rounds, view, at_ns)
    if this.flips and at_ns >= _overdue_ns(this):
        # A hand that brings an overdue card may be bringing the next round's.
        late = (spot for spot in rounds.seat_at.keys() - landed if spot in this.flips or rounds.is_due(this, spot))
        view.incomplete = False
        view.may_be_incomplete = any(rounds.tracker.piles[spot].has_hand(at_ns, at_ns + APPROACH_NS) for spot in late)
    # Overdue cards from two players are more likely the next round's, whose other cards may be on their way.
    overdue = {rounds.seat_at[spot] for spot in landed if this.flips[spot].at_ns - this.began_ns > OVERDUE_NS}
    view.may_be_incomplete |= len(overdue) > 1
    view.awaited |= {spot for spot, top in view.live.items() if top.kind is None}
    return view


def may_be_unseen(view: View, at_ns: int) -> bool:
    """Whether a slap at this time could be in answer to a card that the camera missed altogether."""
    return any(REACTION_NS <= at_ns - flip.at_ns <= SLOW_REACTION_NS for flip in view.round.flips.values())


def _overdue_ns(this: Round) -> int:
    proved_ns = [flip.at_ns for flip in this.flips.values() if flip.fact is Fact.CARD and not flip.read_late]
    return min(proved_ns, default=this.began_ns) + OVERDUE_NS + 2 * GRACE_NS


def _look_at_flip(rounds: Rounds, view: View, spot: int, at_ns: int) -> None:
    this, flip = view.round, view.round.flips[spot]
    top = rounds.tracker.piles[spot].top_at(at_ns + GRACE_NS)
    view.incomplete |= at_ns < flip.at_ns + GRACE_NS and flip.earliest_ns >= at_ns - GRACE_NS
    view.may_be_incomplete |= at_ns < flip.at_ns + GRACE_NS
    latest_ns = max(other.at_ns for other in this.flips.values())
    if flip.fact is Fact.SHIFTED and latest_ns - flip.at_ns > IN_STEP_NS:
        # So soon after its last card, a finger may have straightened the pile, with the real card still to come.
        view.may_be_incomplete |= rounds.tracker.piles[spot].visits_after(flip.at_ns - SAME_FLIP_NS)[0] is not flip
    only_tidied = this.after_upset and latest_ns - flip.at_ns > TOGETHER_NS
    from_under_an_arm = flip.hand_ns < this.began_ns - TOGETHER_NS
    from_last_round = from_under_an_arm and spot in this.unseen_before
    if top is None:  # Picked up, unless the camera is mistaken.
        view.doubt(spot, flip.might_be)
    elif from_under_an_arm and rounds.tracker.piles[spot].hand_at(at_ns) is not None:
        # That hand may have this round's card, and the arm have hidden the last round's.
        view.doubt(spot, rounds.tracker.any_kind)
        view.awaited.add(spot)
        view.may_be_incomplete = True
    elif only_tidied or from_last_round:
        view.doubt(spot, top.might_be)
        view.may_be_incomplete = True
    else:
        view.live[spot] = top
    if top is None or top.kind is None:
        _look_ahead(rounds, view, spot, at_ns)


def _look_for_card(rounds: Rounds, view: View, spot: int, at_ns: int) -> None:
    """A card was due, and is not known to have landed by then."""
    this, seat, pile = view.round, rounds.seat_at[spot], rounds.tracker.piles[spot]
    flip, unproved, top = this.flips.get(spot), this.unproved.get(spot), pile.top_at(at_ns + GRACE_NS)
    view.may_be_incomplete = True
    if flip and _earliest_ns(rounds, this, flip) > at_ns + GRACE_NS:
        view.incomplete = True
    elif flip:
        view.doubt(spot, flip.might_be)
        if not flip.kind:
            view.awaited.add(spot)
    elif unproved and unproved.earliest_ns <= at_ns + GRACE_NS:
        view.doubt(spot, unproved.might_be)
        view.awaited.add(spot)
    elif pile.hand_at(at_ns + GRACE_NS) is not None:
        view.doubt(spot, rounds.tracker.any_kind)
        view.awaited.add(spot)
    elif not rounds.is_due(this, spot):  # Their one card went on their other spot, perhaps by then.
        if top and any(this.flips[its].earliest_ns <= at_ns for its in rounds.spots_of[seat] if its in this.flips):
            view.doubt(spot, top.might_be)
    else:
        view.missing.add(spot)
        view.awaited.add(spot)
    if top and not flip and rounds.is_due(this, spot) and rounds.counts.may_have_none(seat):
        view.doubt(spot, top.might_be)


def _earliest_ns(rounds: Rounds, this: Round, flip: Visit) -> int:
    """When a player may first have seen it. Of two visits that left the same face, either may have been the flip."""
    if flip.fact is not Fact.SHIFTED:
        return flip.earliest_ns
    visits = rounds.tracker.piles[flip.spot].visits_after(this.began_ns - TOGETHER_NS)
    return min(visit.earliest_ns for visit in (flip, *visits) if visit.fact is Fact.SHIFTED)


def _look_at_old_top(rounds: Rounds, view: View, spot: int, at_ns: int) -> None:
    """No card was due, so the pile's old top is live."""
    this, seat, pile = view.round, rounds.seat_at[spot], rounds.tracker.piles[spot]
    top, hand_ns = pile.top_at(at_ns + GRACE_NS), pile.hand_at(at_ns + GRACE_NS)
    may_flip = rounds.is_open(this, spot)
    if hand_ns is not None and (may_flip or hand_ns < this.began_ns - TOGETHER_NS):
        view.doubt(spot, rounds.tracker.any_kind)
        view.awaited.add(spot)
        view.may_be_incomplete |= may_flip
        return
    if top:
        view.live[spot] = top
    if rounds.unchecked.get(spot):
        view.doubt(spot, rounds.tracker.any_kind)
    if may_flip and (rounds.counts.margins[seat] or spot in this.unproved):
        view.may_be_incomplete = True
        view.awaited.add(spot)


def _look_ahead(rounds: Rounds, view: View, spot: int, at_ns: int) -> None:
    """A hand may already have been turning the card over, or putting the pile back."""
    if rounds.tracker.piles[spot].hand_at(at_ns) is not None:
        view.doubt(spot, rounds.tracker.any_kind)


def _look_at_stray(rounds: Rounds, view: View, at_ns: int) -> None:
    """Players can see a card that has missed its pile. It stands for the one due card that has not come."""
    this, stray = view.round, rounds.tracker.stray
    if stray is None or not this.began_ns - TOGETHER_NS <= stray.since_ns <= at_ns + 3 * GRACE_NS:
        return
    waiting = [spot for spot in rounds.seat_at if spot not in view.live or rounds.is_open(this, spot)]
    due = [spot for spot in waiting if spot in this.flips or rounds.is_due(this, spot)]
    unproved = [spot for spot, flip in this.flips.items() if flip.fact is Fact.SHIFTED]
    kinds = frozenset([stray.kind]) if stray.kind else rounds.tracker.any_kind
    if stray.kind and len(due) == 1 and stray.since_ns <= at_ns:
        view.live[due[0]] = Visit(due[0], Fact.CARD, stray.since_ns, stray.since_ns, stray.since_ns, kinds)
    for spot in due or [spot for spot in waiting if rounds.is_open(this, spot)] or unproved:
        view.doubt(spot, kinds)
        view.missing.discard(spot)
        view.incomplete, view.may_be_incomplete = False, True


def next_flip_known_ns(rounds: Rounds, this: Round, at_ns: int) -> int:
    """How long to wait before it is known whether the hands that had come by this time brought another round."""
    if this is not rounds.current:
        return 0
    known_ns = [0]
    for spot, hand_ns in rounds.tracker.hidden_by(at_ns).items():
        flip = this.flips.get(spot)
        too_soon = flip and flip.fact is Fact.CARD and hand_ns - flip.at_ns < TOGETHER_NS
        if not too_soon and not rounds.is_open(this, spot):
            known_ns.append(min(at_ns, hand_ns + TOGETHER_NS) + PATIENCE_NS)
    for visit in _stirred(rounds, this, at_ns):
        known_ns.append(visit.at_ns + SAME_FLIP_NS)
        known_ns += [at_ns + PATIENCE_NS for _ in rounds.tracker.hidden_by(visit.at_ns + SAME_FLIP_NS)]
    return max(known_ns)


def next_flip_may_have_begun(rounds: Rounds, this: Round, at_ns: int) -> bool:
    """Whether half the players have just been at their piles or are hiding them, or a card may be its first."""
    expected, stray = set(rounds.expected() if this.expected is None else this.expected), rounds.tracker.stray
    last_ns = max((flip.at_ns for flip in this.flips.values()), default=0)
    if stray and max(last_ns + TOGETHER_NS, at_ns - OVERDUE_NS) < stray.since_ns <= at_ns:
        return True
    for card in this.flips.values():  # An arm may have hidden this round's card, and left the next round's.
        was_hidden = rounds.tracker.piles[card.spot].hand_at(this.began_ns + TOGETHER_NS) is not None
        if was_hidden and card.at_ns - this.began_ns > SAME_FLIP_NS and card.hand_ns <= at_ns:
            return True
    stirred = {rounds.seat_at[visit.spot] for visit in _stirred(rounds, this, at_ns)}
    for spot in rounds.tracker.hidden_by(at_ns):
        if (flip := this.flips.get(spot)) and at_ns - flip.at_ns > SAME_FLIP_NS:
            stirred.add(rounds.seat_at[spot])
    return bool(expected) and 2 * len(stirred & expected) >= len(expected)


def all_at_their_piles(rounds: Rounds, at_ns: int) -> bool:
    """Whether everyone who should flip next had just shifted a pile or is still hiding one, and somebody is."""
    hidden = {rounds.seat_at[spot] for spot in rounds.tracker.hidden_by(at_ns)}
    stirred = {rounds.seat_at[visit.spot] for visit in _stirred(rounds, rounds.current, at_ns)}
    return bool(hidden) and (hidden | stirred).issuperset(rounds.expected())


def _stirred(rounds: Rounds, this: Round, at_ns: int) -> list[Visit]:
    """Leaves out piles that a finger shifted while a late card was being laid."""
    late_ns = [flip.at_ns for flip in this.flips.values()]
    return [
        visit
        for visit in rounds.stirrings(this)
        if at_ns - OVERDUE_NS <= visit.at_ns and visit.hand_ns <= at_ns and visit not in rounds.tucks
        if all(abs(visit.at_ns - flip_ns) > TOGETHER_NS for flip_ns in late_ns)
    ]
