from typing import Annotated

import typer

from device.cli import options
from device.cli.plain import print_columns, print_json_lines
from device.settings.home import log_file

COLUMNS = ("rank", "name", "wins", "points", "games", "rating")


def standings(
    since: options.Since = None,
    until: options.Until = None,
    season: options.Season = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Count only this game.")] = None,
    as_json: options.Json = False,
) -> None:
    """Rank the players by wins and then points, over all finished games or some of them."""
    from device.records.club.standings import Standings
    from device.records.log.database import connect

    with connect(log_file()) as db:
        table = Standings.chosen(db, since, until, season, game).table()
    if as_json:
        print_json_lines(table)
    elif table:
        print_columns([[key.title() for key in COLUMNS], *([str(line[key]) for key in COLUMNS] for line in table)])
        print("You get a point for each player whom you finish ahead of.", flush=True)
    else:
        print(f"No finished games {'match' if since or until or season or game else 'yet'}: see `slapref history`.")
