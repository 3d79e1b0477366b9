"""Whether a win can be given before the camera has caught up with it.

It can if every card is down and read, they bear the claim out, and it is too soon for anybody to have laid another.
Then the frames that are still to be watched would change nothing. This decides no verdict, and changes nothing.
"""

from collections.abc import Sequence
from copy import copy

from device.core.events import Press
from device.core.rulings import Slap
from device.referee.deciding import AT_ONCE
from device.referee.game_so_far import GameSoFar, NotYet
from device.referee.presses import Presses
from device.referee.races import Races
from device.tracking.story import Story
from device.tracking.ways import KnownTable


class Foresight:
    def __init__(self, game: GameSoFar, races: Races, presses: Presses) -> None:
        self._game, self._races, self._presses = game, races, presses

    def win_ns(self, coming: Sequence[Press], seen_ns: int) -> int | None:
        """When the next race will be won, given the presses that have come since the camera was last heard from."""
        slaps, presses = copy(self._races.slaps), copy(self._presses)
        for press in coming:
            if presses.is_slap(press):
                slaps.enter(press, may_answer=False)
            else:
                slaps.note_callout(press)
        if not slaps.entries:
            return None
        try:
            claim, won_ns = self._races.first_claim(slaps)
        except NotYet:
            return None
        if won_ns <= seen_ns:  # It has been weighed already, and is waiting for the camera.
            return None
        last_slap_ns = max(entry.slap.at_ns for entry in slaps.entries if entry.slap.at_ns <= won_ns)
        doubt = 0.0
        for chance, story in self._game.stories:
            holds = self._bears_out(story, claim)
            doubt += chance * (self._game.tracker.playing.unreported(story, seen_ns, last_slap_ns) if holds else 1)
            if doubt > 1 - AT_ONCE:
                return None
        return won_ns

    def _bears_out(self, story: Story, claim: Slap) -> bool:
        if story.closing or story.round.last_card_ns > claim.at_ns:
            return False
        if any(pile.lifted or (pile.cards and pile.cards[-1].kind is None) for pile in story.piles.values()):
            return False
        rulebook, table = self._game.rulebook, KnownTable(story, claim.at_ns, self._game.verdicts)
        any_will_do = not self._races.slaps.needs_callout(claim.seat)
        right = any(any_will_do or match.callout is claim.callout for match in rulebook.matches(table))
        return right and rulebook.may_claim(table, claim.seat)
