"""Which rules each person met in their recent games, so that the voice does not explain them again after a restart."""

from contextlib import suppress
from pathlib import Path

from device.core.errors import InputError
from device.core.names import name_key
from device.records.errors import LaterRelease
from device.records.log.store import open_log
from device.settings.roster import is_colour
from device.wording.accounts import Listeners, Medium, Said
from device.wording.controls import Controls
from device.wording.verdicts import account_of

RECENT_GAMES = 50  # Someone who has not met a rule for longer than this is reminded of it.
RECENT = "SELECT id FROM games WHERE source = 'play' AND NOT struck ORDER BY id DESC LIMIT ?"


def rules_met(path: Path) -> set[tuple[str, str]]:
    """As `Voice.explained` holds them. A seat that goes by its colour is left out, since anyone may be in it."""
    met = set[tuple[str, str]]()
    with suppress(InputError), open_log(path) as log:
        for (number,) in log.db.execute(RECENT, (RECENT_GAMES,)).fetchall():
            with suppress(LaterRelease):
                setup = log.game(number).setup
                table = Listeners(setup, setup.seats, Medium.SHORT_VOICE, Controls.BUTTONS)
                for record in log.verdicts(number):
                    account = account_of(record.announced, table)
                    told = [sentence.key for sentence in account.left_out if sentence.said is Said.FIRST_TIME]
                    met |= {(name_key(setup.player(seat).name), key) for seat in account.players for key in told}
    return {(name, rule) for name, rule in met if not is_colour(name)}
