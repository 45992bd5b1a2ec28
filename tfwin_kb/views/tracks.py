"""Terms as bars along an axis of years, in titled tracks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tfwin_kb.analysis.explanation import span
from tfwin_kb.time.dates import Date
from tfwin_kb.views import svg
from tfwin_kb.views.verdicts import VERDICTS

Row = Mapping[Any, Any]

MOST_BARS = 200  # in one track
_LANE, _BAR, _MARGIN, _ARROW = 33, 10, 18, 14
_PALE = 0.3


class Boundary(NamedTuple):
    """When a term began or ended, in years with fractions."""

    earliest: float
    likeliest: float
    latest: float

    @classmethod
    def between(cls, earliest: str, likeliest: str, latest: str) -> "Boundary":
        """From ISO dates, some of them empty. The year 2006 is itself a range, of twelve months."""
        known = [_extent(date) for date in (likeliest, earliest, latest) if date]
        return cls(min(first for first, _ in known), sum(known[0]) / 2, max(last for _, last in known))


@dataclass(frozen=True)
class Bar:
    label: str
    description: str
    meaning: str  # of its colour, for the legend
    colour: str
    start: Boundary
    end: Boundary
    has_start: bool
    has_end: bool
    is_hollow: bool = False
    link: str = ""


@dataclass(frozen=True)
class Track:
    title: str
    bars: list[Bar]
    undated: int
    is_reference: bool = False  # it is drawn only for the years of the other tracks


def our_track(title: str, terms: Sequence[Row], side: str = "value", link: str = "") -> Track:
    """Rows of the term table, labelled by one side. `link` and a term's id make the address of its page."""
    bars = []
    for term in terms:
        starts = term["start_earliest"], term["start"], term["start_latest"]
        ends = term["end_earliest"], term["end"], term["end_latest"]
        if boundaries := _boundaries(starts, ends, term["last_year"]):
            label, look = term[f"{side}_label"], VERDICTS[term["verdict"]]
            description = f"{label}, {span(dict(term))}: {look.label}"
            address = link and link + term["term"]
            bars.append(Bar(label, description, look.label, look.colour, *boundaries, link=address))
    return Track(title, bars, len(terms) - len(bars))


def wikidata_track(terms: Sequence[Row]) -> Track:
    bars = []
    for term in terms:
        if boundaries := _boundaries(("", term["start"], ""), ("", term["end"], ""), term["last_year"]):
            label = (term["value_label"] or term["value_qid"]) + " (acting)" * term["acting"]
            meaning = "only on Wikidata" if term["lacking"] else "on Wikidata"
            description = f"{label}, {wikidata_span(term)}: {meaning}"
            bars.append(Bar(label, description, meaning, svg.GREY, *boundaries, is_hollow=term["lacking"]))
    return Track("Wikidata", bars, len(terms) - len(bars), is_reference=True)


def wikidata_span(term: Row) -> str:
    return (
        f"since {term['start']}"
        if term["ongoing"] and term["start"]
        else span({**term, "start_latest": "", "end_earliest": ""})
    )


def draw(tracks: Sequence[Track], width: int = svg.WIDE) -> svg.Drawing:
    """The tracks, one above another, on one axis."""
    first, last = _window(tracks)
    margin = (last - first) * _MARGIN / (width - 2 * _MARGIN)  # a bar that goes on runs off the edge
    place = svg.scale(first - margin, last + margin, 0, width)
    parts, drawn, top = [], [], 26.0
    for track in tracks:
        bars = [bar for bar in track.bars if bar.end.latest > first and bar.start.earliest < last]
        left_out = {
            "outside these years": len(track.bars) - len(bars),
            "without dates": track.undated,
            "more": max(len(bars) - MOST_BARS, 0),
        }
        bars = sorted(bars, key=lambda bar: (bar.start.likeliest, bar.end.likeliest))[:MOST_BARS]
        lanes = list(_lanes(bars, place, width))
        remark = ", ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
        remark = f"Not drawn: {remark}" if remark else "" if bars else "No terms"
        height = 32 + _LANE * max((lane + 1 for lane, _, _ in lanes), default=0) + 18 * bool(remark)
        parts.append(svg.box(0, width, top, height, opacity=0.07 if track.is_reference else 0.025))
        parts.append(svg.text(svg.shortened(track.title, width // 8), 8, top + 18, font_weight=700))
        for bar, (lane, label, left) in zip(bars, lanes, strict=True):
            parts.append(_bar(bar, label, left, top + 44 + lane * _LANE, place))
        if remark:
            parts.append(svg.note(remark, 8, top + height - 9))
        drawn += bars
        top += height + 4
    axis = []
    for year in svg.round_years(first, last, width) if drawn else ():
        axis += [
            svg.rule(place(year), 20, place(year), top - 4),
            svg.note(year, place(year), 14, text_anchor="middle"),
        ]
    keys, bottom = svg.legend(_keys(drawn), top + 8, width)
    return svg.drawing(
        f"Timeline: {', '.join(track.title for track in tracks)}", width, bottom, axis + parts + keys
    )


def _extent(iso: str) -> tuple[float, float]:
    date = Date.from_iso(iso)
    first, last = (
        day.year + (day.month - 1 + (day.day - 1) / 31) / 12 for day in (date.first_day(), date.last_day())
    )
    return first, last + 1 / 372


def _boundaries(
    starts: tuple[str, str, str], ends: tuple[str, str, str], last_year: int
) -> tuple[Boundary, Boundary, bool, bool] | None:
    if not any(starts) and not any(ends):
        return None
    start = Boundary.between(*starts if any(starts) else ends)
    end = Boundary.between(*ends if any(ends) else starts)
    if last_year > end.likeliest and not ends[1]:  # an open term runs on to its estimated last year
        estimate = last_year + 0.5
        end = Boundary(end.earliest if any(ends) else estimate, estimate, max(end.latest, estimate))
    return start, end, bool(starts[1]), bool(ends[1])


def _window(tracks: Sequence[Track]) -> tuple[float, float]:
    """Our terms' years, and a little more where Wikidata goes on: its centuries would crowd ours out."""
    every = [bar for track in tracks for bar in track.bars]
    if not every:
        return 0, 1
    own = [bar for track in tracks if not track.is_reference for bar in track.bars] or every
    (first, last), (earliest, latest) = (
        (min(bar.start.earliest for bar in bars), max(bar.end.latest for bar in bars))
        for bars in (own, every)
    )
    slack = max(4, (last - first) / 5)
    first, last = math.floor(max(first - slack, earliest)), math.ceil(min(last + slack, latest))
    return first, max(last, first + 1)


def _lanes(
    bars: Sequence[Bar], place: Callable[[float], float], width: int
) -> Iterator[tuple[int, str, float]]:
    """For each bar, the first lane with room for it and its label; the label; and where that starts."""
    taken_to: list[float] = []
    for bar in bars:
        label = svg.shortened(bar.label, 36)
        room = len(label) * svg.CHARACTER
        label_left = min(max(place(bar.start.likeliest), 8), width - 4 - room)
        left = min(label_left, place(bar.start.earliest) - _ARROW * (not bar.has_start))
        lane = next((lane for lane, right in enumerate(taken_to) if right <= left), len(taken_to))
        right = max(label_left + room, place(bar.end.latest) + _ARROW * (not bar.has_end))
        taken_to[lane : lane + 1] = [right + 6]
        yield lane, label, label_left


def _bar(bar: Bar, label: str, label_left: float, top: float, place: Callable[[float], float]) -> str:
    start, end = (Boundary(*map(place, boundary)) for boundary in (bar.start, bar.end))
    if bar.is_hollow:
        shapes = [_hollow(start.likeliest, end.likeliest, top, bar.colour)]
        start, end = start._replace(earliest=start.likeliest), end._replace(latest=end.likeliest)
    else:
        shapes = [
            svg.box(start.earliest, end.latest, top, _BAR, opacity=_PALE),
            svg.box(start.likeliest, end.likeliest, top + 3.5, 3),
        ]
        if start.latest < end.earliest:
            shapes.append(svg.box(start.latest, end.earliest, top, _BAR))
    if not bar.has_start:
        shapes.append(_arrow(start.earliest - 2, top, -1))
    if not bar.has_end:
        shapes.append(_arrow(end.latest + 3, top, 1))
    children = (
        svg.tooltip(bar.description),
        svg.text(label, label_left, top - 5),
        svg.element("g", *shapes, fill=bar.colour),
    )
    return svg.element("a", *children, href=bar.link) if bar.link else svg.element("g", *children)


def _hollow(left: float, right: float, top: float, colour: str) -> str:
    return svg.box(left, right, top + 0.5, _BAR - 1, fill_opacity=0, stroke=colour, stroke_width=1.5)


def _arrow(x: float, top: float, direction: int) -> str:
    return svg.element("path", d=f"M{x:g} {top:g}l{9 * direction} 5l{-9 * direction} 5z")


def _keys(bars: Sequence[Bar]) -> Iterator[tuple[str, str]]:
    for meaning, bar in {bar.meaning: bar for bar in bars}.items():
        yield _hollow(1, 16, 0, bar.colour) if bar.is_hollow else svg.swatch(bar.colour), meaning
    if bars:
        yield (
            svg.swatch(svg.GREY, opacity=_PALE) + svg.box(8, 16, 3.5, 3, fill=svg.GREY),
            "range of a boundary",
        )
    if not all(bar.has_start and bar.has_end for bar in bars):
        yield svg.element("g", _arrow(6, 0, 1), fill=svg.GREY), "open or unknown"
