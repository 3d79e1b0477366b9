"""Skies, water and plants to stand the characters in."""

from collections.abc import Sequence

from device.decks.printable.pen import WHITE, Pen, box, burst, oval, wedge

WIDTH_MM = 63
HEIGHT_MM = 88
MIDDLE = (WIDTH_MM / 2, HEIGHT_MM / 2)


def wash(pen: Pen, colour: str) -> None:
    pen.patch(box(0, 0, WIDTH_MM, HEIGHT_MM), colour)


def rays(pen: Pen, colours: Sequence[str], count: int) -> None:
    wash(pen, colours[0])
    for ray in range(count):
        pen.patch(wedge(*MIDDLE, ray / count, (ray + 1) / count), colours[ray % len(colours)])


def water(pen: Pen, level: float, colour: str, ripple: str) -> None:
    crests = "".join(f"Q{x + 4.5} {level + 3} {x + 9} {level}" for x in range(0, WIDTH_MM, 9))
    pen.shape(f"M0 {level} {crests} L{WIDTH_MM} {HEIGHT_MM} L0 {HEIGHT_MM} Z", colour, 0.45)
    for row, y in enumerate(range(int(level) + 7, HEIGHT_MM, 7)):
        for x in range(6 + 9 * (row % 2), WIDTH_MM, 19):
            pen.line(f"M{x} {y} Q{x + 1.5} {y + 1.4} {x + 3} {y} Q{x + 4.5} {y + 1.4} {x + 6} {y}", ripple, 0.5)


def cloud(pen: Pen, x: float, y: float, scale: float, colour: str = WHITE) -> None:
    puffs = ((-13, 1, 4.4), (-7.6, -1.4, 5), (0, -1, 6), (7.6, -1.4, 5), (13, 1, 4.4), (-5.4, 2.6, 4.6), (5, 2.6, 5))
    with pen.at(x, y, scale):
        pen.patch("".join(oval(*puff) for puff in puffs), colour)


def corner_leaves(pen: Pen) -> None:
    for x, y, turn in ((3, 86, 15), (3, 86, 65), (60, 2, 195), (60, 2, 245)):
        with pen.at(x, y, turn=turn):
            pen.shape("M0 0 C-6 -4 -5 -12 0 -17 C5 -12 6 -4 0 0 Z", "#2f9440", 0.45)
            pen.line("M0 0 L0 -14 M-2.6 -7 L0 -4 L2.6 -7 M-2.2 -11 L0 -8 L2.2 -11", "#14562a", 0.4)


def reeds(pen: Pen, x: float, y: float) -> None:
    for turn, height in ((-12, 13), (2, 18), (15, 11)):
        with pen.at(x, y, turn=turn):
            pen.line(f"M0 0 L0 {-height - 2}", "#14562a", 0.6)
            pen.tube(f"M0 {-height} L0 {3.4 - height}", "#8a5426", 1.5, 0.35)


def fish(pen: Pen, x: float, y: float, mirror: bool = False) -> None:
    with pen.at(x, y, mirror=mirror):
        pen.shape("M4 0 C2 -3.4 -1.4 -2.6 -3 -0.6 L-5.4 -2.2 L-5.4 2.2 L-3 0.6 C-1.4 2.6 2 3.4 4 0 Z", "#ff9b30", 0.4)
        pen.line("M1.9 -0.6 L2 -0.6", width=0.9)
        pen.line("M0.2 -1.2 Q-0.7 0 0.2 1.2", width=0.3)


def sparkles(pen: Pen, colour: str, *places: tuple[float, float, float]) -> None:
    for x, y, size in places:
        pen.patch(burst(x, y, size * 0.35, size, 4), colour)
