"""Options that several commands share."""

from typing import Annotated

import typer

from device.settings import config

Deck = Annotated[str, typer.Option("--deck", metavar="NAME", help="The deck, as named when it was taught.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
Logged = Annotated[bool, typer.Option("--log", help="Keep this game in the log, marked as not played at a table.")]
Camera = Annotated[
    str | None,
    typer.Option("--camera", metavar="SOURCE", help="pi, a webcam's number, or a video file."),
]
Port = Annotated[int | None, typer.Option(min=0, max=65_535, metavar="N", help="The page's port. 0 takes a free one.")]
Keys = Annotated[bool, typer.Option("--keys", help="Use the keyboard as the buttons, even on a Pi.")]


def configured(camera: str | None, keys: bool) -> config.Config:
    """The owner's configuration, with these options over it."""
    settings = config.load().model_copy(deep=True)
    if camera is not None:
        settings.camera.source = camera
    if keys:
        settings.buttons = "keys"
    return settings
