"""The one grammar of dates: `spellings`, compiled for cells, for sentences or for questions."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tfwin_kb.time.meanings import Context, DateError, Stretch, part_of
from tfwin_kb.time.spellings import CELL, PARTS, QUESTION, SLOTS, SPELLINGS, Spelling

__all__ = ["DateError", "Found", "find_all", "read_start", "spaced", "vocabulary"]

_TOKEN = re.compile(r"[0-9]+(?:st|nd|rd|th|s)(?![a-z])|[0-9]+|'s\b|[^\W\d_]+|\S")
_GROUP_NAME = re.compile(r"\?P<(\w+)>")
_PART = rf"(?:(?P<part>{PARTS}) (?:- )?(?:the )?)??"


class Found(NamedTuple):
    """A spelling in a text. `end` is the place of the space after it."""

    spelling: Spelling
    start: int
    end: int
    slots: dict[str, str]
    place: str

    def read(self, context: Context) -> Stretch:
        """Raises DateError where the words give no date."""
        if self.spelling.meaning is None:
            raise DateError("does not say when")
        stretch = self.spelling.meaning(self.slots, context)
        if "part" in self.slots:
            stretch = part_of(stretch, self.slots["part"], exact=self.place == QUESTION)
        if not (stretch.first.is_in_calendar and stretch.last.is_in_calendar):
            raise DateError("is not in the calendar")
        return stretch


def spaced(text: str) -> str:
    """A text as the grammar wants it: in lower case, with a space after each word, number and mark."""
    return "".join(f"{token} " for token in _TOKEN.findall(text.lower()))


def read_start(text: str, place: str) -> Found | None:
    """The spelling with which a spaced text begins. In a cell it must be the whole text."""
    tokens = set(text.split())
    for spelling in SPELLINGS:
        # Compiling is the slow part, and most spellings lack a word that they need.
        if place in spelling.places and all(not tokens.isdisjoint(each) for each in _needs(spelling.form)):
            expression = _expression(spelling.form, place)
            if match := expression.fullmatch(text) if place == CELL else expression.match(text):
                return _found(spelling, match, match.re.groupindex, place)
    return None


def find_all(text: str, place: str) -> Iterator[Found]:
    """The spellings in a spaced text. They do not overlap."""
    (spellings, finder), known = _finder(place), vocabulary(place)
    start = end = 0
    for token in text.split(" "):
        if start >= end and (token in known or token[:1].isdigit()) and (hit := finder.match(text, start)):
            (spelling, groups), end = spellings[hit.lastindex or 0], hit.end()
            yield _found(spelling, hit, groups, place)
        start += len(token) + 1


@cache
def vocabulary(place: str) -> set[str]:
    """The words that the place's spellings are made of."""
    forms = " ".join(_source(each.form, place) for each in SPELLINGS if place in each.places)
    return set(re.findall(r"(?<!\\)[a-z][a-z0-9]*", f"{_GROUP_NAME.sub('', forms)} {PARTS}"))


def _found(spelling: Spelling, match: re.Match[str], groups: Mapping[str, int], place: str) -> Found:
    slots = {name: text for name, group in groups.items() if (text := match[group])}
    if "unit" in slots:
        slots["unit"] = slots["unit"].removesuffix("s")
    return Found(spelling, match.start(), match.end() - 1, slots, place)


@cache
def _needs(form: str) -> list[set[str]]:
    """For each of a form's words that may not be left out, its choices."""
    fixed = [element for element in form.split() if element[0] != "<" and element[-1] != "?"]
    return [{choice.partition("_")[0] for choice in element.split("|")} for element in fixed]


@cache
def _expression(form: str, place: str) -> re.Pattern[str]:
    return re.compile(_PART * (place != CELL) + _source(form, place), re.ASCII)


@cache
def _finder(place: str) -> tuple[dict[int, tuple[Spelling, dict[str, int]]], re.Pattern[str]]:
    """One expression for all the place's spellings, each of which ends with an empty group.

    Under that group's number stand the spelling and the numbers of its slots' groups.
    """
    spellings, choices, last = {}, [], 1  # the first group is the part
    for spelling in (each for each in SPELLINGS if place in each.places):
        source = _source(spelling.form, place)
        groups = {name: number for number, name in enumerate(_GROUP_NAME.findall(source), last + 1)}
        last += len(groups) + 1
        spellings[last] = spelling, {"part": 1, **groups}
        choices.append(f"{_GROUP_NAME.sub('', source)}()")
    return spellings, re.compile(f"{_PART}(?:{'|'.join(choices)})", re.ASCII)


def _source(form: str, place: str) -> str:
    """A form as a regular expression that ends with a space."""
    pieces = []
    for element in form.split():
        word = element.removesuffix("?")
        if word.startswith("<"):
            slot = SLOTS[name := word.strip("<>")]
            choices = slot if isinstance(slot, str) else slot[place]
            piece = f"(?P<{name}>{choices}) " if name != "mark" else f"(?:{choices}) "
        else:
            piece = f"(?:{'|'.join(re.escape(each).replace('_', ' ') for each in word.split('|'))}) "
        pieces.append(piece if word == element else f"(?:{piece})?")
    return "".join(pieces)
