"""How long the rules hold a win back, in fair games under the usual rules, as table events.

A wait runs from the press that completes the winning claim to the verdict, on the game's own clock. The simulated
camera takes 66 to 264 ms to name a card, and up to a second for one card in twenty.
"""

import time
from collections import Counter
from statistics import quantiles

import typer

from device.core.events import Shown
from device.core.rulings import Outcome, Verdict
from device.core.time import MS
from device.referee.referee import referee_for
from device.sim.players import play, usual_setup
from tests.sim.shortcut import events_of

LONG_MS = 250


def main(games: int = 500, first_seed: int = 0):
    waits_ms, work_ms, behind = [], [], Counter()
    for seed in range(first_seed, first_seed + games):
        script = play(usual_setup(2 + seed % 5), seed)
        referee, events = referee_for(script.setup), events_of(script, seed)
        for event in events:
            referee.hear(event)
        verdicts = []
        for now_ns in [*(event.at_ns for event in events), script.end_ns]:
            began_ns = time.process_time_ns()
            new = [line for line in referee.advance(now_ns) if isinstance(line, Verdict)]
            work_ms += [(time.process_time_ns() - began_ns) / MS] * bool(new)
            verdicts += new
        for last, verdict in zip([None, *verdicts], verdicts, strict=False):
            if verdict.outcome is Outcome.WIN:
                slap = verdict.slaps[0]
                claimed_ns = max(slap.at_ns, slap.callout_ns)
                if last and last.at_ns > claimed_ns:
                    behind["an earlier claim"] += 1
                elif any(unread(event, slap.at_ns, claimed_ns) for event in events):
                    behind["a card that had landed unread"] += 1
                else:
                    waits_ms.append((verdict.at_ns - claimed_ns) / MS)
                    continue
                behind[f"of those, over {LONG_MS} ms"] += verdict.at_ns - claimed_ns > LONG_MS * MS
    print(f"{len(waits_ms)} wins: 99% within {quantiles(waits_ms, n=100)[-1]:.0f} ms, at worst {max(waits_ms):.0f}")
    print(f"Left out, since the rules may require a wait for: {dict(behind)}")
    shares = quantiles(work_ms, n=100)
    print(f"Processor ms for a verdict: median {shares[49]:.1f}, 99% {shares[-1]:.1f}, worst {max(work_ms):.1f}")


def unread(event, slap_ns, claimed_ns):
    return isinstance(event, Shown) and event.since_ns <= slap_ns and event.at_ns > claimed_ns


if __name__ == "__main__":
    typer.run(main)
