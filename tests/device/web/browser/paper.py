"""Printing a page, as Chromium does."""

import pypdfium2

PAPERS = ("A4", "Letter")
# Whatever on the sheet is cut short, or runs over the rest of it.
CLIPPED = """() => [...document.querySelectorAll(".sheet, .sheet .rows, .sheet bdi")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1
    || (!box.matches("bdi") && box.scrollHeight > box.clientHeight + 1))
  .map((box) => box.textContent)"""
PRINTED_WIDTH = {"width": 703, "height": 960}  # A4, less its margins.


def printed(page, keep_as):
    """The text of the one page that it makes on each paper. A picture of each is kept, to be looked at."""
    for paper in PAPERS:
        pages = pypdfium2.PdfDocument(page.pdf(format=paper))
        assert len(pages) == 1, paper
        pages[0].render(1.5).to_pil().save(f"{keep_as}-{paper}.png")
        text = " ".join(pages[0].get_textpage().get_text_range().split())
        assert not any(word in text for word in ("Records", "Set-up", "Print", "Sound")), text
    screen = page.viewport_size
    page.set_viewport_size(PRINTED_WIDTH)
    page.emulate_media(media="print")
    assert page.evaluate(CLIPPED) == []
    page.emulate_media(media="null")
    page.set_viewport_size(screen)
    return text
