"""Changes to a person, who is both in the settings and in the log. Each is made in both, or in neither."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from device.core.errors import Conflict, InputError
from device.core.names import is_erased, name_key
from device.core.progress import Progress, part_of, unwatched
from device.records.club import erasing
from device.records.club.traces import Traces
from device.records.errors import NotFound
from device.records.log import players
from device.records.log.copies import log_copies
from device.records.log.players import checked_name
from device.records.log.store import Log, open_log
from device.records.log.writer import LogWriter
from device.settings import roster
from device.settings.config import Person
from device.settings.config_edit import Fields
from device.settings.home import recorded_names_folder
from device.settings.store import SettingsStore
from vision.files import write_whole


class Labels(Protocol):
    """Other names that may have a person's in them, such as those of phones."""

    def reword(self, change: Callable[[str], str]) -> None: ...


class People:
    """Any thread may look people up. A change waits for the disk, and only one may be made at a time."""

    def __init__(self, log: LogWriter, settings: SettingsStore) -> None:
        self._log, self._settings = log, settings

    def everyone(self) -> dict[str, Person]:
        """By `name_key`: those on the roster, and those who only have games in the log."""
        settings = self._with_settings()
        return {key: settings.get(key) or Person.model_construct(name=name) for key, name in self.names().items()}

    def names(self) -> dict[str, str]:
        """Everyone's, as they spell it, by `name_key`."""
        with open_log(self._log.path) as log:
            logged = (*players.struck_out(log.db), *players.regulars(log.db).values())
        config = self._settings.config
        known = {name_key(name): name for name in (*logged, *(person.name for person in config.roster))}
        return known | {name_key(name): name for name in config.names.values() if name_key(name) in known}

    def _with_settings(self) -> dict[str, Person]:
        config = self._settings.config
        return {name_key(person.name): person for person in (*config.roster, *map(config.person, config.seat_numbers))}

    def named(self, name: str) -> Person:
        if (spelt := self.names().get(name_key(name))) is None:
            raise _nobody(name)
        return self._with_settings().get(name_key(name)) or Person.model_construct(name=spelt)

    def check_known(self, names: Sequence[str]) -> None:
        """For names that were chosen from a list, which must not bring back someone who has since gone."""
        if names and not set(map(name_key, names)) <= self.names().keys():
            raise Conflict("Nothing was changed: one of those people has been renamed or removed. Look again.")

    def spelt(self, names: Sequence[str]) -> list[str]:
        """Each as that person spells it, if there is one."""
        known = {}
        with suppress(InputError):  # Someone can be seated even while the log cannot be read.
            known = self.names() if names else {}
        return [known.get(name_key(name), name) for name in names]

    def add(self, name: str, settings: Mapping[str, Any]) -> None:
        self._check_free(name := checked_name(name))
        self.change(name, settings)

    def change(self, name: str, changes: Mapping[str, Any]) -> None:
        """A `name` among the changes renames them in every game."""
        if "name" not in changes:
            self._settings.edit(lambda fields: roster.change_person(fields, name, changes))
            return
        if name_key(new := checked_name(changes["name"])) != name_key(name):
            self._check_free(new)
        with open_log(self._log.path) as log:  # An old log may have two. The roster's entry then stays with the other.
            namesake = sum(name_key(its) == name_key(name) for its in players.regulars(log.db).values()) > 1

        def in_settings(fields: Fields) -> None:
            if not namesake:
                roster.change_person(fields, name, {**changes, "name": new})

        def in_log(log: Log) -> None:
            players.note_former_name(log.db, name, new)
            if number := players.find(log.db, name):
                players.rename(log.db, number, new)

        with self._settings.changing(in_settings):
            self._log.edit(in_log)

    def _check_free(self, name: str) -> None:
        if name_key(name) in (*self.names(), *map(name_key, self._settings.config.names.values())):
            raise Conflict(f"There is already someone called {name}: choose another name, or merge the two.")

    def set_recording(self, name: str, ogg: bytes | None) -> None:
        """With no sound, their recording is removed."""
        person, file = self.named(name), f"{secrets.token_hex(8)}.ogg" if ogg else None
        try:
            if ogg and file:
                write_whole(recorded_names_folder() / file, ogg)
            self.change(person.name, {"recording": file})
        except BaseException:
            _delete_recording(file)
            raise
        _delete_recording(person.recording)

    def games_to_merge(self, name: str, into: str) -> int:
        """How many games would move. Refuses, as `merge` would, if they cannot be one person."""
        gone, kept = self.named(name), self.named(into)
        if gone == kept:
            raise Conflict(f"{gone.name} cannot be merged with themselves: choose two people.")
        with open_log(self._log.path) as log:
            player = players.find(log.db, gone.name) or 0
            players.check_merge(log.db, player, players.find(log.db, kept.name) or 0)
            return int(log.db.execute("SELECT count(*) FROM totals WHERE player = ?", (player,)).fetchone()[0])

    def merge(self, name: str, into: str) -> int:
        """The person who is kept keeps their own settings. Gives the number by which to undo it."""
        self.games_to_merge(name, into)
        gone, kept = self.named(name), self.named(into)
        settings = gone.model_dump(exclude={"name"}, exclude_defaults=True)
        seats = {name_key(seated): seat for seat, seated in self._settings.config.names.items()}
        if name_key(gone.name) in seats:  # It goes to the one who is kept, unless they have their own.
            settings["seat"] = {"number": seats[name_key(gone.name)], "handed_on": name_key(kept.name) not in seats}

        def in_log(log: Log) -> int:
            both = players.enrol(log.db, gone.name), players.enrol(log.db, kept.name)
            return players.merge(log.db, *both, settings)

        with self._settings.changing(lambda fields: roster.remove_person(fields, gone.name, kept.name)):
            return self._log.edit(in_log)

    def unmerge(self, number: int, new_name: str | None = None) -> str:
        """Gives the name that they are back under."""
        with open_log(self._log.path) as log:
            merge = players.find_merge(log.db, number)
        name = checked_name(new_name or merge.name)
        if name_key(name) in self.names():
            raise Conflict(f"There is already someone called {name}: give the one who comes back another name.")
        settings = dict(merge.settings)
        seat = settings.pop("seat", None)

        def in_settings(fields: Fields) -> None:
            roster.change_person(fields, name, settings)
            if seat:
                roster.give_back_seat(fields, seat["number"], name, merge.kept_name if seat["handed_on"] else None)

        with self._settings.changing(in_settings):
            self._log.edit(lambda log: players.unmerge(log.db, players.find_merge(log.db, number), name))
        return name

    def erase(self, name: str, progress: Progress = unwatched, labels: Labels | None = None) -> list[str]:
        """From every file in the data folder. The others' results stay as they are. Gives what could not be done."""
        path, settings, copies = self._log.path, self._settings, log_copies(self._log.path)
        with open_log(path) as log:
            known = {*self.names(), *(name_key(row[0]) for row in log.db.execute("SELECT name FROM players"))}
        traces = Traces.of(name, known - {name_key(name)}, path, copies, part_of(progress, 0, 0.15))
        if is_erased(name) or not (name_key(name) in known or any(map(traces.are_in, (path, *copies)))):
            raise _nobody(name)
        # The copies go first. If one cannot be changed, the person is still listed, and erasing can be tried again.
        with self._log.changing_copies(f"{name} could not be erased"):
            left = erasing.erase_from_copies(path, traces, part_of(progress, 0.15, 0.75))
        with settings.changing(lambda fields: roster.remove_person(fields, name)):
            self._log.edit(partial(erasing.erase_from_log, traces), backed_up=True)
        settings.forget_revisions()
        if labels:
            labels.reword(traces.blanked)
        if settings.path:  # The demo's people are not the owner's.
            erasing.erase_from_text(settings.path, traces)
        with self._log.changing_copies("Not every backup could be changed"):
            if made_meanwhile := set(log_copies(path)) - set(copies):
                left += erasing.erase_from_logs(dict.fromkeys(made_meanwhile, traces))
            if settings.path:
                erasing.erase_sounds(path)
        progress(0.8)
        self._log.clear_remnants(rebuild=True)
        return [f"{file} has the name, and is not a log that this Slapref can change: delete it." for file in left]


def erased(left: list[str]) -> str:
    """What to tell the owner, given what `People.erase` could not do."""
    return "They are erased, but for the following." if left else "They are erased, with the pictures of their games."


def _nobody(name: str) -> NotFound:
    return NotFound(f"There is nobody called {name[:50]!r}: choose someone from the list of people.")


def _delete_recording(file: str | None) -> None:
    if file:
        (recorded_names_folder() / file).unlink(missing_ok=True)
