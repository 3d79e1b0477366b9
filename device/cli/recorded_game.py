"""Opening a recording with its deck, for the commands that referee one."""

from dataclasses import dataclass
from pathlib import Path

from device.cli.terminal import err
from device.decks import deck_store
from device.pipeline.pipeline import Pipeline
from device.records.recordings.recording import Recording, game_and_deck
from vision.reading.reader import Reader


@dataclass(frozen=True)
class RecordedGame:
    recording: Recording
    deck: str
    pipeline: Pipeline

    @staticmethod
    def open(folder: Path, deck: str | None) -> "RecordedGame":
        """With no `deck`, it is the one that the recording names, or else its game's usual one."""
        game, named = game_and_deck(folder)
        known = deck_store.load_for_play(deck or named or deck_store.deck_for(game, None), game)
        recording, reader = Recording(folder, known.cards), Reader(known.pictures, known.kinds)
        return RecordedGame(recording, known.name, Pipeline(recording.setup, recording.homes, reader, known.kinds))

    def warn_if_nothing_was_read(self) -> None:
        if not self.pipeline.watcher.has_read_a_card:
            err.print(f"No card was recognised: if these are not the deck {self.deck!r}, name theirs with --deck.")
