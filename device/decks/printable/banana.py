"""The bananas. Each is centred on the origin, and the two characters are drawn at the size of a card."""

from device.decks.printable.pen import CREAM, INK, MOUTH, PINK, WHITE, YELLOW, Pen, box, oval

BROWN = "#5b3617"
ROT = "#c9a24a"
SLIME = "#a9c93a"


def small_banana(pen: Pen, colour: str = YELLOW) -> None:
    """Twelve wide, lying like a smile."""
    pen.tube("M4.8 -1.8 L5.6 -3.2", BROWN, 0.8, 0.35)
    pen.shape("M-6 -1.8 C-2 0.4 2 0 4.6 -2.4 L5.6 -1.8 C4.6 4.4 -4.6 4.4 -6 -1.8 Z", colour, 0.45)
    pen.line("M-3.8 0.4 Q0.4 2.6 3.8 -0.2", BROWN, 0.25)


def fresh_banana(pen: Pen) -> None:
    """Waving, in red boots."""
    pen.line("M0 18 Q1 25 -1 29 M7 14 Q13 16 15 20 M-3 0 Q-13 2 -17 -6 M14 -2 Q22 -3 22 -12", width=1.3)
    for x, y, turn in ((-1.0, 29, 0), (15.0, 20, -35)):
        with pen.at(x, y, turn=turn):
            pen.shape("M-1.8 -2 L1.6 -2 L1.8 0 C7 -0.6 7 3.4 5.6 3.4 L-2 3.4 Z", "#e63928")
            pen.tube("M-1.8 3.3 L5.8 3.3", WHITE, 0.7, 0.4)
    for x, y, turn in ((-17.4, -7, -25), (22, -13, 0)):
        with pen.at(x, y, 1.3, turn):
            pen.tube("M0 0 L-2.4 -0.8 M0 0 L-1.1 -2.8 M0 0 L0.7 -3 M0 0 L2.2 -1.9", WHITE, 1.2, 0.42)
            pen.patch(oval(0, -0.1, 1.6), WHITE)
    pen.tube("M1 -27 L-0.6 -32", "#7aa32a", 3)
    peel = "M-1 -28 L3 -29 C22 -16 22 12 2 21 C-6 24.6 -15 24 -21 19 L-20.6 16.4 C-3 12 -8 -8 -1 -28 Z"
    pen.shape(peel, YELLOW, 0.75)
    with pen.inside(peel):
        pen.patch("M2 -29 C19 -10 16 22 -22 18 L-22 30 L30 30 L30 -29 Z", "#f7b515")
        pen.patch(oval(-21.4, 17.8, 2.6), BROWN)
    pen.line("M0.2 -23 Q-1 -19 -1.6 -15.6", CREAM, 1.2)
    with pen.at(3.8, -5, turn=4):
        for x in (-3.6, 3.6):
            pen.shape(oval(x, -3, 2.6, 3.3), WHITE, 0.4)
            pen.patch(oval(x, -2.6, 1.6, 2), INK)
            pen.patch(oval(x + 0.6, -3.4, 0.65), WHITE)
            pen.line(f"M{x - 1.6} -7.8 Q{x} -9.2 {x + 1.6} -7.8")
            pen.patch(oval(x * 1.8, 1.8, 1.6, 1.1), PINK)
        smile = "M-4.6 2.6 Q0 4 4.6 2.6 C4 10.4 -4 10.4 -4.6 2.6 Z"
        pen.shape(smile, MOUTH, 0.45)
        with pen.inside(smile):
            pen.patch(oval(0, 8.4, 3, 2.2), PINK)
            pen.patch(oval(0, 2.6, 4, 1.9), WHITE)


def rotten_banana(pen: Pen) -> None:
    """Bruised, bandaged and lying in a puddle."""
    pen.shape(
        "M-22 18 C-28 13 -18 10 -10 11 L14 10 C26 8 28 15 21 17 C25 22 14 23 9 22 C5 28 -5 27 -7 23"
        "C-14 27 -28 24 -22 18 Z",
        SLIME,
    )
    pen.line(oval(-18, 20.4, 1.3) + oval(1, 22.6, 1.1) + oval(20, 13.4, 1), "#5f7d1c", 0.45)
    pen.tube("M18.6 -14 Q18 -21 23.4 -21.4", BROWN, 3)
    peel = "M-25 -9 L-22.6 -10.4 C-12 -1 7 -2 16.4 -15.6 L21 -15 C28 4 15 19 -1 18.6 C-16 18 -26 6 -25 -9 Z"
    pen.shape(peel, ROT, 0.75)
    with pen.inside(peel):
        pen.patch("M-25 -9 C-20 22 22 22 20 -15 L30 -15 L30 30 L-30 30 Z", "#9c7430")
        for bruise in ((-24.6, -8, 4.4), (20, -15, 4.6), (-19, 9, 4, 3.4), (19, 8, 4.6, 4), (10, 17.6, 4, 2.6)):
            pen.patch(oval(*bruise), BROWN)
        for freckle in ((-17, -2, 1.4), (-13.6, 3, 0.9), (-20, 2, 0.8), (-10, 13, 1.3), (12, 9, 1), (21, 0, 1.2)):
            pen.patch(oval(*freckle), BROWN)
    with pen.at(15.4, -3.6):
        for turn in (25, 115):
            with pen.at(0, 0, turn=turn):
                pen.shape(box(-4.2, -1.3, 4.2, 1.3, 1.2), "#ffd9c2", 0.3)
        pen.patch(oval(-0.5, -0.4, 0.3) + oval(0.5, 0.4, 0.3), BROWN)
    for x, y, size in ((-6, 0.6, 4), (3.6, 0, 3.4)):
        eye = oval(x, y, size)
        pen.shape(eye, WHITE, 0.45)
        with pen.inside(eye):
            pen.patch(oval(x + 0.6, y + 0.7, 1.6), INK)
            pen.shape(oval(x - 0.5, y - 3.2, 6, 2.6), "#b79ac4", 0.45)
    pen.shape("M-0.6 8.6 L4 8.4 C5.4 16 -1.2 16 -0.6 8.6 Z", PINK, 0.45)
    pen.line("M1.7 9 L1.9 12", MOUTH, 0.35)
    pen.line("M-7.6 10 Q-5.4 6.4 -3 8.4 Q-1 9.8 1 8.4 Q3.8 6.6 6 9.4", width=0.9)


def fly(pen: Pen) -> None:
    for turn in (-35, 20):
        with pen.at(0, -0.6, turn=turn):
            pen.shape(oval(0, -2.2, 1.1, 2), "#dff3ff", 0.25)
    pen.shape(oval(0, 0, 2.1, 1.5), "#4f8f8a", 0.3)
    for x in (1.2, 2.5):
        pen.shape(oval(x, -0.5, 0.85), WHITE, 0.2)
        pen.patch(oval(x + 0.2, -0.4, 0.4), INK)
