"""Ruling on slaps in order: who was first, who tied, and who came behind."""

from collections.abc import Collection

from device.core.events import Callout
from device.core.race import RUNNER_UP_NS, Race
from device.core.rulings import Outcome, Reason, RunnerUp, Slap
from device.core.time import MS
from device.referee.deciding import Decider, Decision, largest
from device.referee.delays import decide_at_any_delay
from device.referee.ending import Finish
from device.referee.game_so_far import GameSoFar
from device.referee.notices import Notices
from device.referee.slaps import Entry, Slaps
from device.referee.verdicts import Verdicts, timed
from device.tracking.evidence import GRACE_NS
from device.tracking.story import Story


class Races:
    def __init__(
        self, game: GameSoFar, callouts: Collection[Callout], verdicts: Verdicts, finish: Finish, notices: Notices
    ) -> None:
        self._game, self._verdicts, self._finish, self._notices = game, verdicts, finish, notices
        self.slaps, self._decider = Slaps(game, callouts), Decider(game, len(callouts))
        self._has_callouts = bool(callouts)

    def rule_on_the_first(self) -> None:
        """Deal with at least one slap, or raise NotYet."""
        with self._decider.claims.remembering():
            self._rule_on_the_first()

    def _rule_on_the_first(self) -> None:
        game, slaps = self._game, self.slaps
        entry = min(slaps.entries, key=lambda its: its.slap.at_ns)
        # With no callouts, slaps on the same cards are all right or all wrong, so a mistake need wait for nobody.
        decision = None if self._has_callouts else self._decide(entry)
        race, decided_ns = self._race_of(entry, slaps), entry.slap.at_ns
        if decision is None or decision.matches or decision.outcome in (Outcome.WIN, Outcome.VOID):
            leader = race.leader(lambda seat: game.cards[seat])
            game.wait(decided_ns := race.decided_ns(leader, self._yet_to_slap(race)))
            if not game.rulebook.ties:
                leader = race.fairest(leader, lambda seat: game.cards[seat])
            entry, decision = leader, decision if decision and leader is entry else self._decide(leader)
        won = decision.outcome is Outcome.WIN
        if entry.may_answer and not won and not decision.slap.callout:
            slaps.entries.remove(entry)
            return self._finish.hear(entry.slap.seat, entry.slap.at_ns)
        level = self._tied_with(race, entry, decision, decided_ns) if won and game.rulebook.ties else {}
        for ruled in (entry, *level):
            slaps.entries.remove(ruled)
            race.entries.remove(ruled)
        if decision.outcome is None:
            return self._place(decision)
        self._notices.tell_the_round(surely=False)
        self._finish.drop_question()
        ahead = won and race.overtaken(entry.slap)
        by_head_start = ahead and any(it.slap.head_start_ns < entry.slap.head_start_ns for it in race.entries)
        close = won and any(
            race.too_close(other, [entry, *level][-1], game.setup.resolution_ms) for other in race.entries
        )
        return self._verdicts.announce([decision, *level.values()], decided_ns, by_head_start, close)

    def first_claim(self, slaps: Slaps) -> tuple[Slap, int]:
        """The one that leads the next race, and when the presses allow a verdict on it. May raise NotYet."""
        race = self._race_of(min(slaps.entries, key=lambda entry: entry.slap.at_ns), slaps)
        leader = race.leader(lambda seat: self._game.cards[seat])
        claims = [slaps.with_callout(entry) for entry in (leader, *race.level_with(leader))]
        callouts_ns = (claim.callout_ns or 0 for claim in claims)
        return claims[0], max(race.decided_ns(leader, self._yet_to_slap(race)), *callouts_ns)

    def _decide(self, entry: Entry) -> Decision:
        slap, finish = self.slaps.with_callout(entry), self._finish
        limit_ns = finish.limit_ns if finish.paused_ns is None else None
        claim = self.slaps.claim(entry, slap, self._notices.out, limit_ns)
        return decide_at_any_delay(self._decider, slap, claim, self._game.tracker.evidence.doubt_ns)

    def _race_of(self, earliest: Entry, slaps: Slaps) -> Race[Entry]:
        """A head start does not reach back to cards that have been covered."""
        this, race = self._game.story.round, Race[Entry](slaps.head_starts_ns, slaps.tie_window_ns)
        covered_ns = [at_ns for at_ns in (this.previous_ns, this.began_ns) if at_ns > earliest.slap.at_ns + GRACE_NS]
        race.entries = [one for one in slaps.entries if not covered_ns or one.slap.at_ns + GRACE_NS < covered_ns[0]]
        return race

    def _yet_to_slap(self, race: Race[Entry]) -> list[int]:
        game, slapped = self._game, {entry.slap.seat for entry in race.entries}
        table, placed = game.table, game.closed_by.placed if game.closed_by else set[int]()
        rivals = [seat for seat in game.setup.seats if seat not in slapped and seat not in placed]
        # The camera may have yet to report the first card of their round.
        fresh = not table.round.number or (
            game.closed_by and min(it.slap.counts_ns for it in race.entries) - game.closed_by.anchor_ns > RUNNER_UP_NS
        )
        return [
            seat for seat in rivals if not race.head_starts_ns[seat] or fresh or game.rulebook.may_claim(table, seat)
        ]

    def _tied_with(self, race: Race[Entry], leader: Entry, won: Decision, decided_ns: int) -> dict[Entry, Decision]:
        """The one claim, if any, that ties with the winner's."""
        seen = {leader.slap.seat}
        for entry in race.level_with(leader):
            if entry.slap.seat not in seen:
                seen.add(entry.slap.seat)
                decision = self._decide(entry)
                # A fine since the slap can change which pair is the largest, and so what a bare slap claims.
                story = self._game.tracker.as_it_was(self._verdicts.takes_effect_ns(won, decided_ns), self._game.now_ns)
                if decision.outcome is Outcome.WIN and _callout(decision, story) is _callout(won, story):
                    return {entry: decision}
        return {}

    def _place(self, decision: Decision) -> None:
        """A free slap is a runner-up if it was right, and close behind a win."""
        game, slap, closing = self._game, decision.slap, self._game.closing
        if closing is None or slap.seat in closing.placed or closing.anchor_ns < decision.story.round.began_ns:
            return
        closing.placed.add(slap.seat)
        won = closing.verdict
        if decision.matches and closing.is_win and won.reason is Reason.MATCH:
            behind_ns = slap.counts_ns - won.slaps[0].counts_ns
            if -game.setup.resolution_ms * MS <= behind_ns <= RUNNER_UP_NS:
                right = timed(decision, _callout(decision, decision.story))
                game.say(RunnerUp(game.now_ns, won.number, right, max(0, behind_ns)))


def _callout(decision: Decision, story: Story) -> Callout | None:
    return largest(story, decision.matches).callout if decision.matches else decision.slap.callout
