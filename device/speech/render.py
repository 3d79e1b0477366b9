"""Brings the shipped clips into line with the texts: `python -m device.speech.render`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from device.core.errors import InputError
from device.speech import clips, engines, waves
from device.wording.parts import in_words


def as_read(text: str) -> str:
    """Without a comma, the voice hurries a fragment and drops its pitch as if the sentence were over."""
    words = in_words(text)
    return words if words[-1] in ".!?" else f"{words},"


def render(
    piper: Annotated[str, typer.Option(help="The Piper program.")] = "piper",
    model: Annotated[Path | None, typer.Option(help=f"{engines.VOICE}.onnx, with its .json beside it.")] = None,
) -> None:
    """Render the clips that are missing, and remove those that are no longer used."""
    wanted = {clips.file_for(text): text for text in clips.TEXTS}
    missing = {path: as_read(text) for path, text in wanted.items() if not path.exists()}
    try:
        sounds = engines.piper(list(missing.values()), piper, model) if missing else []
    except engines.EngineError as error:
        raise InputError(f"Cannot render: {error}. Give --piper and --model, as docs/speech.md shows.") from error
    for path, sound in zip(missing, sounds, strict=True):
        waves.save(sound, path)
    unused = [path for path in clips.FOLDER.iterdir() if path not in wanted]
    for path in unused:
        path.unlink()
    print(f"Rendered {len(missing)}, removed {len(unused)}, kept {len(wanted) - len(missing)}.")


if __name__ == "__main__":
    try:
        typer.run(render)
    except InputError as error:
        sys.exit(str(error))
