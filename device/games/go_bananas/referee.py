"""The rules of Go Bananas!: rounds, who may claim, and what each verdict does to the cards."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from device.core.events import Callout
from device.core.ledger import BOX, draw, pile
from device.core.race import RUNNER_UP_NS
from device.core.rulings import Ending, Notice, Outcome, Reason, RoundBegan, RunnerUp, Verdict, Wait
from device.core.time import MS, SECOND
from device.games.awards import FAULTS, WON, Award, Spoils
from device.games.card_referee import COVERED_NS, PICKUP_NS, CardReferee, Reminder
from device.games.go_bananas.cards import KINDS
from device.games.go_bananas.claims import Claim, Judge
from device.games.go_bananas.pickups import Pickups
from device.games.setup import Setup
from device.games.slaps import Entry
from device.games.table import Table, Timer
from device.tracking.piles import Fact, Visit
from device.tracking.rounds import Round, Rounds
from device.tracking.timing import GRACE_NS, IN_STEP_NS, OVERDUE_NS, PATIENCE_NS, SLOW_REACTION_NS, TOGETHER_NS

RULES_VERSION = 3
LAST_ROUND_NS = 5 * SECOND  # A round that would end the game stays open this long.
OWNING_UP_NS = 700 * MS  # After a slip, a player may begin to pay for it this soon, without being told.
SLIPS_BEFORE_COOLING_OFF = 3


class Referee(CardReferee):
    def __init__(self, setup: Setup) -> None:
        table = Table(setup, [setup.cards // len(setup.players)] * len(setup.players), KINDS)
        super().__init__(table, setup.rules.tie_window_ms * MS)
        self._rounds = Rounds(setup.spot_seats, table.tracker, table.counts)
        self._judge, self._pickups = Judge(table, self._rounds, self.slaps), Pickups(table)
        self._claimed_late: set[tuple[int, int]] = set()  # By round and seat, after the round was closed.
        self._outs_told = self._lates_told = 0  # The last round for which each was done.

    @property
    def begun(self) -> bool:
        return self._rounds.current.number > 0

    # The cards.

    def see(self, visit: Visit) -> None:
        rounds, pickups, spot = self._rounds, self._pickups, visit.spot
        if visit.fact is Fact.TAKEN:
            return self._picked_up(visit)
        if visit.fact is Fact.RETURNED and self.counts[pile(spot)]:
            pickups.put_back(visit)
        elif visit.fact is Fact.RETURNED:
            visit.fact = Fact.CARD
        if visit.fact is Fact.CARD and spot in pickups.unwon and rounds.is_open(rounds.current, spot):
            pickups.credit(spot)
        if not self.result and rounds.join(visit):
            self._played(visit)
        elif flip := rounds.set_aside(visit):
            self._flip(flip)
        return None

    def _flip(self, visits: Sequence[Visit]) -> None:
        """Begin a round with these cards, unless the game is over."""
        rounds, finish, at_ns = self._rounds, self.finish, visits[0].at_ns
        together = [
            it
            for it in visits
            if it.fact in (Fact.CARD, Fact.TURNED) or (it.moved and abs(it.at_ns - at_ns) <= IN_STEP_NS)
        ]
        late = [it for it in rounds.current.flips.values() if rounds.came_early(it, visits[0])]
        seats = {self.setup.seat_at(visit.spot) for visit in (*together, *late)}
        if self.result:
            if len(seats) < 2 or not finish.may_reopen(at_ns):
                return
            finish.reopen()
        elif finish.time_is_up(at_ns) or self._plays_alone(seats):
            rounds.current.held_ns = rounds.current.held_ns or at_ns
            if not finish.time_is_up(at_ns):
                finish.hold_open()
            elif not self.slaps.entries:
                finish.declare(Ending.TIME_UP)
            return
        upset, before = bool(self._pickups.unwon), self.draw_cards
        early = rounds.end(visits)
        if self._pickups.settle(at_ns) or any(
            not cards and was for cards, was in zip(self.draw_cards, before, strict=True)
        ):
            self.table.say_counts()
        rounds.begin([*visits, *early], upset)
        self._carry_void_forward()
        finish.start_clock(at_ns)
        self.table.say(RoundBegan(self.table.now_ns, rounds.current.number))
        for visit in rounds.current.flips.values():
            self._played(visit)

    def _plays_alone(self, flipping: set[int]) -> bool:
        """Whether nobody else can flip, not even under an arm."""
        rounds, hidden = self._rounds, self.table.tracker.hidden_by(self.table.now_ns)
        unseen = {rounds.seat_at[spot] for spot in hidden.keys() & rounds.current.flips.keys()}
        return len(flipping.union(self.counts.holders, rounds.expected(), unseen)) < 2 and not self.paused

    def _carry_void_forward(self) -> None:
        """A void that was given while this round's cards lay under arms was for this round."""
        this = self._rounds.current
        void = self.awards.closing(this.number - 1)
        if void and void.is_void and all(it.earliest_ns <= void.verdict.slaps[0].at_ns for it in this.flips.values()):
            void.also_closes, self._pickups.award = this.number, void

    def _played(self, visit: Visit) -> None:
        self.table.active_ns = max(self.table.active_ns, visit.at_ns)
        self.finish.drop_question()
        self.tell_out(self.setup.seat_at(visit.spot), False)

    def _picked_up(self, visit: Visit) -> None:
        self._rounds.tucks_owed.pop(visit.spot, None)
        self._rounds.unchecked.pop(visit.spot, None)
        self._rounds.loose.pop(visit.spot, None)
        self._pickups.take(visit)
        award = self._pickups.award
        if not self.result:
            self.table.active_ns = max(self.table.active_ns, visit.at_ns)
            self._follow_the_winner()
        elif award and award.given_ns >= max(self.result.at_ns, visit.at_ns - PICKUP_NS):
            self._follow_the_winner()  # Otherwise the table is only being cleared.
            self.finish.review()

    def _follow_the_winner(self) -> None:
        pickups = self._pickups
        if (other := pickups.other_piles()) and (award := pickups.award):
            award.reverse(self.counts)
            award.piles = {spot: Spoils(self.counts[pile(spot)], pile(spot)) for spot in other[0]}
            self.amend(
                award, callout=other[1], reason=award.verdict.reason if award.on_trust else Reason.OTHER_PAIR_TAKEN
            )
        if pickups.collect():
            self.table.say_counts()
            self.counts_changed()

    # The claims.

    def rule_on_first_slap(self) -> None:
        entry = self.slaps.leader(lambda seat: self.counts[draw(seat)])
        this = self._judge.round_of(entry.slap)
        waiting = {other.slap.seat for other in self.slaps.entries}
        rivals = [seat for seat in self.setup.seats if seat not in waiting and self._may_claim(seat, this)]
        self.table.wait(decided_ns := self.slaps.decided_ns(entry, rivals))
        claim, closing = self._claim(entry, this), self.awards.closing(this.number)
        if entry.may_answer and not (claim and claim.pairs) and not self._judge.with_callout(entry, this).callout:
            self.slaps.entries.remove(entry)
            return self.finish.hear(entry.slap.seat, entry.slap.at_ns)
        level = self._level_with(entry, claim, this) if claim and claim.pairs and not closing else {}
        for ruled in (entry, *level):
            self.slaps.entries.remove(ruled)
        if closing:
            self._claimed_late.add((this.number, entry.slap.seat))
        if claim and claim.pairs and closing:
            behind_ns = claim.slap.counts_ns - closing.verdict.slaps[0].counts_ns
            self.table.say(RunnerUp(self.table.now_ns, closing.verdict.number, claim.slap, behind_ns))
        elif claim:
            self._announce([claim, *level.values()], decided_ns)
        return None

    def _claim(self, entry: Entry, this: Round) -> Claim | None:
        """None if the slap is free: it earns nothing and costs nothing."""
        judge, slap, closing = self._judge, entry.slap, self.awards.closing(this.number)
        if this.held_ns is not None and this is self._rounds.current and slap.at_ns >= this.held_ns - GRACE_NS:
            self.table.wait(slap.at_ns + PATIENCE_NS)
            return None
        if self._is_out(slap.seat, this) and slap.seat in this.may_flip and not closing:
            hidden = self.table.tracker.hidden_by(slap.at_ns).keys() & self._rounds.spots_of[slap.seat]
            self.table.wait(slap.at_ns + PATIENCE_NS if hidden else this.began_ns + TOGETHER_NS)
        if self._may_claim(slap.seat, this) and this.number:
            if not closing:
                claim, following = self._vouched_for(judge.weigh(entry, this)), self._rounds.at(slap.at_ns)[1]
                spent = following and claim.round == following.number and not self._may_claim(slap.seat, following)
                return None if spent else claim
            won = closing.verdict
            close = won.reason is Reason.MATCH and 0 <= slap.counts_ns - won.slaps[0].counts_ns <= RUNNER_UP_NS
            if closing.is_win and close and (claim := judge.runner_up(entry, this, won.tops)).pairs:
                return claim
        elif self.setup.rules.by_the_book and not closing and (mistake := self._further_mistake(entry, this)):
            return mistake
        long_after = slap.at_ns - (closing.verdict.at_ns if closing else this.began_ns) > SLOW_REACTION_NS
        if long_after and not self._is_out(slap.seat, this) and (void := judge.in_a_round_unseen(entry, this)):
            return void
        following = self._rounds.at(slap.at_ns)[1] if judge.jumping_the_flip(slap, this) else None
        if following and self._may_claim(slap.seat, following) and not self.awards.closing(following.number):
            may_have_seen = any(flip.earliest_ns <= slap.at_ns for flip in following.flips.values())
            return judge.jumping_the_flip(judge.with_callout(entry, this) if may_have_seen else slap, this)
        return None

    def _vouched_for(self, claim: Claim) -> Claim:
        """A Splat costs the others a card, so it cannot rest on a won pile that may have been taken unseen."""
        if not claim.pairs or claim.slap.callout is not Callout.SPLAT:
            return claim
        piles, wins = self.table.tracker.piles, [award.verdict for award in self.awards[-12:] if award.is_win]
        untouched = {
            spot
            for won in wins
            for spot in won.spots
            if all(visit.at_ns < won.at_ns for visit in piles[spot].visits[-1:]) and won.round < claim.round
        }
        if any(untouched.isdisjoint(pair) for pair in claim.pairs):
            return claim
        return replace(claim, outcome=Outcome.VOID, reason=Reason.MISSING_CARD, pairs={})

    def _further_mistake(self, entry: Entry, this: Round) -> Claim | None:
        """A wrong slap by a player who has had their claim. A hand that comes down twice is one slap."""
        again = entry.previous_ns is not None and entry.slap.at_ns - entry.previous_ns > TOGETHER_NS
        if not again or not this.number or self._is_out(entry.slap.seat, this):
            return None
        claim = self._judge.weigh(entry, this)
        return claim if claim.outcome in FAULTS else None

    def _level_with(self, leader: Entry, won: Claim, this: Round) -> dict[Entry, Claim]:
        """The one claim, if any, that ties with the winner's."""
        seen = {won.slap.seat}
        for entry in self.slaps.level_with(leader):
            if entry.slap.seat not in seen and self._rounds.at(entry.slap.at_ns)[0] is this:
                seen.add(entry.slap.seat)
                claim = self._claim(entry, this)
                if claim and claim.pairs and claim.slap.callout is won.slap.callout:
                    return {entry: claim}
        return {}

    def _is_out(self, seat: int, this: Round) -> bool:
        if self.setup.rules.nobody_out or this.due[seat] or self.counts[draw(seat)]:
            return False
        own = self._rounds.spots_of[seat]
        return not any(spot in this.flips or self._rounds.may_have_flipped(this, spot) for spot in own)

    def _may_claim(self, seat: int, this: Round) -> bool:
        """Everyone who is in has one claim a round."""
        had_one = any(seat in award.verdict.seats and not award.undone for award in self.awards.of_round(this.number))
        cooling_off = any(self._cools_off(award, seat) for award in self.awards.of_round(this.number - 1))
        return not (had_one or cooling_off or (this.number, seat) in self._claimed_late or self._is_out(seat, this))

    def _cools_off(self, award: Award, seat: int) -> bool:
        if not self.setup.rules.cool_off:
            return False
        slips = [it for it in self.awards if it.verdict.outcome is Outcome.SLIP and it.verdict.seats == (seat,)]
        return award in [slip for slip in slips if not slip.undone][SLIPS_BEFORE_COOLING_OFF - 1 :]

    # The verdicts.

    def _announce(self, claims: Sequence[Claim], decided_ns: int) -> None:
        first, table, rules = claims[0], self.table, self.setup.rules
        outcome = Outcome.TIE if len(claims) > 1 else first.outcome
        if outcome is Outcome.EARLY and rules.by_the_book:
            outcome = Outcome.SLIP
        seats = tuple(claim.slap.seat for claim in claims)
        verdict = Verdict(
            at_ns=table.now_ns,
            number=self.awards.next_number,
            round=first.round,
            outcome=outcome,
            reason=first.reason,
            seats=seats,
            callout=first.slap.callout,
            spots=(),
            takers=(),
            payers=(),
            draw_cards=(),
            slaps=tuple(claim.slap for claim in claims),
            tops=first.tops,
            right_callout=first.right_callout,
            by_head_start=bool(first.pairs) and self.slaps.overtaken(first.slap),
            every_pile=bool(first.pairs) and first.slap.callout is Callout.GATOR and rules.gator_takes_all,
        )
        award = Award(verdict, closes=outcome in (*WON, Outcome.VOID))
        award.round_unseen = award.closes and self.awards.closing(first.round) is not None
        self.awards.add(award)
        # The verdict describes the table as it was when the race was decided, however long the camera took.
        since = self.counts.laid_after(decided_ns + GRACE_NS)
        in_hand = self._rounds.cards_in_hand(decided_ns)
        if first.pairs:
            award.fitting = {
                pair: its for pair, its in first.fitting.items() if its is verdict.callout or not claims[1:]
            }
            cards = {spot: self.counts[pile(spot)] - sum(its == spot for _, its in since) for spot in self.setup.spots}
            spots = [spot for spot in cards if cards[spot] > 0 or spot in in_hand] if verdict.every_pile else []
            spots = spots or list(self._judge.largest(first.pairs))
            award.piles = {spot: Spoils(max(0, cards[spot]), pile(spot)) for spot in spots}
        flipping = Counter(map(self.setup.seat_at, in_hand))
        self._move_cards(award, flipping)
        flipping.subtract(seat for seat, _ in since)
        draw_cards = tuple(max(0, self.counts[draw(seat)] - flipping[seat]) for seat in self.setup.seats)
        award.verdict = replace(award.verdict, draw_cards=draw_cards)
        table.say(award.verdict)
        table.active_ns = table.now_ns
        self.finish.drop_question()
        if self._cools_off(award, seats[0]):
            self.tell(seats[0], Notice.COOLING_OFF)
        self.counts_changed()
        if award.closes:
            self._carry_void_forward()
            self._pickups.award = award
            self._follow_the_winner()

    def carry_out(self, award: Award) -> None:
        pickups = self._pickups
        if award.on_trust and award.verdict.round == self._rounds.current.number:
            pickups.award, award.given_ns = award, award.given_ns or self.table.now_ns
            if len(award.piles.keys() | pickups.unwon) <= 2:
                award.piles |= {spot: Spoils(self.counts[pile(spot)], pile(spot), True) for spot in pickups.unwon}
        self.counts.margins -= dict.fromkeys(self.setup.seats, award.doubted)
        award.doubted = 0
        self._move_cards(award, Counter())

    def _move_cards(self, award: Award, flipping: Counter[int]) -> None:
        """Cards that players are `flipping` cannot be paid."""
        verdict, counts = award.verdict, self.counts
        if verdict.outcome is Outcome.SLIP:
            own = self.setup.spots_of(verdict.seats[0])
            award.fine(counts, next((spot for spot in own if counts[pile(spot)]), own[0]))
            told_ns = min(self.table.now_ns, verdict.slaps[0].at_ns + OWNING_UP_NS)
            self._rounds.tucks_owed |= dict.fromkeys(award.verdict.spots, told_ns)
        elif verdict.outcome in WON:
            splat, seats = verdict.callout is Callout.SPLAT, verdict.seats
            takers = award.takers(seats)
            for spot, seat in takers.items():
                award.piles[spot].send(counts, BOX if splat else draw(seat))
            payers = [it for it in self.setup.seats if splat and it not in seats and counts[draw(it)] > flipping[it]]
            award.payments = [counts.move(draw(payer), draw(seat), 1) for payer, seat in zip(payers, cycle(seats))]
            spots = tuple(sorted(takers))
            kept = () if splat else tuple(takers[spot] for spot in spots)
            award.verdict = replace(verdict, spots=spots, takers=kept, payers=tuple(payers))

    def counts_changed(self, corrected: Collection[int] = ()) -> None:
        self._rounds.excuse()
        fined = {spot for award in self.awards[-12:] if award.payments for spot in award.verdict.spots}
        for spot in self._rounds.tucks_owed.keys() - fined:  # The slip has been undone.
            del self._rounds.tucks_owed[spot]
        for seat in corrected:
            self._rounds.trust(seat)
        for seat in self.counts.holders:
            self.tell_out(seat, False)

    # Time passing.

    def quiet_ns(self) -> int | None:
        rounds, this = self._rounds, self._rounds.current
        piles = self.table.tracker.piles  # A card that landed unread may have been turned over since.
        shown = (flip if flip.kind else piles[spot].visits[-1] for spot, flip in this.flips.items())
        over_ns = max((visit.at_ns for visit in shown), default=this.began_ns)
        if any(rounds.is_due(this, spot) for spot in rounds.seat_at):
            over_ns = max(over_ns, this.began_ns + OVERDUE_NS)
        closing = self.awards.closing(this.number)
        return max(over_ns, closing.verdict.at_ns if closing else 0) + LAST_ROUND_NS

    def needs_reading(self, spot: int) -> bool:
        this = self._rounds.current
        return not self.awards.closing(this.number) and not self._rounds.is_due(this, spot)

    def contenders(self) -> Collection[int]:
        return {self._rounds.seat_at[spot] for spot in self._rounds.current.flips}

    def number_rounds_from(self, number: int) -> None:
        self._rounds.current.number = self._outs_told = self._lates_told = max(number, self._rounds.current.number)
        self._pickups.award = None

    def timers(self) -> Iterator[Timer]:
        this, pickups = self._rounds.current, self._pickups
        if self._outs_told != this.number:
            yield this.began_ns + TOGETHER_NS, self._tell_who_is_out
        if self._lates_told != this.number:
            yield this.began_ns + OVERDUE_NS, self._tell_who_is_late
        seen = [pickups.taken[spot] for spot in pickups.unwon if pickups.taken[spot].towards]
        if seen and pickups.award and pickups.award.is_void:
            yield max(visit.at_ns for visit in pickups.taken.values()) + COVERED_NS, lambda: self._credit(seen)

    def _credit(self, pickups: Sequence[Visit]) -> None:
        """After a void, the piles go to whoever was seen to take them."""
        for visit in pickups:
            self._pickups.credit(visit.spot)
        self.table.say_counts()
        self.counts_changed()

    def _tell_who_is_out(self) -> None:
        self._outs_told = self._rounds.current.number
        for seat in self.setup.seats:
            if self._is_out(seat, self._rounds.current) and seat not in self.in_doubt:
                self.tell_out(seat, True)
            elif self._rounds.is_last_chance(seat) and not self._rounds.flipped(self._rounds.current, seat):
                self.tell(seat, Notice.ASKED)

    def _tell_who_is_late(self) -> None:
        rounds, this = self._rounds, self._rounds.current
        self._lates_told = this.number
        for seat in self.setup.seats:
            if not self._stray_ns() and any(
                rounds.is_due(this, spot) and not rounds.may_have_flipped(this, spot) for spot in rounds.spots_of[seat]
            ):
                self.tell(seat, Notice.REMINDED)

    def _stray_ns(self) -> int | None:
        """When a card was seen away from the piles, if one is still missing from them."""
        rounds, stray = self._rounds, self.table.tracker.stray
        if stray is None or stray.since_ns < rounds.current.began_ns - TOGETHER_NS:
            return None
        return stray.at_ns if any(rounds.is_open(rounds.current, spot) for spot in rounds.seat_at) else None

    def reminders(self) -> Iterator[Reminder]:
        pickups, award = self._pickups, self._pickups.award
        if stray_ns := self._stray_ns():
            yield stray_ns + PATIENCE_NS, Wait.STRAY, ()
        if pickups.taken and pickups.unwon:
            gone_ns = max(visit.at_ns for visit in pickups.taken.values())
            yield gone_ns + COVERED_NS, Wait.AWARD if award and award.is_void else Wait.PUT_BACK, ()
        if award and award.is_void:  # A hand on such a pile makes the camera look at it again.
            for spot in (spot for spot, last_card in self._rounds.unchecked.items() if last_card):
                yield award.verdict.at_ns + COVERED_NS, Wait.UNREAD, (self.setup.seat_at(spot),)
        if award and award.is_win and not all(spoils.collected for spoils in award.piles.values()):
            yield award.verdict.at_ns + PICKUP_NS, Wait.PICKUP, award.verdict.seats
