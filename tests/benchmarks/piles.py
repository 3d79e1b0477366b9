"""Reads generated piles as `identify` would, and shows right against wrong by condition and by threshold."""

from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import typer

from models.geometry import corner_gap
from tests.benchmarks.invented import CONDITIONS, InventedDeck, held_out_stock, tally
from vision.media.annotate import annotated
from vision.reading.cards import SURE
from vision.reading.survey import read_photo

THRESHOLDS = sorted({0.1, 0.3, 0.5, 0.7, SURE, 0.99, 0.999})
SAME_PLACE = 0.1
LEAST_RIGHT, MOST_WRONG = 0.995, 0.0005


def main(decks: int = 100, piles: int = 200, first_seed: int = 0, workers: int = 1, failures: Path | None = None):
    """With --failures, each pile that was missed or misread is drawn into that folder."""
    counts = tally(partial(count_deck, piles, failures), range(first_seed, first_seed + decks), workers)
    print(f"{decks} decks, with {counts['retakes']} teaching photos refused and taken again")
    for row in (*CONDITIONS, "twins", "no twins", *THRESHOLDS, "all"):
        total, right, wrong = (counts[row, column] for column in ("total", "right", "wrong"))
        print(f"{row:>8}: {right}/{total} right ({right / max(1, total):.2%}), {wrong} wrong")
    print(f"Of those wrong, {counts['covered']} were covered cards given their own names")
    total, right, wrong = (counts["all", column] for column in ("total", "right", "wrong"))
    raise typer.Exit(right < LEAST_RIGHT * total or wrong > MOST_WRONG * total)


def count_deck(piles, failures, seed):
    deck = InventedDeck(seed, held_out_stock())
    counts = Counter(retakes=deck.retakes)
    for number in range(piles):
        picture, lying, conditions = deck.pile()
        cards = read_photo(deck.reader, picture)
        found, mistaken, beneath = judge(cards, lying, deck.names)
        counts["covered"] += beneath
        rows = ("all", "twins" if deck.has_twins else "no twins", *conditions)
        for row, threshold in [*((row, SURE) for row in rows), *((t, t) for t in THRESHOLDS)]:
            counts[row, "total"] += 1
            counts[row, "right"] += found >= threshold
            counts[row, "wrong"] += sum(confidence >= threshold for confidence in mistaken)
        misread = any(confidence >= SURE for confidence in mistaken)
        if failures and (found < SURE or misread):
            failures.mkdir(parents=True, exist_ok=True)
            name = f"{'wrong' if misread else 'missed'}-{seed}-{number}.jpg"
            cv2.imwrite(str(failures / name), annotated(picture, cards))
    return counts


def judge(cards, lying, names):
    """The confidence of the top card's right name, that of every wrong name, and the covered cards named."""
    found, mistaken, beneath = 0, [], 0
    for card in cards:
        here = [its for its in lying if names[its.face] == card.likeliest]
        here = [its for its in here if corner_gap(card.corners, its.quad) < SAME_PLACE]
        if any(its is lying[-1] for its in here):
            found = max(found, card.confidence)
        elif all(its.covered for its in here):  # A card that slid clear of the pile is a top card too.
            mistaken.append(card.confidence)
            beneath += bool(here and card.face)
    return found, mistaken, beneath


if __name__ == "__main__":
    typer.run(main)
