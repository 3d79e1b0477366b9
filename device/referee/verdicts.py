"""Announcing a verdict, and changing it: what it says, which cards it moves, and what the tracker is told."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from device.core.events import Callout, Kind
from device.core.rulings import Amended, Notice, Outcome, Reason, Slap, Told, Undone, Verdict
from device.referee.deciding import Decision, largest
from device.referee.game_so_far import Award, GameSoFar
from device.tracking.counts import pile, shared_out
from device.tracking.evidence import GRACE_NS
from device.tracking.story import Story
from device.tracking.told import WON, announced, retracted
from device.tracking.tracker import Step
from device.tracking.ways import KnownTable

FAULTS = (Outcome.SLIP, Outcome.EARLY)


class Verdicts:
    def __init__(self, game: GameSoFar) -> None:
        self._game, self._rulebook, self._setup = game, game.rulebook, game.setup

    def announce(self, decisions: Sequence[Decision], decided_ns: int, by_head_start: bool, too_close: bool) -> None:
        """The verdict describes the table as it was when the race was decided, however long the camera took."""
        game, first = self._game, decisions[0]
        assert first.outcome
        at_ns, this = game.in_order(self.takes_effect_ns(first, decided_ns)), game.story.round
        if first.evidence:
            game.tracker.add(first.evidence)
        story = game.tracker.as_it_was(at_ns, game.now_ns)
        match = largest(story, first.matches) if first.matches else None
        callout = match.callout if match else first.slap.callout
        verdict = self._verdict(Outcome.TIE if decisions[1:] else first.outcome, first.reason, first.story)
        verdict = replace(
            verdict,
            round=game.round - (first.anchor_ns < this.began_ns),
            seats=tuple(decision.slap.seat for decision in decisions),
            callout=callout,
            slaps=tuple(timed(decision, callout) for decision in decisions),
            by_head_start=by_head_start,
            too_close=too_close,
        )
        spots = match.spots if match else ()
        if match:
            cards = tuple(first.story.piles[spots[0]].cards[place].kind for place in match.places)
            verdict = replace(verdict, every_pile=match.every_pile, pattern=match.pattern, cards=cards)
        elif first.outcome is Outcome.SLIP:
            verdict = self._with_the_reason_why(verdict, first.story)
        if verdict.outcome in WON and (verdict.every_pile or self._setup.one_pile):
            spots = _every_pile(story)
        fitting = tuple(its for its in first.fitting if its.callout is callout or not decisions[1:])
        award = Award(verdict, anchor_ns=first.anchor_ns, fitting=fitting, follows=verdict.outcome in WON and not spots)
        self._give(award, spots, story, at_ns)
        if self._rulebook.cools_off(game.table, award.verdict):
            game.say(Told(game.now_ns, verdict.seats[0], Notice.COOLING_OFF))

    def takes_effect_ns(self, first: Decision, decided_ns: int) -> int:
        """When the race was decided, but in its own round, and after every earlier verdict."""
        at_ns, began_ns = max(decided_ns, first.slap.at_ns) + GRACE_NS, self._game.story.round.began_ns
        if min(first.anchor_ns, first.slap.at_ns + GRACE_NS) < began_ns <= at_ns:
            at_ns = began_ns - 1
        return max(at_ns, self._game.told_ns)

    def announce_without_a_slap(self, seat: int, story: Story) -> None:
        game, spots = self._game, _every_pile(story)
        cards = story.piles[spots[0]].cards if spots else ()
        since = max((place for place, card in enumerate(cards) if card.played and card.played[0] == seat), default=0)
        verdict = self._verdict(Outcome.WIN, Reason.CHALLENGE, story)
        verdict = replace(verdict, seats=(seat,), cards=tuple(card.kind for card in cards[since:]))
        self._give(Award(verdict, anchor_ns=game.now_ns), spots, story, game.in_order(game.now_ns))

    def undo(self, award: Award) -> None:
        game, number = self._game, award.verdict.number
        game.awards.set_undone(award, True)
        award.steps.append(game.change(lambda story: retracted(story, number)))
        game.say(Undone(game.now_ns, number, game.tell_counts()))

    def redo(self, award: Award) -> None:
        self._amend(award, award.verdict, award.verdict.spots)

    def give_to(self, award: Award, seat: int) -> None:
        verdict = award.verdict
        if moves_a_fault(award, seat):
            return self._amend(award, replace(verdict, seats=(seat,)), ())
        callout, spots, was_won = verdict.callout, verdict.spots, verdict.outcome in WON
        if not was_won or award.follows:
            # The callout was the slapper's. Held against another winner, it could cost everyone a card.
            callout = next((slap.callout for slap in verdict.slaps if slap.seat == seat), None)
        if not was_won:
            award.follows = award.closes = True
            spots = tuple(self._setup.spots) if self._setup.one_pile else self._lifted(award)
        given = replace(verdict, outcome=Outcome.WIN, reason=Reason.TABLE_DECIDED, seats=(seat,), callout=callout)
        given = replace(given, right_callout=None, by_head_start=False, too_close=False)
        if was_won or self.is_in_play(award) or not self._rewrite(award, given):
            self._amend(award, given, spots, afresh=not was_won)
        return None

    def follow_the_winner(self) -> None:
        """The verdict names the piles that were picked up, if they fit it."""
        award = self._game.closed_by
        if award is None or not award.is_win or set(lifted := self._lifted(award)) <= set(award.verdict.spots):
            return
        if award.follows:
            self._amend(award, award.verdict, tuple(sorted({*lifted, *award.verdict.spots})), afresh=True)
        elif match := next((its for its in award.fitting if its.spots == lifted and not its.every_pile), None):
            other = replace(award.verdict, callout=match.callout, reason=Reason.OTHER_PAIR_TAKEN)
            self._amend(award, other, lifted, afresh=True)

    def is_in_play(self, award: Award) -> bool:
        """Whether the cards that it was about are still on the table, or only just picked up."""
        return award.stake == self._stake(self._game.story, self._game.round)

    def _lifted(self, award: Award) -> tuple[int, ...]:
        """More than two are the table being swept."""
        lifted = tuple(spot for spot, its in self._game.story.piles.items() if its.lifted)
        return lifted if self.is_in_play(award) and len(lifted) <= 2 else ()

    def _stake(self, story: Story, round_number: int) -> int:
        """A pile in the middle can be won once, however many rounds it takes."""
        (first, *others) = story.piles.values()
        return round_number if others else first.cards[0].at_ns if first.cards else -1

    def _verdict(self, outcome: Outcome, reason: Reason, story: Story) -> Verdict:
        game = self._game
        number, tops = game.awards.next_number, self._live_tops(story)
        return Verdict(game.now_ns, number, game.round, outcome, reason, (), None, (), (), (), (), (), tops)

    def _live_tops(self, story: Story) -> dict[int, Kind | None]:
        table, turns = KnownTable(story, 0), self._game.tracker.playing.turns(story)
        owing = (turn.layers[0] for turn in turns if not turn.begins_round and len(turn.layers) == 1)
        due = {spot for seat, spot in owing if table.has_cards(seat)}
        return {spot: its.cards[-1].kind for spot, its in story.piles.items() if its.cards and spot not in due}

    def _with_the_reason_why(self, slip: Verdict, story: Story) -> Verdict:
        if self._setup.one_pile:
            return replace(slip, cards=tuple(card.kind for card in story.piles[1].cards[-self._rulebook.depth :]))
        showing = (
            self._rulebook.matches(KnownTable(story, slip.at_ns)) if slip.reason is not Reason.CARDS_ARRIVING else []
        )
        return replace(slip, right_callout=largest(story, showing).callout if showing else None)

    def _with_its_cards(self, verdict: Verdict, spots: Collection[int], story: Story) -> Verdict:
        """Who takes which of these piles, and who pays."""
        cards, seats = shared_out(story.counts, self._setup.cards), verdict.seats
        if verdict.outcome is Outcome.SLIP and story.cards(self._setup.cards)[seats[0]]:
            own = self._rulebook.fine_spots(seats[0])
            return replace(verdict, spots=(next((spot for spot in own if cards[pile(spot)]), own[0]),), payers=seats)
        if verdict.outcome not in WON:
            return replace(verdict, spots=(), payers=())
        if not self._rulebook.keeps_piles(verdict.callout):
            payers = tuple(seat for seat in self._setup.seats if seat not in seats and cards[seat])
            return replace(verdict, spots=tuple(spots), takers=(), payers=payers)
        takers = self._rulebook.share(seats, {spot: cards[pile(spot)] for spot in spots})
        return replace(verdict, spots=tuple(spots), takers=tuple(takers[spot] for spot in spots), payers=())

    def _step(self, verdict: Verdict, at_ns: int) -> Step:
        keeps = self._rulebook.keeps_piles(verdict.callout)
        return Step(at_ns, lambda story: [(1, announced(story, verdict, keeps, True))], looks=True)

    def _give(self, award: Award, spots: Collection[int], story: Story, at_ns: int) -> None:
        game, verdict = self._game, self._with_its_cards(award.verdict, spots, story)
        award.stake, award.closes = self._stake(story, verdict.round), verdict.outcome in (*WON, Outcome.VOID)
        if award.is_void and game.closed_by and game.closed_by.is_win:  # It is for a round that was played unseen.
            award.stake = -1 - verdict.number
        award.steps.append(self._step(verdict, at_ns))
        award.verdict = replace(verdict, draw_cards=game.tell_counts(award.steps[0].apply(story)[0][1]))
        game.awards.add(award)
        game.tracker.add(award.steps[0])
        game.look()
        game.say(award.verdict)
        game.active_ns = game.now_ns
        self.follow_the_winner()

    def _amend(self, award: Award, verdict: Verdict, spots: Collection[int], afresh: bool = False) -> None:
        """If `afresh`, it is for other piles than before."""
        game, in_play, keeps = self._game, self.is_in_play(award), self._rulebook.keeps_piles(verdict.callout)
        same = verdict is award.verdict and not afresh
        told = verdict if same else self._with_its_cards(verdict, spots, retracted(game.story, verdict.number))
        told = replace(told, at_ns=game.now_ns)
        step = game.change(lambda story: announced(retracted(story, told.number, afresh), told, keeps, in_play))
        award.steps.append(step)
        self._say_amended(award, told)

    def _rewrite(self, award: Award, given: Verdict) -> bool:
        """Who took the piles was a guess, so the stories are worked out again from then. False if that is too old."""
        game, first = self._game, award.steps[0]
        if not game.tracker.remove(first):
            return False
        for step in award.steps[1:]:
            game.tracker.remove(step)
        spots = tuple(self._setup.spots) if self._setup.one_pile else ()
        award.steps = [self._step(self._with_its_cards(given, spots, game.story), first.at_ns)]
        game.tracker.add(award.steps[0])
        game.look()
        taken = sorted({-move.source for move in game.story.moves if move.verdict == given.number and move.source < 0})
        self._say_amended(award, self._with_its_cards(given, spots or taken, game.story))
        return True

    def _say_amended(self, award: Award, verdict: Verdict) -> None:
        game = self._game
        game.awards.set_undone(award, False)
        award.verdict = replace(verdict, at_ns=award.verdict.at_ns, draw_cards=game.tell_counts())
        game.say(Amended(game.now_ns, award.verdict))


def moves_a_fault(award: Award, seat: int) -> bool:
    return award.verdict.outcome in FAULTS and seat not in award.verdict.seats


def timed(decision: Decision, callout: Callout | None) -> Slap:
    """A right slap, with how long after its match it came."""
    story, slap = decision.story, decision.slap
    if not decision.matches:
        return slap
    laid_ns = (max(map(story.top_ns, match.spots)) for match in decision.matches)
    return replace(slap, callout=callout, reaction_ns=max(0, slap.at_ns - max(story.round.began_ns, min(laid_ns))))


def _every_pile(story: Story) -> tuple[int, ...]:
    return tuple(spot for spot, its in story.piles.items() if its.cards or len(story.piles) == 1)
