from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, out, showing_progress
from device.core.errors import InputError


def teach(
    name: Annotated[str, typer.Argument(help="What to call the deck. If it exists, it is added to.")],
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="A folder with a subfolder for each face, or a photo of cards."),
    ] = None,
    faces: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The cards, in order, such as `pack`, `hearts` or `red-1..red-4,back`."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Forget what this deck was taught before.")] = False,
    camera: options.Camera = None,
    keys: options.Keys = False,
) -> None:
    """Learn a deck at the table, or from photos."""
    from device.decks.chosen import choose_if_it_suits
    from device.decks.contact_sheet import write_sheet
    from device.decks.deck_store import clean_photos, folder_of
    from device.decks.faces import faces_listed
    from device.decks.names import deck_name
    from device.decks.teach import teach_into
    from device.settings import config
    from device.settings.store import SettingsStore
    from vision.cores import usable_cores

    folder, listed = folder_of(name := deck_name(name)), None if faces is None else faces_listed(faces.split(","))
    if source is None:
        _at_the_table(name, listed or [], replace, camera, keys)
        return
    with showing_progress("Teaching") as progress:
        taught = teach_into(folder, source, replace, progress, name, listed, cores=usable_cores())
        clean_photos()
    if source.is_file() and taught.began_or_finished:
        try:
            choose_if_it_suits(SettingsStore(config.load(), config.usual_file()), name)
        except InputError as error:  # The deck is saved, so the command has succeeded.
            taught.warnings.append(f"It has not been chosen for play. {error}")
    for warning in taught.warnings:
        err.print(f"Warning: {warning}", style="yellow")
    out.print(f"Learnt from {taught.photos} photo{'s' * (taught.photos != 1)}. Faces in {name}: {taught.faces}.")
    try:
        out.print(f"Check the pictures in {write_sheet(name)}", soft_wrap=True)
    except InputError as error:  # The deck is saved, so the command has succeeded.
        err.print(f"Warning: there is no contact sheet. {error}", style="yellow")


def _at_the_table(name: str, faces: list[str], replace: bool, camera: str | None, keys: bool) -> None:
    from device.app.console import open_console
    from device.app.loop import App
    from device.app.modes.lesson import give_lesson
    from device.app.modes.troubles import report_troubles
    from device.app.opening import open_box
    from device.app.state import State
    from device.decks.lesson_deck import LessonDeck, Syllabus
    from device.records.log.store import Source
    from device.settings.config import usual_file
    from device.settings.saved_table import SavedTable
    from device.settings.store import SettingsStore

    state = State(Source.PLAY, SettingsStore(options.configured(camera, keys), usual_file()), SavedTable.usual())
    deck = LessonDeck(Syllabus(name, faces, replace=replace), state.game)
    with open_console(out.print), open_box(state) as box:
        App(box).run(give_lesson(box, deck), [report_troubles(box, None)])
