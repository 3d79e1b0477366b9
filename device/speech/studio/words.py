"""Which of a line's words a recogniser got. Only case, punctuation, digits and true homophones are forgiven."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from device.speech import engines
from device.speech.common_names import common_name

UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER_WORDS = frozenset((*UNITS, *TENS, "hundred"))
# Two ways to write the same sounds in an American accent, which espeak-ng would tell apart.
SPELLINGS = {"callout": "call out", "hundred and": "hundred", "alright": "all right", "gacha": "gotcha"}


@dataclass(frozen=True)
class Hearing:
    words: tuple[str, ...]  # Those that were said.
    missed: frozenset[int]  # Places among them.
    added: int  # How many more words were heard than were said.

    @property
    def errors(self) -> int:
        return len(self.missed) + self.added


def compare(said: str, heard: str) -> Hearing:
    ours, theirs = words_in(said), words_in(heard)
    matcher = SequenceMatcher(None, [*map(_sound_of, ours)], [*map(_sound_of, theirs)], autojunk=False)
    got = {block.a + step for block in matcher.get_matching_blocks() for step in range(block.size)}
    return Hearing(ours, frozenset(range(len(ours))) - got, max(0, len(theirs) - len(ours)))


def words_in(text: str) -> tuple[str, ...]:
    text = re.sub(r"(?<!\d)\d{1,3}(?!\d)", lambda digits: f" {_in_words(int(digits[0]))} ", text.lower())
    text = " ".join(re.findall(r"\w+(?:'\w+)?", text))
    for spelling, usual in SPELLINGS.items():
        text = re.sub(rf"\b{spelling}\b", usual, text)
    return tuple(text.split())


def _in_words(number: int) -> str:
    if number < 20:
        return UNITS[number]
    if number < 100:
        lead, rest = TENS[number // 10 - 2], number % 10
    else:
        lead, rest = f"{UNITS[number // 100]} hundred", number % 100
    return f"{lead} {_in_words(rest)}" if rest else lead


@cache
def _sound_of(word: str) -> str:
    """Its phonemes, without their stress."""
    return re.sub("[\u02c8\u02cc]", "", engines.phonemes(common_name(word) or word))
