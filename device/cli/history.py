from datetime import datetime
from typing import Annotated, Any

import typer

from device.cli import options
from device.cli.plain import print_columns, print_json_lines
from device.records.log.database import connect
from device.records.log.listing import listed_games
from device.settings.home import log_file

HEADINGS = ("Game", "Started", "From", "Rules", "Length", "Verdicts", "Won by", "Players")
USUAL_LIMIT = 20


def history(
    as_json: options.Json = False,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help=f"Show this many of the latest. The default is {USUAL_LIMIT}, or all with --json.",
        ),
    ] = None,
) -> None:
    """List the games in the log, the latest first."""
    with connect(log_file()) as db:
        games = listed_games(db, limit or (None if as_json else USUAL_LIMIT))
        (logged,) = db.execute("SELECT count(*) FROM games").fetchone()
    if as_json:
        print_json_lines(games)
    elif not games:
        print("No games yet. `slapref play` adds one, as do `slapref demo --log` and `slapref review --log`.")
    else:
        print_columns([HEADINGS, *map(_row, games)])
        if limit is None and logged > len(games):
            print(f"These are the latest of {logged:,} games. `--limit {logged}` shows them all.", flush=True)


def _row(game: dict[str, Any]) -> tuple[str, ...]:
    names, (minutes, seconds) = game["players"], divmod(int(game["length_s"]), 60)
    winners = " and ".join(names[seat - 1] for seat in game["winners"]) or "(unfinished)"
    winners += " (struck out)" * game["struck"]
    started = f"{datetime.fromisoformat(game['started']).astimezone():%Y-%m-%d %H:%M}"
    what = (str(game["game"]), started, game["source"], game["rules"])
    return (*what, f"{minutes}:{seconds:02}", str(game["verdicts"]), winners, ", ".join(names))
