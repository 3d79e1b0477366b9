"""The page in Chromium, as a small phone with a slow processor on poor Wi-Fi."""

from collections import Counter

from tests.benchmarks.features.timings import Job, processor_s, wait_until_idle
from tests.benchmarks.real_play import playing
from tests.device.web.browser.chromium import SMALL_PHONE, open_chromium

# Lighthouse's settings for a phone.
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
SLOWER = 4
COLD, WARM, SCREEN = Job(2), Job(1), Job(2.5, grows=True)
SCREENS = ("games", "games/500", "games/500/1", "standings", "players", "players/1", "event", "setup", "setup/deck")
# When the frame after each new screen was painted. The title is set once the screen is in the page.
STOPWATCH = """
window.painted = [];
new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.id === "screen")) return;
  requestAnimationFrame(() => setTimeout(() => painted.push(performance.now())));
}).observe(document, { subtree: true, childList: true });
"""


def time_page(timings, home):
    with playing(home, "--buttons-only") as (process, link), open_chromium() as browser:
        address = link.partition("/pair")[0]
        context = browser.new_context(**SMALL_PHONE)
        context.request.get(link)
        # Any change brings forward the check of the whole log, which would otherwise fall on one of the screens.
        context.request.post(f"{address}/api/v1/seasons", data={"name": "Spring", "since": "2024-03-01"})
        wait_until_idle(process)
        page, traffic = context.new_page(), Counter()
        page.add_init_script(STOPWATCH)
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        tools.on("Network.responseReceivedExtraInfo", lambda _: traffic.update(requests=1))
        tools.on("Network.loadingFinished", lambda done: traffic.update(bytes=done["encodedDataLength"]))

        def measure(feature, job, show):
            traffic.clear()
            used_s = processor_s(process)
            seconds = show() / 1000
            page.wait_for_function("() => [...document.images].every((image) => image.complete)", polling=200)
            sent = f"{traffic['requests']} requests, {traffic['bytes'] / 1000:,.0f} kB"
            timings.add(feature, job, seconds, f"{sent}, {processor_s(process) - used_s:.2f} s of the box's processor")

        def next_paint():
            return page.wait_for_function("() => painted.pop()", polling=200, timeout=60_000).json_value()

        def load():
            page.goto("about:blank")
            page.goto(address, wait_until="commit")
            return next_paint()

        def go_to(screen):
            began_ms = page.evaluate("(screen) => { location.hash = `#/${screen}`; return performance.now(); }", screen)
            return next_paint() - began_ms

        measure("the page's first paint, cold", COLD, load)
        measure("the page's first paint, warm", WARM, load)
        for screen in SCREENS:
            if timings.wants(feature := f"the page's #/{screen}"):
                measure(feature, SCREEN, lambda screen=screen: go_to(screen))
