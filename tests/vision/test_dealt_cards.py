import cv2
import pytest

from models.geometry import corner_gap
from tests.snapshots import lay, table
from vision.dealt_cards import cards_at
from vision.pauses import Pauses
from vision.same_card import same_card
from vision.teaching import cut_card

FRAME_NS = 33_333_333


def dealt(frames):
    pauses, cards = Pauses(0, next(frames)), []
    for number, frame in enumerate(frames, 1):
        if pause := pauses.see(number * FRAME_NS, frame):
            known = [card.picture for card in cards]
            found = cards_at(pause, known, [card.corners for card in cards])
            cards += [card for card in found if same_card(card.picture, known) is None]
    return cards


@pytest.mark.parametrize(
    ("clip", "faces"),
    [
        ("1-bananas", ["3-clubs", "7-hearts", "3-diamonds", "7-diamonds"]),
        ("2-bananas", ["queen-hearts", "2-clubs", "queen-diamonds", "2-diamonds"]),
    ],
)
def test_a_real_dealers_cards_are_each_taken_once_in_order_with_no_finger(shared, clip, faces):
    video = cv2.VideoCapture(str(shared / "real-hands/claims" / clip / "table.mp4"))
    cards = dealt(video.retrieve()[1] for _ in iter(video.grab, False))
    crops = [cv2.imread(str(next((shared / "real-hands/tight-crops/teach" / name).iterdir()))) for name in faces]
    assert [same_card(card.picture, crops) for card in cards] == [0, 1, 2, 3]


def test_each_white_card_on_a_pile_is_outlined_and_not_the_pile():
    picture, laid = table((640, 400)), []

    def frames():
        yield from [picture.copy()] * 12
        for number, rank in enumerate(("ace", 2, 3, 4, 5, 6)):
            laid.append(
                lay(picture, f"{rank}-clubs", 320 + 6 * (-1) ** number, 190 + 3 * number, 0.1 * (number % 3), 120)
            )
            yield from [picture.copy()] * 8

    cards = dealt(frames())
    assert max(corner_gap(card.corners, quad) for card, quad in zip(cards, laid, strict=True)) < 0.05


def test_a_moved_card_is_the_same_and_its_neighbour_in_the_suit_is_not():
    def seen(name, angle, light=1.0):
        corners = lay(picture := table(), name, 240, 180, angle, 110)
        return cut_card((picture * light).astype("uint8"), corners + 1.5)

    known = [seen(name, 0.1) for name in ("6-hearts", "7-hearts", "9-hearts")]
    assert [same_card(seen(name, 3.5, 0.7), known) for name in ("7-hearts", "8-hearts", "red-1")] == [1, None, None]
