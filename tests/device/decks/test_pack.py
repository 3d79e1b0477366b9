"""An ordinary pack is taught once, and serves every game that is played with one."""

import pytest

from device.decks import deck_store, pack
from device.decks.faces import faces_listed, uses_pack
from device.decks.summary import summary_of
from device.games.catalog import DEFAULT_GAME, GAMES
from models.geometry import outline
from tests.snapshots import laid_out, save
from vision.reading.reader import Reader

PACK_GAMES = [game for game in GAMES.values() if uses_pack(game)]


@pytest.mark.parametrize("name", ["Queen of Hearts", "QH", "q♥", "Q♥\ufe0f", "queen_heart"])
def test_a_card_may_be_spelt_in_any_usual_way(name):
    assert faces_listed([f"10h..{name}", " red 1"]) == ["10-hearts", "jack-hearts", "queen-hearts", "red-1"]


def test_one_photo_teaches_the_whole_pack_for_all_three_games(slapref, tmp_path):
    photo = save(tmp_path / "all.jpg", laid_out([pack.faces_of(suit) for suit in pack.SUITS]))
    done = slapref("teach", "Our pack", "--from", photo, "--faces", "pack")
    assert (done.status, done.err) == (0, "")
    reader = Reader(deck_store.load(deck_store.OWN_PACK).pictures)
    for face, (picture,) in deck_store.load("our pack").pictures.items():
        seen = reader.likeliest(picture, outline(picture))
        assert seen.split("-")[0] == face.split("-")[0]
    assert len(PACK_GAMES) == 3
    for game in PACK_GAMES:
        deck = deck_store.load_for_play(deck_store.deck_for(game, "slapref"), game)
        assert (deck.name, deck.cards, len(deck.kinds), len(set(deck.kinds.values()))) == ("Our pack", 52, 52, 13)
    assert deck_store.deck_for(DEFAULT_GAME, "Our pack") == "slapref"


def test_a_suit_with_its_ace_laid_last_is_marked_and_is_mended_by_teaching_it_again(slapref, tmp_path):
    ace, *rest = pack.faces_of("hearts")
    photo = save(tmp_path / "hearts.jpg", laid_out([rest[:7], [*rest[7:], ace]]))
    assert "king-hearts looks like another card" in " ".join(slapref("teach", "ours", "--from", photo).err.split())
    marked = [its.face for its in summary_of("ours").faces if its.pictures[0].doubt == "out-of-order"]
    assert marked == ["king-hearts"]  # Every card has the wrong name, so others may rightly look swapped.
    save(photo, laid_out([[ace, *rest[:6]], rest[6:]]))
    assert "another card" not in " ".join(slapref("teach", "ours", "--from", photo).err.split())
    assert [[picture.doubt for picture in its.pictures] for its in summary_of("ours").faces] == [[None]] * 13
