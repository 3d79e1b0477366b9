import random
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, out
from device.core.setup import MAX_PLAYERS, MIN_PLAYERS
from device.settings.home import OWN_DECK


def demo(
    players: Annotated[int, typer.Option(min=MIN_PLAYERS, max=MAX_PLAYERS)] = 4,
    seed: Annotated[int | None, typer.Option(help="The same seed plays the same game.")] = None,
    port: options.Port = None,
    headless: Annotated[bool, typer.Option("--headless", help="Run flat out, with no page or sound.")] = False,
    as_json: options.Json = False,
    log: options.Logged = False,
) -> None:
    """Watch or join simulated players on a rendered table, refereed by the real models and button code."""
    seed = random.randrange(1_000_000) if seed is None else seed
    (err if as_json else out).print(f"To see this game again: slapref demo --players {players} --seed {seed}")
    if headless:
        _flat_out(players, seed, as_json, log)
    else:
        _in_real_time(players, seed, port, as_json, log)


def _flat_out(players: int, seed: int, as_json: bool, log: bool) -> None:
    from device.cli.commentary import follow
    from device.decks import deck_store
    from device.pipeline.pipeline import Pipeline
    from device.records.json_lines import json_line
    from device.records.store import Source
    from device.sim.players import play, usual_setup
    from device.sim.table import VirtualTable
    from vision.reader import Reader

    deck, script = deck_store.load(OWN_DECK), play(usual_setup(players), seed)
    table = VirtualTable(script, deck, seed)
    game = Pipeline(script.setup, table.homes, Reader(deck.pictures), deck.kinds)
    rulings = follow(game, table.inputs(), deck.name, Source.DEMO if log else None, as_json)
    if difference := script.disagreement(line for ruling in rulings if (line := json_line(ruling))):
        err.print("The referee parted from the players' own record. They had {}, and it said {}.".format(*difference))
    elif not as_json:
        out.print("Every verdict agrees with the players' own record.")


def _in_real_time(players: int, seed: int, port: int | None, as_json: bool, log: bool) -> None:
    from contextlib import ExitStack, closing
    from functools import partial
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from device.app.board import Board
    from device.app.opening import station_of
    from device.app.records import open_records
    from device.cli.commentary import announce
    from device.cli.page import open_browser
    from device.cli.scoreboard import scoreboard
    from device.demo.show import Show
    from device.demo.virtual import Virtual
    from device.records.store import Source
    from device.settings import config
    from device.settings.home import log_file
    from device.web.pairings import Pairings
    from device.web.server import invitation, listen, serving
    from device.web.site import Site

    owners, show = config.load(), (err if as_json else out).print
    settings = config.Config(seats=[config.Seat() for _ in range(players)], sound=owners.sound, web=owners.web)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(settings.web, port))
        path = log_file() if log else Path(stack.enter_context(TemporaryDirectory())) / log_file().name
        records, virtual = stack.enter_context(open_records(path)), stack.enter_context(closing(Virtual()))
        board, tell = Board(settings, Source.DEMO, virtual.wake), partial(announce, as_json=as_json)
        site = Site(board, records, None, Pairings(), show)
        stack.enter_context(serving(site, listener))
        station = stack.enter_context(station_of(board, virtual.panel, virtual, virtual, show, tell))
        games = Show(station, virtual, records, seed)
        show(invitation(site))
        open_browser(site.link)
        if out.is_terminal and not as_json:
            station.attendants.append(stack.enter_context(scoreboard(board)))
        games.run(watched=lambda: site.watched)
