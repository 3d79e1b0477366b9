import itertools
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from device.decks import pack
from device.decks.printable import COUNTS, PACK_PICTURES, PICTURES
from device.decks.printable.rasterise import picture, write_pack, write_pictures

FACES = [*COUNTS, "back"]


def committed(face):
    with Image.open(PICTURES / f"{face}.png") as image:
        return image.copy()


def share_that_differs(first, second, by):
    return (np.abs(np.asarray(first, int) - np.asarray(second, int)) > by).mean()


def test_the_deck_has_the_rulebooks_totals():
    def total(word):
        return sum(copies for kind, copies in COUNTS.items() if word in kind)

    assert len(COUNTS) == 15
    assert [total(word) for word in ("red", "blue", "gator", "fresh", "rotten")] == [20, 20, 9, 3, 3]


def test_finding_the_pictures_does_not_load_reportlab():
    program = "import sys, device.decks.printable; sys.exit('reportlab' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True, cwd=PICTURES.parents[2])


@pytest.mark.parametrize("face", FACES)
def test_a_picture_is_the_whole_card_with_its_white_border(face):
    image = committed(face)
    assert (image.mode, image.size) == ("RGB", (315, 440))
    ys, xs = np.nonzero(np.asarray(image.convert("L")) < 235)
    margins_mm = np.array([xs.min(), ys.min(), 314 - xs.max(), 439 - ys.max()]) / 5
    assert margins_mm == pytest.approx(3.3, abs=0.3)


def test_the_committed_pictures_are_the_vector_art(tmp_path):
    write_pictures(tmp_path)
    assert {path.name for path in PICTURES.iterdir()} == {path.name for path in tmp_path.iterdir()}
    for face in FACES:
        with Image.open(tmp_path / f"{face}.png") as fresh:
            stale = share_that_differs(committed(face), fresh, by=40)
        assert stale < 0.001, f"{face} is out of date: run python -m device.decks.printable.rasterise"


def test_every_two_faces_differ_in_grey_from_far_away_and_either_way_up():
    small = {face: committed(face).convert("L").resize((57, 80), Image.Resampling.BOX) for face in FACES}
    for first, second in itertools.combinations(FACES, 2):
        for turn in (0, 180):
            assert share_that_differs(small[first], small[second].rotate(turn), by=40) > 0.25, (first, second, turn)


def test_the_back_is_the_same_from_either_end():
    assert share_that_differs(committed("back"), committed("back").rotate(180), by=60) < 0.005


def test_an_unknown_face_is_named():
    with pytest.raises(ValueError, match="green-2"):
        picture("green-2")


def test_the_committed_pack_is_the_vector_art(tmp_path):
    write_pack(tmp_path)
    assert {path.stem for path in PACK_PICTURES.iterdir()} == {*pack.FACES, "back"}
    for path in PACK_PICTURES.iterdir():
        with Image.open(path) as kept, Image.open(tmp_path / path.name) as fresh:
            stale = share_that_differs(kept, fresh, by=40)
        assert stale < 0.001, f"{path.stem} is out of date: run python -m device.decks.printable.rasterise"
