"""The gator, facing right, and its hats."""

from collections.abc import Callable

from device.decks.printable.pen import INK, MOUTH, PINK, WHITE, YELLOW, Pen, burst, oval

HIDE = "#4db23c"
SCALES = "#1f7a35"
BELLY = "#eef3a0"

Hat = Callable[[Pen], None]


def head(pen: Pen, hat: Hat) -> None:
    """From x = -11 to 24 and y = -15 to 13, not counting the hat. The origin is the cheek."""
    pen.shape("M-4 0 L18 -2 Q14 3 17 8 L0 9 Z", MOUTH)
    pen.patch("M0 7 C3 2.6 10 3.6 13 8 Z", PINK)
    for x, y in ((9.6, 7.6), (13.6, 8), (17.4, 8)):
        pen.shape(f"M{x - 1.2} {y} L{x} {y - 2.6} L{x + 1.2} {y} Z", WHITE, 0.3)
    for x, y in ((3, 1.1), (7.2, 0.9), (11.4, 0.3), (15.6, -0.4), (19.6, -1.1)):
        pen.shape(f"M{x - 1.4} {y} L{x + 0.2} {y + 3} L{x + 1.4} {y - 0.3} Z", WHITE, 0.3)
    skull = (
        "M-10 4 C-12 -3 -9 -8 -4 -8 L3 -7.6 C7 -5.6 12 -6.4 15 -7.2 C16 -10.6 21 -10.6 22 -7.4"
        "C25.4 -5.4 24.6 -1.2 20.6 -0.6 C12 1 4 2.6 -3 0.6 C-1 7.4 8 7.4 18.4 7.4 C22 7.4 21.6 11.4 17.6 11.8"
        "C6 13.4 -8 14.4 -10 4 Z"
    )
    pen.shape(skull + oval(-4.4, -9.6, 4.2, 4.8) + oval(2.2, -9.6, 3.8, 4.5), HIDE, 0.6)
    with pen.inside(skull):
        pen.patch("M-9 8 C-2 11.6 10 10.4 22 9.4 L22 16 L-9 16 Z", BELLY)
    for x, size in ((-4.2, 2.8), (2.3, 2.5)):
        pen.shape(oval(x, -9.4, size, size * 1.2), WHITE, 0.3)
        pen.patch(oval(x + 0.8, -9, 1.35, 1.7), INK)
        pen.patch(oval(x + 1.2, -9.7, 0.5), WHITE)
    pen.patch(oval(17.6, -7, 0.6, 0.9) + oval(20.2, -6.8, 0.6, 0.9), INK)
    pen.patch(oval(7, -3.4, 0.8) + oval(10, -4, 0.55) + oval(11.6, -2.6, 0.7), SCALES)
    pen.patch(oval(-6.6, 0.6, 2, 1.5), PINK)
    pen.line("M-4.2 1.6 Q-3.8 -0.4 -1.8 -0.6")
    with pen.at(-2.6, -14.2, turn=-10):
        hat(pen)


def standing_gator(pen: Pen, hat: Hat) -> None:
    """From x = -19 to 21 and y = -30 to 27, with one arm held out."""
    for x, y, turn in ((-7, -7, -75), (-8.6, -1, -80), (-9.4, 5, -85), (-9.8, 11, -70)):
        _scale(pen, x, y, turn)
    pen.tube("M5 -1 Q11 3 15 -1", HIDE, 3.2)
    _claw(pen, 15.4, -1.4, 45)
    pen.shape("M1 17 L1.4 26 L11 26 C12 23 9 22.4 7.4 22.6 L8 15 Z", HIDE)
    body = "M-7 -12 C-9 -3 -9 8 -10.6 13 C-12 17 -17 15 -18 9 C-22 20 -13 24.6 -3 22.6 C13 23 12 5 5 -6 L5 -12 Z"
    pen.shape(body, HIDE, 0.6)
    with pen.inside(body):
        belly = oval(6, 8, 7, 15)
        pen.patch(belly, BELLY)
        with pen.inside(belly):
            for y in range(0, 21, 4):
                pen.line(f"M-2 {y} Q5 {y + 2} 12 {y - 0.6}", "#a9b955", 0.45)
    pen.patch("M-7 18 L-6.6 26.6 L2.6 26.6 C3.4 23.6 0.6 23 -1 23.2 L-0.6 17 Z", HIDE)
    pen.line("M-7.2 19 L-6.8 26.8 L2.8 26.8 C3.6 23.6 0.6 23 -0.8 23.2 Q0.4 19 -1.4 16.6", width=0.6)
    pen.line("M-0.6 26.6 L-0.8 25.4 M1.1 26.6 L0.9 25.4 M7.6 26 L7.4 24.8 M9.3 26 L9.1 24.8", width=0.4)
    pen.tube("M-4.4 0 Q-6 6 -1 7.6", HIDE, 3.2)
    pen.patch(oval(-4.2, -1, 2.7), HIDE)
    _claw(pen, -0.4, 7.7, 100)
    with pen.at(-1, -14, 0.88, -8):
        head(pen, hat)


def swimming_gator(pen: Pen, hat: Hat) -> None:
    """From x = -27 to 27. The caller covers everything below y = 12 with water."""
    for x, y, turn in ((-11, 3.4, -25), (-15.6, 6.4, -25), (-22.6, 2, 70), (-20.8, 6.6, 50)):
        _scale(pen, x, y, turn)
    pen.shape("M4 0 C-8 -1 -14 5 -19 9 Q-23 5 -23 -4 C-29 4 -27 14 -22 17 L10 17 Z", HIDE, 0.6)
    with pen.at(3, -2, turn=-8):
        head(pen, hat)


def party_hat(pen: Pen) -> None:
    cone = "M-4 0 L0 -9 L4 0 Q0 1.6 -4 0 Z"
    pen.shape(cone, "#ff7a2e")
    with pen.inside(cone):
        pen.line("M-4 -1 L4 -3.4 M-4 -4.4 L4 -6.8", WHITE, 1.1)
    pen.shape(oval(0, -9.2, 1.4), YELLOW, 0.4)


def top_hat(pen: Pen) -> None:
    pen.shape("M-3.8 0 L-4.6 -7 Q0 -8.4 4.6 -7 L3.8 0 Z", "#6b4aa8")
    pen.patch("M-3.9 -1 L-4.1 -3 L4.1 -3 L3.9 -1 Z", YELLOW)
    pen.tube("M-6.4 -0.6 Q0 1 6.4 -0.6", "#6b4aa8", 1.2)


def bow(pen: Pen) -> None:
    for mirror in (False, True):
        with pen.at(0, -1, mirror=mirror):
            pen.shape("M0 0 C8 -9 9 5 0 0 Z", PINK)
    pen.shape(oval(0, -1, 1.4), YELLOW, 0.45)


def sailor_hat(pen: Pen) -> None:
    pen.shape(oval(0, -2.6, 4.2, 3.4), WHITE)
    pen.shape("M-5 0.6 L-6.4 -3 Q0 -1.6 6.4 -3 L5 0.6 Q0 1.6 -5 0.6 Z", WHITE)
    pen.line("M-5 -0.9 Q0 0.3 5 -0.9", "#2358c4", 0.7)


def crown(pen: Pen) -> None:
    pen.shape("M-5 0.4 L-6.6 -6.4 L-2.8 -3.6 L0 -8 L2.8 -3.6 L6.6 -6.4 L5 0.4 Q0 1.6 -5 0.4 Z", YELLOW)
    pen.shape(burst(0, -1.8, 0.8, 1.6, 4), "#e63928", 0.25)


def _scale(pen: Pen, x: float, y: float, turn: float) -> None:
    with pen.at(x, y, turn=turn):
        pen.shape("M-2.4 1 Q-1.6 -2 0 -3.2 Q1.6 -2 2.4 1 Z", SCALES, 0.45)


def _claw(pen: Pen, x: float, y: float, turn: float) -> None:
    with pen.at(x, y, turn=turn):
        pen.tube("M0 0 L-1.7 -1.8 M0 0 L0 -2.6 M0 0 L1.7 -1.8", HIDE, 1.3, 0.5)
        pen.patch(oval(0, 0.5, 1.6, 1.8), HIDE)
