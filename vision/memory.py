"""Running out of memory, which each library reports in its own way."""

from collections.abc import Iterator
from contextlib import contextmanager

from vision.errors import InputError

# OpenCV's own allocator, C++'s, and onnxruntime's. The last two raise no class of their own for it.
SIGNS = ("Insufficient memory", "bad_alloc", "Failed to allocate memory")


@contextmanager
def needing_memory(task: str) -> Iterator[None]:
    """Says so plainly if memory runs out. `task` completes "There is not enough memory to"."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in SIGNS):
            raise InputError(f"There is not enough memory to {task}: close other programs, and try again.") from None
        raise
