from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, progress
from device.settings.home import OWN_DECK


def review(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds recording.toml.")],
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if the recording names none.")] = None,
    as_json: options.Json = False,
    log: options.Logged = False,
) -> None:
    """Referee a recording."""
    from device.cli.commentary import follow
    from device.decks import deck_store
    from device.pipeline.pipeline import Frame, Input, Pipeline
    from device.records.recording import Recording, deck_of
    from device.records.store import Source
    from vision.reader import Reader

    known = deck_store.load_for_play(deck or deck_of(folder) or OWN_DECK)
    recording = Recording(folder, known.cards)
    game = Pipeline(recording.setup, recording.homes, Reader(known.pictures), known.kinds)
    with progress() as bar:
        task = bar.add_task("Reviewing", total=recording.video.length or None)

        def inputs() -> Iterator[Input]:
            for item in recording.inputs():
                if isinstance(item, Frame):
                    bar.advance(task)
                yield item

        follow(game, inputs(), known.name, Source.REVIEW if log else None, as_json)
    if not game.watcher.has_read_a_card:
        err.print(f"No card was recognised: if these are not the deck {known.name!r}, name theirs with --deck.")
