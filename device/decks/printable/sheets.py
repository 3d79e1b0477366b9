"""The deck as a PDF to print and cut out."""

from io import BytesIO

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from device.decks.printable import COUNTS, Paper
from device.decks.printable.faces import BACK, draw_face
from device.decks.printable.rules_card import PAIRS, ROUND, draw_rules
from device.decks.printable.scenery import HEIGHT_MM, WIDTH_MM

_PAGE_SIZES = {Paper.A4: A4, Paper.LETTER: LETTER}

# The cards lie on their sides. Nine upright also take seven sheets, but leave Letter no room for cut marks.
_COLUMNS = 2
_ROWS = 4
_PER_SHEET = _COLUMNS * _ROWS
_LEFT = -_COLUMNS * HEIGHT_MM * mm / 2
_TOP = _ROWS * WIDTH_MM * mm / 2


def deck_pdf(paper: Paper, backs: bool = True) -> bytes:
    """All 55 cards and the rules card at true size. With `backs`, every second page holds their backs."""
    width, height = _PAGE_SIZES[paper]
    pdf = BytesIO()
    canvas = Canvas(pdf, pagesize=(width, height), invariant=1, pageCompression=1)
    canvas.setTitle("Slapref printable deck")
    canvas.setAuthor("Slapref")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if backs else "Simplex")
    for face in [*COUNTS, BACK, PAIRS, ROUND]:
        canvas.beginForm(face, 0, 0, WIDTH_MM * mm, HEIGHT_MM * mm)
        (draw_rules if face in (PAIRS, ROUND) else draw_face)(canvas, face)
        canvas.endForm()

    cards = [kind for kind, copies in COUNTS.items() for _ in range(copies)] + [PAIRS]
    sheets = [cards[first : first + _PER_SHEET] for first in range(0, len(cards), _PER_SHEET)]
    for number, sheet in enumerate(sheets, start=1):
        canvas.translate(width / 2, height / 2)
        _cards(canvas, sheet, reverse=False)
        _cut_marks(canvas)
        _margin_note(canvas, f"Slapref deck, sheet {number} of {len(sheets)}", backs)
        canvas.showPage()
        if backs:
            canvas.translate(width / 2, height / 2)
            _cards(canvas, [ROUND if face == PAIRS else BACK for face in sheet], reverse=True)
            canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def _cards(canvas: Canvas, faces: list[str], reverse: bool) -> None:
    side = -1 if reverse else 1  # Turning a sheet over its long edge swaps left and right.
    for place, face in enumerate(faces):
        row, column = divmod(place, _COLUMNS)
        canvas.saveState()
        canvas.translate(side * (_LEFT + (column + 0.5) * HEIGHT_MM * mm), _TOP - (row + 0.5) * WIDTH_MM * mm)
        canvas.rotate(side * 90)
        canvas.translate(-WIDTH_MM * mm / 2, -HEIGHT_MM * mm / 2)
        canvas.doForm(face)
        canvas.restoreState()


def _cut_marks(canvas: Canvas) -> None:
    xs = [_LEFT + column * HEIGHT_MM * mm for column in range(_COLUMNS + 1)]
    ys = [_TOP - row * WIDTH_MM * mm for row in range(_ROWS + 1)]
    canvas.setLineWidth(0.3)
    for side in (-1, 1):
        canvas.lines([(x, side * (_TOP + 1 * mm), x, side * (_TOP + 5 * mm)) for x in xs])
        canvas.lines([(side * (_LEFT - 1 * mm), y, side * (_LEFT - 5 * mm), y) for y in ys])
    # The first cuts take the margin's marks away. These crosses stay, and are too faint to mark a card.
    canvas.setStrokeGray(0.75)
    for x in xs:
        for y in ys:
            canvas.lines([(x - 1 * mm, y, x + 1 * mm, y), (x, y - 1 * mm, x, y + 1 * mm)])
    canvas.setStrokeGray(0)


def _margin_note(canvas: Canvas, title: str, backs: bool) -> None:
    canvas.saveState()
    canvas.translate(_LEFT - 6.5 * mm, -_TOP)
    canvas.rotate(90)
    canvas.setFont("Helvetica", 8)
    sides = "on both sides, flipped on the long edge" if backs else "on one side"
    canvas.drawString(3 * mm, 0, f"{title}. Print at 100% (actual size), {sides}.")
    canvas.drawRightString(137 * mm, 0, "100 mm:")
    canvas.translate(139 * mm, 0)
    canvas.line(0, 0, 100 * mm, 0)
    canvas.lines([(x * mm, 0, x * mm, (1.2 if x % 50 else 2.2) * mm) for x in range(0, 101, 10)])
    canvas.restoreState()
