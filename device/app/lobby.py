"""Between games: who is playing, and whatever else the table turns to until it starts one."""

from collections.abc import Callable

from device.app.board import Phase
from device.app.button_test import try_buttons
from device.app.buttons_only import practise
from device.app.gestures import Alone
from device.app.moments import Moment
from device.app.requests import ChooseSeats, KeepPictures, PlaceSpots, Start, Teach, TryButtons
from device.app.spots import place_spots, post_spots
from device.app.station import Station
from device.core.errors import InputError
from device.core.setup import MIN_PLAYERS
from device.decks.teach import add_cards
from device.settings.home import OWN_DECK
from device.settings.pins import SEAT_COLOURS
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from device.speech.voice import Name


def post_seats(station: Station, playing: list[int]) -> None:
    seats = [
        {"seat": seat, "name": name, "colour": SEAT_COLOURS[seat - 1].lower(), "joined": seat in playing}
        for seat, name in station.config.names.items()
    ]
    station.board.post(seats=seats)


class Lobby:
    def __init__(
        self, station: Station, memory: SavedTable, teach: Callable[[str | None], None], use: Callable[[str], None]
    ) -> None:
        """`teach` gives a lesson, for the deck that it names if any, and `use` changes the deck."""
        self._station, self._memory, self._teach, self._use = station, memory, teach, use
        self._joined: list[int] = []  # Since the last game. Until there are two, a start is a rematch.
        self._newcomers = False

    @property
    def _can_start(self) -> bool:
        seats = self._memory.seats
        return len(self._joined) >= MIN_PLAYERS or bool(seats and set(self._joined) <= set(seats))

    def gather(self, invited: bool) -> None:
        """Until a game is started, with the last players or with those who have joined."""
        station, memory = self._station, self._memory
        if invited:
            station.board.prompt(text=Prompt.REMATCH)
        else:
            station.say(Prompt.REMATCH if memory.seats else Prompt.JOIN, cut=False)
        station.lamps.show(blinking=memory.seats)
        for moment in station.moments():
            for seat in (seat for seat in moment.slapped if seat not in self._joined):
                self._joined.append(seat)
                station.lamps.show(steady=self._joined)
                station.say(Name(seat), *[Prompt.START] * (len(self._joined) >= MIN_PLAYERS))
            self._serve(moment)
            post_seats(station, self._joined or memory.seats)
            post_spots(station, SavedTable() if self._joined else memory)
            if start := moment.take(Start):
                start.grant_if(self._can_start, "It takes two: choose who plays, or slap to join.")
            if (start or moment.tapped) and self._can_start:
                break
            if moment.tapped:
                station.say(Prompt.TWO_NEEDED)
        self._seat_them()
        if self._newcomers and station.ask(Prompt.PRACTISE):
            with station.offering(Phase.PRACTICE, no="Stop practising"):
                practise(station, memory.seats)
        station.lamps.show()

    def _seat_them(self) -> None:
        if len(self._joined) >= MIN_PLAYERS:
            self._newcomers |= not set(self._joined) <= set(self._memory.seats)
            self._memory.seat(self._joined)
            self._memory.save()
            self._joined = []

    def _serve(self, moment: Moment) -> None:
        station = self._station
        if choice := moment.take(ChooseSeats):
            self._choose(choice)
        elif isinstance(moment.request, PlaceSpots):
            self._seat_them()
            place_spots(station, self._memory, moment)
        elif keep := moment.take(KeepPictures):
            self._keep_pictures(keep)
        elif test := moment.take(TryButtons):
            test.grant()
            try_buttons(station)
            self._come_back()
        elif (lesson := moment.take(Teach)) or Alone.TWICE in moment.gestures:
            can_see = station.feed is not None and not station.camera_problem
            if lesson:
                lesson.grant_if(can_see, "Teaching needs the camera: see to it first.")
            if can_see:
                self._teach(lesson.deck if lesson else None)
            else:
                station.say(Prompt.CAMERA_GONE)
            self._come_back()

    def _come_back(self) -> None:
        self._station.say(Prompt.START if self._can_start else Prompt.JOIN, cut=False)
        self._station.lamps.show(steady=self._joined, blinking=[] if self._joined else self._memory.seats)

    def _choose(self, choice: ChooseSeats) -> None:
        station, memory, seats = self._station, self._memory, sorted(set(choice.seats))
        if not set(seats) <= set(station.config.seat_numbers):
            return choice.refuse(f"This box has {len(station.config.seats)} seats: choose among those.")
        if seats != memory.seats:
            memory.seat(seats if len(seats) >= MIN_PLAYERS else [])
            memory.save()
        self._joined = [] if memory.seats else seats
        station.lamps.show(steady=seats)
        station.board.prompt(text=Prompt.START if memory.seats else Prompt.JOIN)
        post_seats(station, seats)
        return choice.grant()

    def _keep_pictures(self, keep: KeepPictures) -> None:
        board = self._station.board
        deck, cards = board.config.deck or OWN_DECK, board.new_pictures.values()
        try:
            if keep.keep:
                self._use(deck := add_cards(deck, [(kind, card.picture, card.corners) for kind, card in cards]))
        except InputError as error:
            return keep.refuse(str(error))
        board.offer_pictures({})
        return keep.grant(deck=deck)
