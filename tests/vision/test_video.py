import os
import sys

import pytest

from vision import video
from vision.errors import InputError
from vision.video import Video


def test_every_frame_comes_in_order(film, tmp_path):
    clip = Video(film(tmp_path / "a.mp4", frames=30))
    frames = list(clip.frames())
    assert (clip.fps, clip.length, clip.count_frames(), len(frames)) == (25, 30, 30, 30)
    assert frames[0].shape == (64, 96, 3)
    assert frames[0].mean() < frames[10].mean() < frames[20].mean()


@pytest.mark.parametrize("name", ["100% (copy 2).mp4", "é 王.MP4", "frame%03d.mp4"])
def test_any_name_is_just_a_name(film, tmp_path, name):
    assert len(list(Video(film(tmp_path / "a.mp4").rename(tmp_path / name)).frames())) == 10


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8_is_refused_before_opencv_crashes_on_it(film, tmp_path):
    with pytest.raises(InputError, match="not UTF-8: rename it"):
        Video(film(tmp_path / "a.mp4").rename(tmp_path / os.fsdecode(b"caf\xe9.mp4")))


def test_a_missing_video(tmp_path):
    with pytest.raises(InputError, match="There is no video at"):
        Video(tmp_path / "a.mp4")


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: b"hello\n" * 99, lambda data: data[: len(data) // 2]])
def test_an_unreadable_video_is_refused_and_the_decoder_keeps_quiet(film, tmp_path, capfd, spoil):
    path = film(tmp_path / "a.mp4")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match="not a video that can be read"):
        Video(path)
    assert capfd.readouterr() == ("", "")


def test_a_video_that_breaks_off_gives_its_frames_and_then_says_so(film, tmp_path):
    path, frames = film(tmp_path / "a.avi", frames=100, codec="MJPG"), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"damaged after frame \d+ of 100"):
        frames.extend(Video(path).frames())
    assert frames


@pytest.mark.parametrize("size", [(4112, 64), (96, 16)])
def test_a_size_beyond_the_limits_is_refused_on_opening(film, tmp_path, size):
    with pytest.raises(InputError, match=f"is {size[0]}x{size[1]}: scale it"):
        Video(film(tmp_path / "a.mp4", frames=1, size=size))


def test_too_many_frames_are_refused_on_opening(film, tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_FRAMES", 9)
    with pytest.raises(InputError, match="over 9 frames"):
        Video(film(tmp_path / "a.mp4"))


def test_too_many_frames_are_refused_though_the_file_did_not_say_so(film, tmp_path, monkeypatch):
    clip = Video(film(tmp_path / "a.mp4"))
    monkeypatch.setattr(video, "MAX_FRAMES", 9)
    for read in (clip.count_frames, lambda: list(clip.frames())):
        with pytest.raises(InputError, match="over 9 frames"):
            read()
