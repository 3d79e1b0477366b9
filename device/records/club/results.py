"""Putting a game's result right, and making a game that was played at another table. Each runs in a transaction."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path

from device.core.errors import InputError
from device.core.names import is_erased, name_key
from device.games.catalog import game_named
from device.games.game import Game
from device.games.setup import MAX_PLAYERS, MIN_PLAYERS, Player, Setup
from device.records.club.seasons import in_utc
from device.records.log import codec, copies, players, scores
from device.records.log.places import finishing_places
from device.records.log.players import checked_name
from device.records.log.store import Log, LoggedGame, Source

NOON = time(12)  # For a game of which only the day is known. It stays on that day in any nearby time zone.
REDATE = "UPDATE games SET started = ? WHERE id = ? AND started = ?"


def revision_of(game: LoggedGame) -> str:
    """It changes with whatever can be put right."""
    facts = [player.name for player in game.setup.players], game.places, game.settled, game.struck
    return hashlib.sha256(ascii((*facts, game.name, game.started.isoformat())).encode()).hexdigest()[:12]


def reseat(log: Log, number: int, names: Sequence[str]) -> None:
    """Each seat keeps its verdicts and its place, and they go to whoever is now named."""
    game = log.game(number)
    before = [its.name for its in game.setup.players]
    if len(names) != len(before):
        raise InputError(f"That game had {len(before)} players: give a name for each seat.")
    scores.forget(log.db, number)
    for seat, name in enumerate(_different(names, allowed=before), 1):
        if name != before[seat - 1]:
            row = (players.enrol(log.db, name), number, seat)
            log.db.execute("UPDATE seats SET player = ? WHERE game = ? AND seat = ?", row)
            players.write_name(log.db, number, seat, name)
    log.revise(log.game(number))
    players.drop_unseated(log.db)


def reenter(log: Log, number: int, kind: Game | None, day: date | None) -> None:
    """Which game it was, and on which day. Either may be left as it is."""
    game = log.game(number)
    if game.source != Source.ENTERED:
        raise InputError(
            "Slapref refereed that game, so its date and kind are known: only an entered one's can change."
        )
    kind = kind or game_called(game.name)
    setup = replace(game.setup, spot_seats=kind.layout(len(game.setup.players)), game=kind.name)
    started = in_utc(day, NOON) if day and day != game.started.astimezone().date() else game.started
    row = kind.name, kind.rules_version, codec.encode_setup(setup), started.isoformat(), number
    log.db.execute("UPDATE games SET game = ?, rules_version = ?, setup = ?, started = ? WHERE id = ?", row)


def redate_copies(log: Path, number: int, before: datetime, now: datetime) -> None:
    """A copy of the log knows a game by its number and date. With the old date, deleting the game would miss it."""
    row = now.isoformat(), number, before.isoformat()
    for path in copies.log_copies(log):
        if copies.read_from(path, "SELECT 1 FROM games WHERE id = ? AND started = ?", *row[1:]):
            copies.edit_copy(path, lambda copy: copy.db.execute(REDATE, row))


def _different(names: Sequence[str], allowed: Sequence[str] = ()) -> list[str]:
    checked = [name if name in allowed and is_erased(name) else checked_name(name) for name in names]
    if len(set(map(name_key, checked))) < len(checked):
        raise InputError("One person cannot have two seats in a game: give each seat a different name.")
    return checked


def settled(game: LoggedGame, winners: Sequence[int] | None, places: Sequence[int] | None) -> LoggedGame:
    """With this result. Given only the winners, everyone else keeps their order behind them."""
    seats = game.setup.seats
    if places is not None:
        if len(places) != len(seats) or not all(place in seats for place in places):
            raise InputError(f"Give each of the {len(seats)} seats a place from 1 to {len(seats)}.")
        order = list(places)
    elif winners and all(seat in seats for seat in winners):
        so_far = game.places or finishing_places(len(seats), winners, game.draw_cards, {})
        order = [0 if seat in winners else so_far[seat - 1] for seat in seats]
    else:
        raise InputError(f"Give the winners as seats from 1 to {len(seats)}, or give every seat's place.")
    ranks = [1 + sum(other < its for other in order) for its in order]
    first = [seat for seat in seats if ranks[seat - 1] == 1]
    if winners and sorted(set(winners)) != first:
        raise InputError("The winners are not those in first place: give one or the other.")
    return replace(game, winners=first, places=ranks, settled=True)


def unsettled(log: Log, game: LoggedGame) -> LoggedGame:
    """With the result that the referee gave it."""
    if game.source == Source.ENTERED:
        raise InputError("That game was entered by hand, so it has no other result: set its winners, or strike it out.")
    return replace(game, settled=False).after(log.history(game.id))


def game_called(name: str) -> Game:
    try:
        return game_named(name)
    except ValueError as error:
        raise InputError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None


def entered(game: Game, names: Sequence[str], day: date | None) -> LoggedGame:
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise InputError(f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} players: give that many names.")
    setup = Setup(tuple(map(Player, _different(names))), game.layout(len(names)), game=game.name)
    logged = LoggedGame(0, Source.ENTERED, "", setup, game.rules_version)
    return replace(logged, started=in_utc(day, NOON)) if day else logged
