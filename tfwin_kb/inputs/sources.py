"""The files behind a path: folders walked, archives opened, and their bytes within the limits."""

import bz2
import codecs
import gzip
import hashlib
import logging
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NoReturn

import pyarrow as pa

from tfwin_kb import limits
from tfwin_kb.errors import InputError

logger = logging.getLogger(__name__)

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": partial(pa.CompressedInputStream, compression="zstd"),
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PACKED = r"gz|zip|zst|zstd|bz2|xz"
_DATA = re.compile(
    rf"[^.]*|.*\.(?:csv|tsv|tab|txt|dat|json|jsonl|ndjson|jl|parquet|pq|{_PACKED})", re.I | re.S
)
# These are as often notes or pages that merely lie beside the data.
MAYBE_DATA = re.compile(r".*\.(?:xlsx|xlsm|xls|ods|xml|rss|atom|html?|md)", re.I | re.S)
_NOT_DATA = re.compile(r"(readme|licen[cs]e|_success|_metadata|_common_metadata)(\.\w+)?$|~\$", re.IGNORECASE)
_FEW_MEMBERS = 200
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    UnicodeError,
    OSError,
)


@dataclass(frozen=True)
class Source:
    """One file's bytes, on disk or in a zip archive, packed or not; or a table within it, as CSV."""

    path: Path
    encoding: str | None = None
    member: zipfile.ZipInfo | None = None
    archive: zipfile.ZipFile | None = None  # kept open only where its index is too long to read again
    part: str = ""  # such as a workbook's sheet
    content: bytes = b""  # of the part

    def __str__(self) -> str:
        return ":".join(
            filter(None, [str(self.path), self.member.filename if self.member else "", self.part])
        )

    @property
    def file_names(self) -> list[str]:
        """Its own name, then its archive's."""
        return [PurePosixPath(self.member.filename).name, self.path.name] if self.member else [self.path.name]

    def sha256(self, *, unpack: bool) -> str:
        digest = hashlib.sha256()
        for chunk in self.chunks(limits.MEGABYTE // 8, unpack=unpack):
            digest.update(chunk)
        return digest.hexdigest()

    def utf8(self, size: int) -> Iterator[bytes]:
        """Its text in UTF-8, not yet checked, without the byte-order mark."""
        chunks = self.chunks(size)
        if self.encoding and codecs.lookup(self.encoding).name != "utf-8":
            chunks = codecs.iterencode(codecs.iterdecode(chunks, self.encoding), "utf-8")
        try:
            yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
            yield from chunks
        except UnicodeError as error:
            raise InputError(self, f"it is not {self.encoding} text ({error})") from None

    def chunks(self, size: int, *, unpack: bool = True) -> Iterator[bytes]:
        """The unpacked bytes, `size` at a time."""
        if self.part:
            yield from (self.content[start : start + size] for start in range(0, len(self.content), size))
            return
        with _naming_damage(self), ExitStack() as stack:
            stored: Any
            if self.member:
                archive = self.archive or stack.enter_context(zipfile.ZipFile(self.path))
                stored = stack.enter_context(archive.open(self.member))
            else:
                stored = stack.enter_context(self.path.open("rb"))
            magic = stored.peek(8) if unpack else b""
            unpacker = next((each for start, each in _UNPACKERS.items() if magic.startswith(start)), None)
            if not unpacker:
                yield from iter(partial(stored.read, size), b"")
                return
            zipped = self.member.compress_size / self.member.file_size if self.member else 1
            unpacked, held = 0, []
            for chunk in iter(partial(unpacker(stored).read, size), b""):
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


def sources(path: Path, encoding: str | None = None) -> Iterator[Source]:
    """The data files that a path stands for, in sorted order."""
    for file in _files(path):
        yield from _unzipped(file, encoding)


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
    found.sort(key=lambda file: file.parts)
    files = [file for place in _data_places(path, found) for file in _files(found[place])]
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
    with _naming_damage(file):
        with file.open("rb") as stream:
            is_zip = stream.read(4) in _ZIP
        archive = zipfile.ZipFile(file) if is_zip else None
    if not archive or _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        return [Source(file, encoding)]
    members = archive.infolist()
    if len(members) > limits.ARCHIVE_FILES:
        raise InputError(file, f"it holds more than {limits.ARCHIVE_FILES:,} files, which is the limit")
    Source(file).check_expansion(sum(member.file_size for member in members))
    members = [
        each for each in members if not (each.is_dir() or any(map(_is_hidden, each.filename.split("/"))))
    ]
    members.sort(key=lambda member: member.filename)
    if len(members) <= _FEW_MEMBERS:  # a folder may hold more archives than can be open at once
        archive.close()
        archive = None
    members = [
        members[place] for place in _data_places(file, [PurePosixPath(each.filename) for each in members])
    ]
    for member in members:
        if member.flag_bits & 1:
            raise InputError(Source(file, None, member), "it is encrypted; unpack it first")
        # zipfile unpacks the other methods without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                Source(file, None, member), "it is packed by another method than deflate; unpack it first"
            )
    return [Source(file, encoding, member, archive) for member in members]


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _data_places(container: Path, paths: Sequence[PurePath]) -> list[int]:
    places, others = [], []
    for place, name in enumerate(path.name for path in paths):
        if (_DATA.fullmatch(name) or MAYBE_DATA.fullmatch(name)) and not _NOT_DATA.match(name):
            places.append(place)
        else:
            others.append(name)
    if not places:
        raise InputError(container, "it holds no JSON, CSV, text, XML, HTML or Parquet file, and no workbook")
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
