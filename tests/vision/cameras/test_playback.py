import pytest

from vision.cameras import CameraLost
from vision.cameras.playback import Playback


def test_frames_come_at_their_own_times_and_then_the_camera_is_lost(tmp_path, film, clock):
    video = Playback(film(tmp_path / "table.mp4", frames=5))
    assert video.start_ns == clock.now_ns
    for number in range(5):
        assert video.capture().at_ns == clock.now_ns == video.start_ns + number * 40_000_000
    with pytest.raises(CameraLost, match=r"table\.mp4 has ended"):
        video.capture()


def test_a_late_reader_gets_every_frame_at_once_with_its_true_stamp(tmp_path, film, clock):
    video = Playback(film(tmp_path / "table.mp4"))
    clock.now_ns += 10**9
    assert [video.capture().at_ns - video.start_ns for _ in range(3)] == [0, 40_000_000, 80_000_000]
    assert clock.now_ns == video.start_ns + 10**9


def test_a_file_that_is_not_a_video_is_named(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(CameraLost, match=r"notes\.mp4 is not a video"):
        Playback(tmp_path / "notes.mp4")
