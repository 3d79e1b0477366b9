"""A few faces of an invented deck that are hard to tell apart, for the matcher to learn from."""

from random import Random

from models.scenes.decks import Deck
from models.scenes.lookalikes import lookalikes
from models.scenes.paint import BLACK, hsv, inked
from models.scenes.stock import Stock

MARK_SIZES = (0.09, 0.19)  # Of a card's length.


def any_twins(rng: Random, stock: Stock) -> Deck:
    return rng.choices([_by_mark, _by_tint, _by_any_trait], [56, 8, 36])[0](rng, stock)


def _by_mark(rng: Random, stock: Stock) -> Deck:
    deck = Deck(rng, stock, 4, rng.random() < 0.4, rng.uniform(*MARK_SIZES))
    if deck.marks and rng.random() < 0.4:
        ink = rng.choice([BLACK, hsv(rng.random(), rng.uniform(0.6, 0.95), rng.uniform(0.45, 0.92))])
        deck.marks.sprites = [inked(sign, ink) for sign in lookalikes(rng, stock, len(deck.marks))]
    deck.traits = rng.sample(deck.traits[: len(deck.marks or ())], 3)
    return deck


def _by_tint(rng: Random, stock: Stock) -> Deck:
    """One picture on grounds of several colours, which leave little white to judge the light by."""
    while (deck := Deck(rng, stock, 24, by_count_or_colour=True)).ground not in ("ink", "pale"):
        pass
    count = rng.choice(deck.traits).count
    deck.traits = [traits for traits in deck.traits if traits.count == count]
    return deck


def _by_any_trait(rng: Random, stock: Stock) -> Deck:
    return Deck(rng, stock, 4, rng.random() < 0.15, subtle=rng.random() < 0.6)
