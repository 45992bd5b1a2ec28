"""What interrupts a name, or parts it from its title: a ticker, a bracketed acronym, a quoted nickname.

An aside leaves the tokens, so no rule has to step over it. It stays in the text, and so in quotations.
"""

import re

import numpy as np

from tfwin_kb.arrays import one_of, spread
from tfwin_kb.text import lexicon as lx

_CODE = r"[A-Z0-9][A-Za-z0-9_]{0,8}\.[A-Z]{1,2}"  # Reuters' kind: the share, a dot and the exchange
_NO_CODE = r"(?!U\.[SNK]\b|E\.U\b|[A-Z]\.[A-Z]\.)"
_EXCHANGE = r"(?i:NYSE|Nasdaq|AMEX|TSX|ASX|LSE|LON|OTC|HKEX|NSE|BSE)\w{0,4}\s?:\s?"
_ASIDE = (
    rf"[(<\[]\s{{0,3}}(?:{_NO_CODE}(?P<ticker>{_CODE})\b|{_EXCHANGE}(?P<symbol>[A-Z.]{{1,6}}))"
    r"[^()<>\[\]]{0,60}[)>\]]"
    rf"|(?<=\s){_NO_CODE}(?![A-Z]\.[A-Z]{{2}}|[A-Z]\.[^NO])(?P<bare>{_CODE})\b"
    r"|\(\s?(?P<acronym>[A-Z][A-Z&]{1,6})\s?\)(?!\s*(?:[-:_]|–|—))"  # not an agency in a dateline
    r"""|(?:"|“|'|‘|\()(?P<nickname>[A-Z][a-z]{1,11}(?: [A-Z][a-z]{1,11})?)(?:"|”|'|’|\))(?=\s[A-Z])"""
)
# Saying what an aside can start with spares a search the rest at most letters.
ASIDE = re.compile(rf"""(?=[(<\["“'‘A-Z0-9])(?:{_ASIDE})""")
_IN_BYTES = re.compile(_ASIDE.encode())


def find(text: bytes, start: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Which tokens lie in an aside. The name before a ticker is flagged."""
    data = np.frombuffer(text, np.uint8)
    first = data.take(start[:-1])
    marks = np.flatnonzero(one_of(first[:-1], b"(<[\"'\xe2"))
    marks = marks[flags[marks + 1] & (lx.CAPITAL | lx.NUMBER) != 0]
    marks = marks[
        one_of(first[marks], b"(<[") | (flags[marks - 1] & lx.CAPITAL != 0)
    ]  # a nickname follows a name
    # A bare ticker is cut at its dot, or else taken for initials.
    dots = np.flatnonzero(first[:-1] == ord("."))
    dots = dots[(data[start[dots] + 1] - ord("A") < 26) & (flags[dots - 1] & lx.LOWER == 0)]
    initials = np.flatnonzero(flags & (lx.INITIAL | lx.UPPER) == lx.INITIAL | lx.UPPER)
    places = np.sort(np.concatenate([marks, dots - 1, initials[flags[initials - 1] & lx.LEGAL != 0]]))
    places = places[places > 0]

    # The name's last word may have a dot or a possessive after it.
    named = places - 1
    for _ in range(2):
        named -= one_of(first[named], b"'\xe2") | (
            (first[named] == ord(".")) & (flags[named - 1] & (lx.ABBREVIATION | lx.INITIAL) != 0)
        )
    inside, reached = np.zeros(len(flags), bool), 0
    starts, ends = [], []
    follows_name = flags[named] & (lx.CAPITAL | lx.LEGAL | lx.NUMBER) != 0
    candidates = zip(
        places.tolist(), named.tolist(), follows_name.tolist(), start[places].tolist(), strict=True
    )
    for place, name, possible, offset in candidates:
        chained = bool(reached) and 0 <= offset - reached <= 3  # a company may have several tickers
        if offset < reached or not (found := _IN_BYTES.match(text, offset)):
            continue
        if not (possible or chained or found["bare"]):
            continue
        if found["nickname"] and not _is_first_name(flags, name):
            continue
        if possible and not (found["nickname"] or found["acronym"] or chained):
            flags[name] |= lx.TICKER
        starts.append(place)
        ends.append(reached := found.end())
    if starts:
        after = np.searchsorted(start, ends)
        inside[spread(np.array(starts), after)] = True
        flags[np.array(starts) - 1] |= flags[after - 1] & (lx.LINE_END | lx.PARAGRAPH_END)
    return inside


def _is_first_name(flags: np.ndarray, place: int) -> bool:
    titled = flags[place - 1] & lx.TITLE and not flags[place] & (lx.TITLE | lx.QUALIFIER | lx.FUNCTION)
    return bool(flags[place] & (lx.GIVEN | lx.INITIAL) or titled)
