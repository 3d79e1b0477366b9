"""What a slap earns, going by the cards that could be read at that instant. Nothing here changes the table."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from device.core.events import Callout, Kind
from device.core.ledger import pile
from device.core.rulings import Outcome, Reason, Slap
from device.core.time import MS
from device.games.go_bananas.cards import Pair, certain_pairs, pairs_on, possible_pairs
from device.games.slaps import Entry, Slaps
from device.games.table import Table
from device.tracking.rounds import Round, Rounds
from device.tracking.timing import APPROACH_NS, GRACE_NS, IN_HAND_NS, IN_STEP_NS, PATIENCE_NS, REPORT_NS, TOGETHER_NS
from device.tracking.view import (
    View,
    all_at_their_piles,
    may_be_unseen,
    next_flip_known_ns,
    next_flip_may_have_begun,
    view_at,
)


@dataclass(frozen=True)
class Claim:
    slap: Slap
    round: int
    outcome: Outcome  # What it earns if nobody was quicker.
    reason: Reason
    tops: dict[int, Kind | None] = field(default_factory=dict)
    pairs: dict[Pair, Callout] = field(default_factory=dict)  # Those that bear it out,
    fitting: dict[Pair, Callout] = field(default_factory=dict)  # and those that might.
    right_callout: Callout | None = None


class Judge:
    def __init__(self, table: Table, rounds: Rounds, slaps: Slaps) -> None:
        self._table, self._rounds, self._slaps = table, rounds, slaps

    def round_of(self, slap: Slap) -> Round:
        """Waits until it is known whether the hands that were at the piles had begun another."""
        this, _ = self._rounds.at(slap.at_ns)
        self._table.wait(min(next_flip_known_ns(self._rounds, this, slap.at_ns - IN_HAND_NS), slap.at_ns + PATIENCE_NS))
        return this

    def weigh(self, entry: Entry, this: Round) -> Claim:
        """A player's one claim in an open round."""
        view = view_at(self._rounds, this, entry.slap.at_ns)
        claim = self._on_cards(entry, view, view.tops)
        if self.input_was_lost(claim.slap):
            return replace(claim, outcome=Outcome.VOID, reason=Reason.INPUT_LOST, pairs={})
        if claim.pairs:
            self._wait_for_a_better_pair(claim, view)
            return claim
        if void := self._may_be_right(claim, view):
            return void
        if not view.incomplete and (early := self.jumping_the_flip(claim.slap, this)):
            return early
        return self._early_or_slip(claim, view)

    def runner_up(self, entry: Entry, this: Round, tops_at_the_win: dict[int, Kind | None]) -> Claim:
        view = view_at(self._rounds, this, entry.slap.at_ns)
        claim = self._on_cards(entry, view, tops_at_the_win | view.tops)
        if not claim.pairs and view.awaited - view.missing:
            self._table.wait(entry.slap.at_ns + REPORT_NS)
        return claim

    def jumping_the_flip(self, slap: Slap, this: Round) -> Claim | None:
        """An early slap in the next round, if hands were bringing its cards. Void, if they may have been showing."""
        table, rounds, by_ns = self._table, self._rounds, slap.at_ns + APPROACH_NS
        _, following = rounds.at(slap.at_ns)
        if following is None:
            if slap.at_ns - this.began_ns > TOGETHER_NS or not this.number:
                table.wait(by_ns)
                table.wait(min(next_flip_known_ns(rounds, this, by_ns), slap.at_ns + PATIENCE_NS))
            return None
        # An arm that has lain on a pile since long before says nothing of when the flip began.
        hands_ns = [max(flip.hand_ns, flip.at_ns - TOGETHER_NS) for flip in following.flips.values()]
        if min(hands_ns, default=following.began_ns) > by_ns:
            if any(rounds.is_open(following, spot) for spot in table.tracker.hidden_by(by_ns)):
                table.wait(slap.at_ns + PATIENCE_NS)  # That hand may have brought the first card.
            return None
        early = Claim(slap, following.number, Outcome.EARLY, Reason.CARDS_ARRIVING)
        view = view_at(rounds, following, slap.at_ns)
        showing = any(flip.earliest_ns <= slap.at_ns for flip in following.flips.values())
        if showing and (not view.incomplete or (slap.callout and possible_pairs(view.possible, slap.callout))):
            return self._void(early, view, Reason.UNREAD_CARD)
        return early

    def in_a_round_unseen(self, entry: Entry, this: Round) -> Claim | None:
        """Void, if a slap long after a round was over may be for another that the camera could not see."""
        at_ns = entry.slap.at_ns
        if self._table.tracker.lost_input(at_ns, at_ns, at_ns):
            return Claim(self.with_callout(entry, this), this.number, Outcome.VOID, Reason.INPUT_LOST)
        if this is self._rounds.current and all_at_their_piles(self._rounds, at_ns):
            self._table.wait(at_ns + PATIENCE_NS)
            return Claim(self.with_callout(entry, this), this.number, Outcome.VOID, Reason.UNREAD_CARD)
        return None

    def input_was_lost(self, slap: Slap) -> bool:
        """A gap could hide a quicker slap than a right one, or the callout that would have saved a wrong one."""
        if slap.reaction_ns is not None:
            return self._table.tracker.lost_input(slap.at_ns, slap.at_ns - max(slap.reaction_ns, GRACE_NS), slap.at_ns)
        window_ns = self._table.setup.rules.callout_window_ms * MS
        return self._table.tracker.lost_input(slap.at_ns, slap.at_ns - window_ns, slap.at_ns + window_ns)

    def with_callout(self, entry: Entry, this: Round) -> Slap:
        needed = self._table.setup.player(entry.slap.seat).needs_callout
        if press := self._slaps.callout(entry, this.began_ns) if needed else None:
            return replace(entry.slap, callout=Callout(press.button), callout_ns=press.at_ns)
        return entry.slap

    def largest(self, pairs: Iterable[Pair], coming: Container[int] = ()) -> Pair:
        """The `coming` spots each have a card more than has been counted."""
        return min(pairs, key=lambda pair: (-self.cards_in(pair, coming), pair))

    def cards_in(self, pair: Pair, coming: Container[int]) -> int:
        return sum(self._table.counts[pile(spot)] + (spot in coming) for spot in pair)

    def _callouts(self, slap: Slap) -> list[Callout]:
        """What a slap claims: its callout or, for a player who needs none, any."""
        if not self._table.setup.player(slap.seat).needs_callout:
            return list(Callout)
        return [slap.callout] if slap.callout else []

    def _on_cards(self, entry: Entry, view: View, tops: dict[int, Kind | None]) -> Claim:
        """A win or a slip, going by these cards alone."""
        this = view.round
        slap, showing = self.with_callout(entry, this), pairs_on(tops)
        if None in tops.values():
            showing |= certain_pairs({spot: top.might_be for spot, top in view.live.items()})
        callouts = self._callouts(slap)
        pairs = {pair: callout for pair, callout in showing.items() if callout in callouts}
        fitting = {pair: callout for callout in callouts for pair in possible_pairs(view.possible, callout)} | pairs
        if not pairs:
            reason, right = Reason.NO_MATCH if callouts else Reason.NO_CALLOUT, showing and self.largest(showing)
            return Claim(slap, this.number, Outcome.SLIP, reason, tops, {}, fitting, showing[right] if right else None)
        landed_ns = {spot: flip.at_ns for spot, flip in this.flips.items()}
        seen_ns = min(max(landed_ns.get(spot, this.began_ns) for spot in pair) for pair in pairs)
        slap = replace(slap, callout=pairs[self.largest(pairs)], reaction_ns=max(0, slap.at_ns - seen_ns))
        return Claim(slap, this.number, Outcome.WIN, Reason.MATCH, tops, pairs, fitting)

    def _wait_for_a_better_pair(self, claim: Claim, view: View) -> None:
        """A right claim waits only for a card that could change which piles it wins, or cover one of them."""
        table, rounds, this, at_ns = self._table, self._rounds, view.round, claim.slap.at_ns
        best, hidden = self.largest(claim.pairs), table.tracker.hidden_by(at_ns + GRACE_NS)
        for spot in best:
            if rounds.is_open(this, spot):  # Its owner is counted as out, but may have a card after all.
                lag_ns = TOGETHER_NS if claim.slap.callout is Callout.SPLAT else IN_STEP_NS  # Splat costs cards.
                table.wait(at_ns + PATIENCE_NS if spot in view.awaited else this.began_ns + lag_ns)
                if table.tracker.piles[spot].hidden_ns is not None:
                    table.wait(at_ns + PATIENCE_NS)

        under_hands = hidden.keys() & view.awaited
        rivals = [pair for pair in claim.fitting if pair not in claim.pairs and not under_hands.isdisjoint(pair)]
        takes_all = under_hands and claim.slap.callout is Callout.GATOR and table.setup.rules.gator_takes_all
        if takes_all or self.largest([best, *rivals], under_hands - view.live.keys()) != best:
            table.wait(at_ns + REPORT_NS)

    def _may_be_right(self, claim: Claim, view: View) -> Claim | None:
        """Void, if some card that may have been live would bear the claim out."""
        if claim.fitting:
            unread = any(spot in view.live and not view.tops[spot] for pair in claim.fitting for spot in pair)
            hidden = self._table.tracker.hidden_by(claim.slap.at_ns + GRACE_NS).keys() & view.awaited
            return self._void(claim, view, Reason.UNREAD_CARD if unread or hidden else Reason.MISSING_CARD)
        return self._may_have_seen_more(claim, view)

    def _may_have_seen_more(self, claim: Claim, view: View) -> Claim | None:
        """Void, if the player may have seen a card that the camera missed altogether."""
        slap, tracker = claim.slap, self._table.tracker

        def right_with(cards: dict[int, frozenset[Kind]]) -> bool:
            return any(possible_pairs(view.possible | cards, callout) for callout in self._callouts(slap))

        if view.missing:
            self._table.wait(slap.at_ns + PATIENCE_NS)
            tops = {spot: tracker.piles[spot].top_at(slap.at_ns) for spot in view.missing}
            took_old_for_new = right_with({spot: top.might_be for spot, top in tops.items() if top})
            possible = may_be_unseen(view, slap.at_ns) and right_with(dict.fromkeys(view.missing, tracker.any_kind))
            if possible and not (took_old_for_new and view.may_be_incomplete and not self._slaps.seconded(slap)):
                return self._void(claim, view, Reason.MISSING_CARD)
        unchecked = self._rounds.unchecked.keys() - view.round.flips.keys()
        if unchecked and right_with(dict.fromkeys(unchecked, tracker.any_kind)) and self._slaps.seconded(slap):
            return self._void(claim, view, Reason.MISSING_CARD)
        return None

    def _early_or_slip(self, claim: Claim, view: View) -> Claim:
        """The claim is certainly wrong. It costs a card only if the round was certainly complete."""
        rounds, this, at_ns = self._rounds, view.round, claim.slap.at_ns
        early = replace(claim, outcome=Outcome.EARLY, reason=Reason.CARDS_ARRIVING, right_callout=None)
        if next_flip_may_have_begun(rounds, this, at_ns):
            self._table.wait(at_ns + PATIENCE_NS)
            return self._void(claim, view, Reason.MISSING_CARD)
        if view.incomplete:
            return early
        if view.may_be_incomplete:
            surely_due = any(not rounds.counts.may_have_none(rounds.seat_at[spot]) for spot in view.missing)
            return early if surely_due else self._void(claim, view, Reason.MISSING_CARD)
        for seat in (rounds.seat_at[spot] for spot in rounds.seat_at if rounds.is_open(this, spot)):
            self._table.wait(at_ns + PATIENCE_NS)  # Somebody counted as out may yet flip.
            if not rounds.flipped(this, seat) and not this.due[seat] and self._slaps.slapped_since(seat, this.began_ns):
                return self._void(claim, view, Reason.MISSING_CARD)
        return claim

    def _void(self, claim: Claim, view: View, reason: Reason) -> Claim:
        if view.awaited:
            self._table.wait(claim.slap.at_ns + PATIENCE_NS)
        tops = dict(sorted((dict.fromkeys(view.perhaps) | view.tops).items()))
        return replace(claim, outcome=Outcome.VOID, reason=reason, tops=tops, right_callout=None)
