"""Who "President Fox" is, and of what, where the document does not say but the corpus does."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from tfwin_kb import names
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.categories import replaced, respelled
from tfwin_kb.text.columns import Trait
from tfwin_kb.time.years import year_of

_CLEAR_SHARE = 0.8  # of the evidence, for one reading to be taken
_NEAR_YEARS = 2
_LONGEST_HEADLINE_NAME = 3  # words, unless the corpus knows it
_PARTIAL = Trait.SHORT_NAME | Trait.HEADLINE
_OPEN = _PARTIAL | Trait.UNPLACED | Trait.BORROWED_NAME

Words = tuple[str, ...]
Reading = TypeVar("Reading", str, tuple[str, str])


class _Case(NamedTuple):
    """Rows that are alike in all that bears on their identity."""

    types: str
    entity: str
    value: str
    title: str
    traits: int
    year: int
    rows: int


def identify(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series, np.ndarray]:
    """Each row's entity and value, empty where unknown, and which entities came from other documents."""
    traits = rows["traits"].to_numpy() & (_OPEN | Trait.TIED)
    is_open = (traits & _OPEN != 0) | (rows["read_entity"] == "").to_numpy()
    years = year_of(rows["published"].cat.categories.to_series()).to_numpy()
    read = rows[["read_types", "read_entity", "read_value"]].assign(
        title=respelled(rows["read_pattern"], _title, is_open | (traits == Trait.TIED)),
        traits=traits,
        year=years[rows["published"].cat.codes],
    )
    questions, which = _cases(read[is_open])
    words_of: Callable[[str], Words] = cache(lambda name: tuple(names.words(name)))
    asked, values = {word for case in questions for word in words_of(case.value)}, rows["read_value"].cat
    needed = np.array([not asked.isdisjoint(words_of(name)) for name in values.categories.tolist()])
    register = _Register(_cases(read[~is_open & (traits == Trait.TIED) & needed[values.codes]])[0], words_of)
    answers = list(map(register.identify, questions))
    entity = replaced(rows["read_entity"], is_open, [answer[0] for answer in answers], which)
    value = replaced(rows["read_value"], is_open, [answer[1] for answer in answers], which)
    from_corpus = np.zeros(len(rows), bool)
    from_corpus[is_open] = np.array([answer[2] for answer in answers], bool)[which]
    return entity, value, from_corpus


def _cases(read: pd.DataFrame) -> tuple[list[_Case], np.ndarray]:
    """The distinct rows, and which of them each row is."""
    which = read.groupby(list(read), observed=True, sort=False).ngroup().to_numpy()
    _, firsts, counts = np.unique(which, return_index=True, return_counts=True)
    columns = (np.asarray(read[name].iloc[firsts]).tolist() for name in read)
    return list(map(_Case, *columns, counts.tolist())), which


def _title(pattern: str) -> str:
    return next(filter(lx.titles().__contains__, pattern.split(" ")), "")


class _Register:
    """The full names that some sentence ties to an entity, by year, whole and under each of their words."""

    def __init__(self, cases: list[_Case], words_of: Callable[[str], Words]) -> None:
        self._words = words_of
        self._bearers: dict[tuple[str, str | Words], dict[int, list[_Case]]] = defaultdict(dict)
        for case in cases:
            words = self._words(case.value)
            keys: set[str | Words] = {words, *words}
            for key in keys:
                self._bearers[case.types, key].setdefault(case.year, []).append(case)

    def identify(self, case: _Case) -> tuple[str, str, bool]:
        words, value = self._words(case.value), case.value
        if case.traits & _PARTIAL or (case.traits & Trait.BORROWED_NAME and self._is_relative(case, words)):
            part = words[:2] if case.traits & _PARTIAL == Trait.HEADLINE else words[-1:]
            bearers = self._called(case, part)
            if bearers:
                person = _clear(bearers, [self._ends(each.value) for each in bearers])
                bearers = [each for each in bearers if self._ends(each.value) == person]
                value = _commonest(bearers, [each.value for each in bearers])[0] if bearers else ""
            elif not _may_be_whole(case, words):
                value = ""
        else:
            # People change their company or club, but seldom their country.
            bearers = self._near(case, words, anytime=case.types.startswith("COUNTRY "))
        if not bearers or _is_placed(case):
            return case.entity, value, False
        owner = _clear(bearers, [each.entity for each in bearers]) or ""
        return owner, value, bool(case.traits & Trait.UNPLACED)

    def _near(self, case: _Case, key: str | Words, anytime: bool) -> list[_Case]:
        """Bearers in the years around the case's; if there are none and `anytime`, in any year."""
        by_year = self._bearers.get((case.types, key), {})
        near = range(case.year - _NEAR_YEARS, case.year + _NEAR_YEARS + 1)
        years = [year for year in near if year in by_year] or (
            list(by_year) if anytime or not case.year else []
        )
        found = [bearer for year in years for bearer in by_year[year]]
        return [each for each in found if each.entity == case.entity] if _is_placed(case) else found

    def _called(self, case: _Case, part: Words) -> list[_Case]:
        """Those whom the case's title and that part of a name fit: "President Clinton" is no senator."""
        found = self._near(case, part[-1], anytime=False) if part else []
        titled = [each for each in found if each.title == case.title or not case.title]
        return [each for each in titled if part[0] in self._words(each.value)]

    def _is_relative(self, case: _Case, words: Words) -> bool:
        """Whether the corpus gives the title only to someone else of that surname."""
        bearers = self._called(case, words[-1:])
        return bool(bearers) and all(words[0] not in self._words(each.value) for each in bearers)

    def _ends(self, name: str) -> tuple[str, str]:
        """What spellings of one name share: "Mohamed Morsi" and "Mohammed Morsi"."""
        return self._words(name)[0][:2], self._words(name)[-1]


def _is_placed(case: _Case) -> bool:
    return bool(case.entity) and not case.traits & Trait.UNPLACED


def _may_be_whole(case: _Case, words: Words) -> bool:
    """One word may be a whole name, but only prose that ties it to its entity is believed."""
    if case.traits & Trait.SHORT_NAME:
        return case.traits == Trait.SHORT_NAME | Trait.TIED
    return len(words) <= _LONGEST_HEADLINE_NAME


def _commonest(bearers: list[_Case], readings: list[Reading]) -> tuple[Reading, float]:
    """The reading with the most rows behind it, and its share."""
    counts: Counter[Reading] = Counter()
    for bearer, reading in zip(bearers, readings, strict=True):
        counts[reading] += bearer.rows
    count, reading = max((count, reading) for reading, count in counts.items())
    return reading, count / counts.total()


def _clear(bearers: list[_Case], readings: list[Reading]) -> Reading | None:
    if len(set(readings)) == 1:
        return readings[0]
    reading, share = _commonest(bearers, readings)
    return reading if share >= _CLEAR_SHARE else None
