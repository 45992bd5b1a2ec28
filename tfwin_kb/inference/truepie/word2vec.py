"""Word vectors in word2vec's formats: binary in a `.bin` file and text in any other, plain or `.gz`."""

import gzip
import zlib
from collections.abc import Container, Iterator
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from tfwin_kb import names, progress
from tfwin_kb.errors import InputError

MAXIMUM_DIMENSIONS = 10_000
MAXIMUM_WORD_BYTES = 10_000
_NUMBER_BYTES = 32  # room for a number in text


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, np.ndarray]:
    """The vectors of the wanted words, by `names.fold`. The first spelling wins, as it is the commonest."""
    is_binary = path.name.lower().removesuffix(".gz").endswith(".bin")
    found: dict[str, np.ndarray] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            words, dimensions = _read_header(path, file)
            entries = _binary_entries(file, dimensions) if is_binary else _text_entries(file, dimensions)
            for number in progress.track(range(1, words + 1), "Word vectors"):
                line = None if is_binary else number + 1
                word, numbers = next(entries, (None, b""))
                if word is None:
                    raise InputError(path, f"it ends after {number - 1} of its {words} vectors", line)
                if is_binary and number == 1 and not numbers.strip(b"0123456789.-+eE \t\r\n"):
                    raise InputError(path, "it holds text, but a name that ends in .bin says binary")
                key = names.fold(word.decode(errors="replace"))
                if number == 1 or (key in wanted and key not in found):
                    vector = _parsed(numbers, is_binary)
                    if len(vector) != dimensions or not np.isfinite(vector).all():
                        hint = "" if is_binary else "; the name of a binary file must end in .bin"
                        raise InputError(path, f"vector {number} is not {dimensions} numbers{hint}", line)
                    if key in wanted:
                        found[key] = vector
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            path, f"cannot read word vectors: {getattr(error, 'strerror', 0) or error}"
        ) from None
    return found


def _read_header(path: Path, file: BufferedIOBase) -> tuple[int, int]:
    try:
        words, dimensions = map(int, file.readline(2 * _NUMBER_BYTES).decode("utf-8-sig").split())
    except ValueError:
        raise InputError(
            path, "a word2vec file starts with its numbers of words and of dimensions", 1
        ) from None
    if not 0 < dimensions <= MAXIMUM_DIMENSIONS:
        raise InputError(path, f"{dimensions} dimensions; there must be 1 to {MAXIMUM_DIMENSIONS}", 1)
    return words, dimensions


def _text_entries(file: BufferedIOBase, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    while line := file.readline(MAXIMUM_WORD_BYTES + dimensions * _NUMBER_BYTES):
        word, _, numbers = line.partition(b" ")
        yield word, numbers


def _binary_entries(file: BufferedIOBase, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    size, buffer, start = 4 * dimensions, b"", 0
    while True:
        if len(buffer) - start < MAXIMUM_WORD_BYTES + size:
            buffer, start = buffer[start:] + file.read(2**20), 0
        space = buffer.find(b" ", start, start + MAXIMUM_WORD_BYTES)
        if space < 0 or space + size >= len(buffer):
            return
        yield buffer[start:space], buffer[space + 1 : space + 1 + size]
        start = space + 1 + size


def _parsed(numbers: bytes, is_binary: bool) -> np.ndarray:
    try:
        return np.frombuffer(numbers, "<f4") if is_binary else np.array(numbers.split(), "float32")
    except ValueError:
        return np.empty(0)
