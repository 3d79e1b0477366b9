from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from device.cli import MistypedError
from device.cli.terminal import out, print_json

if TYPE_CHECKING:
    from device.settings.store import SettingsStore


def decks(
    name: Annotated[str | None, typer.Argument(help="The deck to list, draw, rename or delete.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw all that it has learnt, as a .jpg, .png or .pdf.")
    ] = None,
    rename: Annotated[str | None, typer.Option(metavar="NEW_NAME", help="Give it another name.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete it, with its photos.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="List one JSON object for each deck.")] = False,
) -> None:
    """List the decks, or check, rename or delete one."""
    from device.decks.chosen import delete_deck, rename_deck
    from device.decks.contact_sheet import write_sheet
    from device.decks.summary import summaries, summary_of

    actions = (sheet is not None) + (rename is not None) + delete
    if actions > 1 or (actions and name is None):
        raise MistypedError("Give a deck's name, and one of --sheet, --rename and --delete.")
    if name is not None and sheet is not None:
        out.print(f"Wrote {write_sheet(name, sheet)}.")
    elif name is not None and rename is not None:
        out.print(f"{name} is now called {rename_deck(_settings(), name, rename)}.")
    elif name is not None and delete:
        delete_deck(_settings(), name)
        out.print(f"Deleted {name}.")
    else:
        for deck in summaries() if name is None else [summary_of(name)]:
            if as_json:
                print_json(deck.as_json())
                continue
            facts = [f"{len(deck.faces)} face{'s' * (len(deck.faces) != 1)}", *["built in"] * deck.built_in]
            facts += [f"unfinished, with {len(deck.to_learn)} to learn"] * bool(deck.to_learn)
            facts += [f"for {', '.join(deck.games) or '`identify` only'}"]
            out.print(f"{deck.name}: {deck.fault or ', '.join(facts)}")


def _settings() -> "SettingsStore":
    from device.settings import config
    from device.settings.store import SettingsStore

    return SettingsStore(config.load(), config.usual_file())
