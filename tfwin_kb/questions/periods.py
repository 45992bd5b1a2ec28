"""Times as questions spell them: dates, decades, centuries and ranges."""

import datetime
import re

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.lexicon import ORDINALS
from tfwin_kb.questions.meaning import Period
from tfwin_kb.time.dates import DAY, MONTH, MONTH_NAMES, YEAR, Date

_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()  # noqa: SIM905
_FEASTS = {
    "new year s day": (1, 1),
    "new years day": (1, 1),
    "new year s eve": (12, 31),
    "christmas": (12, 25),
}

_YEAR = r"(?P<year>[12]\d{3})"
_MONTH = rf"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in MONTH_NAMES)}|sept)"
_COUNTED = rf"\d\d?(?:st|nd|rd|th)?|{'|'.join(ORDINALS)}"
_DAY = f"(?P<day>{_COUNTED})"
_DATES = [
    rf"{_YEAR}[-/](?P<season>\d\d) season",
    rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
    rf"(?P<either>\d\d?[-/.]\d\d?)[-/.]{_YEAR}",
    rf"(?P<month>\d\d?)/{_YEAR}",
    rf"{_DAY} (?:of )?{_MONTH} (?:of |in )?{_YEAR}",
    rf"{_MONTH} (?:the )?{_DAY} (?:of |in )?{_YEAR}",
    rf"(?:month of )?{_MONTH} (?:of )?{_YEAR}",
    rf"(?P<feast>{'|'.join(_FEASTS)})(?: day)? (?:of |in )?{_YEAR}",
    rf"(?:decade of the )?(?P<decade>(?:[12]\d\d|[3-9])0 ?s|{'|'.join(_DECADES)})",
    rf"(?P<century>{_COUNTED}) century",
    rf"(?:(?:calendar )?year (?:of )?)?{_YEAR}(?: season)?",
]
_PARTS = "early|mid|late|(?:middle|start|beginning|end|close|first half|second half) of"
_PART = f"(?:the )?(?:({_PARTS}) )?(?:the )?"
_PREPOSITIONS = {
    "throughout": "throughout|all through|(?:for |during )?(?:all|the whole|the entire(?:ty)?)(?: of)?",
    "between": "(?:in )?between",
    "before": "before|prior to|earlier than|pre",
    "after": "after|later than|post|following",
    "since": "(?:ever )?since|(?:in|on) or after",
    "until": "until|till|til",
    "by": "by|up to(?: and including)?|up until|(?:in|on) or before",
    "from": "from",
    "in": "(?:at (?:any|some) (?:time|point) )?(?:in|during)|on|at|as of|as at|for|over|within|of|",
}
_RANGE_NOUN = r"(?:the (?:years|period|span) (?:of |from |(?=between))?)?"
_ONWARDS = "(?:on|onwards?|(?:or|and) (?:later|after)|(?:to|until) (?:now|today|date|(?:the )?present)) "


def read_period(words: list[str]) -> tuple[Period, int] | None:
    """The time with which these words begin, and how many of them it takes."""
    if not any(word[0].isdigit() or word in _DECADES or word == "century" for word in words[:12]):
        return None
    text = " ".join(words) + " "
    # "Between March and June 2003": the year is said once.
    text = re.sub(
        rf"^((?:between|from) (?:{'|'.join(MONTH_NAMES)}))(?= (?:and|to) [a-z]+ (\d{{4}}) )", r"\1 \2", text
    )
    for preposition, spellings in _PREPOSITIONS.items():
        opening = re.match(rf"(?:{spellings})\b ?{_RANGE_NOUN}(between )?", text)
        if opening and (found := _stretch(text[opening.end() :])):
            period, rest = _period("between" if opening[1] else preposition, *found)
            return period, len(words) - rest.count(" ")
    return None


def _period(preposition: str, first: Date, last: Date, rest: str) -> tuple[Period, str]:
    link = re.match(
        "(?:and|to) " if preposition == "between" else "(?:up )?(?:to|until|till|through|thru) ", rest
    )
    if (
        link
        and preposition not in ("before", "after", "until", "by")
        and (second := _stretch(rest[link.end() :]))
    ):
        last, rest = second[1], second[2].removeprefix("inclusive ")
        if first.compare(last) > 0:
            raise QuestionError(f"the range from {first} to {last} ends before it starts")
        if preposition in ("from", "since", "throughout"):
            kind = "throughout" if preposition == "throughout" else "from to"
            return Period(first, last, kind, f"from {first} to {last}"), rest
        preposition = "in"
    elif preposition == "between":
        raise QuestionError('"between" needs two dates')
    elif preposition in ("from", "since") and (onwards := re.match(_ONWARDS, rest)):
        preposition, rest = "since", rest[onwards.end() :]
    if preposition == "before":
        return Period(None, _moved(first, -1), preposition, f"before {first}"), rest
    if preposition == "after":
        return Period(_moved(last, 1), None, preposition, f"after {last}"), rest
    if preposition == "since":
        return Period(first, None, preposition, f"since {first}"), rest
    if preposition == "by":
        return Period(None, last, preposition, f"up to {last}"), rest
    text = spoken(first) if first == last else f"between {first} and {last}"
    if preposition == "throughout":
        text = f"throughout {first}" if first == last else f"from {first} to {last}"
        first, last = first.first_day(), last.last_day()
    return Period(first, last, preposition, text), rest


def spoken(date: object) -> str:
    """A date with its preposition."""
    return f"{'on' if str(date).count('-') == 2 else 'in'} {date}"


def _stretch(text: str) -> tuple[Date, Date, str] | None:
    """The first and last dates of the time with which a text begins, and the rest of the text."""
    part = re.match(_PART, text)
    assert part
    text = text[part.end() :]
    for form in _DATES:
        if found := re.match(f"{form} ", text):
            first, last = _bounds(found.groupdict(), found[0].strip())
            if part[1]:
                first, last = _part_of(first, last, part[1])
            return first, last, text[found.end() :]
    return None


def _bounds(parts: dict[str, str], text: str) -> tuple[Date, Date]:
    if decade := parts.get("decade"):
        year = 1920 + 10 * _DECADES.index(decade) if decade in _DECADES else int(decade.rstrip(" s"))
        year += 1900 * (year < 100)
        return Date(year), Date(year + 9)
    if century := parts.get("century"):
        year = 100 * max(_number(century), 1)
        return Date(year - 99), Date(year)
    if parts.get("season"):
        return Date(int(parts["year"])), Date(int(parts["year"]) + 1)
    month, day = parts.get("month"), parts.get("day")
    numbers = [_number(each) for each in (month, day) if each]
    if feast := parts.get("feast"):
        numbers = list(_FEASTS[feast])
    elif either := parts.get("either"):
        numbers = sorted(map(int, re.split("[-/.]", either)))
        if numbers[0] != numbers[1] <= 12:
            raise QuestionError(f"{text} may give the day or the month first; write it as YYYY-MM-DD")
    elif month and not day and numbers[0] > max(12, int(parts["year"][2:])):  # 1990-95
        return Date(int(parts["year"])), Date(int(parts["year"][:2] + month))
    date = Date(int(parts["year"]), *numbers)
    if not (date.is_in_calendar and all(numbers)):
        raise QuestionError(f"{text} is not a date")
    return date, date


def _number(word: str) -> int:
    """A number in digits, an ordinal or a month."""
    if word[0].isdigit():
        return int(word.rstrip("stndrh"))
    if word in ORDINALS:
        return 1 + ORDINALS.index(word)
    return 1 + [name[:3] for name in MONTH_NAMES].index(word[:3])


def _part_of(first: Date, last: Date, part: str) -> tuple[Date, Date]:
    if part in ("start of", "beginning of"):
        date = first.first_day() if first == last else first
        return date, date
    if part in ("end of", "close of"):
        date = last.last_day() if first == last else last
        return date, date
    if "half" in part:
        if first.precision > YEAR or first != last:
            raise QuestionError(f'"{part}" is understood only of a year')
        month = 1 if part.startswith("first") else 7
        return first._replace(month=month), last._replace(month=month + 5)
    third = {"early": 0, "late": 2}.get(part, 1)
    if first != last:
        years = last.year - first.year + 1
        cuts = [first.year + years * tenths // 10 for tenths in (0, 4, 7, 10)]
        return Date(cuts[third]), Date(cuts[third + 1] - 1)
    if first.precision == DAY:
        return first, last
    if first.precision == MONTH:
        return first._replace(day=10 * third + 1), last._replace(day=(10, 20, last.last_day().day)[third])
    return first._replace(month=4 * third + 1), last._replace(month=4 * third + 4)


def _moved(date: Date, step: int) -> Date:
    """The next year, month or day, forwards or backwards."""
    day = datetime.date(*(date.last_day() if step > 0 else date.first_day()))
    moved = datetime.date.fromordinal(max(day.toordinal() + step, 1))
    return Date(moved.year, moved.month, moved.day).at(date.precision)
