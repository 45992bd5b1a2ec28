"""Writing a file so that it is whole, old or new, whatever happens."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, BinaryIO, cast


@contextmanager
def durable(path: Path) -> Iterator[BinaryIO]:
    """Open a file for writing. Its bytes are on the disk when the block ends."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.draft")
    try:
        with durable(draft) as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def packed(file: IO[bytes], path: Path) -> Iterator[tuple[BinaryIO, str]]:
    """The file, gzipping what is written if the path ends in .gz; and the ending that names the format."""
    import gzip

    zipped = path.suffix.lower() == ".gz"
    with gzip.GzipFile("", "wb", 6, file, mtime=0) if zipped else nullcontext(file) as target:
        yield cast(BinaryIO, target), (path.with_suffix("") if zipped else path).suffix.lower()
