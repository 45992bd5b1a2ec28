"""When memory is searched for cycles, and when it is given back."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa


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


def release() -> None:
    """Give back what a stage has freed. Other threads cannot use it, so the peaks of stages would add up."""
    pa.default_memory_pool().release_unused()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # only glibc keeps it
        trim(0)
