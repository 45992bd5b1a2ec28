"""Time tags: the dates that a sentence gives, read against the date of its document."""

import datetime
import re
from typing import NamedTuple

from tfwin_kb.time.dates import DAY, MONTH, MONTH_NAMES, WEEKDAY_NAMES, YEAR, Date

_MONTHS = tuple(name[:3] for name in MONTH_NAMES)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"a": 1} | {word: number for number, word in enumerate(_NUMBERS, 1)}
_SHIFTS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"(?<= )(?:(?P<iso>{_YEAR} - \d\d - \d\d)"
    rf"|(?:(?:{'|'.join(WEEKDAY_NAMES)}) (?:, )?)?(?P<calendar>{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})"
    rf"(?: (?:, )?(?P<of_year>{_YEAR}|(?:last|this|next) year))?"
    rf"|(?P<month>{_MONTH}) (?:, |of )?(?P<month_of>{_YEAR}|(?:last|this|next) year)"
    rf"|(?P<year>{_YEAR})(?: [-/] (?P<short>\d\d))?"
    rf"|(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) (?P<units>year|month|week|day)s? ago"
    rf"|(?P<shift>last|this|next) (?P<unit>year|month|week)"
    rf"|(?P<near>yesterday|today|tonight|tomorrow)"
    rf"|(?:(?P<side>last|next) )?(?P<name>{'|'.join(WEEKDAY_NAMES)}|{_MONTH})"
    r")(?= )",
    re.ASCII,
)
_DATING = frozenset(
    {"in", "since", "until", "till", "from", "to", "by", "during", "early", "late", "mid", "through"}
)
_QUANTITY_BEFORE = re.compile(
    "[$£€¥#]|about|around|nearly|almost|over|than|some|least|approximately|roughly|estimated|no|number|flight"
    "|resolution|room|route|page|rated|rating|scored|scoring|killed|killing|kills|costs?|paid"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_PLURAL = (
    "(?!(?:elections|polls|olympics|games|attacks|protests|riots|talks|was|has|its|dies|says|resigns|wins"
    "|becomes|takes) )[a-z]+[^isu ]s"
)
_QUANTITY_AFTER = re.compile(
    rf"[%+]|- \d{{1,3}} |(?:{_PLURAL}|percent|per|people|men|women|children|police|personnel|staff|feet|ft|km"
    "|kg|mph|gmt|utc|million|billion|dead|more|other|strong|square) "
)
# "From March to June 2005": the first date takes its year from the second.
_SHARED_YEAR = re.compile(
    rf" (?:-|to|and|until) (?:{_DAY} )?(?P<month>{_MONTH})(?: {_DAY})?(?: ,)? (?P<year>{_YEAR}) "
)
_STILL_RUNNING = (" - present ", " - ) ")
_FUTURE = re.compile(r" (?:will|shall|is to|are to|due|scheduled|expected|set to|plans?|to be) ")
_OPENERS = {"since": "start", "until": "end", "till": "end"}
_RANGE_LINKS = {"-", "/", "to", "until", "till", "through"}


class TimeTag(NamedTuple):
    """A date, and where it stands in its text. The two tags of a range share the range's span."""

    start: int
    end: int
    date: Date
    edge: str = ""  # "start" after "since" or at the head of a range, "end" after "until" or at its tail


def time_tags(words: str, published: Date | None) -> list[TimeTag]:
    """The dates in some lower-case tokens, which have a space between them and at each end.

    A relative date needs a document's date that is at least as precise.
    """
    tags: list[TimeTag] = []
    for match in _DATE.finditer(words):
        start, end = match.span()
        earlier = ["", "", *words[max(0, start - 24) : start].split()]
        link = words[tags[-1].end : start].strip() if tags and start - tags[-1].end < 12 else None
        opener = words[max(0, tags[-1].start - 9) : tags[-1].start] if tags else ""
        closes_range = link in _RANGE_LINKS or (link == "and" and opener == " between ")
        try:
            date = _read(match, earlier, closes_range, published)
            tail = _short_year(date, int(match["short"])) if date and match["short"] else None
        except (ValueError, OverflowError):  # 30 February, or a count that leaves the calendar
            continue
        if date is None:
            continue
        if tail:
            tags += [TimeTag(start, end, date, "start"), TimeTag(start, end, tail, "end")]
        elif closes_range and tags[-1].edge != "end" and tags[-1].date.compare(date) <= 0:
            head = tags.pop()
            tags += [TimeTag(head.start, end, head.date, "start"), TimeTag(head.start, end, date, "end")]
        else:
            opening = earlier[-2] if earlier[-1] in ("early", "late", "mid") else earlier[-1]
            edge = "start" if words.startswith(_STILL_RUNNING, end) else _OPENERS.get(opening, "")
            tags.append(TimeTag(start, end, date, edge))
    return tags


def _read(
    match: re.Match[str], earlier: list[str], closes_range: bool, published: Date | None
) -> Date | None:
    if match["iso"]:
        return _checked(*map(int, match["iso"].split(" - ")))
    if match["year"]:
        return None if _is_quantity(match, earlier, closes_range) else Date(int(match["year"]))
    shared = _SHARED_YEAR.match(match.string, match.end()) if match["name"] or match["calendar"] else None
    named_month = match["name"] if shared and match["name"] not in WEEKDAY_NAMES else None
    parts = (match["calendar"] or match["month"] or named_month or "").split()
    if not parts:
        return published and _relative(match, earlier, published)
    month = next(_month(part) for part in parts if part[:3] in _MONTHS)
    days = [int(part.rstrip("stndrh")) for part in parts if part[0].isdigit()]
    if days == [0]:
        return None
    day, year = sum(days), match["of_year"] or match["month_of"]
    if year and year.isdigit():
        return _checked(int(year), month, day)
    if year:
        return published and _checked(published.year + _SHIFTS[year.split()[0]], month, day)
    if shared:
        return _checked(int(shared["year"]) - (month > _month(shared["month"])), month, day)
    return _nearest(published, month, day, _direction(match, earlier))


def _is_quantity(match: re.Match[str], earlier: list[str], closes_range: bool) -> bool:
    """Whether four digits count something, or are part of a score, rather than name a year."""
    score = earlier[-1] == "-" and earlier[-2].isdigit() and not closes_range
    if score or _QUANTITY_BEFORE.fullmatch(earlier[-1]):
        return True
    dated = earlier[-1] in ("in", "since", "until", "during", "the") or closes_range
    return not dated and _QUANTITY_AFTER.match(match.string, match.end() + 1) is not None


def _relative(match: re.Match[str], earlier: list[str], published: Date) -> Date | None:
    if match["count"]:
        count = int(_COUNTS.get(match["count"], match["count"]))
        vague = _QUANTITY_BEFORE.fullmatch(earlier[-1])  # "more than two years ago"
        return None if vague else _shifted(published, match["units"], -count)
    if match["shift"]:
        # "His last year in office" is no date.
        owned = earlier[-1] in ("the", "his", "her", "its", "their", "'s")
        return None if owned else _shifted(published, match["unit"], _SHIFTS[match["shift"]])
    if match["near"]:
        return _shifted(published, "day", _SHIFTS[match["near"]])
    name, direction = match["name"], _direction(match, earlier)
    if name in WEEKDAY_NAMES:
        if not published.day:
            return None
        ahead = WEEKDAY_NAMES.index(name) - datetime.date(*published).weekday()
        days = ahead % 7 if direction > 0 else -(-ahead % 7)
        return _shifted(published, "day", days or 7 * _SHIFTS.get(match["side"], 0))
    if not match["side"] and earlier[-1] not in _DATING:  # "may", "march"
        return None
    date = _nearest(published, _month(name), 0, direction or -1)
    same = date is not None and date.month == published.month and match["side"]
    return _checked(date.year + direction, date.month, 0) if date and same else date


def _direction(match: re.Match[str], earlier: list[str]) -> int:
    """1 if the wording puts a date ahead, -1 if behind, and 0 if it does not say."""
    if match["side"]:
        return _SHIFTS[match["side"]]
    if earlier[-1] == "since":
        return -1
    return int(_FUTURE.search(match.string, max(0, match.start() - 60), match.start()) is not None)


def _nearest(published: Date | None, month: int, day: int, direction: int) -> Date | None:
    """The day or month that a text of that date would mean. News looks further back than ahead."""
    if published is None or not published.month:
        return None
    ahead = (month - published.month) % 12
    if direction < 0 and not ahead and day > published.day > 0:
        return _checked(published.year - 1, month, day)
    months = ahead if ahead <= (0, 2, 11)[direction + 1] else ahead - 12
    return _checked(published.year + (published.month - 1 + months) // 12, month, day)


def _shifted(published: Date, unit: str, count: int) -> Date | None:
    if published.precision < {"year": YEAR, "month": MONTH}.get(unit, DAY):
        return None
    if unit == "year":
        return _checked(published.year + count, 0, 0)
    if unit == "month":
        year, month = divmod(published.year * 12 + published.month - 1 + count, 12)
        return _checked(year, month + 1, 0)
    day = datetime.date(*published) + datetime.timedelta(count * (7 if unit == "week" else 1))
    if unit == "day":
        return Date(day.year, day.month, day.day)
    # A week is known only as finely as all its days agree.
    first, last = (day + datetime.timedelta(days - day.weekday()) for days in (0, 6))
    return Date(day.year, day.month * (first.month == last.month)) if first.year == last.year else None


def _short_year(head: Date, digits: int) -> Date:
    """The end of "1998-03". Raises ValueError where that is no span of years, but a score or a month."""
    year = head.year + (digits - head.year) % 100
    if not 0 < year - head.year <= 50:
        raise ValueError
    return Date(year)


def _month(name: str) -> int:
    return _MONTHS.index(name[:3]) + 1


def _checked(year: int, month: int, day: int) -> Date:
    """Raises ValueError for a date that is not in the calendar."""
    datetime.date(year, month or 1, day or 1)
    return Date(year, month, day)
