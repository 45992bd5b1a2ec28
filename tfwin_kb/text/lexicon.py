"""Classes of English words, as bits that numpy can test for a whole batch at once."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from tfwin_kb import english, entity_types, names
from tfwin_kb.resources import data_lines

DATA = Path(__file__).parent / "data"

(
    # From the word lists.
    FUNCTION,
    TIME,  # every time expression has such a word
    NAMESAKE,  # a word of another class that is also a person's name
    ABBREVIATION,
    PARTICIPLE,  # after a hyphen it ends a name: "Obama-era"
    COMMON,  # often capitalised, but no name by itself
    THING,  # ends the name of a place or an event
    DESCRIPTOR,  # "retailer"
    HEADLINE_WORD,
    GIVEN,
    # From `names`.
    SUFFIX,  # "Jr"
    PARTICLE,  # "van"
    LEGAL,  # "Inc"
    # From `english`.
    TITLE,
    HONORIFIC,
    QUALIFIER,  # stands before a title, as part of it ("prime", "finance") or not ("former")
    PORTFOLIO,  # those qualifiers that may also be part of a name: "Finance", "National"
    CUE,  # a verb that starts or ends a term
    # From the types.
    HEAD,  # makes a name a body's
    # From a token's form and place.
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
    TICKER,  # a share's ticker follows it
) = (1 << bit for bit in range(32))

_HEADINGS = {
    "function": FUNCTION,
    "time": TIME,
    "namesake": NAMESAKE,
    "abbreviation": ABBREVIATION,
    "participle": PARTICIPLE,
    "common": COMMON,
    "thing": THING,
    "descriptor": DESCRIPTOR,
    "headline_word": HEADLINE_WORD,
    "given": GIVEN,
}


def classes_of(word: str) -> int:
    return _classes().get(word, 0)


@cache
def titles() -> frozenset[str]:
    return frozenset(word for word, classes in _classes().items() if classes & TITLE)


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of a file in `data` that has no headings."""
    return frozenset(" ".join(data_lines(DATA / f"{name}.txt")).split())


def abbreviations() -> list[str]:
    return [word for word, classes in _classes().items() if classes & ABBREVIATION]


@cache
def listed_words() -> tuple[pa.Array, np.ndarray]:
    """The listed words and their classes. One more class, at the end, is that of any other word."""
    return pa.array(list(_classes())), np.array([*_classes().values(), 0], np.uint32)


@cache
def _classes() -> dict[str, int]:
    classes: dict[str, int] = {}
    for flags, words in _word_lists():
        for word in words:
            classes[word] = classes.get(word, 0) | flags
    return classes


def _word_lists() -> Iterator[tuple[int, Iterable[str]]]:
    heading = 0
    for line in data_lines(DATA / "words.txt") + data_lines(DATA / "given_names.txt"):
        if line.startswith("["):
            heading = sum(_HEADINGS[name] for name in line.strip("[]").split())
        else:
            yield heading, line.split()
    yield SUFFIX, names.GENERATIONS - english.words("title_part")
    yield PARTICLE, names.PARTICLES
    yield LEGAL, (*names.LEGAL_FORMS, "s.a", "n.v", "l.p")
    yield TITLE, english.words("title")
    yield NAMESAKE, english.words("kin", "player")
    yield HONORIFIC, english.words("honorific")
    yield QUALIFIER, english.words("qualifier", "lesser")
    yield QUALIFIER | PORTFOLIO, english.words("portfolio", "title_part") - english.words("lesser")
    finite = ("present", "past", "participle")
    yield CUE, (each.text.split()[0] for each in english.handovers() if each.form in finite)
    yield CUE, english.words("succession")
    yield HEAD, (head for each in entity_types.shipped() if each.is_body for head in each.heads)
