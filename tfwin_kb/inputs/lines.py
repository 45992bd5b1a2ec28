"""A text file as blocks of whole lines. This is the one place where bytes are taken for text."""

import codecs
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.sources import Source

BLOCK_BYTES = 2 * limits.MEGABYTE
NEWLINE = ord("\n")

_SAVE_AS_TEXT = (
    'save the file as UTF-8 ("CSV UTF-8" in a spreadsheet), or unpack it if it is an archive other than '
    "one .gz or .zip"
)


class Block(NamedTuple):
    """Valid UTF-8 in which every line ends with a line feed."""

    data: bytes
    first_line: int
    line_ends: np.ndarray  # offsets of the line feeds


def blocks(source: Source, size: int | None = None) -> Iterator[Block]:
    rest, line = bytearray(), 1
    for chunk in chain(source.chunks(size or BLOCK_BYTES), [b""]):
        if chunk and b"\n" not in chunk and b"\r" not in chunk and len(rest) <= limits.LINE_BYTES:
            rest += chunk
            continue
        data = b"".join([rest, b"\n" if rest and not chunk else chunk])
        # A carriage return at the very end may be half of a line end.
        cut = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        data, rest = data[:cut], bytearray(data[cut:])
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if codecs.BOM_UTF8[:1] in data:  # files joined end to end keep their marks
            data = data.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        if max(data.find(b"\n"), len(rest)) > limits.LINE_BYTES:
            limit = limits.megabytes(limits.LINE_BYTES)
            raise InputError(source, f"the line is longer than {limit}, which is the limit", line)
        if data:
            _check_text(source, data, line)
            ends = offsets(data, NEWLINE)
            yield Block(data, line, ends)
            line += len(ends)


def offsets(data: bytes, byte: int) -> np.ndarray:
    return np.flatnonzero(np.frombuffer(data, "uint8") == byte)


def _check_text(source: Source, data: bytes, first_line: int) -> None:
    try:
        pa.array([data], pa.binary()).cast(pa.string())  # several times as fast as decoding
        fault, cause = data.find(b"\0"), "a NUL byte, as in UTF-16 or a binary file"
    except pa.ArrowInvalid:
        fault, cause = _first_invalid_byte(data), "not UTF-8 text"
    if fault >= 0:
        raise InputError(source, f"{cause}; {_SAVE_AS_TEXT}", first_line + data.count(b"\n", 0, fault))


def _first_invalid_byte(data: bytes) -> int:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return error.start
    return -1
