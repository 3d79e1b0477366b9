"""Changes to a person, who is both in the settings and in the log. Each is made in both, or in neither."""

from collections.abc import Mapping
from typing import Any

from device.core.errors import Conflict, InputError
from device.core.names import is_erased, name_key, new_name
from device.records import players
from device.records.errors import NotFound
from device.records.log_writer import LogWriter
from device.records.store import Log, open_log
from device.settings import roster
from device.settings.config import Person
from device.settings.store import SettingsStore


class People:
    def __init__(self, log: LogWriter, settings: SettingsStore) -> None:
        self._log, self._settings = log, settings

    def everyone(self) -> dict[str, Person]:
        """By `name_key`: those on the roster or in a seat, and those who only have games in the log."""
        config = self._settings.config
        with open_log(self._log.path) as log:
            logged = [Person.model_construct(name=name) for name in players.regulars(log.db).values()]
        seated = {name_key(its.name): its for its in map(config.person, config.seat_numbers)}
        known = {name_key(its.name): its for its in (*logged, *config.roster)}
        return {key: seated.get(key, its) for key, its in known.items()}

    def named(self, name: str) -> Person:
        if (person := self.everyone().get(name_key(name))) is None:
            raise NotFound(f"There is nobody called {name[:50]!r}: choose someone from the list of people.")
        return person

    def change(self, name: str, changes: Mapping[str, Any], player: int | None = None) -> None:
        """A `name` among the changes renames them in every game. `player` tells two of one name apart in an old log."""
        new = checked_name(changes["name"]) if "name" in changes else None
        if new is None:
            with self._settings.changing(lambda fields: roster.change_person(fields, name, changes)):
                return
        if name_key(new) != name_key(name):
            self._check_free(new)

        def in_settings(fields: dict[str, Any]) -> None:
            if not (is_erased(name) or namesake):
                roster.change_person(fields, name, {**changes, "name": new})

        def in_log(log: Log) -> None:
            if number := player or players.find(log.db, name):
                players.rename(log.db, number, new)

        with open_log(self._log.path) as log:  # If there are two, the roster's entry stays with the other.
            namesake = sum(name_key(its) == name_key(name) for its in players.regulars(log.db).values()) > 1
        with self._settings.changing(in_settings):
            self._log.edit(in_log)

    def _check_free(self, name: str) -> None:
        seats = self._settings.config.names.values()
        if name_key(name) in (*self.everyone(), *map(name_key, seats)):
            raise Conflict(f"There is already someone called {name}: choose another name, or merge the two.")


def checked_name(name: str) -> str:
    try:
        return new_name(name)
    except ValueError as error:
        raise InputError(f"That name cannot be used: {error}.") from None
