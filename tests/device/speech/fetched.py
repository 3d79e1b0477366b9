"""Where `make install` put the real voice, if it did. This is read before the tests get data folders of their own."""

from device.speech.kokoro import files

FETCHED_VOICE = files.path_of(files.MODEL).parent if files.are_fetched() else None
