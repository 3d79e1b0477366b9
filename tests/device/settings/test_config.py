import re
from dataclasses import fields
from pathlib import Path

import pytest

from device.core.errors import InputError
from device.core.events import Button
from device.games.house_rules import HouseRules
from device.games.setup import Player
from device.settings.config import Camera, Config, Records, Seat, Sound, Web, load
from device.settings.example_config import example
from device.settings.pins import LAMP_PINS, REFEREE, REFEREE_PIN, SEAT_COLOURS, USABLE_PINS, pins_for
from device.settings.userfiles import toml_value

PAGE = (Path(__file__).parents[3] / "docs" / "configuration.md").read_text(encoding="utf-8")
SEAT = "[[seats]]\n"


@pytest.fixture
def loaded(tmp_path):
    def save_and_load(text):
        (tmp_path / "config.toml").write_bytes(text.encode())
        return load(tmp_path / "config.toml")

    return save_and_load


def test_no_file_is_needed_unless_it_is_named(tmp_path):
    assert load() == Config()
    with pytest.raises(InputError, match="There is no absent"):
        load(tmp_path / "absent")


def test_the_usual_file_is_found_in_any_case(home):
    home.mkdir()
    (home / "Config.TOML").write_text('deck = "mine"')
    assert load().deck == "mine"


def test_the_usual_box_has_five_lit_seats_on_every_pin():
    config = Config()
    assert [config.player(seat) for seat in config.seat_numbers] == [Player(name) for name in SEAT_COLOURS[:5]]
    assert config.button_pins == pins_for(5) | {REFEREE: REFEREE_PIN}
    assert config.lamp_pins == dict(enumerate(LAMP_PINS, 1))
    assert sorted([*config.button_pins.values(), *config.lamp_pins.values()]) == list(USABLE_PINS)


def test_six_seats_have_only_the_lamps_that_are_asked_for(loaded):
    assert loaded(SEAT * 6).lamp_pins == {}
    assert loaded(SEAT * 6 + "lamp = 23").lamp_pins == {6: 23}


def test_the_seats_are_those_listed(loaded):
    config = loaded(f'{SEAT}name = " Ada "\nslap = 23\nlamp = false\n{SEAT}head_start_ms = 400\nneeds_callout = false')
    assert [config.player(seat) for seat in config.seat_numbers] == [Player("Ada"), Player("Yellow", 400, False)]
    assert config.button_pins == pins_for(2) | {REFEREE: REFEREE_PIN, (1, Button.SLAP): 23}
    assert config.lamp_pins == {2: LAMP_PINS[1]}


def test_keys_and_words_may_be_in_any_case(loaded):
    text = '\ufeffButtons = "GPIO"\r\n[RULES]\r\nTie-Window-MS = 5\r\n[[Seats]]\r\nNAME = "aDa"\r\n[[Seats]]\r\n'
    assert loaded(text) == Config(buttons="gpio", rules=HouseRules(5), seats=[Seat(name="aDa"), Seat()])


@pytest.mark.parametrize(
    ("written", "meant"), [('"None"', "none"), ('" PI"', "pi"), ("1", 1), ('"0"', 0), ('"My/Game.MP4"', "My/Game.MP4")]
)
def test_a_camera_source(loaded, written, meant):
    assert loaded(f"[camera]\nsource = {written}").camera.source == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dekc = 'x'", "dekc: unknown key"),
        ("[lamps]", "lamps: unknown key"),
        ("[Rules]\nTie_Window = 5", "rules.Tie_Window: unknown key"),
        ("[camera]\nfsp = 5", "camera.fsp: unknown key"),
        ("[sound]\ndeck = 'x'", "sound.deck: unknown key"),
        (f"{SEAT * 2}nmae = 'x'", "seats.2.nmae: unknown key"),
        ("[rules]\ncool_off = true\nCOOL_OFF = false", "cool_off is given twice"),
        ("[rules]\ntie_window_ms = 201", "tie_window_ms is 201, but must be from 0 to 200"),
        ("format = 2", "format: this Slapref reads format 1"),
        ("buttons = 'mind'", "buttons: .*'keys'"),
        ("[sound]\nvolume = 80", "sound.volume: .* 1"),
        ("[sound]\nvolume = nan", "sound.volume"),
        *((f"[camera]\nsource = {it}", "camera.source: it must be") for it in ("-1", "true", "''", "1.5", "[]")),
        ("referee_pin = 17", "pin 17 is used twice, for seat 1's slap and referee_pin"),
        (f"{SEAT * 2}lamp = 17", "pin 17 is used twice, for seat 1's slap and seat 2's lamp"),
        (f"{SEAT * 2}gator = 3", "pin 3 is used twice, for seat 1's gator and seat 2's gator"),
        *((f"{SEAT * 2}slap = {it}", "seats.2.slap: a pin is a BCM") for it in ("1", "28", "'GPIO5'", "true")),
        *((f"{SEAT * 2}lamp = {it}", "seats.2.lamp: a pin is a BCM") for it in ("0", "true")),
        *((f"{SEAT * 2}lamp = {it}", f"seats.2.lamp: the Pi pulls pin {it} up") for it in (2, 3)),
        (f"{SEAT}name = 'Ada'\n{SEAT}name = 'ADA '", "the name 'ADA' is used twice, for seat 1 and seat 2"),
        (f"{SEAT}name = 'Zo\u00eb'\n{SEAT}name = 'Zoe\u0308'", "is used twice"),
        (f"{SEAT}name = 'yellow'\n{SEAT}", "the name 'Yellow' is used twice"),
        (f'{SEAT * 2}name = "a\\nb"', "seats.2.name: a player's name must be"),
        (f"{SEAT * 2}head_start_ms = -1", "seats.2: head_start_ms is -1"),
        (f"{SEAT}name = 'Ada'", "every seat needs a .* not 1"),
        (SEAT * 7, "2 to 6 of them, not 7"),
    ],
)
def test_a_mistake_is_named_in_one_line(loaded, text, message):
    with pytest.raises(InputError, match=rf"^.*config.toml: .*{message}.*docs/configuration.md shows\.$"):
        loaded(text)


def test_the_example_is_exactly_the_defaults(loaded):
    assert loaded(example()) == Config()
    assert example().isascii()  # So that any shell can redirect it.


def test_the_example_shows_every_key_and_the_usual_names_and_pins(loaded):
    config, usual = loaded(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", example())), Config()
    for part in (config, config.camera, config.sound, *config.seats):
        assert part.model_fields_set == set(type(part).model_fields)
    assert (config.button_pins, config.lamp_pins) == (usual.button_pins, usual.lamp_pins)
    assert all(config.player(seat) == usual.player(seat) for seat in usual.seat_numbers)


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    ("title", "model"),
    [
        ("Top level", Config),
        ("`[camera]`", Camera),
        ("`[sound]`", Sound),
        ("`[web]`", Web),
        ("`[[seats]]`", Seat),
        ("`[records]`", Records),
    ],
)
def test_the_manual_gives_every_key_with_its_default_and_range(title, model):
    rows = {key: rest for key, *rest in re.findall(r"(?m)^\| `(\w+)` \| (.+?) \| (.+) \|$", section(title))}
    keys = {key: field for key, field in model.model_fields.items() if f"[{key}]`\n" not in PAGE.replace("]]", "]")}
    assert list(rows) == list(keys)
    for key, field in keys.items():
        default, meaning = rows[key]
        assert default == ("unset" if field.default is None else f"`{toml_value(field.default)}`")
        schema = model.model_json_schema()["properties"][key]
        assert "minimum" not in schema or f"from {schema['minimum']} to {schema['maximum']}" in meaning.lower()
        assert all(f"`{toml_value(choice)}`" in meaning for choice in schema.get("enum", []))


def test_the_manual_lists_the_house_rules_and_the_colours():
    assert set(re.findall(r"`(\w+)`", section("`[rules]`"))) == {field.name for field in fields(HouseRules)}
    assert ", ".join(SEAT_COLOURS) in PAGE


def test_the_manuals_examples_are_valid(loaded):
    assert [len(loaded(text).seats) for text in re.findall(r"(?s)```toml\n(.*?)```", PAGE)] == [5, 5]
