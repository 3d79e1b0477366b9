from pathlib import Path
from typing import Annotated

import typer

from device.cli.terminal import err, out, progress


def teach(
    name: Annotated[str, typer.Argument(help="What to call the deck. If it exists, the photos are added to it.")],
    source: Annotated[Path, typer.Option("--from", metavar="FOLDER", help="Photos, in a subfolder for each face.")],
    replace: Annotated[bool, typer.Option("--replace", help="Forget what this deck was taught before.")] = False,
) -> None:
    """Learn a deck from one or two photos of each face."""
    from device.shelf import folder_of
    from device.teach import teach_into

    with progress() as bar:
        taught = teach_into(folder_of(name), source, replace, lambda photos: bar.track(photos, description="Teaching"))
    for warning in taught.warnings:
        err.print(f"Warning: {warning}", style="yellow")
    out.print(f"Learnt from {taught.photos} photo{'s' * (taught.photos != 1)}. Faces in {name}: {taught.faces}.")
