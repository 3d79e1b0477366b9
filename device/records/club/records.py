"""The family's records, as the API gives them. Only games played at a table count."""

from typing import Any

from device.core.alphabet import alphabetical
from device.core.names import is_erased
from device.core.time import MS
from device.records.errors import no_player
from device.records.log import checksums
from device.records.log.listing import listed_games
from device.records.log.store import Log

MOST_GAMES = 100
CLOSEST = 5
PLAYERS = """
SELECT id, name, count(*) AS games, sum(won) AS wins, sum(slaps_won) AS slaps_won, sum(slips) AS slips,
    sum(reactions) AS reactions
FROM totals CROSS JOIN players ON id = player {} GROUP BY player
"""
FINISHES = """
SELECT scores.game, verdict, name, id, gap_ns, part, part != 'runner-up' AND EXISTS (
    SELECT 1 FROM scores AS rival WHERE rival.game = scores.game AND rival.verdict = scores.verdict
        AND rival.seat = scores.rival_seat AND rival.part != 'runner-up'
)
FROM scores CROSS JOIN seats ON seats.game = scores.game AND seats.seat = rival_seat
    CROSS JOIN players ON id = seats.player
WHERE scores.player = ? AND gap_ns IS NOT NULL ORDER BY gap_ns, scores.game, verdict LIMIT ?
"""
RIVALS = """
SELECT id, name, games, wins, losses FROM players JOIN (
    SELECT theirs.player, count(*) AS games, sum(mine.won > theirs.won) AS wins, sum(mine.won < theirs.won) AS losses
    FROM totals AS theirs CROSS JOIN totals AS mine ON mine.player = :player AND mine.game = theirs.game
    WHERE theirs.player != :player GROUP BY theirs.player
) ON id = player
"""


def games(log: Log, before: int | None = None, limit: int = 20, player: int | None = None) -> dict[str, Any]:
    limit = max(1, min(limit, MOST_GAMES))
    found = listed_games(log.db, limit + 1, before, player, played_only=True)
    return {"games": found[:limit], "more": len(found) > limit}


def players(log: Log) -> dict[str, Any]:
    with log.transaction():
        checksums.verify(log.db, ("players", "totals"))
        rows = log.db.execute(PLAYERS.format("")).fetchall()
        rows.sort(key=lambda row: (-row["wins"], -row["games"], alphabetical(row["name"])))
        return {"players": [_with_times(log, dict(row)) for row in rows if not is_erased(row["name"])]}


def player(log: Log, id: int) -> dict[str, Any]:
    with log.transaction():
        checksums.verify(log.db, ("players", "totals"))
        row = log.db.execute(PLAYERS.format("WHERE player = ?"), (str(id),)).fetchone()
        if row is None:
            raise no_player()
        closest = [
            {
                "game": game,
                "verdict": verdict,
                "rival": rival,
                "rival_id": rival_id,
                "gap_ms": round(gap_ns / MS, 3),
                "won": part != "runner-up" and not tied,
                "tied": bool(tied),
            }
            for game, verdict, rival, rival_id, gap_ns, part, tied in log.db.execute(FINISHES, (id, CLOSEST))
        ]
        met = sorted(log.db.execute(RIVALS, {"player": id}), key=lambda met: (-met["games"], alphabetical(met["name"])))
        rivals = [dict(rival, erased=is_erased(rival["name"])) for rival in met]
        return _with_times(log, dict(row)) | {
            "erased": is_erased(row["name"]),
            "closest": closest,
            "head_to_head": rivals,
        }


def _with_times(log: Log, totals: dict[str, Any]) -> dict[str, Any]:
    def mean_ms(skipped: int, count: int) -> float | None:
        in_order = "SELECT reaction_ns FROM scores WHERE player = ? AND reaction_ns IS NOT NULL ORDER BY reaction_ns"
        query = f"SELECT avg(reaction_ns) FROM ({in_order} LIMIT ? OFFSET ?)"
        (mean_ns,) = log.db.execute(query, (totals["id"], count, skipped)).fetchone()
        return None if mean_ns is None else round(mean_ns / MS, 1)

    reactions = totals.pop("reactions")
    return totals | {"best_ms": mean_ms(0, 1), "median_ms": mean_ms((reactions - 1) // 2, 2 - reactions % 2)}
