from pathlib import Path
from typing import Annotated

import typer

from device.cli.terminal import out
from device.printable import Paper


def print_deck(
    file: Annotated[Path, typer.Argument(help="The PDF to write.")] = Path("slapref-deck.pdf"),
    paper: Annotated[Paper, typer.Option(case_sensitive=False)] = Paper.A4,
    backs: Annotated[bool, typer.Option(help="Follow each sheet with its backs, for two-sided printing.")] = True,
) -> None:
    """Write Slapref's own deck as a PDF, to print and cut out."""
    from device.printable.sheets import deck_pdf

    file.write_bytes(deck_pdf(paper, backs))
    out.print(f"Wrote {file}. Print it at 100% on card{', two-sided, flipping on the long edge' * backs}.")
