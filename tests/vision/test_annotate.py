import numpy as np
import pytest

from models.geometry import box, polygon_mask
from vision.media.annotate import annotated
from vision.reading.cards import Card

SIZE = (900, 900)
LAYOUTS = {
    "apart": [(200, 200, 140, 200, 0.4), (600, 500, 140, 200, 1.2)],
    "in a corner": [(72, 102, 140, 200, 0)],
    "a tight grid": [(300 + 145 * column, 240 + 205 * row, 140, 200, 0) for column in range(3) for row in range(3)],
    "filling the picture": [(450, 450, 890, 896, 0)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labels_leave_the_cards_art_in_view(layout):
    picture = np.full((*SIZE, 3), 128, np.uint8)
    cards = [Card(box(*place), {"2-purple-striped-squiggle": 9}, 0.99, 0) for place in LAYOUTS[layout]]
    drawn = annotated(picture, cards)
    for x, y, width, length, angle in LAYOUTS[layout]:
        assert (drawn[: SIZE[1]][polygon_mask(box(x, y, 0.9 * width, 0.82 * length, angle), SIZE)] == 128).all()
    assert (len(drawn) > SIZE[1]) == (layout in ("a tight grid", "filling the picture"))
