"""Numerals and the name, as rounded strokes, so that no card depends on the printer's fonts."""

from device.decks.printable.pen import Pen

# Ten units tall, centred on the origin.
NUMERALS = {
    1: "M-2.4 -2.8 L0.3 -5 L0.3 5 M-2.4 5 L2.8 5",
    2: "M-3 -2.6 C-2.6 -6 3.2 -5.8 3 -2 C2.9 0.4 -1 2.4 -3 5 L3.2 5",
    3: "M-2.8 -3.6 C-1 -6 3 -5.2 2.7 -2.5 C2.5 -0.9 1 -0.3 -0.5 -0.3 C4.4 -0.5 4 5 0 5 Q-2 5 -3.1 3.5",
    4: "M-1.9 -5 L-3.5 1.7 L3.7 1.7 M1.9 -3.2 L1.9 5",
}

_NAME = (
    (-18.5, "M2.6 -4 C0 -6.4 -4.6 -4 -2 -1.2 C-0.6 0.2 3 0.4 3 2.8 C3 5.6 -1.6 5.6 -3.2 3.6"),
    (-12.2, "M0 -5.4 L0 5"),
    (-6.4, "M2.4 -1.2 L2.4 5 M2.4 0.6 C1 -2.6 -2.8 -1.2 -2.8 1.9 C-2.8 5 1 6.2 2.4 3.2"),
    (1.8, "M-2.4 -1.2 L-2.4 8.4 M-2.4 0.6 C-1 -2.6 2.8 -1.2 2.8 1.9 C2.8 5 -1 6.2 -2.4 3.2"),
    (9, "M-1.4 -1.2 L-1.4 5 M-1.4 1.4 Q-0.8 -1.4 1.6 -1.2"),
    (15.2, "M-2.4 1.9 L2.4 1.7 C2.4 -2.4 -2.6 -2.4 -2.6 1.8 C-2.6 5 0.4 5.6 2.1 4.5"),
    (21.6, "M0 5 L0 -3 Q0 -5.6 2.4 -5.2 M-1.5 -1.2 L2 -1.2"),
)


def name(pen: Pen, colour: str) -> None:
    """The word Slapref, 48 wide and centred on the origin."""
    for x, letter in _NAME:
        with pen.at(x - 1.2, 0):
            pen.tube(letter, colour, 1.7)
