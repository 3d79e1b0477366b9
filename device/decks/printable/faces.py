"""The fifteen faces and the back.

Colour is never the only cue: each family has its own badge shape and lightness, and each number its own layout, which
is also what lets a distant camera tell them apart.
"""

from collections.abc import Iterator

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from device.decks.printable import banana, gator, monkey, scenery
from device.decks.printable.lettering import NUMERALS, name
from device.decks.printable.pen import CREAM, INK, WHITE, YELLOW, Pen, box, burst, oval
from device.decks.printable.scenery import HEIGHT_MM, MIDDLE, WIDTH_MM

BACK = "back"
BORDER_MM = 3.5  # Hides a crooked cut, and a printer whose two sides do not quite meet.

_PANEL = box(BORDER_MM, BORDER_MM, WIDTH_MM - BORDER_MM, HEIGHT_MM - BORDER_MM, 3.5)
_DEEP_GREEN = "#0d4a36"
_PALE_GREEN = "#dff5b4"

# The size of a card's monkeys, and where each one is.
_TROOPS = {
    1: (1.42, ((31.5, 46),)),
    2: (1.0, ((41, 26), (22, 63.5))),
    3: (0.78, ((39, 21), (17.5, 56), (45, 51.5))),
    4: (0.69, ((46, 19), (17, 37.5), (44.5, 51), (18, 70))),
}


def draw_face(canvas: Canvas, face: str) -> None:
    """Draw a kind, or the back, at true size with its lower left corner at the canvas's origin."""
    canvas.saveState()
    canvas.translate(0, HEIGHT_MM * mm)
    canvas.scale(mm, -mm)
    pen = Pen(canvas)
    with pen.inside(_PANEL):
        match face.split("-"):
            case ["red", number]:
                _wild_monkeys(pen, int(number))
            case ["blue", number]:
                _mild_monkeys(pen, int(number))
            case ["gator", number]:
                _gator(pen, int(number))
            case ["wild", "gator"]:
                _wild_gator(pen)
            case ["fresh", "banana"]:
                _fresh_banana(pen)
            case ["rotten", "banana"]:
                _rotten_banana(pen)
            case ["back"]:
                _back(pen)
            case _:
                raise ValueError(f"The printable deck has no face called {face!r}")
    pen.line(_PANEL, width=0.5)
    canvas.restoreState()


def _corners(pen: Pen) -> Iterator[None]:
    """Put the pen on each badge in turn, upright for the player at that end."""
    for turn in (0, 180):
        with pen.at(*MIDDLE, turn=turn), pen.at(-18.3, -30.6):
            yield


def _numeral(pen: Pen, number: int, colour: str) -> None:
    pen.line(NUMERALS[number], colour, 2.3)


def _wild_monkeys(pen: Pen, number: int) -> None:
    scenery.rays(pen, ("#a30d1c", "#bf1823"), 24)
    scenery.corner_leaves(pen)
    scale, places = _TROOPS[number]
    for x, y in places:
        pen.patch(burst(x, y + scale, 17.5 * scale, 22 * scale, 15), "#ffdc5e")
    for who, (x, y) in enumerate(places):
        with pen.at(x, y, scale, (-4, 6, 5, -6)[who], mirror=who >= 2):
            monkey.wild_monkey(pen, who)
    for _ in _corners(pen):
        pen.shape(burst(0, 0, 7.3, 9.6, 12), WHITE, 0.45)
        with pen.at(0, 0, 0.9):
            _numeral(pen, number, "#9c0d1a")


def _mild_monkeys(pen: Pen, number: int) -> None:
    scenery.wash(pen, "#a5dbfa")
    for drift in ((50, 10, 0.7), (8, 30, 0.5), (58, 38, 0.5), (10, 80, 0.7), (34, 70, 0.4)):
        scenery.cloud(pen, *drift, "#cdecfd")
    if number == 3:
        # From far away three monkeys cover much the same ground as one or four.
        scenery.water(pen, 64, "#2c66c0", "#a5dbfa")
        scenery.fish(pen, 22, 79)
    scenery.sparkles(pen, WHITE, (27, 8, 2), (56, 24, 1.6), (7, 44, 1.6), (31, 39, 1.4), (56, 60, 1.4))
    scale, places = _TROOPS[number]
    for x, y in places:
        scenery.cloud(pen, x, y + 14.4 * scale, scale, "#6fb4e8")
        scenery.cloud(pen, x, y + 13.2 * scale, scale)
    for who, (x, y) in enumerate(places):
        with pen.at(x, y - scale / 2, scale * 1.05, mirror=who >= 2):
            monkey.mild_monkey(pen, who)
    for _ in _corners(pen):
        pen.patch(oval(0, 0, 8.9), WHITE)
        pen.patch(oval(0, 0, 8.1), "#14307f")
        with pen.at(0, 0, 0.9):
            _numeral(pen, number, WHITE)


def _gator(pen: Pen, number: int) -> None:
    {1: _gator_at_noon, 2: _gator_swimming, 3: _gator_at_night, 4: _gator_at_sea}[number](pen)
    for _ in _corners(pen):
        pen.shape(box(-7.4, -7.6, 7.4, 7.6, 1.2), "#9be05a")
        with pen.at(0, 0, 0.95):
            _numeral(pen, number, INK)


def _giant_numeral(pen: Pen, number: int, x: float, y: float, colour: str) -> None:
    with pen.at(x, y, 2.5):
        pen.tube(NUMERALS[number], colour, 2.5, 0.28)


def _gator_at_noon(pen: Pen) -> None:
    scenery.wash(pen, _PALE_GREEN)
    scenery.cloud(pen, 11, 28, 0.5)
    pen.shape("M0 72 Q28 62 63 66 L63 88 L0 88 Z", "#86c94e", 0.45)
    _giant_numeral(pen, 1, 45, 22, _DEEP_GREEN)
    scenery.reeds(pen, 51, 69)
    with pen.at(23.5, 58.5, 0.88):
        gator.standing_gator(pen, gator.party_hat)


def _gator_swimming(pen: Pen) -> None:
    scenery.wash(pen, _PALE_GREEN)
    scenery.cloud(pen, 10, 32, 0.5)
    _giant_numeral(pen, 2, 44, 22, _DEEP_GREEN)
    scenery.reeds(pen, 9, 66)
    with pen.at(31, 57, 0.95):
        gator.swimming_gator(pen, gator.bow)
    scenery.water(pen, 66, _DEEP_GREEN, "#3e9a78")
    scenery.fish(pen, 16, 77)


def _gator_at_night(pen: Pen) -> None:
    scenery.wash(pen, _DEEP_GREEN)
    scenery.sparkles(pen, YELLOW, (27, 9, 1.8), (56, 26, 1.6), (8, 28, 1.4), (55, 8, 2.2), (29, 64, 1.2))
    pen.shape("M0 72 Q30 62 63 66 L63 88 L0 88 Z", "#2b7a45", 0.45)
    scenery.reeds(pen, 33, 92)
    _giant_numeral(pen, 3, 17, 53, WHITE)
    with pen.at(42, 42, 0.9, mirror=True):
        gator.standing_gator(pen, gator.top_hat)


def _gator_at_sea(pen: Pen) -> None:
    scenery.wash(pen, _PALE_GREEN)
    pen.patch(burst(50, 13, 5, 7.4, 12), "#ffb72e")
    pen.patch(oval(50, 13, 4.4), YELLOW)
    with pen.at(32, 37, 0.93, mirror=True):
        gator.swimming_gator(pen, gator.sailor_hat)
    scenery.water(pen, 45.5, _DEEP_GREEN, "#3e9a78")
    _giant_numeral(pen, 4, 21, 66, WHITE)
    scenery.fish(pen, 48, 57, mirror=True)


def _wild_gator(pen: Pen) -> None:
    scenery.rays(pen, ("#8e4fd0", "#ff8fc0", "#ff9b30", YELLOW, "#7fe0e8", "#3f7be0"), 18)
    pen.shape(oval(*MIDDLE, 25.5), "#3a1a63")
    with pen.at(23.5, 50, 1.25, 2):
        gator.head(pen, gator.crown)
    for turn in (0, 180):
        with pen.at(*MIDDLE, turn=turn):
            # Every number, because it catches any monkey.
            for number in NUMERALS:
                with pen.at(7.6 * number - 8.4, -33, 0.6):
                    pen.tube(NUMERALS[number], WHITE, 2.3, 0.9)
    for _ in _corners(pen):
        pen.shape(box(-7.4, -7.6, 7.4, 7.6, 1.2), "#9be05a")
        pen.patch(burst(0, 0.6, 3, 6.8, 5), INK)


def _fresh_banana(pen: Pen) -> None:
    scenery.rays(pen, ("#fffbe6", "#ffefa3"), 20)
    scenery.corner_leaves(pen)
    scenery.sparkles(pen, "#ff9b30", (9, 48, 2.6), (21, 28, 2), (54, 54, 2.8), (23, 77, 1.8))
    with pen.at(29, 42, 0.98):
        banana.fresh_banana(pen)
    for _ in _corners(pen):
        pen.shape("M0 8 C-13 -1 -6.6 -11 0 -5.4 C6.6 -11 13 -1 0 8 Z", "#ff6f91")
        with pen.at(0, -0.6, 0.85, -15):
            banana.small_banana(pen)


def _rotten_banana(pen: Pen) -> None:
    scenery.wash(pen, "#3b2747")
    pen.patch("M0 56 Q31 48 63 56 L63 88 L0 88 Z", "#291a33")
    for x, y in ((16, 40), (25, 41), (34, 40), (42, 35)):
        pen.line(f"M{x} {y} C{x - 4} {y - 4} {x + 4} {y - 7} {x} {y - 11} Q{x - 2} {y - 13} {x} {y - 16}", "#7f9a35", 1)
    with pen.at(31.5, 47):
        banana.rotten_banana(pen)
    for x, y, mirror in ((30, 14, False), (50, 13, True), (14, 80, False)):
        with pen.at(x, y, 1.25, mirror=mirror):
            banana.fly(pen)
    for _ in _corners(pen):
        drops = "".join(oval(*drop) for drop in ((-5.6, -4, 2.4), (1, -6, 2.2), (6, -2.6, 2.2), (4, 5.4, 2.5)))
        pen.shape(oval(0, 0, 6.2) + drops + oval(-4.6, 4.6, 2.1), banana.SLIME)
        with pen.at(0, 0.4, 0.85, 165):
            banana.small_banana(pen, banana.BROWN)


def _back(pen: Pen) -> None:
    """The same from either end, so that a turned card is not a marked card."""
    scenery.wash(pen, "#13939a")
    for turn in (0, 180):
        with pen.at(*MIDDLE, turn=turn):
            for x, y, tilt in ((-20, -32, -30), (20, -32, 30), (-21, -19, 20), (21, -19, -20)):
                with pen.at(x, y, 0.75, tilt):
                    banana.small_banana(pen)
            scenery.sparkles(pen, CREAM, (-11, -36, 1.5), (11, -36, 1.5))
            with pen.at(0, -22.5, 1.02):
                monkey.wild_head(pen, 0)
    pen.shape(box(0, 29.5, WIDTH_MM, HEIGHT_MM - 29.5), "#0b5560")
    for turn in (0, 180):
        with pen.at(*MIDDLE, turn=turn), pen.at(0, -7.6, 0.82):
            name(pen, CREAM)
