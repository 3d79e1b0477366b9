"""A plain pack of 52 cards. The ranks are large, so that a distant camera can tell seven pips from eight."""

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from device.decks.printable.lettering import NUMERALS
from device.decks.printable.pen import INK, MOUTH, WHITE, YELLOW, Pen, box, oval
from device.decks.printable.scenery import HEIGHT_MM, MIDDLE, WIDTH_MM

RED, BLUE, SKIN = "#d21f2b", "#24509e", "#ffd9b3"

# Ten units tall, centred on the origin.
_RANKS = {
    **{str(number): path for number, path in NUMERALS.items()},
    "5": "M2.7 -5 L-2 -5 L-2.5 -0.6 C0 -2.2 3.2 -1 3.2 2 C3.2 5.4 -1.2 5.9 -3 3.6",
    "6": "M1.8 -5 Q-3.2 -2.6 -3 2 " + oval(0, 2, 3),
    "7": "M-3.2 -5 L3.2 -5 L-1 5",
    "8": oval(0, -2.7, 2.4, 2.3) + oval(0, 2.3, 3, 2.7),
    "9": "M-1.8 5 Q3.2 2.6 3 -2 " + oval(0, -2, 3),
    "10": "M-3.6 -5 L-3.6 5 " + oval(1.8, 0, 2.4, 5),
    "ace": "M-3.8 5 L0 -5 L3.8 5 M-2.4 1.8 L2.4 1.8",
    "jack": "M2.2 -5 L2.2 2 C2.2 6 -2.8 6 -3 2.4",
    "queen": oval(0, 0, 3.5, 5) + "M0.6 2 L4 5.6",
    "king": "M-2.8 -5 L-2.8 5 M3 -5 L-2.8 1.2 M-0.6 -1 L3.4 5",
}
_STEM = "M0 1 Q-0.4 4 -2 5 L2 5 Q0.4 4 0 1 Z"
_SUITS = {
    "hearts": ["M0 5 C-2 2 -4.8 0 -4.8 -2.4 C-4.8 -5.6 -0.6 -5.8 0 -2.4 C0.6 -5.8 4.8 -5.6 4.8 -2.4 C4.8 0 2 2 0 5 Z"],
    "diamonds": ["M0 -5.4 Q1.6 -2.4 4 0 Q1.6 2.4 0 5.4 Q-1.6 2.4 -4 0 Q-1.6 -2.4 0 -5.4 Z"],
    "spades": [
        "M0 -5.2 C-2 -2.6 -4.6 -1 -4.6 1 C-4.6 3.8 -1 4 0 1.4 C1 4 4.6 3.8 4.6 1 C4.6 -1 2 -2.6 0 -5.2 Z",
        _STEM,
    ],
    "clubs": [oval(0, -2.8, 2.3), oval(-2.7, 1, 2.3), oval(2.7, 1, 2.3), oval(0, 0, 1.4), _STEM],
}
# From the middle. Each is repeated upside down at the other end, except those in `_ODD_PIPS`.
_PIPS: dict[int, list[tuple[float, float]]] = {
    2: [(0, -25)],
    3: [(0, -25)],
    4: [(-9, -25), (9, -25)],
    5: [(-9, -25), (9, -25)],
    6: [(-9, -25), (9, -25)],
    7: [(-9, -25), (9, -25)],
    8: [(-9, -25), (9, -25), (0, -12.5)],
    9: [(-9, -30), (9, -30), (-9, -10), (9, -10)],
    10: [(-9, -30), (9, -30), (-9, -10), (9, -10), (0, -20)],
}
_SIDES = [(-9.0, 0.0), (9.0, 0.0)]
_ODD_PIPS: dict[int, list[tuple[float, float]]] = {
    3: [(0, 0)],
    5: [(0, 0)],
    6: _SIDES,
    7: [*_SIDES, (0, -12.5)],
    8: _SIDES,
    9: [(0, 0)],
}
# The robe, and what is worn on the head.
_COURT = {
    "jack": ("#2e8b4a", "M-8 -25 Q-9 -33 1 -32 Q11 -33 9 -25 Z"),
    "queen": ("#8a3ba0", "M-7 -25 L-6 -30 Q-3 -27 0 -34 Q3 -27 6 -30 L7 -25 Z"),
    "king": (BLUE, "M-7.5 -25 L-9.5 -35 L-4.5 -30 L0 -36 L4.5 -30 L9.5 -35 L7.5 -25 Z"),
}


def draw_card(canvas: Canvas, face: str) -> None:
    """Draw a face such as `queen-hearts`, or the back, at true size with its lower left corner at the origin."""
    canvas.saveState()
    canvas.translate(0, HEIGHT_MM * mm)
    canvas.scale(mm, -mm)
    pen, (rank, _, suit) = Pen(canvas), face.partition("-")
    if suit:
        _face(pen, rank, suit)
    else:
        _back(pen)
    canvas.restoreState()


def _face(pen: Pen, rank: str, suit: str) -> None:
    colour = RED if suit in ("hearts", "diamonds") else INK

    def pip(x: float, y: float, scale: float) -> None:
        with pen.at(x, y, scale):
            for part in _SUITS[suit]:
                pen.patch(part, colour)

    with pen.at(*MIDDLE):
        for turn in (0, 180):
            with pen.at(0, 0, turn=turn):
                with pen.at(-23, -31.5, 1.3):
                    pen.line(_RANKS[rank], colour, 1.9)
                pip(-23, -16.5, 0.95)
                if rank in _COURT:
                    with pen.at(0, 0, 1.08):
                        _figure(pen, rank, colour)
                        pip(0, -6.2, 0.85)
                for x, y in _PIPS[int(rank)] if rank.isdigit() else ():
                    pip(x, y, 1.15)
        for x, y in _ODD_PIPS.get(int(rank), ()) if rank.isdigit() else ():
            pip(x, y, 1.15)
        if rank == "ace":
            pip(0, 0, 3.2)


def _figure(pen: Pen, rank: str, colour: str) -> None:
    """From the waist up, above the origin."""
    robe, hat = _COURT[rank]
    if rank == "queen":
        pen.shape("M-7 -26 Q-12 -16 -10 -10 L10 -10 Q12 -16 7 -26 Z", "#a9622b", 0.35)
    pen.shape("M-14.5 0 Q-14 -12 0 -13 Q14 -12 14.5 0 Z", robe, 0.35)
    pen.patch(oval(0, -6.2, 6.2, 5.6), WHITE)
    pen.shape(oval(0, -20, 6.6, 7.4), SKIN, 0.35)
    if rank == "king":
        pen.shape("M-6.6 -19 Q0 -15 6.6 -19 Q6 -11.5 0 -10.5 Q-6 -11.5 -6.6 -19 Z", WHITE, 0.35)
    pen.shape(hat, colour if rank == "jack" else YELLOW, 0.35)
    if rank == "jack":
        pen.tube("M4 -31 Q8 -37 12.5 -35", WHITE, 1.4, 0.3)
    for x in (-2.6, 2.6):
        pen.patch(oval(x, -21.5, 0.8), INK)
    pen.line("M-2 -16 Q0 -14.4 2 -16", MOUTH, 0.6)


def _back(pen: Pen) -> None:
    panel = box(4, 4, WIDTH_MM - 4, HEIGHT_MM - 4, 2.5)
    pen.patch(panel, BLUE)
    with pen.inside(panel), pen.at(*MIDDLE):
        for x in range(-80, 81, 8):
            pen.line(f"M{x - 50} -50 L{x + 50} 50 M{x + 50} -50 L{x - 50} 50", WHITE, 0.5)
        pen.patch(oval(0, 0, 13), WHITE)
        pen.patch(oval(0, 0, 11), BLUE)
