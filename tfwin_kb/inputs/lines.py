"""A file's text, checked as it is read."""

import codecs
import io
from collections.abc import Callable, Iterator

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.sheet import NAMED_FAULTS
from tfwin_kb.inputs.sources import Source

BLOCK_BYTES = 8 * limits.MEGABYTE  # each block costs some milliseconds, however few its rows
HEAD_BYTES = 2**16
_BYTES_PER_FAULT = 100_000  # a file with more lines that do not decode has another encoding

# Bytes that do not decode become NUL, which no text holds, so that the error can name their line.
codecs.register_error("tfwin-nul", lambda error: ("\0", getattr(error, "end", 0)))


class Text:
    """Every line end is a line feed, and byte-order marks are dropped, also those of joined files."""

    def __init__(self, source: Source, *, strict: bool = False) -> None:
        """Unless `strict`, a large file may have a few lines with NUL, which the caller counts as bad."""
        self._source, self._name = source, source.encoding or "UTF-8"
        self._file = io.TextIOWrapper(source.open(), self._name, "tfwin-nul")
        self._spare = 0 if strict else min(source.size // _BYTES_PER_FAULT, NAMED_FAULTS)
        other = ", or name its encoding, as in --encoding windows-1252 or --encoding utf-16"
        advice = 'save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)' + other * (not source.encoding)
        self.fault = f"not {self._name} text, or it has a NUL byte; {advice}"
        self.line = 1  # the number of the next line

    def read(self, size: int, *, whole_lines: bool = True) -> str:
        """So many characters and the rest of their last line. Empty at the end."""
        text = self._next(self._file.read, size)
        if whole_lines:
            text += self._next(self._file.readline, limits.LINE_BYTES + 1)
        text = self._checked(text)
        self.line += text.count("\n")
        return text

    def __iter__(self) -> Iterator[str]:
        """The remaining lines, each with its end."""
        while text := self._next(self._file.readline, limits.LINE_BYTES + 1):
            if len(text) > limits.LINE_BYTES or "\0" in text or text[0] == "\ufeff":
                text = self._checked(text)
            self.line += 1
            yield text

    def _next(self, read: Callable[[int], str], size: int) -> str:
        try:
            return read(size)
        except UnicodeError:  # UTF-16 without its mark
            raise InputError(self._source, self.fault, self.line) from None

    def _checked(self, text: str) -> str:
        if len(text) - text.rfind("\n", 0, -1) - 1 - text.endswith("\n") > limits.LINE_BYTES:
            cause = limits.exceeded("the line", limits.LINE_BYTES)
            raise InputError(self._source, cause, self.line + text.count("\n", 0, -1))
        if "\0" in text:
            self._spare -= sum("\0" in each for each in text.split("\n"))
            if self._spare < 0:
                raise InputError(self._source, self.fault, self.line + text.count("\n", 0, text.index("\0")))
        return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
