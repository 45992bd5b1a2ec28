"""The folder in which a build keeps its finished parts, from which the next one goes on if it is killed."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfwin_kb.storage import writer
from tfwin_kb.storage.snapshot import UNFINISHED


@contextmanager
def folder(path: Path) -> Iterator[Path]:
    """It goes when the work is done, or has failed with nothing worth keeping. Builds may share it."""
    own = path.absolute() / UNFINISHED
    made = [each for each in own.parents if not each.exists()]
    try:
        descriptor = _shared(own)
    except OSError as error:
        raise writer.unwritten(path, error) from None
    is_done = False
    try:
        yield own
        is_done = True
    finally:
        with suppress(OSError):  # another build still uses it, or the knowledge base is not empty
            if is_done or len(list(own.iterdir())) < 2:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(own)
                for each in made:
                    each.rmdir()
        os.close(descriptor)


def _shared(own: Path) -> int:
    while True:
        with suppress(FileNotFoundError):  # its last user has just removed it
            own.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(own, os.O_RDONLY)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            if own.exists() and os.path.samestat(os.fstat(descriptor), own.stat()):
                return descriptor
            os.close(descriptor)
