"""Rough players. They keep their real cards whatever the referee counts, and a witness keeps the truth."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from device.core import rulings
from device.core.cards import Callout
from device.core.events import Button, Correction, End, GiveTo
from device.core.rulings import Outcome, Ruling, Verdict, Wait
from device.core.setup import Setup
from device.core.time import MS, SECOND
from device.decks.deck_store import BACK
from device.sim.agenda import Plan
from device.sim.family import Family
from device.sim.mishaps import RATES, Luck, Mishap
from device.sim.pack import Errands
from device.sim.players import CALLS
from device.sim.scorekeeper import calls_on
from device.sim.script import APPROACH_NS, Deed, Errand, Lie, Light, Nudge, Push, Reach
from device.sim.witness import Witness

LIES = {Mishap.TWO_CARDS: Lie.DOUBLED, Mishap.HALF_OFF: Lie.HALF_OFF, Mishap.BETWEEN_PILES: Lie.BETWEEN}


class RoughFamily(Family):
    PACE_MS = (650, 1050)
    LOOK_MS = (1900, 2600)

    def __init__(
        self, setup: Setup, rng: Random, do: Callable[[Deed], None], rates: dict[Mishap, float] = RATES
    ) -> None:
        super().__init__(setup, rng, self._witnessed)
        self.witness, self.luck, self._act = Witness(setup), Luck(rng, rates), do
        self.gestures: list[Callable[[int], Correction]] = []  # Made with the referee's button, for the caller to take.
        self._stale: set[int] = set()  # Spots whose top is not to be claimed: it is old, or face down.
        self._sleeves: list[Reach] = []
        self._released_ns: dict[tuple[int, Button], int] = {}

    @property
    def finished(self) -> bool:
        return len(self.pack.holding) < 2 and not self._chores and self.agenda.now_ns >= self._busy_ns

    def hear(self, ruling: Ruling) -> None:
        if isinstance(ruling, rulings.Amended | rulings.Recounted):
            return  # It is only following what they did.
        super().hear(ruling)
        if isinstance(ruling, rulings.Waiting) and ruling.wait is Wait.HIDDEN:
            for sleeve in self._sleeves:
                sleeve.leave_ns = min(sleeve.leave_ns, self.agenda.now_ns + self.ms(1000, 2500))
        elif isinstance(ruling, rulings.Waiting) and ruling.wait is Wait.FLIP and self.finished:
            self.gestures.append(End)

    def _witnessed(self, deed: Deed) -> None:
        if isinstance(deed, Push):
            if deed.at_ns < self._released_ns.get((deed.seat, deed.button), 0) + 40 * MS:
                return  # That button is down already.
            self._released_ns[deed.seat, deed.button] = deed.at_ns + deed.held_ns
        self.witness.note(deed)
        self._act(deed)

    def _strikes(self, mishap: Mishap) -> bool:
        return self.luck.strikes(mishap, self.agenda.now_ns)

    def _plays_on(self) -> bool:
        return len(self.pack.holding) > 1

    def _recount(self) -> None:
        """Real cards do not come and go to suit the referee."""

    def _round(self) -> Plan:
        yield from self._accidents()
        yield from super()._round()

    def _accidents(self) -> Plan:
        """Between rounds."""
        rng, tops, seat = self.rng, self.pack.tops, self.rng.choice(self.pack.holding)
        if tops and self._strikes(Mishap.SWEPT):
            yield from self._all_at_once([(Errand.TAKE, seat, spot, None) for spot in tops])
            if rng.random() < 0.5:
                yield from self._run_errands(self._gathered(Errand.PUT_BACK, list(tops)))
            else:
                for spot in tops:
                    self.pack.sweep(spot, rng.choice(self.pack.holding))
        elif tops and self._strikes(Mishap.SPILLED):
            spots = rng.sample(list(tops), rng.randint(1, len(tops)))
            spilling = self._gathered(Errand.SPILL, spots)
            yield from self._all_at_once([(errand, seat, spot, card) for errand, _, spot, card in spilling])
            yield from self._run_errands(self._gathered(Errand.SQUARE, spots))
        yield self._busy_ns
        if self._strikes(Mishap.LIGHT):
            yield from self._change_the_light()
        if self._strikes(Mishap.NUDGE):
            self._do(Nudge(self.agenda.now_ns + self.ms(0, 2500), self.ms(0, 400)))

    def _all_at_once(self, errands: Errands) -> Plan:
        for errand, seat, spot, card in errands:
            touch_ns = self.agenda.now_ns + self.ms(300, 600)
            self._do(Reach(errand, seat, spot, touch_ns, touch_ns + self.ms(150, 260), card))
        yield self.agenda.now_ns + self.ms(2500, 9000)

    def _gathered(self, errand: Errand, spots: list[int]) -> Errands:
        """In whatever order the cards fell."""
        for spot in spots:
            self.rng.shuffle(self.pack.piles[spot])
        return [(errand, self.setup.seat_at(spot), spot, self.pack.piles[spot][-1]) for spot in spots]

    def _change_the_light(self) -> Plan:
        rng, how = self.rng, self.rng.choice(["dimmed", "switched", "off and on"])
        if how == "off and on":
            self._do(Light(self.agenda.now_ns, 0.03))
            yield self.agenda.now_ns + self.ms(500, 4000)
            self._do(Light(self.agenda.now_ns, 1))
            yield self.agenda.now_ns + self.ms(500, 1500)
        else:
            fade_ns = self.ms(300, 2000) if how == "dimmed" else 0
            self._do(Light(self.agenda.now_ns + self.ms(0, 2500), rng.uniform(0.4, 1.1), fade_ns, not fade_ns))

    def _flip_all(self, now_ns: int) -> None:
        rng, self._stale = self.rng, set()
        self.witness.begin_round({seat: len(hand) for seat, hand in self.pack.hands.items()})
        super()._flip_all(now_ns)
        if self._flips and self._strikes(Mishap.SLEEVE):
            flip = rng.choice(self._flips)
            touch_ns = flip.touch_ns + self.ms(100, 2000)
            self._sleeves = [Reach(Errand.REST, flip.seat, flip.spot, touch_ns, touch_ns + self.ms(1000, 15_000))]
            self._do(self._sleeves[0])
        if self._strikes(Mishap.BLIND_SLAP):
            self._mean_to_slap(rng.choice(self._claiming), now_ns + self.ms(0, 700), rng.choice([None, *CALLS]))
        if self._strikes(Mishap.HOLDING):
            button = rng.choice(list(Button))
            self._do(Push(rng.choice(self._claiming), button, now_ns + self.ms(0, 1500), self.ms(2000, 8000)))
            self.hold_on(now_ns + 3300 * MS if button is Button.SLAP else 0)

    def _flip(self, seat: int, spot: int, touch_ns: int) -> None:
        if self._flips and self._strikes(Mishap.MISSED_FLIP):
            self._fall_behind(seat, spot)
            self.hold_on(touch_ns + self.rng.choice([0, 6 * SECOND]))  # The others may wait in vain, or not notice.
        elif self._flips and self._strikes(Mishap.LATE_FLIP):
            self._fall_behind(seat, spot)
            touch_ns += self.ms(400, 2000) if self.rng.random() < 0.8 else self.ms(2000, 6000)
            self.agenda.start(self._flip_late(seat, spot, touch_ns), touch_ns - APPROACH_NS)
            self.hold_on(touch_ns + self.ms(*self.LOOK_MS))
        elif self.pack.hands[seat]:
            self._flip_anyhow(seat, spot, touch_ns)

    def _fall_behind(self, seat: int, spot: int) -> None:
        """With one card for two spots, neither top is live until it comes."""
        single = self.witness.rounds[-1].due[seat] == 1
        self._stale.update(self.setup.spots_of(seat) if single else [spot])

    def _flip_late(self, seat: int, spot: int, touch_ns: int) -> Plan:
        if self.pack.hands[seat]:
            before = calls_on(self._in_play())
            self._stale -= set(self.setup.spots_of(seat) if self.witness.rounds[-1].due[seat] == 1 else [spot])
            self._flip_anyhow(seat, spot, touch_ns)
            if not before:
                self._look(calls_on(self._in_play()), self._flips[-1].clear_ns)
        yield from ()

    def _flip_anyhow(self, seat: int, spot: int, touch_ns: int) -> None:
        lie = next((lie for mishap, lie in LIES.items() if self._strikes(mishap)), Lie.ON_THE_PILE)
        if lie is Lie.DOUBLED and len(self.pack.hands[seat]) > len(self.setup.spots_of(seat)):
            self.pack.flip(seat, spot)
        card, face_down = self.pack.flip(seat, spot), self._strikes(Mishap.FACE_DOWN)
        flip = Reach(Errand.FLIP, seat, spot, touch_ns, touch_ns + self.ms(90, 150), BACK if face_down else card, lie)
        self._lay(flip)
        if face_down or lie is Lie.BETWEEN:
            self._stale.update([spot] * face_down)
            mend_ns = touch_ns + self.ms(700, 5000)
            self.agenda.start(self._mend(flip, card, mend_ns), mend_ns - APPROACH_NS)
            self.hold_on(mend_ns + self.ms(*self.LOOK_MS))

    def _mend(self, flip: Reach, card: str, touch_ns: int) -> Plan:
        before = calls_on(self._in_play())
        self._do(mend := Reach(Errand.MEND, flip.seat, flip.spot, touch_ns, touch_ns + self.ms(150, 400), card))
        self._stale.discard(flip.spot)
        if flip.card == BACK and not before:
            self._look(calls_on(self._in_play()), mend.clear_ns)
        yield from ()

    def _in_play(self) -> dict[int, str]:
        """Now and then a stale top is taken for a new one."""
        fooled = self._stale and self.rng.random() < 0.15
        return {spot: card for spot, card in self.pack.tops.items() if fooled or spot not in self._stale}

    def _claim(self, seat: int, at_ns: int, call: str | None) -> None:
        if not self._strikes(Mishap.MASHING):
            return super()._claim(seat, at_ns, call)
        self.hold_on(at_ns + 2 * SECOND)
        for button in Button:
            push_ns = at_ns if button is Button.SLAP else at_ns + self.ms(-180, 100)
            for _ in range(self.rng.randint(1, 5)):
                self._do(Push(seat, button, push_ns, self.ms(30, 70)))
                push_ns += self.ms(120, 220)
        return None

    def _obey(self, verdict: Verdict) -> Plan:
        if verdict.outcome is Outcome.VOID:
            yield from self._decide(verdict)
            return
        if verdict.payers and self._strikes(Mishap.UNPAID):
            if verdict.outcome is Outcome.SLIP:
                return
            verdict = replace(verdict, payers=verdict.payers[1:])
        if verdict.outcome in (Outcome.WIN, Outcome.TIE):
            others = [spot for spot in self.pack.tops if spot not in verdict.spots]
            if self._strikes(Mishap.NO_PILES):
                self.hold_on(self.agenda.now_ns + self.ms(0, 8000))
                yield from self._run_errands(self.pack.award(verdict, ()))
                return
            if others and self._strikes(Mishap.WRONG_PILES):
                verdict = replace(verdict, spots=(verdict.spots[0], self.rng.choice(others)))
        yield from super()._obey(verdict)

    def _decide(self, void: Verdict) -> Plan:
        """They give a void to the first whose claim was good, if anyone's was."""
        yield self.agenda.now_ns + self.ms(1000, 3000)
        for slap in (slap for slap in self.witness.slaps if slap.at_ns >= void.slaps[0].at_ns):
            if (truth := self.witness.truth(slap)).pairs and max(truth.rounds) == len(self.witness.rounds) - 1:
                self.gestures.append(partial(GiveTo, seat=slap.seat))
                callout = Callout(truth.call) if truth.call else None
                payers = tuple(seat for seat in self.pack.holding if callout is Callout.SPLAT and seat != slap.seat)
                won = replace(void, seats=(slap.seat,), callout=callout, payers=payers)
                yield from self._run_errands(self.pack.award(won, min(truth.pairs)))
                return
