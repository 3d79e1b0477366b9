"""Shows the reader things that it must never name as a face in play, and counts how often it does."""

import math
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import typer

from models.geometry import corner_gap
from models.scenes import clutter, hands
from models.scenes.paint import stamp
from tests.benchmarks.invented import InventedDeck, held_out_stock, lit, tally
from vision.media.annotate import annotated
from vision.reading.survey import read_photo

UNTAUGHT = 2
MOST_NAMED = {"untaught face": 0.01, "hand": 0}  # Shares of their scenes.
TONES = len(hands.SKIN_TONES)


def covered_card(deck, scene, middle):
    """Another card lies over at least a tenth of it. That one may be named."""
    rng, (x, y), faces = deck.rng, middle, deck.faces[UNTAUGHT:]
    while not (scene.cards and scene.settle()[-2].covered):
        angle, bearing, step = rng.uniform(0, 7), rng.uniform(0, 7), scene.card_length * rng.uniform(0.05, 0.6)
        scene.lay(faces, rng.randrange(len(faces)), x + step * math.cos(bearing), y + step * math.sin(bearing), angle)
        scene.lay(faces, rng.randrange(len(faces)), x, y, rng.gauss(angle, 0.4))
    return [card for card in scene.cards if not card.covered]


def on_a_pile(deck, scene, middle, sprite):
    scene.pile(deck.faces, *middle, deck.rng.randint(1, 4))
    scene.lay([sprite], 0, *(deck.rng.gauss(at, scene.card_length / 12) for at in middle), deck.rng.uniform(0, 7))
    return [card for card in scene.settle()[:-1] if not card.covered]


def hand(deck, scene, middle, tone):
    rng = deck.rng
    if rng.random() < 0.7:
        scene.pile(deck.faces, *middle, rng.randint(1, 4))
    stamp(scene.picture, hands.hand(rng, tone), hands.reaching(*middle, rng.uniform(0, 7), scene.card_length))
    return []


def thing(deck, scene, middle, sprite):
    if deck.rng.random() < 0.5:
        scene.pile(deck.faces, *middle, deck.rng.randint(1, 4))
    scene.put(sprite, *middle, scene.card_length * deck.rng.uniform(1, 1.7))
    return [card for card in scene.settle() if not card.covered]


IMPOSTORS = {
    "covered card": covered_card,
    "card back": lambda deck, *where: on_a_pile(deck, *where, deck.back),
    "untaught face": lambda deck, *where: on_a_pile(deck, *where, deck.rng.choice(deck.faces[:UNTAUGHT])),
    **{f"hand, tone {n + 1}": lambda *its, n=n: hand(*its, n / (TONES - 1)) for n in range(TONES)},
    "mug": lambda deck, *where: thing(deck, *where, clutter.mug(deck.rng)),
    "phone": lambda deck, *where: thing(deck, *where, clutter.phone(deck.rng)),
}


def scene_of(deck, impostor):
    """A picture, and the plain top cards in it."""
    scene, middle, conditions = deck.table()
    fair = IMPOSTORS[impostor](deck, scene, middle)
    return lit(deck.rng, scene, conditions), fair


def named_wrongly(deck, impostor):
    """One scene's picture, its cards as read, and whether any that is not a plain top card was named."""
    picture, fair = scene_of(deck, impostor)
    cards = read_photo(deck.reader, picture)
    in_play = [card for card in cards if card.face not in (None, "back")]
    return picture, cards, any(all(corner_gap(card.corners, its.quad) > 0.05 for its in fair) for card in in_play)


def count_deck(scenes, only, failures, seed):
    deck, named = InventedDeck(seed, held_out_stock(), UNTAUGHT, teach_back=seed % 2), Counter()
    for impostor in (impostor for impostor in IMPOSTORS if impostor.startswith(only)):
        for number in range(scenes):
            picture, cards, wrong = named_wrongly(deck, impostor)
            row = f"{impostor}, small marks" if impostor == "untaught face" and deck.has_twins else impostor
            named[row, "wrong"] += wrong
            named[row, "total"] += 1
            if failures and wrong:
                failures.mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(failures / f"{impostor}-{seed}-{number}.jpg"), annotated(picture, cards))
    return named


def main(
    decks: int = 50,
    scenes: int = 10,
    first_seed: int = 0,
    workers: int = 1,
    only: Annotated[list[str] | None, typer.Option(help='Only the kinds that begin so, such as "hand".')] = None,
    failures: Annotated[Path | None, typer.Option(help="Draw each mistake into this folder.")] = None,
):
    """Half the decks have their back taught."""
    kinds = tuple(only or [""])
    named = tally(partial(count_deck, scenes, kinds, failures), range(first_seed, first_seed + decks), workers)
    shares = Counter()
    for row in (row for row in (*IMPOSTORS, "untaught face, small marks") if named[row, "total"]):
        print(f"{row:>26}: named in {named[row, 'wrong']} of {named[row, 'total']} scenes")
        shares.update({(row.partition(",")[0], column): named[row, column] for column in ("wrong", "total")})
    raise typer.Exit(any(shares[kind, "wrong"] > most * shares[kind, "total"] for kind, most in MOST_NAMED.items()))


if __name__ == "__main__":
    typer.run(main)
