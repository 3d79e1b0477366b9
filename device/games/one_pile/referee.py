"""The rules that every game on one pile shares. Each card is a round, in which every player has one claim."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace

from device.core.ledger import LOOSE, draw
from device.core.race import RUNNER_UP_NS, Race
from device.core.rulings import Ending, Notice, Outcome, Reason, RoundBegan, RunnerUp, Slap, Turn, Verdict, Wait
from device.core.time import SECOND
from device.games.awards import Award
from device.games.card_referee import COVERED_NS, PICKUP_NS, CardReferee, Reminder
from device.games.one_pile.cards import KINDS, Rules
from device.games.one_pile.claims import Claim, Judge
from device.games.one_pile.prizes import PILE, PileAwards, Prize
from device.games.one_pile.stack import QUICKEST_NS, SPOT, Stack
from device.games.one_pile.turns import Order
from device.games.setup import Setup
from device.games.slaps import Entry
from device.games.table import Table, Timer
from device.tracking.piles import Fact, Visit
from device.tracking.timing import GRACE_NS, PATIENCE_NS

RULES_VERSION = 1
CHALLENGE_NS = 2 * SECOND  # A lost challenge can still be slapped for this long.
LAST_CARD_NS = 3 * SECOND  # And so can a card that would end the game.
MOST_EXTRA_CARDS = 2  # Hands that cannot stop lay this many on a won pile. With more, the table is playing on.
NEW_CARD = (Fact.CARD, Fact.UNREAD, Fact.TURNED)


class Referee(CardReferee):
    awards: PileAwards

    def __init__(self, rules: Rules, setup: Setup) -> None:
        each, left_over = divmod(setup.cards, len(setup.players))
        table = Table(setup, [each + (seat <= left_over) for seat in setup.seats], KINDS)
        super().__init__(table, tie_window_ns=0)
        self.awards, self._stack, self._prize = PileAwards(), Stack(table, rules.chances), Prize()
        patterns = [it for it in rules.patterns if it.house_rule is None or getattr(setup.rules, it.house_rule)]
        self._judge = Judge(table, self._stack, self.slaps, patterns)
        self._last_prize: Prize | None = None
        self._visits: deque[Visit] = deque()  # Reported, but later than a slap that is still to be ruled on.
        self._round = self._shown_ns = self._changed_ns = 0  # The top card's number and date, and the last slip's.
        self._placed: set[int] = set()  # The seats that have won the top card, or come behind.
        self._last_holders: Collection[int] = setup.seats
        self._after_the_end: Visit | None = None
        self._told_turn: tuple[int, int, int | None] | None = None

    @property
    def begun(self) -> bool:
        return self._round > 0

    # The cards.

    def see(self, visit: Visit) -> None:
        if not visit.read_late:
            self._visits.append(visit)
            self._catch_up()
        elif visit not in self._visits:
            self._stack.read_late(visit)

    def _catch_up(self) -> None:
        """Cards and slaps are taken in the order in which they happened, and not that in which they were reported."""
        while self._visits and all(self._visits[0].at_ns <= entry.slap.at_ns for entry in self.slaps.entries):
            self._follow(self._visits.popleft())

    def _follow(self, visit: Visit) -> None:
        stack, prize = self._stack, self._prize
        if visit.fact is Fact.TAKEN:
            self._picked_up(visit)
        elif visit.fact is Fact.RETURNED and stack.is_lifted and self.counts[PILE]:
            stack.is_lifted, prize.gone_ns = False, None
            self._doubt_the_taker()
        elif self.result or (self.finish.time_is_up(visit.at_ns) and not self._takes_extra_cards()):
            return self._too_late(visit)
        else:
            if visit.fact is Fact.RETURNED:
                visit.fact = Fact.CARD
            # One hand can take the pile and another lead without the table showing in between.
            unseen = visit.fact in NEW_CARD and visit.at_ns - visit.hand_ns > 2 * QUICKEST_NS
            if stack.is_lifted or (prize.winner and unseen):
                self._begin_another_pile()
            if stack.follow(visit, self._prize.winner):
                self._laid(visit)
        return stack.pass_by(visit)

    def _takes_extra_cards(self) -> bool:
        prize = self._prize
        return bool(prize.winner) and not self._stack.is_lifted and prize.extra_cards < MOST_EXTRA_CARDS

    def _laid(self, visit: Visit) -> None:
        prize, table = self._prize, self.table
        table.active_ns = max(table.active_ns, visit.at_ns)
        self._last_holders = self.counts.holders or [self._stack.counted[-1].seat or 1]
        self.finish.drop_question()
        if prize.winner and prize.closing:
            prize.extra_cards += 1
            if prize.extra_cards <= MOST_EXTRA_CARDS or visit.at_ns < prize.closing.verdict.at_ns + SECOND:
                return
            self._play_on_over_a_win()
        elif prize.closing and not prize.closing.verdict.slaps:
            self._stack.lose_the_order()
        elif prize.closing and visit.earliest_ns - GRACE_NS <= prize.closing.verdict.slaps[0].at_ns:
            return  # The void slap may have been for this very card.
        self._prize.closing, self._placed = None, set()
        self._round, self._shown_ns = self._round + 1, visit.at_ns
        self.finish.start_clock(visit.at_ns)
        table.say(RoundBegan(table.now_ns, self._round))

    def _too_late(self, visit: Visit) -> None:
        """One card after the end may be the table being cleared. Two in a row are play going on."""
        if not self.result:
            if visit.fact in NEW_CARD or visit.elsewhere:
                self.finish.declare(Ending.TIME_UP)  # A slap on this card must not be judged on the one beneath.
            return
        if visit.fact is not Fact.CARD:
            return
        first, self._after_the_end = self._after_the_end, visit
        if first and visit.at_ns - first.at_ns < LAST_CARD_NS and self.finish.may_reopen(visit.at_ns):
            self._after_the_end = None
            self.finish.reopen()
            self.counts.doubt(self.setup.seats)
            self._follow(first)
            self._follow(visit)

    def _picked_up(self, visit: Visit) -> None:
        self._stack.is_lifted, self._prize.gone_ns, self._after_the_end = True, visit.at_ns, None
        if self.result:
            return
        self.table.active_ns = max(self.table.active_ns, visit.at_ns)
        prize = self._prize
        if prize.awards and (last := prize.awards[-1]).is_void and last.verdict.round >= self._round - 1:
            prize.closing = last  # One more card was on its way.
        if self._challenge_is_lost():
            self._award_the_challenge()
        self._collect()
        self._doubt_the_taker()

    def _doubt_the_taker(self) -> None:
        """While a pile is gone and nobody has said to whom, any count may be out by that many cards."""
        prize, counts = self._prize, self.counts
        cards = counts[PILE] if prize.gone_ns is not None and prize.closing and not prize.winner else 0
        counts.doubt(counts.seats, cards)
        counts.margins -= dict.fromkeys(counts.seats, prize.doubted)
        prize.doubted = cards

    def _collect(self) -> None:
        """Cards that were laid on a won pile go with it."""
        if self._prize.winner and self.counts[PILE]:
            spoils = self._prize.spoils
            spoils.cards += self.counts.move(PILE, spoils.place).cards
            self.table.say_counts()

    def _play_on_over_a_win(self) -> None:
        spoils = self._prize.spoils
        spoils.send(self.counts, PILE)
        spoils.cards, self._last_prize, self._prize = 0, None, Prize()
        self._stack.lose_the_order()
        self.table.say_counts()

    def _begin_another_pile(self) -> None:
        prize, counts = self._prize, self.counts
        self._collect()
        self._stack.doubt_counts()
        lead = Order(prize.winner or self._stack.order.layer(counts), sure=bool(prize.winner))
        if counts[PILE]:  # Nobody has said who took it, so the counts go by the likeliest and may be that far out.
            closing = prize.closing or self._announce_void()
            guess = closing.verdict.seats[:1] if closing.is_void else ()
            prize.spoils.cards = counts[PILE]
            prize.spoils.send(counts, draw(guess[0]) if guess else LOOSE)
            closing.piles = {SPOT: prize.spoils}
            lead = replace(lead, first=guess[0]) if guess else lead
            self.table.say_counts()
        self._stack.clear(lead)
        self._last_prize, self._prize, self._placed = prize, Prize(), set()

    # The claims.

    def rule_on_first_slap(self) -> None:
        self._catch_up()
        entry = min(self.slaps.entries, key=lambda its: its.slap.at_ns)
        claim = self._claim(entry.slap)
        if entry.may_answer and not (claim and claim.outcome is Outcome.WIN):
            self.finish.hear(entry.slap.seat, entry.slap.at_ns)
        elif claim and claim.outcome is Outcome.SLIP:
            self._announce(claim)
        elif claim:
            entry = self._race(entry, claim)
        else:
            entry = self._place_runner_up(entry)
        self.slaps.entries.remove(entry)
        self._catch_up()

    def _claim(self, slap: Slap) -> Claim | None:
        """None if the slap is free: it earns nothing and costs nothing."""
        coming = self._visits[0] if self._visits else None
        self._judge.wait_for_the_camera(slap, coming)
        if self._stack.is_lifted:
            return self._judge.weigh(slap, coming) if self.begun and not self.result else None
        may_claim = self.begun and not self.result and not self._prize.closing and self._may_claim(slap.seat)
        return self._judge.weigh(slap, coming) if may_claim else None

    def _may_claim(self, seat: int) -> bool:
        slips = [it.verdict for it in self._prize.awards if not it.undone and it.verdict.outcome is Outcome.SLIP]
        own = [slip for slip in slips if slip.seats == (seat,)]
        return not any(slip.round == self._round or (not slip.payers and self._has_none(seat)) for slip in own)

    def _has_none(self, seat: int) -> bool:
        return not self.counts[draw(seat)] and seat not in self.in_doubt

    def _first_on_this_card(self, earliest: Entry) -> Entry:
        """Which slap counts as first, after head starts. Waits while another could."""
        race = Race[Entry](self.slaps.head_starts_ns, tie_window_ns=0)
        sooner = (it for it in self.slaps.entries if it.slap.counts_ns <= earliest.slap.counts_ns)
        race.entries = [it for it in sooner if it is earliest or self._is_rival(it.slap)]
        first = race.leader(lambda seat: self.counts[draw(seat)])
        slapped = {entry.slap.seat for entry in self.slaps.entries} | self._placed
        rivals = [seat for seat in self.setup.seats if seat not in slapped and self._may_claim(seat)]
        self.table.wait(race.decided_ns(first, rivals))
        return first

    def _is_rival(self, slap: Slap) -> bool:
        """Whether it is a claim on the top card too."""
        if not self._visits:
            self._judge.wait_for_the_camera(slap, None)
        covered = any(visit.fact in NEW_CARD and visit.at_ns <= slap.at_ns for visit in self._visits)
        return not covered and slap.seat not in self._placed and self._may_claim(slap.seat)

    def _race(self, earliest: Entry, claim: Claim) -> Entry:
        first = self._first_on_this_card(earliest)
        if self._stack.is_lifted:  # The slap was for a card that the camera has not read.
            self._begin_another_pile()
        reaction_ns = first.slap.at_ns - self._shown_ns if claim.outcome is Outcome.WIN else None
        self._announce(replace(claim, slap=replace(first.slap, reaction_ns=reaction_ns)))
        self._placed.add(first.slap.seat)
        return first

    def _place_runner_up(self, earliest: Entry) -> Entry:
        """Returns the slap that it has dealt with."""
        prize, won = self._prize, self._prize.closing and self._prize.closing.verdict
        if not (prize.winner and won and won.reason is Reason.MATCH) or prize.extra_cards or self._stack.is_lifted:
            return earliest
        if not 0 <= earliest.slap.counts_ns - won.slaps[0].counts_ns <= RUNNER_UP_NS or not self._is_rival(
            earliest.slap
        ):
            return earliest
        first = self._first_on_this_card(earliest)
        slap = replace(first.slap, reaction_ns=first.slap.at_ns - self._shown_ns)
        self.table.say(RunnerUp(self.table.now_ns, won.number, slap, slap.counts_ns - won.slaps[0].counts_ns))
        self._placed.add(slap.seat)
        return first

    # The verdicts.

    def _announce(self, claim: Claim) -> None:
        slap, won = claim.slap, claim.outcome is Outcome.WIN
        if won:
            self._stack.vouch_for_top()
        by_head_start = claim.outcome is not Outcome.SLIP and any(
            it.slap.at_ns < slap.at_ns and it.slap.seat != slap.seat for it in self.slaps.entries
        )
        verdict = replace(self._verdict(claim.outcome, claim.reason, (slap.seat,)), slaps=(slap,))
        self._give_verdict(replace(verdict, by_head_start=by_head_start, pattern=claim.pattern, cards=claim.cards))

    def _announce_void(self) -> Award:
        """For a pile that the table has won without a slap, in a way that the referee could not follow."""
        return self._give_verdict(self._verdict(Outcome.VOID, Reason.MISSING_CARD, ()))

    def _challenge_is_lost(self) -> bool:
        order = self._stack.order
        return not self._prize.closing and order.challenger is not None and order.turn(self.counts) is None

    def _award_the_challenge(self) -> None:
        order, counted = self._stack.order, self._stack.counted
        if not (order.challenger and order.is_sure(self.counts)):
            self._announce_void()
            return
        since = next(place for place in reversed(range(len(counted))) if counted[place].seat == order.challenger)
        cards = tuple(card.kind for card in counted[since:])
        self._give_verdict(replace(self._verdict(Outcome.WIN, Reason.CHALLENGE, (order.challenger,)), cards=cards))

    def _verdict(self, outcome: Outcome, reason: Reason, seats: tuple[int, ...]) -> Verdict:
        tops = {SPOT: self._stack.counted[-1].kind} if self._stack.counted else {}
        number, now_ns = self.awards.next_number, self.table.now_ns
        return Verdict(now_ns, number, self._round, outcome, reason, seats, None, (), (), (), (), (), tops)

    def _give_verdict(self, verdict: Verdict) -> Award:
        prize, award = self._prize, Award(verdict, closes=verdict.outcome is not Outcome.SLIP)
        self.awards.add(award)
        self.awards.prizes[award] = prize
        prize.awards.append(award)
        if award.closes:
            prize.closing = award
            self._stack.doubt_counts()
        self.carry_out(award)
        award.verdict = replace(award.verdict, draw_cards=self.draw_cards)
        self.table.say(award.verdict)
        self._stack.tucks_owed += [verdict.at_ns] * len(award.payments)
        self.table.active_ns = self.table.now_ns
        self.finish.drop_question()
        if verdict.outcome is Outcome.SLIP and not award.payments and self._has_none(verdict.seats[0]):
            self.tell(verdict.seats[0], Notice.COOLING_OFF)
        self.counts_changed()
        return award

    def carry_out(self, award: Award) -> None:
        prize, counts = self.awards.prizes[award], self.counts
        if award.verdict.outcome is Outcome.SLIP:
            award.fine(counts, SPOT)
        elif award.is_win:
            (seat,), spoils = award.verdict.seats, prize.spoils
            if prize is self._prize:
                spoils.cards, prize.extra_cards = counts[PILE], 0
            spoils.send(counts, draw(seat))
            award.piles, prize.closing = {SPOT: spoils}, award
            award.verdict = replace(award.verdict, spots=(SPOT,), takers=(seat,), payers=())
            counts.margins -= dict.fromkeys(counts.seats, prize.doubted)
            if prize.doubted and prize is self._last_prize and not self._prize.winner:
                self._stack.lead_from(Order(seat))  # They must have led to the pile that is in play.
            prize.doubted = 0

    def counts_changed(self, corrected: Collection[int] = ()) -> None:
        self._changed_ns = self.table.now_ns
        self._doubt_the_taker()
        self._last_holders = self.counts.holders or self._last_holders

    # Time passing.

    def quiet_ns(self) -> int | None:
        prize, order, holders = self._prize, self._stack.order, self.counts.holders
        if self._challenge_is_lost() or (prize.gone_ns is not None and not prize.closing):
            return None  # A verdict is on its way.
        over_ns = max(self._shown_ns + LAST_CARD_NS, self._changed_ns + RUNNER_UP_NS)
        # A hand that is there as time runs out may have laid its card in time.
        if (hidden_ns := self.table.tracker.hidden_by(max(over_ns, self.limit_ns or 0)).get(SPOT)) is not None:
            over_ns = max(over_ns, hidden_ns + PATIENCE_NS)
        if len(holders) < 2 and not prize.closing and order.challenger not in (None, *holders):
            return self.limit_ns and max(over_ns, self.limit_ns)
        return over_ns

    def contenders(self) -> Collection[int]:
        return self._last_holders

    def number_rounds_from(self, number: int) -> None:
        self._round = max(number, self._round)
        self._prize.awards.clear()

    def timers(self) -> Iterator[Timer]:
        prize = self._prize
        if (turn := self._turn()) and turn != self._told_turn:
            yield self.table.now_ns, lambda: self._tell_turn(turn)
        if self.limit_ns and prize.winner and self.counts[PILE] and not (self.result or self.paused):
            yield self.limit_ns - 1, self._collect  # The cards are about to be counted, picked up or not.
        if self._challenge_is_lost():
            order, counted = self._stack.order, self._stack.counted
            lost_ns = counted[-2 if order.chances < 0 else -1].at_ns
            yield max(lost_ns, self._changed_ns if order.chances > 0 else 0) + CHALLENGE_NS, self._award_the_challenge
        elif prize.gone_ns is not None and not prize.closing:
            yield prize.gone_ns + COVERED_NS, self._rule_on_missing_pile

    def _rule_on_missing_pile(self) -> None:
        self._announce_void()

    def _turn(self) -> tuple[int, int, int | None] | None:
        """The round, who lays next, and their chances. Chances are not called while they are in doubt."""
        prize, order = self._prize, self._stack.order
        if prize.winner:
            return self._round, prize.winner, None
        if (seat := order.turn(self.counts)) is None:
            return None
        return self._round, seat, order.chances if order.challenger and order.is_sure(self.counts) else None

    def _tell_turn(self, turn: tuple[int, int, int | None]) -> None:
        self._told_turn = turn
        self.table.say(Turn(self.table.now_ns, *turn[1:]))

    def reminders(self) -> Iterator[Reminder]:
        prize, closing = self._prize, self._prize.closing
        if (stray_ns := self._stack.stray_ns(self.table.now_ns)) is not None and not closing:
            yield stray_ns + PATIENCE_NS, Wait.STRAY, ()
        if closing and prize.gone_ns is None and closing.is_win:
            yield closing.verdict.at_ns + PICKUP_NS, Wait.PICKUP, closing.verdict.seats
        elif closing and prize.gone_ns is not None and not closing.is_win:
            since_ns = max(prize.gone_ns, self._changed_ns)
            yield since_ns + COVERED_NS, Wait.AWARD if closing.is_void else Wait.PUT_BACK, ()
