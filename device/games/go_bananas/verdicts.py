"""Ruling on claims in order of their time, and amending verdicts to follow the table."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from device.core.events import Press
from device.core.ledger import LOOSE, draw, pile
from device.core.race import Race
from device.core.rulings import Amended, Notice, Outcome, Reason, Recounted, RunnerUp, Undone, Verdict
from device.core.time import MS
from device.games.go_bananas import claims
from device.games.go_bananas.awards import Award
from device.games.go_bananas.cards import possible_pairs
from device.games.go_bananas.claims import Claim
from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import Visit
from device.games.go_bananas.timing import RUNNER_UP_NS, TOGETHER_NS

SLIPS_BEFORE_COOLING_OFF = 3
WON = (Outcome.WIN, Outcome.TIE)


class Verdicts:
    def __init__(self, table: Table) -> None:
        self._table, self._timeline, setup = table, table.timeline, table.setup
        head_starts_ns = {seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}
        self._race: Race[Claim] = Race(head_starts_ns, setup.rules.tie_window_ms * MS)
        self._slips: Counter[int] = Counter()
        self._awards: list[Award] = []
        self.closing: Award | None = None  # The last to close a round: piles being picked up are its.

    def hear(self, slap: Press) -> None:
        table, this, seat = self._table, self._table.round, slap.seat
        if seat in table.out:
            return
        if seat not in this.claimed and this.closed_ns is None:
            self._race.entries.append(claims.weigh(table, slap))
        elif seat not in this.claimed and self._just_won(slap.at_ns - table.setup.player(seat).head_start_ms * MS):
            self._race.entries.append(claims.on_cards(table, slap, table.before_the_award()))
        elif seat not in self._waiting() and (early := claims.jumping_the_flip(table, slap)):
            self._race.entries.append(early)
        this.claimed.add(seat)

    def _waiting(self) -> set[int]:
        return {claim.slap.seat for claim in self._race.entries}

    def settled_ns(self) -> int | None:
        table, entries = self._table, self._race.entries
        if not entries:
            return None
        done = self._waiting() if any(claim.spare for claim in entries) else table.round.claimed
        return self._race.settled_ns([seat for seat in table.setup.seats if seat not in table.out | done])

    def rule_on_leader(self, at_ns: int) -> None:
        self._race.entries = [claims.with_callout(self._table, claim) for claim in self._race.entries]
        leader = self._race.take_leader(lambda seat: self._table.ledger[draw(seat)])
        if leader.spare or self._table.round.closed_ns is None:
            self._rule_on(leader, at_ns)
        else:
            self._report_runner_up(leader)

    def rule_on_all(self, at_ns: int) -> None:
        while self._race.entries:
            self.rule_on_leader(at_ns)

    def _rule_on(self, claim: Claim, at_ns: int) -> None:
        table, seat, callout = self._table, claim.slap.seat, claim.slap.callout
        level = None
        if claim.outcome is Outcome.WIN:
            level = self._race.take_level_with(claim, lambda c: c.outcome is Outcome.WIN and c.slap.callout is callout)
        slaps = (claim.slap, level.slap) if level else (claim.slap,)
        award = Award(
            Verdict(
                at_ns=self._timeline.now_ns,
                number=len(self._awards) + 1,
                round=table.round.number + claim.for_next_round,
                outcome=Outcome.TIE if level else claim.outcome,
                reason=claim.reason,
                seats=tuple(slap.seat for slap in slaps),
                callout=callout,
                spots=(),
                takers=(),
                payers=(),
                draw_cards=table.ledger.draw_cards,
                slaps=slaps,
                tops=claim.tops,
            )
        )
        self._awards.append(award)
        if claim.outcome in (Outcome.WIN, Outcome.VOID):
            self._close_round(award, at_ns)
        if claim.outcome is Outcome.WIN and callout:
            award.fitting = dict.fromkeys(possible_pairs(claim.tops, callout), callout)
            award.fitting |= {pair: its for pair, its in claim.pairs.items() if its is callout or not level}
            award.choose(table, claims.largest(table, claim.pairs))
            award.pay(table)
        elif claim.outcome is Outcome.SLIP:
            award.fine(table)
            self._slips[seat] += 1
            award.cools_off = table.setup.rules.cool_off and self._slips[seat] >= SLIPS_BEFORE_COOLING_OFF
        elif claim.for_next_round:
            table.sitting_out.add(seat)
        self._timeline.say(award.verdict)
        if award.cools_off:
            table.sitting_out.add(seat)
            table.tell(seat, Notice.COOLING_OFF)
        table.counts_changed(at_ns)

    def _close_round(self, award: Award, at_ns: int) -> None:
        table = self._table
        table.round.closed_ns, table.round.tops_at_close = at_ns, table.live()
        self.closing = award

    def carry_void(self, first: Visit) -> None:
        """If this card was under a hand when the void was slapped, the round it opens is the one that the table got."""
        award, number = self.closing, self._table.round.number
        if award and not award.undone and (award.verdict.outcome, award.verdict.round) == (Outcome.VOID, number - 1):
            slap_ns = award.verdict.slaps[0].at_ns
            if first.hidden_ns <= slap_ns and first.at_ns - slap_ns <= TOGETHER_NS:
                award.verdict = replace(award.verdict, round=number)
                self._close_round(award, first.at_ns)

    def _just_won(self, counts_ns: int) -> Verdict | None:
        """This round's win, if a slap at this time is near enough to it to be worth telling."""
        if self.closing is None or self.closing.undone:
            return None
        verdict = self.closing.verdict
        fresh = verdict.round == self._table.round.number and verdict.reason is Reason.MATCH
        return verdict if fresh and 0 <= counts_ns - verdict.slaps[0].counts_ns <= RUNNER_UP_NS else None

    def _report_runner_up(self, claim: Claim) -> None:
        if claim.outcome is Outcome.WIN and (verdict := self._just_won(claim.slap.counts_ns)):
            behind_ns = claim.slap.counts_ns - verdict.slaps[0].counts_ns
            self._timeline.say(RunnerUp(self._timeline.now_ns, verdict.number, claim.slap, behind_ns))

    def picked_up(self, spot: int, at_ns: int, game_over: bool) -> None:
        """Once the game is over, piles are only being cleared away, unless the table has just awarded them."""
        table, award = self._table, self.closing
        was_empty = table.tops[spot].bare and not table.ledger[pile(spot)]
        table.lift(spot, at_ns)
        if award is None or award.undone or award.verdict.outcome not in WON or spot in award.taken:
            return
        if was_empty and spot not in award.piles:  # Only an arm on its way to another pile.
            return
        rounds_since = table.round.number - award.verdict.round
        if rounds_since == 0 and (award.on_trust or not game_over):
            award.taken.add(spot)
            self._follow_the_table(award, at_ns)
        if rounds_since <= 1 and not game_over and spot in award.given:
            award.taken.add(spot)
            if table.ledger[pile(spot)]:
                award.add_late_cards(table, spot)
                self._recounted(at_ns)

    def follow_the_piles(self, at_ns: int) -> None:
        """As a round begins: won piles that plainly still lie there were not had, and any taken instead were."""
        table, award = self._table, self.closing
        if award is None or award.verdict.round != table.round.number or at_ns - award.verdict.at_ns < TOGETHER_NS:
            return
        unseen = award.taken | self._timeline.obscured(at_ns)
        left = [spot for spot in award.given if spot not in unseen and table.tops[spot].kind]
        instead = sorted(spot for spot in award.taken - set(award.piles) if table.is_lifted(spot))
        for spot, other in zip_longest(left, instead[: len(left)]):
            award.leave(table, spot, other)
        if left:
            self._recounted(at_ns)

    def _recounted(self, at_ns: int) -> None:
        self._timeline.say(Recounted(self._timeline.now_ns, self._table.ledger.draw_cards))
        self._table.counts_changed(at_ns)

    def _follow_the_table(self, award: Award, at_ns: int) -> None:
        if award.taken <= set(award.piles):
            return
        other = next((its for pair, its in award.fitting.items() if set(pair) == award.taken), None)
        if other or (award.on_trust and len(award.taken) <= 2):
            award.reverse(self._table)
            award.verdict = replace(award.verdict, callout=other or award.verdict.callout)
            award.choose(self._table, tuple(award.taken))
            self._amend(award, Reason.OTHER_PAIR_TAKEN if other else Reason.TABLE_DECIDED, at_ns)

    def _amend(self, award: Award, reason: Reason, at_ns: int) -> None:
        award.verdict = replace(award.verdict, reason=reason)
        award.pay(self._table)
        self._timeline.say(Amended(self._timeline.now_ns, award.verdict))
        self._table.counts_changed(at_ns)

    def standing(self, number: int | None) -> Award | None:
        matching = (award for award in reversed(self._awards) if number in (None, award.verdict.number))
        return next((award for award in matching if not award.undone), None)

    def won_by_another(self, award: Award) -> int | None:
        """The number of a different verdict that has won this one's round."""
        rivals = (other.verdict for other in self._awards if other is not award and not other.undone)
        return next((it.number for it in rivals if it.round == award.verdict.round and it.outcome in WON), None)

    def undo(self, award: Award, at_ns: int) -> None:
        """A round that was won stays closed: everyone has seen the pair by now."""
        self._withdraw(award)
        award.undone = True
        self._timeline.say(Undone(self._timeline.now_ns, award.verdict.number, self._table.ledger.draw_cards))
        self._table.counts_changed(at_ns)

    def _withdraw(self, award: Award) -> None:
        table, verdict = self._table, award.verdict
        if verdict.outcome in (Outcome.SLIP, Outcome.EARLY):
            (seat,) = verdict.seats
            self._slips[seat] -= verdict.outcome is Outcome.SLIP
            for spot in verdict.spots:
                table.tops[spot].tuck_owed = False
                if winner := next((later for later in self._awards[verdict.number :] if spot in later.given), None):
                    winner.give_back_one(table, spot)  # The penalty card has gone with the pile.
            rounds_lost = (verdict.round, verdict.round + award.cools_off)
            if table.round.number in rounds_lost:
                table.round.claimed.discard(seat)
            if table.round.number + 1 in rounds_lost:
                table.sitting_out.discard(seat)
        award.reverse(table)

    def give(self, award: Award, seat: int, at_ns: int) -> None:
        verdict, first = award.verdict, award.verdict.slaps[0]
        self._withdraw(award)
        if verdict.outcome not in WON or award.on_trust:
            # The callout was the slapper's. Held against another winner, a wrong Splat would cost everyone a card.
            award.verdict = replace(verdict, callout=first.callout if seat == first.seat else None)
        if verdict.outcome not in WON:
            self._take_on_trust(award, at_ns)
        award.verdict = replace(award.verdict, outcome=Outcome.WIN, seats=(seat,))
        self._amend(award, Reason.TABLE_DECIDED, at_ns)

    def _take_on_trust(self, award: Award, at_ns: int) -> None:
        """Nobody knows the pair, so the piles are whichever were picked up in its round, or are about to be."""
        table, number = self._table, award.verdict.round
        award.on_trust = True
        award.taken = {spot for spot, top in table.tops.items() if table.is_lifted(spot) and top.lifted_in == number}
        award.piles = {spot: (pile(spot), table.ledger[pile(spot)]) for spot in award.taken}
        award.piles |= {spot: (LOOSE, cards) for spot, cards in table.strayed.pop(number, Counter()).items()}
        if number == table.round.number:
            self._close_round(award, at_ns)
