"""The symbols that stand for units while rules are matched.

A unit's symbol joins its kind to the group of its word. Words are in one group when no rule tells them apart.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum, auto
from functools import cache

import numpy as np

from tfwin_kb import english
from tfwin_kb.english.vocabulary import FORMS


class Kind(IntEnum):
    BREAK = 0  # stands between sentences
    # Words, by their looks.
    MARK = auto()
    NUMBER = auto()
    ORDINAL = auto()
    YEAR = auto()
    CALENDAR = auto()  # a month or a weekday, with its capital
    FUNCTION = auto()
    CAPITALISED = auto()  # where the capital means something
    OPENING = auto()  # capitalised because it opens a sentence or stands in a headline
    ED_WORD = auto()
    ING_WORD = auto()
    ADVERB = auto()
    ADJECTIVE = auto()
    PLAIN = auto()
    # Mentions.
    NAME = auto()  # of a person
    BODY = auto()
    COUNTRY = auto()
    DEMONYM = auto()
    PLACE = auto()  # any other
    # Phrases that a stage has joined.
    DATE = auto()
    ROLE = auto()
    POST = auto()
    TITLED = auto()  # a name with the title before it
    DESCRIBED = auto()  # a name with a title after it


class Alphabet:
    def __init__(self, used: Iterable[str], classes: Mapping[str, frozenset[str]]) -> None:
        """`used` are the words and `<classes>` of the rules. `classes` win over those of `english`."""
        members = {each: self._members(each, classes) for each in set(used) if not each.isupper()}
        belongs: dict[str, list[str]] = defaultdict(list)
        for each in sorted(members):
            for phrase in members[each]:
                belongs[phrase].append(each)
        groups: dict[tuple[str, ...], int] = {(): 0}
        self.group = {
            phrase: groups.setdefault(tuple(belongs[phrase]), len(groups)) for phrase in sorted(belongs)
        }
        self.size = len(groups) * len(Kind)
        self._groups = {each: sorted({self.group[phrase] for phrase in members[each]}) for each in members}

    def symbols(self, word: str) -> np.ndarray:
        """Which symbols a word, a `<class>` or a KIND stands for."""
        table = np.zeros((self.size // len(Kind), len(Kind)), bool)
        if word.isupper():
            table[:, Kind[word]] = True
        else:
            table[self._groups[word]] = True
        return table.ravel()

    @staticmethod
    def _members(word: str, classes: Mapping[str, frozenset[str]]) -> frozenset[str]:
        if not word.startswith("<"):
            return frozenset([word])
        names = word.strip("<>").split()
        return classes[names[0]] if names[0] in classes else _in_english(*names)


@cache  # every attribute's alphabet asks again
def _in_english(*names: str) -> frozenset[str]:
    listed, forms = [name for name in names if name not in FORMS], set(names).intersection(FORMS)
    english.words(*listed)  # a KeyError for a class that does not exist
    return frozenset(each.text for each in english.phrases(*listed) if not forms or each.form in forms)
