"""The clock, the end of the game, and the question that is asked when the winner depends on a doubtful count."""

from collections import defaultdict
from collections.abc import Collection

from device.core.rulings import Answered, Asked, Ending, Question, Reopened, Result
from device.core.time import SECOND
from device.games.rulebook import OVERDUE_NS, Tempo
from device.referee.deciding import PATIENCE_NS
from device.referee.game_so_far import GameSoFar, Timer
from device.referee.verdicts import Verdicts
from device.tracking import odds
from device.tracking.story import blended
from device.tracking.told import holding, with_prizes_taken
from device.tracking.tracker import Step
from device.tracking.ways import ways

SECOND_THOUGHTS_NS = 30 * SECOND  # For this long after a result, play may go on and a question may be answered.
CORRECTING_NS = 5 * SECOND  # After a correction or a pause, the table may have more to say.
STALLED_NS = 8 * SECOND  # If play stops for this long when all but one may be out of cards, they are asked.
TIDYING_NS = 3 * SECOND  # Players who are picking piles up may be about to show that they have cards.
HEARING_NS = SECOND  # A slap sooner than this after a question is no answer to it.
LATE_ANSWER_NS = 6 * SECOND
ANSWERS_NS = 3 * SECOND  # After the first slap in answer, for the others.

# How likely the winners must be to be named: if the counts agree, and if only the stop in play says so.
COUNTED_OUT, STOPPED = 0.93, 0.995
NEARLY_OUT = 2  # Cards. Two that stuck together would explain it.
LOST = 6  # A doubt of so many cards means that whole piles went unaccounted for.
TOO_SLOW = 0.9  # A player who does not answer is still in if they are this likely to have cards.
WORTH_ASKING = 0.05  # The chance that the game is over.


class Finish:
    def __init__(self, game: GameSoFar, verdicts: Verdicts) -> None:
        self._game, self._verdicts = game, verdicts
        self.result: Result | None = None
        self.question: Asked | None = None
        self.paused_ns: int | None = None
        self.limit_ns: int | None = None
        self._not_before_ns = 0
        self._answers: dict[int, int] = {}  # When each seat slapped.
        self._asked_ns: int | None = None
        self._looked_ns = self._stalled_ns = -1  # The times for which the end was last looked for.
        self._over = False  # By the counts, when it was.
        self._contradicted = False  # Play went on after a result, and the counts still say that it cannot have.

    def start_clock(self, at_ns: int) -> None:
        limit_s = self._game.setup.rules.time_limit_s
        if limit_s is not None and self.limit_ns is None:
            self.limit_ns = (at_ns if self.paused_ns is None else self.paused_ns) + limit_s * SECOND

    def time_is_up(self, at_ns: int) -> bool:
        return self.limit_ns is not None and self.paused_ns is None and at_ns >= self.limit_ns

    def pause(self) -> None:
        if self.paused_ns is None:
            self.paused_ns = self._game.now_ns

    def resume(self) -> None:
        if self.paused_ns is not None:
            if self.limit_ns is not None:
                self.limit_ns += self._game.now_ns - self.paused_ns
            self.paused_ns = None
            self.hold_open()

    def hold_open(self) -> None:
        self._not_before_ns = self._game.now_ns + CORRECTING_NS

    def timer(self) -> Timer | None:
        game = self._game
        if self._answers:
            return min(self._answers.values()) + ANSWERS_NS, lambda: self.answer(sorted(self._answers))
        if self.result:
            return (self.question.at_ns + SECOND_THOUGHTS_NS, self.drop_question) if self.question else None
        if not game.round or self.paused_ns is not None:
            return None
        quiet_ns, timers = self._quiet_ns(), list[Timer]()
        stalled_ns = max(quiet_ns, game.active_ns + (TIDYING_NS if self._over else STALLED_NS))
        if quiet_ns > self._looked_ns:
            timers.append((quiet_ns, lambda: self._look_for_the_end(quiet_ns)))
        elif self.question:
            timers += [(self.question.at_ns + SECOND_THOUGHTS_NS, self._give_up)] * self._over
        elif stalled_ns > self._stalled_ns:
            timers.append((stalled_ns, lambda: self._stalled(stalled_ns)))
        if self.limit_ns is not None:
            # A hand that is there as time runs out may have laid its card in time.
            hands_ns = [ns + PATIENCE_NS for ns in game.tracker.evidence.hidden.values() if ns <= self.limit_ns]
            timers.append((max(quiet_ns, self.limit_ns, *hands_ns), lambda: self.declare(Ending.TIME_UP)))
        return min(timers, key=lambda timer: timer[0], default=None)

    def declare(self, ending: Ending, at_ns: int | None = None) -> None:
        """Count the cards as they were at this time, or are now."""
        game = self._game
        self.drop_question()
        self._stop(at_ns or game.now_ns + 1)
        leaders = self._leaders() if game.round else ()
        self._announce(leaders, ending)
        if game.round and not leaders:
            self._ask(Question.MOST_CARDS)

    def review(self, cards_may_follow: bool = False) -> None:
        """After a correction, which may have changed the counts or settled a doubt."""
        self.hold_open()
        self.drop_question()
        game, result = self._game, self.result
        if result is None:
            return
        changed = result.draw_cards != game.draw_cards or (not result.winners and game.round and self._leaders())
        if result.ending is Ending.LAST_WITH_CARDS:
            if changed or cards_may_follow:
                self.reopen()
        elif changed:
            self._take_back()
            self.declare(result.ending)

    def may_reopen(self, at_ns: int) -> bool:
        """Whether cards played now would be play going on, and not the table being cleared."""
        result = self.result
        return bool(result and result.ending is Ending.LAST_WITH_CARDS and at_ns - result.at_ns <= SECOND_THOUGHTS_NS)

    def reopen(self, contradicted: bool = False) -> None:
        self._take_back()
        self._contradicted = contradicted
        self._game.tracker.stop_at(None)
        self._game.look()

    def start_again(self) -> None:
        self.result = self.question = None
        self._answers = {}
        self._game.tracker.stop_at(None)
        self.hold_open()

    def is_listening(self, at_ns: int) -> bool:
        """Whether a slap may be meant as an answer. It may for a while even after the question has been dropped."""
        if self._asked_ns is None or at_ns < self._asked_ns + HEARING_NS:
            return False
        return self.question is not None or at_ns < self._asked_ns + LATE_ANSWER_NS

    def hear(self, seat: int, at_ns: int) -> None:
        if self.question:
            self._answers.setdefault(seat, at_ns)

    def answer(self, seats: Collection[int], by_slaps: bool = True) -> None:
        game, result = self._game, self.result
        self.drop_question(seats)
        if result:
            self._take_back()
            return self._announce(tuple(seats), result.ending)
        # One player being slow to slap must not hand the game to another.
        self._note_holders(seats, odds.SILENT_WITH_CARDS if by_slaps else 0)
        holders = tuple(sorted({*seats, *self._surely_holding()}))
        self._note_holders(holders, 0)
        game.recount()
        self._over = self._contradicted = False
        self._stalled_ns = max(self._quiet_ns(), game.active_ns + STALLED_NS)
        if len(holders) == 1:
            self._stop(game.now_ns + 1)
            self._announce(holders, Ending.LAST_WITH_CARDS)
        return None

    def drop_question(self, seats: Collection[int] = ()) -> None:
        if self.question:
            self._game.say(Answered(self._game.now_ns, tuple(seats)))
        self.question, self._answers = None, {}

    def _quiet_ns(self) -> int:
        """When the cards in play can no longer be claimed."""
        game = self._game
        story, table, last = game.story, game.table, game.awards.given[-1:]
        shown_ns = max([story.round.last_card_ns, *map(story.top_ns, story.piles)])
        if len(story.round.spots) < len(story.piles):
            owed = (turn.layers[0][0] for turn in game.tracker.playing.turns(story) if turn.tempo is Tempo.TOGETHER)
            shown_ns = max(shown_ns, story.round.began_ns + OVERDUE_NS * any(map(table.has_cards, owed)))
        closed_ns = game.closed_by.verdict.at_ns if game.closed_by else 0
        quiet_ns = max(shown_ns, closed_ns) + game.rulebook.last_call_ns(table)
        quiet_ns = max(quiet_ns, self._not_before_ns, *(award.verdict.at_ns + SECOND for award in last))
        # A hand may be bringing a card, or turning one face up.
        hands_ns = (hand_ns for hand_ns in game.tracker.evidence.hidden.values() if hand_ns < quiet_ns)
        return max([quiet_ns, *(hand_ns + PATIENCE_NS for hand_ns in hands_ns)])

    def _endings(self) -> tuple[dict[tuple[int, ...] | None, float], tuple[int, ...] | None]:
        """The chance of each set of winners, or of None for play going on, and which of those the counts say."""
        game, chances, counted = self._game, defaultdict[tuple[int, ...] | None, float](float), []
        pause = odds.PAUSE.still_to_come(game.now_ns - game.story.round.last_card_ns)
        for weight, story in game.tracker.at_rest(game.now_ns):
            for chance, winners, _ in ways(story, game.now_ns, game.rulebook.winners, game.verdicts):
                chances[winners] += weight * chance * (pause if winners is None else 1)
                counted.append(winners)
        total = sum(chances.values(), 0.0)
        return {winners: chance / total for winners, chance in chances.items()}, counted[0]

    def _look_for_the_end(self, quiet_ns: int) -> float:
        """Gives the chance that the game is over, if it cannot name the winners."""
        game, self._looked_ns = self._game, max(quiet_ns, self._looked_ns)
        chances, counted = self._endings()
        winners, self._over = max(chances, key=lambda its: chances[its]), counted is not None
        void = game.closed_by and game.closed_by.is_void
        disputed = void and not any(its.lifted for its in game.story.piles.values())
        self._contradicted &= self._over
        sure = chances[winners] >= (COUNTED_OUT if winners == counted else STOPPED)
        if winners and sure and not (disputed or self._contradicted or self.question):
            chance, story = game.winners_without_a_slap().get(winners[0], (0, game.story))
            if chance >= COUNTED_OUT:  # The last pile is theirs too.
                self._verdicts.announce_without_a_slap(winners[0], story)
                return 0
            self._stop(game.now_ns + 1)
            if any(game.cards[seat] for seat in game.setup.seats if seat not in winners):
                self._note_holders([seat for seat in winners if game.cards[seat]], 0)
            self._announce(winners, Ending.LAST_WITH_CARDS)
        return 1 - chances.get(None, 0)

    def _stalled(self, stalled_ns: int) -> None:
        self._stalled_ns = stalled_ns
        if (self._look_for_the_end(0) >= WORTH_ASKING or len(self._surely_holding()) < 2) and not self.result:
            self._ask(Question.HAS_CARDS)

    def _surely_holding(self) -> list[int]:
        """Those with more cards than drift would explain, by a count that has not lost its way."""
        game = self._game
        counts = blended([(chance, story.as_told()) for chance, story in game.stories])
        plenty = (seat for seat in game.setup.seats if game.cards[seat] > NEARLY_OUT and counts[seat].some > TOO_SLOW)
        return [seat for seat in plenty if counts[seat].range[1] - counts[seat].range[0] < LOST]

    def _note_holders(self, seats: Collection[int], silent_with_cards: float) -> None:
        self._game.tracker.add(Step(self._game.now_ns, lambda story: holding(story, seats, silent_with_cards)))
        self._game.look()

    def _stop(self, at_ns: int) -> None:
        game = self._game
        game.tracker.stop_at(at_ns)
        game.look()
        before = game.draw_cards
        game.cards = with_prizes_taken(game.story).cards(game.setup.cards)
        if game.draw_cards != before:
            game.change(with_prizes_taken)

    def _ask(self, question: Question) -> None:
        self.question = Asked(self._game.now_ns, question)
        self._asked_ns = self._game.now_ns
        self._game.say(self.question)

    def _give_up(self) -> None:
        self.drop_question()
        self._stop(self._game.now_ns + 1)
        self._announce((), Ending.LAST_WITH_CARDS)

    def _announce(self, winners: tuple[int, ...], ending: Ending) -> None:
        self.result = Result(self._game.now_ns, winners, self._game.tell_counts(), ending)
        self._game.say(self.result)

    def _take_back(self) -> None:
        self.result = None
        self._game.say(Reopened(self._game.now_ns))

    def _leaders(self) -> tuple[int, ...]:
        """Those with the most cards, or nobody if a doubt could change who they are."""
        game = self._game
        counts = blended([(weight, story.counts) for weight, story in game.tracker.at_rest(game.now_ns)])
        most, seats = max(game.draw_cards), game.setup.seats
        level = [seat for seat in seats if game.cards[seat] == most]
        leaders = [seat for seat in level if most or seat in game.story.round.seats] or level
        for leader in leaders:
            fewest = min(most, counts[leader].range[0])
            for other in seats:
                exact = counts[leader].range == (most, most) and counts[other].range == (game.cards[other],) * 2
                if other != leader and not exact and max(game.cards[other], counts[other].range[1]) >= fewest:
                    return ()
        return tuple(leaders)
