"""Games and verdicts for a spreadsheet or a script, a few at a time so that memory stays flat."""

import csv
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

from device.core.progress import Progress, unwatched
from device.games.setup import MAX_PLAYERS
from device.records.club.standings import Standings
from device.records.export.verdict_json import in_ms, verdict_facts
from device.records.log.listing import listed_games
from device.records.log.store import Log

Record = dict[str, Any]

AT_ONCE = 200
SEATS = range(1, MAX_PLAYERS + 1)
CARDS = [f"cards_{seat}" for seat in SEATS]
PLAYERS = [f"player_{seat}" for seat in SEATS]
PLACES = [f"place_{seat}" for seat in SEATS]
COLUMNS = {
    "games": [
        *("game", "started", "source", "rules", "deck", "length_s", "verdicts", "winners", "winner_names"),
        *PLAYERS,
        *CARDS,
        *("local_date", "local_time", "settled", "struck", *PLACES),
    ],
    "verdicts": [
        *("game", "started", "source", "number", "round", "time_ms", "outcome", "reason", "status", "seats", "names"),
        *("callout", "spots", "reaction_ms", "gap_ms", *CARDS, "local_date", "local_time", "struck"),
    ],
    "standings": ["rank", "name", "games", "wins", "rating", "points"],
}
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel takes UTF-8 for the local code page.
FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # East Asian spreadsheets obey the full-width ones too.


def export(
    log: Log,
    what: Literal["games", "verdicts"],
    form: Literal["csv", "json"],
    played_only: bool = True,
    progress: Progress = unwatched,
) -> Iterator[str]:
    """The latest game first. JSON is one array, with a record to a line."""
    records = _games(log, played_only, progress)
    if what == "verdicts":
        records = (verdict for game in records for verdict in _verdicts(log, game))
    pieces = _csv(COLUMNS[what], records) if form == "csv" else _json(records)
    while text := "".join(islice(pieces, AT_ONCE)):
        yield text


def export_standings(standings: Standings, form: str) -> Iterator[str]:
    return _csv(COLUMNS["standings"], standings.table()) if form == "csv" else _json(standings.table())


def _games(log: Log, played_only: bool, progress: Progress) -> Iterator[Record]:
    """No query stays open, since a stalled download would then keep the game's writes from being checkpointed."""
    before, latest = None, log.latest_number()
    while games := listed_games(log.db, AT_ONCE, before, played_only=played_only):
        for game in games:
            progress(1 - game["game"] / max(latest, game["game"]))
            yield game
        before = games[-1]["game"]


def _verdicts(log: Log, game: Record) -> Iterator[Record]:
    of_game = {key: game[key] for key in ("game", "started", "source", "struck")}
    for record in log.verdicts(game["game"]):
        verdict = of_game | verdict_facts(record)
        verdict["names"] = [game["players"][seat - 1] for seat in record.seats]
        if game["struck"]:
            verdict["status"] = "struck"
        if record.overruled:  # A measurement here, so it stays even if the table overruled the race.
            verdict["gap_ms"] = in_ms(record.gap_ns)
        yield verdict


def _json(records: Iterable[Record]) -> Iterator[str]:
    yield "["
    for count, record in enumerate(records):
        yield f"{',' if count else ''}\n{json.dumps(record)}"
    yield "\n]\n"


def _csv(columns: list[str], records: Iterable[Record]) -> Iterator[str]:
    yield f"{BYTE_ORDER_MARK}{','.join(columns)}\r\n"
    # Quoted, a name stays in one cell even where the spreadsheet splits on semicolons as well.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    local_time = lru_cache(1)(_local_time)  # A game's verdicts share it.
    for record in records:
        cells = record | dict(zip(CARDS, record.get("draw_cards") or (), strict=False))
        cells |= zip(PLACES, record.get("places", ()), strict=False)
        if "started" in record:
            cells |= local_time(record["started"])
        if names := record.get("players"):
            cells |= zip(PLAYERS, names, strict=False)
            cells["winner_names"] = [names[seat - 1] for seat in record["winners"]]
        yield writer.writerow(map(_cell, map(cells.get, columns)))


class _Echo:
    """A csv writer gives back what its file does."""

    def write(self, row: str) -> str:
        return row


def _local_time(started: str) -> Record:
    """In forms that a spreadsheet in any country reads as a date and a time."""
    local = datetime.fromisoformat(started).astimezone()
    return {"local_date": local.date().isoformat(), "local_time": local.time().isoformat("seconds")}


def _cell(value: object) -> object:
    if type(value) is int or value is None:  # Most cells.
        return value
    if isinstance(value, list):  # Not with commas, since "1,2" is a number in much of the world.
        value = value[0] if len(value) == 1 else " & ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA_SIGNS) else value
