"""A mat for the piles, in four quarters. Lengths are millimetres.

It and its marks are round, since the camera takes a square mat for a card.
"""

import math
from itertools import product

from hardware.generate.lens import CARD_LENGTH, CARD_WIDTH, RING_RADIUS
from hardware.generate.printing import ACTUAL_SIZE, LONG, SHORT, Page, pdf
from hardware.generate.sheet import WHITE, Point, Sheet

TILE, LEFT, TOP = 186, 12, 40
CLOTH, MARK = "#7f8f86", "#93a39a"  # A middle grey, against which both a card's white and its ink stand out.
PLACE = math.ceil(math.hypot(CARD_LENGTH, CARD_WIDTH))
MATS = {4: "two, three or four", 5: "five", 6: "six"}  # Piles, and the players that it is for.
QUARTERS = dict(zip(("top left", "top right", "bottom left", "bottom right"), product((0, 1), repeat=2), strict=True))


def places(piles: int) -> list[Point]:
    """From the middle of the mat."""
    bearings = (math.tau * (pile + 0.5) / piles for pile in range(piles))
    return [(RING_RADIUS * math.sin(bearing), RING_RADIUS * math.cos(bearing)) for bearing in bearings]


def sheets() -> bytes:
    return pdf("Slapref mat for the piles", (_page(piles, quarter) for piles in MATS for quarter in QUARTERS))


def _page(piles: int, quarter: str) -> Page:
    page, (row, column) = Page(Sheet(SHORT, LONG, pen=0.25, size=3.4)), QUARTERS[quarter]
    sheet, middle = page.sheet, (LEFT + TILE * (1 - column), TOP + TILE * (1 - row))
    sheet.disc(*middle, 2 * TILE, CLOTH, None)
    for x, y in places(piles):
        sheet.disc(middle[0] + x, middle[1] + y, PLACE, MARK, None)
    sheet.disc(*middle, 16, MARK, None)
    for margin in ((0, 0, SHORT, TOP), (0, TOP + TILE, SHORT, LONG), (0, 0, LEFT, LONG), (LEFT + TILE, 0, TILE, LONG)):
        sheet.box(*margin, WHITE, None)  # Over whatever belongs to the other quarters.
    sheet.text(LEFT, 18, f"Slapref mat for {MATS[piles]} players: {quarter} quarter", scale=1.5, bold=True)
    sheet.text(LEFT, 27, f"{ACTUAL_SIZE} Use plain paper: gloss glares.", bold=True)
    words = "Cut out the four quarters, and lay them to make the small circle.\nTape them together on the back."
    sheet.text(LEFT, TOP + TILE + 9, words)
    page.ruler(LEFT, TOP + TILE + 28, 150)
    return page
