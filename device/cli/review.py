from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, progress
from device.home import OWN_DECK


def review(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds recording.toml.")],
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if the recording names none.")] = None,
    as_json: options.Json = False,
    log: options.Logged = False,
) -> None:
    """Referee a recording."""
    from device import shelf
    from device.cli.commentary import follow
    from device.game import Frame, Game, Input
    from device.log.store import Source
    from device.recording import Recording, deck_of
    from vision.reader import Reader

    known = shelf.load_for_play(deck or deck_of(folder) or OWN_DECK)
    recording = Recording(folder, known.cards)
    game = Game(recording.setup, recording.homes, Reader(known.pictures), known.kinds)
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
