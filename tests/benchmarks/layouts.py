"""Counts the cards in photos of several laid out, as `teach` must before it will learn from one."""

import csv
from collections import Counter
from pathlib import Path

import typer

from vision.media.photos import open_photo
from vision.teaching.layouts import PHOTO_SIDE, cards_laid_out, in_rows


def main(folder: Path):
    """The folder has a `labels.csv` of each photo's faces. Photos of fewer than four cards are passed over."""
    counts = Counter()
    for row in csv.DictReader((folder / "labels.csv").read_text().splitlines()):
        if (cards := len(row["faces"].split())) >= 4:
            found = cards_laid_out(open_photo(folder / row["file"], PHOTO_SIDE).picture)
            counts[len(found) == cards] += 1
            print(row["file"], f"{len(found)} of {cards}", [len(its) for its in in_rows([it.corners for it in found])])
    print(f"{counts[True]} of {counts.total()} photos would be learnt, and the rest refused")


if __name__ == "__main__":
    typer.run(main)
