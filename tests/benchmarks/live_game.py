"""One game of the `live` benchmark, in a process of its own so that its memory is that of `slapref play`."""

import json
import re
import signal
import subprocess
import sys
import time
from bisect import bisect_right
from contextlib import contextmanager
from pathlib import Path

from device.cli import terminal
from device.core.rulings import Outcome, Verdict
from device.core.time import MS, SECOND
from device.games.house_rules import HouseRules
from device.io.allocator import give_frames_back
from device.pipeline.sight import Sight
from device.records.export.json_lines import json_line
from device.records.log.replay import replay
from device.records.log.store import open_log
from device.records.recordings.recording import Recording
from device.settings.home import log_file
from device.web import server
from tests.live import play_live


def watch_slowly(times, cards):
    """The extra time is spent in Python, so it holds the interpreter's lock more than the real work does.

    Each card's date, and the time at which it had been read, are added to `cards`.
    """

    def see(*arguments, see=Sight.see):
        began_ns = time.thread_time_ns()
        report = see(*arguments)
        until_ns = began_ns + times * (time.thread_time_ns() - began_ns)
        while time.thread_time_ns() < until_ns:
            for _ in range(2000):
                pass
        cards.extend(
            (seen.since_ns, seen.at_ns, time.monotonic_ns()) for seen in report.sightings if seen.card and seen.moved
        )
        return report

    Sight.see = see


def with_browsers(count, serving=server.serving):
    """They are another process, as real ones are. Each takes the events and the camera's view."""

    @contextmanager
    def serving_them(site, listener):
        command = [sys.executable, "-m", "tests.benchmarks.browsers"]
        with (
            serving(site, listener),
            subprocess.Popen([*command, site.link, str(count)], stdout=sys.stderr) as browsers,
        ):
            yield
            browsers.send_signal(signal.SIGINT)

    return serving_them


def wins(evidence, cards, origin_ns):
    """For each, the milliseconds from the press that completed it to each thing that followed."""
    for verdict, lit_ns, queued_ns in evidence.announced:
        if isinstance(verdict, Verdict) and verdict.outcome in (Outcome.WIN, Outcome.TIE) and verdict.slaps:
            pressed_ns = origin_ns + max(max(slap.at_ns, slap.callout_ns or 0) for slap in verdict.slaps)
            slap_ns = verdict.slaps[0].at_ns
            read_ns = (
                read_ns
                for since_ns, at_ns, read_ns in cards
                if since_ns <= slap_ns and at_ns <= verdict.at_ns and read_ns < queued_ns
            )
            times_ns = {
                "allowed": origin_ns + verdict.at_ns,
                "read": max(read_ns, default=0),
                "lamp": lit_ns,
                "voice": evidence.blocks_ns[bisect_right(evidence.blocks_ns, queued_ns)],
            }
            yield {name: (at_ns - pressed_ns) / MS for name, at_ns in times_ns.items()}


def main(folder, deck, cards, slower, default_rules, browsers):
    give_frames_back()  # `play` does too, but by then the stand-in sound card's thread has begun.
    terminal.out.quiet, read, recording = True, [], Recording(Path(folder), cards)
    if browsers:
        server.serving = with_browsers(browsers)
    watch_slowly(slower, read)
    evidence = play_live(recording, deck, HouseRules() if default_rules else recording.setup.rules)
    peak_kb = int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1])
    rulings = [ruling for ruling, *_ in evidence.announced]
    end_ns = evidence.start_ns - evidence.origin_ns + (recording.video.length - 1) / recording.video.fps * SECOND
    with open_log(log_file()) as log:
        replays = replay(log.game(1).setup, log.lines(1)).first_difference is None
    return {
        "wins": list(wins(evidence, read, evidence.origin_ns)),
        "rulings": [json_line(ruling) for ruling in rulings if ruling.at_ns <= end_ns],
        "replays": replays,
        "peak_mb": peak_kb / 1024,
    }


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
