"""Lights and speaks rulings, and decides which line gives way to which."""

from collections.abc import Iterable, Sequence

from device.core import rulings
from device.core.rulings import Notice, Outcome, Reason, Ruling, Verdict
from device.core.setup import Setup
from device.core.time import MS
from device.io.lamps import Lamps
from device.speech.chimes import Chime
from device.speech.lines import Line, Lines
from device.speech.phrases import Phrase
from device.speech.voice import Voice

CLOSE_NS = 200 * MS  # Beyond this the table can see for itself who was first.
# How many lines may already be waiting. A nudge is soon out of date, whereas five players can go out at once.
NUDGE_ROOM, NEWS_ROOM = 2, 6


class Announcer:
    def __init__(self, voice: Voice, lamps: Lamps, setup: Setup, seats: Sequence[int]) -> None:
        """`seats[n - 1]` is where the game's player n sits at the table."""
        self._voice, self._lamps, self._setup, self._seats = voice, lamps, setup, seats
        self._lines = Lines(setup, seats)
        self._waiting: list[Line] = []  # Queued since the voice was last quiet or cut off,
        self._faults: list[Verdict] = []  # and the slips and early slaps that it may not have finished telling.
        self._at_fault: set[int] = set()  # In this round.
        self._gap_untold: Verdict | rulings.First | None = None
        self._amended: Verdict | None = None

    def announce(self, ruling: Ruling) -> None:
        if not self._voice.busy:
            self._waiting, self._faults = [], []
        match ruling:
            case Verdict():
                self._verdict(ruling)
            case rulings.First(slaps=slaps):
                self._light(steady=(slap.seat for slap in slaps))
                self._cut_in(self._lines.first(ruling))
                self._gap_untold = ruling if len(slaps) == 1 else None
            case rulings.RunnerUp():
                self._runner_up(ruling)
            case rulings.Amended(verdict=verdict):
                self._amend(verdict)
            case rulings.Undone():
                self._start_afresh()
                self._cut_in([Chime.NOTICE, Phrase.UNDONE])
            case rulings.RoundBegan():
                self._start_afresh()
            case rulings.Told(notice=notice):
                nudge = notice in (Notice.REMINDED, Notice.ASKED)
                self._queue(self._lines.notice(ruling), NUDGE_ROOM if nudge else NEWS_ROOM)
            case rulings.Waiting():
                self._queue(self._lines.waiting(ruling), NEWS_ROOM)
            case rulings.Recounted():
                self._queue([Chime.NOTICE, Phrase.RECOUNTED], NUDGE_ROOM)
            case rulings.Refused():
                self._queue([Chime.FAULT, Phrase.REFUSED], NUDGE_ROOM)
            case rulings.Result(winners=winners):
                self._light(steady=winners)
                self._voice.say(*self._lines.result(ruling), cut=False)
            case rulings.Reopened():
                # It can come on the heels of the correction that caused it, which must still be heard.
                self._start_afresh()
                self._queue([Chime.NOTICE, Phrase.REOPENED], NEWS_ROOM)

    def _verdict(self, verdict: Verdict) -> None:
        if verdict.outcome in (Outcome.SLIP, Outcome.EARLY):
            self._at_fault.update(verdict.seats)
            self._light(blinking=self._at_fault)
        else:
            self._light_award(verdict)

        # Hands come down within moments of each other, and a fault that is cut off still has its cost.
        early = [fault.seats[0] for fault in self._faults if fault.outcome is Outcome.EARLY]
        fined = [fault.seats[0] for fault in self._faults if fault.payers]
        if verdict.outcome is Outcome.EARLY:
            self._cut_in(self._lines.early(list(dict.fromkeys([*early, *verdict.seats]))))
        else:
            self._cut_in(self._lines.verdict(verdict))
        if fined:
            self._queue(self._lines.also_slipped(fined), NEWS_ROOM)
        self._faults = [*self._faults, verdict] if verdict.outcome in (Outcome.SLIP, Outcome.EARLY) else []
        self._gap_untold = verdict if verdict.outcome is Outcome.WIN else None

    def _runner_up(self, runner_up: rulings.RunnerUp) -> None:
        won = self._gap_untold
        if won is None or won.number != runner_up.verdict:
            return
        self._gap_untold = None
        if runner_up.behind_ns <= CLOSE_NS or isinstance(won, rulings.First):  # With no cards, the gap is the news.
            self._queue(self._lines.gap(won.slaps[0].seat, runner_up.behind_ns), NEWS_ROOM)

    def _amend(self, verdict: Verdict) -> None:
        before, self._amended, self._gap_untold, self._faults = self._amended, verdict, None, []
        self._light_award(verdict)
        # A verdict given on trust is amended again as each pile is picked up, which is no news to the table.
        same = before and (before.number, before.seats, before.payers) == (
            verdict.number,
            verdict.seats,
            verdict.payers,
        )
        if not same or verdict.reason is Reason.OTHER_PAIR_TAKEN:
            self._cut_in(self._lines.amended(verdict))

    def _light_award(self, verdict: Verdict) -> None:
        if verdict.outcome is Outcome.VOID:
            self._light(blinking=verdict.seats)
        else:
            self._light(steady=verdict.seats, blinking=map(self._setup.seat_at, verdict.spots))

    def _light(self, steady: Iterable[int] = (), blinking: Iterable[int] = ()) -> None:
        self._lamps.show([self._seats[n - 1] for n in steady], [self._seats[n - 1] for n in blinking])

    def _start_afresh(self) -> None:
        self._light()
        self._at_fault, self._faults, self._gap_untold = set(), [], None

    def _cut_in(self, line: Line) -> None:
        self._waiting = []
        self._voice.say(*line)

    def _queue(self, line: Line, room: int) -> None:
        if len(self._waiting) < room and line not in self._waiting[-1:]:
            self._waiting.append(line)
            self._voice.say(*line, cut=False)
