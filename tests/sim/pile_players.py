"""A whole game on one pile as a script, with the players' own record of what each ruling should be."""

import math
from random import Random

from device.core.events import Button
from device.core.time import MS, SECOND
from device.decks.pack import FACES, JOKER
from device.games.catalog import GAMES
from device.games.house_rules import HouseRules
from device.games.setup import Player
from device.settings.pins import SEAT_COLOURS
from device.sim.pile_scorekeeper import PileScorekeeper
from device.sim.script import Errand, Push, Reach, Script

PILE_GAMES = ("snap", "slapjack", "ratscrew")
BLUR_NS = 200 * MS  # No camera can say on which side of a card's showing a slap this near it fell.
QUICKEST_MS = (500, 500, 700, 1000)  # One of these is the least time between a table's cards.


def pile_setup(game, players, cards=52, head_starts_ms=None, **rules):
    seated = [Player(name, ms) for name, ms in zip(SEAT_COLOURS, head_starts_ms or [0] * players, strict=False)]
    return GAMES[game].setup(seated, cards, HouseRules(**rules))


class PilePlayers:
    def __init__(self, setup, seed, quickest_ms=None, slips=0.03):
        self._setup, self._rng, self._slips = setup, Random(seed), slips
        pack = self._rng.sample([*FACES, *[JOKER] * setup.rules.jokers], setup.cards)
        self._cards = PileScorekeeper(setup, pack)
        self._quickest_ms = quickest_ms or self._rng.choice(QUICKEST_MS)
        self._last_holders = self._cards.holding
        self._covers_a_winner = False
        self.script = Script(setup)
        self.turns = []  # After each card: who is next and their chances, or None if a slap or verdict comes first.
        self._play()

    def _ms(self, low, high):
        return round(self._rng.uniform(low, high) * MS)

    def _play(self):
        cards, limit_s = self._cards, self._setup.rules.time_limit_s
        now_ns, limit_ns = SECOND, SECOND + limit_s * SECOND if limit_s else math.inf
        while now_ns < limit_ns - BLUR_NS and cards.turn:
            # The last player with cards may stop, or be quick and lay another before the game is called.
            in_time = cards.pile and now_ns - self._shown_ns < 2 * SECOND
            if len(cards.holding) == 1 and not cards.challenger and not (in_time and self._rng.random() < 0.3):
                break
            now_ns = self._turn(now_ns)
        winners = [seat for seat, hand in cards.hands.items() if len(hand) == max(cards.counts)]
        self._note("result", winners=winners if cards.holding else self._last_holders, draw_cards=cards.counts)
        self.script.end_ns = now_ns + 4 * SECOND
        self.script.pushes.sort(key=lambda push: push.at_ns)

    def _turn(self, now_ns):
        """Returns the time of the next card."""
        rng, cards = self._rng, self._cards
        self._lay(now_ns)
        self.turns.append(cards.turn and (cards.turn, cards.chances or None))
        next_ns = now_ns + self._ms(self._quickest_ms, 1.5 * self._quickest_ms)
        late, self._covers_a_winner = self._covers_a_winner, cards.can_be_slapped
        able = [seat for seat in self._setup.seats if seat not in cards.waiting]
        if cards.waiting and rng.random() < 0.1:
            self._press(rng.choice(sorted(cards.waiting)), now_ns + self._ms(200, 300))
        if cards.can_be_slapped and (noticing := [seat for seat in able if rng.random() < 0.65]):
            return self._race(now_ns, noticing)
        if late and not cards.can_be_slapped and rng.random() < 0.5:
            self._press(rng.choice(able), now_ns + self._ms(200, 300))
        elif not cards.can_be_slapped and rng.random() < self._slips:
            next_ns = self._slip(now_ns + 500 * MS * late, rng.sample(able, min(len(able), rng.choice([1, 1, 2]))))
        if cards.challenge_is_lost:
            winner = cards.challenger
            cards.take(winner)
            self._won(winner, "challenge")
            return self._take(winner, next_ns + self._ms(200, 2500))
        return next_ns

    def _lay(self, at_ns):
        seat, self._last_holders, self._shown_ns = self._cards.turn, self._cards.holding, at_ns
        held_ns = self._ms(200, min(500, 0.7 * self._quickest_ms))
        self.script.reaches.append(Reach(Errand.FLIP, seat, 1, at_ns, at_ns + held_ns, self._cards.lay(seat)))

    def _race(self, now_ns, seats):
        rng, cards, counts_ns = self._rng, self._cards, {}
        for seat in seats:
            counts_ns[seat] = now_ns + self._ms(300, 1500)
            if rng.random() < 0.3:
                counts_ns[seat] = min(counts_ns.values()) + self._ms(0.01, 20)
            elif rng.random() < 0.1 and all(cards.counts[seat - 1] != cards.counts[it - 1] for it in {*seats} - {seat}):
                counts_ns[seat] = min(counts_ns.values())
        winner, *others = sorted(seats, key=lambda seat: (counts_ns[seat], cards.counts[seat - 1]))
        slaps_ns = [counts_ns[seat] + self._setup.player(seat).head_start_ms * MS for seat in seats]
        for seat, at_ns in zip(seats, slaps_ns, strict=True):
            self._press(seat, at_ns)
        follower = cards.turn
        if not (follower and len(cards.holding) > 1 and cards.hands[follower] and rng.random() < 0.1):
            follower = None
        cards.take(winner)
        self._won(winner, "match")
        for seat in sorted(others, key=lambda seat: counts_ns[seat]):
            if (behind_ns := counts_ns[seat] - counts_ns[winner]) <= SECOND:
                self._note("runner-up", seat=seat, behind_ms=round(behind_ns / MS, 3))
        done_ns = max(slaps_ns) + BLUR_NS
        if follower and follower != winner and len(cards.hands[follower]) > 1:  # Their hand was already on its way.
            cards.hands[winner].append(card := cards.hands[follower].popleft())
            self.script.reaches.append(Reach(Errand.FLIP, follower, 1, done_ns, done_ns + 250 * MS, card))
            self._note("recounted", draw_cards=cards.counts)
        return self._take(winner, done_ns + self._ms(700, 1400))

    def _slip(self, now_ns, seats):
        paid = []
        for seat in seats:
            now_ns += self._ms(200, 450)
            self._press(seat, now_ns)
            if self._rng.random() < 0.2:  # Once more, which is free.
                self._press(seat, now_ns + self._ms(220, 260))
            self._last_holders = self._cards.holding or self._last_holders
            paid.append((seat, self._cards.slip(seat)))
            self._note("verdict", outcome="slip", seats=[seat], draw_cards=self._cards.counts)
        self.turns[-1], now_ns = None, now_ns + 500 * MS
        for seat, card in paid:
            if card:
                touch_ns = now_ns + self._ms(400, 700)
                now_ns = touch_ns + self._ms(150, 260)
                self.script.reaches.append(Reach(Errand.TUCK, seat, 1, touch_ns, now_ns, card))
        return now_ns + self._ms(500, 900)

    def _take(self, seat, touch_ns):
        self.turns[-1], self._covers_a_winner = None, False
        self.script.reaches.append(reach := Reach(Errand.TAKE, seat, 1, touch_ns, touch_ns + self._ms(150, 260)))
        if self._rng.random() < 0.1:  # Slaps are free until the next card.
            self._press(self._rng.choice(self._setup.seats), reach.leave_ns + self._ms(300, 400))
        return reach.leave_ns + self._ms(700, 1200)

    def _press(self, seat, at_ns):
        self.script.pushes.append(Push(seat, Button.SLAP, at_ns, self._ms(40, 120)))

    def _won(self, seat, reason):
        counts = self._cards.counts
        self._note("verdict", outcome="win", reason=reason, seats=[seat], callout=None, spots=[1], draw_cards=counts)

    def _note(self, kind, **facts):
        self.script.record.append({"type": kind, **facts})
