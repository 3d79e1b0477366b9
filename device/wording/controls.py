"""Telling people to do only what their controls can."""

from collections.abc import Iterable
from enum import Enum, auto

from device.wording.parts import Line, Part
from device.wording.phrases import Phrase
from device.wording.prompts import Prompt


class Controls(Enum):
    BUTTONS = auto()
    KEYS = auto()  # A terminal cannot tell that a key is held.
    PAGE = auto()  # The demo has no referee's button.


INSTEAD: dict[Controls, dict[Part, Line]] = {
    Controls.BUTTONS: {},
    Controls.KEYS: {
        Phrase.HOLD_AND_SLAP: [Phrase.ENTER_AND_SLAP],
        Phrase.HOLD_TO_END: [Phrase.ENTER_TO_END],
        Prompt.TO_SEAT_THEM: [Phrase.ENTER_TO_SEAT],
    },
    Controls.PAGE: {Phrase.HOLD_AND_SLAP: [Phrase.TAP_DECIDE], Phrase.HOLD_TO_END: []},
}


def for_controls(parts: Iterable[Part], controls: Controls) -> Line:
    return [instead for part in parts for instead in INSTEAD[controls].get(part, [part])]
