"""The verdicts of a game, which of them stand, and which one a correction means."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from device.core.events import GiveTo, Redo, Undo
from device.core.rulings import First, Refusal, Verdict


@dataclass(eq=False)
class Given:
    verdict: Verdict | First
    undone: bool = False


G = TypeVar("G", bound=Given)


class Register(Generic[G]):
    def __init__(self, next_number: int = 1) -> None:
        self.next_number = next_number
        self.given: list[G] = []  # In order.
        self._undone: list[G] = []  # The latest last.

    def add(self, given: G) -> None:
        self.given.append(given)
        self.next_number += 1

    def meant_by(self, correction: Undo | Redo | GiveTo) -> G | None:
        """The latest that it could apply to, unless it names one."""
        for given in reversed(self._undone if isinstance(correction, Redo) else self.given):
            if correction.verdict in (None, given.verdict.number) and not (
                isinstance(correction, Undo) and given.undone
            ):
                return given
        return None

    def refusal(self, correction: Undo | Redo | GiveTo, seats: range) -> Refusal | None:
        if isinstance(correction, GiveTo) and correction.seat not in seats:
            return Refusal.NO_SUCH_PLACE
        if self.meant_by(correction) is None:
            return Refusal.NOT_UNDONE if isinstance(correction, Redo) else Refusal.NO_SUCH_VERDICT
        return None

    def set_undone(self, given: G, undone: bool) -> None:
        given.undone = undone
        self._undone = [*(other for other in self._undone if other is not given), *[given] * undone]
