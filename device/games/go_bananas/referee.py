"""The referee itself: takes events in order of their stamps, and does each thing as soon as it can be known."""

import heapq
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from device.core import events
from device.core.events import Correction, Event, Kind, Press
from device.core.ledger import Ledger, pile
from device.core.rulings import Asked, Ending, Recounted, Refusal, Refused, Result, Ruling
from device.games.go_bananas.cards import KINDS
from device.games.go_bananas.claims import seen_under_the_arm
from device.games.go_bananas.ending import Finish
from device.games.go_bananas.flips import Meaning, is_like_a_flip, meaning_of, unnoticed_opening
from device.games.go_bananas.table import Table
from device.games.go_bananas.timeline import NotYet, Step, Timeline, Visit
from device.games.go_bananas.timing import OVERDUE_NS, TOGETHER_NS
from device.games.go_bananas.verdicts import Verdicts
from device.games.go_bananas.waits import Waits
from device.games.setup import Setup

RULES_VERSION = 2  # Raise this whenever the same events could be ruled differently.

Timer = tuple[int, Callable[[int], None]]


class Referee:
    """`hear` events in any order, then `advance` to a time up to which every source has reported.

    The rulings, their order and their times depend on the stamps alone, and never on how these calls were spread.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._timeline = Timeline()
        self._table = Table(setup, self._timeline)
        self._verdicts = Verdicts(self._table)
        self._finish = Finish(self._table)
        self._waits = Waits(self._table)
        self._inbox: list[tuple[int, int, int, Event]] = []
        self._arrivals = count()
        self._reported_ns = -1
        self._wake_ns: int | None = None

    @property
    def ledger(self) -> Ledger:
        return self._table.ledger

    @property
    def begun(self) -> bool:
        return self._table.round.number > 0

    @property
    def draw_cards(self) -> tuple[int, ...]:
        return self.ledger.draw_cards

    @property
    def piles(self) -> dict[int, int]:
        return {spot: self.ledger[pile(spot)] for spot in self.setup.spots}

    @property
    def in_doubt(self) -> frozenset[int]:
        return frozenset(self._table.maybe_in | self._table.miscounted)

    @property
    def question(self) -> Asked | None:
        return None

    @property
    def result(self) -> Result | None:
        return self._finish.result

    @property
    def paused(self) -> bool:
        return self._finish.paused_ns is not None

    @property
    def out(self) -> frozenset[int]:
        return frozenset(self._table.out)

    @property
    def tops(self) -> dict[int, Kind | None]:
        """By spot, for those that are not bare."""
        return {spot: top.kind for spot, top in self._table.tops.items() if not top.bare}

    @property
    def limit_ns(self) -> int | None:
        """When time is up, once the first card has started the clock."""
        return self._finish.limit_ns

    def hear(self, event: Event) -> None:
        if event.at_ns <= self._reported_ns:
            raise ValueError(f"{event} came after its source had reported up to {self._reported_ns}")
        seat, spot = getattr(event, "seat", 1), getattr(event, "spot", 1)
        if seat not in self.setup.seats or spot not in self.setup.spots:
            raise ValueError(f"{event} names a seat or spot that this game does not have")
        # Arrival breaks a tie only within one source, whose own order is fixed.
        source = seat if isinstance(event, Press) else -1 if isinstance(event, events.TableEvent) else 0
        heapq.heappush(self._inbox, (event.at_ns, source, next(self._arrivals), event))

    def advance(self, until_ns: int) -> list[Event | Ruling]:
        """Everything that was taken in and everything that was ruled, in order: the log's next lines."""
        lines: list[Event | Ruling] = []
        self._reported_ns = max(self._reported_ns, until_ns)
        while (now_ns := self._next_moment()) is not None and now_ns <= self._reported_ns:
            self._timeline.now_ns = now_ns
            while self._inbox and self._inbox[0][0] == now_ns:
                lines.append(event := heapq.heappop(self._inbox)[-1])
                self._timeline.admit(event)
            self._wake_ns = self._work()
            lines += self._timeline.said
            self._timeline.said.clear()
        return lines

    def _next_moment(self) -> int | None:
        if not self._inbox:
            return self._wake_ns
        return self._inbox[0][0] if self._wake_ns is None else min(self._inbox[0][0], self._wake_ns)

    def _work(self) -> int | None:
        """Do all that can be done now, and say when to look again if no event comes first."""
        while True:
            step, timer = self._timeline.next_step(), self._next_timer()
            if step and (timer is None or step.at_ns <= timer[0]):
                try:
                    if self._take(step):
                        self._timeline.finish(step)
                except NotYet as wait:
                    return wait.until_ns
            elif timer and timer[0] <= self._timeline.now_ns:
                timer[1](timer[0])
            else:
                return timer[0] if timer else None

    def _next_timer(self) -> Timer | None:
        this, verdicts = self._table.round, self._verdicts
        timers: list[Timer] = []
        if (settled_ns := verdicts.settled_ns()) is not None:
            timers.append((settled_ns, verdicts.rule_on_leader))
        if self._finish.result is None and self._finish.paused_ns is None and this.number:
            if self._table.awaits_cards():
                timers.append((this.began_ns + OVERDUE_NS, self._table.give_up_waiting))
            elif not timers:
                if (due_ns := self._finish.due_ns()) is not None:
                    timers.append((due_ns, lambda _: self._finish.declare()))
                if (question_ns := self._finish.question_ns()) is not None:
                    timers.append((question_ns, lambda _: self._finish.ask()))
            if notice := self._waits.next(verdicts.closing):
                timers.append((notice[0], lambda _: self._waits.say(notice)))
        return min(timers, key=lambda timer: timer[0], default=None)

    def _take(self, step: Step) -> bool:
        """False if something earlier has turned up that must go first."""
        if isinstance(step, Visit):
            self._see(step)
        elif not isinstance(step, Press):
            self._verdicts.rule_on_all(step.at_ns)
            self._correct(step)
            self._waits.active_ns = step.at_ns
        elif self._finish.result is None and self._finish.paused_ns is None:
            if opening := unnoticed_opening(self._table, step.at_ns):
                opening.opens = True
                self._timeline.visits.insert(0, opening)
                return False
            if hidden := seen_under_the_arm(self._table, step):
                hidden.at_ns = step.at_ns
                return False
            self._verdicts.hear(step)
        return True

    def _see(self, visit: Visit) -> None:
        table, shown = self._table, visit.shown
        if shown is None:
            self._verdicts.rule_on_all(visit.at_ns)
            self._verdicts.picked_up(visit.spot, visit.at_ns, game_over=self.result is not None)
            self._finish.see_pickup(visit)
        elif self._finish.result:
            self._finish.see_afterwards(visit)
        else:
            meaning = meaning_of(table, visit)
            if meaning is Meaning.OPENS:
                self._verdicts.rule_on_all(visit.at_ns)
                if self._finish.forbids_round(visit):
                    self._finish.declare()
                    self._finish.see_afterwards(visit)
                    return
                self._finish.start_clock(visit.at_ns)
                self._verdicts.follow_the_piles(visit.at_ns)
                table.begin_round(visit)
                self._verdicts.carry_void(visit)
            table.see(visit, shown)
            self._follow(visit, meaning)

    def _follow(self, visit: Visit, meaning: Meaning) -> None:
        table, this, spot = self._table, self._table.round, visit.spot
        if meaning in (Meaning.OPENS, Meaning.JOINS, Meaning.PRESUMED):
            table.land(visit)
            this.carried.discard(spot)
            self._waits.active_ns = visit.at_ns
            if meaning is Meaning.PRESUMED:
                this.presumed.add(spot)
                this.doubtful.update([] if is_like_a_flip(table, visit, TOGETHER_NS) else [spot])
        elif meaning is Meaning.REPLACES:
            this.presumed.remove(spot)
            this.doubtful.discard(spot)
            this.date(spot, visit.at_ns)
        else:
            if meaning is Meaning.PERHAPS:
                this.perhaps.add(spot)
            table.note_stir(visit)

    def check(self, correction: Correction) -> Refused | None:
        at_ns, setup = correction.at_ns, self.setup
        match correction:
            case events.NameCard(spot=spot, kind=kind):
                if kind not in KINDS:
                    return Refused(at_ns, Refusal.NO_SUCH_KIND)
                if spot not in self.tops:
                    return Refused(at_ns, Refusal.BARE_SPOT, spot)
            case events.SetDrawCards() | events.SetPile() | events.SetCounts():
                counts = [*correction.draw_cards.values(), *correction.piles.values()]
                if not all(0 <= cards <= setup.cards for cards in counts):
                    return Refused(at_ns, Refusal.COUNT_OUT_OF_RANGE, setup.cards)
                if sum(counts) > setup.cards:
                    return Refused(at_ns, Refusal.TOO_MANY_CARDS, setup.cards)
            case events.Undo(verdict=number) | events.GiveTo(verdict=number):
                if (award := self._verdicts.standing(number)) is None:
                    return Refused(at_ns, Refusal.NO_SUCH_VERDICT)
                if isinstance(correction, events.GiveTo) and (rival := self._verdicts.won_by_another(award)):
                    return Refused(at_ns, Refusal.ROUND_ALREADY_WON, rival)
            case events.Redo():
                return Refused(at_ns, Refusal.NOT_UNDONE)
            case events.Answer():
                return Refused(at_ns, Refusal.NO_QUESTION)
        return None

    def _correct(self, correction: Correction) -> None:
        table, finish, at_ns = self._table, self._finish, correction.at_ns
        if refused := self.check(correction):
            return self._timeline.say(replace(refused, at_ns=self._timeline.now_ns))
        match correction:
            case events.Pause():
                finish.pause(at_ns)
            case events.Resume():
                finish.resume(at_ns)
            case events.End():
                if finish.result is None:
                    finish.declare(Ending.CALLED)
            case events.NameCard(spot=spot, kind=kind):
                table.tops[spot].kind = kind
            case events.SetDrawCards() | events.SetPile() | events.SetCounts():
                for spot, cards in correction.piles.items():
                    table.ledger.set(pile(spot), cards)
                for seat, cards in correction.draw_cards.items():
                    table.set_draw_cards(seat, cards)
                self._timeline.say(Recounted(self._timeline.now_ns, table.ledger.draw_cards))
                table.counts_changed(at_ns)
                finish.review(at_ns)
            case events.Undo(verdict=number) | events.GiveTo(verdict=number) if award := self._verdicts.standing(
                number
            ):
                if isinstance(correction, events.Undo):
                    self._verdicts.undo(award, at_ns)
                else:
                    self._verdicts.give(award, correction.seat, at_ns)
                finish.review(at_ns)
        return None
