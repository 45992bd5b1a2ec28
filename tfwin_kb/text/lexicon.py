"""Classes of English words, as bits that numpy can test for a whole batch at once."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from tfwin_kb.resources import data_lines

DATA = Path(__file__).parent / "data"

_LISTED = {
    name: 1 << bit
    for bit, name in enumerate(
        "function time namesake abbreviation suffix particle participle title honorific of_organization "  # noqa: SIM905
        "of_team of_city qualifier common head team_head place_head cue appointing given".split()
    )
}
FUNCTION = _LISTED["function"]
TIME = _LISTED["time"]  # every time expression has such a word
NAMESAKE = _LISTED["namesake"]
ABBREVIATION = _LISTED["abbreviation"]
SUFFIX = _LISTED["suffix"]
PARTICLE = _LISTED["particle"]
PARTICIPLE = _LISTED["participle"]
TITLE = _LISTED["title"]
HONORIFIC = _LISTED["honorific"]
QUALIFIER = _LISTED["qualifier"]
COMMON = _LISTED["common"]
HEAD = _LISTED["head"]  # makes a name an organisation's
TEAM_HEAD = _LISTED["team_head"]
PLACE_HEAD = _LISTED["place_head"]
CUE = _LISTED["cue"]
APPOINTING = _LISTED["appointing"]
GIVEN = _LISTED["given"]
# The titles that tell the type of the name that they belong to: "Ajax coach".
TITLE_OF = {kind: _LISTED[f"of_{kind.lower()}"] for kind in ("ORGANIZATION", "TEAM", "CITY")}

# What the tokeniser adds from a word's form and place.
(
    CAPITAL,  # starts with a capital, or is like "eBay"
    UPPER,  # two or more letters, all capitals
    LOWER,
    INITIAL,  # "W", "J.R"
    NUMBER,
    ORDINAL,
    HYPHENATED,  # a hyphen ties it to the word before
    OPENS,  # first in its sentence
    HEADLINE,  # in a sentence whose capitals say nothing
    DATELINE,
    LINE_END,
    PARAGRAPH_END,
) = (1 << bit for bit in range(len(_LISTED), len(_LISTED) + 12))


def classes_of(word: str) -> int:
    return _classes().get(word, 0)


@cache
def titles() -> frozenset[str]:
    return frozenset(word for word, classes in _classes().items() if classes & TITLE)


@cache
def listed_words() -> tuple[pa.Array, np.ndarray]:
    """The listed words and their classes. One more class, at the end, is that of any other word."""
    return pa.array(list(_classes())), np.array([*_classes().values(), 0], np.uint32)


@cache
def _classes() -> dict[str, int]:
    classes: dict[str, int] = {}
    heading = 0
    for line in data_lines(DATA / "words.txt") + data_lines(DATA / "given_names.txt"):
        if line.startswith("["):
            heading = sum(_LISTED[name] for name in line.strip("[]").split())
        else:
            for word in line.split():
                classes[word] = classes.get(word, 0) | heading
    return classes
