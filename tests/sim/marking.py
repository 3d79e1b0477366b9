"""Marks the referee's verdicts against the witness's truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from device.core.rulings import Outcome, Verdict
from device.core.time import MS
from device.games.setup import Setup
from device.sim.script import Push
from tests.sim.witness import Truth, Witness


class Grade(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    VOID = "void"


@dataclass(frozen=True)
class Mark:
    at_ns: int  # Of the slap.
    grade: Grade
    why: str
    innocents: int = 0  # Players told to pay a card that they did not owe.


def mark(setup: Setup, witness: Witness, verdicts: Sequence[Verdict]) -> Iterator[Mark]:
    """One mark for each verdict as first announced, and a wrong one for each claim that was owed one and got none.

    Head starts are not allowed for.
    """
    tie_ns = setup.rules.tie_window_ms * MS
    truths = {slap: witness.truth(slap) for slap in witness.slaps}
    closed: set[int] = set()
    spent: set[tuple[int, int]] = set()  # By round and seat.
    doubted: set[tuple[int, int]] = set()  # Spent by a slap between two rounds, if it fell in that one.
    ruled = {(slap.seat, slap.at_ns): verdict for verdict in verdicts for slap in verdict.slaps}

    def owed(slap: Push) -> bool:
        (number, *others), outcomes = truths[slap].rounds, truths[slap].outcomes
        return bool(outcomes) and not others and number not in closed and (number, slap.seat) not in spent | doubted

    for slap, truth in truths.items():
        verdict = ruled.pop((slap.seat, slap.at_ns), None)
        if verdict is None:
            if owed(slap):
                yield Mark(slap.at_ns, Grade.WRONG, f"no verdict for {_either(truth)}")
        elif verdict.slaps[0].at_ns == slap.at_ns and verdict.seats[0] == slap.seat:
            level = [
                other
                for other, its in truths.items()
                if other.seat != slap.seat and 0 <= other.at_ns - slap.at_ns <= tie_ns and its.call == truth.call
            ]
            free = all(number in closed or (number, slap.seat) in spent for number in truth.rounds)
            sharing = [other.seat for other in level if "win" in truths[other].outcomes]
            must_share = any(owed(other) and truths[other].outcomes == {"win"} for other in level)
            yield _grade(verdict, truth, free, sharing, must_share)
            if verdict.outcome in (Outcome.WIN, Outcome.TIE, Outcome.VOID):
                numbers = {truth.pairs[pair] for pair in truth.pairs if pair == verdict.spots} or truth.rounds
                closed.update(numbers if len(numbers) == 1 else ())
                doubted.update((number, seat) for number in numbers for seat in setup.seats)
        (spent if len(truth.rounds) == 1 else doubted).update((number, slap.seat) for number in truth.rounds)
    for verdict in ruled.values():
        yield Mark(verdict.at_ns, Grade.WRONG, f"{verdict.outcome} for no slap", len(verdict.payers))


def _grade(verdict: Verdict, truth: Truth, free: bool, sharing: list[int], must_share: bool) -> Mark:
    at_ns, said = verdict.slaps[0].at_ns, "win" if verdict.outcome is Outcome.TIE else verdict.outcome.value
    if verdict.outcome is Outcome.VOID:
        return Mark(at_ns, Grade.VOID, verdict.reason.value)
    if verdict.outcome is Outcome.PLAY_ON:
        fault = "play-on for win"
        if free or truth.outcomes != {"win"}:
            return Mark(at_ns, Grade.RIGHT, said)
    elif free:
        fault = f"{said} for a slap that was no claim"
    elif said not in truth.outcomes:
        fault = f"{said} for {_either(truth)}"
    elif said == "win" and verdict.spots and verdict.spots not in truth.pairs:
        fault = "win of piles that are no pair"
    elif said == "win" and (verdict.seats[1] not in sharing if verdict.seats[1:] else must_share):
        fault = "win shared wrongly"
    else:
        return Mark(at_ns, Grade.RIGHT, "unnamed" if said == "win" and not verdict.spots else said)
    return Mark(at_ns, Grade.WRONG, fault, len(verdict.payers))


def _either(truth: Truth) -> str:
    return " or ".join(sorted(truth.outcomes)) or "a player who is out"
