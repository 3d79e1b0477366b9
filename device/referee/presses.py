"""Which presses are slaps, and who pressed a callout and forgot to slap."""

from device.core.events import Button, Press
from device.core.rulings import Notice, Told
from device.core.time import MS, SECOND
from device.games.setup import Setup

LATE_CALLOUT_NS = 2 * SECOND  # A child may take this long to find the second button,
BOTH_AT_ONCE_NS = SECOND // 2  # but has none to look for in a game with no callouts.
HINT_AGAIN_NS = 10 * SECOND


class Presses:
    def __init__(self, setup: Setup, has_callouts: bool) -> None:
        self._setup, self._window_ns = setup, setup.rules.callout_window_ms * MS
        self._together_ns = max(LATE_CALLOUT_NS, self._window_ns) if has_callouts else BOTH_AT_ONCE_NS
        self._first_of_two: dict[int, Press] = {}
        self._hints_ns: dict[int, int] = {}  # When each seat is to be told to slap, unless it does.
        self._no_hint_until_ns = dict.fromkeys(setup.seats, 0)

    def __copy__(self) -> "Presses":
        other = object.__new__(Presses)
        vars(other).update(
            {name: dict(value) if isinstance(value, dict) else value for name, value in vars(self).items()}
        )
        return other

    def is_slap(self, press: Press) -> bool:
        """Each press must be given once, in order. A player who needs one button and presses two has slapped once."""
        seat, on_slap_button = press.seat, press.button is Button.SLAP
        if self._setup.player(seat).needs_callout:
            self._plan_hint(press)
            return on_slap_button
        first = self._first_of_two.pop(seat, None)
        if first and (first.button is Button.SLAP) != on_slap_button and press.at_ns - first.at_ns <= self._together_ns:
            return False
        self._first_of_two[seat] = press
        return True

    @property
    def hint_ns(self) -> int | None:
        return min(self._hints_ns.values(), default=None)

    def take_hints(self, now_ns: int) -> list[Told]:
        due = sorted(seat for seat, at_ns in self._hints_ns.items() if at_ns <= now_ns)
        for seat in due:
            del self._hints_ns[seat]
            self._no_hint_until_ns[seat] = now_ns + HINT_AGAIN_NS
        return [Told(now_ns, seat, Notice.SLAP_TOO) for seat in due]

    def _plan_hint(self, press: Press) -> None:
        seat, quiet_ns = press.seat, self._no_hint_until_ns
        if press.button is Button.SLAP:
            self._hints_ns.pop(seat, None)
            quiet_ns[seat] = max(quiet_ns[seat], press.at_ns + self._window_ns + LATE_CALLOUT_NS)
        elif press.at_ns >= quiet_ns[seat]:
            self._hints_ns.setdefault(seat, press.at_ns + self._window_ns + 1)
