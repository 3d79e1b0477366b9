"""The commented configuration that `slapref config --example` prints, made from the model and its defaults."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from pydantic import BaseModel

from device.core.events import Button
from device.games.house_rules import HOUSE_RULES
from device.settings.config import PAGE, Config, Seat
from device.settings.home import OWN_DECK
from device.settings.pins import SEAT_COLOURS
from device.settings.userfiles import toml_value

RULES = {name: rule.help for name, rule in HOUSE_RULES.items()}
# For keys that are unset by default.
SUGGESTIONS = {"deck": OWN_DECK, "time_limit_s": 600, "mains_hz": 60, "device": "USB", "listen": "0.0.0.0"}

OPENING = f"""\
# Slapref's settings, all at their defaults. Any of them may be left out. See {PAGE}.
# To set a key that has a # in front, remove the #. Check your changes with `slapref config`.
"""
SEATS = """
# One [[seats]] line for each seat of the box, in order. A SEAT THAT IS NOT LISTED DOES NOT EXIST: keep its
# line even if you set nothing under it. A sixth seat takes the lamps' pins, so six seats have no lamps."""
DECKS = """
[decks] # Each game's own deck. Choosing or teaching one at the table sets it.
# snap = "slapref-pack\""""
PEOPLE = """
# One [[people]] table for each person, whose settings follow them to any seat. The page writes these.
# [[people]]
# name = "Ada"
# head_start_ms = 400"""


def example() -> str:
    usual = Config()
    lines = [OPENING, *_model(usual, SUGGESTIONS), "\n[camera]", *_model(usual.camera, SUGGESTIONS)]
    lines += ["\n[sound]", *_model(usual.sound, SUGGESTIONS), "\n[web]", *_model(usual.web, SUGGESTIONS)]
    lines += ["\n[records]", *_model(usual.records, SUGGESTIONS), DECKS]
    lines += ["\n[rules] # Their ranges are in docs/rules.md.", *_keys(asdict(usual.rules), RULES, SUGGESTIONS), SEATS]
    for seat in usual.seat_numbers:
        pins = {button.value: usual.button_pins[seat, button] for button in Button}
        implied = {"name": usual.names[seat], "said_as": usual.names[seat], "lamp": usual.lamp_pins[seat], **pins}
        lines += [f"\n[[seats]] # Seat {seat}, {SEAT_COLOURS[seat - 1].lower()}", *_model(Seat(), implied, seat == 1)]
    return "\n".join([*lines, PEOPLE]) + "\n"


def _model(model: BaseModel, suggestions: Mapping[str, object], explained: bool = True) -> Iterator[str]:
    notes = {key: field.description for key, field in type(model).model_fields.items() if field.description}
    return _keys({key: getattr(model, key) for key in notes}, notes if explained else None, suggestions)


def _keys(
    values: Mapping[str, object], notes: Mapping[str, str] | None, suggestions: Mapping[str, object]
) -> Iterator[str]:
    for key, value in values.items():
        line = f"# {key} = {toml_value(suggestions[key])}" if value is None else f"{key} = {toml_value(value)}"
        yield f"{line:<26}# {notes[key]}" if notes else line
