import logging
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

    from device.app.console import open_console
    from device.app.loop import App
    from device.app.modes.sound import follow_settings
    from device.app.modes.troubles import report_troubles
    from device.app.opening import box_with
    from device.app.state import State
    from device.cli.commentary import announce
    from device.cli.page import invitation, open_browser
    from device.cli.scoreboard import scoreboard
    from device.demo.mode import DemoMode
    from device.demo.virtual import Virtual
    from device.records.log_writer import open_writer
    from device.records.store import Source
    from device.settings import config
    from device.settings.home import log_file
    from device.settings.saved_table import SavedTable
    from device.settings.store import SettingsStore
    from device.web.pairings import Pairings
    from device.web.server import listen, serving
    from device.web.site import Site

    owners = config.load()
    settings = config.Config(seats=[config.Seat() for _ in range(players)], sound=owners.sound, web=owners.web)
    with ExitStack() as stack:
        console = stack.enter_context(open_console((err if as_json else out).print))
        listener = stack.enter_context(listen(settings.web, port))
        path = log_file() if log else Path(stack.enter_context(TemporaryDirectory())) / log_file().name
        writer, virtual = stack.enter_context(open_writer(path)), stack.enter_context(closing(Virtual()))
        state = State(Source.DEMO, SettingsStore(settings), SavedTable())
        box = stack.enter_context(box_with(state, virtual, virtual.panel, virtual))
        box.listeners.append(lambda text, ruling: console.later(partial(announce, text, ruling, as_json)))
        site = Site(state, box.mailbox, writer, Pairings())
        stack.enter_context(serving(site, listener))
        logging.getLogger(__name__).info(invitation(site.link))
        open_browser(site.link)
        background = [report_troubles(box, writer), follow_settings(box)]
        if out.is_terminal and not as_json:
            background.append(scoreboard(box.mailbox, console))
        App(box).run(DemoMode(box, virtual, writer, seed, lambda: site.watched).run(), background)
