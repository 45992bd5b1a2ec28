"""Periods as questions give them: a date or a longer time, with its preposition."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from tfwin_kb.time import grammar
from tfwin_kb.time.dates import MONTH_NAMES, Date
from tfwin_kb.time.meanings import UNITS, Context, DateError
from tfwin_kb.time.spans import Span
from tfwin_kb.time.spellings import QUESTION
from tfwin_kb.time.words import DECADES

_LONGEST = 24  # words
_PREPOSITIONS = {
    "throughout": "throughout|all through|(?:for |during )?(?:all|the whole|the entire(?:ty)?)(?: of)?",
    "between": "(?:in )?between",
    "before": "before|prior to|earlier than|pre",
    "after": "after|later than|post|following",
    "since": "(?:ever )?since|(?:in|on) or after",
    "until": "until|till|til",
    "by": "by|up to(?: and including)?|up until|(?:in|on) or before",
    "from": "from",
    "as of": "as of|as at",
    "in": "(?:at (?:any|some) (?:time|point) )?(?:in|during)|on|at|for|over|within|of|",
}
_RANGE_NOUN = r"(?:the (?:years|period|span) (?:of |from |(?=between))?)?"
_ONWARDS = "(?:on|onwards?|(?:or|and) (?:later|after)|(?:to|until) (?:now|today|date|(?:the )?present)) "
# "Between March and June 2003": the year is said once.
_SHARED_YEAR = rf"^((?:between|from) (?:{'|'.join(MONTH_NAMES)}))(?= (?:and|to) [a-z]+ (\d{{4}}) )"


class Period(NamedTuple):
    """Both ends belong to it, and None leaves one open."""

    first: Date | None
    last: Date | None
    preposition: str  # in, "as of", from, "from to", until, since, by, before, after or throughout
    text: str

    @property
    def span(self) -> Span:
        return Span.between(self.first, self.last)


def read_period(words: Sequence[str], today: Date | None = None) -> tuple[Period, int] | None:
    """The time with which these lower-case words begin, and how many of them it takes."""
    pieces = [grammar.spaced(word) for word in words[:_LONGEST]]
    # Every time has a figure or a unit in it, and most questions are spared the rest.
    if not any(
        word[0].isdigit() or word in DECADES or word.removesuffix("s") in UNITS for word in words[:12]
    ):
        return None
    text, today = "".join(pieces), today or Date.today()
    ends = {len(text) - end: count for count, end in enumerate(accumulate(map(len, pieces)), 1)}
    text = re.sub(_SHARED_YEAR, r"\1 \2", text)
    for preposition, spellings in _PREPOSITIONS.items():
        opening = re.match(rf"(?:{spellings})\b ?{_RANGE_NOUN}(between )?", text)
        if opening and (found := _stretch(text[opening.end() :], today)):
            if not opening[0] and text.startswith("the last year "):  # "the last year that she governed"
                return None
            period, rest = _period("between" if opening[1] else preposition, *found, today)
            return (period, ends[len(rest)]) if len(rest) in ends else None
    return None


def is_date_word(word: str) -> bool:
    """Whether a period may hold this word, so that it is no slip of the keyboard."""
    return word in _vocabulary()


@cache
def _vocabulary() -> set[str]:
    return grammar.vocabulary(QUESTION) | set(re.findall("[a-z]+", " ".join(_PREPOSITIONS.values())))


def _period(preposition: str, first: Date, last: Date, rest: str, today: Date) -> tuple[Period, str]:
    link = re.match(
        "(?:and|to) " if preposition == "between" else "(?:up )?(?:to|until|till|through|thru) ", rest
    )
    if (
        link
        and preposition not in ("before", "after", "until", "by")
        and (second := _stretch(rest[link.end() :], today))
    ):
        last, rest = second[1], second[2].removeprefix("inclusive ")
        if first.compare(last) > 0:
            raise DateError(f"the range from {first} to {last} ends before it starts")
        if preposition in ("from", "since", "throughout"):
            kind = "throughout" if preposition == "throughout" else "from to"
            return Period(first, last, kind, f"from {first} to {last}"), rest
        preposition = "in"
    elif preposition == "between":
        raise DateError('"between" needs two dates')
    elif preposition in ("from", "since") and (onwards := re.match(_ONWARDS, rest)):
        preposition, rest = "since", rest[onwards.end() :]
    if preposition == "before":
        return Period(None, first.shifted(-1), preposition, f"before {first}"), rest
    if preposition == "after":
        return Period(last.shifted(1), None, preposition, f"after {last}"), rest
    if preposition == "since":
        return Period(first, None, preposition, f"since {first}"), rest
    if preposition == "by":
        return Period(None, last, preposition, f"up to {last}"), rest
    text = spoken(first) if first == last else f"between {first} and {last}"
    if preposition == "as of":
        text = f"as of {last}"
    elif preposition == "throughout":
        text = f"throughout {first}" if first == last else f"from {first} to {last}"
        first, last = first.first_day(), last.last_day()
    return Period(first, last, preposition, text), rest


def spoken(date: object) -> str:
    """A date with its preposition."""
    return f"{'on' if str(date).count('-') == 2 else 'in'} {date}"


def _stretch(text: str, today: Date) -> tuple[Date, Date, str] | None:
    """The first and last dates of the time with which a text begins, and the rest of the text."""
    found = grammar.read_start(text, QUESTION)
    if found is None:
        return _stretch(text.removeprefix("the "), today) if text.startswith("the ") else None
    rest = text[found.end + 1 :]
    if rest.startswith(("of ", "in office ", "as ")) and not any(map(str.isdigit, text[: found.end])):
        return None  # "the last year of his term"
    try:
        first, last, _ = found.read(Context(today))
    except DateError as error:
        written = re.sub(" ([-/.]) ", r"\1", text[: found.end])
        raise DateError(f"{written} {error}".replace("is not in the calendar", "is not a date")) from None
    return first, last, rest
