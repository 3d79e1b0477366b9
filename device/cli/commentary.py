"""Following a game as it is refereed: each ruling goes to the log first, and then to the terminal."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from rich.text import Text

from device.cli.terminal import err, out, print_json
from device.core.errors import InputError
from device.core.events import Event
from device.core.rulings import Amended, Outcome, Result, RoundBegan, Ruling, Verdict
from device.games.setup import Setup
from device.pipeline.pipeline import Input, Pipeline
from device.records.export.json_lines import json_line, unfinished
from device.records.log.store import Source
from device.records.log.writer import STALLED, LogWriter, open_writer
from device.settings.home import log_file
from device.wording.ruling_text import RulingText, clock, counts_after, listed

STYLES = {
    Outcome.WIN: "green",
    Outcome.TIE: "green",
    Outcome.SLIP: "red",
    Outcome.EARLY: "yellow",
    Outcome.VOID: "magenta",
    Outcome.PLAY_ON: "yellow",
}


def follow(
    game: Pipeline,
    inputs: Iterable[Input],
    deck: str,
    source: Source | None,
    as_json: bool,
    listener: Callable[[list[Event | Ruling]], None] | None = None,
) -> list[Ruling]:
    """With no `source`, nothing is logged. The `listener` is given the log's lines either way."""
    setup = game.referee.setup
    rulings: list[Ruling] = []
    account = RulingText(setup)
    with ExitStack() as stack:
        log = stack.enter_context(open_writer(log_file())) if source else None
        record = log.begin(setup, deck, source) if log and source else None
        _check_saved(log)
        if not as_json:
            out.print(f"{_deal(setup, game.referee.draw_cards)}. Their counts follow each verdict.")
        for lines in game.feed(inputs):
            if log and record:
                log.append(record, lines)
            if listener:
                listener(lines)
            new = [line for line in lines if isinstance(line, Ruling)]
            for ruling in new:
                announce(account, ruling, as_json)
            if log and any(not isinstance(ruling, RoundBegan) for ruling in new):
                log.sync()
            rulings += new
        _check_saved(log)
    if game.referee.result is None:
        draw_cards = game.referee.draw_cards
        if as_json:
            print_json(unfinished(draw_cards))
        else:
            out.print(f"The game was not finished. {list(draw_cards)}")
    if record and record.number:
        (err if as_json else out).print(f"Logged as game {record.number}.")
    return rulings


def _check_saved(log: LogWriter | None) -> None:
    if log and not log.flush():
        raise InputError(f"The game cannot be logged. {log.fault or STALLED}")


def _deal(setup: Setup, draw_cards: tuple[int, ...]) -> str:
    counts = f"{draw_cards[0]} cards each" if len(set(draw_cards)) == 1 else f"{listed(draw_cards)} cards"
    return f"{listed(player.name for player in setup.players)} have {counts}"


def announce(account: RulingText, ruling: Ruling, as_json: bool) -> None:
    if as_json:
        if line := json_line(ruling):
            print_json(line)
    elif words := account.tell(ruling):
        shown = ruling.verdict if isinstance(ruling, Amended) else ruling
        style = STYLES[shown.outcome] if isinstance(shown, Verdict) else "bold" if isinstance(shown, Result) else ""
        out.print(Text.assemble((f"{clock(ruling.at_ns):>7}  ", "dim"), (words, style), (counts_after(ruling), "dim")))
