"""Whether the speaker takes a spoken line. Only the owner can tell whether it was heard."""

import time
from collections.abc import Iterator
from contextlib import closing

from device.doctor.findings import Finding, Health
from device.io.speaker import BUFFERED_S, Speaker
from device.settings.config import Sound
from device.speech.voice import Voice
from device.wording.prompts import Prompt

SILENT = Finding("speaker", Health.SKIPPED, "The volume is set to 0.")


def check_speaker(wanted: Sound) -> Iterator[Finding]:
    if not wanted.volume:
        yield SILENT
        return
    with closing(Speaker(wanted.device, wanted.volume)) as speaker:
        try:
            said = Voice(speaker, {}).say(Prompt.COUNT)
        except LookupError:
            yield Finding("speaker", Health.FAULT, "A recorded phrase is missing: install Slapref again.")
            return
        while speaker.busy:  # A speaker that stalls stops being busy, and has a problem.
            time.sleep(BUFFERED_S)
        yield heard(said, speaker.problem, wanted.volume)


def heard(said: str, problem: str | None, volume: float) -> Finding:
    if not volume:
        return SILENT
    cure = "turn it up, or set device under [sound] in the box's config.toml"
    if problem:
        return Finding("speaker", Health.FAULT, problem)
    return Finding("speaker", Health.OK, f'Said "{said}" If you heard nothing, {cure}.')
