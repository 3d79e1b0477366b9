from collections.abc import Sequence
from typing import Annotated

import typer
from rich.cells import cell_len, set_cell_size

from device.account import clock, listed
from device.cli import options
from device.cli.terminal import out, print_json
from device.home import log_file
from device.json_lines import Line
from device.log.store import GameName, LoggedGame, open_log
from device.referee.timing import SECOND

HEADINGS = ("Game", "Started", "From", "Length", "Verdicts", "Won by", "Players")


def history(
    as_json: options.Json = False,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="Show only this many of the latest.")
    ] = None,
) -> None:
    """List the games in the log, the latest first."""
    with open_log(log_file()) as log:
        games = log.games(limit or -1)
    if as_json:
        for game in games:
            print_json(_line(game))
    elif games:
        _print_columns([HEADINGS, *map(_row, games)])
    else:
        out.print("No games yet. `slapref play` adds one, as do `slapref demo --log` and `slapref review --log`.")


def _line(game: LoggedGame) -> Line:
    return {
        "game": game.id,
        "started": game.started.isoformat(),
        "source": game.source,
        "rules": game.name,
        "deck": game.deck,
        "players": [player.name for player in game.setup.players],
        "winners": game.winners,
        "draw_cards": game.draw_cards,
        "verdicts": game.verdicts,
        "length_s": round(game.length_ns / SECOND, 1),
    }


def _row(game: LoggedGame) -> tuple[str, ...]:
    names = [player.name for player in game.setup.players]
    nobody = "(buttons only)" if game.name is GameName.FIRST_SLAP else "(unfinished)"
    winners = listed(names[seat - 1] for seat in game.winners) if game.winners else nobody
    started, length = f"{game.started.astimezone():%Y-%m-%d %H:%M}", clock(game.length_ns).partition(".")[0]
    return str(game.id), started, game.source, length, str(game.verdicts), winners, ", ".join(names)


def _print_columns(rows: Sequence[Sequence[str]]) -> None:
    """A game to a line. A rich Table would cut names short to fit, and take seconds over a long log."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    print("\n".join("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows), flush=True)
