"""Every way of writing a date that cells, sentences and questions may use. To add one, add it here.

A spelling is a row of lower-case words and marks, with a space between them:

    of|in      either word                the?     may be left out
    <month>    a slot, from SLOTS         end_of   two words as one choice

The first spelling that fits wins, so a longer one stands before any that it begins with. Its examples run as
tests, in each of its places, as if written on Thursday, 1 March 2001.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from tfwin_kb.time import meanings, words
from tfwin_kb.time.dates import MONTH_NAMES

CELL, SENTENCE, QUESTION = "cell", "sentence", "question"
_PROSE, _ANYWHERE = (SENTENCE, QUESTION), (CELL, SENTENCE, QUESTION)


class Spelling(NamedTuple):
    name: str
    form: str
    meaning: Callable[[meanings.Slots, meanings.Context], meanings.Stretch] | None  # None: it gives no date
    places: tuple[str, ...]
    examples: Mapping[str, str]  # the date that each gives, or its first and last with a slash between them
    only_after: str = ""  # in a sentence, one of these words must come before it
    never_after: str = ""


def _any(choices: Iterable[str]) -> str:
    return "|".join(sorted(choices, key=lambda choice: (-len(choice), choice)))


_UNITS, _TENS = _any(words.NUMBERS[:9]), _any(words.NUMBERS[19::10])
_NUMBER = f"(?:{_TENS})(?: (?:- )?(?:{_UNITS}))?|{_any(words.NUMBERS[:19])}"
_SHORT_MONTHS = _any(words.MONTHS.keys() - MONTH_NAMES)
_ORDINAL = rf"\d\d?(?:st|nd|rd|th)|{_any(words.ORDINALS).replace(' ', ' (?:- )?')}"
_NEAR_YEAR = "(?:last|this|next) year|(?:the )?year before last"
_ERA = r"\d{1,4} (?:b (?:\. )?c(?: \.)?|bce?|ad|ce)|ad \d{1,4}"

# Regular expressions over words. Some differ by place: a sentence is full of numbers that are no years.
SLOTS: Mapping[str, str | Mapping[str, str]] = {
    "year": {
        CELL: rf"{_ERA}|(?:\+ )?\d{{3,4}}|^- \d{{1,4}}",
        SENTENCE: rf"(?:1[5-9]|20)\d\d|{_NEAR_YEAR}",
        QUESTION: rf"{_ERA}|[12]\d{{3}}|{_NEAR_YEAR}",
    },
    "month": rf"(?:{_SHORT_MONTHS}) \.|{_any(words.MONTHS)}",
    "day": {**dict.fromkeys((CELL, QUESTION), rf"\d\d?|{_ORDINAL}"), SENTENCE: r"\d\d?(?:st|nd|rd|th)?"},
    "weekday": {
        CELL: r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?",
        **dict.fromkeys(_PROSE, _any(words.WEEKDAYS)),
    },
    "mark": {CELL: r"[-,./](?: [-,./])?", SENTENCE: ",", QUESTION: ","},
    **dict.fromkeys(("mm", "dd"), r"\d\d?"),
    "yy": r"\d\d",
    "compact": r"[12]\d{7}",
    "ordinal": _ORDINAL,
    "feast": _any(words.FEASTS),
    "decade": {
        SENTENCE: r"(?:1[5-9]|20)\d0(?: ')? ?s",  # "in his 50s" is an age
        QUESTION: rf"(?:[12]\d\d|[3-9])0 ?s|{_any(words.DECADES)}",
    },
    "quarter": "first|second|third|fourth|1st|2nd|3rd|4th",
    "q": "q1|q2|q3|q4|q [1-4]",
    "season": _any(words.SEASONS),
    "step": _any(words.STEPS),
    "near": _any(words.NEAR_DAYS),
    "unit": _any(unit + plural for unit in meanings.UNITS for plural in ("", "s")),
    "count": rf"\d{{1,3}}|{_any(words.LOOSE_COUNTS)}|{_NUMBER}|an|a",
    "hedge": _any(words.HEDGES),
    "half": "(?:- )?and (?:- )?a (?:- )?half|1 / 2",
    "side": "earlier|later",
    "edge": "start|beginning|end|close",
}
# In sentences and questions, these may come before any spelling: "late 2005", "the end of last month".
PARTS = "(?:early|late)(?: in)?|mid|(?:middle|start|beginning|end|close|first half|second half) of"

_DATING = "in since until till from to by during through effective before after between starting beginning"
_OWNING = "the his her its their 's s my our"

# fmt: off
SPELLINGS = [
    # In figures
    Spelling("year first", "<year> -|/|. <mm> -|/|. <dd>", meanings.written_date, _PROSE,
             {"2005-03-04": "2005-03-04", "2005/3/4": "2005-03-04"}),
    Spelling("year first, in a cell", "<year> -|/|.? <mm> -|/|.? <dd>", meanings.padded_date, (CELL,),
             {"2005-03-04": "2005-03-04", "2005. 3. 4": "2005-03-04", "2005-03-00": "2005-03",
              "-0043-03-15": "-0043-03-15"}),
    Spelling("eight digits", "<compact>", meanings.padded_date, (CELL,), {"20050304": "2005-03-04"}),
    Spelling("year last", "<dd> -|/|. <mm> -|/|. <year>", meanings.either_order, _ANYWHERE,
             {"25.03.2005": "2005-03-25", "3/25/2005": "2005-03-25"}),
    Spelling("month, then year", "<mm> -|/|. <year>", meanings.written_date, (CELL, QUESTION),
             {"03/2005": "2005-03"}),
    Spelling("year, then month", "<year> - <mm>", meanings.padded_date, (CELL,), {"2005-06": "2005-06"}),
    Spelling("year, slash, month", "<year> / <mm>", meanings.month_unless_season, (CELL,),
             {"2005/03": "2005-03"}),
    Spelling("sporting season", "<year> -|/ <yy> season", meanings.two_years, (QUESTION,),
             {"2005-06 season": "2005/2006"}),
    Spelling("month or span of years", "<year> -|/|. <mm>", meanings.month_or_two_years, (QUESTION,),
             {"2005-06": "2005-06", "1990-95": "1990/1995"}),
    Spelling("span of years", "<year> -|/ <yy>", meanings.two_years, (SENTENCE,), {"1998-03": "1998/2003"}),

    # With the month's name
    Spelling("day, month, year", "<weekday>? <mark>? the? <day> <mark>? of? <month> <mark>? of|in? <year>",
             meanings.written_date, _ANYWHERE,
             {"4 March 2005": "2005-03-04", "Friday, the 4th of March, 2005": "2005-03-04"}),
    Spelling("month, day, year", "<weekday>? <mark>? <month> <mark>? the? <day> <mark>? of|in? <year>",
             meanings.written_date, _ANYWHERE, {"Sept. 4, 2005": "2005-09-04"}),
    Spelling("weekday last", "<month> <day> <mark>? <year> <mark>? <weekday>", meanings.written_date, (CELL,),
             {"March 1, 2016 Tuesday": "2016-03-01"}),
    Spelling("month and year", "month_of? <month> <mark>? of? <year>", meanings.written_date, _ANYWHERE,
             {"March 2005": "2005-03"}),
    Spelling("year, month, day", "<year> <mark>? <month> <mark>? <day>?", meanings.written_date, (CELL,),
             {"2005-Mar-04": "2005-03-04", "2005 March": "2005-03"}),
    Spelling("day, year, month", "<day> <mark>? <year> <mark>? <month>", meanings.written_date, (CELL,),
             {"4, 2005 March": "2005-03-04"}),
    Spelling("feast and year", "<feast> of|in? <year>", meanings.written_date, _PROSE,
             {"Christmas Day 2005": "2005-12-25", "Christmas last year": "2000-12-25"}),

    # Longer times
    Spelling("quarter and year", "<quarter> -? quarter of|in? <year>", meanings.quarter, _PROSE,
             {"third quarter of 2005": "2005-07/2005-09"}, never_after="fiscal"),
    Spelling("short quarter", "<q> of? <year>", meanings.quarter, _PROSE, {"Q1 2005": "2005-01/2005-03"}),
    Spelling("season and year", "<season> of? <year>", meanings.season, _PROSE,
             {"summer of 2005": "2005-05-07/2005-09-25"}, never_after="arab"),
    Spelling("decade", "decade_of_the? <decade>", meanings.decade, _PROSE, {"1990s": "1990/1999"}),
    Spelling("century", "<ordinal> -? century", meanings.century, _PROSE, {"20th century": "1901/2000"}),
    Spelling("year", "calendar? year? of? <year> season?", meanings.written_date, (QUESTION,),
             {"year 2005": "2005", "44 BC": "-0043", "last year": "2000"}),
    Spelling("year, in a cell", "<year>", meanings.written_date, (CELL,), {"476": "0476", "44 BCE": "-0043"}),

    # Counted from the day of writing
    Spelling("about so long ago", "<hedge>? <count> <half>? <unit> ago", meanings.ago, (SENTENCE,),
             {"three days ago": "2001-02-26", "two years ago": "1998-10-25/1999-12-31",
              "nearly three years ago": "1998-02-16/1998-09-22", "a decade ago": "1989-08-31/1992-08-30"}),
    Spelling("a unit and a half ago", "<hedge>? <count> <unit> <half> ago", meanings.ago, (SENTENCE,),
             {"a year and a half ago": "1999-04-25/2000-01-06"}),
    Spelling("so long ago", "<count> <unit> ago", meanings.whole_units_ago, (QUESTION,),
             {"five years ago": "1996"}),
    Spelling("for the past so long", "for the past|last <hedge>? <count>? <half>? <unit>", meanings.lasting,
             (SENTENCE,), {"for the past eight years": "1992-10-24/1993-12-31"}),
    Spelling("for so long", "for <hedge>? <count> <half>? <unit>", meanings.lasting, (SENTENCE,),
             {"for more than a decade": "1986-07-07/1991-04-25"}),
    Spelling("in so long", "in <hedge>? <count> <half>? <unit>", meanings.from_now, (SENTENCE,),
             {"in two weeks": ""}),  # a date only where the tense looks ahead
    Spelling("the last so long", "last|past|previous <count> <unit>", meanings.up_to_now, _PROSE,
             {"last 10 years": "1991-03-01/2001-03-01"}, only_after="the"),
    Spelling("the past unit", "past|the_past|the_last <unit>", meanings.up_to_now, (QUESTION,),
             {"the last decade": "1991-03-01/2001-03-01"}),
    Spelling("earlier or later", "<side> this|in_the <unit>", meanings.earlier_or_later, (SENTENCE,),
             {"earlier this year": "2001-01-01/2001-03-01", "later this month": "2001-03-01/2001-03-31"}),
    Spelling("start or end", "<edge> of the? <unit>", meanings.turn_of_unit, (SENTENCE,),
             {"end of the year": "2001-12", "start of the month": "2001-03-01/2001-03-04"}),
    Spelling("year-end", "<unit> -|'s? end", meanings.turn_of_unit, (SENTENCE,), {"year-end": "2001-12"},
             only_after="at by until through before"),
    Spelling("before last", "<unit> before last", meanings.calendar_unit, (SENTENCE,),
             {"year before last": "1999"}),
    Spelling("weekday of a week", "<weekday> of? <step> week", meanings.weekday_of_week, (SENTENCE,),
             {"Tuesday last week": "2001-02-20"}),
    Spelling("last, this or next", "<step> <unit>", meanings.calendar_unit, _PROSE,
             {"last month": "2001-02", "next week": "2001-03-05/2001-03-11", "this century": "2001/2100"},
             never_after=_OWNING),
    Spelling("near day", "<near>", meanings.near_day, (SENTENCE,), {"yesterday": "2001-02-28"},
             never_after="usa russia"),
    Spelling("year, in a sentence", "<year>", meanings.written_date, (SENTENCE,), {"1994": "1994"}),

    # Without a year, which the tense supplies
    Spelling("month and day", "<weekday>? <mark>? <step>? <month> <day>", meanings.without_year, (SENTENCE,),
             {"Dec. 1": "2000-12-01", "April 2": "2001-04-02"}),
    Spelling("day and month", "<weekday>? <mark>? <day> of? <month>", meanings.without_year, (SENTENCE,),
             {"1st of December": "2000-12-01"}),
    Spelling("feast", "<feast>", meanings.without_year, (SENTENCE,), {"Christmas Eve": "2000-12-24"},
             only_after="on since until"),
    Spelling("last or next month by name", "<step> <month>", meanings.without_year, (SENTENCE,),
             {"last March": "2000-03", "next June": "2001-06"}),
    Spelling("month", "<month>", meanings.without_year, (SENTENCE,), {"July": "2000-07"}, only_after=_DATING),
    Spelling("last or next season", "<step> <season>", meanings.season, (SENTENCE,),
             {"last summer": "2000-05-07/2000-09-25"}, never_after=_OWNING),
    Spelling("season", "the <season>", meanings.season, (SENTENCE,), {"the fall": "2000-08-07/2000-12-25"},
             only_after="in since until over during by through"),
    Spelling("quarter", "the <quarter> quarter", meanings.quarter, (SENTENCE,),
             {"the first quarter": "2001-01/2001-03"}, only_after=_DATING),
    Spelling("weekend", "<step>? weekend", meanings.weekend, (SENTENCE,),
             {"last weekend": "2001-02-24/2001-02-25"}),
    Spelling("weekday", "<step>? <weekday>", meanings.weekday, (SENTENCE,),
             {"Monday": "2001-02-26", "Thursday": "2001-03-01", "last Thursday": "2001-02-22"}),

    # Another time than the document's, but which?
    Spelling("counted from another time", "<unit> ago|earlier|later|before|after", None, (SENTENCE,),
             {"years ago": "", "months later": ""}),
    Spelling("that time", "that|same|following|previous|recent <unit>", None, (SENTENCE,), {"that year": ""}),
    Spelling("some time", "long_ago|recently|at_the_time|back_then|previously", None, (SENTENCE,),
             {"at the time": ""}),
]
# fmt: on


def words_beside_months() -> frozenset[str]:
    """The plain words of the spellings that name a month and a year. The reader keeps them within a date."""
    forms = (each.form for each in SPELLINGS if SENTENCE in each.places)
    whole = " ".join(form for form in forms if "<month>" in form and "<year>" in form)
    return frozenset(re.findall("[a-z]+", re.sub(r"<\w+>", " ", whole)))
