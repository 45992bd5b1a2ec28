"""What the spellings of dates mean. Each function turns the filled slots of a spelling into a stretch."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Self

from tfwin_kb.time import calendar, words
from tfwin_kb.time.dates import DAY, MONTH, YEAR, Date
from tfwin_kb.time.spans import Span
from tfwin_kb.time.words import number

Slots = Mapping[str, str]

# Each unit of time as a precision, so many of it, and its usual length in days.
UNITS = {
    "day": (DAY, 1, 1.0),
    "week": (DAY, 7, 7.0),
    "month": (MONTH, 1, calendar.DAYS_IN_YEAR / 12),
    "year": (YEAR, 1, calendar.DAYS_IN_YEAR),
    "decade": (YEAR, 10, calendar.DAYS_IN_YEAR * 10),
    "century": (YEAR, 100, calendar.DAYS_IN_YEAR * 100),
}
_DAYS_AHEAD = 75  # where nothing says which way to look: news looks further back than ahead
_CLOCK_DAYS = 2  # time zones and late filing may put a document's date this far from its events
_SEASON_SLACK = 25


class DateError(ValueError):
    """Words are shaped like a date but give none. The message says why."""


class Context(NamedTuple):
    """What is known besides the words."""

    now: Date | None = None  # the document's date, or today
    direction: int = 0  # -1 if the time is known to lie behind, 1 if ahead
    order: str | None = None  # of day and month in 03/04/2005: "dmy" or "mdy"
    days_ahead: int = _DAYS_AHEAD  # how far a date without a year may lie ahead, if the direction is 0

    def today(self, precision: int = YEAR) -> Date:
        if self.now is None or self.now.precision < precision:
            raise DateError("depends on the day on which it was written")
        return self.now


class Stretch(NamedTuple):
    """A time that lies somewhere from `first` to `last`. They are equal for a plain date."""

    first: Date
    last: Date
    kind: str = ""  # "range" if it runs from the one to the other; "lasting" if it began then and goes on

    @classmethod
    @lru_cache(maxsize=1 << 14)
    def of(cls, date: Date) -> Self:
        if not (date.year and date.is_in_calendar):
            raise DateError("is not in the calendar")
        return cls(date, date)

    @classmethod
    def of_days(cls, first: float, last: float) -> Self:
        return cls(Date.from_day(round(first)), Date.from_day(round(last)))

    @property
    def span(self) -> Span:
        return Span(self.first.first, self.last.last)

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}/{self.last}"


def written_date(slots: Slots, context: Context) -> Stretch:
    """A year, with or without its month and day."""
    return Stretch.of(Date(_year(slots["year"], context), *_month_and_day(slots)))


def padded_date(slots: Slots, context: Context) -> Stretch:
    """Databases write 00 for a month or a day that they lack."""
    digits = slots.get("compact", "")
    parts = (digits[:4], digits[4:6], digits[6:]) if digits else (slots["year"], slots["mm"], slots.get("dd"))
    return Stretch.of(Date(_year(parts[0], context), int(parts[1]), int(parts[2] or 0)))


def either_order(slots: Slots, context: Context) -> Stretch:
    one, other, year = int(slots["dd"]), int(slots["mm"]), _year(slots["year"], context)
    dates = {"dmy": Date(year, other, one), "mdy": Date(year, one, other)}
    real = {date for order, date in dates.items() if context.order in (None, order) and date.is_in_calendar}
    if len(real) > 1 and one and other:
        raise DateError("may give the day or the month first; write it as YYYY-MM-DD")
    return Stretch.of(real.pop() if real and one and other else Date(0))


def month_unless_season(slots: Slots, context: Context) -> Stretch:
    year, digits = slots["year"], slots["mm"]
    if len(digits) == 2 and int(digits) == (_year(year, context) + 1) % 100 <= 12:
        raise DateError(f"may be a season or a month; write the year, or {year}-{digits} for the month")
    return padded_date(slots, context)


def two_years(slots: Slots, context: Context) -> Stretch:
    """The second has only its last two digits. More than 50 years on, it is a score or a month."""
    first = _year(slots["year"], context)
    years = (int(slots["yy"]) - first) % 100
    if not 0 < years <= 50:
        raise DateError("is not a date")
    return Stretch(Date(first), Date(first + years), "range")


def month_or_two_years(slots: Slots, context: Context) -> Stretch:
    if int(slots["mm"]) > max(12, _year(slots["year"], context) % 100):
        return Stretch(Date(int(slots["year"])), Date(int(slots["year"][:2] + slots["mm"])), "range")
    return written_date(slots, context)


def decade(slots: Slots, _: Context) -> Stretch:
    year = words.DECADES.get(slots["decade"]) or int(slots["decade"].strip(" s'"))
    year += 1900 * (year < 100)
    return Stretch(Date(year), Date(year + 9))


def century(slots: Slots, _: Context) -> Stretch:
    year = 100 * max(number(slots["ordinal"]), 1)
    return Stretch(Date(year - 99), Date(year))


def quarter(slots: Slots, context: Context) -> Stretch:
    count = int(slots["q"][-1]) if "q" in slots else number(slots["quarter"])
    return _months(3 * count - 2, 3, slots, context)


def season(slots: Slots, context: Context) -> Stretch:
    """Seasons have no sharp ends. "The winter of 2005" may begin or end in that year."""
    days = _months(words.SEASONS[slots["season"]], 3, slots, context).span.widened(_SEASON_SLACK)
    return Stretch.of_days(days.first - 365 * (slots["season"] == "winter" and "year" in slots), days.last)


def without_year(slots: Slots, context: Context) -> Stretch:
    """A month, or a day of one, in the year that a text of that date would mean."""
    month, day = _month_and_day(slots)
    if not day:
        return _months(month, 1, slots, context)
    now, direction = context.today(MONTH), words.STEPS.get(slots.get("step", ""), context.direction)
    dates = [Date(now.year + years, month, day) for years in (-1, 0, 1)]
    if direction > 0:
        date = next(each for each in dates if each.first >= now.first - _CLOCK_DAYS)
    else:
        ahead = _CLOCK_DAYS if direction else context.days_ahead
        date = next(each for each in reversed(dates) if each.first <= now.last + ahead or each == dates[0])
    if date.compare(now) * direction < 0:
        raise DateError("may be of this year, against the tense, or a whole year away")
    return Stretch.of(date)


def weekday(slots: Slots, context: Context) -> Stretch:
    today, step = context.today(DAY).first, words.STEPS.get(slots.get("step", ""), 0)
    ahead = words.WEEKDAYS[slots["weekday"]] - calendar.weekday(today)
    days = ahead % 7 if (step or context.direction) > 0 else -(-ahead % 7)
    return Stretch.of(Date.from_day(today + (days or 7 * step)))


def weekday_of_week(slots: Slots, context: Context) -> Stretch:
    monday = calendar_unit({**slots, "unit": "week"}, context).first
    return Stretch.of(monday.shifted(words.WEEKDAYS[slots["weekday"]]))


def weekend(slots: Slots, context: Context) -> Stretch:
    if slots.get("step") == "this" and not context.direction:
        context = context._replace(direction=1)
    sunday = weekday({**slots, "weekday": "sunday"}, context).first
    return Stretch(sunday.shifted(-1), sunday)


def near_day(slots: Slots, context: Context) -> Stretch:
    return Stretch.of(context.today(DAY).shifted(words.NEAR_DAYS[slots["near"]]))


def calendar_unit(slots: Slots, context: Context) -> Stretch:
    """Last, this or next year, and the like. Without a step it is the one before last."""
    unit, steps = slots["unit"], words.STEPS.get(slots.get("step", ""), -2)
    precision = UNITS[unit][0]
    return _unit_from(context.today(precision).at(precision), unit, steps)


@lru_cache(maxsize=1 << 14)
def _unit_from(now: Date, unit: str, steps: int) -> Stretch:
    size = UNITS[unit][1]
    elapsed = calendar.weekday(now.first) if unit == "week" else (now.year - (unit == "century")) % size
    first = now.shifted(steps * size - elapsed)
    return Stretch(first, first.shifted(size - 1))


def earlier_or_later(slots: Slots, context: Context) -> Stretch:
    whole, now = calendar_unit({**slots, "step": "this"}, context).span, context.today()
    first, last = (whole.first, now.last) if slots["side"] == "earlier" else (now.first, whole.last)
    return Stretch.of_days(first, last)


def turn_of_unit(slots: Slots, context: Context) -> Stretch:
    """The start or the end of "the year": the next one or the last, as the tense has it."""
    now, part = context.today(MONTH), f"{slots.get('edge', 'end')} of"
    turns = [
        part_of(calendar_unit({**slots, "step": step}, context), part) for step in ("last", "this", "next")
    ]
    if context.direction > 0 and turns[1].last.compare(now) < 0:
        return turns[2]
    return turns[0] if context.direction < 0 and turns[1].first.compare(now) > 0 else turns[1]


def ago(slots: Slots, context: Context) -> Stretch:
    """Even a plain "two years ago" is rounded, and may mean the calendar year before last."""
    least, most = _days_counted(slots)
    precision = UNITS[slots["unit"]][0]
    now = context.today(precision)
    days = Span(round(now.first - most), round(now.last - least))
    if precision < DAY and slots["count"] not in words.LOOSE_COUNTS and not slots.keys() & {"hedge", "half"}:
        days |= whole_units_ago(slots, context).span
    return Stretch.of_days(*days)


def whole_units_ago(slots: Slots, context: Context) -> Stretch:
    precision, size, _ = UNITS[slots["unit"]]
    return Stretch.of(context.today(precision).at(precision).shifted(-size * _count(slots)))


def from_now(slots: Slots, context: Context) -> Stretch:
    """Only ahead: "rose most in two years" and "did it in two years" are no dates."""
    if context.direction <= 0:
        raise DateError("is a length of time")
    least, most = _days_counted(slots)
    now = context.today(UNITS[slots["unit"]][0])
    return Stretch.of_days(now.first + least, now.last + most)


def lasting(slots: Slots, context: Context) -> Stretch:
    """When something began that has gone on for so long."""
    return ago({"count": "1", **slots}, context)._replace(kind="lasting")


def up_to_now(slots: Slots, context: Context) -> Stretch:
    precision, size, _ = UNITS[slots["unit"]]
    now = context.today(precision)
    return Stretch(Stretch.of(now.shifted(-size * _count(slots), precision)).first, now)


@lru_cache(maxsize=1 << 12)
def part_of(whole: Stretch, part: str, exact: bool = False) -> Stretch:
    """Its early, middle or late part, a half, or an end. An `exact` end is a single date."""
    first, last, _ = whole
    if first == last and first.precision < DAY:  # a year has months, and a month has days
        first, last = first.first_day().at(first.precision + 1), last.last_day().at(last.precision + 1)
    months = (last.year - first.year) * 12 + last.month - first.month
    count = 1 + {YEAR: last.year - first.year, MONTH: months, DAY: last.last - first.first}[first.precision]
    if part in ("start of", "beginning of", "end of", "close of"):
        at_start = part in ("start of", "beginning of")
        if exact:
            days = (first.first_day(), last.last_day()) if whole.first == whole.last else (first, last)
            return Stretch.of(days[0] if at_start else days[1])
        size = max(count // 7, 1 + (first.precision == YEAR))
        begin, end = (0, size) if at_start else (count - size, count)
    elif "half" in part:
        begin, end = (0, count // 2) if part.startswith("first") else (count // 2, count)
    else:
        cuts = (0, count // 3, count * 2 // 3, count)
        if first.precision == YEAR:  # the early 1990s run to 1993
            cuts = (0, count * 4 // 10, count * 7 // 10, count)
        elif count >= 28 and not months:
            cuts = (0, 10, 20, count)
        third = {"early": 0, "late": 2}.get(part.removesuffix(" in"), 1)
        begin, end = cuts[third : third + 2]
    return Stretch(first.shifted(begin), first.shifted(end - 1)) if 0 <= begin < end <= count else whole


def _year(text: str, context: Context) -> int:
    if text.endswith(("year", "last")):
        return context.today().year + words.STEPS.get(text.removesuffix(" year"), -2)
    year = int("".join(filter(str.isdigit, text)))
    return 1 - year if "b" in text else -year if text.startswith("-") else year


def _month_and_day(slots: Slots) -> tuple[int, int]:
    if "feast" in slots:
        return words.FEASTS[slots["feast"]]
    month, day = slots.get("month") or slots.get("mm"), slots.get("day") or slots.get("dd")
    numbers = number(month) if month else 0, number(day) if day else 0
    if (month and not numbers[0]) or (day and not numbers[1]):  # 0 would pass for "not known"
        raise DateError("is not in the calendar")
    return numbers


def _months(month: int, count: int, slots: Slots, context: Context) -> Stretch:
    """So many months from this one, in the year that is given or else in the one that the context means."""
    if "year" in slots:
        first = Stretch.of(Date(_year(slots["year"], context), month)).first
        return Stretch(first, first.shifted(count - 1))
    now, step = context.today(MONTH).at(MONTH), words.STEPS.get(slots.get("step", ""))
    since = (now.month - month) % 12  # months since it last began
    is_running = since < count
    if step is None:
        looks_ahead = context.direction > 0 or (
            not context.direction and 30 * (12 - since) <= context.days_ahead
        )
        years = int(looks_ahead and not is_running)
    elif step:
        years = 1 if step > 0 else -is_running
    else:  # "this summer" is this year's, unless the tense rules that out
        years = int(
            not is_running and (context.direction > 0 or (not context.direction and month > now.month))
        )
    first = now.shifted(12 * years - since)
    return Stretch(first, first.shifted(count - 1))


def _count(slots: Slots) -> int:
    if slots.get("count") in words.LOOSE_COUNTS:
        raise DateError("does not say how many")
    return number(slots.get("count", "1"))


def _days_counted(slots: Slots) -> tuple[float, float]:
    """The fewest and the most days that a count of units may stand for."""
    unit = slots["unit"]
    if slots["count"] in words.LOOSE_COUNTS:
        least, most = words.LOOSE_COUNTS[slots["count"]]
    else:
        count = _count(slots) + 0.5 * ("half" in slots)
        rounding = {"day": 0.0, "decade": 0.15, "century": 0.1}.get(unit, 0.35)
        vagueness = max(1.5 * rounding, 0.12 * count)
        if "hedge" in slots:
            less, more = (vagueness * each + 0.1 * rounding for each in words.HEDGES[slots["hedge"]])
        else:
            less = more = max(rounding, 0.04 * count)
        least, most = max(count - less, 0), count + more
    return least * UNITS[unit][2], most * UNITS[unit][2]
