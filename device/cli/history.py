from typing import Annotated

import typer
from rich.table import Table

from device.account import clock, listed
from device.cli import options
from device.cli.terminal import out, print_json
from device.home import log_file
from device.log.store import open_log
from device.referee.timing import SECOND


def history(
    as_json: options.Json = False,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Show only this many of the latest.")] = None,
) -> None:
    """List the games in the log, the latest first."""
    with open_log(log_file()) as log:
        games = log.games(limit or -1)
    table = Table("Game", "Started", "From", "Length", "Verdicts", "Players", "Won by", box=None)
    for game in games:
        names = [player.name for player in game.setup.players]
        if as_json:
            print_json(
                {
                    "game": game.id,
                    "started": game.started.isoformat(),
                    "source": game.source,
                    "deck": game.deck,
                    "players": names,
                    "winners": game.winners,
                    "draw_cards": game.draw_cards,
                    "verdicts": game.verdicts,
                    "length_s": round(game.length_ns / SECOND, 1),
                }
            )
        else:
            winners = listed(names[seat - 1] for seat in game.winners) if game.winners else "(unfinished)"
            started, length = f"{game.started.astimezone():%Y-%m-%d %H:%M}", clock(game.length_ns)[:-2]
            table.add_row(str(game.id), started, game.source, length, str(game.verdicts), ", ".join(names), winners)
    if not as_json:
        out.print(table if games else "No games yet. `slapref demo --log` and `slapref review --log` add one.")
