"""Where a live game's lines go: to the log, then the lamps, the speaker, the page and the terminal, then the disk."""

from collections.abc import Callable, Sequence
from typing import Any

from device.app.board import LiveGame
from device.app.overview import Reminders
from device.app.station import Station
from device.core.events import Event
from device.core.rulings import Amended, First, RoundBegan, Ruling, Undone, Verdict
from device.records.log_writer import LogWriter
from device.records.verdict_json import verdict_json
from device.settings.pins import SEAT_COLOURS
from device.speech.announcer import Announcer
from device.speech.ruling_text import RulingText


class Scribe:
    def __init__(
        self,
        station: Station,
        keeper: LogWriter,
        live: LiveGame,
        seats: Sequence[int],
        begun: Callable[[int], None] = lambda _: None,
        table: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        """A game gets its number at its first ruling, so a false start leaves no trace. `table` adds to its state."""
        self._station, self._keeper, self._seats, self._begun, self._table = station, keeper, seats, begun, table
        self.live, self._story = live, live.record.history
        self._account, self._announcer = (
            RulingText(live.setup),
            Announcer(station.voice, station.lamps, live.setup, seats),
        )
        self._latest = max(self._story.verdicts, default=None)
        self._fresh, self._id = False, live.id
        self._reminders, self._reminder = Reminders(live.setup), ""
        self.round = max((line.round for line in live.lines if isinstance(line, RoundBegan)), default=0)
        names = {seat: player.name for seat, player in zip(seats, live.setup.players, strict=True)}
        same = {
            seat: text for seat, text in station.config.said_as.items() if station.config.names[seat] == names.get(seat)
        }
        station.voice.rename(names, same)
        station.board.live = live

    def take(self, lines: Sequence[Event | Ruling]) -> list[Ruling]:
        live, rulings = self.live, [line for line in lines if isinstance(line, Ruling)]
        self._keeper.append(live.record, lines)
        if live.id and not self._id:
            self._id = live.id
            self._begun(live.id)
        for ruling in rulings:
            self._announcer.announce(ruling)
        for line in lines:
            self._follow(line)
        if lines:
            self.post()
        for ruling in rulings:
            self._station.tell(self._account, ruling)
        if any(not isinstance(ruling, RoundBegan) for ruling in rulings):
            self._keeper.sync()
        return rulings

    def _follow(self, line: Event | Ruling) -> None:
        self._reminders.follow(line)
        match line:
            case Verdict(number=number) | First(number=number) | Amended(verdict=Verdict(number=number)):
                self._latest, self._fresh = number, True
            case Undone(verdict=number):
                self._latest, self._fresh = number, True
            case RoundBegan():
                self.round, self._fresh = line.round, False
        if isinstance(line, RoundBegan | Verdict):
            self._station.board.prompt(text=self._reminder)  # Play has moved on from whatever else was said.

    def _remind(self, game: dict[str, Any]) -> None:
        """The prompt is shared, so a reminder that is over takes away only its own words."""
        board, ruling = self._station.board, None if game["paused"] else self._reminders.latest(game["piles"])
        before, self._reminder = self._reminder, (ruling and self._account.tell(ruling)) or ""
        if self._reminder != before and (self._reminder or board.state["prompt"]["text"] == before):
            board.prompt(text=self._reminder)

    def post(self) -> None:
        live, table = self.live, self._table()
        each = table.pop("players", None) or [{"draw_cards": None, "out": False}] * len(self._seats)
        players = [
            {
                "seat": number,
                "name": player.name,
                "colour": SEAT_COLOURS[seat - 1].lower(),
                "head_start_ms": player.head_start_ms,
                **more,
            }
            for number, (player, seat, more) in enumerate(zip(live.setup.players, self._seats, each, strict=True), 1)
        ]
        game = {
            "id": live.id,
            "rules": live.setup.game,
            "deck": live.record.header.deck,
            "round": self.round,
            "players": players,
            "verdict": self._latest and verdict_json(live.setup, self._story.verdicts[self._latest]),
            "fresh": self._fresh,
            "paused": False,
            "seconds_left": None,
            "kinds": [],
            "piles": [],
            "result": None,
        } | table
        self._station.board.post(game=game)
        self._remind(game)

    def close(self) -> None:
        self._keeper.sync()
        self._station.lamps.show()
        self._station.board.post(game=None)
        self._station.voice.rename(self._station.config.names, self._station.config.said_as)
