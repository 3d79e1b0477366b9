"""Buttons only, for any slap game: it sees no cards, and says who was first and by how much."""

from dataclasses import dataclass, replace

from device.core import events
from device.core.events import Correction, Event, Kind, Press
from device.core.inbox import Inbox
from device.core.race import RACE_NS, RUNNER_UP_NS, Race
from device.core.rulings import (
    Amended,
    Ending,
    First,
    Recounted,
    Refusal,
    Refused,
    Reopened,
    Result,
    Ruling,
    RunnerUp,
    Slap,
    Undone,
)
from device.core.time import MS
from device.games.setup import Setup
from device.referee.presses import Presses
from device.referee.register import Given, Register

MAX_TALLY = 9999


@dataclass(frozen=True)
class _Entry:
    slap: Slap


@dataclass(eq=False)
class _Race(Given):
    verdict: First


class FirstSlap:
    """Each race scores one for whoever was first, or for both in a tie. The table undoes those that were wrong."""

    out: frozenset[int] = frozenset()
    in_doubt: frozenset[int] = frozenset()
    question = waiting = None
    limit_ns = None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.result: Result | None = None
        self.paused = False
        self._head_starts_ns = {seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}
        self._race: Race[_Entry] = Race(self._head_starts_ns, setup.rules.tie_window_ms * MS)
        self._inbox = Inbox(setup.seats, setup.spots)
        self._presses = Presses(setup, has_callouts=False)
        self._slapped: set[int] = set()
        self._runs: dict[int, tuple[int, int]] = {}  # The first and last of each seat's slaps with no rest between.
        self._over_ns = -1
        self._first: First | None = None
        self._races = Register[_Race]()
        self._tally = dict.fromkeys(setup.seats, 0)

    @property
    def begun(self) -> bool:
        return bool(self._races.given)

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return tuple(self._tally.values())

    @property
    def piles(self) -> dict[int, int]:
        return {}

    @property
    def tops(self) -> dict[int, Kind | None]:
        return {}

    def hear(self, event: Event) -> None:
        if isinstance(event, Press | Correction):
            self._inbox.put(event)

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        lines: list[Event | Ruling] = []
        self._inbox.reported_ns = max(self._inbox.reported_ns, until_ns)
        while (now_ns := self._inbox.next_moment(self._wake_ns())) is not None:
            for event in self._inbox.take(now_ns):
                lines.append(event)
                if isinstance(event, Press):
                    self._enter(event)
                elif isinstance(event, Correction):
                    lines += self._correct(event)
            while (settled_ns := self._settled_ns()) is not None and settled_ns <= now_ns:
                lines += self._rule(now_ns)
            lines += [hint for hint in self._presses.take_hints(now_ns) if not (self.paused or self.result)]
        return lines

    def foreseen_win_ns(self, heard_ns: int) -> None:
        """It has no camera to wait for."""

    def check(self, correction: Correction) -> Refused | None:
        match correction:
            case events.Undo() | events.GiveTo() | events.Redo():
                if refusal := self._races.refusal(correction, self.setup.seats):
                    return Refused(correction.at_ns, refusal)
                race = self._races.meant_by(correction)
                theirs = race.verdict.seats if race and not race.undone else ()
                if isinstance(correction, events.GiveTo) and theirs == (correction.seat,):
                    return Refused(correction.at_ns, Refusal.ALREADY_THEIRS)
            case events.SetCounts():
                if correction.piles or not set(correction.draw_cards) <= set(self.setup.seats):
                    return Refused(correction.at_ns, Refusal.NO_SUCH_PLACE)
                if not all(0 <= tally <= MAX_TALLY for tally in correction.draw_cards.values()):
                    return Refused(correction.at_ns, Refusal.COUNT_OUT_OF_RANGE, MAX_TALLY)
            case events.NameCard():
                return Refused(correction.at_ns, Refusal.NO_SUCH_PLACE)
            case events.Answer():
                return Refused(correction.at_ns, Refusal.NO_QUESTION)
        return None

    def _wake_ns(self) -> int | None:
        return min((at_ns for at_ns in (self._settled_ns(), self._presses.hint_ns) if at_ns is not None), default=None)

    def _is_mashing(self, slap: Press) -> bool:
        """Or a button that is never left alone would be first in every race."""
        first_ns, last_ns = self._runs.get(slap.seat, (slap.at_ns, slap.at_ns))
        first_ns = first_ns if slap.at_ns - last_ns < RACE_NS else slap.at_ns
        self._runs[slap.seat] = first_ns, slap.at_ns
        return slap.at_ns - first_ns >= RACE_NS

    def _settled_ns(self) -> int | None:
        if not self._race.entries:
            return None
        yet_to_slap = [seat for seat in self.setup.seats if seat not in self._slapped]
        return self._race.decided_ns(self._race.leader(lambda _: 0), yet_to_slap)

    def _enter(self, press: Press) -> None:
        if not self._presses.is_slap(press) or self.paused or self.result or self._is_mashing(press):
            return
        if press.at_ns > self._over_ns and not self._race.entries:
            self._slapped, self._first = set(), None
            self._over_ns = press.at_ns + RACE_NS + max(self._head_starts_ns.values())
        if press.seat not in self._slapped:
            self._slapped.add(press.seat)
            slap = Slap(press.seat, press.at_ns, self._head_starts_ns[press.seat], None, None, None)
            self._race.entries.append(_Entry(slap))

    def _rule(self, now_ns: int) -> list[Ruling]:
        leader = self._race.leader(lambda _: 0)
        self._race.entries.remove(leader)
        if self._first is None:
            slaps = [leader.slap]
            for level in self._race.level_with(leader)[:1]:
                self._race.entries.remove(level)
                slaps.append(level.slap)
            overtaken = self._race.overtaken(leader.slap)
            race = _Race(First(now_ns, self._races.next_number, tuple(slaps), by_head_start=overtaken))
            self._races.add(race)
            self._first = self._score(race)
            return [self._first]
        behind_ns = leader.slap.counts_ns - self._first.slaps[0].counts_ns
        return [RunnerUp(now_ns, self._first.number, leader.slap, behind_ns)] if behind_ns <= RUNNER_UP_NS else []

    def _correct(self, correction: Correction) -> list[Ruling]:
        if refused := self.check(correction):
            return [refused]
        at_ns, said = correction.at_ns, list[Ruling]()
        match correction:
            case events.Pause() | events.Resume():
                self.paused = isinstance(correction, events.Pause)
            case events.End() if self.result is None:
                while self._race.entries:
                    said += self._rule(at_ns)
                said.append(self._declare(at_ns))
            case events.Undo() if race := self._races.meant_by(correction):
                self._take_back(race)
                said.append(Undone(at_ns, race.verdict.number, self.draw_cards))
            case events.GiveTo() | events.Redo() if race := self._races.meant_by(correction):
                self._take_back(race)
                if isinstance(correction, events.GiveTo):
                    race.verdict = replace(race.verdict, given_to=correction.seat, by_head_start=False)
                said.append(Amended(at_ns, self._score(race)))
            case events.SetCounts():
                self._tally |= correction.draw_cards
                said.append(Recounted(at_ns, self.draw_cards))
        if self.result and self.result.draw_cards != self.draw_cards:
            said += [Reopened(at_ns), self._declare(at_ns)]
        return said

    def _score(self, race: _Race) -> First:
        self._races.set_undone(race, False)
        for seat in race.verdict.seats:
            self._tally[seat] += 1
        return replace(race.verdict, draw_cards=self.draw_cards)

    def _take_back(self, race: _Race) -> None:
        for seat in () if race.undone else race.verdict.seats:
            self._tally[seat] = max(0, self._tally[seat] - 1)
        self._races.set_undone(race, True)

    def _declare(self, at_ns: int) -> Result:
        tally = self.draw_cards
        winners = tuple(seat for seat in self.setup.seats if tally[seat - 1] == max(tally) > 0)
        self.result = Result(at_ns, winners, tally, Ending.CALLED)
        return self.result
