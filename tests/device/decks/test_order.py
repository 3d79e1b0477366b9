"""Cards get their own names, whichever way a photo is turned, or teaching says that they may not have."""

import numpy as np
import pytest

from device.decks import deck_store
from device.decks.faces import faces_listed
from device.decks.summary import summary_of
from models.geometry import outline
from tests.snapshots import laid_out, photo_folder, save, snapshot
from vision.reading.reader import Reader

USUAL = faces_listed(["go-bananas"])


def misnamed(deck):
    reader = Reader(deck_store.load("slapref").pictures)
    pictures = deck_store.load(deck).pictures.items()
    return [face for face, cards in pictures for card in cards if reader.likeliest(card, outline(card)) != face]


@pytest.mark.parametrize("turns", range(4))
def test_a_photo_may_be_turned_any_way(slapref, tmp_path, turns):
    photo = save(tmp_path / "all.jpg", np.rot90(laid_out([USUAL[:5], USUAL[5:10], USUAL[10:]]), turns))
    assert slapref("teach", "ours", "--from", photo, "--faces", "go-bananas").status == 0
    assert (len(deck_store.load("ours").pictures), misnamed("ours")) == (15, [])


def test_a_photo_that_could_be_either_way_up_is_refused_until_one_of_its_cards_is_known(slapref, tmp_path):
    photo = save(tmp_path / "two.jpg", np.rot90(laid_out([["red-2", "red-3"]]), 2))
    refused = slapref("teach", "ours", "--from", photo, "--faces", "red-2,red-3")
    assert refused.status != 0
    assert "Which way up" in refused.err
    slapref("teach", "ours", "--from", photo_folder(tmp_path / "one", ["red-2"]))
    assert slapref("teach", "ours", "--from", photo, "--faces", "red-2,red-3").status == 0
    assert misnamed("ours") == []


def test_swapped_numbers_are_marked_and_a_photo_of_them_all_replaces_the_wrong_pictures(slapref, tmp_path):
    folder = photo_folder(tmp_path / "photos", USUAL)
    save(folder / "red-2/photo.jpg", snapshot("red-4"))
    save(folder / "red-4/photo.jpg", snapshot("red-2"))
    assert "look like each other's cards" in " ".join(slapref("teach", "ours", "--from", folder).err.split())
    assert {its.face for its in summary_of("ours").faces if its.pictures[0].doubt} >= {"red-2", "red-4"}
    photo = save(tmp_path / "all.jpg", laid_out([USUAL[:5], USUAL[5:10], USUAL[10:]]))
    slapref("teach", "ours", "--from", photo, "--faces", "go-bananas")
    assert misnamed("ours") == []
