"""Buttons only, for any slap game: it sees no cards, and says who was first and by how much."""

from collections import Counter
from dataclasses import dataclass, replace

from device.core import events
from device.core.events import Button, Correction, Event, Kind, Press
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
from device.games.game import Game, Wording
from device.games.setup import Setup

MAX_TALLY = 9999


@dataclass(frozen=True)
class _Entry:
    slap: Slap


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
        self._slapped: set[int] = set()
        self._over_ns = -1
        self._first: First | None = None
        self._races: dict[int, First] = {}  # By number.
        self._undone: list[int] = []
        self._adjustments: Counter[int] = Counter()  # By seat, from tallies that the table has set.

    @property
    def begun(self) -> bool:
        return bool(self._races)

    @property
    def draw_cards(self) -> tuple[int, ...]:
        won = Counter(seat for race in self._races.values() if race.number not in self._undone for seat in race.seats)
        return tuple(max(0, won[seat] + self._adjustments[seat]) for seat in self.setup.seats)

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
        while (now_ns := self._inbox.next_moment(self._settled_ns())) is not None:
            for event in self._inbox.take(now_ns):
                lines.append(event)
                if isinstance(event, Press):
                    self._enter(event)
                elif isinstance(event, Correction):
                    lines += self._correct(event)
            while (settled_ns := self._settled_ns()) is not None and settled_ns <= now_ns:
                lines += self._rule(now_ns)
        return lines

    def check(self, correction: Correction) -> Refused | None:
        match correction:
            case events.Undo() | events.GiveTo() | events.Redo() if self._race_meant(correction) is None:
                redo = isinstance(correction, events.Redo)
                return Refused(correction.at_ns, Refusal.NOT_UNDONE if redo else Refusal.NO_SUCH_VERDICT)
            case events.GiveTo(seat=seat) if seat not in self.setup.seats:
                return Refused(correction.at_ns, Refusal.NO_SUCH_PLACE)
            case events.GiveTo(seat=seat) if race := self._race_meant(correction):
                if race not in self._undone and self._races[race].seats == (seat,):
                    return Refused(correction.at_ns, Refusal.ALREADY_THEIRS)
            case events.SetDrawCards() | events.SetCounts():
                if correction.piles or not set(correction.draw_cards) <= set(self.setup.seats):
                    return Refused(correction.at_ns, Refusal.NO_SUCH_PLACE)
                if not all(0 <= tally <= MAX_TALLY for tally in correction.draw_cards.values()):
                    return Refused(correction.at_ns, Refusal.COUNT_OUT_OF_RANGE, MAX_TALLY)
            case events.SetPile() | events.NameCard():
                return Refused(correction.at_ns, Refusal.NO_SUCH_PLACE)
            case events.Answer():
                return Refused(correction.at_ns, Refusal.NO_QUESTION)
        return None

    def _settled_ns(self) -> int | None:
        if not self._race.entries:
            return None
        yet_to_slap = [seat for seat in self.setup.seats if seat not in self._slapped]
        return self._race.decided_ns(self._race.leader(lambda _: 0), yet_to_slap)

    def _enter(self, press: Press) -> None:
        if press.button is not Button.SLAP or self.paused or self.result:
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
            number = len(self._races) + 1
            self._races[number] = First(now_ns, number, tuple(slaps), by_head_start=self._race.overtaken(leader.slap))
            self._first = replace(self._races[number], draw_cards=self.draw_cards)
            return [self._first]
        behind_ns = leader.slap.counts_ns - self._first.slaps[0].counts_ns
        return [RunnerUp(now_ns, self._first.number, leader.slap, behind_ns)] if behind_ns <= RUNNER_UP_NS else []

    def _race_meant(self, correction: events.Undo | events.GiveTo | events.Redo) -> int | None:
        races = self._undone if isinstance(correction, events.Redo) else list(self._races)
        if isinstance(correction, events.Undo):
            races = [race for race in races if race not in self._undone]
        return next((race for race in reversed(races) if correction.verdict in (None, race)), None)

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
            case events.Undo() if race := self._race_meant(correction):
                self._undone.append(race)
                said.append(Undone(at_ns, race, self.draw_cards))
            case events.GiveTo() | events.Redo() if race := self._race_meant(correction):
                self._undone = [other for other in self._undone if other != race]
                if isinstance(correction, events.GiveTo):
                    self._races[race] = replace(self._races[race], given_to=correction.seat, by_head_start=False)
                said.append(Amended(at_ns, replace(self._races[race], draw_cards=self.draw_cards)))
            case events.SetDrawCards() | events.SetCounts():
                for seat, tally in correction.draw_cards.items():
                    self._adjustments[seat] = 0
                    self._adjustments[seat] = tally - self.draw_cards[seat - 1]
                said.append(Recounted(at_ns, self.draw_cards))
        if self.result and self.result.draw_cards != self.draw_cards:
            said += [Reopened(at_ns), self._declare(at_ns)]
        return said

    def _declare(self, at_ns: int) -> Result:
        tally = self.draw_cards
        winners = tuple(seat for seat in self.setup.seats if tally[seat - 1] == max(tally) > 0)
        self.result = Result(at_ns, winners, tally, Ending.CALLED)
        return self.result


FIRST_SLAP = Game(
    name="first-slap",
    rules_version=3,
    wording=Wording(
        title="Buttons only",
        how_to_play="Play any slap game. Slapref says who slapped first, and the table says whether they were right.",
        how_to_win="Whoever was first most often wins.",
        score="slaps",
    ),
    referee=FirstSlap,
    layout=lambda _: (),
    house_rules=("tie_window_ms",),
)
