"""Who plays next, when there are more people than seats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import accumulate, groupby
from operator import itemgetter

from device.core.names import name_key
from device.records.club import event_store
from device.records.club.event import ClubEvent
from device.records.club.mixing import in_turn
from device.records.log import players
from device.records.log.store import Log
from device.settings.config import MOST_PEOPLE, Config
from device.settings.roster import is_colour

RECENT_GAMES = MOST_PEOPLE  # Two rounds of the longest roster, at the smallest table.
RECENT = """
SELECT games.id, started, name
FROM (SELECT id, started FROM games WHERE source IN ('play', 'entered') ORDER BY id DESC LIMIT ?) AS games
    CROSS JOIN seats ON seats.game = games.id CROSS JOIN players ON players.id = player
ORDER BY games.id
"""


@dataclass(frozen=True)
class Rota:
    next: dict[int, str]  # By seat.
    waiting: list[str]  # In the order of their turns.
    emptied: list[int]  # Seats whose person is away, or moves, and that nobody takes.
    event: ClubEvent | None = None  # The one whose heat or final this is.

    def seat_changes(self, config: Config) -> list[dict[str, str | None]]:
        """For `SettingsStore.change`."""
        names: dict[int, str | None] = {**dict.fromkeys(self.emptied), **self.next}
        return [{"name": names[seat]} if seat in names else {} for seat in config.seat_numbers]


def rota(log: Log, config: Config, seats: Sequence[int]) -> Rota:
    """While an event is on, it is the table that the event has called, at the event's own seats."""
    if (event := event_store.current(log)) and event.call:
        return called_by(event, config)
    queue = _queue(log, config, len(seats))
    return _seated(config, seats, queue[: len(seats)], queue[len(seats) :])


def called_by(event: ClubEvent, config: Config) -> Rota:
    """Some are left with no seat if the box has since lost one of the event's."""
    called = list(event.call.players if event.call else ())
    seats = [seat for seat in event.seats if seat in config.seat_numbers][: len(called)]
    turns = _seated(config, seats, called, [name for name in event.queue() if name not in called])
    return replace(turns, event=event)


def _seated(config: Config, seats: Sequence[int], chosen: list[str], waiting: list[str]) -> Rota:
    """Anyone who stays keeps their seat."""
    keys, sitting = set(map(name_key, chosen)), config.names
    theirs = {seat: name for seat, name in sitting.items() if name_key(name) in keys}
    staying = {seat: theirs[seat] for seat in seats if seat in theirs}
    arriving = (name for name in chosen if name_key(name) not in map(name_key, staying.values()))
    filled = staying | dict(zip((seat for seat in seats if seat not in staying), arriving, strict=False))
    away = [seat for seat in seats if config.person(seat).away]
    return Rota(dict(sorted(filled.items())), waiting, sorted({*away, *theirs} - filled.keys()))


def _queue(log: Log, config: Config, seats: int) -> list[str]:
    """Of everyone who is not away: those on the roster, and those who only have games in the log."""
    roster = {name_key(person.name): person for person in config.roster}
    here = {key: person.name for key, person in roster.items() if not person.away}
    here |= {name_key(name): name for name in players.regulars(log.db).values() if name_key(name) not in roster}
    days, games = _recent_games(log)
    earlier = _games_before_today(days)
    had_a_turn = _in_this_round(games[earlier:])
    turns = {key: int(key in had_a_turn) for key, name in here.items() if not is_colour(name)}
    return [here[key] for key in in_turn(turns, games, seats, earlier)]


def _recent_games(log: Log) -> tuple[list[date], list[set[str]]]:
    """The day and the players' keys of each, the oldest first. Entering an old game does not turn the day back."""
    days, games = [], []
    for (_, started), seats in groupby(log.db.execute(RECENT, (RECENT_GAMES,)), itemgetter(0, 1)):
        days.append(datetime.fromisoformat(started).astimezone().date())
        games.append({name_key(name) for _, _, name in seats})
    return list(accumulate(days, max)), games


def _games_before_today(days: list[date]) -> int:
    """Each day's turns begin afresh. But a single game is no round, so with one a day the turns run on."""
    today = date.today()
    busy = [day for day, same in groupby(days) if len(list(same)) > 1 or day >= today]
    return days.index(busy[-1]) if busy else 0


def _in_this_round(games: Sequence[set[str]]) -> set[str]:
    """A round ends when someone has a second turn, which is then the first of the next. A rematch is no new turn."""
    had_a_turn: set[str] = set()
    for table, _ in groupby(games):
        had_a_turn = (table & had_a_turn) or (table | had_a_turn)
    return had_a_turn
