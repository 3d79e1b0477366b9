"""The one place that turns chances into a verdict: speak at once when nearly sure, else wait, else take the best."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import fsum

from device.core.rulings import Outcome, Reason, Slap
from device.core.time import MS, SECOND
from device.games.rulebook import OVERDUE_NS, Match
from device.referee.game_so_far import GameSoFar
from device.tracking.claims import Claim, Claims, Finding
from device.tracking.counts import pile
from device.tracking.evidence import GRACE_NS, LAYING_NS, NOWHERE, OLD_HAND_NS
from device.tracking.story import Lie, Story
from device.tracking.tracker import Step
from device.tracking.ways import KnownTable

PATIENCE_NS = 1_500 * MS  # The longest that a claim waits for the camera,
BETTER_PILES_NS = SECOND  # or a right one for a card that could only change which piles it wins.
LOOK_AGAIN_NS = 300 * MS
SOONEST_FLIP_NS, NEXT_FLIP_NS = 1500 * MS, 2 * SECOND  # After the last.
STRAY_NS = 1200 * MS  # From a card's landing off the piles to its being reported.
UNSEEN_HAND_NS = SECOND  # After a slap on one pile, for word of a card whose hand was missed, or for others to slap.
APPROACH_NS = 300 * MS  # A hand is on its way for this long before it hides a spot.

# How likely each must be.
AT_ONCE = 0.995  # Anything, before the patience has run out.
WIN, EARLY, FREE = 0.97, 0.95, 0.9
NO_SLIP = 0.985  # For it to be called early.
LIKELY = 0.5  # For a runner-up, which moves no card.
FINE = 0.995  # For a verdict that costs cards: who was right.
PROOF = 0.99  # That cards which were read say so, and that the camera alone does: a slap cannot be its own proof.
FINE_AT_ONCE = 0.999  # Waiting costs little, and the camera may yet report a card.
UNCLAIMED = 0.985  # A win by the cards alone, which no slap bears out.
NO_WIN = 0.98  # For play to go on when that is not proved.


@dataclass(frozen=True)
class Decision:
    slap: Slap
    outcome: Outcome | None  # None if it is free.
    reason: Reason
    story: Story  # The likeliest for this outcome, at the slap.
    anchor_ns: int
    matches: tuple[Match, ...] = ()  # Those that surely bear it out,
    fitting: tuple[Match, ...] = ()  # and those that might.
    evidence: Step | None = None  # What the race says of the table.


class Weighing:
    """The stories' findings on one slap."""

    def __init__(self, game: GameSoFar, claims: Claims, slap: Slap, claim: Claim, at_ns: int) -> None:
        self._game, self._claims, self.slap, self._claim, self.at_ns = game, claims, slap, claim, at_ns
        asked = game.tracker.ask(claims.question(claim, at_ns), game.now_ns)
        self.stories = [(chance, self._finding(story), story) for chance, story in asked]

    def chance(self, test: Callable[[Finding], object]) -> float:
        return fsum([chance for chance, finding, _ in self.stories if test(finding)])

    def of(self, *outcomes: Outcome | None, proved: bool = False) -> float:
        return self.chance(lambda finding: finding.outcome in outcomes and finding.proved >= proved)

    def proves(self, *outcomes: Outcome) -> bool:
        """Well enough to take a card from somebody."""
        if self.of(*outcomes, proved=True) < PROOF:
            return False
        cards_alone = Weighing(self._game, self._claims, self.slap, replace(self._claim, race=()), self.at_ns)
        return cards_alone.of(*outcomes) >= PROOF

    def likeliest(self, *outcomes: Outcome | None) -> Story:
        return next((story for _, finding, story in self.stories if finding.outcome in outcomes), self.stories[0][2])

    @property
    def changes_the_story(self) -> bool:
        """Whether the slaps say enough about the cards for that to be worth keeping."""
        chance, finding, story = self.stories[0]
        return chance < AT_ONCE or not finding.proved or story.piles != self._game.story.piles

    def a_card_was_landing(self) -> bool:
        """Its date may be a little out, and the player has the benefit of that doubt."""
        asked = ((chance, story.asked) for chance, _, story in self.stories if story.asked)
        return fsum([p for p, story in asked if story.round.last_card_ns > self.slap.at_ns - GRACE_NS]) > 1 - AT_ONCE

    def jumped_ns(self, story: Story) -> int | None:
        """When the next round began, if hands were bringing its cards at the slap."""
        if story.next_round is None or story.answer.outcome is Outcome.WIN or not self._game.rulebook.early_slaps:
            return None
        hand_ns, began_ns = story.next_round
        # An arm that has lain on a pile since long before says nothing of when the flip began.
        return began_ns if max(hand_ns, began_ns - SECOND) <= self.slap.at_ns + APPROACH_NS else None

    def _finding(self, story: Story) -> Finding:
        finding: Finding = story.answer
        if self.jumped_ns(story) is None or finding.matches:
            return finding
        table = KnownTable(story, self._game.now_ns, self._game.verdicts)
        return Finding(Outcome.EARLY if self._game.rulebook.may_claim(table, self.slap.seat) else None, (), True)


class Decider:
    def __init__(self, game: GameSoFar, callouts: int) -> None:
        self._game, self._evidence, self._callouts = game, game.tracker.evidence, callouts > 0
        self.claims = Claims(game.rulebook, game.tracker.playing, game.verdicts, callouts)

    def decide(self, slap: Slap, claim: Claim) -> Decision:
        """May raise NotYet."""
        game = self._game
        weighing = Weighing(game, self.claims, slap, claim, slap.at_ns + GRACE_NS)
        if weighing.of(Outcome.WIN) < AT_ONCE and weighing.a_card_was_landing():
            sooner = Weighing(game, self.claims, slap, claim, slap.at_ns - GRACE_NS)
            weighing = sooner if sooner.of(Outcome.WIN) > max(WIN, weighing.of(Outcome.WIN)) else weighing
        patient = game.now_ns < slap.at_ns + PATIENCE_NS
        decision = self._lost_input(weighing) or self._win(weighing, patient) or self._no_win(weighing, patient)
        if decision is None:
            if patient:
                game.wait(min(slap.at_ns + PATIENCE_NS, game.now_ns + LOOK_AGAIN_NS))
            decision = self._unsure(weighing)
        if decision.outcome in (Outcome.SLIP, Outcome.EARLY, Outcome.PLAY_ON) and self._was_only_slow(slap, claim):
            return self._decision(weighing, None, Reason.NO_MATCH, None)
        if decision.outcome in (Outcome.WIN, Outcome.VOID) and weighing.changes_the_story:
            return replace(decision, evidence=self.claims.evidence(claim, weighing.at_ns))
        return decision

    def _decision(self, weighing: Weighing, outcome: Outcome | None, reason: Reason, like: Outcome | None) -> Decision:
        story, slap = weighing.likeliest(like), weighing.slap
        assert story.asked
        began_ns = weighing.jumped_ns(story) if outcome in (Outcome.EARLY, Outcome.SLIP) else None
        anchor_ns = weighing.at_ns if began_ns is None else began_ns + APPROACH_NS
        return Decision(slap, outcome, reason, story.asked, anchor_ns)

    def _was_only_slow(self, slap: Slap, claim: Claim) -> bool:
        """Whether it was right for the cards that showed a head start earlier, and have been covered since."""
        if not slap.head_start_ns or slap.counts_ns <= 0:
            return False
        then = Weighing(self._game, self.claims, slap, replace(claim, race=()), slap.counts_ns)
        return then.chance(lambda finding: finding.matches) > LIKELY

    def _lost_input(self, weighing: Weighing) -> Decision | None:
        """A gap could hide a quicker slap than a right one, or the callout that would have saved a wrong one."""
        game, at_ns, story = self._game, weighing.slap.at_ns, weighing.stories[0][2].asked
        assert story
        from_ns, to_ns = min(story.round.last_card_ns, at_ns - GRACE_NS), at_ns
        if weighing.of(None) > LIKELY:  # A whole round may have gone by in the gap, unless one has only just been won.
            from_ns = at_ns
            if not game.round or (game.closing and at_ns - game.closing.verdict.at_ns < 2 * PATIENCE_NS):
                return None
        elif weighing.of(Outcome.WIN) < WIN:
            window_ns = game.setup.rules.callout_window_ms * MS * self._callouts
            from_ns, to_ns = min(from_ns, at_ns - window_ns), at_ns + max(window_ns, APPROACH_NS)
        if not self._evidence.lost_input(at_ns, from_ns, to_ns):
            return None
        return self._decision(weighing, Outcome.VOID, Reason.INPUT_LOST, Outcome.WIN)

    def _win(self, weighing: Weighing, patient: bool) -> Decision | None:
        """Or a runner-up. If only the piles are in doubt, it has no `matches`."""
        game, slap = self._game, weighing.slap
        behind = weighing.chance(lambda finding: finding.matches and not finding.outcome)
        outcome = None if behind > weighing.of(Outcome.WIN) else Outcome.WIN
        if max(behind, weighing.of(Outcome.WIN)) < (AT_ONCE if patient else WIN if outcome else LIKELY):
            return None
        right = [(chance, finding) for chance, finding, _ in weighing.stories if finding.outcome is outcome]
        fitting = tuple(dict.fromkeys(match for _, finding in right for match in finding.matches))
        total = fsum([chance for chance, _ in right])
        chances = {match: fsum([p for p, finding in right if match in finding.matches]) / total for match in fitting}
        decision = self._decision(weighing, outcome, Reason.MATCH, outcome)
        weighed = [match for match in fitting if chances[match] > 1 - AT_ONCE]
        possible = [match for match in weighed if not _long_unseen(decision.story, match)]
        sure = tuple(match for match in possible if chances[match] >= WIN)
        if outcome and weighed:
            if not possible:
                return None
            best = largest(decision.story, possible)
            rivals = chances[best] < AT_ONCE and len({match.spots for match in possible}) > 1
            if not sure or (rivals and self._hands(slap.at_ns + GRACE_NS)):
                game.wait(min(slap.at_ns + BETTER_PILES_NS, game.now_ns + LOOK_AGAIN_NS))
            costs_cards = not game.rulebook.keeps_piles((largest(decision.story, sure) if sure else best).callout)
            if costs_cards and not (weighing.of(outcome) >= FINE and weighing.proves(outcome)):
                return None
        elif outcome and not game.rulebook.keeps_piles(slap.callout):
            return None
        return replace(decision, matches=sure if outcome else fitting, fitting=fitting)

    def _no_win(self, weighing: Weighing, patient: bool) -> Decision | None:
        game, slap = self._game, weighing.slap
        costly = (Outcome.SLIP, Outcome.EARLY) if game.setup.rules.by_the_book else (Outcome.SLIP,)
        fine = weighing.of(Outcome.WIN) <= 1 - FINE and (not patient or weighing.of(*costly) >= FINE_AT_ONCE)
        fine = fine and weighing.proves(*costly)
        early = weighing.of(Outcome.EARLY) >= (AT_ONCE if patient else EARLY)
        early = early and weighing.of(Outcome.SLIP) <= 1 - NO_SLIP and weighing.of(Outcome.WIN) <= 1 - NO_WIN
        nothing = weighing.chance(lambda found: not found.outcome and not (patient and found.matches))
        free = nothing >= (AT_ONCE if patient else FREE)
        if not (fine or early or free):
            return None
        story = weighing.stories[0][2].asked
        assert story
        between_rounds = game.rulebook.early_slaps and slap.at_ns - story.round.began_ns > SECOND
        if fine or between_rounds:  # For the camera to look again, and to say what the hands there were doing.
            game.wait(slap.at_ns + APPROACH_NS)
            if patient and self._hands(slap.at_ns + (APPROACH_NS if between_rounds else GRACE_NS)):
                return None
        if fine:
            game.wait(slap.at_ns + UNSEEN_HAND_NS if game.setup.one_pile else _strays_reported_ns(story, slap))
        if fine and self._fresh_look(story, slap):
            jumped = weighing.of(Outcome.EARLY) > weighing.of(Outcome.SLIP)
            no_callout = slap.callout is None and self._callouts and game.setup.player(slap.seat).needs_callout
            reason = Reason.CARDS_ARRIVING if jumped else Reason.NO_CALLOUT if no_callout else Reason.NO_MATCH
            return self._decision(weighing, Outcome.SLIP, reason, Outcome.EARLY if jumped else Outcome.SLIP)
        if early:
            return self._decision(weighing, Outcome.EARLY, Reason.CARDS_ARRIVING, Outcome.EARLY)
        return self._decision(weighing, None, Reason.NO_MATCH, None) if free else None

    def _unsure(self, weighing: Weighing) -> Decision:
        outcome = Outcome.PLAY_ON if weighing.of(Outcome.WIN) <= 1 - NO_WIN else Outcome.VOID
        story = weighing.likeliest(Outcome.WIN).asked
        assert story
        cards = [card for its in story.piles.values() for card in its.cards[-self._game.rulebook.depth :]]
        unread = any(card.kind is None and card.lie is not Lie.UNSEEN for card in cards) or self._evidence.hidden
        return self._decision(weighing, outcome, Reason.UNREAD_CARD if unread else Reason.MISSING_CARD, Outcome.WIN)

    def _hands(self, by_ns: int) -> bool:
        """Whether a hand that had come by then, and has not simply stayed, is still to be reported."""
        return any(by_ns - 2 * OLD_HAND_NS < hand_ns <= by_ns for hand_ns in self._evidence.hidden.values())

    def _fresh_look(self, story: Story, slap: Slap) -> bool:
        """Whether the table held nothing unknown at the slap: no card off the piles, and none under a hand."""
        strays = self._evidence.since(NOWHERE, max(map(story.top_ns, story.piles)) + GRACE_NS)
        later = (visit for spot in story.piles for visit in self._evidence.since(spot, slap.at_ns))
        brought = (visit for visit in later if visit.newness > 1 and visit.hand_ns < slap.at_ns - LAYING_NS)
        # By then a hand that is still there may have begun the next flip.
        resting = any(hand_ns < slap.at_ns - LAYING_NS for hand_ns in self._evidence.hidden.values())
        resting &= slap.at_ns - story.round.last_card_ns > NEXT_FLIP_NS
        overdue = story.round.last_card_ns - story.round.began_ns > OVERDUE_NS  # So may cards that came so late.
        if self._game.rulebook.early_slaps and (resting or overdue):
            return False
        return not any(brought) and not any(stray.at_ns <= slap.at_ns for stray in strays)


def _strays_reported_ns(story: Story, slap: Slap) -> int:
    """A card that misses the piles hides none of them, so nothing is heard of it until it has lain still."""
    if slap.at_ns - story.round.last_card_ns > SOONEST_FLIP_NS:
        return slap.at_ns + STRAY_NS
    return story.round.last_card_ns + STRAY_NS if len(story.round.spots) < len(story.piles) else 0


def _long_unseen(story: Story, match: Match) -> bool:
    """Whether it needs a card that would have lain in plain view, unnoticed, since an earlier round."""
    tops = (card for spot in match.spots for card in story.piles[spot].cards[-1:])
    return any(top.lie is Lie.UNSEEN and top.at_ns < story.round.began_ns for top in tops)


def largest(story: Story, matches: list[Match] | tuple[Match, ...]) -> Match:
    """The one that wins most cards, and among equals the one with the lowest spots."""
    return min(matches, key=lambda it: (-sum(story.counts[pile(spot)].likeliest for spot in it.spots), it.spots))
