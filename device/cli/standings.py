from typing import Annotated

import typer

from device.cli import options
from device.settings.home import log_file


def standings(
    since: options.Since = None,
    until: options.Until = None,
    season: options.Season = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Count only this game.")] = None,
    as_json: options.Json = False,
) -> None:
    """Rank the players by rating, over all finished games or some of them."""
    import json

    from device.cli.game_list import print_columns
    from device.records.database import connect
    from device.records.standings import Standings

    with connect(log_file()) as db:
        table = Standings.chosen(db, since, until, season, game).table()
    if as_json:
        print("".join(f"{json.dumps(line)}\n" for line in table), end="", flush=True)
    elif table:
        rows = [
            (str(its["rank"]), its["name"], str(its["games"]), str(its["wins"]), f"{its['rating']:.2f}")
            for its in table
        ]
        print_columns([("Rank", "Name", "Games", "Wins", "Rating"), *rows])
    else:
        print(f"No finished games {'match' if since or until or season or game else 'yet'}: see `slapref history`.")
