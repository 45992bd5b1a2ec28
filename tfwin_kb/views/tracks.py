"""Terms as bars along an axis of years, in titled tracks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

from tfwin_kb.analysis.rows import Row
from tfwin_kb.analysis.wording import span
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span
from tfwin_kb.views import bars, svg
from tfwin_kb.views.bars import Bar, Beyond, Shape
from tfwin_kb.views.verdicts import VERDICTS

MOST_BARS = 200  # in one track
_LANE, _MARGIN = 37, 18
_LEAST_SLACK = 4  # years


@dataclass(frozen=True)
class Track:
    title: str
    bars: list[Bar]
    undated: int
    is_reference: bool = False  # it is drawn only for the years of the other tracks


@dataclass(frozen=True)
class Extras:
    """What a drawing may add to our terms: the times of each one's mentions, and the address of its page."""

    mentions: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    address: Callable[[Row], str] = lambda term: ""
    current: str = ""  # the id of a term that stands out


PLAIN = Extras()


def our_track(title: str, terms: Sequence[Row], side: str = "value", extras: Extras = PLAIN) -> Track:
    """Rows of the term table, labelled by one side."""
    drawn = []
    for term in terms:
        if shape := Shape.of(term):
            label, look = term[f"{side}_label"] + " (acting)" * term["acting"], VERDICTS[term["verdict"]]
            description = f"{label}, {span(term)}: {look.label}"
            mentions, link = extras.mentions.get(term["term"], ()), extras.address(term)
            bar = Bar(label, description, look.label, look.colour, shape, mentions, link=link)
            drawn.append(replace(bar, is_current=term["term"] == extras.current))
    return Track(title, drawn, len(terms) - len(drawn))


def wikidata_track(terms: Sequence[Row]) -> Track:
    drawn = []
    for term in terms:
        # An ongoing term is said to hold up to the year of the check.
        held = {"held_until": str(Date(term["last_year"]))} if term["ongoing"] and term["last_year"] else {}
        if shape := Shape.of({**_as_ours(term), **held}):
            label = (term["value_label"] or term["value_qid"]) + " (acting)" * term["acting"]
            meaning = "only on Wikidata" if term["lacking"] else "on Wikidata"
            description = f"{label}, {wikidata_span(term)}: {meaning}"
            drawn.append(Bar(label, description, meaning, svg.GREY, shape, is_hollow=term["lacking"]))
    return Track("Wikidata", drawn, len(terms) - len(drawn), is_reference=True)


def wikidata_span(term: Row) -> str:
    return f"since {term['start']}" if term["ongoing"] and term["start"] else span(_as_ours(term))


def draw(tracks: Sequence[Track], width: int = svg.WIDE) -> svg.Drawing:
    """The tracks, one above another, on one axis."""
    first, last = _window(tracks)
    window = Span.between(Date(first), Date(last))
    margin = window.length * _MARGIN / (width - 2 * _MARGIN)  # a bar that goes on runs off the edge
    place = svg.scale(window.first - margin, window.last + margin, 0, width)
    parts, drawn, top = [], [], 26.0
    for track in tracks:
        shown = [bar for bar in track.bars if bar.shape.extent.overlaps(window)]
        left_out = {
            "outside these years": len(track.bars) - len(shown),
            "without dates": track.undated,
            "more": max(len(shown) - MOST_BARS, 0),
        }
        shown = sorted(shown, key=lambda bar: bar.shape.known)[:MOST_BARS]
        lanes = list(_lanes(shown, place, width))
        remark = ", ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
        remark = f"Not drawn: {remark}" if remark else "" if shown else "No terms"
        height = 32 + _LANE * max((lane + 1 for lane, _, _ in lanes), default=0) + 18 * bool(remark)
        parts.append(svg.box(0, width, top, height, opacity=0.07 if track.is_reference else 0.025))
        parts.append(svg.text(svg.shortened(track.title, width // 8), 8, top + 18, font_weight=700))
        for bar, (lane, label, left) in zip(shown, lanes, strict=True):
            parts.append(bar.drawn(label, left, top + 44 + lane * _LANE, place))
        if remark:
            parts.append(svg.note(remark, 8, top + height - 9))
        drawn += shown
        top += height + 4
    axis = []
    for year in svg.round_years(first, last + 1, width) if drawn else ():
        x = place(Date(year).first)
        axis += [svg.rule(x, 20, x, top - 4), svg.note(year, x, 14, text_anchor="middle")]
    keys, bottom = svg.legend(bars.keys(drawn), top + 8, width)
    return svg.drawing(
        f"Timeline: {', '.join(track.title for track in tracks)}", width, bottom, axis + parts + keys
    )


def _as_ours(term: Row) -> Row:
    return {**term, "ended": bool(term["start"]) and not term["ongoing"]}


def _window(tracks: Sequence[Track]) -> tuple[int, int]:
    """Our terms' years, and a few more where Wikidata goes on: its centuries would crowd ours out."""
    every = [bar for track in tracks for bar in track.bars]
    if not every:
        return 1, 1
    own = [bar for track in tracks if not track.is_reference for bar in track.bars] or every
    (first, last), (earliest, latest) = (
        [Date.from_day(day).year for day in reduce(or_, (bar.shape.extent for bar in some))]
        for some in (own, every)
    )
    slack = max(_LEAST_SLACK, (last - first) // 5)
    return max(first - slack, earliest), min(last + slack, latest)


def _lanes(shown: Sequence[Bar], place: svg.Scale, width: int) -> Iterator[tuple[int, str, float]]:
    """For each bar, the first lane with room for it and its label; the label; and where that starts."""
    taken_to: list[float] = []
    for bar in shown:
        label, shape = svg.shortened(bar.label, 36), bar.shape
        room = len(label) * svg.CHARACTER
        label_left = min(max(place(shape.known.first), 8), width - 4 - room)
        left = min(label_left, place(shape.extent.first) - bars.MARK * (shape.before is not Beyond.NOTHING))
        lane = next((lane for lane, right in enumerate(taken_to) if right <= left), len(taken_to))
        right = place(shape.extent.last) + bars.MARK * (shape.after is not Beyond.NOTHING)
        taken_to[lane : lane + 1] = [max(label_left + room, right) + 6]
        yield lane, label, label_left
