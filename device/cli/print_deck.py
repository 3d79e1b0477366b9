from pathlib import Path
from typing import Annotated

import typer

from device.cli.terminal import out
from device.core.errors import InputError
from device.decks.printable import Paper

USUAL_FILE = Path("slapref-deck.pdf")


def print_deck(
    file: Annotated[Path, typer.Argument(help="The PDF to write, or a folder for it.")] = USUAL_FILE,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the sheets.")] = Paper.A4,
    backs: Annotated[bool, typer.Option(help="Follow each sheet with its backs, for two-sided printing.")] = True,
) -> None:
    """Write Slapref's own deck and a rules card as a PDF, to print and cut out."""
    from device.decks.printable.sheets import deck_pdf

    if file.is_dir():
        file /= USUAL_FILE
    try:
        file.write_bytes(deck_pdf(paper, backs))
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}): name a file in another folder.") from None
    out.print(f"Wrote {file}. Print it at 100% on card{', two-sided, flipping on the long edge' * backs}.")
