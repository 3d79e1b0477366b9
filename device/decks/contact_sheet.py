"""One picture of everything that a deck has learnt, so that a wrong crop or name can be seen at a glance."""

import math
from collections.abc import Collection, Mapping, Sequence
from io import BytesIO
from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageFont

from device.core.errors import InputError
from device.decks import deck_store
from device.decks.faces import in_teaching_order
from models.geometry import Picture, shrink, size_of
from vision.files import write_whole
from vision.teaching.decks import Deck

USUAL_FILE = "contact-sheet.jpg"
FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".pdf": "PDF"}
CARD, CELL, MARGIN, TITLE = (132, 180), (148, 228), 12, 40
GROUND, TEXT, ALERT = "#30343c", "#ffffff", "#ffb020"


def write_sheet(name: str, path: Path | None = None) -> Path:
    """Into the taught deck's folder, unless another file or folder is given."""
    if (path := path or deck_store.existing_folder(name)).is_dir():
        path /= USUAL_FILE
    if (kind := FORMATS.get(path.suffix.lower())) is None:
        raise InputError(f"{path} cannot be a contact sheet: end its name in .jpg, .png or .pdf.")
    content = sheet_of(name, kind)
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}): check its permissions and free space."
        ) from None
    return path


def sheet_of(name: str, kind: str = "JPEG") -> bytes:
    known, doubted, meanings = deck_store.load(name), set(), {}
    if not deck_store.is_built_in(known.name):
        manifest = Deck.open(deck_store.existing_folder(known.name)).manifest
        faces, meanings = manifest.faces, manifest.meanings
        doubted = {(face, n) for face, examples in faces.items() for n, its in enumerate(examples) if its.doubt}
    _draw(known.name, known.pictures, meanings, doubted).save(content := BytesIO(), kind, quality=88)
    return content.getvalue()


def _draw(
    title: str,
    pictures: Mapping[str, Sequence[Picture]],
    meanings: Mapping[str, str],
    doubted: Collection[tuple[str, int]],
) -> Image.Image:
    """`doubted` are faces and the numbers of their pictures."""
    cards = [(face, n, card) for face in in_teaching_order(pictures) for n, card in enumerate(pictures[face])]
    columns = 8 if len(cards) <= 32 else 13 if len(cards) <= 260 else 39  # 13 puts a suit in a row.
    size = 2 * MARGIN + columns * CELL[0], MARGIN + TITLE + math.ceil(len(cards) / columns) * CELL[1]
    sheet = Image.new("RGB", size, GROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    heading = f"{title}: each picture should be one whole card, with no table. It may be upside down."
    pen.text((MARGIN + 8, MARGIN), heading, TEXT, ImageFont.load_default(18))
    for place, (face, n, card) in enumerate(cards):
        row, column = divmod(place, columns)
        middle, top = MARGIN + column * CELL[0] + CELL[0] // 2, MARGIN + TITLE + row * CELL[1]
        image = Image.fromarray(cv2.cvtColor(_fitted(card), cv2.COLOR_BGR2RGB))
        left, note = middle - image.width // 2, f"= {meanings[face]}" if meanings.get(face, face) != face else ""
        if alert := (face, n) in doubted:
            pen.rectangle((left - 5, top - 5, left + image.width + 4, top + image.height + 4), outline=ALERT, width=3)
        sheet.paste(image, (left, top))
        for line, text in enumerate((face, "check this one" if alert else note)):
            text = " ".join(text.split())
            while font.getlength(text) > CELL[0] - 6:
                text = f"{text[:-4]}..."
            pen.text((middle, top + CARD[1] + 6 + 16 * line), text, ALERT if alert else TEXT, font, anchor="ma")
    return sheet


def _fitted(card: Picture) -> Picture:
    width, height = size_of(card)
    scale = min(CARD[0] / width, CARD[1] / height)
    return shrink(card, (max(1, round(width * scale)), max(1, round(height * scale))))
