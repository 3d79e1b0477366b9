"""Lights and speaks rulings, and decides which line gives way to which."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from device.core import rulings
from device.core.names import name_key
from device.core.rulings import Ending, First, Notice, Outcome, Reason, Ruling, Verdict
from device.games.setup import MIDDLE, Setup
from device.speech.voice import Voice
from device.wording import notices, verdicts
from device.wording.accounts import Account, Listeners, Medium, Said
from device.wording.controls import Controls
from device.wording.parts import Chime, Line
from device.wording.phrases import QUESTIONS, ROOM_FAULTS, Phrase

# How many lines may already be waiting. A nudge is soon out of date, whereas five players can go out at once.
NUDGE_ROOM, NEWS_ROOM = 2, 6
LONGEST_SHORT_LINE_S = 4.0


class Lamps(Protocol):
    def show(self, steady: Collection[int] = (), blinking: Collection[int] = ()) -> None: ...


class Announcer:
    def __init__(
        self, voice: Voice, lamps: Lamps, setup: Setup, seats: Sequence[int], controls: Controls = Controls.BUTTONS
    ) -> None:
        """`seats[n - 1]` is where the game's player n sits at the table."""
        self._voice, self._lamps, self._setup, self._seats = voice, lamps, setup, seats
        self._full, self._short = (
            Listeners(setup, seats, medium, controls) for medium in (Medium.FULL_VOICE, Medium.SHORT_VOICE)
        )
        # These four hold what the voice may not have finished saying. They are emptied once it is quiet.
        self._waiting: list[Line] = []
        self._faults: list[Verdict] = []  # Slips and early slaps.
        self._explaining: set[tuple[str, str]] = set()
        self._trouble: Line = []  # With the room.
        self._cut_off: set[tuple[str, str]] = set()  # Explanations, in this game.
        self._at_fault: set[int] = set()  # In this round.
        self._gap_untold: Verdict | First | None = None
        self._said_since_cut = False
        self._verdicts: dict[int, Verdict | First] = {}  # Those that stand, by number.
        self._undone: set[int] = set()
        self._latest: Verdict | First | None = None
        self._turn: rulings.Turn | None = None
        self._may_play_on = True  # If the result is taken back. Otherwise another follows at once.

    @property
    def _table(self) -> Listeners:
        return self._full if self._voice.full_lines else self._short

    def explain(self) -> bool:
        """Tells the latest verdict again, with all that explains it. False if none stands."""
        if (verdict := self._latest) is None:
            return False
        self._cut_in(self._opening(account := verdicts.account_of(verdict, self._table)))
        for sentence in account.left_out if self._table.short else account.rules:
            self._say(sentence.line, cut=False)
        return True

    def announce(self, ruling: Ruling) -> None:
        if not self._voice.busy:
            self._waiting, self._faults, self._explaining, self._trouble = [], [], set(), []
        match ruling:
            case Verdict():
                self._verdict(ruling)
            case First():
                self._first(ruling)
                self._gap_untold = ruling if len(ruling.slaps) == 1 else None
            case rulings.RunnerUp():
                self._runner_up(ruling)
            case rulings.Amended(verdict=First() as first):
                self._first(first)
            case rulings.Amended(verdict=Verdict() as verdict):
                self._amend(verdict)
            case rulings.Undone(verdict=number):
                self._start_afresh()
                self._undone.add(number)
                self._latest = None
                self._cut_in(verdicts.undone(self._verdicts.pop(number, None), self._table))
            case rulings.Turn():
                self._light(steady=[ruling.seat], blinking=self._at_fault)
                self._count_chances(ruling)
            case rulings.Asked(question=question):
                self._light(blinking=self._setup.seats)
                self._say([Chime.NOTICE, QUESTIONS[question]], cut=False)
            case rulings.Answered(seats=seats):
                self._light()
                self._may_play_on &= not seats
            case rulings.RoomTrouble(fault=fault):
                self._trouble = [Chime.NOTICE, ROOM_FAULTS[fault]]
                self._say(self._trouble, cut=False)
            case rulings.RoundBegan():
                self._start_afresh()
            case rulings.Told(notice=notice):
                nudge = notice in (Notice.REMINDED, Notice.ASKED, Notice.SLAP_TOO)
                self._queue(notices.told(ruling, self._table).in_full, NUDGE_ROOM if nudge else NEWS_ROOM)
            case rulings.Waiting():
                self._queue(self._opening(account := notices.waiting(ruling, self._table)), NEWS_ROOM)
                self._follow_up(account)
            case rulings.Recounted():
                self._queue([Chime.NOTICE, Phrase.RECOUNTED], NUDGE_ROOM)
            case rulings.Refused():
                self._queue([Chime.FAULT, Phrase.REFUSED], NUDGE_ROOM)
            case rulings.Result(winners=winners):
                self._light(steady=winners)
                self._say(self._opening(account := notices.result(ruling, self._table)), cut=False)
                self._follow_up(account)
                self._may_play_on = ruling.ending is Ending.LAST_WITH_CARDS
            case rulings.Reopened():
                # It can come straight after the correction that caused it, which must still be heard.
                self._start_afresh()
                if self._may_play_on:
                    self._queue([Chime.NOTICE, Phrase.REOPENED], NEWS_ROOM)

    def _first(self, first: First) -> None:
        self._verdicts[first.number] = self._latest = first
        self._gap_untold = None
        self._light(steady=first.seats)
        self._tell(verdicts.account_of(first, self._table))

    def _verdict(self, verdict: Verdict) -> None:
        self._verdicts[verdict.number] = self._latest = verdict
        if verdict.outcome in (Outcome.SLIP, Outcome.EARLY):
            self._at_fault.update(verdict.seats)
            self._light(blinking=self._at_fault)
        elif verdict.outcome is not Outcome.PLAY_ON:
            self._light_award(verdict)

        # Slaps come close together, and a player whose fault is cut off must still be told what it costs.
        early = [fault.seats[0] for fault in self._faults if fault.outcome is Outcome.EARLY]
        fined = [fault.seats[0] for fault in self._faults if fault.payers]
        account = verdicts.account_of(verdict, self._table)
        if verdict.outcome is Outcome.EARLY:
            account = verdicts.early(list(dict.fromkeys([*early, *verdict.seats])), self._table)
        self._cut_in(self._opening(account))
        if fined:
            self._queue(verdicts.also_slipped(fined, self._table), NEWS_ROOM)
        if self._trouble:  # It is said only once in each spell, and may be why this verdict is void.
            self._queue(self._trouble, NEWS_ROOM)
        self._follow_up(account)
        self._faults = [*self._faults, verdict] if verdict.outcome in (Outcome.SLIP, Outcome.EARLY) else []
        self._gap_untold = (
            verdict if verdict.outcome is Outcome.WIN and verdict.slaps and not verdict.too_close else None
        )

    def _runner_up(self, runner_up: rulings.RunnerUp) -> None:
        won = self._gap_untold
        if won is None or won.number != runner_up.verdict:
            return
        self._gap_untold = None
        follows_on = self._table.short and not self._said_since_cut
        if line := verdicts.margin(won, runner_up.behind_ns, self._table, follows_on):
            self._queue(line, NEWS_ROOM)

    def _count_chances(self, turn: rulings.Turn) -> None:
        before, self._turn = self._turn, turn
        if turn.chances and not self._faults:  # A slip must be heard to its end, and by then this would be stale.
            goes_on = before and before.seat == turn.seat and before.chances == turn.chances + 1
            if goes_on:
                self._cut_in(notices.chances_left(turn))
            else:
                self._tell(notices.chances(turn, self._table))

    def _opening(self, account: Account) -> Line:
        return account.in_short if self._table.short else account.in_full

    def _tell(self, account: Account) -> None:
        self._cut_in(self._opening(account))
        self._follow_up(account)

    def _follow_up(self, account: Account) -> None:
        """With whatever a short line left out that must be said, or that is new to one of its players."""
        players = [name_key(self._setup.player(seat).name) for seat in account.players]
        for sentence in account.left_out if self._table.short else ():
            new = {(player, sentence.key) for player in players} - self._voice.explained
            if sentence.said is Said.FIRST_TIME and new:
                self._voice.explained |= new
                self._explaining |= new
            elif sentence.said is not Said.ALWAYS:
                continue
            self._queue(sentence.line, NEWS_ROOM)

    def _amend(self, verdict: Verdict) -> None:
        self._gap_untold, self._faults = None, []
        if verdict.number in self._undone and verdict.reason is not Reason.TABLE_DECIDED:  # It has been redone.
            self._undone.remove(verdict.number)
            self._verdict(verdict)
            return
        before = self._verdicts.get(verdict.number)
        self._verdicts[verdict.number] = self._latest = verdict
        if verdict.outcome in (Outcome.SLIP, Outcome.EARLY):
            self._light(blinking=verdict.seats)
        else:
            self._light_award(verdict)
        # A verdict that was given to a seat is amended again as each pile is picked up. That is not worth saying.
        same = isinstance(before, Verdict) and _gist(before) == _gist(verdict)
        if not same or verdict.reason is Reason.OTHER_PAIR_TAKEN:
            self._tell(verdicts.amended(verdict, self._table))

    def _light_award(self, verdict: Verdict) -> None:
        if verdict.outcome is Outcome.VOID:
            self._light(blinking=verdict.seats)
        else:
            self._light(steady=verdict.seats, blinking=set(map(self._setup.seat_at, verdict.spots)) - {MIDDLE})

    def _light(self, steady: Iterable[int] = (), blinking: Iterable[int] = ()) -> None:
        self._lamps.show([self._seats[n - 1] for n in steady], [self._seats[n - 1] for n in blinking])

    def _start_afresh(self) -> None:
        self._light()
        self._at_fault, self._faults, self._gap_untold = set(), [], None

    def _cut_in(self, line: Line) -> None:
        # An explanation that is cut off is given once more. In a quick game it might be cut off every time.
        self._voice.explained -= self._explaining - self._cut_off
        self._cut_off |= self._explaining
        self._waiting, self._explaining = [], set()
        self._say(line, cut=True)

    def _queue(self, line: Line, room: int) -> None:
        if len(self._waiting) < room and line not in self._waiting[-1:]:
            self._waiting.append(line)
            self._say(line, cut=False)

    def _say(self, line: Line, cut: bool) -> None:
        self._said_since_cut = not cut
        self._voice.say(*line, cut=cut, longest_s=LONGEST_SHORT_LINE_S if self._table.short else None)


def _gist(verdict: Verdict) -> tuple[object, ...]:
    return verdict.outcome, verdict.seats, verdict.payers
