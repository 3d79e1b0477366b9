"""Brings the shipped clips into line with the texts: `python -m device.speech.render`."""

import sys
from collections.abc import Iterator

from device.core.errors import InputError
from device.speech import clips, waves
from device.speech.engines import EngineError
from device.speech.kokoro import files
from device.speech.kokoro.model import Model
from device.speech.studio import takes
from device.speech.studio.whisper import Whisper

PICKED = f"Kokoro {files.VOICE}, picked by Whisper {takes.PICKER}"  # Written into each clip.


def unpicked() -> list[str]:
    """The texts that have no clip, or one from another voice."""
    paths = {text: clips.file_for(text) for text in clips.TEXTS}
    texts = [text for text, path in paths.items() if not path.exists() or waves.note_in(path) != PICKED]
    return sorted(texts, key=lambda text: text not in takes.CONTEXT)


def render(say: takes.Say, hear: takes.Hear) -> Iterator[str]:
    """Yields what it has to tell. Each clip is saved as it is picked, so it can be stopped and run again."""
    for text in (texts := unpicked()):
        clip, misheard = takes.best_take(text, say, hear)
        waves.save(clip, clips.file_for(text), PICKED)
        if misheard:
            yield f'The best take of "{text}" was heard as "{misheard}".'
    unused = set(clips.FOLDER.iterdir()) - set(map(clips.file_for, clips.TEXTS))
    for path in unused:
        path.unlink()
    yield f"Rendered {len(texts)}, removed {len(unused)}, kept {len(clips.TEXTS) - len(texts)}."


if __name__ == "__main__":
    try:
        files.require()
        for news in render(Model().say, takes.quick_hearing(Whisper(takes.PICKER))):
            print(news, flush=True)
    except (InputError, EngineError) as error:
        sys.exit(f"Cannot render: {error}")
