"""The fixtures were taken from the first release itself. Routes, keys and flags may be added, and none may go."""

import json
import re
from pathlib import Path

import pytest

from tests.device.web.first_client import FirstClient

FIRST = Path(__file__).parents[2] / "fixtures" / "interface-1"
FLAGS = json.loads((FIRST / "flags.json").read_text())


def test_every_route_and_key_of_the_first_release_is_still_there(table):
    then, now = json.loads((FIRST / "api.json").read_text()), FirstClient(table).use_everything()
    assert {route: lost for route in then if (lost := set(then[route]) - set(now.get(route, ())))} == {}


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_and_flag_of_the_first_release_is_still_there(slapref, command):
    assert set(re.findall(r"--[a-z-]+", slapref(command, "--help").out)) >= set(FLAGS[command])
