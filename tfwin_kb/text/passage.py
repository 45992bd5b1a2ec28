"""A tagged batch, with what the rules look up in it."""

from bisect import bisect_right
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb import english
from tfwin_kb.arrays import after, join_spans, spread, to_numpy
from tfwin_kb.entity_types import EntityType
from tfwin_kb.sorting import distinct
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.cut_names import begins_earlier, goes_on
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.naming import Naming
from tfwin_kb.text.rules import Kind
from tfwin_kb.time.dates import date_or_none

# These stand for the two mentions in a pattern until their types are known.
ENTITY, VALUE = "$ENTITY", "$VALUE"
_TYPED_WORDS = ("$year", "$ordinal", "$number", "$time", ENTITY, VALUE)
_LEAD_TOKENS = 45  # a headline, a dateline and the start of the first sentence
_BRIEF_TOKENS = 110  # an item that is all lead


class Passage:
    def __init__(self, naming: Naming, dates: pa.Array) -> None:
        """`dates` has each document's."""
        self.naming, self.types, self.tokens = naming, naming.gazetteer.kinds, naming.tokens
        self.mentions = mentions = naming.mentions
        encoded = dates.dictionary_encode()
        self.days = list(map(date_or_none, encoded.dictionary.to_pylist()))
        self.day = to_numpy(encoded.indices)  # of each document, as its place among the `days`
        self.published = [self.days[each] for each in self.day.tolist()]
        self.mention_at = np.full(len(self.tokens.word), -1, np.int32)
        self.mention_at[mentions.start] = np.arange(len(mentions.start))
        self.in_mention = mentions.cover(len(self.tokens.word))
        self.mention_kind = np.array([_kind(each) for each in self.types])[mentions.type]
        adjective = (mentions.spelling >= 0) & naming.gazetteer.is_adjective[mentions.spelling]
        self.mention_kind[adjective & (self.mention_kind != Kind.NAME)] = Kind.DEMONYM
        self.document = self.tokens.text_of(mentions.start)  # of each mention
        self._names = np.full(len(mentions.start), "", object)
        self._is_named = np.zeros(len(mentions.start), bool)

    def names(self, mentions: np.ndarray) -> np.ndarray:
        """What some mentions are called. Part of a name gives the whole."""
        sources = self.naming.named_by[mentions]
        is_new = np.zeros_like(self._is_named)
        is_new[sources] = ~self._is_named[sources]
        self._is_named |= is_new
        new = np.flatnonzero(is_new)
        for kind in distinct(self.mentions.type[new]).tolist():
            chosen = new[self.mentions.type[new] == kind]
            self._names[chosen] = self.naming.names(self.mentions.where(chosen), self.types[kind].name)
        return self._names[sources]

    def person(self, mention: int) -> str:
        """The name of one mention of a person."""
        return self._people[mention]

    @cached_property
    def _people(self) -> list[str]:
        mentions, names = np.flatnonzero(self.mention_kind == Kind.NAME), np.empty_like(self._names)
        names[mentions] = self.names(mentions)
        return names.tolist()

    @cached_property
    def entity_keys(self) -> np.ndarray:
        """A number that a document's mentions of one entity mostly share: "Acme Corp" and "Acme"."""
        tokens, mentions = self.tokens, self.mentions
        keys = tokens.word[mentions.start].astype(np.int64)
        common = np.flatnonzero(tokens.has(lx.COMMON | lx.HEAD | lx.QUALIFIER | lx.TITLE, at=mentions.start))
        last = mentions.end[common] - 1
        last -= (tokens.flags[last] & lx.LEGAL != 0) & (last > mentions.start[common])
        keys[common] += (tokens.word[last] + 1) * len(tokens.vocabulary)
        listed = np.flatnonzero((mentions.spelling >= 0) & (self.mention_kind != Kind.NAME))
        keys[listed] = -1 - pd.factorize(self.names(listed))[0]
        return pd.factorize(keys)[0].astype(np.int64)

    @cached_property
    def cut_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """Which mentions are of a body whose name seems to begin earlier; and to go on."""
        found = np.zeros((2, len(self.mention_kind)), bool)
        asked = np.flatnonzero((self.mention_kind == Kind.BODY) & (self.mentions.spelling < 0))
        bodies = self.mentions.where(asked)
        found[:, asked] = [each(self.tokens, self.in_mention, bodies) for each in (begins_earlier, goes_on)]
        return found[0], found[1] | self._are_branches()

    @cached_property
    def is_first_of_two(self) -> np.ndarray:
        """One of two seats or owners is not the one: "based in Lima and Quito", "of Acme and Borex"."""
        tokens, mentions, kind = self.tokens, self.mentions, self.mention_kind
        found = tokens.among("and", at=mentions.end) & tokens.among("in", "of", "by", at=mentions.start - 1)
        found[:-1] &= mentions.start[1:] == mentions.end[:-1] + 1
        is_place, is_body = (kind == Kind.PLACE) | (kind == Kind.COUNTRY), kind == Kind.BODY
        return found & (is_body & after(is_body) | is_place & after(is_place))

    def _are_branches(self) -> np.ndarray:
        """As in "president of Acme in Peru" and "leader of the Greens in parliament"."""
        tokens, end = self.tokens, self.mentions.end
        found = (self.mention_kind == Kind.BODY) & tokens.among("in", at=end) & ~tokens.opens[end]
        place = end[found] + 1
        beyond = self.mentions.end[self.mention_at[place]]
        is_town = tokens.among(",", at=beyond) & self.has_kind(beyond + 1, Kind.PLACE)  # "in Peru, Indiana"
        is_country = self.has_kind(place, Kind.COUNTRY) & ~is_town & ~tokens.among("'s", "'", at=beyond)
        is_unlisted = self.mentions.spelling[found] < 0
        found[found] = (is_country & is_unlisted) | tokens.among("parliament", at=place)
        return found

    def has_kind(self, places: np.ndarray, kind: Kind) -> np.ndarray:
        """Whether a mention of a kind starts at each place."""
        mention = self.mention_at.take(places, mode="clip")
        return np.asarray((mention >= 0) & (self.mention_kind[mention] == kind))

    def types_with(self, title: str) -> tuple[int, ...]:
        """The types whose entities can have all the roles of a title: "president and CEO" is a company's."""
        return _types_with(self.naming.gazetteer, english.read_title(title).roles)

    def words(self, start: int, end: int) -> list[str]:
        return [self._spelled[word] for word in self.tokens.word.data[start:end]]

    def texts(self, start: np.ndarray, end: np.ndarray) -> pa.Array:
        return join_spans(self.tokens.vocabulary, self.tokens.word, start, end)

    def opens_document(self, document: int, sentence_start: int) -> bool:
        start: int = self.tokens.text_starts.item(document)
        return sentence_start - start < _LEAD_TOKENS and self.stretch_start(sentence_start) == start

    def stretch_start(self, place: int) -> int:
        """The first token from which the text runs to a place with nothing left out."""
        return self._stretch_starts[bisect_right(self._stretch_starts, place) - 1]

    @cached_property
    def _stretch_starts(self) -> memoryview:
        return np.sort(np.append(self.tokens.text_starts, self.tokens.gaps)).data

    @cached_property
    def is_brief(self) -> np.ndarray:
        """By document."""
        is_brief = np.diff(self.tokens.text_starts) <= _BRIEF_TOKENS
        is_brief[self.tokens.text_of(self.tokens.gaps)] = False
        return is_brief

    def patterns(self, start: np.ndarray, end: np.ndarray, entity: np.ndarray, value: np.ndarray) -> pa.Array:
        """The pattern of each span of tokens, in which two mentions are the ENTITY (or -1) and the VALUE."""
        vocabulary, words, kept = self._pattern_words
        places, row = spread(start, end), np.repeat(np.arange(len(start)), end - start)
        chosen = np.flatnonzero(kept[places])
        places, row = places[chosen], row[chosen]
        word, mention = words[places], self.mention_at[places]
        word[(mention == entity[row]) & (mention >= 0)] = len(vocabulary) - 2
        word[mention == value[row]] = len(vocabulary) - 1
        bounds = np.searchsorted(row, np.arange(len(start) + 1))
        return join_spans(vocabulary, word, bounds[:-1], bounds[1:])

    def pattern_words(self, start: int, end: int, slots: dict[int, str]) -> list[str]:
        """Like `patterns`, for one span. `slots` are by mention."""
        spelled, (word, kept, mention) = self._spelled, self._pattern_views
        return [slots.get(mention[each]) or spelled[word[each]] for each in range(start, end) if kept[each]]

    @cached_property
    def _pattern_views(self) -> tuple[memoryview, ...]:
        """Python reads single items of these faster than those of arrays."""
        return tuple(each.data for each in (*self._pattern_words[1:], self.mention_at))

    @cached_property
    def _spelled(self) -> list[str]:
        """The vocabulary, and after it the words that only patterns have."""
        return [*self.tokens.spelled.tolist(), *self._typed_words]

    @property
    def _typed_words(self) -> list[str]:
        return [*(f"${each.name.lower()}" for each in self.types), *_TYPED_WORDS]

    @cached_property
    def _pattern_words(self) -> tuple[pa.Array, np.ndarray, np.ndarray]:
        """A vocabulary with the types, each token's word in it, and which tokens a pattern has."""
        tokens, flags = self.tokens, self.tokens.flags
        vocabulary = pa.concat_arrays([tokens.vocabulary, pa.array(self._typed_words)])
        year, ordinal, number, time, *_ = range(len(vocabulary) - len(_TYPED_WORDS), len(vocabulary))
        word = tokens.word.astype(np.int32)
        word[flags & (lx.TIME | lx.FUNCTION | lx.LOWER) == lx.TIME | lx.FUNCTION] = time
        numbers = np.flatnonzero(flags & lx.NUMBER != 0)
        word[numbers] = np.select(
            [flags[numbers] & lx.ORDINAL != 0, flags[numbers] & lx.TIME != 0], [ordinal, year], number
        )
        word[self.mentions.start] = len(tokens.vocabulary) + self.mentions.type
        # "Mr." and the rank in "President Gen. X" change no meaning.
        kept = ~self.in_mention & (flags & lx.HONORIFIC == 0) & ~tokens.among('"')
        kept[self.mentions.start] = True
        return vocabulary, word, kept


@lru_cache(maxsize=1 << 16)
def _types_with(gazetteer: Gazetteer, roles: tuple[str, ...]) -> tuple[int, ...]:
    known = list(filter(None, (_types_having(gazetteer, role) for role in roles)))
    return tuple(sorted(frozenset.intersection(*known) or frozenset.union(*known))) if known else ()


@lru_cache(maxsize=1 << 16)
def _types_having(gazetteer: Gazetteer, role: str) -> frozenset[int]:
    return frozenset(place for place, kind in enumerate(gazetteer.kinds) if kind.has_title(role))


def _kind(kind: EntityType) -> Kind:
    if kind.is_person or kind.is_country:
        return Kind.NAME if kind.is_person else Kind.COUNTRY
    return Kind.BODY if kind.is_body else Kind.PLACE
