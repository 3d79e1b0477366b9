"""Whether every word on the screen can be read whole."""

BROKEN = """() => {
  const found = [];
  const texts = document.createTreeWalker(document.querySelector("dialog") ?? document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, parent = text.parentElement;
    if (!parent.checkVisibility() || parent.closest(".unseen, .card, .link, option, svg, .banner .tag")) continue;
    for (const { 0: word, index } of text.data.matchAll(/[\\p{L}\\p{N}]+/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const pieces = [...range.getClientRects()].filter(({ width }) => width);
      const { left, right, top, bottom } = range.getBoundingClientRect();
      const middle = (top + bottom) / 2;
      let cut = right > innerWidth + 1;
      for (let box = parent; box !== document.body; box = box.parentElement) {
        const edges = box.getBoundingClientRect(), { overflowX, overflowY } = getComputedStyle(box);
        if (overflowX !== "visible") cut ||= right > edges.right + 0.5 || left < edges.left - 0.5;
        if (overflowY === "hidden") cut ||= middle > edges.bottom || middle < edges.top;
        if (box.matches("dialog")) break;
      }
      if (new Set(pieces.map((piece) => Math.round(piece.top))).size > 1) found.push(`broken: ${word}`);
      else if (pieces.length && cut) found.push(`cut: ${word}`);
    }
  }
  return [...new Set(found)];
}"""
SETTLED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"


def broken_words(page):
    """Those that are split over two lines, or cut short."""
    page.evaluate(SETTLED)
    return page.evaluate(BROKEN)
