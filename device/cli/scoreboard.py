"""The demo in a terminal: the camera's picture in coloured blocks, and what the referee makes of it."""

from functools import partial
from threading import Event
from typing import Any

import cv2
from rich.color import Color
from rich.console import RenderableType
from rich.live import Live
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from device.app.console import Console
from device.app.mailbox import Mailbox
from device.app.tick import Mode
from device.cli.terminal import out
from device.core.time import SECOND
from models.geometry import Picture, shrink

TABLE_COLUMNS = 40
WIDEST_PICTURE = 72
REDRAW_NS = SECOND // 5


def scoreboard(mailbox: Mailbox, console: Console) -> Mode[None]:
    """A background mode. It draws on the console's thread, and skips a turn if the last drawing is not finished."""
    due_ns, idle = 0, Event()

    def redraw(game: dict[str, Any], picture: Picture) -> None:
        live.update(_drawn(game, picture), refresh=True)
        idle.set()

    with Live(console=out, auto_refresh=False, transient=True) as live:
        idle.set()
        while True:
            tick = yield
            if tick.shot and tick.heard_ns >= due_ns and idle.is_set() and (game := mailbox.status["game"]):
                due_ns = tick.heard_ns + REDRAW_NS
                idle.clear()
                console.later(partial(redraw, game, tick.shot.picture))


def _drawn(game: dict[str, Any], picture: Picture) -> RenderableType:
    table = Table("Player", "Draw", "Pile", "Top card", box=None, width=TABLE_COLUMNS)
    for player in game["players"]:
        who = Text(player["name"]), str(player["draw_cards"])
        for pile in (pile for pile in game["piles"] if pile["seat"] == player["seat"]):
            table.add_row(*who, f"{pile['spot']}: {pile['cards']}", pile["top"] and (pile["top"]["kind"] or "unsure"))
            who = Text(), ""
    columns = min(WIDEST_PICTURE, out.width - TABLE_COLUMNS - 1, out.height * 2)
    if columns < 24:
        return table
    both = Table.grid()
    both.add_column(width=columns)
    both.add_row(_blocks(picture, columns), table)
    return both


def _blocks(picture: Picture, columns: int) -> Segments:
    """Two pixels to a character."""
    height, width = picture.shape[:2]
    middle = picture[:, max(0, width - height * 4 // 3) // 2 :][:, : height * 4 // 3]
    # Fewer colours make fewer styles to work out.
    rows = (cv2.cvtColor(shrink(middle, (columns, columns * 3 // 8 * 2)), cv2.COLOR_BGR2RGB) // 8 * 8).tolist()
    segments = []
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for above, below in zip(upper, lower, strict=True):
            segments.append(Segment("▀", Style.from_color(Color.from_rgb(*above), Color.from_rgb(*below))))
        segments.append(Segment.line())
    return Segments(segments)
