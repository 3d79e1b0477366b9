"""Outlined cartoon shapes on a PDF canvas.

Lengths are millimetres, y runs down and turns are clockwise degrees. A path is written as in SVG, with the absolute
commands M, L, Q, C and Z.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

INK = "#2a1a22"
WHITE = "#ffffff"
CREAM = "#fff6d8"
YELLOW = "#ffd930"
PINK = "#ff8f9c"
MOUTH = "#6b1426"
OUTLINE = 0.55

_NON_ZERO = 1  # The fill rule under which overlapping parts of a path leave no holes.


class Pen:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        canvas.setLineCap(1)
        canvas.setLineJoin(1)

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, mirror: bool = False) -> Iterator[None]:
        """Draw about a new origin."""
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(turn)
        self._canvas.scale(-scale if mirror else scale, scale)
        yield
        self._canvas.restoreState()

    @contextmanager
    def inside(self, path: str) -> Iterator[None]:
        """Hide whatever is drawn outside a path."""
        self._canvas.saveState()
        self._canvas.clipPath(self._trace(path), stroke=0, fill=0)
        yield
        self._canvas.restoreState()

    def patch(self, path: str, colour: str) -> None:
        """Colour with no outline."""
        self._canvas.setFillColor(HexColor(colour))
        self._canvas.drawPath(self._trace(path), stroke=0, fill=1, fillMode=_NON_ZERO)

    def line(self, path: str, colour: str = INK, width: float = OUTLINE) -> None:
        self._canvas.setStrokeColor(HexColor(colour))
        self._canvas.setLineWidth(width)
        self._canvas.drawPath(self._trace(path), stroke=1, fill=0)

    def shape(self, path: str, colour: str, outline: float = OUTLINE) -> None:
        """Colour with an outline. Overlapping parts of one path share a single outline."""
        self.line(path, INK, 2 * outline)
        self.patch(path, colour)

    def tube(self, path: str, colour: str, width: float, outline: float = OUTLINE) -> None:
        """A thick outlined line, such as an arm, a tail or a numeral."""
        self.line(path, INK, width + 2 * outline)
        self.line(path, colour, width)

    def _trace(self, path: str) -> PDFPathObject:
        traced = self._canvas.beginPath()
        x = y = 0.0
        for command, numbers in re.findall(r"([A-Z])([^A-Z]*)", path):
            match command, [float(number) for number in numbers.split()]:
                case "M", [x, y]:
                    traced.moveTo(x, y)
                case "L", [x, y]:
                    traced.lineTo(x, y)
                case "C", [ax, ay, bx, by, x, y]:
                    traced.curveTo(ax, ay, bx, by, x, y)
                case "Q", [ax, ay, bx, by]:
                    # PDF has only cubic curves.
                    traced.curveTo((x + 2 * ax) / 3, (y + 2 * ay) / 3, (bx + 2 * ax) / 3, (by + 2 * ay) / 3, bx, by)
                    x, y = bx, by
                case "Z", []:
                    traced.close()
                case _:
                    raise ValueError(f"Cannot draw the path step {command}{numbers}")
        return traced


def oval(x: float, y: float, across: float, down: float | None = None) -> str:
    """An ellipse by its centre and radii; a circle if only one is given."""
    down = across if down is None else down
    left, right, top, bottom = x - across, x + across, y - down, y + down
    dx, dy = 0.5523 * across, 0.5523 * down  # The handle length that best fits a quarter circle.
    return (
        f"M{right} {y} C{right} {y + dy} {x + dx} {bottom} {x} {bottom} C{x - dx} {bottom} {left} {y + dy} {left} {y}"
        f"C{left} {y - dy} {x - dx} {top} {x} {top} C{x + dx} {top} {right} {y - dy} {right} {y} Z"
    )


def box(left: float, top: float, right: float, bottom: float, corner: float = 0) -> str:
    return (
        f"M{left + corner} {top} L{right - corner} {top} Q{right} {top} {right} {top + corner}"
        f"L{right} {bottom - corner} Q{right} {bottom} {right - corner} {bottom}"
        f"L{left + corner} {bottom} Q{left} {bottom} {left} {bottom - corner}"
        f"L{left} {top + corner} Q{left} {top} {left + corner} {top} Z"
    )


def burst(x: float, y: float, inner: float, outer: float, spikes: int) -> str:
    """A star with one spike straight up."""
    corners = (_polar(x, y, inner if step % 2 else outer, step / (2 * spikes)) for step in range(2 * spikes))
    return "M" + "L".join(corners) + "Z"


def wedge(x: float, y: float, start: float, end: float) -> str:
    """A ray long enough to leave the card, between two fractions of a full turn."""
    return f"M{x} {y} L{_polar(x, y, 150, start)} L{_polar(x, y, 150, end)} Z"


def _polar(x: float, y: float, radius: float, turns: float) -> str:
    return f"{x + radius * math.sin(turns * math.tau)} {y - radius * math.cos(turns * math.tau)}"
