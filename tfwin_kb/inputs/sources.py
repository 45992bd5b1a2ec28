"""The files behind a path: folders walked, archives opened, and their bytes within the limits."""

import bz2
import hashlib
import io
import logging
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import Any, NoReturn, cast

import pyarrow as pa
from isal import igzip
from isal.igzip_lib import IsalError

from tfwin_kb import limits
from tfwin_kb.errors import InputError

logger = logging.getLogger(__name__)

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": igzip.open,  # over three times as fast as the standard library
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": partial(pa.CompressedInputStream, compression="zstd"),
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DATA = re.compile(r"(?is)[^.]*|.*\.(?:[ct]sv|tab|txt|dat|jsonl?|ndjson|jl|parquet|pq|gz|zip|zstd?|bz2|xz)")
# These are as often notes or pages that merely lie beside the data.
MAYBE_DATA = re.compile(r".*\.(?:xlsx|xlsm|xls|ods|xml|rss|atom|html?|md)", re.I | re.S)
_NOT_DATA = re.compile(r"(readme|licen[cs]e|_success|_metadata|_common_metadata)(\.\w+)?$|~\$", re.IGNORECASE)
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_CHUNK = 2**17
_UNPACKING = (zipfile.BadZipFile, zlib.error, cast(type[Exception], IsalError), lzma.LZMAError)


class _Stream(io.RawIOBase):
    """Chunks of bytes as a file, for the libraries that read one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self._chunk.readinto(buffer)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
        return size or self._chunk.readinto(buffer)


@dataclass
class Source:
    """One file's bytes, on disk or in a zip archive, packed or not; or a table within it, as CSV."""

    name: str  # as the user wrote it
    path: Path  # absolute, since a worker may have another working folder
    size: int  # of what is stored
    encoding: str | None = None
    member: zipfile.ZipInfo | None = None
    part: str = ""  # such as a workbook's sheet
    content: bytes = b""  # of the part
    consumed: int = 0  # how many of the stored bytes the latest reading has passed

    def __str__(self) -> str:
        return ":".join(filter(None, [self.name, getattr(self.member, "filename", ""), self.part]))

    @property
    def file_names(self) -> list[str]:
        """Its own name, then its archive's."""
        return [PurePath(self.member.filename).name, self.path.name] if self.member else [self.path.name]

    def sha256(self, *, unpack: bool) -> str:
        is_whole_file = not (unpack or self.member or self.part)
        with (
            _naming_damage(self),
            self.path.open("rb") if is_whole_file else self.open(unpack=unpack) as file,
        ):
            return hashlib.file_digest(file, "sha256").hexdigest()

    def open(self, *, unpack: bool = True) -> io.BufferedReader:
        return io.BufferedReader(
            io.BytesIO(self.content) if self.part else _Stream(self._chunks(unpack)), _CHUNK
        )

    def _chunks(self, unpack: bool) -> Iterator[bytes]:
        with _naming_damage(self), ExitStack() as stack:
            stored: Any
            if self.member:
                archive = _archive(self.path, os.getpid(), self.path.stat().st_ctime_ns)
                stored = stack.enter_context(archive.open(self.member))
            else:
                stored = stack.enter_context(self.path.open("rb"))
            magic = stored.peek(8) if unpack else b""
            unpacker = next((each for start, each in _UNPACKERS.items() if magic.startswith(start)), None)
            zipped = self.size / (self.member.file_size or 1) if self.member else 1
            unpacked, held = 0, []
            # An unpacker is fed little at a time, or what it has read ahead would hide a bomb's ratio.
            plain = unpacker(_Stream(iter(partial(stored.read, 2**13), b""))) if unpacker else stored
            for chunk in iter(partial(plain.read, _CHUNK), b""):
                self.consumed, unpacked = int(stored.tell() * zipped), unpacked + len(chunk)
                # What looks like a bomb is held back, so that it is refused before any work is spent on it.
                held.append(chunk)
                if unpacker and unpacked > self.consumed * limits.ARCHIVE_EXPANSION:
                    self.check_expansion(unpacked, self.consumed)
                else:
                    yield from held
                    held = []
            yield from held

    def check_expansion(self, unpacked: int, packed: int | None = None) -> None:
        """Refuse a bomb, given what came of the first `packed` bytes on disk, or else of all."""
        # The members of an archive share the allowance.
        free = limits.ARCHIVE_FREE_BYTES * self.size // self.path.stat().st_size
        if unpacked > max(free, (packed or self.size) * limits.ARCHIVE_EXPANSION):
            raise InputError(
                self,
                f"it unpacks to more than {limits.ARCHIVE_EXPANSION} times its size, which is the limit; "
                "if you trust it, pass its content as a plain text file",
            )


@lru_cache(maxsize=1)
def _archive(path: Path, process: int, changed: int) -> zipfile.ZipFile:
    """An index may be too long to read again for each member. Forked processes must not share the file."""
    return zipfile.ZipFile(path)


def sources(path: Path, encoding: str | None = None) -> Iterator[Source]:
    """The data files that a path stands for, in sorted order."""
    return (source for file in _files(path) for source in _unzipped(file, encoding))


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            path, "not a regular file; save it to one" if path.exists() else "no such file or folder"
        )
    if _is_knowledge_base(path):
        raise InputError(path, "this is a knowledge base; export its terms to use them as input")
    found: list[Path] = []
    visited = set()
    for folder, folders, names in os.walk(path, onerror=_refuse_folder, followlinks=True):
        real = Path(folder).resolve()
        if real in visited or _is_knowledge_base(real):  # the first is a link back into the tree
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        found += [Path(folder, name) for name in names if not _is_hidden(name)]
    files = [file for name in _data_files(path, list(map(str, sorted(found)))) for file in _files(Path(name))]
    # Cluster jobs leave empty parts.
    filled = [file for file in files if file.stat().st_size] or files
    if len(filled) < len(files):
        logger.info("%s: skipped %d empty file(s)", path, len(files) - len(filled))
    return filled


def _is_knowledge_base(folder: Path) -> bool:
    manifest = folder / "manifest.json"
    with _naming_damage(manifest):
        return manifest.is_file() and bool(re.search(rb'"format":\s*"tfwin-kb"', manifest.read_bytes()))


def _unzipped(file: Path, encoding: str | None) -> list[Source]:
    whole = Source(str(file), file.absolute(), file.stat().st_size, encoding)
    with _naming_damage(file), file.open("rb") as stream:
        members = zipfile.ZipFile(stream).infolist() if stream.read(4) in _ZIP else None
    if members is None or any(member.filename in _WORKBOOK_MEMBERS for member in members):
        return [whole]
    if len(members) > limits.ARCHIVE_FILES:
        raise InputError(file, f"it holds more than {limits.ARCHIVE_FILES:,} files, which is the limit")
    whole.check_expansion(sum(member.file_size for member in members))
    by_name = {each.filename: each for each in members if not each.is_dir()}
    names = sorted(name for name in by_name if not any(map(_is_hidden, name.split("/"))))
    found = []
    for member in map(by_name.__getitem__, _data_files(file, names)):
        found.append(source := replace(whole, size=member.compress_size, member=member))
        if member.flag_bits & 1:
            raise InputError(source, "it is encrypted; unpack it first")
        # zipfile unpacks the other methods without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(source, "it is packed by another method than deflate; unpack it first")
    return found


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _data_files(container: Path, paths: Sequence[str]) -> list[str]:
    data, others = list[str](), list[str]()
    for path in paths:
        name = PurePath(path).name
        is_data = (_DATA.fullmatch(name) or MAYBE_DATA.fullmatch(name)) and not _NOT_DATA.match(name)
        (data if is_data else others).append(path if is_data else name)
    if not data:
        raise InputError(container, "it holds no JSON, CSV, text, XML, HTML or Parquet file, and no workbook")
    if others:
        logger.warning(
            "%s: skipped %d file(s) not named as data, such as %s", container, len(others), others[0]
        )
    return data


def _refuse_folder(error: OSError) -> NoReturn:
    raise InputError(error.filename, str(error.strerror))


@contextmanager
def _naming_damage(source: object) -> Iterator[None]:
    try:
        yield
    except (*_UNPACKING, EOFError, NotImplementedError, ValueError, OSError) as error:
        cause = getattr(error, "strerror", None) or f"the archive is damaged or cut short ({error})"
        raise InputError(source, cause) from None
