"""The tracker: everything that happened, in order, and the few stories that explain it best."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from math import fsum

from device.core.events import Kind, Stray, TableEvent
from device.core.time import MS
from device.games.rulebook import Rulebook
from device.tracking.acts import Acts
from device.tracking.evidence import LONG_NS, Evidence, Visit
from device.tracking.pickups import Pickups
from device.tracking.playing import Playing
from device.tracking.story import Belief, Lie, Story, dealt, merged
from device.tracking.told import with_prizes_taken

MOST_STORIES, MOST_WHILE_ASKING, MOST_IN_FULL = 8, 16, 6
ON_ONE_PILE = 3  # Times as many. They are quick to work out, and an unread card may split the order of play five ways.
LEAST = 1e-5  # Of the best story's weight. A lighter one is dropped.
UNSEEN_PROMISE = 30
MOST_UNSEEN = 8  # Cards, one after another.
KEPT = 400  # Steps. What is reported or corrected can reach back this far.
CHECK_EVERY_NS = 450 * MS  # For cards that came unseen. The cards of one flip all come in less.
REMEMBERED = 16  # Searches for them.


@dataclass(frozen=True, eq=False)
class Step:
    """Something other than a visit that happens to every story: a question, a verdict or a correction."""

    at_ns: int
    apply: Callable[[Story], Belief]
    looks: bool = False  # It needs the table as it was then, with the cards that are yet to be reported.
    roughly: Callable[[Story], Belief] | None = None  # A quicker way, for the lighter stories.


class Tracker:
    """Reports come out of order, so each is put in its place and the stories are worked out again from there."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self.evidence = Evidence(rulebook.setup.spots, rulebook.deck, all_at_once=rulebook.first_order is None)
        pickups = Pickups(rulebook, self.evidence)
        self.playing = Playing(rulebook, self.evidence, pickups)
        self._acts = Acts(rulebook, self.evidence, self.playing, pickups)
        self._steps: list[Visit | Step] = []
        # Before each step, as far as has been worked out: the stories, and up to when unseen cards are allowed for.
        self._beliefs: list[tuple[Belief, int]] = [([(1.0, dealt(rulebook))], 0)]
        self._stopped_ns: int | None = None
        # A verdict asks about one moment several times. Each is kept with its stories, so that their id is not reused.
        self._searched: dict[Hashable, tuple[Belief, Belief]] = {}
        self._room = ON_ONE_PILE if rulebook.setup.one_pile else 1

    def see(self, event: TableEvent | Stray) -> list[Visit]:
        """The visits that it adds."""
        hand_ns = self.evidence.hidden.get(event.spot) if isinstance(event, TableEvent) else None
        old, new = self.evidence.see(event)
        self._change(old, new)
        if hand_ns is not None and event.spot not in self.evidence.hidden:  # type: ignore[union-attr]
            self._hand_left(hand_ns, event.at_ns)
        for visit in new:
            self._forget(self._before(visit.earliest_ns))
        return [] if old else new

    def name(self, spot: int, kind: Kind) -> None:
        self._change(*self.evidence.name(spot, kind))

    def add(self, step: Visit | Step) -> None:
        place = bisect_right(self._steps, step.at_ns, key=_time)
        self._steps.insert(place, step)
        self._forget(place)

    def remove(self, step: Visit | Step) -> bool:
        """False if it is too old."""
        for place in range(self._before(step.at_ns), len(self._steps)):
            if self._steps[place] is step:
                del self._steps[place]
                self._forget(place)
                return True
        return False

    def stop_at(self, at_ns: int | None) -> None:
        """Visits from then on are the table being cleared, until this is called with None."""
        for its_ns in (at_ns, self._stopped_ns):
            if its_ns is not None:
                self._forget(self._before(its_ns))
        self._stopped_ns = at_ns
        self._searched.clear()

    def likely(self, now_ns: int) -> Belief:
        """The stories up to now, likeliest first, with chances that add up to one."""
        stories, checked_ns = self._run(now_ns)
        if len(stories) > 1:
            until_ns = now_ns if self._stopped_ns is None else self._stopped_ns
            stories = [
                (weight * self.playing.patience(story, until_ns, checked_ns), story) for weight, story in stories
            ]
        return _chances(stories)

    def ask(self, question: Step, now_ns: int) -> Belief:
        """The stories up to now, each with its answer to a question about an earlier moment."""
        self.add(question)
        stories = self.likely(now_ns)
        self.remove(question)
        return stories

    def as_it_was(self, at_ns: int, now_ns: int) -> Story:
        def note(story: Story) -> Belief:
            return [(1, story._replace(answer=(story.round.number, frozenset(story.round.spots)), asked=story))]

        stories = self.ask(Step(at_ns, note, looks=True), now_ns)
        totals: dict[Hashable, float] = {}
        for chance, story in stories:
            totals[story.answer] = totals.get(story.answer, 0) + chance
        story = max((story for _, story in stories), key=lambda its: totals[its.answer])
        assert story.asked
        return story.asked

    def at_rest(self, now_ns: int) -> Belief:
        """The stories if nothing more is played, with every pile that has been won or taken given out."""
        rested = []
        for weight, story in self._run(now_ns)[0]:
            ended = self.playing.end_round(with_prizes_taken(story), self.playing.turns(story), now_ns)
            rested += [(weight * chance, after) for chance, after in ended]
        return _chances(rested)

    def _change(self, old: Iterable[Visit], new: Iterable[Visit]) -> None:
        self._searched.clear()
        too_old = [visit.at_ns for visit in old if not self.remove(visit)]
        for visit in new:
            if visit.at_ns not in too_old:
                self.add(visit)

    def _hand_left(self, hand_ns: int, now_ns: int) -> None:
        """What was guessed while it hid the pile is now known."""
        for place in range(self._before(hand_ns), len(self._steps)):
            step = self._steps[place]
            if now_ns - hand_ns > LONG_NS or (isinstance(step, Step) and step.looks):
                return self._forget(place)
        return None

    def _before(self, at_ns: int) -> int:
        return bisect_left(self._steps, at_ns, key=_time)

    def _forget(self, place: int) -> None:
        del self._beliefs[place + 1 :]

    def _run(self, now_ns: int) -> tuple[Belief, int]:
        for step in self._steps[len(self._beliefs) - 1 :]:
            stories, checked_ns = self._beliefs[-1]
            if isinstance(step, Step) or self._stopped_ns is None or step.at_ns < self._stopped_ns:
                looks = isinstance(step, Step) and step.looks
                hid = isinstance(step, Visit) and (step.hid_a_card or step.earliest_ns < step.at_ns)
                if looks or hid or step.at_ns - checked_ns > CHECK_EVERY_NS:
                    stories = self._with_unseen_cards(stories, checked_ns, step.at_ns, now_ns if looks else None)
                    checked_ns = max(checked_ns, step.at_ns)
                stories = self._after(stories, step, checked_ns)
            self._beliefs.append((stories, checked_ns))
        if len(self._steps) > 2 * KEPT:
            del self._steps[:KEPT], self._beliefs[:KEPT]
        return self._beliefs[-1]

    def _after(self, stories: Belief, step: Visit | Step, checked_ns: int) -> Belief:
        found: Belief = []
        best = 0.0
        for rank, (weight, story) in enumerate(stories):
            if isinstance(step, Step):
                options = (step.roughly if step.roughly and rank >= MOST_IN_FULL * self._room else step.apply)(story)
            else:
                options = self._acts.explain(story, step, LEAST * best / weight)
            for chance, after in options:
                found.append((weight * chance, after))
                best = max(best, weight * chance)
        return self._best(found, step.at_ns, checked_ns) if best else stories

    def _with_unseen_cards(self, stories: Belief, from_ns: int, to_ns: int, now_ns: int | None) -> Belief:
        if self._stopped_ns is not None and to_ns > self._stopped_ns:
            return stories
        if (key := (id(stories), from_ns, to_ns, now_ns)) not in self._searched:
            if len(self._searched) > REMEMBERED:
                self._searched.clear()
            self._searched[key] = stories, self._search_for_unseen_cards(stories, from_ns, to_ns, now_ns)
        return self._searched[key][1]

    def _search_for_unseen_cards(self, stories: Belief, from_ns: int, to_ns: int, now_ns: int | None) -> Belief:
        spots = self._rulebook.setup.spots
        blind = {spot: spans for spot in spots if (spans := self.evidence.blind(spot, from_ns, to_ns, now_ns))}
        missed = {spot: self.evidence.missed(spot, from_ns, to_ns, now_ns) for spot in spots}
        found, latest = list(stories), stories
        for _ in range(MOST_UNSEEN):
            more = (
                (weight * chance, after)
                for weight, story in latest
                for chance, after in self.playing.unseen(story, blind, missed, LEAST / weight)
            )
            if not (latest := self._best(list(more), to_ns, to_ns, scaled=False)):
                break
            found += latest
        return stories if len(found) == len(stories) else self._best(found, to_ns, to_ns, MOST_WHILE_ASKING)

    def _best(
        self, found: Belief, at_ns: int, checked_ns: int, most: int = MOST_STORIES, scaled: bool = True
    ) -> Belief:
        """Merged and cut down to the few that are worth following. If `scaled`, the heaviest weighs one."""
        best = max((weight for weight, _ in found), default=0) if scaled else 1
        stories = [(weight / best, story) for weight, story in found if weight > best * LEAST]
        if len(stories) > 1:
            alike: dict[Hashable, Belief] = {}
            for weighed in stories:
                alike.setdefault(weighed[1].key(self._rulebook.depth), []).append(weighed)
            stories = sorted(map(merged, alike.values()), key=lambda weighed: -weighed[0])
        most = self._room * (MOST_WHILE_ASKING if stories and stories[0][1].asked else most)
        if len(stories) > most:
            stories.sort(key=lambda its: -its[0] * self._promise(its[1], at_ns, checked_ns))
        return stories[:most]

    def _promise(self, story: Story, at_ns: int, checked_ns: int) -> float:
        """A story that is waiting for a card has yet to pay for that. One with an unseen top may yet explain a slap."""
        unseen = any(cards and cards[-1].lie is Lie.UNSEEN for cards, _, _, _ in story.piles.values())
        return self.playing.patience(story, at_ns, checked_ns) * (UNSEEN_PROMISE if unseen else 1)


def _time(step: Visit | Step) -> int:
    return step.at_ns


def _chances(stories: Belief) -> Belief:
    total = fsum([weight for weight, _ in stories])
    return sorted([(weight / total, story) for weight, story in stories], key=lambda weighed: -weighed[0])
