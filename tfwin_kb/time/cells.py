"""A date that stands alone: in a cell, or in an option."""

import re

from tfwin_kb.time import grammar
from tfwin_kb.time.dates import Date
from tfwin_kb.time.meanings import Context, DateError
from tfwin_kb.time.spellings import CELL

ORDERS = ("dmy", "mdy")
# What people and programs write for a value that they lack, in lower case.
MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "nil", "\\n", "unknown", "?"}
)
NO_END = frozenset({"present", "now", "current", "incumbent", "ongoing", "today", "in office", "to date"})

# The date is the one that the writer saw, so the time and its zone are dropped, never applied.
_ZONE = r"(?:\s*(?:z|utc?|gmt|[a-z]{1,3}[sd]t|[cewm]et|[ecmp]t)\b)?"
_OFFSET = r"(?:\s*[-+]\d\d(?::?\d\d)?\b)?(?:\s*\([a-z ]+\))?"
_CLOCK = r"(?:t|,?\s+(?:at\s+)?|^)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]\.?m\b\.?)?"
TIME_OF_DAY = rf"(?:{_CLOCK}|t\d{{4,6}}){_ZONE}{_OFFSET}"

_NO_DATE = re.compile(r"undated|n\.d\.|0|0\.0|0000-00-00")
_FOOTNOTES = re.compile(r"(?:\s*(?:\[[^\]]{1,12}\]|[*†‡]))+$")
_RANGE_MARK = re.compile(
    r"\s*[–—]\s*|\s+(?:-|to|until)(?:\s+|$)|(?<=^\d{4})-(?=\d{4}$|1[3-9]$|[2-9]\d$|[a-z]{6}|$)|(?<=\d)/(?=\d{4}-)"
)
_WITH_DECIMALS = re.compile(r"([-+]?\d{1,4}|\d{8})[.,]0{1,2}")
_FORMATTED_YEAR = re.compile(r"[12][,. ]\d{3}|[12][.,]\d{3}0*e\+0*3")  # by a spreadsheet: 2,006 or 2.006E+03
_SHORT_YEAR = re.compile(
    r"(?:[a-z]{3,9},? )?\d\d?[-/. ](?:\d\d?|[a-z]{3,9})[-/. ]\d\d|[a-z]{3,9}(?:[-/. ]\d\d?,?)?[-/. ]\d\d"
)


def read_date(text: str, order: str | None = None) -> Date | None:
    """None if the text says that there is no date. `order`, "dmy" or "mdy", decides 03/04/2005."""
    plain = " ".join(text.lower().split())
    try:
        return read_plain(re.sub(TIME_OF_DAY, "", plain).strip(" ,") or plain, order)
    except DateError as error:
        raise DateError(f"{text!r} {error}") from None


def is_missing(text: str) -> bool:
    return text.strip("-–—?") in MISSING


def split_range(text: str) -> tuple[str, str]:
    """The texts of the start and the end in "2006–10" or "March 2018 - present". A lone date is both."""
    text = _FOOTNOTES.sub("", text.lower()).strip("() ").removeprefix("from ")
    if text.startswith("since "):
        return text.removeprefix("since "), ""
    start, end = parts if len(parts := _RANGE_MARK.split(text)) == 2 else (text, text)
    if re.fullmatch(r"\d{4}", start) and re.fullmatch(r"\d\d", end):
        end = str(int(start) + (int(end) - int(start)) % 100)
    elif re.fullmatch(r"(?:\d\d? )?[a-z]+(?: \d\d?)?", start) and (year := re.search(r" \d{4}$", end)):
        start += year[0]  # "4 March – 9 May 2006"
    return start, end


def read_plain(text: str, order: str | None) -> Date | None:
    """Like `read_date`, for lower-case text without a time of day. An error's message lacks its subject."""
    text = _FOOTNOTES.sub("", text) or text
    if is_missing(text) or _NO_DATE.fullmatch(text):
        return None
    if number := _WITH_DECIMALS.fullmatch(text):
        text = number[1]
    elif _FORMATTED_YEAR.fullmatch(text):
        text = re.sub(r"e.*|\D", "", text)[:4]
    if found := grammar.read_start(grammar.spaced(text.strip(" ,").removesuffix(".")), CELL):
        return found.read(Context(order=order)).first
    if _SHORT_YEAR.fullmatch(text):
        raise DateError("does not say its century; write the year with four digits")
    if re.fullmatch(r"[1-5]\d{4}(\.\d+)?", text):
        raise DateError("is not a year; if it is a spreadsheet's day number, format the column as dates")
    raise DateError("is not a year or a date such as 2005, 2005-03-04 or 4 March 2005")
