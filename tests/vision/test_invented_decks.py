"""Invented decks that are hard to read, each in its own way."""

import pytest

from models.scenes import stock
from tests.benchmarks import impostors
from tests.benchmarks.invented import InventedDeck, held_out_stock
from tests.benchmarks.piles import judge
from vision.reading.cards import SURE
from vision.reading.survey import read_photo

pytestmark = pytest.mark.skipif(not stock.installed(), reason=f"needs {stock.PACKAGES}")

DARK_INKS, PICTURES_LIKE_FINGERTIPS, THIN_BROWN_AND_BLACK, ONE_PIP_IN_THE_MIDDLE = 11034, 11042, 13007, 11002
PALE_AND_BORDERLESS, OLIVE_AND_GREEN = 14009, 15048


def invented(seed, untaught=0):
    return InventedDeck(seed, held_out_stock(), untaught)


@pytest.mark.parametrize("seed", [DARK_INKS, PICTURES_LIKE_FINGERTIPS], ids=["dark inks", "pictures like fingertips"])
def test_an_untaught_face_is_given_no_name(seed):
    deck = invented(seed, impostors.UNTAUGHT)
    assert [impostors.named_wrongly(deck, "untaught face")[2] for _ in range(10)] == [False] * 10


@pytest.mark.usefixtures("any_rounding")
def test_an_untaught_olive_ace_is_not_the_green_one():
    deck = invented(OLIVE_AND_GREEN, impostors.UNTAUGHT)
    scenes = [impostors.scene_of(deck, "untaught face")[0] for _ in range(6)]
    assert [card.face for number in (0, 3, 5) for card in read_photo(deck.reader, scenes[number]) if card.face] == []


def assert_top_cards_named(deck, numbers):
    piles = [deck.pile() for _ in range(max(numbers) + 1)]
    for picture, lying, _ in (piles[number] for number in numbers):
        found, mistaken, _ = judge(read_photo(deck.reader, picture), lying, deck.names)
        assert max(mistaken, default=0) < SURE <= found


@pytest.mark.usefixtures("any_rounding")
def test_faces_that_only_the_namer_tells_apart_are_named():
    assert_top_cards_named(invented(THIN_BROWN_AND_BLACK), (1, 7, 11, 26))


def test_a_card_that_slid_clear_of_its_heap_does_not_hide_the_top_card():
    assert_top_cards_named(invented(PALE_AND_BORDERLESS), (25, 71))


@pytest.mark.usefixtures("any_rounding")
def test_one_pip_that_shows_beside_an_arm_is_not_an_ace():
    deck = invented(ONE_PIP_IN_THE_MIDDLE, impostors.UNTAUGHT)
    scenes = [impostors.scene_of(deck, f"hand, tone {tone}")[0] for tone in (1, 2, 3) for _ in range(10)]
    assert [card.face for number in (8, 20) for card in read_photo(deck.reader, scenes[number]) if card.face] == []
