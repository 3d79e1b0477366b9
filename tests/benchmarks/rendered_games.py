"""Referees whole demo games from their frames and edges, and checks every ruling against the players' own record."""

from collections import Counter

import cv2
import typer

from device.core.rulings import Ruling
from device.decks import deck_store
from device.pipeline.pipeline import Pipeline
from device.records.json_lines import json_line
from device.settings.home import OWN_DECK
from device.sim.players import play, usual_setup
from device.sim.table import VirtualTable
from vision.reader import Reader


def referee_rendered(script, seed):
    deck = deck_store.load(OWN_DECK)
    table = VirtualTable(script, deck, seed)
    game = Pipeline(script.setup, table.homes, Reader(deck.pictures), deck.kinds)
    rulings = [line for lines in game.feed(table.inputs()) for line in lines if isinstance(line, Ruling)]
    return [line for line in map(json_line, rulings) if line]


def main(games: int = 20, first_seed: int = 0):
    """Each is the game of `slapref demo --players N --seed S`, with every number of players in turn."""
    cv2.setNumThreads(1)
    tally, disagreeing = Counter(), 0
    for seed in range(first_seed, first_seed + games):
        players = 2 + seed % 5
        script = play(usual_setup(players), seed)
        lines = referee_rendered(script, seed)
        verdicts = [line["outcome"] for line in lines if line["type"] == "verdict"]
        tally.update(verdicts)
        difference = script.disagreement(lines)
        disagreeing += bool(difference)
        outcome = "the players had {}, the referee {}".format(*difference) if difference else "all agree"
        print(f"seed {seed}, {players} players, {len(verdicts)} verdicts: {outcome}", flush=True)
    print(f"{games} games, {disagreeing} disagreeing: {tally.total()} verdicts, {tally['void']} void")
    raise typer.Exit(disagreeing > 0)


if __name__ == "__main__":
    typer.run(main)
