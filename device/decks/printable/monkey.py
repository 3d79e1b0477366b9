"""The two monkeys. Each is about 32 wide and 38 tall, centred on the origin."""

from device.decks.printable.banana import small_banana
from device.decks.printable.pen import INK, MOUTH, PINK, WHITE, YELLOW, Pen, oval

RED_FUR = "#e23c1e"
BLUE_FUR = "#2358c4"
SKIN = "#ffdfb4"

_MASK = (
    "M0 -3.8 C-1.5 -7.8 -8 -7 -7.6 -1.6 Q-7.4 0 -6.6 1 C-8.8 4.8 -5.4 8.5 0 8.5"
    "C5.4 8.5 8.8 4.8 6.6 1 Q7.4 0 7.6 -1.6 C8 -7 1.5 -7.8 0 -3.8 Z"
)
_SPIKY_HAIR = "M-7 -5 L-8.4 -10.4 L-4.6 -8.6 L-4 -13 L-1 -9.4 L1.6 -13.6 L3 -9 L7.2 -11.4 L6.6 -5 Z"
_NEAT_HAIR = "M-2.6 -8 C-3 -11 0 -12.4 2.6 -11.6 Q0.8 -11 0.8 -9.8 Q2.4 -10.8 4 -9.8 Q2.6 -9.2 2.6 -8 Z"


def wild_monkey(pen: Pen, who: int) -> None:
    """Leaping and yelling. `who` varies the face and the pose, so that no two on a card are twins."""
    pen.tube("M3 10 C9 13 15 10 14.6 5.4 C14.2 1.8 9.8 2.4 10.6 5.4", RED_FUR, 1.4)
    kick = ("M-2 10 Q-7 12 -11 8.6", -12, 7.6, 55) if who % 2 == 0 else ("M-2 10 Q-8 10 -7.4 15", -8.4, 16, 10)
    for leg, x, y, turn in (kick, ("M2 10 Q3.6 14 6.6 16", 8, 16.4, -25)):
        pen.tube(leg, RED_FUR, 3)
        with pen.at(x, y, turn=turn, mirror=x > 0):
            _foot(pen)
    for mirror in (False, True):
        with pen.at(0, 0, mirror=mirror):
            pen.tube("M3 3 C10 3 15.4 -2 14.4 -10", RED_FUR, 2.5)
            with pen.at(14.3, -11.4):
                if mirror and who % 2 == 0:
                    with pen.at(-0.6, -1.6, 0.75, -70):
                        small_banana(pen)
                    pen.shape(oval(0, 0, 2, 1.9), SKIN, 0.45)
                    pen.line("M-1.8 -0.6 L-0.2 -0.6 M-1.8 0.6 L-0.2 0.6", width=0.3)
                else:
                    pen.tube("M0 0 L-2.4 -1 M0 0 L-1.1 -2.8 M0 0 L0.7 -3 M0 0 L2.2 -1.9", SKIN, 1.1, 0.45)
                    pen.patch(oval(0, -0.1, 1.55), SKIN)
    _body(pen, RED_FUR)
    with pen.at(0, -6, 0.92, (-8, 7, 10, -5)[who]):
        wild_head(pen, who)


def wild_head(pen: Pen, who: int) -> None:
    _head(pen, RED_FUR, _SPIKY_HAIR)
    for side, size in ((-1, 2.5), (1, 2.1)):
        x = 3.3 * side
        if who == 3 or (who == 1 and side == 1):
            pen.line(f"M{x + 1.6 * side} -3.6 L{x - 1.4 * side} -1.9 L{x + 1.8 * side} -0.8", width=0.8)
            continue
        pen.shape(oval(x, -2.1, size, size * 1.12), WHITE, 0.35)
        look = (x - 0.6 * side, -2 + (0.7 * side if who == 2 else 0))
        pen.patch(oval(*look, 1.15), INK)
        pen.patch(oval(look[0] + 0.4, look[1] - 0.45, 0.4), WHITE)
    grin = "M-5.2 2.3 Q0 3.8 5.2 2.3 C5 9.2 -5 9.2 -5.2 2.3 Z"
    pen.shape(grin, MOUTH, 0.4)
    with pen.inside(grin):
        pen.patch(oval(0, 7.6, 3, 2.2), PINK)
        pen.patch(oval(0, 2.2, 4.6, 2), WHITE)
    if who in (1, 2):
        pen.shape("M-2 5.8 Q0 4.9 2.2 5.8 C3 11.4 -2.2 11.4 -2 5.8 Z", PINK, 0.35)
        pen.line("M0.1 6 L0.2 8.2", MOUTH, 0.3)


def mild_monkey(pen: Pen, who: int) -> None:
    """Sitting cross-legged with its eyes shut. `who` varies what it wears and holds."""
    pen.tube("M4 12 C12 14 16 9 14.6 4.6 C13.4 1.6 10 3 11.4 5.4", BLUE_FUR, 1.4)
    _body(pen, BLUE_FUR)
    for mirror in (False, True):
        with pen.at(0, 0, mirror=mirror):
            pen.tube("M4 10.6 C12 8.6 11 15 0 14", BLUE_FUR, 3.2)
    for mirror in (False, True):
        with pen.at(0, 0, mirror=mirror):
            with pen.at(2.4, 14.4, 0.9, 15, mirror=True):
                _foot(pen)
            arm, x, y = ("M4 2 Q9.4 7.6 2.4 7", 1.9, 6.8) if who % 2 else ("M4 2 Q6.4 7.4 9.4 8", 9.8, 8)
            pen.tube(arm, BLUE_FUR, 2.4)
            pen.shape(oval(x, y, 1.8, 1.6), SKIN, 0.45)
    if who % 2:
        with pen.at(0, 5.4, 0.8):
            small_banana(pen)
    with pen.at(0, -6, 0.95, (-5, 7, 0, -8)[who]):
        mild_head(pen, who)


def mild_head(pen: Pen, who: int) -> None:
    _head(pen, BLUE_FUR, _NEAT_HAIR)
    for side in (-1, 1):
        pen.line(f"M{1.7 * side} -1.9 Q{3.6 * side} 0.4 {5.5 * side} -1.9", width=0.7)
        pen.patch(oval(5.1 * side, 2.5, 1.5, 1.1), PINK)
    if who == 3:
        pen.shape(oval(0, 5, 1.1, 1.4), MOUTH, 0.3)
    else:
        pen.line("M-2.8 4 Q0 6.8 2.8 4", width=0.65)
    if who == 1:
        pen.shape("M-8 -6 C-6 -14 8 -16 13 -6 L11.6 -5 Q10 -8 8 -8 L8 -6 Z", YELLOW)
        pen.tube("M-8 -5.8 Q0 -9.4 8 -5.8", WHITE, 1.8)
        pen.shape(oval(12.6, -5, 1.7), WHITE)
    elif who != 3:
        with pen.at(6.6 if who else -6.6, -7):
            for turn in range(0, 360, 72):
                with pen.at(0, 0, turn=turn):
                    pen.shape(oval(0, -1.9, 1.15, 1.4), PINK if who else WHITE, 0.3)
            pen.shape(oval(0, 0, 1), YELLOW, 0.3)


def _head(pen: Pen, fur: str, hair: str) -> None:
    for side in (-1, 1):
        pen.shape(oval(10.2 * side, 0.2, 3.2), fur)
        pen.patch(oval(10.5 * side, 0.3, 1.9), SKIN)
    pen.shape(oval(0, 0, 9.8, 9) + hair, fur)
    pen.patch(_MASK, SKIN)
    pen.patch(oval(-0.8, 1.5, 0.42, 0.34) + oval(0.8, 1.5, 0.42, 0.34), INK)


def _body(pen: Pen, fur: str) -> None:
    pen.shape("M-3.6 0 C-7 5 -7 12.6 0 12.6 C7 12.6 7 5 3.6 0 Z", fur)
    pen.patch(oval(0, 7.4, 3.4, 4), SKIN)
    pen.line("M-0.4 9.2 Q0 9.7 0.4 9.2", width=0.3)


def _foot(pen: Pen) -> None:
    pen.shape("M2 -0.6 C1 -2.2 -3 -1.8 -3 0.2 C-3 2 3 2.2 2 -0.6 Z", SKIN, 0.45)
    pen.line("M-2.9 -0.3 L-1.8 -0.2 M-2.6 0.8 L-1.6 0.7", width=0.3)
