"""Between games: who is playing, and whatever else the table turns to until it starts one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from device.app.box import Box
from device.app.gestures import Signal, WithSlap
from device.app.modes.button_test import try_buttons
from device.app.modes.lesson import keep_pictures, teach, teach_on_request
from device.app.modes.offers import muddled_in, offer_one_button
from device.app.modes.practice import practise
from device.app.modes.spots import place_spots
from device.app.modes.steps import ask, in_background, saved_or_said
from device.app.modes.turns import seat_next
from device.app.refusals import Why
from device.app.requests import ChooseSeats, KeepPictures, Request, SeatNext, Start, Teach, TryButtons
from device.app.tick import Mode, Tick
from device.core.errors import InputError
from device.core.time import SECOND
from device.games.catalog import GAMES
from device.games.setup import MIN_PLAYERS
from device.records.log.writer import LogWriter
from device.settings.pins import SEAT_COLOURS
from device.wording.parts import COMMA, Line, Name
from device.wording.prompts import Prompt

NAMES_READY_NS = SECOND  # For the voice to load the names of people who have just sat down.
LONE_SLAP_NS = 30 * SECOND  # If nobody else has joined by then, the slap was an accident.
SPOKEN = {Why.TWO_NEEDED: Prompt.TWO_NEEDED, Why.BUTTONS_UNPLUGGED: Prompt.BUTTONS_UNPLUGGED}

# The mode that each of these requests starts from the lobby. The mode answers the request.
ACTIVITIES: dict[type[Request], Callable[[Box, Any], Mode[None]]] = {
    Teach: teach_on_request,
    KeepPictures: keep_pictures,
    TryButtons: try_buttons,
}


class Lobby:
    """Choosing players changes only `state.joined`. The last game's seats and spots stay until others are needed."""

    def __init__(self, box: Box, writer: LogWriter) -> None:
        self._box, self._state, self._writer = box, box.state, writer
        self._slapped: list[int] = []  # Since the last game, or the page's last choice.
        self._slapped_ns = 0
        self._practised: set[str] = set()
        self._muddled: set[str] = set()  # Those who have not managed two buttons in a game, and are to be offered one.
        self._last_game: str | None = None

    def run(self, tick: Tick | None) -> Mode[bool]:
        """Until a game is started, and gives whether that was by the button, so that there may be no screen.

        `tick` is the one that cleared away the last game, whose end invited a rematch.
        """
        box, state = self._box, self._state
        self._slapped, state.joined = [], None
        if (last := state.last_session) and last.key != self._last_game:
            self._last_game, self._muddled = last.key, self._muddled | muddled_in(last)
        self._light()
        if state.event_is_on:
            tick = tick or (yield)
        elif tick:
            state.show(Prompt.REMATCH)
        else:
            box.say(Prompt.REMATCH if state.seats else Prompt.JOIN, cut=False)
            tick = yield
        while not self._starts(tick):
            yield from self._serve(tick)
            state.table.turn_to(state.game)
            self._offer({"practise": "Practise first"} if self._newcomers() or self._muddled_seats() else {})
            tick = yield
        new = self._newcomers() or len(self._slapped) >= MIN_PLAYERS or not set(self._slapped) <= set(state.table.seats)
        self._practised.update(self._newcomers())
        self._offer({})
        state.notice = None
        box.lamps.show()
        if self._seat_players():
            box.save_table()
        # The page has been offering it already, so only a start by the button is met with the question.
        if new and tick.tapped and (yield from ask(box, Prompt.PRACTISE)):
            yield from self._practise()
        for seat in self._muddled_seats() if tick.tapped else ():
            self._muddled.remove(box.config.names[seat])
            yield from offer_one_button(box, seat)
        return tick.tapped

    def _practise(self) -> Mode[None]:
        self._practised.update(self._newcomers())
        self._muddled -= {self._box.config.names[seat] for seat in self._state.seats}
        return practise(self._box)

    def _muddled_seats(self) -> list[int]:
        if not self._muddled or len(self._state.seats) < MIN_PLAYERS:
            return []
        players = {seat: self._box.config.player(seat) for seat in self._state.seats}
        return [seat for seat, player in players.items() if player.name in self._muddled and player.needs_callout]

    def _offer(self, choices: dict[str, str]) -> None:
        if choices != self._state.mode_prompt.choices:
            self._state.show(choices=choices)

    def _starts(self, tick: Tick) -> bool:
        self._join(tick)
        start, state = tick.take(Start), self._state
        if not (start or tick.tapped):
            return False
        if len(self._slapped) == 1 and self._slapped[0] in state.table.seats:
            state.joined = None  # One of the last players slapped, and they all want a rematch.
        why_not = self._why_not_start(start.seats if start else None)
        if start:
            start.grant_if(why_not is None, why_not or "")
        elif why_not:
            self._box.say(SPOKEN[why_not])
        return why_not is None

    def _why_not_start(self, seats_seen: list[int] | None) -> Why | None:
        seats = self._state.seats
        if seats_seen is not None and sorted(seats_seen) != seats:
            return Why.STALE_PLAYERS
        if len(seats) < MIN_PLAYERS:
            return Why.TWO_NEEDED
        return Why.BUTTONS_UNPLUGGED if self._box.panel.missing.intersection(seats) else None

    def _join(self, tick: Tick) -> None:
        """Any of a seat's buttons joins. With the referee's button held, its slap leaves."""
        box, state = self._box, self._state
        for seat in (press.seat for press in tick.presses):
            if seat not in self._slapped:
                chosen_on_page = [] if self._slapped else state.joined or []
                self._slapped, self._slapped_ns = sorted({*self._slapped, *chosen_on_page, seat}), tick.heard_ns
                self._choose(self._slapped)
                box.say(Name(seat), *[Prompt.START] * (len(self._slapped) >= MIN_PLAYERS))
        for seat in (gesture.seat for gesture in tick.gestures if isinstance(gesture, WithSlap)):
            self._slapped = [other for other in state.seats if other != seat]
            self._choose(self._slapped)
            self._invite()
        if len(self._slapped) == 1 and state.table.seats and tick.heard_ns - self._slapped_ns > LONE_SLAP_NS:
            self._slapped = []
            self._choose(None)

    def _choose(self, seats: list[int] | None) -> None:
        self._state.joined = seats
        self._state.show(Prompt.START if len(self._state.seats) >= MIN_PLAYERS else Prompt.JOIN)
        self._light()

    def _light(self) -> None:
        self._box.lamps.show(steady=self._state.joined or [], blinking=self._state.seats)

    def _invite(self) -> None:
        self._box.say(Prompt.START if len(self._state.seats) >= MIN_PLAYERS else Prompt.JOIN, cut=False)
        self._light()

    def _serve(self, tick: Tick) -> Mode[None]:
        box = self._box
        if choice := tick.take(ChooseSeats):
            if not set(choice.seats) <= set(box.config.seat_numbers):
                return choice.refuse(Why.NO_SUCH_SEAT)
            self._slapped = []
            self._choose(sorted(set(choice.seats)))
            choice.grant()
        elif seating := tick.take(SeatNext):
            yield from self._seat_on_request(seating)
        elif type(tick.request) in ACTIVITIES and (request := tick.take(Request)):
            yield from ACTIVITIES[type(request)](box, request)
            self._invite()
        elif tick.choice == "practise":
            yield from self._practise()
            self._invite()
        elif Signal.WITH_CALLOUT in tick.gestures:
            yield from saved_or_said(box, self._seat_next())
            yield from self._name_the_players()
        elif Signal.THREE_TAPS in tick.gestures:
            yield from saved_or_said(box, in_background(box, self._choose_next_game, box.changes))
            box.speak(self._state.game.wording.title, cut=False)
        elif Signal.TWO_TAPS in tick.gestures:
            yield from teach(box)
            self._invite()
        else:
            place_spots(box, self._state.game, tick, self._seat_players)
        return None

    def _seat_next(self, seen: list[str] | None = None) -> Mode[None]:
        """A seat that nobody takes is no longer playing, and an event's heat plays at the event's own seats."""
        box = self._box
        playing = yield from in_background(box, partial(seat_next, box, self._writer, seen), box.changes)
        self._state.changed("records")
        self._slapped = []
        self._choose(playing)

    def _seat_on_request(self, request: SeatNext) -> Mode[None]:
        try:
            yield from self._seat_next(request.next)
            request.grant()
        except (InputError, OSError) as error:
            request.refuse(error)

    def _choose_next_game(self) -> None:
        state, names = self._state, list(GAMES)
        if not state.buttons_only:
            state.settings.change({"game": names[(names.index(state.game.name) + 1) % len(names)]})

    def _name_the_players(self) -> Mode[None]:
        ready_ns = self._box.clock.now_ns() + NAMES_READY_NS
        while (yield).heard_ns < ready_ns:
            pass
        names: list[Line] = [[Name(seat), COMMA] for seat in self._state.seats]
        self._box.say_all([*names, [Prompt.START]], cut=False)

    def _seat_players(self) -> bool:
        """Whether they are other than the last game's."""
        state, seats = self._state, self._state.seats
        if changed := seats != state.table.seats:
            state.table.seat(seats)
        self._slapped, state.joined = [], None
        return changed

    def _newcomers(self) -> list[str]:
        """The named players who are in no logged game, and have not been offered practice."""
        names = {self._box.config.names[seat] for seat in self._state.seats} - {*SEAT_COLOURS, *self._practised}
        return self._writer.newcomers(names) if len(self._state.seats) >= MIN_PLAYERS else []
