from typing import Annotated

import typer

from device.account import Account, clock
from device.cli import options
from device.cli.terminal import out, print_json
from device.home import log_file
from device.log.replay import replay as rule_again
from device.log.store import open_log
from device.referee import RULES_VERSION
from device.referee.rulings import Verdict


def replay(
    game: Annotated[int, typer.Argument(help="The game's number, from `slapref history`.")],
    as_json: options.Json = False,
) -> None:
    """Rule a logged game again from its events, and say whether the verdicts match. Exits with 1 if not."""
    from device.cli.commentary import announce

    with open_log(log_file()) as log:
        logged = log.game(game)
        played = rule_again(logged.setup, log.lines(game))
    account, difference = Account(logged.setup), played.first_difference
    verdicts = sum(isinstance(ruling, Verdict) for ruling in played.logged)
    for ruling in played.again:
        announce(account, ruling, as_json)
    if as_json:
        print_json({"type": "replay", "game": game, "verdicts": verdicts, "match": difference is None})
    elif difference is None:
        out.print(f"All {verdicts} verdicts match the log.")
    else:
        out.print("The replay does not match the log, whose rulings stand. The first difference:")
        for title, its in zip(("Logged:", "Replay:"), difference, strict=True):
            out.print(f"  {title} {f'{clock(its.at_ns)} {account.tell(its) or its}' if its else 'nothing'}")
        if logged.rules_version != RULES_VERSION:
            out.print(f"It was played under version {logged.rules_version} of the rules, and this is {RULES_VERSION}.")
    if difference:
        raise typer.Exit(1)
