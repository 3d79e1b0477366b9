"""The order in which people expect to find names."""

import unicodedata

from device.core.names import name_key

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "ł": "l", "þ": "th"}
)


def alphabetical(name: str) -> tuple[str, str]:
    """A key for sorting. Accents matter only between names that are otherwise the same, so Élodie is before Zed."""
    letters = unicodedata.normalize("NFD", key := name_key(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN), key
