"""The one owner of the settings while Slapref runs. A change is checked, then written, and only then in force."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from device.core.errors import Conflict, InputError
from device.settings import roster
from device.settings.config import Config
from device.settings.config_edit import Edit, Fields, edited, edited_file
from device.settings.stored import replacing
from vision.errors import first_complaint

REVISIONS_KEPT = 200
STALE = "These settings were changed on another screen meanwhile: look at them again, and then make your change."


class SettingsStore:
    """Any thread may read it. A change waits for the disk, so the loop makes each on its thread for changes."""

    def __init__(self, config: Config, path: Path | None = None) -> None:
        """With no path, changes last only for this run."""
        self.path = path
        self.on_change: Callable[[], None] = lambda: None
        self._revisions: dict[str, Config] = {}
        self._adopt(config)

    @property
    def config(self) -> Config:
        """A snapshot, which is replaced and never changed."""
        return self.current[1]

    @property
    def revision(self) -> str:
        return self.current[0]

    def _adopt(self, config: Config) -> None:
        # Of the content, so that it means the same after a restart.
        revision = hashlib.sha256(config.model_dump_json().encode()).hexdigest()[:12]
        self._revisions.pop(revision, None)
        self._revisions = dict([*self._revisions.items(), (revision, config)][-REVISIONS_KEPT:])
        self.current = revision, config

    def change(self, wanted: Mapping[str, Any], revision: str | None = None, then: Edit | None = None) -> Config:
        """Sets the keys in `wanted`, which is nested as the file is and has an entry for every seat or for none.

        Given the `revision` that it was made from, only what differs from that is set, so that others' changes stay.
        `then` is a further edit, which is made with it or not at all.
        """
        if revision is not None:
            wanted = _news(wanted, _as_shown(self.at(revision)), _as_shown(self.config))

        def edit(fields: Fields) -> None:
            _merge(fields, wanted)
            if then:
                then(fields)

        return self.edit(edit)

    def edit(self, edit: Edit) -> Config:
        with self.changing(edit) as config:
            return config

    def at(self, revision: str) -> Config:
        if revision not in self._revisions:
            raise Conflict(STALE)
        return self._revisions[revision]

    def forget_revisions(self) -> None:
        """A screen that still shows an earlier one must then look again."""
        self._revisions = {self.revision: self.config}

    @contextmanager
    def changing(self, edit: Edit) -> Iterator[Config]:
        """The edit is checked and drafted on the disk, and takes effect only if the `with` block does not raise.

        So a change to the log can be made in the block, and either both happen or neither does.
        """
        try:
            config = edited(self.config, edit)
            text = edited_file(self.path, edit) if self.path else None
        except ValueError as error:
            why = first_complaint(error) if isinstance(error, ValidationError) else str(error)
            why = re.sub(r"^people\.\d+(: |\.)", "", why)  # Their place in the file means nothing on the page.
            raise InputError(f"That cannot be used ({why[:200]}): correct it, and try again.") from None
        with replacing(self.path, text.encode()) if self.path and text is not None else nullcontext():
            yield config
        self._adopt(config)
        self.on_change()


def _merge(fields: Fields, wanted: Mapping[str, Any]) -> None:
    for key, value in wanted.items():
        if key == "seats":
            roster.change_seats(fields, value)
        elif isinstance(value, Mapping) and isinstance(fields.get(key), dict):
            _merge(fields[key], value)
        else:
            fields[key] = value


def _as_shown(config: Config) -> Fields:
    """With each seat showing the settings of whoever sits in it."""
    fields = config.model_dump()
    for number, seat in enumerate(fields["seats"], 1):
        seat |= config.person(number).model_dump()
    return fields


def _news(wanted: Mapping[str, Any], seen: Fields, now: Fields) -> dict[str, Any]:
    """The part of `wanted` that differs from what its sender saw. Refuses if someone else has changed that too."""
    news: dict[str, Any] = {}
    for key, value in wanted.items():
        if key == "seats" and len(value) == len(seen[key]):
            news[key] = list(map(_news, value, seen[key], now[key]))
            if any(
                its and then["name"] != at["name"] for its, then, at in zip(news[key], seen[key], now[key], strict=True)
            ):
                raise Conflict(STALE)  # It was meant for someone who has left that seat.
        elif isinstance(value, Mapping) and isinstance(seen.get(key), dict):
            news[key] = _news(value, seen[key], now[key])
        elif key not in seen or value != seen[key]:
            if now.get(key) != seen.get(key):
                raise Conflict(STALE)
            news[key] = value
    return news
