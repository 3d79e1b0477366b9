import gc
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import out


def play(
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if not the one last taught.")] = None,
    camera: options.Camera = None,
    keys: options.Keys = False,
    buttons_only: Annotated[bool, typer.Option("--buttons-only", help="Only say who slapped first.")] = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game for `slapref review`.")] = None,
    port: options.Port = None,
) -> None:
    """Referee at the table, with a Pi's camera and buttons or a laptop's webcam and keys."""
    from device.app.evening import Evening
    from device.app.opening import open_station
    from device.app.records import open_records
    from device.cli.commentary import announce
    from device.records.recorder import check_folder
    from device.settings.config import usual_file
    from device.settings.home import data_folder, log_file
    from device.web.pairings import Pairings
    from device.web.server import invitation, listen, serving
    from device.web.site import Site

    config = options.configured("none" if buttons_only else camera, keys)
    config.deck = deck or config.deck
    if record:
        check_folder(record)
    with ExitStack() as stack:
        records = stack.enter_context(open_records(log_file()))  # First, since it refuses a second `play`.
        listener = stack.enter_context(listen(config.web, port))
        station = stack.enter_context(open_station(config, out.print, partial(announce, as_json=False)))
        evening = Evening(station, records, record)
        site = Site(station.board, records, usual_file(), Pairings.load(data_folder() / "pairings.json"), out.print)
        stack.enter_context(serving(site, listener))
        out.print(invitation(site))
        gc.freeze()  # Or a collection would walk through every library while a slap waits.
        station.watchdog.ready()
        evening.run()
