import shutil
from pathlib import Path

import pytest
from PIL import Image

from device.decks import deck_store
from device.settings import config

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(autouse=True)
def decks(home):
    """One of each format."""
    shutil.copytree(FIXTURES / "deck-2", home / "decks")
    shutil.copytree(FIXTURES / "format-1/home/decks/ours", home / "decks/ours")
    return home / "decks"


def test_format_2_opens_whole(slapref):
    (deck,) = slapref("decks", "TABLE", "--json").lines
    assert (deck["name"], deck["cards"], deck["to_learn"]) == ("Our Cards", 20, ["red-3", "red-4"])
    assert [(its["meaning"], its["pictures"][0]["doubt"]) for its in deck["faces"]] == [
        ("red-1", None),
        ("red-2", "odd-border"),
    ]
    assert list(deck_store.load("our cards").pictures) == ["red-1", "red-2"]


def test_the_list_marks_what_is_unfinished_or_damaged(slapref, decks):
    (decks / "ours/deck.json").write_text("{")
    listed = " ".join(slapref("decks").out.split())
    assert "Our Cards: 2 faces, unfinished, with 2 to learn, for go-bananas" in listed
    assert "restore it" in listed


@pytest.mark.parametrize("name", ["Go Bananas!", "Grandma\u2019s deck", "what? 50%: yes.", "トランプ", "OURS"])
def test_a_format_1_deck_is_renamed_whole_and_stays_the_chosen_one(slapref, home, name):
    before = deck_store.load("ours")
    (home / "config.toml").write_text('deck = "ours"\n')
    assert slapref("decks", "ours", "--rename", name).status == 0
    assert (config.load().deck, set(deck_store.names())) == (name, {"slapref", "Our Cards", name})
    for known_as in ("ours", name.upper().replace("\u2019", "'")):
        after = deck_store.load(known_as)
        assert (after.name, after.kinds, after.cards) == (name, before.kinds, before.cards)


def test_a_name_that_is_taken_changes_nothing(slapref, home):
    (home / "config.toml").write_text('deck = "ours"\n')
    assert "already a deck called 'Our Cards'" in slapref("decks", "ours", "--rename", "our  cards").complaint
    assert (config.load().deck, deck_store.names()) == ("ours", ["slapref", "Our Cards", "ours"])


def test_deleting_the_chosen_deck_chooses_our_own(slapref, home, decks):
    (home / "config.toml").write_text('deck = "table"\n')
    assert slapref("decks", "our cards", "--delete").status == 0
    assert [its.name for its in decks.iterdir() if its.is_dir()] == ["ours"]
    assert (config.load().deck, config.load().decks) == (None, {"go-bananas": "slapref"})
    assert "no deck called" in slapref("decks", "our cards", "--delete").complaint


def test_the_contact_sheet_frames_a_doubtful_picture(slapref, tmp_path):
    def is_framed(name):
        slapref("decks", name, "--sheet", tmp_path / "sheet.png")
        with Image.open(tmp_path / "sheet.png") as sheet:
            return dict(map(reversed, sheet.getcolors(10**6))).get((255, 176, 32), 0) > 1000

    assert (is_framed("our cards"), is_framed("ours")) == (True, False)
    assert "end its name" in slapref("decks", "ours", "--sheet", tmp_path / "sheet.txt").complaint
