"""Refereeing a game, from its first card until the table turns to something else."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from device.app import corrections
from device.app.box import DISK_S, Box
from device.app.cues import Cues
from device.app.decks import DeckInPlay
from device.app.gestures import Gesture, Signal, WithSlap
from device.app.modes.dealing import spoken
from device.app.modes.spots import check_table, find_spots, place_spots
from device.app.modes.steps import ViewChanged, ask, look, next_answer, until
from device.app.refusals import Why
from device.app.requests import Correct, Explain, ForLobby
from device.app.session import GameSession, LogLines
from device.app.state import Phase
from device.app.tick import Mode, Tick
from device.core import events
from device.core.events import RoomFault
from device.core.race import RACE_NS
from device.core.rulings import Answered, Asked, First, Reopened, Result, RoundBegan, Ruling, Verdict
from device.core.time import SECOND
from device.games.catalog import BUTTONS_ONLY
from device.games.game import Game
from device.records.log.store import Source
from device.records.log.writer import LogWriter, OpenGame
from device.records.recordings.recorder import Recorder
from device.referee.ending import SECOND_THOUGHTS_NS
from device.settings.roster import is_colour
from device.speech.announcer import Announcer
from device.wording import opening
from device.wording.aim import Aiming
from device.wording.parts import Line
from device.wording.prompts import Prompt
from vision.cameras import CameraLost
from vision.watching.camera_monitor import Fault

FIRST_FLIP_NS = 8 * SECOND  # A slap after this, with no card seen yet, suggests that the spots are wrong.
CHEERING_NS = 5 * SECOND  # A slap this soon after the end is not someone joining the next game.
CLEARS_AWAY = {Signal.TAP, Signal.WITH_CALLOUT, Signal.LET_GO}  # After the end. The others correct the game.
SAVE_SPOTS_NS = 20 * SECOND  # After a power cut, the piles are looked for where they had crept to when last saved.


class TeachInstead(Exception):  # noqa: N818
    """The players have given up this game, to teach its cards."""

    def __init__(self, deck: str | None = None) -> None:
        self.deck = deck


def new_record(box: Box, writer: LogWriter, game: Game = BUTTONS_ONLY, deck: DeckInPlay | None = None) -> OpenGame:
    setup = box.setup(game, box.state.table.seats, deck.cards if deck else None)
    return writer.begin(setup, deck.name if deck else "", box.state.source)


class GameMode:
    def __init__(self, box: Box, writer: LogWriter, session: GameSession, recorder: Recorder | None = None) -> None:
        self._box, self._writer, self._session, self._recorder = box, writer, session, recorder
        self._announcer = Announcer(box.voice, box.lamps, session.setup, session.seats, box.controls)
        session.controls = box.controls
        self._cues, self._at_real_table = Cues(), box.state.source is Source.PLAY
        self._stands_in = box.state.session is not None  # For a game that is waiting for its camera.
        self._save_ns = 0
        session.listeners += [self._remember, self._announce, self._cues.follow]

    def play(self) -> Mode[Tick | None]:
        """Gives the tick that cleared away a finished game, for the lobby to act on."""
        box, session = self._box, self._session
        with self._on_the_table():
            if session.record.lines:
                session.hold()  # A slap whose callout was cut off by a restart must not be fined.
            elif session.deck:
                box.say_all([*self._introduction(), [Prompt.FLIP]])
            else:
                box.say_all([[Prompt.BUTTONS_ONLY], *self._introduction()], cut=False)
            while not session.abandoned:
                try:
                    if session.held:
                        yield from until(self._is_ended_meanwhile, self._carry_on())
                        continue
                    if self._is_finished_with(tick := (yield)):
                        return tick
                    self._referee(tick)
                    if self._at_real_table and not session.referee.result:
                        yield from until(self._is_ended_meanwhile, self._see_to_troubles(tick))
                except ViewChanged:
                    session.hold()
                except CameraLost:
                    session.hold()
                    if not (yield from wait_for_camera(box, self._writer)):
                        break
        return None

    def _introduction(self) -> Iterator[Line]:
        """Whoever sits in an unnamed seat inherits its help, so the table is told of that."""
        if not self._at_real_table:  # The demo deals for itself.
            return
        setup, seats = self._session.setup, self._session.seats
        for player, seat in enumerate(seats, 1):
            if is_colour(setup.player(player).name):
                yield from opening.help_given(setup, player, seat)
        if deck := self._session.deck:
            yield from opening.not_taught([spoken(card) for card in deck.lacks(self._session.game)])
            yield from opening.how_to_deal(setup, seats)

    def _is_ended_meanwhile(self, tick: Tick) -> bool:
        """Whatever the box has stopped play for, the page can still correct the game, or end it."""
        if request := tick.take(Correct):
            corrections.serve(self._box, self._session, request)
        return self._session.abandoned or not self._session.held

    @contextmanager
    def _on_the_table(self) -> Iterator[None]:
        box, state, session = self._box, self._box.state, self._session
        with ExitStack() as stack:
            stack.callback(setattr, state, "session", state.session)
            stack.callback(state.changed, "records")
            stack.callback(box.lamps.show)
            stack.callback(self._save_table)
            stack.enter_context(closing(session))
            stack.enter_context(box.offering(Phase.PLAYING))
            if self._recorder:
                stack.callback(self._check_recorder, self._recorder)
                stack.callback(self._recorder.close)
            state.session = state.last_session = session
            box.name_players()
            yield

    def _is_finished_with(self, tick: Tick) -> bool:
        """A game that is over stays for a while, so that it can be corrected. The demo's stays until it is replaced."""
        referee = self._session.referee
        if referee.result is None or tick.holding or not self._at_real_table:
            return False
        over_ns = self._session.now_ns - referee.result.at_ns
        asked = not CLEARS_AWAY.isdisjoint(tick.gestures) or isinstance(tick.request, ForLobby)
        joining = tick.slapped and over_ns > CHEERING_NS and self._session.is_settled
        return bool(asked or joining or over_ns > SECOND_THOUGHTS_NS)

    def _referee(self, tick: Tick) -> None:
        box, session = self._box, self._session
        troubled = {seat for seat, _ in box.health.troubles if session.game.callouts}
        tick.input_lost |= not troubled.isdisjoint(tick.slapped)  # Their callout may be the button that is faulty.
        session.keeps_pictures = box.config.records.keep_pictures
        session.hear(tick)
        session.see(tick.shot, tick.stale)
        if self._recorder:
            self._record(self._recorder, tick)
        if request := tick.take(Correct):
            corrections.serve(box, session, request)
        elif explain := tick.take(Explain):
            self._explain(explain)
        elif session.paused and tick.presses and not (tick.slapped and session.game.callouts):
            self._announcer.explain()
        elif session.deck and place_spots(box, session.game, tick):
            session.release(box.state.table.homes)
        if tick.choice:
            session.choose(tick.choice)
        for gesture in tick.gestures:
            self._obey(gesture)
        waiting = not (session.referee.paused or session.referee.result or session.referee.question or box.voice.busy)
        if box.config.sound.count and session.game.callouts and waiting and self._cues.count(session.now_ns):
            box.voice.say(Prompt.COUNT)

    def _explain(self, request: Explain) -> None:
        """The answer has the words too, for a screen with no sound."""
        mailbox = self._box.mailbox
        before = mailbox.last_said
        if not self._announcer.explain():
            return request.refuse(Why.NOTHING_TO_EXPLAIN)
        return request.grant(text=" ".join(line.text for line in mailbox.said_since(before)))

    def _obey(self, gesture: Gesture) -> None:
        session = self._session
        if gesture is Signal.TAP and not (session.deck or session.paused):
            session.end()
        elif gesture is Signal.TAP and not session.referee.result:
            corrections.pause(self._box, session, not session.paused)
        elif gesture is Signal.TWO_TAPS:
            session.correct(partial(events.Undo, verdict=session.to_undo))
        elif gesture is Signal.THREE_TAPS:
            session.correct(partial(events.Redo, verdict=session.to_redo))
        elif isinstance(gesture, WithSlap) and gesture.seat in session.seats:
            session.correct(partial(events.GiveTo, seat=session.seats.index(gesture.seat) + 1, verdict=session.latest))

    def _see_to_troubles(self, tick: Tick) -> Mode[None]:
        """Everything that stops play for more than a tick."""
        box, session, cues = self._box, self._session, self._cues
        if self._asks_to_end(tick):
            if (yield from self._ask(Prompt.END_GAME)):
                session.end()
        elif box.panel.missing.intersection(session.seats) and not session.paused:
            yield from self._wait_for_buttons()
        if session.paused or session.abandoned or not (session.deck and box.feed):
            return
        unseen, room = not session.referee.begun and session.now_ns > FIRST_FLIP_NS, session.room_trouble
        if box.camera_problem:
            raise CameraLost(box.camera_problem)
        if box.feed.misexposed:
            session.hold()
            box.say(Prompt.NEW_LIGHT, cut=False)
            yield from look(box, afresh=True)
            self._play_on()
        elif session.fault is Fault.TOO_LOW and room:
            yield from self._wait_to_be_raised()
        elif tick.slapped and (unseen or (room and room.fault is RoomFault.OUT_OF_VIEW)):
            if (yield from self._ask(Prompt.NO_PILES)):
                yield from self._find_spots()
        elif unseen and cues.remind_to_begin(session.now_ns):
            box.say(Prompt.FLIP, cut=False)
        elif cues.offer_teaching() and (yield from self._ask(Prompt.UNKNOWN_CARDS)):
            session.abandoned = True  # Its counts mean nothing.
            raise TeachInstead

    def _asks_to_end(self, tick: Tick) -> bool:
        """The second way needs no callout button."""
        return Signal.WITH_CALLOUT in tick.gestures or (Signal.LET_GO in tick.gestures and self._session.referee.paused)

    def _ask(self, question: Prompt) -> Mode[bool]:
        self._session.hold()
        if not (yes := (yield from ask(self._box, question))):
            self._play_on()
        return yes

    def _wait_for_buttons(self) -> Mode[None]:
        box, session = self._box, self._session
        session.hold()
        box.say(Prompt.BUTTONS_UNPLUGGED, cut=False)
        while box.panel.missing.intersection(session.seats):
            if self._asks_to_end((yield)) and (yield from ask(box, Prompt.END_GAME)):
                return session.end()
        return self._play_on()

    def _wait_to_be_raised(self) -> Mode[None]:
        """The referee has just said that the camera is too low. Every claim would be void until it is moved."""
        self._session.hold()
        with self._box.offering(yes="Find the piles"):
            self._box.say(Aiming.AIM_AGAIN, cut=False)
            yield from next_answer()
        yield from self._find_spots()

    def _carry_on(self) -> Mode[None]:
        """After a time in which the table was not watched."""
        if self._session.deck and not (yield from check_table(self._box, self._session)):
            yield from self._find_spots()
        else:
            self._play_on()

    def _find_spots(self) -> Mode[None]:
        box, session = self._box, self._session
        found = yield from find_spots(box, session.game, mid_game=session.referee.begun)
        if found and not session.referee.begun:
            session.abandoned = True  # The cards that were laid to show the spots are no flip.
        else:
            self._play_on(found)

    def _play_on(self, new_spots: bool = False) -> None:
        table = self._box.state.table
        self._session.release(*(table.homes, table.card_length) if new_spots else (None, 0))
        self._box.say(Prompt.PAUSED if self._session.paused else Prompt.PLAY_ON, cut=False)

    def _announce(self, lines: LogLines) -> None:
        box, rulings = self._box, [line for line in lines if isinstance(line, Ruling)]
        for ruling in rulings:
            self._announcer.announce(ruling)
            if isinstance(ruling, RoundBegan | Verdict | First | Result | Reopened):
                box.state.show("")  # Play has moved on from whatever else was said.
            if isinstance(ruling, Result | Reopened | Asked | Answered):
                box.state.show(choices={})  # The session's choices have changed, so the prompt needs a new id.
            if isinstance(ruling, Result | Reopened):
                box.state.changed("records")
        if (
            self._at_real_table
            and self._session.is_settled
            and not box.state.event_is_on
            and any(isinstance(its, Result | Answered) for its in lines)
        ):
            box.say(Prompt.REMATCH, cut=False)
        if rulings:
            box.publish()
        for ruling in rulings:  # After the state, so that whoever hears of one can already see it there.
            box.tell(self._session.text, ruling)

    def _remember(self, lines: LogLines) -> None:
        session = self._session
        numbered = session.referee.begun and session.record.number != self._box.state.table.game
        if numbered or any(isinstance(line, RoundBegan) and line.at_ns >= self._save_ns for line in lines):
            self._save_ns = session.now_ns + SAVE_SPOTS_NS
            self._save_table(DISK_S if numbered else 0)

    def _save_table(self, wait_s: float = DISK_S) -> None:
        """What is needed to carry on after a restart: which game it was, and where its piles have crept to."""
        session, table = self._session, self._box.state.table
        if session.referee.begun and not self._stands_in:
            table.game = None if session.abandoned else session.record.number
            if session.homes:
                table.homes = list(session.homes)
                table.keep_spots(session.game)
            self._box.save_table(wait_s)

    def _check_recorder(self, recorder: Recorder) -> None:
        if problem := recorder.new_problem():
            self._box.state.warn(problem)

    def _record(self, recorder: Recorder, tick: Tick) -> None:
        """A recording has no pauses or corrections, so presses that were no claim are left out."""
        session = self._session
        self._check_recorder(recorder)
        if tick.shot and tick.shot.at_ns >= session.origin_ns:
            recorder.frame(tick.shot.at_ns - session.origin_ns, tick.shot.picture, tick.shot.doubt_ns)
        for edge in () if session.paused or tick.holding else session.its_own(tick.edges):
            recorder.edge(edge)


def buttons_only(box: Box, writer: LogWriter, record: OpenGame | None = None) -> Mode[Tick | None]:
    record = record or new_record(box, writer)
    session = GameSession(writer, record, box.state.table, None, box.clock, box.pictures, box.watching)
    return GameMode(box, writer, session).play()


def wait_for_camera(box: Box, writer: LogWriter) -> Mode[bool]:
    """Settles slaps with buttons only meanwhile. False if the players finish before the camera is back."""
    slapped_ns, back = -RACE_NS, False

    def camera_is_back(tick: Tick) -> bool:
        nonlocal slapped_ns, back
        slapped_ns = tick.heard_ns if tick.slapped else slapped_ns
        over = box.state.phase is Phase.OVER
        back = tick.shot is not None and tick.heard_ns - slapped_ns >= RACE_NS and not over
        return back

    yield from until(camera_is_back, buttons_only(box, writer))
    return back
