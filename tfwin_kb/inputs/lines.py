"""A text file as blocks of whole lines."""

import codecs
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.sources import Source

BLOCK_BYTES = 2 * limits.MEGABYTE
HEAD_BYTES = 2**16
NEWLINE = ord("\n")


def blocks(source: Source, size: int | None = None) -> Iterator[tuple[int, bytes]]:
    """Valid UTF-8 in which every line ends with a line feed, each with the number of its first line."""
    rest, line = bytearray(), 1
    for chunk in chain(source.utf8(size or BLOCK_BYTES), [b""]):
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
            check_text(source, data, line)
            yield line, data
            line += int(np.count_nonzero(np.frombuffer(data, "uint8") == NEWLINE))


def check_text(source: Source, data: bytes, first_line: int = 1) -> None:
    try:
        pa.array([data], pa.binary()).cast(pa.string())  # several times as fast as decoding
        fault = data.find(b"\0")
    except pa.ArrowInvalid:
        fault = len(data.decode(errors="replace").partition("\ufffd")[0].encode())
    if fault >= 0:
        advice = 'save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        if not source.encoding:
            advice += ", or name its encoding, as in --encoding windows-1252 or --encoding utf-16"
        line = first_line + data.count(b"\n", 0, fault)
        raise InputError(source, f"not {source.encoding or 'UTF-8'} text; {advice}", line)
