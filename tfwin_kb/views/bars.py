"""A term as a bar: what is sure, what is only bounded, and what is estimated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import NamedTuple, Self

from tfwin_kb.analysis.rows import Row
from tfwin_kb.analysis.wording import held
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span
from tfwin_kb.views import svg
from tfwin_kb.views.svg import Scale

HEIGHT, MARK = 10, 14  # of a bar; the room for a mark beyond its end
_PALE = 0.3
_OUTER_LIMITS = {"start": "start_earliest", "end": "end_latest"}


class Beyond(Enum):
    """What the mark at the end of a bar says."""

    NOTHING = ""
    OPEN = "may reach further"
    UNKNOWN = "over, date not known"


class Shape(NamedTuple):
    sure: Span  # empty for a term that is only known to touch some month or year
    known: Span  # the same, with the whole of its first and last month or year
    possible: Span  # on to the stated dates or the outer limits, where there are any
    estimate: Span  # reaches beyond `known` only at a boundary that is not stated
    before: Beyond
    after: Beyond

    @classmethod
    def of(cls, term: Row) -> Self | None:
        """None for a term without time."""
        first, last = held(term)
        if not first:
            return None
        known = Span.between(first, last)
        outer = Span.between(*(term.get(limit) or term[side] for side, limit in _OUTER_LIMITS.items()))
        possible = Span(
            outer.first if outer.has_start else known.first, outer.last if outer.has_end else known.last
        )
        # An estimate is a year, and is drawn to that year's middle where the limits allow.
        guess = Span(*(Span.of(Date(term[name])).middle for name in ("first_year", "last_year"))) & outer
        is_earlier = not term["start"] and 0 < term["first_year"] < Date.from_iso(first).year
        is_later = not term["end"] and term["last_year"] and term["last_year"] > Date.from_iso(last).year
        return cls(
            sure=Span.inside(first, last),
            known=known,
            possible=possible | known,
            estimate=Span(guess.first if is_earlier else known.first, guess.last if is_later else known.last),
            before=Beyond.NOTHING if outer.has_start else Beyond.OPEN,
            after=Beyond.NOTHING if outer.has_end else Beyond.UNKNOWN if term.get("ended") else Beyond.OPEN,
        )

    @property
    def extent(self) -> Span:
        return self.possible | self.estimate


@dataclass(frozen=True)
class Bar:
    label: str
    description: str
    meaning: str  # of its colour, for the legend
    colour: str
    shape: Shape
    mentions: Sequence[Span] = ()
    is_hollow: bool = False
    is_current: bool = False
    link: str = ""

    def drawn(self, label: str, label_left: float, top: float, place: Scale) -> str:
        shape, middle = self.shape, top + HEIGHT / 2
        left, right = _sides(shape.possible, place)
        if self.is_hollow:
            marks = [_hollow(left, right, top, self.colour)]
        else:
            marks = [svg.box(left, right, top, HEIGHT, opacity=_PALE)]
            if not shape.sure.is_empty:
                marks.append(svg.box(*_sides(shape.sure, place), top, HEIGHT))
        for inner, guess in self._guesses():
            marks.append(_dashes(place(inner), place(guess), middle, self.colour))
        left, right = _sides(shape.extent, place)
        marks += [
            _beyond(shape.before, left - 5, top, -1),
            _beyond(shape.after, max(right, left + 2) + 5, top, 1),
        ]
        children = [
            svg.tooltip(self.description),
            svg.text(label, label_left, top - 5, **{"font_weight": 700} if self.is_current else {}),
            svg.element("g", *marks, fill=self.colour),
        ]
        if self.mentions:
            children.append(
                _ticks({round(place(each.middle) / 2) * 2 for each in self.mentions}, top + HEIGHT + 2)
            )
        return svg.element("a", *children, href=self.link) if self.link else svg.element("g", *children)

    def _guesses(self) -> Iterator[tuple[int, int]]:
        """For each estimated boundary: the last day that is known, and the estimate."""
        known, estimate = self.shape.known, self.shape.estimate
        yield from ((day, guess) for day, guess in zip(known, estimate, strict=True) if day != guess)


def keys(bars: Sequence[Bar]) -> Iterator[tuple[str, str]]:
    """The legend's marks and their meanings, for what these bars show."""
    for meaning, bar in {bar.meaning: bar for bar in bars}.items():
        yield _hollow(1, 16, 0, bar.colour) if bar.is_hollow else svg.swatch(bar.colour), meaning
    if any(bar.shape.possible != bar.shape.sure for bar in bars if not bar.is_hollow):
        yield svg.swatch(svg.GREY, opacity=_PALE), "possibly held"
    if any(bar.shape.estimate != bar.shape.known for bar in bars):
        yield _dashes(0, 13, HEIGHT / 2, svg.GREY), "estimate"
    for beyond in (Beyond.OPEN, Beyond.UNKNOWN):
        if any(beyond in (bar.shape.before, bar.shape.after) for bar in bars):
            yield svg.element("g", _beyond(beyond, 6, 0, 1), fill=svg.GREY), beyond.value
    if any(bar.mentions for bar in bars):
        yield _ticks({2, 6, 8, 14}, 3), "mentions in office"


def _sides(span: Span, place: Scale) -> tuple[float, float]:
    return place(span.first), place(span.last + 1)


def _hollow(left: float, right: float, top: float, colour: str) -> str:
    return svg.box(left, right, top + 0.5, HEIGHT - 1, fill_opacity=0, stroke=colour, stroke_width=1.5)


@lru_cache(maxsize=256)
def _dashes(inner: float, outer: float, y: float, colour: str) -> str:
    line = svg.element("line", x1=inner, x2=outer, y1=y, y2=y, stroke_dasharray="2 3")
    ring = svg.element("circle", cx=outer, cy=y, r=2.5, fill="none")
    return svg.element("g", line, ring, stroke=colour, stroke_width=1.5)


@lru_cache(maxsize=256)
def _beyond(beyond: Beyond, x: float, top: float, direction: int) -> str:
    if beyond is Beyond.UNKNOWN:
        return svg.element("path", d=f"M{x + 1:g} {top - 1:g}h2.5v{HEIGHT + 2}h-2.5z")
    arrow = f"M{x:g} {top + 1:g}l{7 * direction} 4l{-7 * direction} 4z"
    return svg.element("path", d=arrow) if beyond is Beyond.OPEN else ""


def _ticks(places: set[int], top: float) -> str:
    strokes = "".join(f"M{x} {top:g}v4" for x in sorted(places))
    return svg.element("path", d=strokes, stroke="currentColor", opacity=0.6, **{"class": "mentions"})
