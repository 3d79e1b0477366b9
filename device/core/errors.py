"""The error that the owner can mend. `vision` raises it too, and may not import `device`."""

from vision.errors import InputError

__all__ = ["InputError"]
