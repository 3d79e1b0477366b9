from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, out, progress


def teach(
    name: Annotated[str, typer.Argument(help="What to call the deck. If it exists, it is added to.")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FOLDER", help="Photos, in a subfolder for each face.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Forget what this deck was taught before.")] = False,
    camera: options.Camera = None,
    keys: options.Keys = False,
) -> None:
    """Learn a deck at the table, or from one or two photos of each face."""
    from device.decks.deck_store import folder_of
    from device.decks.teach import teach_into

    folder = folder_of(name)
    if source is None:
        _at_the_table(folder, replace, camera, keys)
        return
    with progress() as bar:
        taught = teach_into(folder, source, replace, lambda photos: bar.track(photos, description="Teaching"))
    for warning in taught.warnings:
        err.print(f"Warning: {warning}", style="yellow")
    out.print(f"Learnt from {taught.photos} photo{'s' * (taught.photos != 1)}. Faces in {name}: {taught.faces}.")


def _at_the_table(folder: Path, replace: bool, camera: str | None, keys: bool) -> None:
    from device.app.lesson import teach_at_table
    from device.app.opening import open_station
    from device.decks.deck_store import names
    from device.settings.saved_table import SavedTable

    memory = SavedTable.usual()
    with open_station(options.configured(camera, keys), out.print, lambda *_: None) as station:
        teach_at_table(station, folder, replace)
    if folder.name in names():
        memory.deck = folder.name
        memory.save()
