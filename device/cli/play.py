import gc
import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import out

log = logging.getLogger(__name__)


def play(
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if not the one last taught.")] = None,
    game: options.Game = None,
    camera: options.Camera = None,
    keys: options.Keys = False,
    buttons_only: Annotated[bool, typer.Option("--buttons-only", help="Only say who slapped first.")] = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game for `slapref review`.")] = None,
    port: options.Port = None,
) -> None:
    """Referee at the table, with a Pi's camera and buttons or a laptop's webcam and keys."""
    from device.app.console import open_console
    from device.app.loop import App
    from device.app.modes.main import MainMode
    from device.app.modes.pairing import pair_phones
    from device.app.modes.sound import follow_settings
    from device.app.modes.troubles import report_troubles
    from device.app.opening import open_box
    from device.app.state import State
    from device.cli.commentary import announce
    from device.cli.page import invitation
    from device.records.log_writer import open_writer
    from device.records.recorder import check_folder
    from device.records.store import Source
    from device.settings.config import usual_file
    from device.settings.home import data_folder, log_file
    from device.settings.saved_table import SavedTable
    from device.settings.store import SettingsStore
    from device.web.pairings import Pairings
    from device.web.server import listen, serving
    from device.web.site import Site

    config = options.configured("none" if buttons_only else camera, keys)
    config.deck, config.game = deck or config.deck, game or config.game
    if record:
        check_folder(record)
    with ExitStack() as stack:
        console = stack.enter_context(open_console(out.print))
        writer = stack.enter_context(open_writer(log_file()))  # Before any device, since it refuses a second `play`.
        listener = stack.enter_context(listen(config.web, port))
        state = State(Source.PLAY, SettingsStore(config, usual_file()), SavedTable.usual())
        box = stack.enter_context(open_box(state))
        box.listeners.append(lambda text, ruling: console.later(partial(announce, text, ruling, as_json=False)))
        main = MainMode(box, writer, record)
        site = Site(state, box.mailbox, writer, Pairings.load(data_folder() / "pairings.json"))
        stack.enter_context(serving(site, listener))
        log.info(invitation(site.link))
        gc.freeze()  # Or a collection would walk through every library while a slap waits.
        box.watchdog.ready()
        App(box).run(main.run(), [report_troubles(box, writer), follow_settings(box), pair_phones(box)])
