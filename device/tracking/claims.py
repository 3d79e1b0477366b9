"""What a slap earns in each story, and how well each story explains the slaps."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from device.core.events import Callout
from device.core.rulings import Outcome
from device.core.time import MS, SECOND
from device.games.rulebook import Match, Rulebook
from device.tracking import odds
from device.tracking.evidence import BACK, GRACE_NS
from device.tracking.odds import REACTION
from device.tracking.playing import Playing
from device.tracking.story import Belief, Story
from device.tracking.tracker import Step
from device.tracking.ways import MOST_WAYS, KnownTable, Verdicts, Way, by_answer, ways

COPYING_NS = 200 * MS  # Nobody can copy a slap any sooner.
COULD_WIN = 0.002  # A slip is not proved if an unread card is this likely to bear the claim out.


class Call(NamedTuple):
    """A slap, as evidence of what its player saw."""

    seat: int
    at_ns: int
    callout: Callout | None  # None if it says nothing of what kind of match that was.


class Finding(NamedTuple):
    outcome: Outcome | None  # None if the slap earns nothing and costs nothing.
    matches: tuple[Match, ...] = ()  # Those that bear it out, even in a round that is over.
    proved: bool = False  # Every card that decides it was read.


@dataclass(frozen=True)
class Claim:
    """One slap, with what the other players did at about that time."""

    call: Call
    callouts: Collection[Callout | None]  # What it claims.
    race: Sequence[Call]  # Each seat's first slap, this one's included, in order. Empty to ask the cards alone.
    silent: int  # How many players have not slapped,
    until_ns: int  # by this time.
    again: bool  # Its player had slapped a moment before.
    closed_ns: int | None  # When the slap was that last closed a round.
    close_behind: bool  # This one is near enough to that to be a runner-up.
    copies: float  # How often this table's players copy a wrong slap.
    limit_ns: int | None  # A round that begins after this is not played.


class Claims:
    def __init__(self, rulebook: Rulebook, playing: Playing, verdicts: Verdicts, callouts: int) -> None:
        self._rulebook, self._playing, self._verdicts = rulebook, playing, verdicts
        self._keen = odds.CLAIMS_A_MATCH[rulebook.setup.one_pile]
        self._sees_things = odds.SEES_THINGS / max(1, callouts)
        self._known: dict[Hashable, _Asked] | None = None

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Meanwhile no story is asked about one claim twice. What is remembered holds only until a verdict is given."""
        self._known = {}
        try:
            yield
        finally:
            self._known = None

    def question(self, claim: Claim, at_ns: int) -> Step:
        return Step(at_ns, partial(self._judge, claim, MOST_WAYS), True, partial(self._judge, claim, 1))

    def evidence(self, claim: Claim, at_ns: int) -> Step:
        """The same with no answers, for the tracker to keep."""
        return Step(at_ns, partial(self._weigh, claim, MOST_WAYS), True, partial(self._weigh, claim, 1))

    def _judge(self, claim: Claim, most: int, story: Story) -> Belief:
        """The story once for each finding that it allows, with that as its answer."""
        found = self._findings(claim, story, most)
        return [(weight, after._replace(answer=finding, asked=after)) for weight, finding, after in found]

    def _weigh(self, claim: Claim, most: int, story: Story) -> Belief:
        return [(weight, after) for weight, _, after in self._findings(claim, story, most)]

    def _findings(self, claim: Claim, story: Story, most: int) -> list[tuple[float, Finding, Story]]:
        known = {} if self._known is None else self._known
        if (key := (id(story), id(claim.call), most)) not in known:
            known[key] = self._ask(claim, story, most)
        asked = known[key]
        if (raced := bool(claim.race)) not in asked.findings:
            asked.findings[raced] = self._weighed(claim, asked)
        return asked.findings[raced]

    def _ask(self, claim: Claim, before: Story, most: int) -> "_Asked":
        weight, story = self._playing.interrupt(before, claim.call.at_ns)
        closed = claim.closed_ns is not None and claim.closed_ns >= story.round.began_ns
        # A runner-up is judged on the cards as they were before the winner took them.
        piles = {spot: its._replace(lifted=False) for spot, its in story.piles.items() if closed and its.lifted}
        seen = story._replace(piles=story.piles | piles) if piles else story
        found = ways(seen, claim.call.at_ns, lambda table: self._find(claim, table, closed), self._verdicts, most)
        return _Asked((before, claim.call), weight, story, closed, found, {})

    def _weighed(self, claim: Claim, asked: "_Asked") -> list[tuple[float, Finding, Story]]:
        _, weight, story, closed, found, _ = asked
        could_win = any(chance > COULD_WIN and finding.outcome is Outcome.WIN for chance, (finding, *_), _ in found)
        unknown = frozenset([(claim.call.callout, story.round.last_card_ns)])
        if_hidden = self._of_the_race(claim, unknown, story.round.last_card_ns)
        chorus = sum(call.callout in (None, claim.call.callout) for call in claim.race) >= odds.A_CHORUS
        weighed: list[Way[Finding]] = []
        likelihoods: dict[tuple[object, ...], float] = {}
        for chance, (finding, showing, seeming, has_a_claim), table in found:
            if (key := (showing, seeming, has_a_claim)) not in likelihoods:
                likelihoods[key] = self._likelihood(claim, story, showing, seeming, has_a_claim, if_hidden)
            likelihood = likelihoods[key]
            if finding.outcome is not Outcome.WIN:
                # An old top that bears the claim out would be live if its owner's count were wrong.
                old_top = finding.outcome is Outcome.SLIP and any(call in claim.callouts for call, _ in seeming)
                finding = finding._replace(proved=not (could_win or table.blanks or table.guesses or old_top))
                hidden = odds.UNKNOWN_MATCH if table.blanks else odds.MISREAD_MATCH * chorus
                if hidden and has_a_claim and not closed and claim.callouts:
                    weighed.append((chance * hidden * if_hidden, Finding(Outcome.WIN), table))
                if BACK in table.settled.values():  # They may have glimpsed it as it fell.
                    likelihood += odds.FOOLED * odds.UNKNOWN_MATCH * if_hidden
            weighed.append((chance * likelihood, finding, table))
        return [(weight * chance, finding, after) for chance, finding, after in by_answer(story, weighed)]

    def _find(self, claim: Claim, table: KnownTable, closed: bool) -> tuple[Finding, "Showing", "Showing", bool]:
        rulebook, this, seat = self._rulebook, table.round, claim.call.seat
        if not this.number or (claim.limit_ns is not None and this.began_ns >= claim.limit_ns):
            return Finding(None), frozenset(), frozenset(), True
        matches, has_a_claim = rulebook.matches(table), rulebook.may_claim(table, seat)
        right = tuple(match for match in matches if match.callout in claim.callouts) if has_a_claim else ()
        if closed:
            finding = Finding(None, right if claim.close_behind else ())
        elif right:
            finding = Finding(Outcome.WIN, right, any(_was_read(table.story, match) for match in right))
        else:
            finding = Finding(rulebook.mistake(table, seat, this.last_card_ns > claim.call.at_ns - GRACE_NS))
        return finding, _showing(table, matches), _showing(table, rulebook.lookalikes(table)), has_a_claim

    def _likelihood(
        self, claim: Claim, story: Story, showing: "Showing", seeming: "Showing", has_a_claim: bool, if_hidden: float
    ) -> float:
        last_ns = story.round.last_card_ns
        likelihood = self._of_the_race(claim, showing, last_ns)
        if seeming:
            likelihood += odds.FOOLED * (self._of_the_race(claim, showing | seeming, last_ns) - likelihood)
        likelihood += odds.ALL_MISTAKEN * if_hidden  # They all imagine the match that was claimed.
        return likelihood if has_a_claim or claim.again or not claim.race else likelihood * odds.NOT_PLAYING

    def _of_the_race(self, claim: Claim, showing: "Showing", last_card_ns: int) -> float:
        """That the players would slap and keep still as they did, if they could see these matches."""
        if not claim.race:
            return 1
        first, callouts = claim.race[0], {callout for callout, _ in showing}
        shown_ns = min((at_ns for _, at_ns in showing), default=0)
        weight = 1.0
        for call in claim.race:
            rate = odds.SLAPS_BLIND + self._sees_things * REACTION.rate(call.at_ns - last_card_ns)
            if call.at_ns - first.at_ns >= COPYING_NS and call.callout in (None, first.callout):
                rate += claim.copies * REACTION.rate(call.at_ns - first.at_ns)
            if call is claim.call and claim.again:
                rate += odds.SLAPS_AGAIN
            if showing:
                fits = call.callout is None or call.callout in callouts or None in callouts
                share = 1 / len(callouts) if fits else odds.WRONG_CALLOUT
                reaction = max(REACTION.rate(call.at_ns - at_ns) for _, at_ns in showing)
                rate += self._keen * share * reaction
            weight *= rate
        keen, since_ns = (self._keen, shown_ns) if showing else (claim.copies, first.at_ns)
        still = 1 - keen * min(1, REACTION.done(min(claim.until_ns - since_ns, 10 * SECOND)))
        for _ in range(claim.silent):
            weight *= still
        return weight


Showing = frozenset[tuple[Callout | None, int]]  # The callout of each match, and when it could first be seen.


class _Asked(NamedTuple):
    """What the rulebook said of one claim in one story."""

    kept: object  # The story and the call, so that their ids are not reused.
    weight: float
    story: Story
    closed: bool
    found: list[Way[tuple[Finding, Showing, Showing, bool]]]
    findings: dict[bool, list[tuple[float, Finding, Story]]]  # By whether the other players' slaps were weighed.


def _showing(table: KnownTable, matches: Sequence[Match]) -> Showing:
    def shown_ns(match: Match) -> int:
        if match.places:
            return max(table.laid_ns(spot, place) for spot in match.spots for place in match.places)
        return max(table.round.began_ns, *map(table.laid_ns, match.spots))

    return frozenset([(match.callout, shown_ns(match)) for match in matches])


def _was_read(story: Story, match: Match) -> bool:
    cards = (story.piles[spot].cards[place] for spot in match.spots for place in match.places or (-1,))
    return all(card.kind for card in cards)
