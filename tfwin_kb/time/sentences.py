"""Time tags: the dates that a sentence gives, read against the date of its document."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from tfwin_kb.time import grammar
from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date
from tfwin_kb.time.grammar import Found
from tfwin_kb.time.meanings import Context, DateError, Stretch
from tfwin_kb.time.spans import Span
from tfwin_kb.time.spellings import SENTENCE

_LONGEST_SLACK = 2**15 - 1  # days; the most that the table of observations holds

_QUANTITY_BEFORE = re.compile(
    "[$£€¥#]|about|around|nearly|almost|over|than|some|least|approximately|roughly|estimated|no|number|flight"
    "|resolution|room|route|page|local|rated|rating|scored|scoring|killed|killing|kills|costs?|paid"
)
_PLURAL = (
    "(?!(?:elections|polls|olympics|games|attacks|protests|riots|talks|was|has|its|dies|says|resigns|wins"
    "|becomes|takes) )[a-z]+[^isu ]s"
)
_QUANTITY_AFTER = re.compile(
    rf"[%+]|- \d{{1,3}} |(?:{_PLURAL}|percent|per|people|men|women|children|police|personnel|staff|feet|ft|km"
    "|kg|mph|gmt|utc|million|billion|dead|more|other|strong|square) "
)
_STILL_RUNNING = (" - present ", " - ) ")
_RANGE_LINKS = frozenset({"-", "/", "to", "until", "till", "through"})
_LINKS = _RANGE_LINKS | {"and"}
# The word that governs a date, past the small words between them: "with effect from", "until at least the".
_PREPOSITION = re.compile(
    r" (effective|with effect|as of|as from|starting|beginning|since|until|till|through|by|between)"
    r"(?: (?:on|in|at|from|as of|the|at least|about|around))* $"
)
_STARTING = frozenset({"effective", "with effect", "as from", "starting", "beginning"})
_ENDING = frozenset({"until", "till", "through"})
# After these, "until Monday" lies ahead even in the past tense.
_DEFERRING = re.compile(
    r" (?:postponed|delayed|deferred|adjourned|put off|extended|suspended|renewed|agreed|appointed|named"
    r"|given|gave|to (?:stay|remain|serve|continue|run|last)) (?:\S+ ){0,9}$"
)
# "The fall of the regime", "the end of the day" and "the last year of his term" name no time by themselves.
_OF_SOMETHING = re.compile(r" of (?!this year )")


class Tense(StrEnum):
    """Of the clause that a date stands in."""

    UNKNOWN = "unknown"
    PAST = "past"
    PERFECT = "perfect"  # "has led": behind, and still going on
    FUTURE = "future"


_DIRECTIONS = {Tense.UNKNOWN: 0, Tense.PAST: -1, Tense.PERFECT: -1, Tense.FUTURE: 1}


class TimeTag(NamedTuple):
    """A date, and where it stands in its text. The two tags of a range share the range's place."""

    start: int
    end: int
    date: Date
    edge: str = ""  # "start" after "since" or at the head of a range, "end" after "until" or at its tail
    slack: int = 0  # days by which a vague time may lie outside the date, either way
    lasting: bool = False  # the start of "for eight years"

    @property
    def span(self) -> Span:
        return Span(self.date.first - self.slack, self.date.last + self.slack)


class _Time(NamedTuple):
    """A spelling, with all that its words tell before the document's date and the tense are known."""

    found: Found
    preposition: str
    edge: str
    is_weekday: bool
    is_deferred: bool  # as in "postponed until Monday"
    is_third: bool  # "early", "mid" or "late"
    lender: Found | None  # the linked month after it, where it is a month without a year


def time_tags(
    words: str, published: Date | None, tense: Tense | Callable[[int], Tense] = Tense.UNKNOWN
) -> list[TimeTag]:
    """The dates in some lower-case tokens, which have a space between them and at each end.

    A relative date needs a document's date that is at least as precise. `tense` may be a function of a date's
    place in the words.
    """
    tags: list[TimeTag] = []
    for time in _times(words):
        found = time.found
        clause = tense(found.start) if callable(tense) else tense
        context = _context(time, published, clause)
        try:
            stretch = _read(time, context)
            if (
                stretch.kind == "lasting"
                and clause != Tense.PERFECT
                and " the " not in words[found.start : found.end]
            ):
                continue  # "ruled for eight years" does not say which
            if time.preposition == "by" and published and context.direction > 0:  # any time until then
                stretch = Stretch(min(published, stretch.first), stretch.last)
            elif found.slots.get("step") == "this" and stretch.first != stretch.last:
                stretch = _on_its_side(stretch, context)
            new = _tags(time, stretch)
        except DateError:
            continue
        if tags and len(new) == 1 and _is_range(words, tags[-1], new[0]):
            head = tags.pop()._replace(end=found.end, edge="start")
            new = [head, new[0]._replace(start=head.start, edge="end")]
        tags += new
    return tags


@lru_cache(maxsize=1 << 14)
def is_relative(words: str) -> bool:
    """Whether the document's date may matter to `time_tags`, as it does not where each year is in figures."""
    return any(
        time.preposition == "by" or not time.found.slots.get("year", "").isdigit() for time in _times(words)
    )


def names_a_time(words: str) -> bool:
    """Whether the words speak of a time, even one that gives no date, such as "years ago" or "that month"."""
    return any(time.found.spelling.name not in ("in so long", "for so long") for time in _times(words))


@lru_cache(maxsize=1 << 14)
def with_slack(span: Span) -> tuple[Date, int]:
    """A date, and the days by which it must be widened to hold the span. The date is as coarse as fits."""
    holder = span.finest_date()
    for precision in (YEAR, MONTH, DAY):
        date = Date.from_day(span.middle, precision)
        slack = max(date.first - span.first, span.last - date.last, 0)
        widened = Span.of(date).widened(slack)
        if widened.length <= 1.35 * span.length and (holder is None or Span.of(holder).contains(widened)):
            break
    return date, slack


@lru_cache(maxsize=1 << 14)  # the same words come with many documents' dates
def _times(words: str) -> list[_Time]:
    found = _spelled_times(words)
    return [_among_its_words(words, *pair) for pair in zip_longest(found, found[1:])]


def _among_its_words(words: str, time: Found, following: Found | None) -> _Time:
    slots, preposition = time.slots, _preposition(words, time.start)
    is_linked = following and _link(words, time.end, following.start) in _LINKS and "month" in following.slots
    return _Time(
        time,
        preposition,
        _edge(words, time, preposition),
        slots.keys() == {"weekday"},
        preposition in _ENDING and bool(_DEFERRING.search(words, 0, time.start)),
        slots.get("part", "").startswith(("early", "mid", "late")),
        following if is_linked and "month" in slots and not slots.keys() & {"year", "step"} else None,
    )


def _spelled_times(words: str) -> list[Found]:
    """The spellings that are times where they stand, and not numbers, verbs or names."""
    times: list[Found] = []
    for time in grammar.find_all(words, SENTENCE):
        spelling, slots = time.spelling, time.slots
        earlier = ["", "", *words[max(0, time.start - 24) : time.start].split()]
        follows_time = bool(times) and _link(words, times[-1].end, time.start) in _LINKS
        if spelling.only_after and not (
            earlier[-1] in spelling.only_after.split() or follows_time or "part" in slots
        ):
            continue
        if earlier[-1] in spelling.never_after.split() and "part" not in slots:
            continue
        if "year" not in slots and slots.keys() & {"unit", "season", "quarter"} and _is_borrowed(words, time):
            continue
        if words.startswith(("this may ", "this march "), time.start):
            continue
        if slots.keys() == {"year"} and _is_quantity(words, time, earlier, follows_time):
            continue
        times.append(time)
    return times


def _is_borrowed(words: str, time: Found) -> bool:
    figurative = time.slots.get("unit") == "day" and "count" not in time.slots and time.spelling.meaning
    return bool(figurative or _OF_SOMETHING.match(words, time.end))


def _is_quantity(words: str, time: Found, earlier: list[str], follows_time: bool) -> bool:
    """Whether four digits count something, or are part of a score, rather than name a year."""
    score = earlier[-1] == "-" and earlier[-2].isdigit() and not follows_time
    if score or _QUANTITY_BEFORE.fullmatch(earlier[-1]):
        return True
    dated = earlier[-1] in ("in", "since", "until", "during", "the") or follows_time
    return not dated and _QUANTITY_AFTER.match(words, time.end + 1) is not None


def _preposition(words: str, start: int) -> str:
    match = _PREPOSITION.search(words, max(0, start - 32), start)
    return match[1] if match else ""


def _link(words: str, end: int, start: int) -> str:
    return words[end:start].strip().removesuffix(" the") if start - end < 16 else ""


def _context(time: _Time, published: Date | None, tense: Tense) -> Context:
    """Which way a date without a year lies from the document's."""
    direction, preposition, is_weekday = _DIRECTIONS[tense], time.preposition, time.is_weekday
    if preposition == "since":
        direction = -1
    elif preposition in _ENDING and (direction >= 0 or time.is_deferred):
        direction = 1
    elif preposition == "as of" and direction <= 0 and not is_weekday:
        direction = 0
    elif preposition in _STARTING and direction <= 0:
        # "Resigned, effective May 1" mostly lies ahead, but may have come a few weeks before the news.
        return Context(
            published, int(is_weekday and not direction), days_ahead=300 if direction == 0 else 245
        )
    if is_weekday and published and published.day and (preposition == "since" or preposition in _ENDING):
        published = published.shifted(direction)  # on a Monday, "until Monday" is a week away
    return Context(published, direction)


def _read(time: _Time, context: Context) -> Stretch:
    """In "from March to June 2005", the first date takes its year from the second."""
    if time.lender and ("year" in time.lender.slots or context.direction < 0):
        context = Context(time.lender.read(context).last, -1)
    return time.found.read(context)


def _on_its_side(stretch: Stretch, context: Context) -> Stretch:
    """What happened "this week" did not happen in the days of it that are still to come."""
    sides = {-1: Span.between(None, context.now), 0: Span(), 1: Span.between(context.now, None)}
    days = stretch.span & sides[context.direction]
    return stretch if days.is_empty else Stretch.of_days(*days)


def _edge(words: str, time: Found, preposition: str) -> str:
    if preposition == "since" or preposition in _STARTING or words.startswith(_STILL_RUNNING, time.end):
        return "start"
    return "end" if preposition in _ENDING else ""


def _tags(time: _Time, stretch: Stretch) -> list[TimeTag]:
    start, end, (first, last, kind) = time.found.start, time.found.end, stretch
    if kind == "range":
        return [TimeTag(start, end, first, "start"), TimeTag(start, end, last, "end")]
    # Nobody can say where "early 1986" ends, but it is surely 1986.
    whole = stretch.span.finest_date() if time.is_third else first if first == last else None
    date, slack = (whole, 0) if whole else with_slack(stretch.span)
    if slack > _LONGEST_SLACK or date.year < 1:
        raise DateError("is too vague")
    lasting = kind == "lasting"
    return [TimeTag(start, end, date, "start" if lasting else time.edge, slack, lasting)]


def _is_range(words: str, head: TimeTag, tail: TimeTag) -> bool:
    link = _link(words, head.end, tail.start)
    is_linked = link in _RANGE_LINKS or (link == "and" and _preposition(words, head.start) == "between")
    return is_linked and head.edge != "end" and not head.lasting and head.date.compare(tail.date) <= 0
