"""Following a game as it is refereed: each ruling goes to the log first, and then to the terminal."""

from collections.abc import Iterable
from contextlib import ExitStack

from rich.text import Text

from device.cli.terminal import err, out, print_json
from device.core.rulings import Amended, Outcome, Result, RoundBegan, Ruling, Verdict
from device.pipeline.pipeline import Input, Pipeline
from device.records.json_lines import json_line, unfinished
from device.records.store import Source, open_log
from device.settings.home import log_file
from device.speech.ruling_text import RulingText, clock, counts_after, listed

STYLES = {
    Outcome.WIN: "green",
    Outcome.TIE: "green",
    Outcome.SLIP: "red",
    Outcome.EARLY: "yellow",
    Outcome.VOID: "magenta",
}


def follow(game: Pipeline, inputs: Iterable[Input], deck: str, source: Source | None, as_json: bool) -> list[Ruling]:
    """With no `source`, nothing is logged."""
    setup = game.referee.setup
    rulings: list[Ruling] = []
    account = RulingText(setup)
    with ExitStack() as stack:
        log = stack.enter_context(open_log(log_file(), create=True)) if source else None
        number = log.begin(setup, deck, source) if log and source else 0
        if not as_json:
            names = listed(player.name for player in setup.players)
            out.print(f"{names} have {game.referee.ledger.draw_cards[0]} cards each. Their counts follow each verdict.")
        for lines in game.feed(inputs):
            if log and lines:
                log.append(number, lines)
            new = [line for line in lines if isinstance(line, Ruling)]
            for ruling in new:
                announce(account, ruling, as_json)
            if log and any(not isinstance(ruling, RoundBegan) for ruling in new):
                log.sync()
            rulings += new
    if game.referee.result is None:
        draw_cards = game.referee.ledger.draw_cards
        if as_json:
            print_json(unfinished(draw_cards))
        else:
            out.print(f"The game was not finished. {list(draw_cards)}")
    if log:
        (err if as_json else out).print(f"Logged as game {number}.")
    return rulings


def announce(account: RulingText, ruling: Ruling, as_json: bool) -> None:
    if as_json:
        if line := json_line(ruling):
            print_json(line)
    elif words := account.tell(ruling):
        shown = ruling.verdict if isinstance(ruling, Amended) else ruling
        style = STYLES[shown.outcome] if isinstance(shown, Verdict) else "bold" if isinstance(shown, Result) else ""
        out.print(Text.assemble((f"{clock(ruling.at_ns):>7}  ", "dim"), (words, style), (counts_after(ruling), "dim")))
