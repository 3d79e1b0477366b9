import random
import time
from collections.abc import Iterator
from typing import Annotated

import typer
from rich.live import Live

from device.cli import options
from device.cli.terminal import err, out
from device.home import OWN_DECK
from device.referee.setup import MAX_PLAYERS, MIN_PLAYERS
from device.referee.timing import SECOND

REDRAW_NS = SECOND // 8


def demo(
    players: Annotated[int, typer.Option(min=MIN_PLAYERS, max=MAX_PLAYERS)] = 4,
    seed: Annotated[int | None, typer.Option(help="The same seed plays the same game.")] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Run flat out, with no live view.")] = False,
    as_json: options.Json = False,
    log: options.Logged = False,
) -> None:
    """Watch simulated players on a rendered table, refereed by the real models and button code."""
    from device import shelf
    from device.cli.commentary import follow
    from device.cli.scoreboard import scoreboard
    from device.game import Frame, Game, Input
    from device.json_lines import json_line
    from device.log.store import Source
    from device.sim.players import play, usual_setup
    from device.sim.table import VirtualTable
    from vision.reader import Reader

    seed = random.randrange(1_000_000) if seed is None else seed
    (err if as_json else out).print(f"To see this game again: slapref demo --players {players} --seed {seed}")
    deck, script = shelf.load(OWN_DECK), play(usual_setup(players), seed)
    table = VirtualTable(script, deck, seed)
    game = Game(script.setup, table.homes, Reader(deck.pictures), deck.kinds)

    def in_real_time() -> Iterator[Input]:
        shown = out.is_terminal and not as_json
        with Live(console=out, auto_refresh=False, transient=True, redirect_stdout=shown) as live:
            began, redraw_ns = time.monotonic(), 0
            for item in table.inputs():
                if isinstance(item, Frame):
                    time.sleep(max(0, began + item.at_ns / SECOND - time.monotonic()))
                    if shown and item.at_ns >= redraw_ns:
                        redraw_ns = item.at_ns + REDRAW_NS
                        live.update(scoreboard(game, item, out.size), refresh=True)
                yield item

    inputs = table.inputs() if headless else in_real_time()
    rulings = follow(game, inputs, deck.name, Source.DEMO if log else None, as_json)
    if difference := script.disagreement(line for ruling in rulings if (line := json_line(ruling))):
        err.print("The referee parted from the players' own record. They had {}, and it said {}.".format(*difference))
    elif not as_json:
        out.print("Every verdict agrees with the players' own record.")
