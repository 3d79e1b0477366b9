from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, out, progress


def review(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds recording.toml.")],
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if the recording names none.")] = None,
    as_json: options.Json = False,
    log: options.Logged = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the video with what was seen and ruled drawn on it.")
    ] = None,
) -> None:
    """Referee a recording."""
    from device.cli.annotated_video import AnnotatedVideo
    from device.cli.commentary import follow
    from device.cli.recorded_game import RecordedGame
    from device.pipeline.pipeline import Frame, Input
    from device.records.log.store import Source

    recorded = RecordedGame.open(folder, deck)
    recording, game = recorded.recording, recorded.pipeline
    video = AnnotatedVideo(annotate, recording) if annotate else None
    with progress() as bar:
        task = bar.add_task("Reviewing", total=recording.video.length or None)

        def inputs() -> Iterator[Input]:
            for item in recording.inputs():
                yield item
                if isinstance(item, Frame):
                    bar.advance(task)
                    if video:
                        video.saw(item.at_ns, game.watcher)

        follow(game, inputs(), recorded.deck, Source.REVIEW if log else None, as_json, video.heard if video else None)
        if video:
            video.write(bar.track(recording.frames(), recording.video.length or None, description="Drawing"))
            (err if as_json else out).print(f"What was seen and ruled is drawn in {annotate}.")
    recorded.warn_if_nothing_was_read()
