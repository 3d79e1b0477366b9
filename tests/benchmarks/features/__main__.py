import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tests.benchmarks.features.commands import time_commands, time_logging
from tests.benchmarks.features.page import time_page
from tests.benchmarks.features.records import time_records
from tests.benchmarks.features.table import time_table
from tests.benchmarks.features.timings import Timings
from tests.benchmarks.long_log import CACHE, SIZES, used_box

PARTS = {
    "commands": time_commands,
    "logging": time_logging,
    "records": time_records,
    "table": time_table,
    "page": time_page,
}


def main(
    size: Annotated[list[str] | None, typer.Option(help=f"Of {', '.join(SIZES)}.")] = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Of {', '.join(PARTS)}.")] = None,
    only: Annotated[str, typer.Option(help="A regular expression for the features that are wanted.")] = "",
):
    """Fails if a feature is over its budget, or grows faster than its job."""
    # As when installed: with compiled modules, which the first run makes, and with buffered output.
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(CACHE / "compiled"))
    timings = Timings(only)
    for timings.size in size or SIZES:
        for name in part or PARTS:
            with tempfile.TemporaryDirectory() as folder:
                PARTS[name](timings, used_box(Path(folder, "home"), SIZES[timings.size]))
    print("\n".join(failures := list(timings.failures())) or "Every feature is within its budget.")
    raise typer.Exit(bool(failures))


typer.run(main)
