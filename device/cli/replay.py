import json
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import out, print_json
from device.core.rulings import First, Ruling, Verdict
from device.games.catalog import GAMES
from device.records.log import codec
from device.settings.home import log_file


def replay(
    game: Annotated[int, typer.Argument(metavar="GAME", help="The game's number, from `slapref history`.")],
    as_json: options.Json = False,
) -> None:
    """Rule a logged game again, and compare the verdicts.

    Exits with status 1 if they do not match the log's.
    """
    from device.cli.commentary import announce
    from device.records.log.replay import differing_fields
    from device.records.log.replay import replay as rule_again
    from device.records.log.store import open_log
    from device.wording.ruling_text import RulingText

    with open_log(log_file()) as log:
        logged = log.game(game)
        played = rule_again(logged.setup, log.lines(game, whole=True), logged.rules_version)
    account, difference = RulingText(logged.setup), played.first_difference
    verdicts = sum(isinstance(ruling, Verdict | First) for ruling in played.logged)
    for ruling in played.again:
        announce(account, ruling, as_json)
    if as_json:
        older = {} if played.same_rules else {"rules_version": logged.rules_version}
        print_json({"type": "replay", "game": game, "verdicts": verdicts, "match": difference is None, **older})
    elif difference is None:
        out.print(f"The replay matches the log: {verdicts} verdict{'s' * (verdicts != 1)}.")
    else:
        out.print("The replay does not match the log, whose rulings stand. The first difference:")
        for title, its in zip(("Logged:", "Replay:"), difference, strict=True):
            out.print(f"  {title} {_as_stored(its, differing_fields(*difference)) if its else 'nothing'}")
    if not (as_json or played.same_rules):
        out.print(
            f"It was played under version {logged.rules_version} of the rules, and this is"
            f" {GAMES[logged.name].rules_version}, so only verdicts, counts and the result were compared."
        )
    if difference:
        raise typer.Exit(1)


def _as_stored(ruling: Ruling, fields: list[str]) -> str:
    """Not in the account's words, which can be the same for two rulings that differ."""
    from device.wording.ruling_text import clock

    name, data = codec.encode(ruling)
    shown = "".join(f", {field} {json.dumps(json.loads(data)[field])}" for field in fields)
    return f"{name} at {clock(ruling.at_ns)}{shown}"
