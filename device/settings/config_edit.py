"""Changing the owner's configuration file, and leaving its comments and all else in it as they were."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from device.settings.config import FORMAT, Config, load
from device.settings.userfiles import plain_key
from vision.files import write_whole


def save_changes(path: Path, before: Config, after: Config) -> None:
    """Only what differs is written, so a flag given for one evening does not get into the file."""
    old, new = before.model_dump(), after.model_dump()
    if path.exists():
        load(path)  # If it has been spoilt since the start, say so and leave it alone.
    document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else f"format = {FORMAT}\n")
    as_it_was = document.as_string()
    if _key(document, "deck") not in document:  # Then the table remembers the deck.
        new["deck"] = old["deck"]
    _update(document, old, new)
    if document.as_string() != as_it_was:
        write_whole(path.resolve(), document.as_string().encode())


def _key(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if plain_key(key) == name), name)


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    for name, value in new.items():
        key = _key(table, name)
        if value == old[name]:
            continue
        if isinstance(value, dict):
            _update(table.setdefault(key, tomlkit.table()), old[name], value)
        elif isinstance(value, list):
            for tables in zip(table.setdefault(key, [{} for _ in value]), old[name], value, strict=False):
                _update(*tables)
        elif value is None:
            table.pop(key, None)
        else:
            table[key] = value
