"""How soon a verdict is on the page: `slapref play` and a simulated family, watched in Chromium at a TV's size."""

import os
import tempfile
import time

import numpy as np
import pytest
import typer

from device.app.session import GameSession
from device.core.rulings import Verdict
from tests.device.app.family import remember_three
from tests.device.web.browser.chromium import CHROMIUM, MISSING, TV, open_chromium
from tests.device.web.table import Table

TARGET_MS = 100
# For each new headline: when the last state arrived, when the text changed, and when the frame with it was painted.
STOPWATCH = """
window.times = [];
let arrived, shown;
window.EventSource = class extends EventSource {
  constructor(address) {
    super(address);
    this.addEventListener("state", () => (arrived = Date.now()));
  }
};
new MutationObserver(() => {
  const headline = document.querySelector(".banner.win h2")?.textContent;
  if (!headline || headline === shown) return;
  shown = headline;
  const stamps = [arrived, Date.now()];
  requestAnimationFrame(() => setTimeout(() => times.push([...stamps, Date.now()])));
}).observe(document, { subtree: true, childList: true, characterData: true });
"""


def main(verdicts: int = typer.Option(30, min=1, max=30)):
    if CHROMIUM is None:
        raise SystemExit(f"This {MISSING}")
    ruled_ms, take = [], GameSession._take

    def stamped(session, lines):
        """Before the verdict is logged or spoken. The wall clock is the one that Chromium can read too."""
        ruled_ms.extend(time.time() * 1000 for line in lines if isinstance(line, Verdict))
        return take(session, lines)

    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch, open_chromium() as browser:
        patch.setenv("SLAPREF_HOME", home)
        patch.setattr(GameSession, "_take", stamped)
        remember_three()
        table, page = Table(patch).start(), browser.new_page(**TV)
        page.add_init_script(STOPWATCH)
        page.goto(table.link)
        table.begin()
        for number in range(verdicts):
            table.do(table.flip("red-3", "blue-3", f"gator-{1 + number % 2}"))
            time.sleep(1)  # The flip was played flat out, so the page is let catch up.
            table.now(table.claim, 1 + number % 3, "bananas")
            page.wait_for_function(f"() => times.length > {number}", polling=250)
            table.do(table.take(1, 2), table.wait(1))
        arrived, written, painted = np.array(page.evaluate("times")).T
        table.stop()

    print(f"{verdicts} verdicts, with a load average of {os.getloadavg()[0]:.1f}. The target is {TARGET_MS} ms.")
    for what, delays in (
        ("state event to text in the page", written - arrived),
        ("ruling to text in the page", written - ruled_ms),
        ("ruling to frame painted", painted - ruled_ms),
    ):
        print(f"{what}: median {np.median(delays):.0f} ms, worst {delays.max():.0f} ms")


if __name__ == "__main__":
    typer.run(main)
