"""SVG elements.

A drawing has no style sheet, so it passes a strict Content-Security-Policy and leaves its page alone.
Its text takes the page's colour, and its other colours read on light and on dark.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from tfwin_kb.terminal import printable

Scale = Callable[[float], float]

WIDE = 960
CHARACTER = 7  # a generous width for one character of a label
BLUE, ORANGE, GREEN, GREY = "#4c7fd9", "#dd8a2e", "#2e9e6b", "#8a94a3"

# A report has thousands of drawings, whose axes, legends and attributes are mostly the same.
_remembered = lru_cache(maxsize=1 << 14)


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture. Notebooks display it, templates embed it, and str() gives an SVG document."""

    svg: str

    def __str__(self) -> str:
        return self.svg

    __html__ = _repr_svg_ = _repr_html_ = __str__


def drawing(description: str, width: int, height: float, parts: Iterable[str]) -> Drawing:
    return Drawing(
        element(
            "svg",
            *parts,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height:g}",
            width=width,
            role="group",
            aria_label=description,
            fill="currentColor",
            font_family="system-ui, sans-serif",
            font_size=12,
        )
    )


def element(name: str, *children: str, **attributes: object) -> str:
    """An element around children that are markup already. Attributes are escaped."""
    return f"<{name}{''.join(map(_attribute, attributes.items()))}>{''.join(children)}</{name}>"


@_remembered
def _attribute(pair: tuple[str, object]) -> str:
    return f' {pair[0].replace("_", "-")}="{_escaped(pair[1])}"'


@_remembered
def text(content: object, x: float, y: float, **attributes: object) -> str:
    return element("text", _escaped(content), x=x, y=y, **attributes)


def note(content: object, x: float, y: float, **attributes: object) -> str:
    return text(content, x, y, opacity=0.7, font_size=11, **attributes)


def tooltip(content: str) -> str:
    return element("title", _escaped(content))


@_remembered
def box(left: float, right: float, top: float, height: float, **attributes: object) -> str:
    return element("rect", x=left, y=top, width=max(right - left, 2), height=height, rx=2, **attributes)


@_remembered
def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.12) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", opacity=opacity)


def legend(keys: Iterable[tuple[str, str]], top: float, width: int) -> tuple[list[str], float]:
    """Marks of 16 by 10, each with its meaning, in as many lines as they need; and the y below them."""
    parts, left = [], 0
    for mark, meaning in keys:
        room = 36 + len(meaning) * (CHARACTER - 1)
        if left and left + room > width:
            left, top = 0, top + 18
        parts.append(element("g", mark, note(meaning, 21, 9), transform=f"translate({left} {top:g})"))
        left += room
    return parts, top + 16


def swatch(colour: str, **attributes: object) -> str:
    return box(0, 16, 0, 10, fill=colour, **attributes)


def scale(low: float, high: float, start: float, end: float) -> Scale:
    """Places `low` at `start` and `high` at `end`. What lies outside is placed at the edge."""
    return lambda value: round(start + (end - start) * min(max((value - low) / (high - low), 0), 1), 1)


def round_years(first: float, last: float, width: float) -> range:
    """The years to mark on an axis."""
    steps = (factor * 10**power for power in range(6) for factor in (1, 2, 5))
    step = next(step for step in steps if (last - first) / step <= width / 56)
    return range(math.ceil(first / step) * step, math.floor(last) + 1, step)


def shortened(label: str, characters: int) -> str:
    return label if len(label) <= characters else f"{label[: characters - 1]}…"


def _escaped(content: object) -> str:
    if isinstance(content, int | float):
        return f"{content:g}"
    return escape(printable(content))  # XML has no way to write most control characters
