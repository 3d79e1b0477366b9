"""The head starts that would make a table even, from how quickly its players have slapped."""

from collections.abc import Sequence
from statistics import quantiles

from device.core.time import MS
from device.games.setup import MAX_HEAD_START_MS
from device.records import players
from device.records.store import Log

RECENT_GAMES = 10  # Children get quicker, so older games are left out.
FEWEST_SLAPS = 10
STEP_MS = 10
RECENT = """
SELECT games.id, seat FROM totals CROSS JOIN games ON games.id = totals.game
    CROSS JOIN seats ON seats.game = games.id AND seats.player = totals.player
WHERE totals.player = ? AND games.game = ? AND source = 'play' ORDER BY totals.game DESC LIMIT ?
"""


def reactions_ms(log: Log, name: str, game: str) -> list[float]:
    """Of their right slaps in recent games, by the clock. Those that lost count too, or the slow would seem quick."""
    recent = log.db.execute(RECENT, (players.find(log.db, name), game, RECENT_GAMES)).fetchall()
    return [
        slap.reaction_ns / MS
        for number, seat in recent
        for record in log.history(number).verdicts.values()
        if record.outcome in ("win", "tie") and not record.undone
        for slap in record.slaps
        if slap.seat == seat and slap.reaction_ns and slap.reaction_ns > 0
    ]


def suggest(reactions: Sequence[Sequence[float]]) -> list[int | None]:
    """For each player, or None for one who has too few slaps, or has nobody to be compared with.

    Among four even players, a race is won by a slap from about the quickest quarter of its player's. So that quantile
    is made level, and not the median, which would favour the player whose times vary most.
    """
    paces = [quantiles(its, n=len(reactions))[0] if len(its) >= FEWEST_SLAPS else None for its in reactions]
    if len(known := [pace for pace in paces if pace is not None]) < 2:
        return [None] * len(reactions)
    return [
        None if pace is None else min(MAX_HEAD_START_MS, STEP_MS * round((pace - min(known)) / STEP_MS))
        for pace in paces
    ]
