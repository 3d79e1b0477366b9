import gc
import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from device.cli import options
from device.cli.terminal import out

if TYPE_CHECKING:
    from device.records.backup.unpacking import Restored
    from device.settings.config import Config

log = logging.getLogger(__name__)


def play(
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if not the one last taught.")] = None,
    game: options.Game = None,
    camera: options.Camera = None,
    keys: options.Keys = False,
    buttons_only: Annotated[bool, typer.Option("--buttons-only", help="Only say who slapped first.")] = False,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game for `slapref review`.")] = None,
    port: options.Port = None,
    phones: Annotated[
        bool | None, typer.Option("--phones/--no-phones", help="Let phones open the page, or not, from now on.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="On a laptop, open the page in the browser.")] = True,
) -> None:
    """Referee at the table, with a Pi's camera and buttons, or a phone or a webcam and a laptop's keys."""
    from device.io.allocator import give_frames_back
    from device.records.backup.restoring import finish_restore, restore_is_waiting

    give_frames_back()
    while True:
        restored, kept = finish_restore() or (None, None)
        if kept:
            out.print(f"What the backup replaced is kept in {kept}.")
        config, problem = _configuration(deck, "none" if buttons_only else camera, keys)
        config.game = game or config.game
        used = _play(config, problem, record, port, restored, phones, browser)
        phones, browser = None, False
        port = used if port == 0 else port  # So that the page that asked for a restore finds its way back.
        if not restore_is_waiting():
            break


def _configuration(deck: str | None, camera: str | None, keys: bool) -> tuple["Config", str | None]:
    """With the reason why it is not the owner's, if it is not.

    At a terminal a mistake is an error. Under the service nobody would see that, so the box starts and says so.
    """
    from device.core.errors import InputError
    from device.decks import deck_store
    from device.io.watchdog import is_supervised
    from device.settings.config import EVERY_NETWORK, Config
    from device.settings.home import OWN_DECK

    config = Config(buttons="usb")  # The usual pins might not be this table's, and driving the wrong one could do harm.
    try:
        config = options.configured(camera, keys)
        config.deck = deck or config.deck
        if camera == "phone":  # For this run, as the camera is.
            config.web.listen = config.web.listen or EVERY_NETWORK
        if config.deck and is_supervised():
            deck_store.load(config.deck)
    except (InputError, OSError) as error:
        if not is_supervised():
            raise
        meanwhile = "Slapref's own deck is" if config.deck else "the usual settings and only USB buttons are"
        config.deck = config.deck and OWN_DECK
        return config, f"{error} Until the box is next started, {meanwhile} in use."
    return config, None


def _play(
    config: "Config",
    problem: str | None,
    record: Path | None,
    port: int | None,
    restored: "Restored | None",
    phones: bool | None,
    browser: bool,
) -> int:
    """Gives the page's port."""
    from device.app.console import open_console
    from device.app.loop import App
    from device.app.modes.cameras import follow_camera, serve_cameras
    from device.app.modes.changes import clean_old_photos, make_changes
    from device.app.modes.clips import keep_clips
    from device.app.modes.main import MainMode
    from device.app.modes.owner import serve_owner
    from device.app.modes.pairing import pair_phones
    from device.app.modes.settings import follow_settings
    from device.app.modes.troubles import report_troubles
    from device.app.modes.turns import tell_who_is_next
    from device.app.opening import open_box
    from device.app.state import State
    from device.cli.commentary import announce
    from device.cli.page import invitation, open_browser
    from device.io.camera import is_a_box
    from device.records.club.rules_met import rules_met
    from device.records.log.store import Source
    from device.records.log.writer import open_writer
    from device.records.recordings.recorder import check_folder
    from device.settings.config import usual_file
    from device.settings.home import log_file
    from device.settings.saved_table import SavedTable
    from device.settings.store import SettingsStore
    from device.web.addresses import listen, listen_setting
    from device.web.pairings import Pairings
    from device.web.server import serving
    from device.web.site import Site

    if record:
        check_folder(record)
    with ExitStack() as stack:
        console = stack.enter_context(open_console(out.print))
        writer = stack.enter_context(open_writer(log_file()))  # Before any device, since it refuses a second `play`.
        settings = SettingsStore(config, usual_file())
        if phones is not None:
            settings.change({"web": {"listen": listen_setting(phones)}})
        listeners = stack.enter_context(listen(settings.config.web, port))
        state = State(Source.PLAY, settings, SavedTable.usual(), start_problem=problem)
        if restored:
            state.work.begin("restore").succeed(restored.summary, restored.damaged)
        box = stack.enter_context(open_box(state))
        box.listeners.append(lambda text, ruling: console.later(partial(announce, text, ruling, as_json=False)))
        box.pictures.submit(lambda: box.voice.explained.update(rules_met(writer.path)))
        main = MainMode(box, writer, record)
        site = Site(state, box.mailbox, writer, Pairings.usual())
        site.on_new_address = lambda: log.info(invitation(site))
        stack.enter_context(serving(site, listeners))
        log.info(invitation(site))
        if browser and out.is_terminal and not is_a_box():
            open_browser(site.local_link)
        gc.freeze()  # Or a collection would walk through every library while a slap waits.
        box.watchdog.ready()
        background = [follow_camera(box), serve_cameras(box)]
        background += [report_troubles(box, writer), follow_settings(box), pair_phones(box), keep_clips(box)]
        background += [tell_who_is_next(box, writer), make_changes(box), clean_old_photos(box)]
        App(box).run(serve_owner(box, main.run()), background)
    return site.addresses.port
