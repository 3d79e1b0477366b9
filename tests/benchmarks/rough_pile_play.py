"""Snap, Slapjack and Ratscrew as table events, with quick players who make mistakes and a camera that misses things.

The players follow the referee, and award its voids as they saw them. The rates are assumed: no real game was counted.
"""

from collections import Counter
from dataclasses import replace
from random import Random

import typer

from device.core.events import GiveTo, Shown
from device.core.rulings import Outcome, Result, Ruling, Verdict
from device.core.time import MS, SECOND
from device.games.catalog import GAMES, referee_for
from device.sim.pile_family import SPOT, PileFamily
from device.sim.script import Errand, Reach
from tests.sim.fallible import FallibleCamera
from tests.sim.mishaps import RATES, Luck, Mishap
from tests.sim.pile_players import PILE_GAMES, pile_setup

CAMERA = {Mishap.UNSURE_AT_FIRST: 0.02, Mishap.UNSURE_FOR_GOOD: 0.01, Mishap.READING_MISSED: 0.01}
CAMERA[Mishap.HAND_MISSED] = RATES[Mishap.HAND_MISSED]
OUT_OF_TURN = 0.01  # Of cards.
STEP_NS, PLAY_S = 100 * MS, 90


class RoughFamily(PileFamily):
    REACTION_MS, TURN_MS, SLIPS = (500, 900), (500, 1100), 0.01

    def __init__(self, setup, rng, do, unnoticed):
        super().__init__(setup, rng, do)
        self._unnoticed, self.out_of_turn = unnoticed, 0

    def _take_turn(self, seat):
        others = [other for other in self.cards.holding if other != seat]
        if others and self.cards.pile and self.rng.random() < OUT_OF_TURN:
            self.out_of_turn += 1
            if self._unnoticed:
                return super()._take_turn(self.rng.choice(others))
            return self._lay_and_take_back(self.rng.choice(others))
        return super()._take_turn(seat)

    def _lay_and_take_back(self, seat):
        touch_ns = self.agenda.now_ns + 240 * MS
        self._do(Reach(Errand.FLIP, seat, SPOT, touch_ns, touch_ns + 300 * MS, self.cards.hands[seat][0]))
        yield touch_ns + self.ms(500, 1200)
        yield from self._reach(Errand.MEND, seat, self.cards.pile[-1])

    def rightful_winner(self, void):
        right = sorted(claim for claim, is_right in self._claims.items() if is_right)
        if void.slaps:
            return right[0][1] if right else None
        return self.cards.challenger if self.cards.challenge_is_lost else not self._laid and self._last_win[1]


def rough_game(game, seed, unnoticed=False):
    rng, setup, tally = Random(seed), pile_setup(game, 2 + seed % 5, time_limit_s=PLAY_S), Counter()
    referee, luck, faces = referee_for(setup), Luck(rng, CAMERA), []

    def report(event):
        if isinstance(event, Shown) and event.face:
            event = replace(event, kind=GAMES[game].kind_of(event.face, None), elsewhere=event.face not in faces[-2:])
            faces.append(event.face)
        referee.hear(event)

    family = RoughFamily(setup, rng, lambda deed: camera.see(deed), unnoticed)
    camera = FallibleCamera(setup, rng, family.agenda, luck, report)
    for now_ns in range(0, (PLAY_S + 30) * SECOND, STEP_NS):
        family.agenda.run(now_ns)
        for ruling in (line for line in referee.advance(now_ns) if isinstance(line, Ruling)):
            if isinstance(ruling, Verdict) and ruling.outcome is Outcome.VOID:
                tally["void"] += 1
                if seat := family.rightful_winner(ruling):
                    referee.hear(GiveTo(now_ns + 2 * SECOND, seat, ruling.number))
            elif isinstance(ruling, Verdict):
                tally["right" if family.agrees_with(ruling) else "wrong"] += 1
                tally[f"wrong {ruling.outcome} ({ruling.reason})"] += not family.agrees_with(ruling)
            elif isinstance(ruling, Result) and ruling.winners:
                most = max(family.cards.counts)
                tally["wrong winner"] += any(family.cards.counts[seat - 1] < most for seat in ruling.winners)
            family.hear(ruling)
        if referee.result and referee.result.winners:
            break
    tally["mishaps"] = len(luck.struck) + family.out_of_turn
    return +tally


def main(games: int = 300, first_seed: int = 0, unnoticed: bool = False):
    """With --unnoticed, a card that is laid out of turn stays. Otherwise it is taken back."""
    for game in PILE_GAMES:
        tallies = {seed: rough_game(game, seed, unnoticed) for seed in range(first_seed, first_seed + games)}
        wrong = [seed for seed, tally in tallies.items() if tally["wrong"] or tally["wrong winner"]]
        print(f"{game}: {games} games, {dict(sum(tallies.values(), Counter()).most_common())}. Wrong in: {wrong[:12]}")


if __name__ == "__main__":
    typer.run(main)
