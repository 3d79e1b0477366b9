"""Trains every model, on two cores. Run it again to carry on from the last checkpoint."""

import multiprocessing
from pathlib import Path
from typing import Annotated

import typer

import models
from models.scenes import stock
from models.training.course import train
from models.training.yardstick import write_yardstick

CORES = (["finder", "squarer", "checker"], ["namer", "matcher"])


def main(
    share: Annotated[float, typer.Option(min=0, help="Train for this share of the full course.")] = 1.0,
    checkpoints: Annotated[Path, typer.Option(help="Where progress is kept.")] = Path("checkpoints"),
    out: Annotated[Path, typer.Option(help="Where the ONNX files go.")] = models.FOLDER,
) -> None:
    if not stock.installed():
        raise SystemExit(f"The clip art and fonts are missing: sudo apt install {stock.PACKAGES}")
    for folder in (checkpoints, out):
        folder.mkdir(parents=True, exist_ok=True)
    write_yardstick(out / "yardstick.onnx")
    with multiprocessing.get_context("spawn").Pool(len(CORES)) as pool:
        pool.starmap(train, [(names, share, checkpoints, out) for names in CORES])


if __name__ == "__main__":
    typer.run(main)
