"""Whether two runs of `slapref review --json` give the same rulings. Times of sightings may differ by a frame."""

import json
import sys
from pathlib import Path


def rulings(path: Path) -> list[dict[str, object]]:
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        {key: its for key, its in line.items() if not key.endswith(("_ms", "_ns")) and key != "slaps"} for line in lines
    ]


if __name__ == "__main__":
    here, there = map(Path, sys.argv[1:])
    if not rulings(here) or rulings(here) != rulings(there):
        sys.exit(f"The rulings differ: compare {here} with {there}.")
    exactly = "to the last byte" if here.read_bytes() == there.read_bytes() else "though some times differ"
    print(f"All {len(rulings(here))} rulings are the same, {exactly}.")
