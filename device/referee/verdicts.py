"""Ruling on claims in order of their time, and amending verdicts to follow the table."""

from collections import Counter
from dataclasses import replace

from device.referee import claims
from device.referee.awards import Award
from device.referee.cards import possible_pairs
from device.referee.claims import Claim
from device.referee.events import Press
from device.referee.ledger import LOOSE, draw, pile
from device.referee.race import Race
from device.referee.rulings import Amended, Notice, Outcome, Reason, Recounted, RunnerUp, Undone, Verdict
from device.referee.table import Table
from device.referee.timing import MS, RUNNER_UP_NS

SLIPS_BEFORE_COOLING_OFF = 3
WON = (Outcome.WIN, Outcome.TIE)


class Verdicts:
    def __init__(self, table: Table) -> None:
        self._table, self._timeline, setup = table, table.timeline, table.setup
        head_starts_ns = {seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}
        self._race: Race[Claim] = Race(head_starts_ns, setup.rules.tie_window_ms * MS)
        self._slips: Counter[int] = Counter()
        self._awards: list[Award] = []
        self._closing: Award | None = None  # The last to close a round: piles being picked up are its.

    @property
    def piles_collected(self) -> bool:
        """Whether this round was won, and its piles have been seen to go."""
        award = self._closing
        fresh = award is not None and award.verdict.round == self._table.round.number
        return bool(award and fresh and award.piles and award.taken >= set(award.piles))

    def hear(self, slap: Press) -> None:
        table, this, seat = self._table, self._table.round, slap.seat
        if seat in table.out:
            return
        if seat not in this.claimed and this.closed_ns is None:
            self._race.entries.append(claims.weigh(table, slap))
        elif seat not in this.claimed and self._just_won(slap.at_ns - table.setup.player(seat).head_start_ms * MS):
            self._report_runner_up(claims.on_cards(table, slap, this.tops_at_close))
        elif not self._race.entries and (early := claims.jumping_the_flip(table, slap)):
            self._rule_on(early, slap.at_ns)
        this.claimed.add(seat)

    def settled_ns(self) -> int | None:
        table = self._table
        if not self._race.entries:
            return None
        return self._race.settled_ns(
            [seat for seat in table.setup.seats if seat not in table.out | table.round.claimed]
        )

    def rule_on_leader(self, at_ns: int) -> None:
        leader = self._race.take_leader(lambda seat: self._table.ledger[draw(seat)])
        if self._table.round.closed_ns is None:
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
            award.fitting = (*claim.pairs, *possible_pairs(claim.tops, callout))
            award.choose(table, claims.largest(table, claim.pairs))
            award.pay(table)
        elif claim.outcome is Outcome.SLIP:
            award.fine(table)
            self._slips[seat] += 1
        elif claim.for_next_round:
            table.sitting_out.add(seat)
        self._timeline.say(award.verdict)
        cools = claim.outcome is Outcome.SLIP and self._slips[seat] >= SLIPS_BEFORE_COOLING_OFF
        if cools and table.setup.rules.cool_off:
            table.sitting_out.add(seat)
            table.tell(seat, Notice.COOLING_OFF)
        table.counts_changed(at_ns)

    def _close_round(self, award: Award, at_ns: int) -> None:
        table = self._table
        table.round.closed_ns, table.round.tops_at_close = at_ns, table.live()
        table.strayed, self._closing = [], award

    def _just_won(self, counts_ns: int) -> Verdict | None:
        """This round's win, if a slap at this time is near enough to it to be worth telling."""
        if self._closing is None or self._closing.undone:
            return None
        verdict = self._closing.verdict
        fresh = verdict.round == self._table.round.number and counts_ns - verdict.slaps[0].counts_ns <= RUNNER_UP_NS
        return verdict if fresh and verdict.reason is Reason.MATCH else None

    def _report_runner_up(self, claim: Claim) -> None:
        if claim.outcome is Outcome.WIN and (verdict := self._just_won(claim.slap.counts_ns)):
            behind_ns = claim.slap.counts_ns - verdict.slaps[0].counts_ns
            self._timeline.say(RunnerUp(self._timeline.now_ns, verdict.number, claim.slap, behind_ns))

    def picked_up(self, spot: int, at_ns: int) -> None:
        table, award = self._table, self._closing
        table.tops[spot].bare, table.tops[spot].tuck_owed = True, False
        table.stirred.pop(spot, None)
        if award is None or award.undone or award.verdict.outcome not in WON or spot in award.taken:
            return
        rounds_since = table.round.number - award.verdict.round
        if rounds_since == 0:
            award.taken.add(spot)
            other_pair = tuple(sorted(award.taken)) in award.fitting and not award.taken <= set(award.piles)
            if other_pair or (award.on_trust and spot not in award.piles):
                award.reverse(table)
                award.choose(table, tuple(award.taken))
                self._amend(award, Reason.OTHER_PAIR_TAKEN if other_pair else Reason.TABLE_DECIDED, at_ns)
        elif rounds_since == 1 and spot in award.piles and table.ledger[pile(spot)]:
            # The next card was already down when the winner came for the pile, and went with it.
            award.taken.add(spot)
            target = next(move.target for move in award.moves if move.source == award.piles[spot][0])
            award.moves.append(table.ledger.move(pile(spot), target))
            self._timeline.say(Recounted(self._timeline.now_ns, table.ledger.draw_cards))

    def _amend(self, award: Award, reason: Reason, at_ns: int) -> None:
        award.verdict = replace(award.verdict, reason=reason)
        award.pay(self._table)
        self._timeline.say(Amended(self._timeline.now_ns, award.verdict))
        self._table.counts_changed(at_ns)

    def standing(self, number: int | None) -> Award | None:
        matching = (award for award in reversed(self._awards) if number in (None, award.verdict.number))
        return next((award for award in matching if not award.undone), None)

    def undo(self, award: Award, at_ns: int) -> None:
        """A round that was won stays closed: everyone has seen the pair by now."""
        self._withdraw(award)
        award.undone = True
        self._timeline.say(Undone(self._timeline.now_ns, award.verdict.number, self._table.ledger.draw_cards))
        self._table.counts_changed(at_ns)

    def _withdraw(self, award: Award) -> None:
        table, verdict = self._table, award.verdict
        award.reverse(table)
        if verdict.outcome in (Outcome.SLIP, Outcome.EARLY):
            (seat,) = verdict.seats
            self._slips[seat] -= verdict.outcome is Outcome.SLIP
            for spot in verdict.spots:
                table.tops[spot].tuck_owed = False
            if verdict.round >= table.round.number:
                table.sitting_out.discard(seat)
                table.round.claimed.discard(seat)

    def give(self, award: Award, seat: int, at_ns: int) -> None:
        table, verdict = self._table, award.verdict
        self._withdraw(award)
        if verdict.outcome not in WON:
            # Nobody knows the pair, so the piles are whichever were picked up, or are about to be.
            award.on_trust = True
            award.choose(table, tuple(spot for spot in table.setup.spots if table.is_lifted(spot)))
            award.taken = set(award.piles)
            if award is self._closing:
                award.piles |= {move.source.number: (LOOSE, move.cards) for move in table.strayed}
            elif verdict.round == table.round.number and table.round.closed_ns is None:
                self._close_round(award, at_ns)
        award.verdict = replace(verdict, outcome=Outcome.WIN, seats=(seat,))
        self._amend(award, Reason.TABLE_DECIDED, at_ns)
