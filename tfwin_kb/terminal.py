"""Text for a terminal."""

import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: object) -> str:
    """One line, without the control characters through which a document could drive the terminal."""
    return _CONTROL.sub(" ", str(text))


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
