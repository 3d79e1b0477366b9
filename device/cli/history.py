from typing import Annotated

import typer

from device.cli import options
from device.cli.game_list import USUAL_LIMIT, list_games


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
    list_games(as_json, limit)
