"""Redraw the committed pictures after a change to the art: `python -m device.decks.printable.rasterise`."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import pypdfium2
from PIL import Image
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from device.decks import pack
from device.decks.printable import COUNTS, PACK_PICTURES, PICTURES
from device.decks.printable.faces import BACK, draw_face
from device.decks.printable.playing_cards import draw_card
from device.decks.printable.scenery import HEIGHT_MM, WIDTH_MM

PIXELS_PER_MM = 5


def picture(face: str, draw: Callable[[Canvas, str], None] = draw_face) -> Image.Image:
    """Exactly the card, with no margin."""
    width, height = WIDTH_MM * PIXELS_PER_MM, HEIGHT_MM * PIXELS_PER_MM
    pdf = BytesIO()
    # One point to a pixel, because pdfium rounds a fractional page size up.
    canvas = Canvas(pdf, pagesize=(width, height))
    canvas.scale(PIXELS_PER_MM / mm, PIXELS_PER_MM / mm)
    draw(canvas, face)
    canvas.save()
    with pypdfium2.PdfDocument(pdf.getvalue()) as document:
        drawn: Image.Image = document[0].render(scale=2).to_pil()
        return drawn.convert("RGB").reduce(2)


def write_pictures(folder: Path) -> None:
    _write(folder, (*COUNTS, BACK), draw_face)


def write_pack(folder: Path) -> None:
    _write(folder, (*pack.FACES, BACK), draw_card)


def _write(folder: Path, faces: tuple[str, ...], draw: Callable[[Canvas, str], None]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for face in faces:
        # Flat art needs few colours, and the file is much smaller for it.
        few_colours = picture(face, draw).quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        few_colours.convert("RGB").save(folder / f"{face}.png", optimize=True)


if __name__ == "__main__":
    write_pictures(PICTURES)
    write_pack(PACK_PICTURES)
