"""A script as events, with no pictures or pins: thousands of games in the time of one rendered."""

from random import Random

from device.core.events import Event, Hidden, Press, Shown, Taken
from device.core.time import MS
from device.sim.script import COVERS_NS, Errand, Script


def events_of(script: Script, seed: int) -> list[Event]:
    """What a faultless camera at 30 frames a second would report, and the presses."""
    rng = Random(seed)
    tops: dict[int, str | None] = {}
    events: list[Event] = [Press(push.at_ns, push.seat, push.button) for push in script.pushes]
    for reach in script.reaches:
        hidden_ns, since_ns = (at_ns + rng.randrange(33 * MS) for at_ns in (reach.touch_ns - COVERS_NS, reach.clear_ns))
        known_ns = since_ns + rng.randint(1, 3) * 33 * MS
        events.append(Hidden(hidden_ns, reach.spot))
        if reach.errand is Errand.TAKE:
            del tops[reach.spot]
            events.append(Taken(known_ns, reach.spot, since_ns))
            if tops and rng.random() < 0.4:  # The arm lies across another pile on its way.
                spot, card = rng.choice(list(tops.items()))
                events += [Hidden(hidden_ns, spot), Shown(known_ns, spot, since_ns, card, card, moved=False)]
            continue
        if reach.errand is Errand.FLIP:
            tops[reach.spot] = reach.card
        moved = reach.errand is not Errand.TUCK or rng.random() < 0.7
        events.append(Shown(known_ns, reach.spot, since_ns, tops[reach.spot], tops[reach.spot], moved))
    return sorted(events, key=lambda event: event.at_ns)
