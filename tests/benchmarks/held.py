"""Reads cards that are still in the hand, and near twins whose marks are hidden, as a game would."""

import math
from collections import Counter
from functools import partial

import cv2
import numpy as np
import typer

from models.geometry import corner_gap, mapping, moved, outline
from models.scenes import hands
from models.scenes.paint import stamp
from tests.benchmarks.invented import InventedDeck, held_out_stock, lit, tally
from vision.reading import finder

ROWS = ("held", "marks under fingers", "marks under glare")


def held(deck, scene, middle):
    """It is lifted, tilted and bent, with a thumb on it, and more often than not it is moving."""
    scene.pile(deck.faces, *middle, deck.rng.randint(1, 5))
    place = (deck.rng.gauss(at, scene.card_length / 8) for at in middle)
    scene.hold(deck.faces, *place, hands.grip(deck.rng, deck.rng.random()))


def marks_hidden(deck, scene, middle, glare):
    scene.pile(deck.faces, *middle, deck.rng.randint(1, 5))
    marks, card = deck.design.marks, scene.cards[-1].quad
    radius = marks.height / len(deck.faces[0]) * scene.card_length * 0.7
    for x, y in moved(np.array(marks.places)[:, :2], mapping(outline(deck.faces[0]), card)).tolist():
        if glare:
            spot = cv2.circle(np.zeros_like(scene.picture), (round(x), round(y)), round(1.3 * radius), (255,) * 3, -1)
            scene.picture[:] = cv2.add(scene.picture, cv2.GaussianBlur(spot, (0, 0), radius / 4))
        else:
            bearing = math.atan2(*((x, y) - card.mean(0))[::-1])
            tip = x - radius * math.cos(bearing), y - radius * math.sin(bearing)
            pose = hands.gripping(*tip, bearing, 1.3 * scene.card_length)
            stamp(scene.picture, hands.grip(deck.rng, deck.rng.random()), pose)


def count_deck(scenes, seed):
    deck, counts = InventedDeck(seed, held_out_stock()), Counter()
    makers = held, partial(marks_hidden, glare=False), partial(marks_hidden, glare=True)
    for row, make in zip(ROWS, makers[: 3 if deck.has_twins else 1], strict=False):
        for _ in range(scenes):
            scene, middle, conditions = deck.table()
            make(deck, scene, middle)
            picture, top = lit(deck.rng, scene, conditions), scene.cards[-1]
            cards = deck.reader.read(picture, finder.around(picture, np.array(middle), scene.card_length)[0])
            card = next((card for card in cards if corner_gap(card.corners, top.quad) < 0.15), None)
            if card is None or not card.might_be:
                counts[row, "unread"] += 1
            elif deck.names[top.face] not in ({card.face} if card.face else card.might_be):
                counts[row, "wrong"] += 1
            else:
                counts[row, "named" if card.face else "narrowed down"] += 1
    return counts


def main(decks: int = 40, scenes: int = 50, first_seed: int = 0, workers: int = 1):
    """A card is narrowed down if it has no name, but the faces that it might be include its own."""
    counts = tally(partial(count_deck, scenes), range(first_seed, first_seed + decks), workers)
    for row in ROWS:
        print(
            f"{row:>19}:", ", ".join(f"{counts[row, it]} {it}" for it in ("named", "narrowed down", "unread", "wrong"))
        )


if __name__ == "__main__":
    typer.run(main)
