"""Sliding many small pictures over many views at once."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import Array

AT_ONCE = 32  # Templates. The products of more would not stay in the processor's cache.


class Correlator:
    """It works in frequencies down the rows, which takes a third of the arithmetic of trying each place in turn."""

    def __init__(self, templates: Array, rows: int) -> None:
        """The axes are template, row, colour and column. The views will have this many rows."""
        count, height, _, self._width = templates.shape
        frequencies = np.arange(rows // 2 + 1)
        phases = 2 * np.pi * np.outer(frequencies, np.arange(rows)) / rows
        cos, sin = np.cos(phases).astype(np.float32), np.sin(phases).astype(np.float32)
        # Each frequency has two parts, and each of those is a sum of two products.
        self._forward = np.stack([cos, sin, sin, -cos], 1).reshape(-1, rows)
        waves = np.stack([cos, sin], 1)
        spectra = waves[:, None, :, :height] @ templates.reshape(count, height, -1)
        self._spectra = spectra.reshape(len(frequencies), 1, count, -1)
        shares = np.where(2 * frequencies % rows, 2 / rows, 1 / rows).astype(np.float32)
        self._back = (waves * shares[:, None, None])[..., : rows - height + 1].reshape(2 * len(frequencies), -1).T

    def products(self, views: Array) -> Iterator[Array]:
        """The dot product of every template with every place in every view, in batches of templates.

        The axes of `views` are row, colour, column and view. Those of a batch are down, template, across and view.
        """
        rows, colours, columns, count = views.shape
        across, frequencies = columns - self._width + 1, len(self._spectra)
        spectra = (self._forward @ views.reshape(rows, -1)).reshape(-1, columns * count)
        strips = sliding_window_view(spectra, across * count, 1)[:, ::count]
        strips = strips.reshape(frequencies, 2, 2 * colours * self._width, across * count)
        for start in range(0, self._spectra.shape[2], AT_ONCE):
            parts = (self._spectra[:, :, start : start + AT_ONCE] @ strips).reshape(2 * frequencies, -1)
            yield (self._back @ parts).reshape(len(self._back), -1, across, count)
