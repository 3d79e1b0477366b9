"""Copies recordings with fewer frames, as a slow or faltering camera would have made them, to be scored as usual."""

import shutil
import tomllib
from pathlib import Path
from random import Random

import cv2
import typer

from vision.media.video import Video


def main(recordings: list[Path], out: Path, every: int = 1, drop: float = 0, seed: int = 0):
    """Keeps one frame in --every, and then drops the share --drop of those at random."""
    for source in recordings:
        name, rng = tomllib.loads((source / "recording.toml").read_text())["video"], Random(f"{seed} {source.name}")
        (copy := out / source.name).mkdir(parents=True)
        for file in source.iterdir():
            if file.name != name:
                shutil.copyfile(file, copy / file.name)
        video, writer, times_ns = Video(source / name), None, []
        for number, frame in enumerate(video.frames()):
            if number == 0 or (number % every == 0 and rng.random() >= drop):
                size = frame.shape[1::-1]
                writer = writer or cv2.VideoWriter(str(copy / name), cv2.VideoWriter.fourcc(*"mp4v"), video.fps, size)
                writer.write(frame)
                times_ns.append(round(number * 1e9 / video.fps))
        writer.release()
        (copy / "frames.csv").write_text("\n".join(["time_ns", *map(str, times_ns)]))


if __name__ == "__main__":
    typer.run(main)
