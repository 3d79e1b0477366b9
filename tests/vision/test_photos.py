import os

import numpy as np
import pytest
from PIL import Image

from vision.errors import InputError
from vision.media import photos
from vision.media.photos import open_photo

ORIENTATION = 0x0112


def halves(size=(80, 40)):
    """White on the left and black on the right."""
    image = Image.new("RGB", size)
    image.paste("white", (0, 0, size[0] // 2, size[1]))
    return image


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("size", [(80, 40), (800, 400)])
def test_a_phone_held_upright_gives_an_upright_picture(tmp_path, name, size):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    halves(size).save(tmp_path / name, exif=exif)
    picture = open_photo(tmp_path / name, 80).picture
    assert picture.shape == (80, 40, 3)
    assert picture[:30].min() > 240
    assert picture[50:].max() < 15


def test_a_large_photo_is_shrunk_and_says_by_how_much(tmp_path):
    halves((4000, 3000)).save(tmp_path / "a.jpg")
    photo = open_photo(tmp_path / "a.jpg", 800)
    assert (photo.picture.shape, photo.scale) == ((600, 800, 3), 5)


@pytest.mark.parametrize(("mode", "name"), [("L", "a.jpg"), ("CMYK", "a.jpg"), ("P", "a.png"), ("RGBA", "a.png")])
def test_every_kind_of_colour_comes_out_the_same(tmp_path, mode, name):
    halves().convert(mode).save(tmp_path / name)
    assert np.abs(open_photo(tmp_path / name, 1000).picture - np.asarray(halves(), int)).mean() < 3


def test_what_a_file_holds_counts_and_not_its_name(tmp_path):
    Image.new("RGB", (40, 40), "red").save(tmp_path / "a.jpg", "PNG")
    assert open_photo(tmp_path / "a.jpg", 1000).picture[0, 0].tolist() == [0, 0, 255]


def test_a_half_copied_photo_is_refused(tmp_path):
    Image.effect_noise((200, 200), 50).save(path := tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="give a whole JPEG"):
        open_photo(path, 1000)


def test_pictures_past_the_limits_are_refused(tmp_path):
    Image.new("1", (11_000, 11_000)).save(tmp_path / "vast.png")
    Image.new("RGB", (500, photos.MIN_SIDE - 1)).save(tmp_path / "sliver.png")
    with pytest.raises(InputError, match="over 110 megapixels"):
        open_photo(tmp_path / "vast.png", 1000)
    with pytest.raises(InputError, match="under 32 pixels"):
        open_photo(tmp_path / "sliver.png", 1000)


def test_a_format_that_is_dear_to_decode_has_a_lower_limit(tmp_path):
    Image.new("1", (7000, 6000)).save(tmp_path / "scan.tif", compression="packbits")
    with pytest.raises(InputError, match="over 40 megapixels"):
        open_photo(tmp_path / "scan.tif", 1000)


def test_shrinking_by_strips_leaves_no_seams(tmp_path):
    (image := Image.effect_noise((400, 1000), 60).convert("RGB")).save(tmp_path / "a.png")
    assert (open_photo(tmp_path / "a.png", 250).picture == np.asarray(image.reduce(4))).all()


def test_sixteen_bit_grey_keeps_its_shade(tmp_path):
    Image.fromarray(np.full((40, 40), 100 * 257, np.uint16)).save(tmp_path / "a.png")
    assert (open_photo(tmp_path / "a.png", 1000).picture == 100).all()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_a_writer(tmp_path):
    os.mkfifo(tmp_path / "a.jpg")
    with pytest.raises(InputError, match="is a pipe or a device, not a file"):
        open_photo(tmp_path / "a.jpg", 1000)
