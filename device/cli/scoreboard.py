"""The live view in a terminal: the camera's picture in coloured blocks, and what the referee makes of it."""

import cv2
from rich.color import Color
from rich.console import ConsoleDimensions, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table

from device.account import clock
from device.game import Frame, Game
from device.referee.ledger import pile
from models.geometry import Picture, shrink

TABLE_COLUMNS = 40
WIDEST_PICTURE = 72


def scoreboard(game: Game, frame: Frame, terminal: ConsoleDimensions) -> RenderableType:
    setup, ledger, tops = game.referee.setup, game.referee.ledger, game.watcher.tops
    table = Table("Player", "Draw", "Pile", "Top card", box=None, title=clock(frame.at_ns), width=TABLE_COLUMNS)
    for spot, top in zip(setup.spots, tops, strict=False):
        seat = setup.seat_at(spot)
        who = (
            (setup.player(seat).name, str(ledger.draw_cards[seat - 1])) if spot == setup.spots_of(seat)[0] else ("", "")
        )
        table.add_row(*who, f"{spot}: {ledger[pile(spot)]}", (top.face or "unsure") if top else "")
    columns = min(WIDEST_PICTURE, terminal.width - TABLE_COLUMNS - 1, terminal.height * 2)
    if columns < 24:
        return table
    both = Table.grid()
    both.add_column(width=columns)
    both.add_row(_blocks(frame.picture, columns), table)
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
