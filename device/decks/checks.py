"""What may be wrong with a learnt picture, and how to say so."""

from collections.abc import Mapping, Sequence

import numpy as np

from device.decks import pack
from device.decks.faces import BACK, CARD_GAMES, kinds_of, standard_name
from models.geometry import Picture, shrink
from vision.decks import Deck
from vision.lighting import detail
from vision.namer import Namer
from vision.outlines import DeckLook, outlines_of
from vision.teaching import Doubt, oddity

COURTS = ("jack", "queen", "king")
PLAINER_BY = 0.3  # As a share of a card's middle. A court card's picture fills it, and a few pips do not.

DOUBTS = {
    Doubt.NO_CARD: "shows no whole card, and was left out: photograph it from above, on a contrasting surface",
    Doubt.SEVERAL_CARDS: "shows {cards} cards, and was left out: photograph one at a time, or say which they all are",
    Doubt.WRONG_SHAPE: "shows nothing shaped like the other cards, and was left out: photograph it from above",
    Doubt.CLUTTER: "shows several things like cards: the large one in the middle was used",
    Doubt.ODD_SHAPE: "has a different shape from the other cards: check how it was cropped",
    Doubt.ODD_BORDER: "has a different border from the other cards: check how it was cropped",
    Doubt.OUT_OF_ORDER: "looks like another card, so its neighbours may be wrong too: teach the suit again, ace first",
}


def fair_doubt(face: str, doubt: Doubt | None) -> Doubt | None:
    """The back of a card need not have the faces' border."""
    return None if face == BACK and doubt is Doubt.ODD_BORDER else doubt


def too_alike(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> list[tuple[str, str]]:
    """Pairs of faces that cannot be told apart, other than those that no game needs to, such as two black jacks."""
    games = [kinds for game in CARD_GAMES if (kinds := kinds_of(pictures, deck.manifest.meanings, game))] or [{}]
    pairs = Namer(pictures).lookalikes()
    return [(one, other) for one, other in pairs if any(its.get(one, one) != its.get(other, other) for its in games)]


def mark_odd_crops(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> None:
    """Each against all the rest, as the first cards of a lesson could not be when they were taken."""
    outlines = {face: outlines_of(its) for face, its in pictures.items()}
    look = DeckLook.of([card for its in outlines.values() for card in its])
    for face, examples in deck.manifest.faces.items():
        for example, card in zip(examples, outlines[face], strict=True):
            doubt = fair_doubt(face, oddity(card, look))
            example.doubt = example.doubt or (Doubt.ODD_SHAPE if doubt is Doubt.WRONG_SHAPE else doubt)


def mark_out_of_order(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> list[str]:
    """Finds a pack that was shown in the wrong order: a court card is far plainer than one of the numbers.

    The ace of spades is often ornate, and so does not count. Returns the faces at fault.
    """
    details = {face: _detail(its[-1]) for face, its in pictures.items() if standard_name(face) in pack.FACES}
    courts = [face for face in details if standard_name(face).startswith(COURTS)]
    numbers = [details[face] for face in details if face not in courts and standard_name(face) != "ace-spades"]
    plain = [face for face in courts if details[face] < max(numbers, default=0) - PLAINER_BY]
    for face, examples in deck.manifest.faces.items():
        if face in plain or examples[-1].doubt == Doubt.OUT_OF_ORDER:
            examples[-1].doubt = Doubt.OUT_OF_ORDER if face in plain else None
    return plain


def _detail(card: Picture) -> float:
    small = shrink(card, (56, 80))
    return float((detail(small).max(2)[16:-16, 14:-14] > 0.15 * np.percentile(small, 90)).mean())
