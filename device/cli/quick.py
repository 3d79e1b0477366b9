"""`history` and `standings` without typer, which takes several times as long to start as they take to answer.

Only their plain spellings are known here. Any other, and every mistake, is left to typer.
"""

import os
import re
import sys
from collections.abc import Callable
from functools import partial

HISTORY = re.compile(r"history(\0--json)?(?:\0--limit[\0=](?P<limit>[1-9][0-9]{0,8}))?(\0--json)?")
CHOICE = re.compile(r"\0--(since|until|season|game)[\0=]([^\0-][^\0]*)")
STANDINGS = re.compile(rf"standings(?:\0--json|{CHOICE.pattern})*")


def run_quickly(arguments: list[str]) -> int | None:
    """Gives the exit status, as typer would, or None if the command is not one of these."""
    if (command := _command("\0".join(arguments), "--json" in arguments)) is None:
        return None
    try:
        command()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it flushes at exit.
        return 1
    return 0


def _command(typed: str, as_json: bool) -> Callable[[], None] | None:
    if found := HISTORY.fullmatch(typed):
        from device.cli.game_list import list_games

        return partial(list_games, as_json, int(found["limit"]) if found["limit"] else None)
    if STANDINGS.fullmatch(typed):
        from device.cli.standings_list import list_standings

        return partial(list_standings, as_json, **dict(CHOICE.findall(typed)))
    return None
