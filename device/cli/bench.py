from statistics import fmean, median
from typing import Annotated

import typer
from rich.table import Column, Table

from device.cli import options
from device.cli.terminal import out, print_json, progress
from device.settings.home import OWN_DECK

KNOWN_WITHIN = 4  # Frames.


def bench(
    faces: Annotated[int, typer.Option(min=16, max=500, help="The size of the deck to learn and read.")] = 16,
    seconds: Annotated[int, typer.Option(min=10, max=60, help="How much play to watch.")] = 30,
    as_json: options.Json = False,
) -> None:
    """Measure how quickly this machine reads and learns cards, on one thread."""
    import cv2

    from device.bench import reading, teaching
    from device.bench.stopwatch import Yardstick
    from device.decks import deck_store
    from vision.reading.reader import Reader

    cv2.setNumThreads(1)
    own = {face: its[0] for face, its in deck_store.load(OWN_DECK).pictures.items()}
    pictures, yardstick = teaching.padded(own, faces), Yardstick()
    reader = Reader({face: [picture] for face, picture in pictures.items()})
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
    rows = [
        ("five-piles", "Five new cards, frame to names (median)", median(piles), 0.3),
        ("still-frame", "A frame in which nothing moved (mean)", fmean(film.still), 0.02),
        ("hands-frame", "A frame with hands moving (mean)", fmean(film.hands), 0.06),
        ("any-frame", "Any frame of a five-player game (mean)", fmean(film.still + film.hands + film.reading), None),
        ("teaching", f"Teaching {faces} faces from 12 MP photos", taught, 100 if faces == 16 else None),
        ("yardstick", "The yardstick: ResNet-18 at 224x224", yardstick.seconds, None),
    ]
    table = Table("", *(Column(title, justify="right") for title in ("ms", "Yardsticks", "Budget")), box=None)
    for name, title, took, budget in rows:
        ms, yardsticks = round(took * 1000, 2), round(took / yardstick.seconds, 3)
        table.add_row(title, f"{ms:.2f}", f"{yardsticks:.3f}", f"{budget or ''}")
        if as_json:
            print_json({"measure": name, "ms": ms, "yardsticks": yardsticks, "budget": budget})
    usual, worst = median(film.waits), max(film.waits)
    if as_json:
        print_json({"measure": "frames-to-know", "median": usual, "worst": worst, "budget": KNOWN_WITHIN})
    else:
        out.print(table)
        out.print(
            f"Frames from a hand clearing a card to its name, over {len(film.waits)} flips: "
            f"median {usual:g}, worst {worst}, budget {KNOWN_WITHIN}."
        )
