"""When memory is searched for cycles, and when it is given back."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from tfwin_kb import spilling

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for two options
_LARGEST_KEPT, _MOST_KEPT = 32 << 20, 256 << 20  # bytes in one array, and in all


@contextmanager
def without_collecting() -> Iterator[None]:
    """For a stage that makes many small tuples and few cycles. The search can take a quarter of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def reuse_freed() -> None:
    """Keep freed arrays for the next ones. Asking the system for each anew takes a tenth of a build."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_MMAP_THRESHOLD, _LARGEST_KEPT)
        set_option(_TRIM_THRESHOLD, _MOST_KEPT)


def release() -> None:
    """Give back what a stage has freed. Other threads cannot use it, so the peaks of stages would add up."""
    spilling.page_out()
    pa.default_memory_pool().release_unused()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # only glibc keeps it
        trim(0)
