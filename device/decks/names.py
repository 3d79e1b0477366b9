"""The names of decks and faces: as people type them, and as they are compared."""

import re
import unicodedata
from urllib.parse import quote, unquote

from device.core.errors import InputError

MAX_NAME, MAX_FOLDER_BYTES = 60, 240


def deck_name(typed: str) -> str:
    """Without stray spaces. Raises InputError if it cannot name a deck."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    categories = {unicodedata.category(character) for character in deck_key(name)}
    if "/" in name or "\\" in name:
        raise InputError(f"{name[:70]!r} cannot name a deck: a name is not a path, so leave out the slashes.")
    if categories & {"Cc", "Cs"} or not any(category[0] in "LN" or category == "So" for category in categories):
        raise InputError(f"{name[:70]!r} cannot name a deck: use letters or digits, with any punctuation.")
    if len(name) > MAX_NAME or len(folder_name(name).encode()) > MAX_FOLDER_BYTES:
        raise InputError(f"{name[:70]!r} is too long to name a deck: use up to {MAX_NAME} characters.")
    return name


def deck_key(name: str) -> str:
    """The same for names that differ only in case, spacing, invisible marks or the style of their quotation marks."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    folded = " ".join(unicodedata.normalize("NFKC", visible).casefold().split())
    return re.sub("[\u2018\u2019\u02bc`]", "'", re.sub("[\u201c\u201d]", '"', folded))


def folder_name(name: str) -> str:
    """With anything that some file system forbids written as in a URL."""
    return re.sub(r'[<>:"/\\|?*%]|^\.|\.$', lambda found: quote(found[0], safe="").replace(".", "%2E"), deck_key(name))


def name_of_folder(folder: str) -> str:
    return unquote(folder)


def face_key(name: str) -> str:
    """`Red 3` and `red_3` are `red-3`. A Mac stores a folder's accents apart from their letters."""
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=\d)", "-", unicodedata.normalize("NFKC", name).strip().casefold())
