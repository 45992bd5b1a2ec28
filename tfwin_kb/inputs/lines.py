"""A file's text, checked as it is read."""

import codecs
import io
from collections.abc import Iterator

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.sources import Source

BLOCK_BYTES = 2 * limits.MEGABYTE
HEAD_BYTES = 2**16

# Bytes that do not decode become NUL, which no text holds, so that the error can name their line.
codecs.register_error("tfwin-nul", lambda error: ("\0", getattr(error, "end", 0)))


class Text:
    """Every line end is a line feed, and byte-order marks are dropped, also those of joined files."""

    def __init__(self, source: Source) -> None:
        self._source, self._file = (
            source,
            io.TextIOWrapper(source.open(), source.encoding or "utf-8", "tfwin-nul"),
        )
        self.line = 1  # the number of the next line

    def read(self, size: int = 0, *, whole_lines: bool = True) -> str:
        """So many characters and the rest of their last line; without a size, one line. Empty at the end."""
        try:
            text = self._file.read(size)
            rest = self._file.readline(limits.LINE_BYTES + 1) if whole_lines else ""
        except UnicodeError:  # UTF-16 without its mark
            text, rest = "\0", ""
        if len(rest) + len(text) - text.rfind("\n") - 1 > limits.LINE_BYTES:
            raise InputError(
                self._source, limits.exceeded("the line", limits.LINE_BYTES), self.line + text.count("\n")
            )
        text = (text + rest).removeprefix("\ufeff").replace("\n\ufeff", "\n")
        if "\0" in text:
            advice = 'save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)'
            if not self._source.encoding:
                advice += ", or name its encoding, as in --encoding windows-1252 or --encoding utf-16"
            line = self.line + text.count("\n", 0, text.index("\0"))
            raise InputError(self._source, f"not {self._source.encoding or 'UTF-8'} text; {advice}", line)
        self.line += text.count("\n")
        return text

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its number."""
        while (first := self.line) and (block := self.read(HEAD_BYTES)):
            yield from (
                each for each in enumerate(block.split("\n"), first) if each[1] and not each[1].isspace()
            )
