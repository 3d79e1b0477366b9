from collections import Counter
from functools import cache

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from device.decks.printable import COUNTS, PICTURES
from device.decks.printable.sheets import Paper, deck_pdf

PIXELS_PER_MM = 2
POINTS_PER_MM = 72 / 25.4
PAGE_MM = {Paper.A4: (210, 297), Paper.LETTER: (215.9, 279.4)}

OTHER = "neither blank nor a card at true size"

pdf = cache(deck_pdf)
each_paper = pytest.mark.parametrize("paper", Paper)


@cache
def pages(paper):
    with pypdfium2.PdfDocument(pdf(paper)) as document:
        return [page.render(scale=PIXELS_PER_MM / POINTS_PER_MM).to_pil().convert("RGB") for page in document]


def blurred(card):
    return np.asarray(card.resize((21, 29), Image.Resampling.BILINEAR), float)


@cache
def known(face):
    with Image.open(PICTURES / f"{face}.png") as image:
        return blurred(image)


def cut(page, turn):
    """Cut a centred grid of true-size cards from a page, turn them upright and name them. A blank is None."""
    long, short = 88 * PIXELS_PER_MM, 63 * PIXELS_PER_MM
    names = []
    for row in range(4):
        for column in range(2):
            left, top = page.width // 2 + (column - 1) * long, page.height // 2 + (row - 2) * short
            card = blurred(page.crop((left, top, left + long, top + short)).rotate(turn, expand=True))
            errors = {face: np.abs(card - known(face)).mean() for face in [*COUNTS, "back"]}
            best = min(errors, key=errors.get)
            names.append(None if card.min() > 240 else best if errors[best] < 7 else OTHER)
    return names


@each_paper
def test_the_sheets_hold_the_whole_deck_at_true_size(paper):
    assert Counter(name for page in pages(paper)[::2] for name in cut(page, -90) if name) == COUNTS | {OTHER: 1}


def test_the_last_card_shows_each_callout_and_its_pairs():
    with pypdfium2.PdfDocument(pdf(Paper.A4, False)) as document:
        page = document[6]
        text = page.get_textpage().get_text_bounded()
        forms = [its.level for its in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_FORM])]
    assert [text.count(label) for label in ("Go Bananas!", "Gotcha Gator!", "Splat!")] == [1, 2, 1]
    assert (forms.count(0), forms.count(1)) == (8, 8)


@each_paper
def test_every_face_has_a_back_behind_it(paper):
    for front, back in zip(pages(paper)[::2], pages(paper)[1::2], strict=True):
        behind = cut(back, 90)
        assert [behind[place ^ 1] for place in range(8)] == [
            name if name == OTHER else "back" for name in cut(front, -90)
        ]


@each_paper
def test_backs_line_up_when_the_sheet_turns_on_its_long_edge(paper):
    def centres(page):
        cards = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_FORM], max_depth=1)
        return np.array([card.get_matrix().on_point(31.5 * POINTS_PER_MM, 44 * POINTS_PER_MM) for card in cards])

    with pypdfium2.PdfDocument(pdf(paper)) as document:
        for front in range(0, len(document), 2):
            through_the_paper = centres(document[front + 1]) * (-1, 1) + (document[front].get_width(), 0)
            assert through_the_paper == pytest.approx(centres(document[front]), abs=0.1)


@each_paper
@pytest.mark.parametrize(("backs", "page_count"), [(True, 14), (False, 7)])
def test_page_count_and_size(paper, backs, page_count):
    with pypdfium2.PdfDocument(pdf(paper, backs)) as document:
        assert len(document) == page_count
        for page in document:
            assert np.array(page.get_size()) / POINTS_PER_MM == pytest.approx(PAGE_MM[paper], abs=0.01)
        assert "Print at 100%" in document[0].get_textpage().get_text_bounded()


@each_paper
def test_all_ink_is_within_a_home_printers_margins(paper):
    for page in pages(paper):
        ys, xs = np.nonzero(np.asarray(page.convert("L")) < 250)
        assert min(xs.min(), ys.min(), page.width - 1 - xs.max(), page.height - 1 - ys.max()) >= 7 * PIXELS_PER_MM


@each_paper
def test_cut_marks_point_at_the_cards_edges(paper):
    page = pages(paper)[0]
    ink = np.asarray(page.convert("L")) < 230
    above = ink[page.height // 2 - 129 * PIXELS_PER_MM]
    beside = ink[:, page.width // 2 + 91 * PIXELS_PER_MM]
    for strip, edges_mm in ((above, [-88, 0, 88]), (beside, [-126, -63, 0, 63, 126])):
        starts = np.flatnonzero(strip & ~np.roll(strip, 1))
        assert (starts + 0.5 - len(strip) / 2) / PIXELS_PER_MM == pytest.approx(edges_mm, abs=0.6)


def test_the_file_is_small_and_the_same_every_time():
    assert deck_pdf(Paper.A4) == pdf(Paper.A4)
    assert len(pdf(Paper.A4)) < 400_000
