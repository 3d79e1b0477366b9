import gc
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
) -> None:
    """Referee at the table, with a Pi's camera and buttons or a laptop's webcam and keys."""
    from device.home import log_file
    from device.log.store import open_log
    from device.play.evening import Evening
    from device.play.opening import open_station
    from device.recorder import check_folder

    config = options.configured("none" if buttons_only else camera, keys)
    config.deck = deck or config.deck
    if record:
        check_folder(record)
    with open_log(log_file(), create=True) as log, open_station(config, out.print) as station:
        evening = Evening(station, log, record)
        gc.freeze()  # Or a collection would walk through every library while a slap waits.
        station.watchdog.ready()
        evening.run()
