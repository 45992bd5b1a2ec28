"""Who "President Fox" is, and of what, where the document does not say but the corpus does."""

from collections import Counter, defaultdict
from typing import TypeVar

import numpy as np
import pandas as pd

from tfwin_kb import names, tables
from tfwin_kb.text.columns import Trait

_CLEAR_SHARE = 0.8  # of the evidence, for one reading to be taken
_NEAR_YEARS = 2
_OPEN = Trait.UNPLACED | Trait.SHORT_NAME | Trait.HEADLINE

Bearer = tuple[str, str, int, int]  # entity, full name, year, count
Reading = TypeVar("Reading", str, tuple[str, str])


def identify(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series, np.ndarray]:
    """Each row's entity and value, empty where unknown, and which entities came from other documents."""
    read = rows[["read_types", "read_entity", "read_value"]].assign(
        traits=rows["traits"] & (_OPEN | Trait.TIED),
        year=pd.to_numeric(rows["published"].cat.categories.str[:4].map(lambda each: each or "0"))[
            rows["published"].cat.codes
        ],
    )
    grouped = read.groupby(list(read), observed=True, sort=False)
    case = grouped.ngroup().to_numpy()
    firsts = np.unique(case, return_index=True)[1]
    cases = list(
        zip(*(read[name].iloc[firsts].tolist() for name in read), np.bincount(case).tolist(), strict=True)
    )
    register = _Register()
    for types, entity, value, traits, year, count in cases:
        if traits == Trait.TIED and entity:
            register.add(types, value, (entity, value, year, count))
    entities, values, placed = zip(*(register.identify(*each[:5]) for each in cases), strict=True)
    entity, value = (
        tables.tidy_categories(pd.Series(pd.Categorical(pd.Index(each, dtype="str")).take(case)))
        for each in (entities, values)
    )
    return entity, value, np.array(placed)[case]


class _Register:
    """The full names that some sentence ties to an entity, under each part by which text may call them."""

    def __init__(self) -> None:
        self._words: dict[str, tuple[str, ...]] = {}
        self._by_name: dict[tuple[str, tuple[str, ...]], list[Bearer]] = defaultdict(list)
        self._by_word: dict[tuple[str, str], list[Bearer]] = defaultdict(list)

    def add(self, types: str, name: str, bearer: Bearer) -> None:
        words = self._words_of(name)
        self._by_name[types, words].append(bearer)
        for word in set(words):
            self._by_word[types, word].append(bearer)

    def identify(self, types: str, entity: str, value: str, traits: int, year: int) -> tuple[str, str, bool]:
        if entity and not traits & _OPEN:
            return entity, value, False
        words, unplaced = self._words_of(value), bool(traits & Trait.UNPLACED)
        partial = traits & (Trait.SHORT_NAME | Trait.HEADLINE)
        bearers = self._by_name.get((types, words), [])
        if partial and not bearers and words:
            wanted = set(words[-1:] if traits & Trait.SHORT_NAME else words[:2])
            found = self._by_word.get((types, min(wanted)), [])
            bearers = [each for each in found if wanted.issubset(self._words[each[1]])]
        if entity and not unplaced:
            bearers = [each for each in bearers if each[0] == entity]
        if not bearers:
            # One word may be a whole name, but only a sentence that ties it to its entity is believed.
            doubtful = (
                traits & Trait.SHORT_NAME and traits & (_OPEN | Trait.TIED) != Trait.SHORT_NAME | Trait.TIED
            )
            return entity, "" if doubtful or (traits & Trait.HEADLINE and len(words) > 3) else value, False
        near = [each for each in bearers if abs(each[2] - year) <= _NEAR_YEARS]
        if partial and year and not near and (unplaced or not entity):
            return "", "", False
        bearers = near or bearers
        owner = _clear(bearers, [each[0] for each in bearers])
        bearers = [each for each in bearers if each[0] == owner]
        if partial and bearers:
            ends = [(self._words[each[1]][0], self._words[each[1]][-1]) for each in bearers]
            person = _clear(bearers, ends)
            spellings = [each for each, end in zip(bearers, ends, strict=True) if end == person]
            value = _commonest(spellings, [each[1] for each in spellings])[0] if spellings else ""
        return owner or "", value, unplaced

    def _words_of(self, name: str) -> tuple[str, ...]:
        if name not in self._words:
            self._words[name] = tuple(names.words(name))
        return self._words[name]


def _commonest(bearers: list[Bearer], readings: list[Reading]) -> tuple[Reading, float]:
    counts: Counter[Reading] = Counter()
    for bearer, reading in zip(bearers, readings, strict=True):
        counts[reading] += bearer[3]
    count, reading = max((count, reading) for reading, count in counts.items())
    return reading, count / counts.total()


def _clear(bearers: list[Bearer], readings: list[Reading]) -> Reading | None:
    reading, share = _commonest(bearers, readings)
    return reading if share >= _CLEAR_SHARE else None
