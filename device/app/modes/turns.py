"""Taking turns at the table, when the roster has more people than there are seats."""

from device.app.box import Box
from device.app.refusals import Why
from device.app.tick import Mode
from device.core.errors import Conflict
from device.core.time import SECOND
from device.games.setup import MIN_PLAYERS
from device.records.club.rota import Rota, rota
from device.records.log.store import open_log
from device.records.log.writer import LogWriter
from device.settings.config import Person
from device.settings.home import recorded_names_folder
from device.wording.parts import COMMA, Unseated
from device.wording.prompts import Prompt

NAMES_READY_NS = 5 * SECOND  # The longest wait for the voice to render a name that it has not said before.


def tell_who_is_next(box: Box, writer: LogWriter) -> Mode[None]:
    """In the background: once for each game that is won, it names those who should now sit down."""
    state, told = box.state, None
    while True:
        yield
        if state.session is None or state.session.key == told or not state.session.is_settled:
            continue
        told, asked = state.session.key, box.disk.submit(_next_turns, box, writer)
        while not asked.done():
            yield
        if asked.exception() or not (turns := asked.result()).waiting:
            continue
        names = set(turns.next.values()) - {box.config.names[seat] for seat in state.seats}
        box.voice.prepare(people := [_unseated(person) for person in box.config.roster if person.name in names])
        until_ns = box.clock.now_ns() + NAMES_READY_NS
        while not all(map(box.voice.knows, people)) and (yield).heard_ns < until_ns:
            pass
        if people and state.idle:
            *listed, _ = (part for person in people for part in (person, COMMA))
            box.say(Prompt.UP_NEXT, *listed, Prompt.TO_SEAT_THEM, cut=False)


def seat_those_waiting(box: Box, writer: LogWriter, seen: list[str] | None = None) -> list[int]:
    """On the thread for changes. Gives the seats that are left empty."""
    turns = _next_turns(box, writer)
    if seen not in (None, list(turns.next.values())):
        raise Conflict(Why.STALE_PLAYERS)
    if seen is None and not (turns.waiting or any(box.config.person(seat).away for seat in box.state.seats)):
        return []
    box.state.settings.change({"seats": turns.seat_changes(box.config)})
    return turns.emptied


def _next_turns(box: Box, writer: LogWriter) -> Rota:
    seats = box.state.seats
    with open_log(writer.path) as log:
        return rota(log, box.config, seats if len(seats) >= MIN_PLAYERS else box.config.seat_numbers)


def _unseated(person: Person) -> Unseated:
    recording = person.recording and recorded_names_folder() / person.recording
    return Unseated(person.name, recording or person.said_as or person.name)
