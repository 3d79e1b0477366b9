"""A video file that stands in for a camera."""

import time
from pathlib import Path

from models.geometry import Quad
from vision.cameras import CameraLost, Shot, VideoEnded
from vision.errors import InputError
from vision.media.video import Video


class Playback:
    """Each frame shows the moment at which it plays, counted from `start_ns`, and is not given out before then."""

    wants_card = False

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise CameraLost(f'There is no video at {path}: name one, or use "auto", "pi" or a webcam\'s number.')
        try:
            video = Video(path)
        except InputError as error:
            raise CameraLost(str(error)) from None
        self.description = f"the video {path.name}, at {video.fps:g} frames a second"
        self._path, video.threads = path, 1
        self._frames = video.timed_frames()
        self.start_ns = time.monotonic_ns()

    def capture(self) -> Shot:
        try:
            since_ns, picture = next(self._frames)
        except StopIteration:
            raise VideoEnded(f"The video {self._path.name} has ended: start again to see it again.") from None
        except InputError as error:
            raise CameraLost(str(error)) from None
        at_ns = self.start_ns + since_ns
        time.sleep(max(0, at_ns - time.monotonic_ns()) / 1e9)
        return Shot(at_ns, picture)

    def meter(self, card: Quad) -> None:
        """A video is exposed already."""

    def close(self) -> None:
        self._frames = iter(())  # The file is closed as its reader is dropped.
