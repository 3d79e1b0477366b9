from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from device.cli.terminal import out


def config(
    file: Annotated[Path | None, typer.Argument(help="Check this file instead of the usual one.")] = None,
    example: Annotated[bool, typer.Option("--example", help="Print every setting, with comments.")] = False,
) -> None:
    """Say where the configuration file is, and check it."""
    from device.core.events import Button
    from device.settings import example_config
    from device.settings.config import load, usual_file
    from device.settings.pins import SEAT_COLOURS

    if example:
        print(example_config.example(), end="")
        return
    path = file or usual_file()
    print(path, flush=True)
    settings = load(file)
    if path.exists():
        out.print(f"It is valid, and gives {len(settings.seats)} seats on these pins:")
    else:
        out.print("There is no such file yet, so the defaults apply. `slapref config --example` prints one to edit.")
    table = Table("Seat", "Player", *(button.title() for button in Button), "Lamp", box=None)
    for seat in settings.seat_numbers:
        pins = [*(settings.button_pins[seat, button] for button in Button), settings.lamp_pins.get(seat, "none")]
        table.add_row(f"{seat} {SEAT_COLOURS[seat - 1]}", Text(settings.player(seat).name), *map(str, pins))
    out.print(table)
    out.print(f"The referee's button is on pin {settings.referee_pin}.")
