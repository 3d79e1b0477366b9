"""Reading the TOML and CSV files that people write and spreadsheets save."""

import csv
import io
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from vision.errors import InputError, first_complaint

MAX_TOML_BYTES = 1_000_000
MAX_CSV_BYTES = 30_000_000  # About a million rows.
TITLE_LINES = 20  # How far down the header may be.

Model = TypeVar("Model", bound=BaseModel)


def _text(path: Path, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path} is over {most_bytes // 1_000_000} MB: check that it is the right file.")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"There is no {path.name} in {path.parent}: check the path, or copy the file there.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the path and its permissions.") from None


def read_toml(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate(tomllib.loads(_text(path, MAX_TOML_BYTES)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    except ValidationError as error:
        raise InputError(f"{path}: {first_complaint(error)}. Correct it as docs/formats.md shows.") from None


def read_csv(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and these columns' cells, trimmed and in lower case."""
    text = _text(path, MAX_CSV_BYTES).lower()
    try:
        for delimiter in ",;\t":
            rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            for row in rows:
                header = [cell.strip().replace(" ", "_") for cell in row]
                if set(columns) <= set(header):
                    places = [header.index(column) for column in columns]
                    for row in rows:
                        cells = [row[place].strip() if place < len(row) else "" for place in places]
                        if any(cells) and cells != list(columns):
                            yield rows.line_num, cells
                    return
                if rows.line_num >= TITLE_LINES:
                    break
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV ({error}): save it again as CSV.") from None
    raise InputError(f"{path} has no header: its first line should be {','.join(columns)}.")
