import os
import shutil
import struct
import subprocess
import sys

import numpy as np
import pytest

from vision.errors import InputError
from vision.media import video
from vision.media.video import Video, open_writer

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg, to make a video as a phone does")


def converted(source, name, *options, before=()):
    subprocess.run(["ffmpeg", "-v", "error", *before, "-i", source, *options, source.with_name(name)], check=True)
    return source.with_name(name)


def times_ms(path):
    return [round(at_ns / 1e6) for at_ns, _ in Video(path).timed_frames()]


def test_every_frame_comes_in_order(film, tmp_path):
    clip = Video(film(tmp_path / "a.mp4", frames=30))
    frames = list(clip.frames())
    assert (clip.fps, clip.length, clip.count_frames(), len(frames)) == (25, 30, 30, 30)
    assert frames[0].shape == (64, 96, 3)
    assert frames[0].mean() < frames[10].mean() < frames[20].mean()


@pytest.mark.parametrize(("cos", "sin", "turns"), [(0, 1, -1), (-1, 0, 2), (0, -1, 1)])
def test_a_rotation_tag_is_obeyed(tmp_path, cos, sin, turns):
    picture, path = np.zeros((64, 96, 3), np.uint8), tmp_path / "a.mp4"
    picture[:32, :32] = 255
    writer = open_writer(path, 25, (96, 64))
    writer.write(picture)
    writer.release()
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, cos << 16, sin << 16, 0, -sin << 16, cos << 16)
    path.write_bytes(data)
    (frame,) = Video(path).frames()
    assert np.array_equal(frame > 128, np.rot90(picture, turns) > 128)


@needs_ffmpeg
@pytest.mark.parametrize("name", ["uneven.mp4", "uneven.mov", "uneven.mkv"])
def test_frames_have_the_times_at_which_they_play(film, tmp_path, name):
    thinned = "-vf", "select='lt(n,10)+not(mod(n,3))'", "-vsync", "vfr"
    path = converted(film(tmp_path / "a.mp4", frames=100), name, *thinned)
    assert times_ms(path) == [40 * number for number in range(100) if number < 10 or number % 3 == 0]


@needs_ffmpeg
def test_a_trimmed_video_starts_where_it_was_trimmed_and_is_not_called_damaged(film, tmp_path):
    whole = converted(film(tmp_path / "a.mp4", frames=100), "b.mp4", "-g", "200", "-sc_threshold", "0")
    assert times_ms(converted(whole, "c.mp4", "-c", "copy", before=("-ss", "3"))) == list(range(0, 1000, 40))


@needs_ffmpeg
@pytest.mark.parametrize("name", ["bare.h264", "late.avi"])
def test_frames_with_no_stamps_are_evenly_spaced(film, tmp_path, name):
    assert times_ms(converted(film(tmp_path / "a.mp4"), name, "-c:v", "libx264")) == list(range(0, 400, 40))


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
