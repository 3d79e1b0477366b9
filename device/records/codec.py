"""Events and rulings as stored. These names and the classes' fields are part of the log's format."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from device.core import events, rulings
from device.core.events import Event
from device.core.rulings import Ruling
from device.core.setup import Setup

TYPES: dict[str, type] = {
    "press": events.Press,
    "hidden": events.Hidden,
    "shown": events.Shown,
    "taken": events.Taken,
    "stray": events.Stray,
    "input-lost": events.InputLost,
    "undo": events.Undo,
    "give-to": events.GiveTo,
    "set-draw-cards": events.SetDrawCards,
    "set-pile": events.SetPile,
    "name-card": events.NameCard,
    "redo": events.Redo,
    "set-counts": events.SetCounts,
    "answer": events.Answer,
    "carried-over": events.CarriedOver,
    "pause": events.Pause,
    "resume": events.Resume,
    "end": events.End,
    "verdict": rulings.Verdict,
    "first": rulings.First,
    "runner-up": rulings.RunnerUp,
    "amended": rulings.Amended,
    "undone": rulings.Undone,
    "recounted": rulings.Recounted,
    "refused": rulings.Refused,
    "doubted": rulings.Doubted,
    "asked": rulings.Asked,
    "answered": rulings.Answered,
    "room-trouble": rulings.RoomTrouble,
    "turn": rulings.Turn,
    "round-began": rulings.RoundBegan,
    "told": rulings.Told,
    "waiting": rulings.Waiting,
    "result": rulings.Result,
    "reopened": rulings.Reopened,
}
_NAMES = {its: name for name, its in TYPES.items()}


@cache
def _adapter(its: type) -> TypeAdapter[Any]:
    return TypeAdapter(its)


def encode(line: Event | Ruling) -> tuple[str, str]:
    its: type = type(line)
    return _NAMES[its], _adapter(its).dump_json(line).decode()


def decode(name: str, data: str) -> Event | Ruling:
    line: Event | Ruling = _adapter(TYPES[name]).validate_json(data)
    return line


def encode_setup(setup: Setup) -> str:
    return _adapter(Setup).dump_json(setup).decode()


def decode_setup(data: str) -> Setup:
    setup: Setup = _adapter(Setup).validate_json(data)
    return setup
