"""Reads generated piles as `identify` would, and shows right against wrong by condition and by threshold."""

from collections import Counter
from pathlib import Path

import cv2
import typer

from models.geometry import corner_gap
from models.scenes.stock import Stock
from tests.benchmarks.invented import CONDITIONS, InventedDeck
from vision.annotate import annotated
from vision.cards import SURE
from vision.survey import read_photo

THRESHOLDS = sorted({0.1, 0.3, 0.5, 0.7, SURE, 0.99, 0.999})
SAME_PLACE = 0.1


def main(decks: int = 100, piles: int = 200, first_seed: int = 0, failures: Path | None = None):
    """With --failures, each pile that was missed or misread is drawn into that folder."""
    cv2.setNumThreads(1)
    stock, retakes = Stock(held_out=True), 0
    total, right, wrong, covered = Counter(), Counter(), Counter(), 0
    for seed in range(first_seed, first_seed + decks):
        deck = InventedDeck(seed, stock)
        retakes += deck.retakes
        for number in range(piles):
            picture, lying, conditions = deck.pile()
            cards = read_photo(deck.reader, picture)
            found, mistaken, beneath = judge(cards, lying, deck.names)
            covered += beneath
            for row, threshold in [*((row, SURE) for row in ("all", *conditions)), *((t, t) for t in THRESHOLDS)]:
                total[row] += 1
                right[row] += found >= threshold
                wrong[row] += sum(confidence >= threshold for confidence in mistaken)
            misread = any(confidence >= SURE for confidence in mistaken)
            if failures and (found < SURE or misread):
                failures.mkdir(parents=True, exist_ok=True)
                name = f"{'wrong' if misread else 'missed'}-{seed}-{number}.jpg"
                cv2.imwrite(str(failures / name), annotated(picture, cards))
    print(f"{decks} decks, with {retakes} teaching photos refused and taken again")
    for row in (*CONDITIONS, *THRESHOLDS, "all"):
        print(f"{row:>7}: {right[row]}/{total[row]} right ({right[row] / max(1, total[row]):.2%}), {wrong[row]} wrong")
    print(f"Of those wrong, {covered} were covered cards given their own names")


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
