"""The one error that users are meant to see."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:  # Every command imports this module, and pydantic is slow to import.
    from pydantic import ValidationError


class InputError(Exception):
    """Something that the user can put right. The message is one line, and names the cause and the cure."""

    def at_a_terminal(self, cure: str) -> Self:
        """Adds a cure that is a command or a flag. The page has no use for it, so only commands print it."""
        self.add_note(cure)
        return self


def first_complaint(error: "ValidationError") -> str:
    problem = error.errors()[0]
    where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    unknown = problem["type"] in ("extra_forbidden", "unexpected_keyword_argument")
    what = "unknown key" if unknown else problem["msg"].removeprefix("Value error, ")
    return f"{where[:100]}: {what}" if where else what
