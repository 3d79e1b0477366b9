"""A script as events, with no pictures or pins: thousands of games in the time of one rendered."""

from random import Random

from device.core.events import Event, Hidden, Kind, Press, Shown, Taken
from device.core.time import MS
from device.games.catalog import GAMES
from device.sim.script import COVERS_NS, Errand, Script

FRAME_NS = 33 * MS


def report_lag_ns(rng: Random) -> int:
    """From the first frame in which a card can be read to its being named. A thumb or a blur can make that slow."""
    return FRAME_NS * (rng.randint(2, 8) if rng.random() < 0.95 else rng.randint(8, 30))


def events_of(script: Script, seed: int) -> list[Event]:
    """What a faultless camera at 30 frames a second would report, and the presses."""
    rng, game = Random(seed), GAMES[script.setup.game]
    tops: dict[int, str] = {}
    events: list[Event] = [Press(push.at_ns, push.seat, push.button) for push in script.pushes]

    def kind(face: str) -> Kind | None:
        return game.kind_of(face, face)

    for n, reach in enumerate(script.reaches):
        laid = reach.errand is Errand.FLIP
        hidden_ns = reach.touch_ns - COVERS_NS + rng.randrange(FRAME_NS)
        since_ns = (reach.touch_ns if laid else reach.clear_ns) + rng.randrange(FRAME_NS)
        known_ns = since_ns + (report_lag_ns(rng) if laid else rng.randint(1, 3) * FRAME_NS)
        if following := next((it for it in script.reaches[n + 1 : n + 12] if it.spot == reach.spot), None):
            known_ns = min(known_ns, following.touch_ns - COVERS_NS - 1)
        events.append(Hidden(hidden_ns, reach.spot))
        if reach.errand is Errand.TAKE:
            del tops[reach.spot]
            events.append(Taken(known_ns, reach.spot, since_ns, reach.seat if rng.random() < 0.8 else None))
            if tops and rng.random() < 0.4:  # The arm lies across another pile on its way.
                spot, face = rng.choice(list(tops.items()))
                events += [Hidden(hidden_ns, spot), Shown(known_ns, spot, since_ns, face, kind(face), moved=False)]
            continue
        tops[reach.spot] = face = reach.top_after(tops.get(reach.spot))
        moved = reach.errand is not Errand.TUCK or rng.random() < 0.7
        events.append(Shown(known_ns, reach.spot, since_ns, face, kind(face), moved))
    return sorted(events, key=lambda event: event.at_ns)
