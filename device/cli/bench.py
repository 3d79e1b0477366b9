import gc
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer
from rich.table import Column, Table

from device.cli import options
from device.cli.terminal import out, print_json, progress
from device.core.errors import InputError
from device.settings.home import OWN_DECK

if TYPE_CHECKING:
    from device.bench.stopwatch import Frames, Yardstick

USUAL_FACES, USUAL_SECONDS = 16, 30
KNOWN_WITHIN = 4  # Frames.
YARDSTICK_EVERY = 900  # Frames of a recording.


class Measure(NamedTuple):
    name: str
    title: str
    seconds: float
    budget: float | None = None  # In yardsticks.


def bench(
    recording: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Time this recorded game, and not a simulated one.")
    ] = None,
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="The deck, if the recording names none.")] = None,
    faces: Annotated[
        int | None,
        typer.Option(min=16, max=500, show_default=str(USUAL_FACES), help="The size of the deck to learn and read."),
    ] = None,
    seconds: Annotated[
        int | None, typer.Option(min=10, max=60, show_default=str(USUAL_SECONDS), help="How much play to watch.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Measure how quickly this machine reads cards, and whether it keeps up with a game."""
    if recording and (faces or seconds):
        raise InputError("A recording has its own deck and length: leave out --faces and --seconds.")
    if deck and not recording:
        raise InputError("--deck names a recording's deck: give its folder with --recording, or leave --deck out.")
    if recording:
        _bench_recording(recording, deck, as_json)
    else:
        _bench_simulated(faces or USUAL_FACES, seconds or USUAL_SECONDS, as_json)


def _bench_recording(folder: Path, deck: str | None, as_json: bool) -> None:
    from device.bench.recording import time_frames
    from device.bench.stopwatch import Yardstick
    from device.cli.recorded_game import RecordedGame

    recorded, yardstick = RecordedGame.open(folder, deck), Yardstick()
    recorded.recording.video.threads = 1  # So that nothing is decoded while a frame is being timed.
    gc.freeze()  # As in a live game.
    with progress() as bar:
        task = bar.add_task("Measuring", total=recorded.recording.video.length or None)

        def lap() -> None:
            if bar.tasks[task].completed % YARDSTICK_EVERY == 0:
                yardstick.measure()
            bar.advance(task)

        frames = time_frames(recorded.pipeline, recorded.recording.inputs(), lap)
    _report([Measure("any-frame", "Any frame (mean)", fmean(frames.seconds))], frames, yardstick, as_json)
    recorded.warn_if_nothing_was_read()


def _bench_simulated(faces: int, seconds: int, as_json: bool) -> None:
    from device.bench import reading, teaching
    from device.bench.stopwatch import Yardstick
    from device.decks import deck_store
    from vision.reading.reader import Reader

    own = {face: cards[0] for face, cards in deck_store.load(OWN_DECK).pictures.items()}
    pictures, yardstick = teaching.padded(own, faces), Yardstick()
    reader = Reader({face: [picture] for face, picture in pictures.items()})
    gc.freeze()
    with progress() as bar:
        task = bar.add_task("Measuring", total=3)

        def lap() -> None:
            yardstick.measure()
            bar.advance(task)

        piles = reading.five_piles(reader, own, rounds=seconds)
        lap()
        film = reading.film(reader, own, seconds)
        lap()
        taught = teaching.teach_seconds(pictures)
        lap()
    measures = [
        Measure("five-piles", "Five new cards, frame to names (median)", median(piles), 0.3),
        Measure("still-frame", "A frame in which nothing moved (mean)", fmean(film.still), 0.012),
        Measure("hands-frame", "A frame with hands moving (mean)", fmean(film.hands), 0.045),
        Measure("any-frame", "Any frame of a five-player game (mean)", fmean(film.still + film.hands + film.reading)),
        Measure("teaching", f"Teaching {faces} faces from 12 MP photos", taught, 100 if faces == USUAL_FACES else None),
    ]
    _report(measures, film.frames, yardstick, as_json)
    usual, worst = median(film.waits), max(film.waits)
    if as_json:
        print_json({"measure": "frames-to-know", "median": usual, "worst": worst, "budget": KNOWN_WITHIN})
    else:
        out.print(
            f"Frames from a hand clearing a card to its name, over {len(film.waits)} flips: "
            f"median {usual:g}, worst {worst}, budget {KNOWN_WITHIN}."
        )


def _report(measures: list[Measure], frames: "Frames", yardstick: "Yardstick", as_json: bool) -> None:
    table = Table("", *(Column(title, justify="right") for title in ("ms", "Yardsticks", "Budget")), box=None)
    for name, title, took, budget in [
        *measures,
        Measure("worst-frame", "The worst frame", max(frames.seconds), 1.5),
        Measure("worst-second", "The worst second of play", frames.worst_second, 5),
        Measure("yardstick", "The yardstick: ResNet-18 at 224x224", yardstick.seconds),
    ]:
        ms, yardsticks = round(took * 1000, 2), round(took / yardstick.seconds, 3)
        table.add_row(title, f"{ms:.2f}", f"{yardsticks:.3f}", f"{budget or ''}")
        if as_json:
            print_json({"measure": name, "ms": ms, "yardsticks": yardsticks, "budget": budget})
    if not as_json:
        out.print(table)
        out.print(_keeping_up(frames.worst_second))


def _keeping_up(worst_second: float) -> str:
    if worst_second <= 1:
        return f"This machine keeps up: the busiest second of play took it {worst_second:.2f} s."
    return (
        f"This machine falls behind: the busiest second of play took it {worst_second:.2f} s. "
        "In a game it would pass over some frames, and a verdict could be late."
    )
