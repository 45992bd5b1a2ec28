"""Names that are known beforehand: the package's own lists, and the user's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tfwin_kb import entity_types
from tfwin_kb.arrays import look_up, places_in
from tfwin_kb.entity_types import EntityType
from tfwin_kb.errors import TfwinError
from tfwin_kb.names import countries, fold
from tfwin_kb.resources import data_lines
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import places_of
from tfwin_kb.text.mentions import UNTYPED, Mentions
from tfwin_kb.text.tokens import Tokens, split

_CITIES, _STATES = "cities", "states"
_MOST_TYPES = 62  # a set of types is the bits of one number


class Entry(NamedTuple):
    spelling: str
    type: str
    name: str
    adjective: bool = False
    within: str = ""  # the country of a city or a state
    national: bool = False  # many countries have a body of this name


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
        self._first = np.array([*(steps.get((0, word), -1) for word in range(len(words))), -1], np.int64)
        self._steps = np.array([state * self._width + word for state, word in sorted(steps)], np.int64)
        self._states = np.array([steps[step] for step in sorted(steps)], np.int64)
        # One more state, at the end, is that of a walk that has left the trie.
        self._goes_on = np.bincount(self._steps // self._width, minlength=len(steps) + 2) > 0
        self._phrase = np.array([ends.get(state, -1) for state in range(len(steps) + 2)])

    def find(
        self, vocabulary: pa.Array, word: np.ndarray, opens: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The start, end and number of the longest phrase at each token that starts one."""
        listed = places_in(vocabulary, self._words)
        first = self._first[listed]
        starts = places_of((first >= 0).take(word))
        state = first.take(word.take(starts))
        ends, phrases = starts + 1, self._phrase.take(state)
        walking, length = np.arange(len(starts)), 1
        while len(going := np.flatnonzero(self._goes_on.take(state))):
            walking, state = walking.take(going), state.take(going)
            following = starts.take(walking) + length
            step = listed.take(word.take(following, mode="clip"))
            going = np.flatnonzero(
                (step >= 0) & (following < len(word)) & ~opens.take(following, mode="clip")
            )
            state = look_up(self._steps, self._states, state[going] * self._width + step[going])
            walking, length = walking[going], length + 1
            complete = np.flatnonzero(self._phrase.take(state) >= 0)
            phrases[walking[complete]] = self._phrase[state[complete]]
            ends[walking[complete]] = starts[walking[complete]] + length
        found = np.flatnonzero(phrases >= 0)
        return starts.take(found), ends.take(found), phrases.take(found)


class Gazetteer:
    """Numbers the types and the distinct spellings. One spelling may have several types: "New York".

    Each array by type or by spelling has one more entry at its end, which answers for -1.
    """

    def __init__(self, own: Sequence[Entry] = (), own_types: Sequence[EntityType] = ()) -> None:
        declared = {each.name: each for each in (*entity_types.shipped(), *own_types)}
        entries = [*own, *(entry for each in own_types for entry in _entries(each))]
        self._own = frozenset(entries)
        entries += [entry for each in _in_order(entity_types.shipped()) for entry in _entries(each)]
        observed = [each for each in declared.values() if not each.kind_of]
        undeclared = sorted({entry.type for entry in own} - {each.name for each in observed})
        self.kinds = [*_in_order(observed), *map(EntityType, undeclared)]
        self.types = [each.name for each in self.kinds]
        if len(self.types) > _MOST_TYPES:
            raise TfwinError(
                f"there are {len(self.types)} types of name, and at most {_MOST_TYPES} can be read"
            )
        self._narrow = [each for each in declared.values() if each.kind_of]
        self._number_types()

        meanings: dict[tuple[str, ...], list[Entry]] = {}
        for entry, words in zip(entries, split([entry.spelling for entry in entries]), strict=True):
            meanings.setdefault(words, []).append(entry)
        meanings.pop((), None)
        self._phrases, self._meanings = Phrases(list(meanings)), list(meanings.values())
        self._number_spellings()

    def has_type(self, kind: str) -> np.ndarray:
        return self.type_bits >> self.types.index(kind) & 1 == 1

    def names(self, kind: str) -> np.ndarray:
        """For each spelling, the name of that type which it stands for; "" if none, or if several bodies."""
        return self._names[kind]

    def head_types(self, tokens: Tokens) -> np.ndarray:
        """For each word of the vocabulary, the type whose head word it is, or UNTYPED."""
        return tokens.by_word(self._heads)

    def tag_types(self, tokens: Tokens) -> np.ndarray:
        """The same for the words that may follow a name."""
        return tokens.by_word(self._tags)

    def find(self, tokens: Tokens) -> Mentions:
        """The known names, each under its first type. Of names that overlap, the first is kept."""
        starts, ends, spellings = self._phrases.find(tokens.vocabulary, tokens.word, tokens.opens)
        first, last = tokens.flags[starts], tokens.flags[ends - 1]
        capitalised = (first & lx.CAPITAL != 0) & (last & (lx.LOWER | lx.HYPHENATED) != lx.LOWER)
        # "Labour party" is the Labour Party.
        capitalised |= (first & lx.CAPITAL != 0) & (self.tag_types(tokens)[tokens.word[ends - 1]] != UNTYPED)
        fits = self._small[spellings] | capitalised
        fits &= ~self._acronym[spellings] | (first & (lx.UPPER | lx.INITIAL) != 0)
        found = Mentions(starts, ends, self._type[spellings], spellings).where(fits)
        return found.where(found.start >= np.maximum.accumulate(np.append(0, found.end))[:-1])

    def _number_types(self) -> None:
        def by_type(trait: str) -> np.ndarray:
            return np.array([*(bool(getattr(each, trait)) for each in self.kinds), False])

        def number(test: Callable[[EntityType], object]) -> int:
            return next((number for number, each in enumerate(self.kinds) if test(each)), UNTYPED)

        def words(key: str, kinds: Sequence[EntityType]) -> dict[str, int]:
            return {
                fold(word): self.types.index(each.kind_of or each.name)
                for each in kinds
                for word in getattr(each, key)
            }

        self.is_body, self.is_place = by_type("is_body"), by_type("is_place")
        self.has_plural_names = by_type("plural_names")
        self.country_type = number(lambda each: each.is_country)
        self.company_type = number(lambda each: each.is_company)
        self.side_type = number(lambda each: each.plural_names)
        self.state_type = number(lambda each: _STATES in each.lists)
        self.city_type = number(lambda each: _CITIES in each.lists)
        self.country_bit = 1 << self.country_type
        self._heads, self._tags = (words(key, [*self._narrow, *self.kinds]) for key in ("heads", "tags"))

    def _number_spellings(self) -> None:
        def by_spelling(value: Callable[[list[Entry]], object], last: object = False) -> np.ndarray:
            return np.array([*map(value, self._meanings), last], object if last == "" else None)

        number = {name: place for place, name in enumerate(self.types)}
        self._type = by_spelling(lambda each: number[each[0].type], UNTYPED)
        self.type_bits = by_spelling(lambda each: sum({1 << number[one.type] for one in each}), 0)
        self.is_own = by_spelling(lambda each: each[0] in self._own)
        self.is_adjective = by_spelling(lambda each: each[0].adjective)
        self.is_national = by_spelling(lambda each: each[0].national)
        self.within = by_spelling(lambda each: next((one.within for one in each if one.within), ""), "")
        self._acronym = by_spelling(lambda each: all(one.spelling.isupper() for one in each))
        self._small = by_spelling(lambda each: any(not one.spelling[0].isupper() for one in each))
        self._names = {kind: np.full(len(self._meanings) + 1, "", object) for kind in self.types}
        for spelling, each in enumerate(self._meanings):
            for kind in {entry.type for entry in each}:
                self._names[kind][spelling] = self._name(each, kind)

        def bits(*numbers: int) -> int:
            return sum(1 << each for each in numbers if each != UNTYPED)

        self.is_town = self.type_bits & bits(self.city_type, self.state_type) != 0
        self.is_town &= self.type_bits & self.country_bit == 0
        is_state = self.type_bits & bits(self.state_type) != 0
        self.states_or_countries = np.flatnonzero(is_state & (self._type == self.country_type))
        # The types that may take each spelling from another type.
        self.borrowers = np.zeros_like(self.type_bits)
        for place, borrower in enumerate(self.kinds):
            lent = bits(*(number.get(each, UNTYPED) for each in borrower.borrows))
            self.borrowers[self.type_bits & lent != 0] |= 1 << place

    def _name(self, meanings: list[Entry], kind: str) -> str:
        typed = [entry for entry in meanings if entry.type == kind]
        found = {entry.name for entry in [each for each in typed if each in self._own] or typed}
        if len(found) > 1:  # `identity` tells from the person which country "Korean" means
            return typed[0].spelling if kind == self.types[self.country_type] else ""
        return found.pop()


def country_of(kind: str, name: str) -> str:
    """The country of a listed city or state, or ""."""
    return _places(kind).get(name, "")


@cache
def _places(kind: str) -> dict[str, str]:
    return {entry.name: entry.within for entry in _entries(entity_types.of(kind)) if entry.within}


def _in_order(kinds: Iterable[EntityType]) -> list[EntityType]:
    """People first. A spelling of several types has the earliest, until its sentence shows another."""
    return sorted(
        kinds, key=lambda each: (not each.is_person, not each.is_country, not each.is_place, each.name)
    )


def _entries(kind: EntityType) -> Iterator[Entry]:
    observed = kind.kind_of or kind.name
    if kind.is_country:
        yield from _countries(observed)
    listed = [(each, "", False) for each in kind.names] + [(each, "", True) for each in kind.national_names]
    listed += [(each, country, False) for name in kind.lists for country, row in _rows(name) for each in row]
    for each, country, national in listed:
        spellings = entity_types.spellings(each)
        yield from (
            Entry(spelling, observed, spellings[0], False, country, national) for spelling in spellings
        )


def _countries(kind: str) -> Iterator[Entry]:
    # The Republic of China is not China.
    taken = {spelling for country in countries.names() for spelling in countries.spellings(country)}
    for country in countries.names():
        for spelling in countries.spellings(country):
            yield Entry(spelling, kind, country, spelling in countries.demonyms(country))
            if spelling not in countries.demonyms(country):
                formal = (
                    f"{form} {the}{spelling}" for form in countries.FORMS_OF_STATE for the in ("", "the ")
                )
                yield from (Entry(each, kind, country) for each in formal if each not in taken)


def _rows(name: str) -> Iterator[tuple[str, list[str]]]:
    for line in data_lines(lx.DATA / f"{name}.txt"):
        country, _, listed = line.partition(" | ")
        yield country, listed.split(", ")
