"""Why the records could not give or do what was asked."""

from device.core.errors import InputError


class NotFound(InputError, LookupError):  # noqa: N818
    """No such game, player, season or merge."""


class LaterRelease(InputError):  # noqa: N818
    """The log is sound, but holds something that only a later Slapref understands."""


class DamagedLog(InputError):  # noqa: N818
    """A reader has found damage, which the writer can mend."""


class StorageError(InputError):
    """The disk failed, and nothing was changed."""


def no_game(game: int) -> NotFound:
    error = NotFound(f"There is no game {game} in the log: it may have been deleted, so choose another.")
    return error.at_a_terminal("`slapref history` lists them.")


def no_player() -> NotFound:
    return NotFound("There is no such player in the records: choose one from the list of players.")


def later_release(game: int) -> LaterRelease:
    return LaterRelease(f"Game {game} was logged by a later Slapref, and this one cannot read it: upgrade Slapref.")
