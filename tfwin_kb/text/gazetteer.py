"""Names that are known beforehand: the package's own lists, and the user's."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tfwin_kb.names import countries
from tfwin_kb.resources import data_lines
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import look_up, places_in
from tfwin_kb.text.mentions import TYPES, Mentions
from tfwin_kb.text.tokens import Tokens, split


class Entry(NamedTuple):
    spelling: str
    type: str
    name: str
    adjective: bool = False


class Phrases:
    """Finds sequences of words, with a trie that all tokens walk together."""

    def __init__(self, phrases: Sequence[tuple[str, ...]]) -> None:
        words: dict[str, int] = {}
        steps: dict[tuple[int, int], int] = {}
        ends = {}
        for number, phrase in enumerate(phrases):
            state = 0
            for word in phrase:
                state = steps.setdefault((state, words.setdefault(word, len(words))), len(steps) + 1)
            ends[state] = number
        self._words, self._width = pa.array(list(words), pa.string()), len(words) + 1
        self._first = np.array([*(steps.get((0, word), -1) for word in range(len(words))), -1], np.int32)
        self._steps = np.array([state * self._width + word for state, word in sorted(steps)], np.int64)
        self._states = np.array([steps[step] for step in sorted(steps)], np.int64)
        self._phrase = np.array([ends.get(state, -1) for state in range(len(steps) + 1)])

    def find(
        self, tokens: Tokens, allowed: np.ndarray | bool = True
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The start, end and number of the longest phrase at each allowed token that starts one."""
        listed = places_in(tokens.vocabulary, self._words)
        first = self._first[listed]
        starts = np.flatnonzero((first >= 0).take(tokens.word) & allowed)
        state = first[tokens.word[starts]].astype(np.int64)
        ends, phrases = starts.copy(), np.full(len(starts), -1)
        walking, length = np.arange(len(starts)), 1
        while len(walking):
            complete = self._phrase[state] >= 0
            phrases[walking[complete]] = self._phrase[state[complete]]
            ends[walking[complete]] = starts[walking[complete]] + length
            following = np.minimum(starts[walking] + length, len(tokens.word) - 1)
            state = look_up(self._steps, self._states, state * self._width + listed[tokens.word[following]])
            going = (state >= 0) & ~tokens.opens[following]
            walking, state, length = walking[going], state[going], length + 1
        return starts[phrases >= 0], ends[phrases >= 0], phrases[phrases >= 0]


class Gazetteer:
    """Numbers the distinct spellings. One spelling may have several types: "Singapore", "New York"."""

    def __init__(self, own: Sequence[Entry]) -> None:
        entries = [*own, *_shipped()]
        meanings: dict[tuple[str, ...], list[Entry]] = {}
        for entry, words in zip(entries, split([entry.spelling for entry in entries]), strict=True):
            meanings.setdefault(words, []).append(entry)
        meanings.pop((), None)
        self._phrases, self._meanings = Phrases(list(meanings)), list(meanings.values())
        self._own = frozenset(own)
        self.types = [*TYPES, *sorted({entry.type for entry in entries} - set(TYPES))]
        self._type = np.array([self.types.index(each[0].type) for each in self._meanings])
        self.is_own = np.array([each[0] in self._own for each in self._meanings])
        self.is_adjective = np.array([each[0].adjective for each in self._meanings])
        self._acronym = np.array([all(one.spelling.isupper() for one in each) for each in self._meanings])
        self._small = np.array(
            [any(not one.spelling[0].isupper() for one in each) for each in self._meanings]
        )
        self._small_start = any(entry.spelling[0].islower() for entry in own)
        # A last entry answers for the spelling -1.
        self._names = {kind: np.full(len(self._meanings) + 1, "", object) for kind in self.types}
        self._has_type = {kind: np.zeros(len(self._meanings) + 1, bool) for kind in self.types}
        for spelling, each in enumerate(self._meanings):
            for kind in {entry.type for entry in each}:
                self._names[kind][spelling], self._has_type[kind][spelling] = self._name(each, kind), True

    def has_type(self, kind: str) -> np.ndarray:
        return self._has_type[kind]

    def names(self, kind: str) -> np.ndarray:
        """For each spelling, the name of that type which it stands for; "" if none or several."""
        return self._names[kind]

    def find(self, tokens: Tokens) -> Mentions:
        """The known names, each under its first type. Of names that overlap, the first is kept."""
        starts, ends, spellings = self._phrases.find(tokens, ~tokens.has(lx.LOWER) | self._small_start)
        first, last = tokens.flags[starts], tokens.flags[ends - 1]
        fits = self._small[spellings] | (
            (first & lx.CAPITAL != 0) & (last & (lx.LOWER | lx.HYPHENATED) != lx.LOWER)
        )
        fits &= ~self._acronym[spellings] | (first & (lx.UPPER | lx.INITIAL) != 0)
        starts, ends, spellings = starts[fits], ends[fits], spellings[fits]
        free = starts >= np.maximum.accumulate(np.append(0, ends))[:-1]
        return Mentions(starts, ends, self._type[spellings], spellings).where(free)

    def _name(self, meanings: list[Entry], kind: str) -> str:
        typed = [entry for entry in meanings if entry.type == kind]
        found = {entry.name for entry in [each for each in typed if each in self._own] or typed}
        return found.pop() if len(found) == 1 else ""


@cache
def country_of_city() -> dict[str, str]:
    return {city: country for country, cities in _rows("cities.txt") for city in cities}


def _shipped() -> Iterator[Entry]:
    # The Republic of China is not China.
    taken = {spelling for country in countries.names() for spelling in countries.spellings(country)}
    for country in countries.names():
        for spelling in countries.spellings(country):
            yield Entry(spelling, "COUNTRY", country, spelling in countries.demonyms(country))
            if spelling not in countries.demonyms(country):
                formal = (
                    f"{form} {the}{spelling}" for form in countries.FORMS_OF_STATE for the in ("", "the ")
                )
                yield from (Entry(each, "COUNTRY", country) for each in formal if each not in taken)
    for city in country_of_city():
        yield Entry(city, "CITY", city)
    for kind, listed in _rows("names.txt"):
        for spellings in (each.split(" = ") for each in listed):
            yield from (Entry(spelling, kind, spellings[0]) for spelling in spellings)


def _rows(name: str) -> Iterator[tuple[str, list[str]]]:
    for line in data_lines(lx.DATA / name):
        key, _, listed = line.partition(" | ")
        yield key, listed.split(", ")
