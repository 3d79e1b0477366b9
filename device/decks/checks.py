"""What may be wrong with a learnt picture, and how to say so."""

from collections.abc import Mapping, Sequence

from device.decks.faces import BACK, CARD_GAMES, kinds_of
from device.decks.order import plain_courts, swapped
from models.geometry import Picture
from vision.reading.reader import Reader
from vision.teaching.crops import Doubt
from vision.teaching.decks import Deck
from vision.teaching.outlines import DeckLook, outlines_of

MOST_SWAPS_SAID = 3
DOUBTS = {
    Doubt.NO_CARD: "shows no whole card, and was left out: photograph it from above, on a contrasting surface",
    Doubt.SEVERAL_CARDS: "shows {cards} cards, and was left out: photograph one at a time, or say which they all are",
    Doubt.WRONG_SHAPE: "shows nothing shaped like the other cards, and was left out: photograph it from above",
    Doubt.CLUTTER: "shows several things like cards: the large one in the middle was used",
    Doubt.ODD_SHAPE: "has a different shape from the other cards: check how it was cropped",
    Doubt.ODD_BORDER: "has a different border from the other cards: check how it was cropped",
    Doubt.OUT_OF_ORDER: "looks like another card, so its neighbours may be wrong too: teach the suit again, ace first",
    Doubt.SWAPPED: "looks swapped with another number: check the picture, and retake both if it is the wrong card",
}


def fair_doubt(face: str, doubt: Doubt | None) -> Doubt | None:
    """The back of a card need not have the faces' border."""
    return None if face == BACK and doubt is Doubt.ODD_BORDER else doubt


def too_alike(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> list[tuple[str, str]]:
    """Pairs of faces that cannot be told apart, other than those that no game needs to, such as two black jacks."""
    games = [kinds for game in CARD_GAMES if (kinds := kinds_of(pictures, deck.manifest.meanings, game))] or [{}]
    pairs = Reader(pictures).lookalikes()
    return [(one, other) for one, other in pairs if any(its.get(one, one) != its.get(other, other) for its in games)]


def mark_odd_crops(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> None:
    """Each against all the rest, as the first cards of a lesson could not be when they were taken.

    Shapes are not compared, since a slanted camera changes them as a card is turned.
    """
    outlines = {face: outlines_of(its) for face, its in pictures.items()}
    look = DeckLook.of([card for its in outlines.values() for card in its])
    for face, examples in deck.manifest.faces.items():
        for example, card in zip(examples, outlines[face], strict=True):
            if look and look.lacks_border(card):
                example.doubt = example.doubt or fair_doubt(face, Doubt.ODD_BORDER)


def mark_out_of_order(deck: Deck, pictures: Mapping[str, Sequence[Picture]]) -> list[str]:
    """Finds cards that were taught under the wrong names, and gives a warning for each kind of mistake."""
    latest = {face: cards[-1] for face, cards in pictures.items()}
    pairs, plain = swapped(latest), plain_courts(latest)
    doubts = {face: Doubt.SWAPPED for pair in pairs for face in pair} | dict.fromkeys(plain, Doubt.OUT_OF_ORDER)
    for face, examples in deck.manifest.faces.items():
        if face in doubts or examples[-1].doubt in (Doubt.OUT_OF_ORDER, Doubt.SWAPPED):
            examples[-1].doubt = doubts.get(face)
    warnings = [f"{one} and {other} look like each other's cards: check both pictures." for one, other in pairs]
    return warnings[:MOST_SWAPS_SAID] + [f"{face} {DOUBTS[Doubt.OUT_OF_ORDER]}." for face in plain[:1]]
