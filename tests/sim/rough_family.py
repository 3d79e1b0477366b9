"""Rough players. They keep their real cards whatever the referee counts, and a witness keeps the truth."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from random import Random

from device.core import rulings
from device.core.events import Button, Callout, Correction, GiveTo
from device.core.rulings import Outcome, Ruling, Verdict, Wait
from device.core.time import MS, SECOND
from device.games.go_bananas.cards import USUAL_DECK
from device.games.setup import Setup
from device.sim.agenda import Agenda, Plan
from device.sim.players import CALLS, QUICK, QUICK_MS, STRAIGHTENS
from device.sim.scorekeeper import Pair, calls_on
from device.sim.script import APPROACH_NS, Deed, Errand, Lie, Light, Nudge, Push, Reach
from tests.sim.fallible import BACK
from tests.sim.mishaps import RATES, Luck, Mishap
from tests.sim.witness import Witness

LIES = {Mishap.TWO_CARDS: Lie.DOUBLED, Mishap.HALF_OFF: Lie.HALF_OFF, Mishap.BETWEEN_PILES: Lie.BETWEEN}
LOOK_MS = (1900, 2600)  # From one flip to the next, at the least.
LISTEN_NS = 200 * MS
COMMITTED_NS = 250 * MS  # A hand this near its button comes down whatever is announced.
VERDICT_NS = 1_800 * MS  # How long they wait for one after a slap.
SAYS_WHO_WON = 0.7  # After a void. Otherwise the winner just takes the piles.

Errands = list[tuple[Errand, int, int, str | None]]  # What a hand must do, whose it is, the spot, and the card it has.


class RoughFamily:
    def __init__(
        self, setup: Setup, rng: Random, do: Callable[[Deed], None], rates: dict[Mishap, float] = RATES
    ) -> None:
        """Each deed is passed to `do` before it begins."""
        self.setup, self.rng, self.agenda, self._act = setup, rng, Agenda(), do
        self.witness, self.luck = Witness(setup), Luck(rng, rates)
        deck = rng.sample([kind for kind, copies in USUAL_DECK.items() for _ in range(copies)], setup.cards)
        each = len(deck) // len(setup.players)
        self.hands = {seat: deck[(seat - 1) * each : seat * each] for seat in setup.seats}  # From the bottom.
        self.piles: dict[int, list[str]] = {spot: [] for spot in setup.spots}
        self.gestures: list[Callable[[int], Correction]] = []  # Made with the referee's button, for the caller to take.
        self._pace_ms = {seat: rng.uniform(650, 1050) for seat in setup.seats}
        self._chores: deque[Verdict] = deque()
        self._flips: list[Reach] = []  # Of this round.
        self._claiming: list[int] = []
        self._stale: set[int] = set()  # Spots whose top is not to be claimed: it is old, or face down.
        self._sleeves: list[Reach] = []
        self._released_ns: dict[tuple[int, Button], int] = {}
        self._busy_ns = 0  # Nobody touches the cards before this.
        self._closed = False
        self.agenda.start(self._play(), SECOND)

    @property
    def holding(self) -> list[int]:
        return [seat for seat, hand in self.hands.items() if hand]

    @property
    def tops(self) -> dict[int, str]:
        return {spot: pile[-1] for spot, pile in self.piles.items() if pile}

    @property
    def finished(self) -> bool:
        return len(self.holding) < 2 and not self._chores and self.agenda.now_ns >= self._busy_ns

    def hear(self, ruling: Ruling) -> None:
        if isinstance(ruling, Verdict):
            self._chores.append(ruling)
            self._hold_on(ruling.at_ns + self._ms(500, 900))
            self._closed |= ruling.outcome in (Outcome.WIN, Outcome.TIE, Outcome.VOID)
        elif isinstance(ruling, rulings.Waiting) and ruling.wait is Wait.HIDDEN:
            for sleeve in self._sleeves:
                sleeve.leave_ns = min(sleeve.leave_ns, self.agenda.now_ns + self._ms(1000, 2500))
        elif isinstance(ruling, rulings.Asked):
            self.agenda.start(self._answer(ruling, self._flips), ruling.at_ns + 2 * SECOND)

    def _answer(self, asked: rulings.Asked, flips: list[Reach]) -> Plan:
        """Truthfully, unless they have played on. These slaps are no claims, so the witness is not told."""
        if flips is self._flips and not self._chores:
            most = max(map(len, self.hands.values()))
            for seat in self.holding:
                if asked.question is rulings.Question.HAS_CARDS or len(self.hands[seat]) == most:
                    self._act(Push(seat, Button.SLAP, self.agenda.now_ns + self._ms(300, 1500), self._ms(40, 160)))
            self._hold_on(self.agenda.now_ns + 3 * SECOND)
        yield from ()

    def _ms(self, low: float, high: float) -> int:
        return round(self.rng.uniform(low, high) * MS)

    def _hold_on(self, until_ns: int) -> None:
        self._busy_ns = max(self._busy_ns, until_ns)

    def _strikes(self, mishap: Mishap) -> bool:
        return self.luck.strikes(mishap, self.agenda.now_ns)

    def _do(self, deed: Deed) -> None:
        if isinstance(deed, Push):
            if deed.at_ns < self._released_ns.get((deed.seat, deed.button), 0) + 40 * MS:
                return  # That button is down already.
            self._released_ns[deed.seat, deed.button] = deed.at_ns + deed.held_ns
        self.witness.note(deed)
        self._act(deed)

    def _play(self) -> Plan:
        while True:
            yield from self._tidy()
            if len(self.holding) > 1:
                yield from self._accidents()
                yield from self._tidy()
            if len(self.holding) > 1:
                yield from self._round()
            else:
                yield self.agenda.now_ns + 2 * LISTEN_NS

    # Between rounds.

    def _accidents(self) -> Plan:
        rng, tops, seat = self.rng, self.tops, self.rng.choice(self.holding)
        if tops and self._strikes(Mishap.SWEPT):
            yield from self._all_at_once([(Errand.TAKE, seat, spot, None) for spot in tops])
            if rng.random() < 0.5:
                yield from self._run_errands(self._gathered(Errand.PUT_BACK, list(tops)))
            else:
                for spot in tops:
                    self._take(spot, self.hands[rng.choice(self.holding)])
        elif tops and self._strikes(Mishap.SPILLED):
            spots = rng.sample(list(tops), rng.randint(1, len(tops)))
            spilling = self._gathered(Errand.SPILL, spots)
            yield from self._all_at_once([(errand, seat, spot, card) for errand, _, spot, card in spilling])
            yield from self._run_errands(self._gathered(Errand.SQUARE, spots))
        yield self._busy_ns
        if self._strikes(Mishap.LIGHT):
            yield from self._change_the_light()
        if self._strikes(Mishap.NUDGE):
            self._do(Nudge(self.agenda.now_ns + self._ms(0, 2500), self._ms(0, 400)))

    def _all_at_once(self, errands: Errands) -> Plan:
        for errand, seat, spot, card in errands:
            touch_ns = self.agenda.now_ns + self._ms(300, 600)
            self._do(Reach(errand, seat, spot, touch_ns, touch_ns + self._ms(150, 260), card))
        yield self.agenda.now_ns + self._ms(2500, 9000)

    def _gathered(self, errand: Errand, spots: list[int]) -> Errands:
        """In whatever order the cards fell."""
        for spot in spots:
            self.rng.shuffle(self.piles[spot])
        return [(errand, self.setup.seat_at(spot), spot, self.piles[spot][-1]) for spot in spots]

    def _change_the_light(self) -> Plan:
        rng, how = self.rng, self.rng.choice(["dimmed", "switched", "off and on"])
        if how == "off and on":
            self._do(Light(self.agenda.now_ns, 0.03))
            yield self.agenda.now_ns + self._ms(500, 4000)
            self._do(Light(self.agenda.now_ns, 1))
            yield self.agenda.now_ns + self._ms(500, 1500)
        else:
            fade_ns = self._ms(300, 2000) if how == "dimmed" else 0
            self._do(Light(self.agenda.now_ns + self._ms(0, 2500), rng.uniform(0.4, 1.1), fade_ns, not fade_ns))

    # A round.

    def _round(self) -> Plan:
        rng, now_ns = self.rng, self.agenda.now_ns + APPROACH_NS
        self._closed, self._flips, self._stale, self._claiming = False, [], set(), self.holding
        self.witness.begin_round({seat: len(hand) for seat, hand in self.hands.items()})
        for seat in self.holding:
            spots, lag_ns = self.setup.spots_of(seat), self._ms(0, 180)
            for spot in sorted(rng.sample(spots, min(len(spots), len(self.hands[seat])))):
                self._flip(seat, spot, now_ns + lag_ns + self._ms(0, 50))
        self._distractions(now_ns)
        down_ns = max(flip.touch_ns for flip in self._flips)
        self._look(calls_on(self._in_play()), down_ns)
        self._hold_on(max(flip.clear_ns for flip in self._flips) + LISTEN_NS)
        for at_ns in range(down_ns, now_ns + self._ms(*LOOK_MS), 2 * LISTEN_NS):
            if not self._closed:
                yield at_ns + LISTEN_NS

    def _distractions(self, now_ns: int) -> None:
        rng = self.rng
        if self._strikes(Mishap.SLEEVE):
            flip = rng.choice(self._flips)
            touch_ns = flip.touch_ns + self._ms(100, 2000)
            self._sleeves = [Reach(Errand.REST, flip.seat, flip.spot, touch_ns, touch_ns + self._ms(1000, 15_000))]
            self._do(self._sleeves[0])
        if self._strikes(Mishap.BLIND_SLAP):
            self._mean_to_slap(rng.choice(self._claiming), now_ns + self._ms(0, 700), rng.choice([None, *CALLS]))
        if self._strikes(Mishap.HOLDING):
            button = rng.choice(list(Button))
            self._do(Push(rng.choice(self._claiming), button, now_ns + self._ms(0, 1500), self._ms(2000, 8000)))
            self._hold_on(now_ns + 3300 * MS if button is Button.SLAP else 0)

    def _flip(self, seat: int, spot: int, touch_ns: int) -> None:
        if self._flips and self._strikes(Mishap.MISSED_FLIP):
            self._fall_behind(seat, spot)
            self._hold_on(touch_ns + self.rng.choice([0, 6 * SECOND]))  # The others may wait in vain, or not notice.
        elif self._flips and self._strikes(Mishap.LATE_FLIP):
            self._fall_behind(seat, spot)
            touch_ns += self._ms(400, 2000) if self.rng.random() < 0.8 else self._ms(2000, 6000)
            self.agenda.start(self._flip_late(seat, spot, touch_ns), touch_ns - APPROACH_NS)
            self._hold_on(touch_ns + self._ms(*LOOK_MS))
        elif self.hands[seat]:
            self._flip_anyhow(seat, spot, touch_ns)

    def _fall_behind(self, seat: int, spot: int) -> None:
        """With one card for two spots, neither top is live until it comes."""
        single = self.witness.rounds[-1].due[seat] == 1
        self._stale.update(self.setup.spots_of(seat) if single else [spot])

    def _flip_late(self, seat: int, spot: int, touch_ns: int) -> Plan:
        if self.hands[seat]:
            before, down = calls_on(self._in_play()), [flip for flip in self._flips if flip.lie is not Lie.BETWEEN]
            self._stale -= set(self.setup.spots_of(seat) if self.witness.rounds[-1].due[seat] == 1 else [spot])
            self._flip_anyhow(seat, spot, touch_ns)
            if not before:
                self._look(calls_on(self._in_play()), touch_ns)
            if down and self.rng.random() < 3 * STRAIGHTENS:  # A finger shifts a card that is down already.
                other = self.rng.choice(down)
                self._shift(seat, other.spot, max(other.clear_ns + 150 * MS, touch_ns + self._ms(0, 300)))
        yield from ()

    def _flip_anyhow(self, seat: int, spot: int, touch_ns: int) -> None:
        lie = next((lie for mishap, lie in LIES.items() if self._strikes(mishap)), Lie.ON_THE_PILE)
        doubled = lie is Lie.DOUBLED and len(self.hands[seat]) > len(self.setup.spots_of(seat))
        self.piles[spot] += [self.hands[seat].pop() for _ in range(1 + doubled)]
        card, face_down = self.piles[spot][-1], self._strikes(Mishap.FACE_DOWN)
        flip = Reach(Errand.FLIP, seat, spot, touch_ns, touch_ns + self._ms(300, 600), BACK if face_down else card, lie)
        self._flips.append(flip)
        self._do(flip)
        if face_down or lie is Lie.BETWEEN:
            self._stale.update([spot] * face_down)
            mend_ns = flip.clear_ns + self._ms(500, 4800)
            self.agenda.start(self._mend(flip, card, mend_ns), mend_ns - APPROACH_NS)
            self._hold_on(mend_ns + self._ms(*LOOK_MS))
        elif self.rng.random() < STRAIGHTENS:
            self._shift(seat, spot, flip.clear_ns + self._ms(150, 300))

    def _shift(self, seat: int, spot: int, touch_ns: int) -> None:
        self._do(shift := Reach(Errand.SQUARE, seat, spot, touch_ns, touch_ns + self._ms(100, 250)))
        self._hold_on(shift.clear_ns)

    def _mend(self, flip: Reach, card: str, touch_ns: int) -> Plan:
        before = calls_on(self._in_play())
        self._do(Reach(Errand.MEND, flip.seat, flip.spot, touch_ns, touch_ns + self._ms(300, 600), card))
        self._stale.discard(flip.spot)
        if flip.card == BACK and not before:
            self._look(calls_on(self._in_play()), touch_ns)
        yield from ()

    # Claims.

    def _in_play(self) -> dict[int, str]:
        """Now and then a stale top is taken for a new one."""
        fooled = self._stale and self.rng.random() < 0.15
        return {spot: card for spot, card in self.tops.items() if fooled or spot not in self._stale}

    def _look(self, matches: dict[Pair, str], seen_ns: int) -> None:
        """Most pairs are noticed and rightly called. Now and then somebody sees one that is not there."""
        rng = self.rng
        for seat in self._claiming:
            luck, pace_ms = rng.random(), self._pace_ms[seat] * math.exp(rng.gauss(0, 0.2))
            at_ns = seen_ns + (self._ms(*QUICK_MS) if rng.random() < QUICK else round(max(300, pace_ms) * MS))
            if matches and luck < 0.85:
                call = rng.choice(list(matches.values()) if rng.random() < 0.94 else [None, *CALLS])
                self._mean_to_slap(seat, at_ns, call)
            elif luck > 0.985:
                self._mean_to_slap(seat, at_ns, call := rng.choice(CALLS))
                for other in self._claiming if not matches else ():
                    if other != seat and self._strikes(Mishap.COPIED_SLAP):
                        self._mean_to_slap(other, at_ns + self._ms(200, 600), call)

    def _mean_to_slap(self, seat: int, at_ns: int, call: str | None) -> None:
        def plan(flips: list[Reach]) -> Plan:
            if not self._closed and flips is self._flips:
                self._claim(seat, at_ns, call)
            yield from ()

        self.agenda.start(plan(self._flips), at_ns - COMMITTED_NS)

    def _claim(self, seat: int, at_ns: int, call: str | None) -> None:
        if self._strikes(Mishap.MASHING):
            self._hold_on(at_ns + 2 * SECOND)
            for button in Button:
                push_ns = at_ns if button is Button.SLAP else at_ns + self._ms(-180, 100)
                for _ in range(self.rng.randint(1, 5)):
                    self._do(Push(seat, button, push_ns, self._ms(30, 70)))
                    push_ns += self._ms(120, 220)
            return
        self._do(Push(seat, Button.SLAP, at_ns, self._ms(40, 160)))
        if call:
            self._do(Push(seat, Button(call), at_ns + self._ms(-180, 350), self._ms(60, 180)))
        self._hold_on(at_ns + VERDICT_NS)

    # Doing as they are told, or not.

    def _tidy(self) -> Plan:
        while self._chores or self.agenda.now_ns < self._busy_ns:
            if self.agenda.now_ns < self._busy_ns:
                yield self._busy_ns
            else:
                yield from self._obey(self._chores[0])
                self._chores.popleft()

    def _obey(self, verdict: Verdict) -> Plan:
        seat, unpaid = verdict.seats[0], bool(verdict.payers) and self._strikes(Mishap.UNPAID)
        if verdict.outcome is Outcome.VOID:
            yield from self._decide(verdict)
        elif verdict.outcome is Outcome.SLIP and verdict.spots and self.hands[seat] and not unpaid:
            self.piles[verdict.spots[0]].insert(0, card := self.hands[seat].pop())
            yield from self._run_errands([(Errand.TUCK, seat, verdict.spots[0], card)])
        elif verdict.outcome in (Outcome.WIN, Outcome.TIE):
            spots = verdict.spots or self._own_pair(verdict)
            others = [spot for spot in self.tops if spot not in spots]
            if self._strikes(Mishap.NO_PILES):
                self._hold_on(self.agenda.now_ns + self._ms(0, 8000))
                spots = ()
            elif spots and others and self._strikes(Mishap.WRONG_PILES):
                spots = (spots[0], self.rng.choice(others))
            yield from self._collect(replace(verdict, payers=verdict.payers[unpaid:]), spots)

    def _own_pair(self, verdict: Verdict) -> tuple[int, ...]:
        """They were told to take it, and not which it is."""
        slap = next(slap for slap in self.witness.slaps if slap.at_ns == verdict.slaps[0].at_ns)
        return min(self.witness.truth(slap).pairs, default=())

    def _decide(self, void: Verdict) -> Plan:
        """They give a void to the first whose claim was good, if anyone's was."""
        yield self.agenda.now_ns + self._ms(1000, 3000)
        for slap in (slap for slap in self.witness.slaps if slap.at_ns >= void.slaps[0].at_ns):
            if (truth := self.witness.truth(slap)).pairs and max(truth.rounds) == len(self.witness.rounds) - 1:
                yield from self._award(void, slap.seat, min(truth.pairs), truth.call)
                return

    def _award(self, void: Verdict, winner: int, pair: Pair, call: str | None) -> Plan:
        if self.rng.random() < SAYS_WHO_WON:
            self.gestures.append(partial(GiveTo, seat=winner))
        callout = Callout(call) if call else None
        payers = tuple(seat for seat in self.holding if callout is Callout.SPLAT and seat != winner)
        yield from self._collect(replace(void, seats=(winner,), callout=callout, payers=payers), pair)

    def _collect(self, verdict: Verdict, spots: Sequence[int]) -> Plan:
        errands: Errands = []
        for spot, seat in zip(spots, verdict.takers or cycle(verdict.seats), strict=False):
            if self.piles[spot]:
                self._take(spot, [] if verdict.callout is Callout.SPLAT else self.hands[seat])
                errands.append((Errand.TAKE, seat, spot, None))
        for payer, seat in zip(verdict.payers, cycle(verdict.seats)):
            if self.hands[payer]:
                self.hands[seat].insert(0, self.hands[payer].pop())
        yield from self._run_errands(errands)

    def _take(self, spot: int, hand: list[str]) -> None:
        hand[:0] = self.piles[spot]
        self.piles[spot].clear()

    def _run_errands(self, errands: Errands) -> Plan:
        for errand, seat, spot, card in errands:
            touch_ns = self.agenda.now_ns + self._ms(300, 400)
            reach = Reach(errand, seat, spot, touch_ns, touch_ns + self._ms(150, 260), card)
            self._do(reach)
            yield reach.leave_ns + 200 * MS
        if errands and len(self._chores) <= 1:
            self._hold_on(self.agenda.now_ns + self._ms(700, 1100))
