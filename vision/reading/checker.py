"""Whether a card whose print matches is on top. Its art can all show while a blank part lies under another card."""

from dataclasses import replace

import cv2

from models.contract import CHECKER_CARD, CHECKER_SIZE
from models.geometry import Picture, cut_out
from vision.reading import networks
from vision.reading.cards import Card

PLAINLY_ON_TOP = 5.0  # Log-odds that need no second opinion.
ENOUGH_AT_A_GLANCE = 4.3  # The verdict of one look, in log-odds, that more looks hardly move.
SURE_OF_A_COPY = 0.975  # The squarer's score.
CHECKER_WOULD_ADD = 2.5  # To the log-odds of such a copy, at the least.
CHECKERS_SHARE = 0.7  # Of the verdict. The squarer has the rest.
USUALLY_ON_TOP = 1.4  # Log-odds. Covered cards that match are far rarer on a table than they were in training.


def checked_if_in_doubt(picture: Picture, copy: Card) -> Card:
    """For a copy of a taught picture. Where the squarer is sure of one, the checker does not overturn it."""
    if copy.top < SURE_OF_A_COPY:
        return checked(picture, copy)
    return replace(copy, top=float(networks.probability(copy.edges + CHECKER_WOULD_ADD)))


def checked(picture: Picture, card: Card, glance: bool = False) -> Card:
    """The same card, with the checker's view of its edges added to the squarer's."""
    if card.match <= 0:
        return card
    crop = cut_out(picture, card.corners, CHECKER_CARD, CHECKER_SIZE)
    (log_odds,), _ = networks.run("checker", [crop])
    # Turned and mirrored, the network makes other errors.
    if abs(log_odds) < PLAINLY_ON_TOP and not (glance and _agreed(log_odds, card) > ENOUGH_AT_A_GLANCE):
        log_odds = (log_odds + networks.run("checker", [cv2.flip(crop, axis) for axis in (-1, 0, 1)])[0].sum()) / 4
    return replace(card, top=float(networks.probability(_agreed(log_odds, card))))


def _agreed(checker: float, card: Card) -> float:
    return CHECKERS_SHARE * checker + (1 - CHECKERS_SHARE) * card.edges + USUALLY_ON_TOP
