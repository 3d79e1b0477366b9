"""Referees games of Snap, Slapjack and Ratscrew from their frames and edges, at up to two cards a second.

To see why a game went wrong, run its seed with `--events`, or with `--save FOLDER` and then
`slapref review FOLDER --annotate seen.mp4`.
"""

import time
from pathlib import Path
from typing import Annotated

import typer

from device.core.events import Shown, TableEvent
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.decks import deck_store
from device.games.catalog import GAMES
from device.records.export.json_lines import json_line
from device.sim.table import VirtualTable
from tests.benchmarks.rendered_games import Marks, record, referee_rendered
from tests.sim.pile_players import PILE_GAMES, PilePlayers, pile_setup
from vision.reading.reader import Reader

FEWEST_VERDICTS = 3


def script_for(game, seed, seconds, quickest_ms):
    """The first deal from this seed that has enough verdicts to be worth rendering."""
    setup = pile_setup(game, 2 + seed % 5, time_limit_s=seconds)
    scripts = (PilePlayers(setup, f"{game} {seed} {deal}", quickest_ms, slips=0.05).script for deal in range(1000))
    return next(its for its in scripts if sum(line["type"] == "verdict" for line in its.record) >= FEWEST_VERDICTS)


def main(
    games: int = 10,
    first_seed: int = 0,
    game: str | None = None,
    seconds: Annotated[int, typer.Option(help="The time limit of each game, played with the whole pack.")] = 20,
    quickest_ms: Annotated[int, typer.Option(help="Cards follow each other after 1 to 1.5 times this.")] = 500,
    calm: Annotated[bool, typer.Option(help="No shadows, sway or flicker. Otherwise the seed chooses.")] = False,
    events: Annotated[bool, typer.Option(help="Print what the hands did, and what the camera reported.")] = False,
    save: Annotated[Path | None, typer.Option(help="Save the first game here as a recording, and stop.")] = None,
):
    wrong = 0
    for name in [game] if game else PILE_GAMES:
        deck, marks = deck_store.load(deck_store.OWN_PACK, GAMES[name]), Marks()
        reader = Reader(deck.pictures, deck.kinds)
        for seed in range(first_seed, first_seed + games):
            script, began_s = script_for(name, seed, seconds, quickest_ms), time.process_time()
            table = VirtualTable(script, deck, 10 * seed + PILE_GAMES.index(name), {} if calm else None)
            if save:
                return record(script, table, deck, save)
            lines = referee_rendered(script, table, deck, reader)
            marks.mark_rulings(
                script.record, [*filter(None, (json_line(it) for it in lines if isinstance(it, Ruling)))]
            )
            marks.mark_sight(script.reaches, lines)
            marks.tally["games"] += 1
            took = f"{script.end_ns // SECOND} s of play in {time.process_time() - began_s:.0f} s"
            print(f"{name} seed {seed}, {table}; {took}: {len(marks.faults) or 'no'} faults", flush=True)
            for at_s, words in sorted(marks.faults + (_story(script, lines) if events else [])):
                print(f"  {at_s:7.2f} s  {words}")
            marks.faults.clear()
        marks.report()
        wrong += marks.tally["wrong"]  # The script pays for a slip even if it is void, so the winner may differ.
    raise typer.Exit(1 if wrong else 0)


def _story(script, lines):
    story = [(it.touch_ns / SECOND, f"{it.errand.name} {it.card or ''}") for it in script.reaches]
    story += [(it.at_ns / SECOND, f"SLAP {it.seat}") for it in script.pushes]
    for event in (line for line in lines if isinstance(line, TableEvent)):
        facts = (
            f" {event.face} since {event.since_ns / SECOND:.2f}, moved {event.moved}"
            if isinstance(event, Shown)
            else ""
        )
        story.append((event.at_ns / SECOND, f"    {type(event).__name__.lower()}{facts}"))
    return story


if __name__ == "__main__":
    typer.run(main)
