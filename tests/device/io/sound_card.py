"""A stand-in for the sounddevice module. Its stream runs only when a test pulls blocks from it."""

import numpy as np

from device.io.speaker import BLOCK


class SoundCard:
    class PortAudioError(Exception):
        pass

    def __init__(self, names=("default",), channels=2, refusing=()):
        self._names, self._channels, self._refusing = names, channels, refusing
        self.options, self.open = None, False
        self.plugged_in, self.starts = names, 1

    def _terminate(self):
        assert not self.open

    def _initialize(self):
        self._names = self.plugged_in  # As PortAudio does, it lists them only now.
        self.starts += 1

    def query_devices(self):
        return [{"name": name, "max_output_channels": 0 if "Mic" in name else self._channels} for name in self._names]

    def OutputStream(self, **options):  # noqa: N802
        self.options, self.open = options, True
        return self

    def start(self):
        if self.options["device"] in self._refusing:
            raise self.PortAudioError("Device unavailable")

    def close(self, ignore_errors):
        self.open = False

    def pull(self, blocks=1):
        """What the first channel plays next."""
        out = np.full((blocks, BLOCK, self.options["channels"]), np.nan, np.float32)
        for block in out:
            self.options["callback"](block, BLOCK, None, None)
        assert (out == out[..., :1]).all()
        return out[..., 0].ravel()

    def unplug(self):
        self.options["finished_callback"]()
