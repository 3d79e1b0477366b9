"""What has been reported but not yet ruled on, and a disciplined way to look ahead in it."""

from dataclasses import dataclass, field

from device.core.events import Button, Correction, Event, Hidden, InputLost, Kind, NameCard, Press, Shown, Stray, Taken
from device.core.rulings import Ruling
from device.games.go_bananas.cards import KINDS
from device.games.go_bananas.timing import GRACE_NS, SLOWEST_FLIP_NS


class NotYet(Exception):  # noqa: N818
    """The answer depends on what happens up to `until_ns`. Raised only before anything has been changed."""

    def __init__(self, until_ns: int) -> None:
        self.until_ns = until_ns


@dataclass(eq=False)
class Visit:
    """A spot's time out of sight, and what it showed afterwards."""

    spot: int
    hidden_ns: int
    outcome: Shown | Taken | None = None
    at_ns: int = 0  # When the outcome counts from, with the camera's doubt given to the players.
    tuck: bool = False  # A penalty card was expected here.
    opens: bool = False  # Hindsight has shown that this was the first card of a flip.
    on_lifted: bool = False  # The pile had been picked up without being won.

    @property
    def shown(self) -> Shown | None:
        return self.outcome if isinstance(self.outcome, Shown) else None

    @property
    def moved(self) -> bool:
        return isinstance(self.outcome, Shown) and self.outcome.moved

    @property
    def is_long(self) -> bool:
        return self.at_ns - self.hidden_ns > SLOWEST_FLIP_NS


Step = Visit | Press | Correction


@dataclass
class Timeline:
    now_ns: int = 0
    visits: list[Visit] = field(default_factory=list)
    said: list[Ruling] = field(default_factory=list)
    stray: Stray | None = None  # The latest.
    _steps: list[Press | Correction] = field(default_factory=list)
    _callouts: dict[int, list[Press]] = field(default_factory=dict)
    _slapped_ns: dict[int, int] = field(default_factory=dict)  # Each seat's last slap that was dealt with.
    _lost: list[InputLost] = field(default_factory=list)

    def admit(self, event: Event) -> None:
        if isinstance(event, InputLost):
            self._lost.append(event)
        elif isinstance(event, Stray):
            self.stray = event
        elif isinstance(event, Hidden | Shown | Taken):
            self._admit_sighting(event)
        elif isinstance(event, Press) and event.button is not Button.SLAP:
            self._callouts.setdefault(event.seat, []).append(event)
        elif isinstance(event, Press | Correction):
            self._steps.append(event)

    def _admit_sighting(self, event: Hidden | Shown | Taken) -> None:
        visit = next((visit for visit in self.visits if visit.spot == event.spot and visit.outcome is None), None)
        if visit is None:
            visit = Visit(event.spot, event.at_ns if isinstance(event, Hidden) else event.since_ns - GRACE_NS)
            self.visits.append(visit)
        if not isinstance(event, Hidden):
            before = [other.at_ns for other in self.visits if other.spot == event.spot and other.outcome]
            visit.outcome, visit.at_ns = event, max(visit.hidden_ns, event.since_ns - GRACE_NS, *before)

    def next_step(self) -> Step | None:
        """The earliest. A card goes before a slap of the same instant."""
        steps: list[Step] = [visit for visit in self.visits if visit.outcome]
        return min(steps + self._steps[:1], key=lambda step: step.at_ns, default=None)

    def finish(self, step: Step) -> None:
        if isinstance(step, Visit):
            self.visits.remove(step)
        else:
            self._steps.remove(step)
        if isinstance(step, Press):
            self._slapped_ns[step.seat] = step.at_ns

    def wait(self, until_ns: int) -> None:
        if self.now_ns < until_ns:
            raise NotYet(until_ns)

    def hands(self, by_ns: int) -> list[Visit]:
        """The visits begun by then and not yet ruled on."""
        return [visit for visit in self.visits if visit.hidden_ns <= by_ns]

    def is_hidden(self, spot: int) -> bool:
        return any(visit.spot == spot and visit.outcome is None for visit in self.visits)

    def obscured(self, at_ns: int) -> set[int]:
        """The spots that had by then been hidden for longer than a flip takes."""
        return {visit.spot for visit in self.hands(at_ns - SLOWEST_FLIP_NS)}

    def read_later(self, spot: int) -> Kind | None:
        """What the unread card on this spot turns out to be, if the camera or the table says so before it moves."""
        steps: list[Step] = [visit for visit in self.visits if visit.spot == spot and visit.outcome]
        for step in sorted(steps + self._steps, key=lambda step: step.at_ns):
            if isinstance(step, NameCard) and step.spot == spot and step.kind in KINDS:
                return step.kind
            if isinstance(step, Visit) and (step.shown is None or step.moved):
                return None
            if isinstance(step, Visit) and step.shown and step.shown.kind:
                return step.shown.kind
        return None

    def callout(self, slap: Press, window_ns: int, round_began_ns: int) -> Press | None:
        """The last one pressed before the slap, or else the first after it."""
        from_ns = slap.at_ns - window_ns
        if slap.seat in self._slapped_ns:  # One that went with a slap in an earlier round is spent.
            from_ns = max(from_ns, min(round_began_ns, self._slapped_ns[slap.seat] + window_ns + 1))
        pressed = self._callouts.get(slap.seat, [])
        pressed[:] = [press for press in pressed if press.at_ns >= from_ns]
        if before := [press for press in pressed if press.at_ns <= slap.at_ns]:
            return before[-1]
        if pressed and pressed[0].at_ns <= slap.at_ns + window_ns:
            return pressed[0]
        self.wait(slap.at_ns + window_ns)
        return None

    def called_by_another(self, seat: int, button: Button, at_ns: int, within_ns: int) -> bool:
        presses = (press for other, its in self._callouts.items() if other != seat for press in its)
        return any(press.button is button and abs(press.at_ns - at_ns) <= within_ns for press in presses)

    def slappers(self, since_ns: int) -> set[int]:
        waiting = {step.seat for step in self._steps if isinstance(step, Press)}
        return waiting | {seat for seat, at_ns in self._slapped_ns.items() if at_ns >= since_ns}

    def lost_between(self, from_ns: int, to_ns: int) -> bool:
        return any(lost.at_ns <= to_ns and from_ns < lost.until_ns for lost in self._lost)

    def say(self, ruling: Ruling) -> None:
        self.said.append(ruling)
