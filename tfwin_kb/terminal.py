"""Text for a terminal."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_NARROWEST, _WIDEST = 60, 110


def printable(text: object) -> str:
    """One line, without the control characters through which a document could drive the terminal."""
    return _CONTROL.sub(" ", str(text))


def wrapped(text: object, opening: str = "") -> str:
    """A paragraph that fits the terminal. Its later lines stand under what follows the `opening`."""
    width = min(max(shutil.get_terminal_size((100, 0)).columns, _NARROWEST), _WIDEST)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=opening,
        subsequent_indent=" " * len(opening),
        break_long_words=False,  # or an address could not be followed
        break_on_hyphens=False,  # or a date would wrap in the middle
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Aligned columns under a header. Fractions get two decimals, and NaN is left blank."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join((indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}" if value == value else ""
    return printable(value)
