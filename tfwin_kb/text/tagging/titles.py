"""The titles that belong to a name, and what they tell of its type: "Acme's new CEO", "coach of Ajax"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfwin_kb import english
from tfwin_kb.entity_types import EntityType
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Phrases
from tfwin_kb.text.marks import after, before
from tfwin_kb.text.mentions import UNTYPED
from tfwin_kb.text.tagging.words import Words
from tfwin_kb.text.tokens import split

_LONGEST_TITLE = 5  # tokens, with its qualifiers
_FARTHEST_TITLE = 7  # tokens from "names" to the title in "Acme names Jane Doe as new CEO"


class Told(NamedTuple):
    """For each span, the types that its titles stand for, as bits by the types' numbers."""

    surely: np.ndarray
    loosely: np.ndarray
    possibly: np.ndarray


class TypeTitles:
    """Every wording of the titles in the types' files."""

    def __init__(self, types: Sequence[EntityType]) -> None:
        bits: dict[str, list[int]] = {}
        for number, kind in enumerate(types):
            for strength, titles in enumerate((kind.titles, kind.loose_titles, kind.shared_titles)):
                for wording in (each for title in titles for each in english.wordings(english.role(title))):
                    if wording not in english.words("description"):  # the plurals
                        bits.setdefault(wording, [0, 0, 0])[strength] |= 1 << number
        self.nouns = {noun: number for number, kind in enumerate(types) for noun in kind.introducers}
        self.is_place = np.array([*(each.is_place for each in types), False])
        self.of_companies = sum(1 << number for number, each in enumerate(types) if each.is_company)
        self.phrases = Phrases(split(list(bits)))
        self.bits = np.array([*bits.values(), [0, 0, 0]], np.int64)


class Titles:
    """Those titles where they stand in one batch."""

    def __init__(self, words: Words, titles: TypeTitles) -> None:
        self._words, self._bits, self._is_place = words, titles.bits, titles.is_place
        start, end, number = titles.phrases.find(
            words.tokens.vocabulary, words.tokens.word, words.tokens.opens
        )
        self._starting, self._ending = np.full((2, len(words)), -1, np.int16)
        self._starting[start] = number
        self._ending[end[::-1] - 1] = number[::-1]  # of two that end together, the longer
        self._at, self._of_companies = words.among("at"), titles.of_companies
        self._noun_types = words.tokens.by_word(titles.nouns)
        noun = words.among(*titles.nouns)
        self._follows_noun = before(noun | words.comma & before(noun))
        self._precedes_noun = words.comma & after(words.among("a", "the") & after(noun))
        self.starts_sure_title = words.marked(start[titles.bits[number, 0] != 0])
        self._in_title = (words.title | words.qualifier | words.marked(start)) & words.inner
        self._in_title |= words.conjunction & before(words.title) & after(self._in_title)

    def of(self, start: np.ndarray, end: np.ndarray) -> Told:
        words = self._words
        bits = self._after(end + words.possessive[end], ~words.hyphenated[end])  # not "Right-winger"
        linked, owns_nothing = start - 1 - words.the[start - 1], ~words.possessive[end]
        owned = np.flatnonzero(words.of[linked] & owns_nothing)
        bits[owned] |= self._bits[self._ending[linked[owned] - 1]]
        employing = np.flatnonzero(self._at[linked] & owns_nothing)
        titled = self._bits[self._ending[linked[employing] - 1]]
        bits[employing, 1] |= (titled[:, 0] | titled[:, 1]) & self._of_companies
        appointing = np.flatnonzero(words.cue[end] & ~words.given[start])
        bits[appointing, 1] |= self._appointed(end[appointing])
        return Told(bits[:, 0], bits[:, 0] | bits[:, 1], bits[:, 0] | bits[:, 1] | bits[:, 2])

    def introduced(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The type that a noun beside each span gives it, or UNTYPED."""
        words, found = self._words, np.full(len(start), UNTYPED)
        asked = np.flatnonzero(self._follows_noun[start] | self._precedes_noun[end])
        start, end = start[asked], end[asked]

        def type_at(places: np.ndarray) -> np.ndarray:
            kind = self._noun_types[words.tokens.word.take(places, mode="clip")]
            return np.where(words.telling.take(places, mode="clip"), UNTYPED, kind)

        preceding = type_at(start - 1 - (words.comma[start - 1] & self._is_place_noun(start - 2)))
        kind = np.where(words.inner[start], preceding, UNTYPED)
        kind = np.where((kind == UNTYPED) & self._precedes_noun[end], type_at(end + 2), kind)
        found[asked] = np.where(words.given[start] | words.possessive[end], UNTYPED, kind)
        return found

    def _is_place_noun(self, places: np.ndarray) -> np.ndarray:
        """A comma may follow "capital". After "the carmaker," a new clause is likelier than its name."""
        return self._is_place[self._noun_types[self._words.tokens.word[places]]]

    def _after(self, places: np.ndarray, asked: np.ndarray) -> np.ndarray:
        going = np.flatnonzero(asked & self._in_title.take(places, mode="clip"))
        bits = np.zeros((len(places), 3), np.int64)
        places, found = places.take(going), np.zeros((len(going), 3), np.int64)
        in_title = np.ones(len(going), bool)
        for distance in range(_LONGEST_TITLE):
            in_title &= self._in_title.take(places + distance, mode="clip")
            found |= self._bits.take(
                np.where(in_title, self._starting.take(places + distance, mode="clip"), -1), 0
            )
        bits[going] = found
        return bits

    def _appointed(self, verbs: np.ndarray) -> np.ndarray:
        """The title in "X names Jane Doe as chief executive" and "X fires CEO Jane Doe"."""
        flags = self._words.tokens.flags
        bits = np.zeros(len(verbs), np.int64)
        going = np.flatnonzero(flags.take(verbs + 1, mode="clip") & (lx.CAPITAL | lx.QUALIFIER) != 0)
        for distance in range(1, _FARTHEST_TITLE):
            going = going[self._words.inner.take(verbs[going] + distance, mode="clip")]
            found = self._bits[self._starting[verbs[going] + distance]]
            # A country's leader appoints too, so a title that countries have tells nothing.
            bits[going] |= np.where(found[:, 2] == 0, found[:, 0], 0)
        return bits


def first_type(bits: np.ndarray) -> np.ndarray:
    """The lowest type among each set of bits, or UNTYPED."""
    return np.where(bits == 0, UNTYPED, np.bitwise_count((bits & -bits) - 1).astype(np.int64))
