"""Taking turns at the table: by the rota, or in an event's heats and final."""

from collections.abc import Iterator, Sequence
from functools import partial

from device.app.box import Box
from device.app.refusals import Why
from device.app.session import GameSession
from device.app.tick import Mode
from device.core.errors import Conflict
from device.core.names import name_key
from device.core.time import SECOND
from device.games.setup import MIN_PLAYERS
from device.records.club import event_store
from device.records.club.event import Call, ClubEvent
from device.records.club.rota import Rota, rota
from device.records.log.store import open_log
from device.records.log.writer import LogWriter
from device.settings.config import Config
from device.settings.home import recorded_names_folder
from device.speech.names import can_say
from device.wording.club import Club
from device.wording.parts import COMMA, STOP, Line, Part, Unseated
from device.wording.prompts import Prompt

NAMES_READY_NS = 5 * SECOND  # The longest wait for the voice to render a name that it has not said before.
LINE_LETTERS = 40  # A list of names is cut into lines of about this many, which take under 4 s to say.
PAUSE_LETTERS = 6  # A name is said slowly and has a pause after it, which is as long as this many more.
LOST_SEATS = "This box no longer has all the event's seats: choose its seats again, on the event's page."


def tell_who_is_next(box: Box, writer: LogWriter) -> Mode[None]:
    """In the background. Between games it keeps any event up with the log, and names those who should sit down."""
    state, caller, seen, begun = box.state, _Caller(box, writer), None, None
    while True:
        yield
        if (session := state.session) and not session.is_settled:
            if session.key != begun:
                caller.warn_of_friendly(session)
            begun = session.key
            continue
        now = state.revisions["records"], state.settings.revision, session and session.key
        if now != seen and _may_speak(box) and not state.occupied:
            seen = now
            yield from caller.look()


def _may_speak(box: Box) -> bool:
    """Not over a question, such as whether to carry on the last game."""
    return box.state.idle and "yes" not in box.state.prompt.choices


def part_played_in(event: ClubEvent, session: GameSession) -> str:
    names = [player.name for player in session.setup.players]
    return event.part_played_by(session.record.number, session.setup.game, names)


class _Caller:
    """It speaks once after each game, and again whenever an event calls other players or has another champion."""

    def __init__(self, box: Box, writer: LogWriter) -> None:
        self._box, self._writer = box, writer
        self._event: ClubEvent | None = None
        self._game: str | None = None  # The key of the last one that was finished.
        self._told: tuple[Call | None, list[str]] = (None, [])
        self._shown: str | None = None

    def warn_of_friendly(self, session: GameSession) -> None:
        if self._event and self._event.call and part_played_in(self._event, session) == "friendly":
            self._box.speak(Club.FRIENDLY, cut=False)

    def look(self) -> Mode[None]:
        box, session = self._box, self._box.state.session
        new_result = session is not None and session.key != self._game
        job = box.changes.submit(self._read, new_result)
        job.add_done_callback(lambda _: box.clock.wake())
        while not job.done():
            yield
        if job.exception():  # The log's own troubles are reported elsewhere, and the next change brings another look.
            return
        event, turns = job.result()
        news = (event.call, event.champions) if event else (None, [])
        is_news, self._event, self._told = new_result or news != self._told, event, news
        box.state.event_is_on = bool(event and event.call)
        self._game = session.key if session else self._game
        if is_news and box.state.mode_prompt.text == self._shown:
            box.state.show("")
        if event and event.champions and session and is_news:
            heading = Club.CHAMPION if len(event.champions) == 1 else Club.CHAMPIONS
            yield from self._name(heading, event.champions, Club.WELL_PLAYED)
        elif event and event.call and turns and is_news:
            heading = Club.THE_FINAL if event.call.final else Club.NEXT_HEAT if event.heats_left > 1 else Club.LAST_HEAT
            seated = turns.next == {seat: box.config.names[seat] for seat in box.state.seats}
            ready = seated and (box.state.buttons_only or box.config.game == event.game)
            yield from self._name(heading, list(turns.next.values()), Prompt.START if ready else Prompt.TO_SEAT_THEM)
        elif turns and turns.waiting and new_result:
            sitting = [box.config.names[seat] for seat in box.state.seats]
            arriving = [name for name in turns.next.values() if name not in sitting]
            yield from self._name(Prompt.UP_NEXT, arriving, Prompt.TO_SEAT_THEM)

    def _read(self, new_result: bool) -> tuple[ClubEvent | None, Rota | None]:
        """On the thread for changes."""
        if new_result:
            self._writer.flush()  # On a slow card, the log may not have it yet.
        _keep_event_up(self._box, self._writer)
        with open_log(self._writer.path) as log:
            event = event_store.current(log)
        return event, _next_turns(self._box, self._writer) if event or new_result else None

    def _name(self, heading: str, names: Sequence[str], ending: str) -> Mode[None]:
        box = self._box
        box.voice.prepare(people := [_unseated(box.config, name) for name in names])
        until_ns = box.clock.now_ns() + NAMES_READY_NS
        sayable = [person for person in people if not isinstance(person.said_as, str) or can_say(person.said_as)]
        while not all(map(box.voice.knows, sayable)) and (yield).heard_ns < until_ns:
            pass
        if people and _may_speak(box):
            names_said = " ".join(box.speak(*line, cut=False) for line in _in_lines(heading, people))
            ending_said = box.speak(ending, cut=False)
            # During an event the page has a button for seating them, and needs the room.
            self._shown = names_said if box.state.event_is_on else f"{names_said} {ending_said}"
            box.state.show(self._shown)


def _in_lines(heading: str, people: Sequence[Unseated]) -> Iterator[Line]:
    line, letters = list[Part]([heading]), len(heading)
    for person in people:
        length = len(person.name) + PAUSE_LETTERS
        if (letters := letters + length) > LINE_LETTERS:
            yield line
            line, letters = [], length
        line += [person, STOP if person is people[-1] else COMMA]
    yield line


def seat_next(box: Box, writer: LogWriter, seen: list[str] | None = None) -> list[int]:
    """On the thread for changes. Gives the seats that are now to play."""
    _keep_event_up(box, writer)
    turns, playing = _next_turns(box, writer), box.state.seats
    if seen not in (None, list(turns.next.values())):
        raise Conflict(Why.STALE_PLAYERS)
    if (event := turns.event) and event.call:
        if len(turns.next) < len(event.call.players):
            raise Conflict(LOST_SEATS)
        game = box.config.game if box.state.buttons_only else event.game
        box.state.settings.change({"seats": turns.seat_changes(box.config), "game": game})
        return list(turns.next)
    if seen is None and not (turns.waiting or any(box.config.person(seat).away for seat in playing)):
        return playing
    box.state.settings.change({"seats": turns.seat_changes(box.config)})
    return [seat for seat in playing if seat not in turns.emptied]


def _keep_event_up(box: Box, writer: LogWriter) -> None:
    with open_log(writer.path) as log:
        behind = event_store.is_behind(log, box.config)
    if behind:
        writer.edit(partial(event_store.keep_up, config=box.config))
        box.state.changed("records")


def _next_turns(box: Box, writer: LogWriter) -> Rota:
    seats = box.state.seats
    with open_log(writer.path) as log:
        return rota(log, box.config, seats if len(seats) >= MIN_PLAYERS else box.config.seat_numbers)


def _unseated(config: Config, name: str) -> Unseated:
    person = next((person for person in config.roster if name_key(person.name) == name_key(name)), None)
    recording = person and person.recording and recorded_names_folder() / person.recording
    return Unseated(name, recording or (person and person.said_as) or name)
