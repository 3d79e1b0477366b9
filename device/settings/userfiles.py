"""Reading the TOML and CSV files that people write and spreadsheets save."""

import csv
import io
import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ValidationError

from vision.errors import InputError, first_complaint
from vision.files import check_file

MAX_TOML_BYTES = 100_000  # A deck.toml with every face that a deck can have is a third of this.
MAX_TOML_DOTS = 200  # On a line. tomllib's time and memory go as the square of a dotted key's length.
MAX_CSV_BYTES = 30_000_000
MAX_CSV_LINES = 1_100_000  # More than a spreadsheet has, even if it saves all its empty rows.
MAX_CSV_LINE = 10_000  # Characters.
TITLE_LINES = 20  # How far down the header may be.
FORMATS_PAGE = "docs/formats.md"

Model = TypeVar("Model", bound=BaseModel)


def in_any_case(path: Path) -> Path:
    """The file of this name, though Windows or a Mac may have let it be saved as Buttons.CSV."""
    if path.exists() or not path.parent.is_dir():
        return path
    return min((its for its in path.parent.iterdir() if its.name.casefold() == path.name.casefold()), default=path)


def _text(path: Path, most_bytes: int) -> str:
    try:
        check_file(path, most_bytes)
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"There is no {path.name} in {path.parent}: check the path, or copy the file there.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the path and its permissions.") from None


def read_toml(path: Path, model: type[Model], page: str = FORMATS_PAGE) -> Model:
    """A mistake sends the reader to that `page` of the manual."""
    return parse_toml(path, toml_text(path), model, page)


def toml_text(path: Path) -> str:
    return _text(path, MAX_TOML_BYTES)


def parse_toml(path: Path, text: str, model: type[Model], page: str) -> Model:
    too_deep = InputError(f"{path} has lists or keys nested too deeply: check that it is the right file.")
    if any(line.count(".") > MAX_TOML_DOTS for line in text.split("\n")):
        raise too_deep
    try:
        return model.model_validate(_respelt(tomllib.loads(text), model))
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. {_cure(text, error)}.") from None
    except ValueError as error:
        raise mistake_in(path, error, page) from None


def _cure(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Word processors and web pages put in quotes and spaces that look right, and are not."""
    if not (place := re.search(r"at line (\d+), column (\d+)\)$", str(error))):
        return "Close any quote or bracket that is still open"
    line = text.split("\n")[int(place[1]) - 1]
    for character in line[int(place[2]) - 1 :].partition("#")[0]:
        if not character.isascii() and unicodedata.category(character) in ("Zs", "Cf", "Pi", "Pf"):
            return f"Type that line again with plain quotes and spaces: it has a {unicodedata.name(character).lower()}"
    return f"Correct or remove {line.strip()[:60]!r}"


def mistake_in(path: Path, error: ValueError, page: str = FORMATS_PAGE) -> InputError:
    what = first_complaint(error) if isinstance(error, ValidationError) else error
    return InputError(f"{path}: {what}. Correct it as {page} shows.")


def toml_value(value: object) -> str:
    """A number, a truth value, printable text or a list of these, all of which TOML spells as JSON does."""
    return json.dumps(value, ensure_ascii=False)


def plain_key(name: str) -> str:
    """`Time (ns)` and `time-ns` are `time_ns`."""
    return re.sub(r"[\s_()-]+", "_", name.casefold()).strip("_")


def _fields(wanted: Any) -> dict[str, Any]:
    if is_dataclass(wanted):
        return get_type_hints(wanted)
    return {key: field.annotation for key, field in getattr(wanted, "model_fields", {}).items()}


def _respelt(value: Any, wanted: Any) -> Any:
    """With the model's own keys in the model's spelling. Keys that are data, such as faces, stay as they are."""
    if isinstance(value, list) and get_args(wanted):
        return [_respelt(item, get_args(wanted)[0]) for item in value]
    if not (isinstance(value, dict) and (fields := _fields(wanted))):
        return value
    table = {}
    for key, item in value.items():
        if plain_key(key) in table:
            raise ValueError(f"{plain_key(key)} is given twice")
        if plain_key(key) in fields:
            table[plain_key(key)] = _respelt(item, fields[plain_key(key)])
        else:
            table[key] = item
    return table


def read_csv(path: Path, columns: Sequence[str], cut_off: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and these columns' cells, trimmed and in lower case.

    A file that was `cut_off` may end in part of a row, which is left out.
    """
    text = _text(path, MAX_CSV_BYTES).lower()
    if text.count("\n") > MAX_CSV_LINES:
        raise InputError(f"{path} has over {MAX_CSV_LINES:,} lines: cut it down to one game.")
    if re.search(f"\n.{{{MAX_CSV_LINE + 1}}}", f"\n{text}"):
        raise InputError(f"{path} has a line of over {MAX_CSV_LINE:,} characters: check that it is the right file.")
    if cut_off:
        text = text.rpartition("\n")[0]
    try:
        delimiter, header_line, header = _find_header(path, text, columns)
        places = [header.index(column) for column in columns]
        for line, row in _rows(text, delimiter):
            if line <= header_line or not any(row):
                continue
            # An unquoted 5,227,726,921 would otherwise be read as 5.
            if any(row[len(header) :]):
                raise InputError(
                    f"{path} line {line} has more cells than the header: write numbers in plain digits, "
                    "and give every column a name."
                )
            cells = [row[place] if place < len(row) else "" for place in places]
            if any(cells) and cells != list(columns):  # Two files joined together repeat the header.
                yield line, cells
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV ({error}): save it again as CSV.") from None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return ((rows.line_num, [cell.strip() for cell in row]) for row in rows)


def _find_header(path: Path, text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    """Its delimiter, its line and its names."""
    top, missing = "\n".join(text.split("\n", TITLE_LINES)[:TITLE_LINES]), list(columns)
    for delimiter in ",;\t":
        for line, row in _rows(top, delimiter):
            header = [plain_key(cell) for cell in row]
            missing = min(missing, [column for column in columns if column not in header], key=len)
            if missing:
                continue
            if twice := [column for column in columns if header.count(column) > 1]:
                raise InputError(f"{path} line {line} has two columns called {twice[0]}: remove or rename one.")
            return delimiter, line, header
    raise InputError(f"{path} has no column called {missing[0]}: its first line should be {','.join(columns)}.")


def whole_number(cell: str, rounded_to: int = 1) -> int | None:
    """As a spreadsheet in any country shows it, or None.

    1.234 means different things in different countries, and 5.23E+09 has lost digits: neither is guessed at.
    """
    if cell.isdecimal() and len(cell) < 20:  # Nearly every cell is, and there may be a million.
        return int(cell)
    if plain := re.fullmatch(r"([+-]?\d{1,19})([.,]00?)?", cell):
        return int(plain[1])
    if re.fullmatch(r"[+-]?\d{1,3}([,.'\s])\d{3}(\1\d{3}){1,5}", cell):
        return int(re.sub(r"[,.'\s]", "", cell))
    if scientific := re.fullmatch(r"[+-]?\d[.,]?(\d{0,25})e\+?([01]?\d)", cell):
        number = Decimal(cell.replace(",", "."))
        if 10 ** (int(scientific[2]) - len(scientific[1])) <= rounded_to:
            return round(number)
    return None
