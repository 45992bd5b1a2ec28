"""The files behind a path: folders walked, archives opened, and their bytes within the limits."""

import gzip
import hashlib
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NoReturn

from tfwin_kb import limits
from tfwin_kb.errors import InputError

logger = logging.getLogger(__name__)

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_DATA_SUFFIXES = {"", ".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", ".jl"}
_DATA_SUFFIXES |= {".parquet", ".pq", ".gz", ".zip"}
_NOT_DATA = re.compile(r"(readme|licen[cs]e|_success|_metadata|_common_metadata)(\.\w+)?$|~\$", re.IGNORECASE)
_FEW_MEMBERS = 200
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError)


@dataclass(frozen=True)
class Source:
    """One file's bytes, on disk or in a zip archive, gzipped or not."""

    path: Path
    member: zipfile.ZipInfo | None = None
    archive: zipfile.ZipFile | None = None  # kept open only where its index is too long to read again

    def __str__(self) -> str:
        return f"{self.path}:{self.member.filename}" if self.member else str(self.path)

    @property
    def file_names(self) -> list[str]:
        """Its own name, then its archive's."""
        return [PurePosixPath(self.member.filename).name, self.path.name] if self.member else [self.path.name]

    def head(self, size: int) -> bytes:
        return next(self.chunks(size), b"")

    def sha256(self, *, gunzip: bool) -> str:
        digest = hashlib.sha256()
        for chunk in self.chunks(limits.MEGABYTE, gunzip=gunzip):
            digest.update(chunk)
        return digest.hexdigest()

    def chunks(self, size: int, *, gunzip: bool = True) -> Iterator[bytes]:
        """The unpacked bytes, `size` at a time."""
        with _naming_damage(self), ExitStack() as stack:
            stored: Any
            if self.member:
                archive = self.archive or stack.enter_context(zipfile.ZipFile(self.path))
                stored = stack.enter_context(archive.open(self.member))
            else:
                stored = stack.enter_context(self.path.open("rb"))
            if not (gunzip and stored.peek(2).startswith(_GZIP)):
                yield from iter(partial(stored.read, size), b"")
                return
            zipped = self.member.compress_size / self.member.file_size if self.member else 1
            unpacked, held = 0, []
            for chunk in iter(partial(gzip.GzipFile(fileobj=stored).read, size), b""):
                packed, unpacked = int(stored.tell() * zipped), unpacked + len(chunk)
                self.check_expansion(unpacked, packed)
                # What looks like a bomb is held back, so that it is refused before any work is spent on it.
                held.append(chunk)
                if unpacked <= packed * limits.ARCHIVE_EXPANSION:
                    yield from held
                    held = []
            yield from held

    def check_expansion(self, unpacked: int, packed: int | None = None) -> None:
        """Refuse a bomb, given what came of the first `packed` bytes on disk, or else of all."""
        on_disk = self.path.stat().st_size
        own = self.member.compress_size if self.member else on_disk
        free = limits.ARCHIVE_FREE_BYTES * own // on_disk  # the members of an archive share it
        if unpacked > max(free, (packed or own) * limits.ARCHIVE_EXPANSION):
            raise InputError(
                self,
                f"it unpacks to more than {limits.ARCHIVE_EXPANSION} times its size, which is the limit; "
                "if you trust it, pass its content as a plain text file",
            )


def sources(path: Path) -> Iterator[Source]:
    """The data files that a path stands for, in sorted order."""
    for file in _files(path):
        yield from _unzipped(file)


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            path, "not a regular file; save it to one" if path.exists() else "no such file or folder"
        )
    found: list[Path] = []
    visited = set()
    for folder, folders, names in os.walk(path, onerror=_refuse_folder, followlinks=True):
        if (real := Path(folder).resolve()) in visited:  # a link back into the tree
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        found += [Path(folder, name) for name in names if not _is_hidden(name)]
    found.sort()
    files = [file for place in _data_places(path, found) for file in _files(found[place])]
    # Cluster jobs leave empty parts.
    filled = [file for file in files if file.stat().st_size] or files
    if len(filled) < len(files):
        logger.info("%s: skipped %d empty file(s)", path, len(files) - len(filled))
    return filled


def _unzipped(file: Path) -> list[Source]:
    with _naming_damage(file):
        with file.open("rb") as stream:
            is_zip = stream.read(4) in _ZIP
        archive = zipfile.ZipFile(file) if is_zip else None
    if not archive:
        return [Source(file)]
    members = archive.infolist()
    if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        raise InputError(file, 'this is a workbook or an office document; save the table as "CSV UTF-8"')
    if len(members) > limits.ARCHIVE_FILES:
        raise InputError(file, f"it holds more than {limits.ARCHIVE_FILES:,} files, which is the limit")
    Source(file).check_expansion(sum(member.file_size for member in members))
    members = sorted(
        (
            each
            for each in members
            if not each.is_dir() and not any(map(_is_hidden, each.filename.split("/")))
        ),
        key=lambda member: member.filename,
    )
    names = [PurePosixPath(member.filename) for member in members]
    if len(members) <= _FEW_MEMBERS:  # a folder may hold more archives than can be open at once
        archive.close()
        archive = None
    return [_member_source(file, members[place], archive) for place in _data_places(file, names)]


def _member_source(file: Path, member: zipfile.ZipInfo, archive: zipfile.ZipFile | None) -> Source:
    source = Source(file, member, archive)
    if member.flag_bits & 1:
        raise InputError(source, "it is encrypted; unpack it first")
    # zipfile unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(source, "it is packed by another method than deflate; unpack it first")
    return source


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _data_places(container: Path, paths: Sequence[PurePath]) -> list[int]:
    places, others = [], []
    for place, path in enumerate(paths):
        if path.suffix.lower() in _DATA_SUFFIXES and not _NOT_DATA.match(path.name):
            places.append(place)
        else:
            others.append(path.name)
    if not places:
        raise InputError(container, "it holds no JSON Lines, CSV, TSV, text or Parquet file")
    if others:
        logger.warning(
            "%s: skipped %d file(s) not named as data, such as %s", container, len(others), others[0]
        )
    return places


def _refuse_folder(error: OSError) -> NoReturn:
    raise InputError(error.filename, str(error.strerror))


@contextmanager
def _naming_damage(source: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"the archive is damaged or cut short ({error})"
        raise InputError(source, cause) from None
