"""Whether the voice is understood: `python -m tests.benchmarks.voice_heard`. It needs the `voice` extra.

The real voice composes different lines from simulated games of every game, and from the prompts. Names sound as they
do after an install. Each line is heard alone, with no hint, by recognisers that have no part in picking takes.
"""

import random
from collections import Counter
from dataclasses import dataclass
from statistics import median

import numpy as np
import typer

from device.games.catalog import GAMES
from device.io.speaker import RATE
from device.speech import clips, waves
from device.speech.announcer import LONGEST_SHORT_LINE_S
from device.speech.common_names import common_name
from device.speech.studio import takes
from device.speech.studio.whisper import Whisper, for_hearing
from device.speech.studio.words import NUMBER_WORDS, compare, words_in
from device.speech.voice import Voice
from device.wording.club import Club
from device.wording.game_words import callout_rule
from device.wording.parts import STOP, Chime, Name, ends_with_mark, listed
from device.wording.phrases import Phrase
from device.wording.prompts import Prompt
from tests.benchmarks.voice import as_installed, heard_in

JUDGE = "small"
SHARE_FROM_GAMES = 0.75
SHORT_NAMES = ("Cy", "Ben", "Ada", "Jo")  # Two of these are at every table, with two each of the next.
COMMON_NAMES = ("Tom", "Eve", "Max", "Zoë", "Mia", "Sam", "Leo", "Maya", "Oliver", "Mohammed", "Grandma", "Charlotte")
OTHER_NAMES = ("Ted", "Ray", "Jill", "Joy", "Ken", "Ruth", "Fred", "Nina", "Aisha", "Diego", "Alexandra", "Christopher")
NAMES = (SHORT_NAMES, COMMON_NAMES, OTHER_NAMES)
CALLOUTS = {words_in(button.label) for game in GAMES.values() for button in game.callouts.values()}
LEAST_SHARES = {"words": 0.95, "wins": 1, "callouts": 1, "numbers": 1}


@dataclass(frozen=True)
class Line:
    text: str
    sound: waves.Clip
    in_a_game: bool


class Wav2Vec2:
    """Of another family, with no language model to guess by."""

    def __init__(self):
        from transformers import pipeline

        self._recognise = pipeline("automatic-speech-recognition", "facebook/wav2vec2-base-960h")

    def hear(self, clip):
        return self._recognise(for_hearing(clip).astype(np.float32))["text"]


class Unplugged:
    busy = False

    def play(self, samples, cut=True):
        pass


def a_table(rng):
    return rng.sample([name for names in NAMES for name in rng.sample(names, 2)], 6)


def from_games(count, rng):
    """As many from each game. No text comes twice, so the rarer kinds of line count for more than they do in play."""
    lines = {}
    for number, game in enumerate(GAMES, 1):
        while len(lines) < (wanted := count * number // len(GAMES)):
            said = [(line.text, sound) for line, sound in heard_in(game, rng.randrange(10**6), a_table(rng))]
            for text, sound in rng.sample(said, min(len(said), 8, wanted - len(lines))):
                lines[text] = Line(text, sound, in_a_game=True)
    return list(lines.values())


def prompt_parts(rng):
    """Each prompt that is a sentence, or follows a name, and some of the lines that are put together from others."""
    for prompt in (*Prompt, *Club):
        if ends_with_mark(prompt) and not prompt.endswith(",") and not prompt.startswith(("cards", "back")):
            yield [Name(rng.randint(1, 6))] * prompt[0].islower() + [prompt]
    for prompt in (Prompt.ONE_MORE_FOR, Club.NEXT_HEAT, Club.THE_FINAL, Club.CHAMPIONS):
        yield [prompt, *listed([Name(seat)] for seat in rng.sample(range(1, 7), 2)), STOP]
    yield from ([Prompt.DEAL, cards, Prompt.EACH] for cards in rng.sample(range(5, 41), 8))
    yield from ([Prompt.PUT, cards, Prompt.BACK_IN_THE_BOX] for cards in clips.USUAL_SPARES)


def callout_parts(rng):
    """Each callout in every kind of line that has one. Few of a game's lines do, so chance would leave them out."""
    for button in (button for game in GAMES.values() for button in game.callouts.values()):
        for seat in rng.sample(range(1, 7), 3):
            yield [Chime.FAULT, Phrase.OOPS, Name(seat), "!", Phrase.IT_WAS, button.label, Phrase.PAY]
        yield from ([Prompt.COUNT, button.label], [callout_rule(button)], [button.label])


def from_prompts(count, rng):
    lines, voice = [], Voice(Unplugged(), dict(enumerate(a_table(rng), 1)))
    voice.overheard = lambda text, sound, _: lines.append(Line(text, sound, in_a_game=False))
    voice.wait_until_ready()
    callouts = list(callout_parts(rng))
    for parts in (*callouts, *rng.sample(list(prompt_parts(rng)), count - len(callouts))):
        voice.say(*parts, longest_s=LONGEST_SHORT_LINE_S if Chime.FAULT in parts else None)
    return lines


def marks(text, heard):
    """Yields each thing that is counted in a line, and whether the recogniser got it."""
    hearing = compare(text, heard)
    words, right = hearing.words, [place not in hearing.missed for place in range(len(hearing.words))]
    names = {words_in(name)[0]: name for group in NAMES for name in group}
    yield from [("words", False)] * hearing.added
    for place, word in enumerate(words):
        yield "words", right[place]
        if word == "wins":
            yield "wins", right[place]
        if word in NUMBER_WORDS:
            yield "numbers", right[place]
        if word in names:
            yield "common names" if common_name(word) else "other names", right[place]
            if len(word) <= 3:
                yield "short names", right[place]
        for callout in CALLOUTS:
            if words[place : place + len(callout)] == callout:
                yield "callouts", all(right[place : place + len(callout)])


def understood(lines, recogniser, title):
    """Prints each line that was misheard, and the totals. A word that was not said counts as a word missed."""
    got, said = Counter(), Counter()
    for line in lines:
        counted = list(marks(line.text, heard := recogniser.hear(line.sound)))
        said.update(kind for kind, _ in counted)
        got.update(kind for kind, right in counted if right)
        if not all(right for _, right in counted):
            print(f"  {line.text}  ->  {heard}", flush=True)
    print(
        f"{title}:", ", ".join(f"{kind} {got[kind]} of {n} ({got[kind] / n:.1%})" for kind, n in sorted(said.items()))
    )
    return all(got[kind] >= share * said[kind] > 0 for kind, share in LEAST_SHARES.items())


def short_enough(lines):
    for title, group in (("Games", True), ("Prompts and callouts", False)):
        seconds = [len(line.sound) / RATE for line in lines if line.in_a_game == group]
        print(
            f"{title}: {len(seconds)} lines, median {median(seconds):.1f} s, longest {max(seconds):.2f} s,",
            f"{sum(length <= 2.5 for length in seconds)} within 2.5 s,",
            f"{sum(length > 4 for length in seconds)} over 4 s",
        )
    longest = max(len(line.sound) for line in lines)
    return median(len(line.sound) for line in lines) <= 2.5 * RATE and longest <= 4 * RATE


def composed(count, seed):
    rng, in_games = random.Random(seed), round(count * SHARE_FROM_GAMES)
    with as_installed():
        return from_games(in_games, rng) + from_prompts(count - in_games, rng)


def main(lines: int = 200, seed: int = 1, second_opinion: bool = True):
    assert JUDGE != takes.PICKER
    assert not any(map(common_name, OTHER_NAMES))
    said = composed(lines, seed)
    passed = short_enough(said) & understood(said, Whisper(JUDGE), f"Whisper {JUDGE}")
    if second_opinion:
        understood(said, Wav2Vec2(), "wav2vec2")
    raise typer.Exit(not passed)


if __name__ == "__main__":
    typer.run(main)
