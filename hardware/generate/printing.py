"""Full-size pages to print, with pictures of cards on them. Lengths are millimetres."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from io import BytesIO

from reportlab.graphics import renderPDF
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from device.core.events import Callout
from device.decks.printable.faces import draw_face
from device.decks.printable.scenery import HEIGHT_MM, WIDTH_MM
from device.games.catalog import GAMES
from hardware.generate.sheet import FAINT, Sheet

LONG, SHORT = 279, 210  # Letter's length and A4's width, so that a page fits on either without being shrunk.
CALLOUTS = GAMES["go-bananas"].callouts
ACTUAL_SIZE = 'Print at 100% or "actual size", on A4 or Letter.'


@dataclass
class Page:
    sheet: Sheet
    cards: list[tuple[str, float, float, float]] = field(default_factory=list)  # A face, its top left and its height.

    def pair(self, callout: Callout, middle: float, top: float, height: float) -> None:
        """Two cards that this callout claims."""
        width = height * WIDTH_MM / HEIGHT_MM
        for face, left in zip(CALLOUTS[callout].example, (middle - width - 0.5, middle + 0.5), strict=True):
            self.sheet.box(left, top, width, height, "#ffffff", FAINT)
            self.cards.append((face, left, top, height))

    def ruler(self, left: float, y: float, length: int) -> None:
        self.sheet.line((left, y), (left + length, y), weight=1.5)
        for along in range(0, length + 1, 10):
            self.sheet.line((left + along, y), (left + along, y - (2 if along % 50 else 4)))
        self.sheet.text(left, y + 5, f"Scale check: this line must measure {length} mm.", bold=True)


def pdf(title: str, pages: Iterable[Page]) -> bytes:
    file, faces = BytesIO(), set[str]()
    canvas = Canvas(file, invariant=True, pageCompression=1)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    for page in pages:
        for face in sorted({face for face, *_ in page.cards} - faces):
            faces.add(face)
            canvas.beginForm(face, 0, 0, WIDTH_MM * mm, HEIGHT_MM * mm)
            draw_face(canvas, face)
            canvas.endForm()
        drawing = page.sheet.drawing
        canvas.setPageSize((drawing.width * mm, drawing.height * mm))
        canvas.scale(mm, mm)
        renderPDF.draw(drawing, canvas, 0, 0)
        for face, left, top, height in page.cards:
            canvas.saveState()
            canvas.translate(left, drawing.height - top - height)
            canvas.scale(height / HEIGHT_MM / mm, height / HEIGHT_MM / mm)
            canvas.doForm(face)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return file.getvalue()
