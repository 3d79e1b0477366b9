"""How long the voice's lines are in simulated games: `python -m tests.benchmarks.voice`.

The names need a speech engine. Without one, the seats' colours are said.
"""

import os
import tempfile
from dataclasses import replace
from statistics import median

import typer

from device.core.rulings import Ruling
from device.games.catalog import BUTTONS_ONLY, GAMES
from device.referee.referee import referee_for
from device.sim.players import play
from device.speech.transcript import Transcript
from tests.benchmarks import many_games, pile_games
from tests.sim.pile_players import PILE_GAMES, PilePlayers
from tests.sim.shortcut import events_of

NAMES = ("Ben", "Alexandra", "Christopher", "Maya", "Mohammed", "Zoë")


def spoken(game, seed, names=None, full_lines=False):
    """Every line of one game. With buttons only, the players slap as they would in Go Bananas!."""
    if game in PILE_GAMES:
        script = PilePlayers(pile_games.setup_for(game, seed), seed).script
    else:
        script = play(many_games.setup_for(seed), seed)
    setup = BUTTONS_ONLY.setup(script.setup.players) if game == BUTTONS_ONLY.name else script.setup
    if names:
        setup = replace(setup, players=tuple(replace(its, name=names[n]) for n, its in enumerate(setup.players)))
    referee, transcript = referee_for(setup), Transcript(setup, full_lines)
    for event in events_of(script, seed):
        referee.hear(event)
    rulings = (line for line in referee.advance(script.end_ns) if isinstance(line, Ruling))
    return [line for ruling in rulings for line in transcript.hear(ruling)]


def main(games: int = 20, full_lines: bool = False):
    missed = False
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        for game in GAMES:
            seconds = [line.seconds for seed in range(1, games + 1) for line in spoken(game, seed, NAMES, full_lines)]
            short = sum(its <= 2.5 for its in seconds) / len(seconds)
            missed |= short < 0.5 or max(seconds) > 4
            print(
                f"{game}: {len(seconds)} lines, median {median(seconds):.1f} s, longest {max(seconds):.2f} s,",
                f"{short:.0%} within 2.5 s",
            )
    raise typer.Exit(missed and not full_lines)


if __name__ == "__main__":
    typer.run(main)
