"""Plays rough games, and marks every verdict against what the simulated players really did.

right     The outcome, the seats and the piles are borne out by the real cards and presses.
void      The referee said that it could not tell, or had paused for a shaken camera.
wrong     Any other verdict, and each claim that was owed a verdict and got none.
innocent  A player told to pay a card by a wrong verdict: a slip, or somebody else's Splat.
stuck     No result stands a minute after the real game ended, with players who only follow the referee's notices.
"""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace
from random import Random

import cv2
import typer

from device.core.events import Pause, Resume
from device.core.rulings import Ending, Ruling, Verdict, Waiting
from device.core.time import SECOND
from device.decks import deck_store
from device.games.go_bananas import Referee
from device.pipeline.pipeline import EdgesReported, Frame, NoFrames, Pipeline
from device.settings.home import OWN_DECK
from device.sim.fallible import FallibleCamera
from device.sim.marking import Grade, mark
from device.sim.mishaps import RATES
from device.sim.open_table import OpenTable
from device.sim.players import usual_setup
from device.sim.rough_family import RoughFamily
from device.sim.table import FPS
from vision.mount import Mount, View
from vision.reader import Reader

PATIENCE_NS, AFTERWARDS_NS = 60 * SECOND, 2 * SECOND
LONGEST_NS = 7200 * SECOND


@dataclass
class Played:
    family: RoughFamily
    referee: Referee
    log: list = field(default_factory=list)
    pauses_ns: list = field(default_factory=list)  # When each began and ended.
    ended_ns: int | None = None  # The real game.

    def follow(self, lines):
        self.log += lines
        for ruling in (line for line in lines if isinstance(line, Ruling)):
            self.family.hear(ruling)

    def gestures(self, at_ns):
        made, self.family.gestures = self.family.gestures, []
        return [gesture(at_ns) for gesture in made]

    def goes_on(self, now_ns):
        self.ended_ns = (self.ended_ns or now_ns) if self.family.finished else None
        patience_ns = AFTERWARDS_NS if self.referee.result else PATIENCE_NS
        return now_ns < (self.ended_ns + patience_ns if self.ended_ns else LONGEST_NS)

    @property
    def stuck(self):
        return self.ended_ns is None or self.referee.result is None

    @property
    def marks(self):
        verdicts = [line for line in self.log if isinstance(line, Verdict)]
        return [
            replace(its, grade=Grade.VOID, why="paused")
            if its.why.startswith("no verdict") and any(began <= its.at_ns <= end for began, end in self.pauses_ns)
            else its
            for its in mark(self.referee.setup, self.family.witness, verdicts)
        ]


def as_events(setup, seed, rates=RATES):
    rng, referee = Random(seed), Referee(setup)
    family = RoughFamily(setup, rng, lambda deed: camera.see(deed), rates)
    camera, played = FallibleCamera(setup, rng, family.agenda, family.luck, referee.hear), Played(family, referee)
    while played.goes_on(now_ns := family.agenda.next_ns):
        played.follow(referee.advance(now_ns))
        family.agenda.run(now_ns)
        for correction in played.gestures(now_ns + 1):
            referee.hear(correction)
    return played


def as_frames(setup, seed, rates=RATES):
    """Frames go through the mount first, and a long shake pauses the game, as in live play."""
    deck = deck_store.load(OWN_DECK)
    with closing(OpenTable(setup, deck, seed, None, lambda *its: RoughFamily(*its[:3], rates))) as table:
        game, mount = Pipeline(setup, table.homes, Reader(deck.pictures), deck.kinds), Mount()
        played, number, paused_ns = Played(table.family, game.referee), 0, None
        while played.goes_on(now_ns := number * SECOND // FPS):
            number, picture = number + 1, table.frame(now_ns)
            inputs = [*played.gestures(now_ns), *table.edges_until(now_ns), EdgesReported(now_ns)]
            view = mount.see(now_ns, picture)
            if view in (View.MOVED, View.LOST):  # When it is lost, live play has the players point out their piles.
                homes = list(map(mount.follow, game.watcher.homes)) if view is View.MOVED else game.watcher.homes
                game.rewatch(homes, game.watcher.card_length)
            if view is not View.SHAKING:
                if paused_ns is not None:
                    game.rewatch(game.watcher.homes, game.watcher.card_length)
                    inputs.insert(0, Resume(now_ns))
                    played.pauses_ns.append((paused_ns, now_ns))
                inputs, paused_ns = [*inputs, Frame(now_ns, picture)], None
            elif paused_ns is None and now_ns - game.seen_ns > SECOND // 2:
                inputs, paused_ns = [Pause(now_ns), NoFrames(now_ns), *inputs], now_ns
            for lines in game.feed(inputs):
                played.follow(lines)
    return played


def main(
    games: int = typer.Option(None, help="5,000, or 20 if rendered."),
    first_seed: int = 0,
    rendered: bool = False,
    roughness: float = typer.Option(1, help="Multiplies every rate."),
    cards: int = 55,
):
    """Every number of players in turn, under the usual rules."""
    cv2.setNumThreads(1)
    games, rates = games or (20 if rendered else 5000), {mishap: rate * roughness for mishap, rate in RATES.items()}
    grades, whys, mishaps, notices, tally = Counter(), Counter(), Counter(), Counter(), Counter()
    for seed in range(first_seed, first_seed + games):
        setup = replace(usual_setup(2 + seed % 5), cards=cards)
        played = (as_frames if rendered else as_events)(setup, seed, rates)
        marks, result, holding = played.marks, played.referee.result, played.family.pack.holding
        grades.update(its.grade for its in marks)
        whys.update(f"{its.grade}: {its.why}" for its in marks)
        mishaps.update(mishap.name.lower() for _, mishap in played.family.luck.struck)
        notices.update(line.wait.value for line in played.log if isinstance(line, Waiting))
        tally["innocent"] += sum(its.innocents for its in marks)
        tally["stuck"] += played.stuck
        tally["called"] += bool(result and result.ending is Ending.CALLED)
        tally["other winner"] += bool(result and holding and list(result.winners) != holding)
        for its in marks:
            if its.innocents or (rendered and its.grade is not Grade.RIGHT):
                print(f"seed {seed} at {its.at_ns / SECOND:.2f} s, {its.grade}: {its.why}, {its.innocents} fined")
        if rendered or played.stuck:
            print(f"seed {seed}: {len(marks)} verdicts{', stuck' * played.stuck}", flush=True)
    share = {grade: grades[grade] / grades.total() for grade in Grade}
    print(f"Mishaps: {dict(mishaps.most_common())}\nNotices: {dict(notices.most_common())}")
    print(f"Verdicts: {dict(whys.most_common())}")
    print(f"{tally['called']} games were ended by the buttons, and {tally['other winner']} named the wrong winner.")
    print(
        f"{games} games, {tally['stuck']} stuck, {tally['innocent']} innocents fined; {grades.total()} verdicts:",
        ", ".join(f"{grades[grade]} {grade} ({share[grade]:.2%})" for grade in Grade),
    )
    missed = tally["stuck"] or tally["innocent"] or share[Grade.RIGHT] < 0.98 or share[Grade.WRONG] > 0.002
    raise typer.Exit(bool(missed))


if __name__ == "__main__":
    typer.run(main)
