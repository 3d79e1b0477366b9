import pytest

from device.core.names import name_key, new_name
from device.games.setup import Player
from device.settings.config import Config


@pytest.mark.parametrize(
    "name",
    ["علی\u200cنقی", "山田\u3000太郎", "Mary\u00a0Jo", "דן\u200f", "👨\u200d👩\u200d👧" * 10, "\U0001fa77", "é" * 40],
)
def test_names_in_any_script_are_kept_as_typed(name):
    assert Player(new_name(f" {name} ")).name == name


@pytest.mark.parametrize(
    "name",
    [
        "",
        " ",
        "\u3164",
        "\u200b\u2800",
        "a\nb",
        "a\u202eb",
        "\ud800",
        "x" * 41,
        "e" + "\u0301" * 200,
        "former PLAYER 3",
    ],
)
def test_names_that_cannot_be_shown_are_refused(name):
    with pytest.raises(ValueError, match="name"):
        new_name(name)


@pytest.mark.parametrize(
    "same",
    [("Maya", "MAYA "), ("Zoë", "zoe\u0308"), ("Strauß", "STRAUSS"), ("İpek", "ipek"), ("Mary\u00a0Jo", "mary  jo")],
)
def test_names_match_whatever_their_case_or_encoding(same):
    assert name_key(same[0]) == name_key(same[1]) != name_key("Zoe")


def test_an_invisible_name_in_an_old_file_is_the_seats_colour():
    assert Config(seats=[{"name": "\u3164"}, {}]).names == {1: "Green", 2: "Yellow"}
