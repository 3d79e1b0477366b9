"""What is said as a game begins: how to deal, who has help, and which cards are not known."""

from collections.abc import Iterator, Sequence

from device.games.catalog import GAMES
from device.games.setup import Setup
from device.wording.parts import COMMA, STOP, Line, Name, listed
from device.wording.prompts import Prompt

NAMES_A_LINE, CARDS_A_LINE = 3, 2  # More would take a line past 4 s.
MOST_CARDS = 15  # Every kind of any game. An unfinished pack may lack more faces than that.


def how_to_deal(setup: Setup, seats: Sequence[int]) -> Iterator[Line]:
    """The counts assume this deal. `seats` says where each player sits."""
    rules = GAMES[setup.game].rulebook
    assert rules
    hands = (rulebook := rules(setup)).deal()
    yield [Prompt.DEAL, min(hands), Prompt.EACH]
    more: list[Line] = [[Name(seat)] for seat, cards in zip(seats, hands, strict=True) if cards > min(hands)]
    for first in range(0, len(more), NAMES_A_LINE):
        yield [Prompt.ONE_MORE_FOR, *listed(more[first : first + NAMES_A_LINE]), STOP]
    if spare := setup.cards - sum(hands):
        yield [Prompt.PUT, spare, Prompt.BACK_IN_THE_BOX]
    if rulebook.first_order is not None:
        yield [Name(seats[0]), Prompt.STARTS]


def help_given(setup: Setup, player: int, seat: int) -> Iterator[Line]:
    if setup.player(player).head_start_ms:
        yield [Name(seat), Prompt.HAS_HEAD_START]
    if not setup.player(player).needs_callout and GAMES[setup.game].callouts:
        yield [Name(seat), Prompt.NEEDS_ONE_BUTTON]


def not_taught(cards: Sequence[Line]) -> Iterator[Line]:
    if cards := cards[:MOST_CARDS]:
        yield [Prompt.NOT_TAUGHT]
    for first in range(0, len(cards), CARDS_A_LINE):
        *line, _ = (part for card in cards[first : first + CARDS_A_LINE] for part in (*card, COMMA))
        yield [*line, COMMA if first + CARDS_A_LINE < len(cards) else STOP]
