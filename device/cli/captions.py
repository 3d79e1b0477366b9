"""A game's log lines as captions for its video, each at the moment that it is about.

A card is captioned from when it could first be read, which the referee only works out a few frames later. That is the
time by which a slap is judged, so it is the one that explains a verdict.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from device.core.events import Button, Event, Hidden, InputLost, Press, Shown, Stray, Taken
from device.core.rulings import Amended, Outcome, Result, Ruling, Verdict
from device.core.time import MS
from device.games.setup import Setup
from device.wording.ruling_text import RulingText


class Tone(Enum):
    PLAIN = auto()
    CARD = auto()
    DOUBT = auto()
    PRESS = auto()
    WIN = auto()
    FAULT = auto()


TONES = {
    Outcome.WIN: Tone.WIN,
    Outcome.TIE: Tone.WIN,
    Outcome.SLIP: Tone.FAULT,
    Outcome.EARLY: Tone.FAULT,
    Outcome.VOID: Tone.DOUBT,
    Outcome.PLAY_ON: Tone.DOUBT,
}


@dataclass(frozen=True)
class Caption:
    at_ns: int
    tone: Tone
    words: str = ""  # For the list beside the picture, if it is worth a line there.
    spot: int | None = None  # The pile that it describes from now on,
    label: str = ""  # in these words,
    face: str | None = None  # and the card on it.
    pressed: tuple[int, Button] | None = None
    won: tuple[int, ...] = ()  # Piles.
    draw_cards: tuple[int, ...] | None = None


def captions(lines: Iterable[Event | Ruling], setup: Setup) -> list[Caption]:
    return sorted(_captions(lines, setup), key=lambda caption: caption.at_ns)


def _captions(lines: Iterable[Event | Ruling], setup: Setup) -> Iterator[Caption]:
    text, labels = RulingText(setup), dict[int, str]()
    for line in lines:
        match line:
            case Press(at_ns=at_ns, seat=seat, button=button):
                did = "slaps" if button is Button.SLAP else f"presses {button.upper()}"
                yield Caption(at_ns, Tone.PRESS, f"{setup.player(seat).name} {did}.", pressed=(seat, button))
            case Hidden(at_ns=at_ns, spot=spot):
                yield Caption(at_ns, Tone.PLAIN, spot=spot, label="covered")
            case Shown(since_ns=since_ns, spot=spot):
                label = _card(line)
                words = f"Pile {spot} shows {label}." if line.moved or label != labels.get(spot) else ""
                yield Caption(
                    since_ns, Tone.CARD if line.kind else Tone.DOUBT, words, spot, line.kind or "unread", line.face
                )
                labels[spot] = label
            case Taken(since_ns=since_ns, spot=spot, towards=seat):
                whither = f", towards {setup.player(seat).name}" if seat else ""
                words = f"Pile {spot} is picked up{whither}." if labels.pop(spot, None) else ""
                yield Caption(since_ns, Tone.PLAIN, words, spot, "bare")
            case Stray(since_ns=since_ns):
                yield Caption(since_ns, Tone.DOUBT, "A card lies away from every pile.")
            case InputLost(at_ns=at_ns, until_ns=until_ns, room=None):
                yield Caption(at_ns, Tone.DOUBT, f"Nothing is seen for {(until_ns - at_ns) // MS} ms.")
            case _ if isinstance(line, Ruling) and (told := text.tell(line)):
                yield _ruled(line, told, setup)


def _card(shown: Shown) -> str:
    if shown.kind is None:
        return " or ".join(shown.might_be) if 1 < len(shown.might_be) <= 3 else "an unread card"
    return shown.kind if shown.face in (None, shown.kind) else f"{shown.kind} ({shown.face})"


def _ruled(ruling: Ruling, words: str, setup: Setup) -> Caption:
    verdict = ruling.verdict if isinstance(ruling, Amended) else ruling
    if not isinstance(verdict, Verdict):
        tone = Tone.WIN if isinstance(ruling, Result) else Tone.PLAIN
        return Caption(ruling.at_ns, tone, words, draw_cards=getattr(ruling, "draw_cards", None))
    tone = TONES[verdict.outcome]
    words = " ".join([f"Verdict {verdict.number}: {words}", *_evidence(verdict, setup)])
    return Caption(ruling.at_ns, tone, words, won=verdict.spots * (tone is Tone.WIN), draw_cards=verdict.draw_cards)


def _evidence(verdict: Verdict, setup: Setup) -> Iterator[str]:
    for slap in verdict.slaps:
        if slap.reaction_ns is not None:
            yield f"{setup.player(slap.seat).name} slapped {slap.reaction_ns // MS} ms after the card could be read."
    if verdict.slaps:
        live = [f"{kind or 'unread'} on pile {spot}" for spot, kind in sorted(verdict.tops.items())]
        yield f"In play at the slap: {', '.join(live) or 'no card'}."
