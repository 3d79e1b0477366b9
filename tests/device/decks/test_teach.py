import os
import shutil
import sys

import cv2
import pytest

from device.core.errors import InputError
from device.decks import deck_store, printable, teach
from device.decks.teach import add_cards, teach_into
from models.geometry import outline
from tests.snapshots import photo_folder, save, table
from vision.reading.reader import Reader
from vision.teaching import decks

ART = {face: picture for face, _, picture in deck_store.own_pictures()}


def seen(kind, art=None, margin=20):
    picture = ART[art or kind]
    return kind, cv2.copyMakeBorder(picture, *[margin] * 4, cv2.BORDER_CONSTANT), outline(picture) + margin


def counts(name):
    return {face: len(its) for face, its in deck_store.load(name).pictures.items()}


def family_deck(**faces):
    """Each face is the art that it shows, and what it means."""
    with decks.editing(deck_store.folder_of("family")) as deck:
        for face, (art, meaning) in faces.items():
            deck.add(face, ART[art], outline(ART[art]), ART[art])
            deck.manifest.meanings[face] = meaning


def test_our_own_deck_is_copied_once_and_the_copy_plays_the_same():
    assert add_cards("slapref", [seen("red-1")]) == "slapref-plus"
    assert add_cards("Slapref", [seen("red-1", margin=30), seen("blue-2")]) == "slapref-plus"
    assert counts("slapref-plus") == counts("slapref") | {"red-1": 3, "blue-2": 2}
    own, plus = deck_store.load("slapref"), deck_store.load("slapref-plus")
    assert (plus.kinds, plus.cards) == (own.kinds, own.cards)
    reader = Reader(plus.pictures)
    for face, picture in ART.items():
        assert reader.likeliest(picture, outline(picture)) == face


def test_a_card_joins_the_face_that_it_looks_like_among_those_of_its_kind():
    family_deck(hearts=("red-1", "red-1"), diamonds=("gator-3", "red-1"))
    assert add_cards("Family", [seen("red-1", "gator-3")]) == "family"
    assert counts("family") == {"hearts": 1, "diamonds": 2}


def test_a_kind_with_no_face_gets_one_and_no_meaning_changes():
    family_deck(**{"red-1": ("red-1", "red-2")})
    add_cards("family", [seen("red-1", "blue-1"), seen("blue-4")])
    assert deck_store.load("family").kinds == {"red-1": "red-2", "red-1 as corrected": "red-1", "blue-4": "blue-4"}


def test_correcting_a_correction_moves_the_picture():
    add_cards(add_cards("slapref", [seen("red-2", "red-1")]), [seen("red-1")])
    assert counts("slapref-plus") == counts("slapref") | {"red-1": 2}


def test_a_refusal_or_a_full_disk_adds_nothing(monkeypatch):
    family_deck(hearts=("red-1", "red-1"))
    with pytest.raises(InputError, match="no kind"):
        add_cards("family", [seen("red-1"), seen("mauve", "red-1")])
    monkeypatch.setattr(teach, "MAX_PHOTOS", 2)
    with pytest.raises(InputError, match="at most"):
        add_cards("family", [seen("red-1"), seen("red-2")])
    write_whole = decks.write_whole

    def fill_up(path, content):
        if path.parent.name == "cards":
            raise OSError(28, "No space left on device")
        write_whole(path, content)

    monkeypatch.setattr(decks, "write_whole", fill_up)
    with pytest.raises(InputError, match="No space left"):
        add_cards("family", [seen("red-1")])
    assert counts("family") == {"hearts": 1}


def test_a_folder_named_on_a_mac_matches_its_name_in_deck_toml(tmp_path):
    (face := tmp_path / "photos" / "be\N{COMBINING ACUTE ACCENT}").mkdir(parents=True)
    shutil.copy(printable.PICTURES / "red-1.png", face)
    (face.parent / "deck.toml").write_text('[faces]\n"b\\u00e9" = "red-1"')
    teach_into(deck_store.folder_of("family"), face.parent)
    assert list(deck_store.load("family").kinds.values()) == ["red-1"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_face_whose_name_is_not_utf8_is_refused(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    with pytest.raises(InputError, match="not UTF-8: rename it"):
        teach_into(deck_store.folder_of("family"), tmp_path)


def test_several_cores_teach_the_same_deck_as_one(tmp_path):
    photos = photo_folder(tmp_path / "photos", ["red-1", "blue-2", "gator-3", "back"])
    save(photos / "red-2" / "bare.jpg", table())
    one, several = (teach_into(tmp_path / str(cores), photos, cores=cores) for cores in (1, 3))
    assert one == several
    assert (tmp_path / "1" / "deck.json").read_bytes() == (tmp_path / "3" / "deck.json").read_bytes()
