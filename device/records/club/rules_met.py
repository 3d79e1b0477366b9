"""Which rules each person met in their recent games, so that the voice does not explain them again after a restart."""

from contextlib import suppress
from pathlib import Path

from device.core.errors import InputError
from device.core.names import name_key
from device.records.errors import LaterRelease
from device.records.log.store import open_log
from device.settings.roster import is_colour
from device.wording.short_lines import ShortLines

RECENT_GAMES = 50  # Someone who has not met a rule for longer than this is reminded of it.
RECENT = "SELECT id FROM games WHERE source = 'play' AND NOT struck ORDER BY id DESC LIMIT ?"


def rules_met(path: Path) -> set[tuple[str, str]]:
    """As `Voice.explained` holds them. A seat that goes by its colour is left out, since anyone may be in it."""
    met = set[tuple[str, str]]()
    with suppress(InputError), open_log(path) as log:
        for (number,) in log.db.execute(RECENT, (RECENT_GAMES,)).fetchall():
            with suppress(LaterRelease):
                setup = log.game(number).setup
                lines = ShortLines(setup, setup.seats)
                for record in log.history(number).verdicts.values():
                    for its in lines.explanations(record.announced):
                        met |= {(name_key(setup.player(seat).name), its.rule) for seat in its.players}
    return {(name, rule) for name, rule in met if not is_colour(name)}
