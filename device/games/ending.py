"""The clock, the end of the game, and the question that is asked when the winner depends on a doubtful count."""

from collections.abc import Collection

from device.core.ledger import draw
from device.core.rulings import Answered, Asked, Ending, Question, Reopened, Result
from device.core.time import SECOND
from device.games.game import SECOND_THOUGHTS_NS
from device.games.table import Table, Timer

CORRECTING_NS = 5 * SECOND  # After a correction or a pause, the table may have more to say.
STALLED_NS = 8 * SECOND  # If play stops for this long when all but one may be out of cards, they are asked.
TIDYING_NS = 3 * SECOND  # Players who are picking piles up may be about to show that they have cards.
HEARING_NS = SECOND  # A slap sooner than this after a question is no answer to it.
LATE_ANSWER_NS = 6 * SECOND
ANSWERS_NS = 3 * SECOND  # After the first slap in answer, for the others.


class Finish:
    def __init__(self, table: Table) -> None:
        self._table, self._counts = table, table.counts
        self.result: Result | None = None
        self.question: Asked | None = None
        self.paused_ns: int | None = None
        self.limit_ns: int | None = None
        self._not_before_ns = 0
        self._answers: dict[int, int] = {}  # When each seat slapped.
        self._asked_ns: int | None = None
        self._asked_after_ns = -1  # The table's `active_ns` at the last answer: each stall brings one question.
        self._contenders: Collection[int] = table.setup.seats

    def start_clock(self, at_ns: int) -> None:
        limit_s = self._table.setup.rules.time_limit_s
        if limit_s is not None and self.limit_ns is None:
            self.limit_ns = (at_ns if self.paused_ns is None else self.paused_ns) + limit_s * SECOND

    def time_is_up(self, at_ns: int) -> bool:
        return self.limit_ns is not None and self.paused_ns is None and at_ns >= self.limit_ns

    def pause(self) -> None:
        if self.paused_ns is None:
            self.paused_ns = self._table.now_ns

    def resume(self) -> None:
        if self.paused_ns is not None:
            if self.limit_ns is not None:
                self.limit_ns += self._table.now_ns - self.paused_ns
            self.paused_ns = None
            self.hold_open()

    def hold_open(self) -> None:
        self._not_before_ns = self._table.now_ns + CORRECTING_NS

    def timer(self, quiet_ns: int | None, contenders: Collection[int], disputed: bool) -> Timer | None:
        """`quiet_ns` is when the cards in play can no longer be claimed, if that is known.

        The `contenders` are those who were still in. It is `disputed` if a void may yet give one of them cards.
        """
        counts, active_ns = self._counts, self._table.active_ns
        if self._answers:
            return min(self._answers.values()) + ANSWERS_NS, lambda: self.answer(sorted(self._answers))
        if self.result:
            return (self.question.at_ns + SECOND_THOUGHTS_NS, self.drop_question) if self.question else None
        self._contenders = contenders
        if quiet_ns is None or self.paused_ns is not None:
            return None
        over_ns, holders = max(quiet_ns, self._not_before_ns), counts.holders
        timers: list[Timer] = []
        if self.limit_ns is not None and len(holders) > 1:
            timers.append((max(over_ns, self.limit_ns), lambda: self.declare(Ending.TIME_UP)))
        if len(holders) < 2:
            if not disputed and self._leaders() and counts.in_doubt.issubset(holders):
                timers.append((over_ns, lambda: self.declare(Ending.LAST_WITH_CARDS)))
            elif self.question:
                timers.append((self.question.at_ns + SECOND_THOUGHTS_NS, self._give_up))
            else:
                timers.append((max(over_ns, active_ns + TIDYING_NS), lambda: self._ask(Question.HAS_CARDS)))
        elif not self.question and active_ns > self._asked_after_ns:
            timers.append((max(over_ns, active_ns + STALLED_NS), self._stalled))
        return min(timers, key=lambda timer: timer[0], default=None)

    def declare(self, ending: Ending, begun: bool = True) -> None:
        self.drop_question()
        self._announce(self._leaders() if begun else (), ending)
        if begun and not self._leaders():
            self._ask(Question.MOST_CARDS)

    def review(self) -> None:
        """After a correction, which may have changed the counts or settled a doubt."""
        self.hold_open()
        self.drop_question()
        result = self.result
        if result and (result.draw_cards != self._counts.draw_cards or (not result.winners and self._leaders())):
            self.reopen()
            if result.ending is not Ending.LAST_WITH_CARDS:
                self.declare(result.ending)

    def may_reopen(self, at_ns: int) -> bool:
        """Whether cards played now would be play going on, and not the table being cleared."""
        result = self.result
        return bool(result and result.ending is Ending.LAST_WITH_CARDS and at_ns - result.at_ns <= SECOND_THOUGHTS_NS)

    def reopen(self) -> None:
        self.result = None
        self._table.say(Reopened(self._table.now_ns))

    def is_listening(self, at_ns: int) -> bool:
        """Whether a slap may be meant as an answer. It may for a while even after the question has been dropped."""
        if self._asked_ns is None or at_ns < self._asked_ns + HEARING_NS:
            return False
        return self.question is not None or at_ns < self._asked_ns + LATE_ANSWER_NS

    def hear(self, seat: int, at_ns: int) -> None:
        if self.question:
            self._answers.setdefault(seat, at_ns)

    def answer(self, seats: Collection[int], by_slaps: bool = True) -> None:
        counts, result = self._counts, self.result
        self.drop_question(seats)
        if result:
            self.reopen()
            return self._announce(tuple(seats), result.ending)
        before = counts.draw_cards
        # One player being slow to slap must not hand the game to another.
        holding = {*seats, *(self._sure_holders() if by_slaps else ())}
        for seat in counts.seats:
            (counts.find_card if seat in holding else counts.write_off)(seat)
        if counts.draw_cards != before:
            self._table.say_counts()
        self._asked_after_ns = self._table.active_ns
        if len(holding) == 1:
            self._announce(tuple(holding), Ending.LAST_WITH_CARDS)
        return None

    def drop_question(self, seats: Collection[int] = ()) -> None:
        if self.question:
            self._table.say(Answered(self._table.now_ns, tuple(seats)))
        self.question, self._answers = None, {}

    def _ask(self, question: Question) -> None:
        self.question = Asked(self._table.now_ns, question)
        self._asked_ns = self._table.now_ns
        self._table.say(self.question)

    def _stalled(self) -> None:
        self._asked_after_ns = self._table.active_ns
        if len(self._sure_holders()) < 2:
            self._ask(Question.HAS_CARDS)

    def _give_up(self) -> None:
        self.drop_question()
        self._announce((), Ending.LAST_WITH_CARDS)

    def _announce(self, winners: tuple[int, ...], ending: Ending) -> None:
        self.result = Result(self._table.now_ns, winners, self._counts.draw_cards, ending)
        self._table.say(self.result)

    def _sure_holders(self) -> list[int]:
        return [seat for seat in self._counts.holders if self._counts.surely_has_cards(seat)]

    def _leaders(self) -> tuple[int, ...]:
        """Those with the most cards, or nobody if a doubt could change who they are."""
        counts, margins = self._counts, self._counts.margins
        most = max(counts.draw_cards)
        level = [seat for seat in counts.seats if counts[draw(seat)] == most]
        leaders = [seat for seat in level if most or seat in self._contenders] or level
        for leader in leaders:
            for other in counts.seats:
                doubt = margins[leader] + margins[other]
                if other != leader and doubt and most - counts[draw(other)] <= doubt:
                    return ()
        return tuple(leaders)
