"""Errors that the owner can mend. `vision` raises InputError too, and may not import `device`."""

from vision.errors import InputError

__all__ = ["Conflict", "InputError"]


class Conflict(InputError):  # noqa: N818
    """The request makes sense, but not with things as they now are. Nothing was changed."""
