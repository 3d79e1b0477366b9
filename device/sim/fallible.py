"""Rough play as table events, with no pictures: a camera that misses things and is sometimes unsure."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from device.core.events import Event, Hidden, InputLost, Press, Shown, Stray, Taken
from device.core.setup import Setup
from device.core.time import MS
from device.decks.deck_store import BACK
from device.pipeline.pipeline import BLIND_NS
from device.sim.agenda import Agenda, Plan
from device.sim.mishaps import Luck, Mishap
from device.sim.script import COVERS_NS, Deed, Errand, Lie, Light, Nudge, Push, Reach

FRAME_NS = 33 * MS
DARK = 0.1


@dataclass
class _View:
    top: str | None = None
    covers: int = 0
    visits: int = 0  # A reading that is still to come is dropped if another visit begins.
    stirred: bool = False  # Since the last report.
    hard: bool = False  # To read.
    hidden: bool = False  # As last reported.
    bare: bool = True


class FallibleCamera:
    def __init__(self, setup: Setup, rng: Random, agenda: Agenda, luck: Luck, report: Callable[[Event], None]) -> None:
        self._rng, self._agenda, self._luck, self._report = rng, agenda, luck, report
        self._views = {spot: _View() for spot in setup.spots}
        self._knows_the_back, self._lit = rng.random() < 0.5, True

    def see(self, deed: Deed) -> None:
        if isinstance(deed, Push):
            self._report(Press(deed.at_ns, deed.seat, deed.button))
        elif isinstance(deed, Light):
            self._agenda.start(self._relight(deed), deed.at_ns)
        elif isinstance(deed, Nudge):
            self._agenda.start(self._shake(deed), deed.at_ns)
        elif deed.lie is Lie.BETWEEN:
            self._agenda.start(self._stray(deed), deed.clear_ns)
        else:
            at_ns = deed.touch_ns - COVERS_NS + self._rng.randrange(FRAME_NS)
            self._agenda.start(self._visit(deed), at_ns)
            if deed.errand in (Errand.TAKE, Errand.REST) and self._rng.random() < 0.4:  # The arm crosses another pile.
                spot = self._rng.choice(list(self._views))
                self._agenda.start(self._cross(deed, spot), at_ns)

    def _strikes(self, mishap: Mishap) -> bool:
        return self._luck.strikes(mishap, self._agenda.now_ns)

    def _visit(self, reach: Reach) -> Plan:
        view, unseen = self._views[reach.spot], reach.errand is not Errand.REST and self._strikes(Mishap.VISIT_MISSED)
        brief = reach.errand is not Errand.REST
        self._cover(reach.spot, noticed=not (unseen or (brief and self._strikes(Mishap.HAND_MISSED))))
        yield reach.touch_ns
        view.top = reach.top_after(view.top)
        if brief:
            view.stirred |= reach.errand is not Errand.TUCK or self._rng.random() < 0.7
            view.hard = reach.errand is Errand.SPILL or (reach.lie is Lie.HALF_OFF and self._rng.random() < 0.3)
        yield from self._until_clear(reach)
        if unseen and not view.hidden:
            view.covers -= 1
        else:
            yield from self._uncover(reach.spot)

    def _cross(self, reach: Reach, spot: int) -> Plan:
        self._cover(spot)
        yield from self._until_clear(reach)
        yield from self._uncover(spot)

    def _until_clear(self, reach: Reach) -> Plan:
        while self._agenda.now_ns < reach.clear_ns:
            yield min(reach.clear_ns + self._rng.randrange(FRAME_NS), self._agenda.now_ns + 500 * MS)

    def _stray(self, reach: Reach) -> Plan:
        since_ns = self._agenda.now_ns
        yield since_ns + self._rng.randint(8, 14) * FRAME_NS
        if not self._strikes(Mishap.READING_MISSED):
            # A stray gets one reading, so a doubt that would soon have passed is for good.
            unsure = self._strikes(Mishap.UNSURE_AT_FIRST) or self._strikes(Mishap.UNSURE_FOR_GOOD)
            self._report(Stray(self._agenda.now_ns + 1, since_ns, None if unsure or reach.card == BACK else reach.card))

    def _relight(self, light: Light) -> Plan:
        """A change of light makes some piles look disturbed, and the dark hides them all."""
        was_lit, self._lit = self._lit, light.level > DARK
        spots = [spot for spot in self._views if not (was_lit and self._lit) or self._rng.random() < 0.3]
        for spot in spots if was_lit else ():
            self._cover(spot)
        yield light.at_ns + light.fade_ns + FRAME_NS
        for spot in spots if self._lit else ():
            self._agenda.start(self._uncover(spot))

    def _shake(self, nudge: Nudge) -> Plan:
        """No frame is read until the view has settled, and then each spot is read afresh."""
        for spot in self._views:
            self._cover(spot, noticed=False)
        yield nudge.at_ns + nudge.shake_ns + 6 * FRAME_NS
        if self._agenda.now_ns - nudge.at_ns > BLIND_NS:
            self._report(InputLost(self._agenda.now_ns + 1, self._agenda.now_ns + 2))
        for spot, view in self._views.items():
            view.stirred = False
            self._agenda.start(self._uncover(spot))

    def _cover(self, spot: int, noticed: bool = True) -> None:
        view = self._views[spot]
        view.covers, view.visits = view.covers + 1, view.visits + 1
        if noticed and not view.hidden:
            view.hidden = True
            self._report(Hidden(self._agenda.now_ns + 1, spot))

    def _uncover(self, spot: int) -> Plan:
        view, rng, since_ns = self._views[spot], self._rng, self._agenda.now_ns
        view.covers -= 1
        visits = view.visits
        yield since_ns + rng.randint(1, 3) * FRAME_NS
        if view.covers or view.visits != visits:
            return
        if view.stirred and self._strikes(Mishap.READING_MISSED):
            self._cover(spot)
            view.covers -= 1
            return
        for_good = view.stirred and self._strikes(Mishap.UNSURE_FOR_GOOD)
        if view.top and (for_good or view.hard or self._strikes(Mishap.UNSURE_AT_FIRST)):
            yield since_ns + 9 * FRAME_NS
            if view.visits == visits:
                self._show(spot, since_ns, None)
            yield since_ns + rng.randint(10, 40) * FRAME_NS
        if view.visits == visits and not (for_good and view.top):
            self._show(spot, since_ns, view.top if view.top != BACK or self._knows_the_back else None)
            view.hard = False

    def _show(self, spot: int, since_ns: int, face: str | None) -> None:
        view, at_ns = self._views[spot], self._agenda.now_ns + 1
        if view.top:
            self._report(Shown(at_ns, spot, since_ns, face, None if face == BACK else face, view.stirred))
        elif view.hidden or not view.bare:
            self._report(Taken(at_ns, spot, since_ns))
        view.bare, view.hidden, view.stirred = not view.top, False, False
