"""What interrupts a name, or parts it from its title: a ticker, a bracketed acronym, a quoted nickname.

An aside leaves the tokens, so no rule has to step over it. It stays in the text, and so in quotations.
"""

import re
from itertools import compress, repeat

import numpy as np

from tfwin_kb.arrays import one_of, spread
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import places_of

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


def find(text: bytes, start: np.ndarray, first: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Which tokens lie in an aside. The name before a ticker is flagged."""
    data = np.frombuffer(text, np.uint8)
    marks = places_of(np.logical_or.reduce([first[:-1] == each for each in b"(<[\"'\xe2"]))
    marks = marks[flags[marks + 1] & (lx.CAPITAL | lx.NUMBER) != 0]
    marks = marks[
        one_of(first[marks], b"(<[") | (flags[marks - 1] & lx.CAPITAL != 0)
    ]  # a nickname follows a name
    # A bare ticker is cut at its dot, or else taken for initials.
    dots = places_of(first[:-1] == ord("."))
    dots = dots[(data[start[dots] + 1] - ord("A") < 26) & (flags[dots - 1] & lx.LOWER == 0)]
    initials = places_of(flags & (lx.INITIAL | lx.UPPER) == lx.INITIAL | lx.UPPER)
    places = np.sort(np.concatenate([marks, dots - 1, initials[flags[initials - 1] & lx.LEGAL != 0]]))
    places = places[places > 0]

    # The name's last word may have a dot or a possessive after it.
    named = places - 1
    for _ in range(2):
        named -= one_of(first[named], b"'\xe2") | (
            (first[named] == ord(".")) & (flags[named - 1] & (lx.ABBREVIATION | lx.INITIAL) != 0)
        )
    follows_name = flags[named] & (lx.CAPITAL | lx.LEGAL | lx.NUMBER) != 0
    matches = list(map(_IN_BYTES.match, repeat(text), start[places].tolist()))
    candidates = zip(
        places.tolist(),
        named.tolist(),
        follows_name.tolist(),
        _is_first_name(flags, named).tolist(),
        strict=True,
    )
    starts, ends, companies, reached = [], [], [], 0
    for (place, name, possible, may_have_nickname), found in zip(
        compress(candidates, matches), filter(None, matches), strict=True
    ):
        offset, kind = found.start(), found.lastgroup
        chained = bool(reached) and 0 <= offset - reached <= 3  # a company may have several tickers
        if offset < reached or not (possible or chained or kind == "bare"):
            continue
        if kind == "nickname" and not may_have_nickname:
            continue
        if possible and not (kind in ("nickname", "acronym") or chained):
            companies.append(name)
        starts.append(place)
        ends.append(reached := found.end())
    inside = np.zeros(len(flags), bool)
    if starts:
        after = np.searchsorted(start, np.array(ends, start.dtype))
        inside[spread(np.array(starts), after)] = True
        flags[companies] |= lx.TICKER
        flags[np.array(starts) - 1] |= flags[after - 1] & (lx.LINE_END | lx.PARAGRAPH_END)
    return inside


def _is_first_name(flags: np.ndarray, places: np.ndarray) -> np.ndarray:
    titled = flags[places - 1] & lx.TITLE != 0
    titled &= flags[places] & (lx.TITLE | lx.QUALIFIER | lx.FUNCTION) == 0
    return titled | (flags[places] & (lx.GIVEN | lx.INITIAL) != 0)
