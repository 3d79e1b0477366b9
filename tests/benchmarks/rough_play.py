"""Plays rough games as table events, and marks every verdict against what the simulated players really did.

right     The outcome, the seats and the piles are borne out by the real cards and presses.
void      The referee said that it could not tell.
wrong     Any other verdict, and each claim that was owed a verdict and got none.
innocent  A player told to pay a card by a wrong verdict: a slip, or somebody else's Splat.
stuck     No result stands a minute after the real game ended. The players do no more than answer questions.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

import typer

from device.core.rulings import Asked, Ruling, Verdict, Waiting
from device.core.time import SECOND
from device.games.catalog import referee_for
from device.games.game import Referee
from device.sim.players import usual_setup
from tests.sim.fallible import FallibleCamera
from tests.sim.marking import Grade, mark
from tests.sim.mishaps import RATES
from tests.sim.rough_family import RoughFamily

PATIENCE_NS, AFTERWARDS_NS = 60 * SECOND, 2 * SECOND
LONGEST_NS = 7200 * SECOND


@dataclass
class Played:
    family: RoughFamily
    referee: Referee
    log: list = field(default_factory=list)
    ended_ns: int | None = None  # The real game.

    def goes_on(self, now_ns):
        self.ended_ns = (self.ended_ns or now_ns) if self.family.finished else None
        patience_ns = AFTERWARDS_NS if self.referee.result else PATIENCE_NS
        return now_ns < (self.ended_ns + patience_ns if self.ended_ns else LONGEST_NS)

    @property
    def stuck(self):
        return self.ended_ns is None or self.referee.result is None

    @property
    def wrong_winner(self):
        """The real winner is the last with cards, or all who flipped in the last round if nobody has any."""
        result, family = self.referee.result, self.family
        real = family.holding or [seat for seat, due in sorted(family.witness.rounds[-1].due.items()) if due]
        return bool(result and result.winners and list(result.winners) != real)

    @property
    def marks(self):
        verdicts = [line for line in self.log if isinstance(line, Verdict)]
        return list(mark(self.referee.setup, self.family.witness, verdicts))


def as_events(setup, seed, rates=RATES):
    rng, referee = Random(seed), referee_for(setup)
    family = RoughFamily(setup, rng, lambda deed: camera.see(deed), rates)
    camera, played = FallibleCamera(setup, rng, family.agenda, family.luck, referee.hear), Played(family, referee)
    while played.goes_on(now_ns := family.agenda.next_ns):
        family.agenda.now_ns = now_ns
        for line in referee.advance(now_ns):
            played.log.append(line)
            if isinstance(line, Ruling):
                family.hear(line)
        family.agenda.run(now_ns)
        while family.gestures:
            referee.hear(family.gestures.pop(0)(now_ns + 1))
    return played


def main(
    games: int = 5000,
    first_seed: int = 0,
    roughness: float = typer.Option(1, help="Multiplies every rate."),
    cards: int = 55,
):
    """Every number of players in turn, under the usual rules."""
    rates = {mishap: rate * roughness for mishap, rate in RATES.items()}
    grades, whys, mishaps, notices, tally = Counter(), Counter(), Counter(), Counter(), Counter()
    for seed in range(first_seed, first_seed + games):
        played = as_events(replace(usual_setup(2 + seed % 5), cards=cards), seed, rates)
        marks, result = played.marks, played.referee.result
        grades.update(its.grade for its in marks)
        whys.update(f"{its.grade}: {its.why}" for its in marks)
        mishaps.update(mishap.name.lower() for _, mishap in played.family.luck.struck)
        notices.update(line.wait.value for line in played.log if isinstance(line, Waiting))
        tally["innocent"] += sum(its.innocents for its in marks)
        tally["stuck"] += played.stuck
        tally["asked"] += any(isinstance(line, Asked) for line in played.log)
        tally["no winner"] += bool(result and not result.winners)
        tally["wrong winner"] += played.wrong_winner
        for its in marks:
            if its.grade is Grade.WRONG:
                print(f"seed {seed} at {its.at_ns / SECOND:.2f} s: {its.why}, {its.innocents} fined")
        if played.stuck or played.wrong_winner:
            print(f"seed {seed}: {'stuck' if played.stuck else 'wrong winner'}", flush=True)
    share = {grade: grades[grade] / grades.total() for grade in Grade}
    print(f"Mishaps: {dict(mishaps.most_common())}\nNotices: {dict(notices.most_common())}")
    print(f"Verdicts: {dict(whys.most_common())}")
    print(
        f"{games} games: {tally['stuck']} stuck, {tally['asked']} with a question, {tally['no winner']} ended with no",
        f"winner named, {tally['wrong winner']} with the wrong winner, {tally['innocent']} innocents fined",
    )
    print(f"{grades.total()} verdicts:", ", ".join(f"{grades[it]} {it} ({share[it]:.3%})" for it in Grade))
    unended = (tally["stuck"] + tally["no winner"]) / games
    missed = tally["innocent"] or share[Grade.WRONG] > 0.001 or unended > 0.01 or tally["wrong winner"] > games / 1000
    raise typer.Exit(bool(missed))


if __name__ == "__main__":
    typer.run(main)
