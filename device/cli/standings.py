from typing import Annotated

import typer

from device.cli import options


def standings(
    since: options.Since = None,
    until: options.Until = None,
    season: options.Season = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Count only this game.")] = None,
    as_json: options.Json = False,
) -> None:
    """Rank the players by rating, over all finished games or some of them."""
    from device.cli.standings_list import list_standings

    list_standings(as_json, since, until, season, game)
