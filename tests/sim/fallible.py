"""Rough play as table events, with no pictures: a camera that misses things and is sometimes unsure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from device.core.events import Event, Hidden, InputLost, Press, RoomFault, Shown, Stray, Taken
from device.core.time import MS
from device.games.setup import Setup
from device.sim.agenda import Agenda, Plan
from device.sim.script import COVERS_NS, Deed, Errand, Lie, Light, Nudge, Push, Reach
from tests.sim.mishaps import Luck, Mishap
from tests.sim.shortcut import FRAME_NS, report_lag_ns

BACK = "back"
DARK = 0.1
HARD_SHAKE_NS = 300 * MS  # A longer one blurs the picture past steadying.
LOOKS_BACK_NS = 1000 * MS
SEES_THE_ARM, MISTAKES_THE_ARM = 0.8, 0.01  # Of pick-ups.
BLURRED_AT_FIRST = 0.03  # Of cards: the camera dates it late, and says that a player may have read it sooner.
CANNOT_TELL = 0.05  # Whether a card is new.
LAYING = (Errand.FLIP, Errand.MEND, Errand.PUT_BACK)


@dataclass
class _View:
    top: str | None = None
    readable_ns: int = 0  # When a player could first read it.
    taker: int | None = None
    covers: int = 0
    visits: int = 0  # A reading that is still to come is dropped if another visit begins.
    stirred: bool = False  # Since the last report.
    laid: bool = False  # A card has been, since the last report.
    hard: bool = False  # To read.
    hidden: bool = False  # As last reported.
    bare: bool = True


class FallibleCamera:
    def __init__(
        self,
        setup: Setup,
        rng: Random,
        agenda: Agenda,
        luck: Luck,
        report: Callable[[Event], None],
        sees_the_arm: float = SEES_THE_ARM,
    ) -> None:
        self._sees_the_arm = sees_the_arm
        self._setup, self._rng, self._agenda, self._luck, self._report = setup, rng, agenda, luck, report
        self._views = {spot: _View() for spot in setup.spots}
        self._faces: list[str] = []  # That it has seen, and might take another for.
        self._follows_cards = Mishap.MISREAD in luck.rates  # As the real one does, so that it can give `laid`.
        self._knows_the_back, self._lit = rng.random() < 0.5, True

    def see(self, deed: Deed) -> None:
        if isinstance(deed, Push):
            self._report(Press(deed.at_ns, deed.seat, deed.button))
        elif isinstance(deed, Light):
            self._agenda.start(self._relight(deed), deed.at_ns)
        elif isinstance(deed, Nudge):
            if deed.shake_ns > HARD_SHAKE_NS:
                until_ns = deed.at_ns + deed.shake_ns
                self._agenda.start(self._blind(RoomFault.SHAKING, lambda: self._agenda.now_ns < until_ns), deed.at_ns)
        elif deed.lie is Lie.BETWEEN:
            self._agenda.start(self._stray(deed), deed.touch_ns)
        else:
            at_ns = deed.touch_ns - COVERS_NS + self._rng.randrange(FRAME_NS)
            self._agenda.start(self._visit(deed), at_ns)
            if deed.errand in (Errand.TAKE, Errand.REST) and self._rng.random() < 0.4:  # The arm crosses another pile.
                spot = self._rng.choice(list(self._views))
                self._agenda.start(self._cross(deed, spot), at_ns)

    def _strikes(self, mishap: Mishap) -> bool:
        return self._luck.strikes(mishap, self._agenda.now_ns)

    def _visit(self, reach: Reach) -> Plan:
        view, brief = self._views[reach.spot], reach.errand is not Errand.REST
        unseen = brief and self._strikes(Mishap.VISIT_MISSED)
        self._cover(reach.spot, noticed=not (unseen or (brief and self._strikes(Mishap.HAND_MISSED))))
        yield reach.touch_ns
        view.top = reach.top_after(view.top)
        if brief:
            if reach.errand in LAYING or not view.stirred:  # Otherwise the card under this hand is still unreported.
                view.readable_ns = reach.touch_ns if reach.errand in LAYING else reach.clear_ns
            view.taker, view.laid = reach.seat, view.laid or reach.errand in LAYING
            view.stirred |= reach.errand is not Errand.TUCK or self._rng.random() < 0.7
            view.hard = reach.errand is Errand.SPILL or (reach.lie is Lie.HALF_OFF and self._rng.random() < 0.3)
        if reach.errand in LAYING:  # The card is read while the hand still holds it.
            yield reach.touch_ns + self._rng.randrange(FRAME_NS)
            if self._strikes(Mishap.LONG_HAND):  # Or it may hide the card from the camera, though not from the players.
                yield reach.touch_ns + round(min(3000, 300 + self._rng.expovariate(1 / 500)) * MS)
        else:
            yield from self._until_clear(reach)
        if unseen and not view.hidden:
            view.covers -= 1
        else:
            yield from self._uncover(reach.spot, report_lag_ns(self._rng) if reach.errand in LAYING else 0)

    def _cross(self, reach: Reach, spot: int) -> Plan:
        self._cover(spot)
        yield from self._until_clear(reach)
        yield from self._uncover(spot)

    def _until_clear(self, reach: Reach) -> Plan:
        while self._agenda.now_ns < reach.clear_ns:
            yield min(reach.clear_ns + self._rng.randrange(FRAME_NS), self._agenda.now_ns + 500 * MS)

    def _stray(self, reach: Reach) -> Plan:
        since_ns = self._agenda.now_ns + self._rng.randrange(FRAME_NS)
        yield reach.clear_ns + self._rng.randint(8, 14) * FRAME_NS
        if not self._strikes(Mishap.READING_MISSED):
            # A stray gets one reading, so a doubt that would soon have passed is for good.
            unsure = self._strikes(Mishap.UNSURE_AT_FIRST) or self._strikes(Mishap.UNSURE_FOR_GOOD)
            self._report(Stray(self._agenda.now_ns + 1, since_ns, None if unsure or reach.card == BACK else reach.card))

    def _relight(self, light: Light) -> Plan:
        was_lit, self._lit = self._lit, light.level > DARK
        if was_lit and not self._lit:
            yield from self._blind(RoomFault.DARK, lambda: not self._lit)

    def _blind(self, fault: RoomFault, lasts: Callable[[], bool]) -> Plan:
        """Nothing is read while it lasts. Afterwards, only the piles that have changed are reported."""
        for spot in self._views:
            self._cover(spot, noticed=False)
        while lasts():
            now_ns = self._agenda.now_ns
            self._report(InputLost(now_ns + 1, now_ns + 3 * FRAME_NS, fault))
            yield now_ns + 3 * FRAME_NS
        for spot, view in self._views.items():
            if view.stirred or view.hidden:
                self._agenda.start(self._uncover(spot))
            else:
                view.covers -= 1

    def _cover(self, spot: int, noticed: bool = True) -> None:
        view = self._views[spot]
        view.covers, view.visits = view.covers + 1, view.visits + 1
        if noticed and not view.hidden:
            view.hidden = True
            self._report(Hidden(self._agenda.now_ns + 1, spot))

    def _uncover(self, spot: int, lag_ns: int = 0) -> Plan:
        view, rng, clear_ns = self._views[spot], self._rng, self._agenda.now_ns
        view.covers -= 1
        visits = view.visits
        yield clear_ns + (lag_ns or rng.randint(1, 3) * FRAME_NS)
        if view.covers or view.visits != visits:
            return
        if view.stirred and self._strikes(Mishap.READING_MISSED):
            self._cover(spot)
            view.covers -= 1
            return
        since_ns = clear_ns
        if lag_ns > 6 * FRAME_NS and rng.random() < BLURRED_AT_FIRST / 0.3:
            since_ns += rng.randint(2, 6) * FRAME_NS
        for_good = view.stirred and self._strikes(Mishap.UNSURE_FOR_GOOD)
        if view.top and (for_good or view.hard or self._strikes(Mishap.UNSURE_AT_FIRST)):
            yield clear_ns + 9 * FRAME_NS
            if view.visits == visits:
                self._show(spot, since_ns, None)
            yield clear_ns + rng.randint(10, 40) * FRAME_NS
        if view.visits == visits and not (for_good and view.top):
            self._show(spot, since_ns, view.top if view.top != BACK or self._knows_the_back else None)
            view.hard = False

    def _show(self, spot: int, since_ns: int, face: str | None) -> None:
        view, at_ns = self._views[spot], self._agenda.now_ns + 1
        if view.top:
            dated_late = view.stirred and since_ns > view.readable_ns + FRAME_NS
            perhaps_ns = max(view.readable_ns, since_ns - LOOKS_BACK_NS) if dated_late else None
            self._faces += [face] if face and face != BACK else []
            if face and view.laid and self._faces and self._strikes(Mishap.MISREAD):
                face = self._rng.choice(self._faces)
            shown = Shown(at_ns, spot, since_ns, face, None if face == BACK else face, view.stirred, perhaps_ns)
            if self._follows_cards:
                shown = replace(shown, laid=0.5 if self._rng.random() < CANNOT_TELL else 0.999 if view.laid else 0.001)
            self._report(shown)
        elif view.hidden or not view.bare:
            self._report(Taken(at_ns, spot, since_ns, self._arm(view)))
        view.bare, view.hidden, view.stirred, view.laid = not view.top, False, False, False

    def _arm(self, view: _View) -> int | None:
        luck = self._rng.random()
        if luck < min(MISTAKES_THE_ARM, self._sees_the_arm):
            return self._rng.choice(self._setup.seats)
        return view.taker if luck < self._sees_the_arm else None
