"""What a practice shows of each player: whether they manage two buttons, and how far behind the quickest they are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp
from statistics import NormalDist, median

from device.core.events import Button, Callout, Press
from device.core.time import MS
from device.games.setup import MAX_HEAD_START_MS
from device.records.club.head_starts import STEP_MS
from device.wording.prompts import Prompt

MUCH_SLOWER_MS = 400  # A few races cannot tell a smaller gap from luck.
WORTH_CHANGING_MS = 300
FEWEST_TRIES = 2
SPREAD = 0.2  # Of the logarithm of one player's times. It is assumed, since a few races cannot measure it.


@dataclass(frozen=True)
class Try:
    """One player's presses in one race. There is at least one."""

    called_ns: int
    callout: Callout | None
    window_ns: int
    presses: Sequence[Press]

    @property
    def slap_ns(self) -> int | None:
        return next((press.at_ns for press in self.presses if press.button is Button.SLAP), None)

    @property
    def callouts(self) -> list[Press]:
        return [press for press in self.presses if press.button is not Button.SLAP]

    @property
    def is_whole(self) -> bool:
        return self.slap_ns is not None and bool(self.callouts or not self.callout)

    @property
    def is_in_time(self) -> bool:
        """Whether the referee would have had every press that it needs."""
        if (slap_ns := self.slap_ns) is None or self.callout is None:
            return slap_ns is not None
        return any(abs(press.at_ns - slap_ns) <= self.window_ns for press in self.callouts)

    @property
    def mistake(self) -> Prompt | None:
        """The referee itself tells a player who did not slap."""
        if self.callout is None or self.slap_ns is None:
            return None
        if not self.is_in_time:
            return Prompt.LATE_CALLOUT if self.callouts else Prompt.NO_CALLOUT
        return Prompt.WRONG_CALLOUT if any(press.button.value != self.callout for press in self.callouts) else None

    def reaction_ms(self, needs_callout: bool) -> float:
        return (((needs_callout and self.slap_ns) or self.presses[0].at_ns) - self.called_ns) / MS


def cannot_manage_two(tries: Sequence[Try]) -> bool:
    muddled = sum(not attempt.is_in_time for attempt in tries)
    return muddled >= max(FEWEST_TRIES, len(tries) / 2)


def manages_two(tries: Sequence[Try]) -> bool:
    return len(tries) > FEWEST_TRIES and all(one.callout and one.is_in_time and not one.mistake for one in tries)


def head_starts_ms(reactions_ms: Mapping[int, Sequence[float]]) -> dict[int, int]:
    """By seat, for those who can be compared with another.

    Among four, a race is won by a slap from the quickest quarter of its player's, and there the gaps are smaller.
    """
    at_their_quickest = exp(SPREAD * NormalDist().inv_cdf(1 / len(reactions_ms)))
    paces = {seat: median(times) for seat, times in reactions_ms.items() if len(times) >= FEWEST_TRIES}
    gaps = {seat: pace - min(paces.values()) for seat, pace in paces.items() if len(paces) > 1}
    return {
        seat: min(MAX_HEAD_START_MS, STEP_MS * round(at_their_quickest * gap / STEP_MS)) if gap >= MUCH_SLOWER_MS else 0
        for seat, gap in gaps.items()
    }
