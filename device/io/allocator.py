"""Keeping the C library from holding on to the memory of frames that have gone."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
FRAME_BYTES = 2_000_000  # Less than a frame. A lower limit would slow the watcher with page faults.
SPARE_BYTES = 4_000_000


def give_frames_back() -> None:
    """Left alone, glibc puts frames among small things, in a heap for each thread, and cannot return the gaps.

    A thread that has already allocated anything keeps its own heap, so call this early.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((M_MMAP_THRESHOLD, FRAME_BYTES), (M_TRIM_THRESHOLD, SPARE_BYTES), (M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)
