"""Slaps that are waiting for a verdict, the callouts that go with them, and what the others did meanwhile."""

from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from device.core.events import Button, Callout, Press
from device.core.race import RUNNER_UP_NS, Race
from device.core.rulings import Outcome, Slap
from device.core.time import MS, SECOND
from device.referee.game_so_far import RECENT, GameSoFar, NotYet
from device.tracking import odds
from device.tracking.claims import Call, Claim
from device.tracking.evidence import GRACE_NS

ONE_RACE_NS = 1200 * MS  # Players who see the same match claim it within this time of each other.
COMMITTED_NS = 250 * MS  # A hand this near its button comes down whatever happens on the table.
MASHING_NS = SECOND // 2
MOST_PRESSES = 400  # Of a seat's that are kept. Nobody makes so many in two of the longest callout windows.


@dataclass(eq=False)
class Entry:
    slap: Slap
    previous_ns: int | None  # The same seat's slap before this one.
    may_answer: bool  # A question was open.


class Slaps(Race[Entry]):
    def __init__(self, game: GameSoFar, callouts: Collection[Callout]) -> None:
        setup = game.setup
        head_starts_ns = {seat: setup.player(seat).head_start_ms * MS for seat in setup.seats}
        super().__init__(
            head_starts_ns, (setup.rules.tie_window_ms if game.rulebook.ties else setup.resolution_ms) * MS
        )
        self._game, self._setup, self._window_ns = game, setup, setup.rules.callout_window_ms * MS
        self._any_callout: Collection[Callout | None] = callouts or [None]
        self._callouts = {seat: deque[Press](maxlen=MOST_PRESSES) for seat in setup.seats}
        self._slaps = {seat: deque[Entry](maxlen=MOST_PRESSES) for seat in setup.seats}

    def __copy__(self) -> "Slaps":
        """For the same game. Presses can be tried on it, without changing this one."""
        other = object.__new__(Slaps)
        vars(other).update(vars(self), entries=self.entries.copy())
        other._callouts = {seat: own.copy() for seat, own in self._callouts.items()}
        other._slaps = {seat: own.copy() for seat, own in self._slaps.items()}
        return other

    def enter(self, press: Press, may_answer: bool) -> None:
        slap, own = (
            Slap(press.seat, press.at_ns, self.head_starts_ns[press.seat], None, None, None),
            self._slaps[press.seat],
        )
        own.append(Entry(slap, own[-1].slap.at_ns if own else None, may_answer))
        self.entries.append(own[-1])

    def note_callout(self, press: Press) -> None:
        if press.button is not Button.SLAP:
            self._callouts[press.seat].append(press)

    def needs_callout(self, seat: int) -> bool:
        return None not in self._any_callout and self._setup.player(seat).needs_callout

    def with_callout(self, entry: Entry) -> Slap:
        """The last one pressed before the slap, or else the first after it. Waits while one could still come."""
        slap, chosen = entry.slap, None
        if not self.needs_callout(slap.seat):
            return slap
        from_ns, this = slap.at_ns - self._window_ns, self._game.story.round
        if entry.previous_ns is not None:  # One that went with a slap in an earlier round is spent.
            began_ns = this.began_ns if this.began_ns <= slap.at_ns + GRACE_NS else this.previous_ns
            from_ns = max(from_ns, min(began_ns, entry.previous_ns + self._window_ns + 1))
        for press in reversed(self._callouts[slap.seat]):
            if press.at_ns < from_ns:
                break
            if press.at_ns <= slap.at_ns + self._window_ns:
                chosen = press
            if press.at_ns <= slap.at_ns:
                break
        if chosen is None:
            self._game.wait(slap.at_ns + self._window_ns)
            return slap
        return replace(slap, callout=Callout(chosen.button), callout_ns=chosen.at_ns)

    def claim(self, entry: Entry, slap: Slap, out: Collection[int], limit_ns: int | None) -> Claim:
        game, call = self._game, self._as_evidence(entry)
        visits = (it for spot in self._setup.spots for it in game.tracker.evidence.since(spot, slap.at_ns + GRACE_NS))
        until_ns = min([game.now_ns, *(visit.at_ns + COMMITTED_NS for visit in visits if visit.moved)])
        race = [call]
        for seat, own in self._slaps.items():
            first = None
            for other in reversed(own) if seat != slap.seat else ():
                if other.slap.at_ns < slap.at_ns - ONE_RACE_NS:
                    break
                first = other if other.slap.at_ns <= until_ns else first
            race += [self._as_evidence(first)] if first else []
        silent = set(self._setup.seats) - {its.seat for its in race} - set(out)
        closing = game.closing.verdict.slaps[:1] if game.closing else ()
        return Claim(
            call=call,
            callouts=[slap.callout] * bool(slap.callout) if self.needs_callout(slap.seat) else self._any_callout,
            race=sorted(race, key=lambda its: its.at_ns),
            silent=len(silent),
            until_ns=until_ns,
            again=entry.previous_ns is not None and slap.at_ns - entry.previous_ns < ONE_RACE_NS,
            closed_ns=game.closing.anchor_ns if game.closing else None,
            close_behind=any(slap.counts_ns - first.counts_ns <= RUNNER_UP_NS for first in closing),
            copies=self._copying(slap.at_ns - 2 * ONE_RACE_NS),
            limit_ns=limit_ns,
        )

    def _copying(self, before_ns: int) -> float:
        """How often a slip has been followed by another player's slap, allowing for how little has been seen."""
        copied, chances, last_ns = odds.COPIES * odds.COPIES_WORTH, odds.COPIES_WORTH, None
        for verdict in (award.verdict for award in self._game.awards.given[-RECENT:] if not award.undone):
            if verdict.outcome is not Outcome.SLIP or (at_ns := verdict.slaps[0].at_ns) > before_ns:
                continue
            if last_ns is None or at_ns - last_ns > ONE_RACE_NS:
                others = [seat for seat in self._setup.seats if seat not in verdict.seats]
                others = [seat for seat in others if verdict.draw_cards[seat - 1]]
                copied += sum(self._slapped(seat, at_ns, at_ns + ONE_RACE_NS) for seat in others)
                chances, last_ns = chances + len(others), at_ns
        return copied / chances

    def _slapped(self, seat: int, from_ns: int, to_ns: int) -> bool:
        return any(from_ns <= entry.slap.at_ns <= to_ns for entry in self._slaps[seat])

    def _as_evidence(self, entry: Entry) -> Call:
        """Mashing every button says nothing of which match was seen."""
        slap = entry.slap
        with suppress(NotYet):
            slap = self.with_callout(entry)
        recent = list(self._callouts[slap.seat])[-20:]
        mashed = len({press.button for press in recent if abs(press.at_ns - slap.at_ns) < MASHING_NS}) > 2
        return Call(slap.seat, slap.at_ns, None if mashed else slap.callout)
