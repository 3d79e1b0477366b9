"""Changing the owner's configuration file, and leaving its comments and all else in it as they were."""

from collections.abc import Callable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from device.core.errors import InputError
from device.settings.config import FORMAT, PAGE, Config, Person
from device.settings.userfiles import MAX_TOML_BYTES, parse_toml, plain_key, toml_text

Fields = dict[str, Any]  # A Config as plain data.
Edit = Callable[[Fields], None]


def edited(config: Config, edit: Edit) -> Config:
    edit(fields := config.model_dump())
    return Config.model_validate(fields)


def edited_file(path: Path, edit: Edit) -> str | None:
    """The file's new text, or None if it needs no change.

    The edit is made to what the file holds now, so a flag given for one run stays out, and a hand's edit stays in.
    """
    text = toml_text(path) if path.exists() else f"format = {FORMAT}\n"
    before = parse_toml(path, text, Config, PAGE)
    if (after := edited(before, edit)) == before:
        return None
    document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")  # Or a new key would join its last line.
    _update(document, before.model_dump(), after.model_dump())
    if len((text := document.as_string()).encode()) > MAX_TOML_BYTES:
        raise InputError(f"{path} would be over {MAX_TOML_BYTES / 1e6:g} MB: remove some people, or shorten it.")
    try:
        if parse_toml(path, text, Config, PAGE) == after:
            return text
    except InputError:
        pass
    raise InputError(f"{path} is laid out in a way that Slapref cannot change safely: make this change by hand.")


def _key(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if plain_key(key) == plain_key(name)), name)


def _update(table: MutableMapping[str, Any], old: Fields, new: Fields) -> None:
    for name, value in new.items():
        key = _key(table, name)
        if value == old.get(name):
            continue
        if value is None or value == []:
            table.pop(key, None)
        elif isinstance(value, dict):
            _update(table.setdefault(key, tomlkit.table()), old[name], value)
        elif name == "seats":
            for tables in zip(table.setdefault(key, [{} for _ in value]), old[name], value, strict=True):
                _update(*tables)
        elif name == "people":
            _update_people(table, key, old[name], value)
        else:
            table[key] = value


def _update_people(document: MutableMapping[str, Any], key: str, old: list[Fields], new: list[Fields]) -> None:
    if len(new) < len(old):  # Whoever has gone takes their own table, and its comments, with them.
        staying = {its["name"] for its in new}
        for index in reversed(range(len(old))):
            if old[index]["name"] not in staying:
                del document[key][index], old[index]
    for tables in zip(document.get(key, ()), old, new, strict=False):
        _update(*tables)
    added = [Person(**its).model_dump(exclude_defaults=True) for its in new[len(old) :]]
    if not old:
        document.pop(key, None)
        document[key] = added
    else:
        for person in added:
            document[key].append(person)
