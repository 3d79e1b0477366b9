"""Long lists for the terminal. They do without a rich Console, which is slow to import and to print through."""

import json
from collections.abc import Iterable, Sequence
from typing import Any


def print_json_lines(lines: Iterable[dict[str, Any]]) -> None:
    print("".join(f"{json.dumps(line)}\n" for line in lines), end="", flush=True)


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    """A row to a line. A rich Table would cut names short to fit."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    print("\n".join("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows), flush=True)
