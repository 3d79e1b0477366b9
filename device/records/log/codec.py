"""Events and rulings as the log stores them. A line's type is its class's name: `GiveTo` is `give-to`.

The classes' names and fields are therefore part of the log's format, which docs/formats.md defines.
"""

import json
import re
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from device.core.events import Event
from device.core.rulings import Amended, First, Ruling, RunnerUp, Undone, Verdict
from device.games.setup import Setup

Line = Event | Ruling

# What a later release's values look like to this one: a new choice, or a wider range. Any other mistake is damage.
NEW_VALUES = {"enum", "literal_error", "value_error"}


@cache
def type_name(its: type) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", its.__name__).lower()


TYPES: dict[str, type] = {type_name(its): its for its in get_args(Line)}
# Older logs have these, which each set one count. They are read as `set-counts`.
ONE_COUNT = {"set-draw-cards": ("seat", "draw_cards"), "set-pile": ("spot", "piles")}
RULINGS = frozenset(map(type_name, get_args(Ruling)))
ABOUT_VERDICTS = frozenset(map(type_name, (Verdict, First, Amended, Undone, RunnerUp)))


@cache
def _adapter(its: type) -> TypeAdapter[Any]:
    return TypeAdapter(its)


def _decode(its: type, data: str) -> Any:
    try:
        return _adapter(its).validate_json(data)
    except ValidationError as error:
        if all(problem["type"] in NEW_VALUES for problem in error.errors()):
            return None
        raise


def encode(line: Line) -> tuple[str, str]:
    its: type = type(line)
    return type_name(its), _adapter(its).dump_json(line).decode()


def decode(name: str, data: str) -> Line | None:
    """None if a later release wrote it. Raises ValueError if it is damaged."""
    if name in ONE_COUNT:
        (place, counts), old = ONE_COUNT[name], json.loads(data)
        fields = {"at_ns": old["at_ns"], "draw_cards": {}, "piles": {}, counts: {old[place]: old["cards"]}}
        name, data = "set-counts", json.dumps(fields)
    line: Line | None = _decode(TYPES[name], data) if name in TYPES else None
    return line


def encode_setup(setup: Setup) -> str:
    return _adapter(Setup).dump_json(setup).decode()


def decode_setup(data: str) -> Setup | None:
    """None if a later release wrote it. Raises ValueError if it is damaged."""
    setup: Setup | None = _decode(Setup, data)
    return setup
