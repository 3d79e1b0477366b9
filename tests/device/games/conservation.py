"""No card is ever made or lost."""

from device.core.rulings import Amended


def check_the_cards(referee, lines):
    """Both as the referee has them now, and as these lines announced them."""
    pack, cards = referee.setup.cards, referee.game.cards
    assert (sum(cards.values()), min(*cards.values(), 0)) == (pack, 0)
    assert sum(referee.draw_cards) + sum(referee.piles.values()) <= pack
    for line in lines:
        if told := getattr(line.verdict if isinstance(line, Amended) else line, "draw_cards", None):
            assert isinstance(told, dict) or (min(told) >= 0 and sum(told) <= pack)
