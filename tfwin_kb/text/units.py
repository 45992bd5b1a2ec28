"""Sentences as rows of units: words, mentions, and the phrases that stages of rules have joined."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import english
from tfwin_kb.arrays import places_in, spread, to_numpy
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Phrases
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.rules import Grammar, Kind

_ENDINGS = {
    Kind.ED_WORD: ("ed",),
    Kind.ING_WORD: ("ing",),
    Kind.ADVERB: ("ly",),
    Kind.ADJECTIVE: ("ant", "ous", "ive", "ist", "ful", "ish", "ible", "able", "less"),
}
_SHORTEST_INFLECTED = 5  # letters; "red", "king" and "ally" are plain
_QUOTATION_MARKS = ('"', "`")


@dataclass(frozen=True)
class Units:
    """One entry for each unit. A break stands before each sentence, and after the last."""

    passage: Passage
    phrases: np.ndarray  # the text of each `word`; empty for a unit that is no word
    symbol: np.ndarray
    word: np.ndarray
    start: np.ndarray  # in tokens
    end: np.ndarray
    head: np.ndarray  # the first token of the mention or the word that the unit was joined around

    @cached_property
    def kind(self) -> np.ndarray:
        # numpy divides faster than it takes a remainder.
        return self.symbol - self.symbol // len(Kind) * len(Kind)

    @cached_property
    def text(self) -> np.ndarray:
        return self.phrases.take(self.word)

    @cached_property
    def breaks(self) -> np.ndarray:
        return np.flatnonzero(self.kind == Kind.BREAK)

    def mention(self, units: np.ndarray) -> np.ndarray:
        """The mention at the head of each unit; -1 for the unit -1."""
        return np.where(units >= 0, self.passage.mention_at[self.head[units]], -1)

    def joined(self, start: np.ndarray, end: np.ndarray, head: np.ndarray, kind: np.ndarray | int) -> Self:
        """With each span as one unit. Spans that overlap become one, around the last of their heads."""
        continues = np.zeros(len(self.symbol), bool)
        continues[spread(start + 1, end)] = True
        first = np.flatnonzero(~continues)
        symbol, word, starts, ends, heads = (
            each.take(first) for each in (self.symbol, self.word, self.start, self.end, self.head)
        )
        place = np.searchsorted(first, head, "right") - 1
        symbol[place] = self.symbol[head] // len(Kind) * len(Kind) + kind
        word[place], heads[place] = len(self.phrases) - 1, self.head[head]
        ends[place] = self.end[first[place + 1] - 1]  # a break is never joined, so a unit follows
        return replace(self, symbol=symbol, word=word, start=starts, end=ends, head=heads)


def units_of(passage: Passage, grammar: Grammar, wanted: np.ndarray) -> Units:
    """The units of the sentences that hold the wanted tokens."""
    tokens, mentions = passage.tokens, passage.mentions
    first, last = tokens.sentences_with(wanted)
    places = spread(first, last)
    listed, groups, finder, longer = _listed(grammar)
    # These sentences may be few, so they get a vocabulary of their own.
    word, used = pd.factorize(tokens.word[places])
    vocabulary = tokens.vocabulary.take(used)
    kind = _kinds(passage, places, _by_ending(vocabulary)[word])
    end, inside = places + 1, passage.in_mention[places]
    # "Mr." and quotation marks change no meaning.
    idle = tokens.among(*_QUOTATION_MARKS, *english.words("honorific"), at=places) & ~inside

    begins, ends, phrase = finder.find(vocabulary, word, tokens.opens[places])
    begins, ends, phrase = (each[~inside[begins]] for each in (begins, ends, phrase))
    free = ~inside[ends - 1] & (begins >= np.maximum.accumulate(np.append(0, ends))[:-1])
    begins, ends = begins[free], ends[free]
    word[begins], end[begins] = len(vocabulary) + phrase[free], end[ends - 1]
    inside[spread(begins + 1, ends)] = True
    phrases = np.concatenate([tokens.spelled[used], longer, [""]])
    mention = passage.mention_at[places]
    named = np.flatnonzero(mention >= 0)
    word[named], end[named], inside[named] = len(phrases) - 1, mentions.end[mention[named]], False

    kept = np.flatnonzero(~(inside | idle))
    places, word, end = places[kept], word[kept], end[kept]
    symbol = groups[places_in(pa.array(phrases, pa.string()), listed)].take(word) * len(Kind) + kind[kept]
    at = np.append(np.searchsorted(places, first), len(places))
    edges = np.append(first, len(tokens.word) - 1)
    symbol, word = np.insert(symbol, at, Kind.BREAK), np.insert(word, at, len(phrases) - 1)
    start = np.insert(places, at, edges)
    return Units(passage, phrases, symbol, word, start, np.insert(end, at, edges), start)


def _by_ending(vocabulary: pa.Array) -> np.ndarray:
    kind = np.full(len(vocabulary), Kind.PLAIN, np.int8)
    long = np.flatnonzero(to_numpy(pc.binary_length(vocabulary)) >= _SHORTEST_INFLECTED)
    words = vocabulary.take(long)
    for name, endings in _ENDINGS.items():
        for ending in endings:
            kind[long[to_numpy(pc.ends_with(words, ending))]] = name
    return kind


def _kinds(passage: Passage, places: np.ndarray, by_ending: np.ndarray) -> np.ndarray:
    tokens = passage.tokens
    kind, flags = by_ending.copy(), tokens.flags[places]

    def mark(name: Kind, present: int, absent: int = 0) -> None:
        kind[np.flatnonzero(flags & np.uint32(present | absent) == np.uint32(present))] = name

    mark(Kind.MARK, 0, lx.LOWER | lx.CAPITAL)
    kind[(flags & lx.CAPITAL != 0) & (kind == Kind.PLAIN)] = Kind.OPENING
    mark(Kind.CAPITALISED, lx.CAPITAL, lx.OPENS | lx.HEADLINE)
    mark(Kind.FUNCTION, lx.FUNCTION)
    kind[(kind == Kind.FUNCTION) & (by_ending == Kind.ADVERB)] = Kind.ADVERB
    mark(Kind.CALENDAR, lx.TIME | lx.CAPITAL | lx.FUNCTION)
    mark(Kind.CALENDAR, lx.TIME | lx.CAPITAL | lx.ABBREVIATION)
    mark(Kind.NUMBER, lx.NUMBER)
    mark(Kind.YEAR, lx.NUMBER | lx.TIME)
    mark(Kind.ORDINAL, lx.ORDINAL)
    # "Under Secretary" is a title, but "under Secretary X" and "Under President X" are not.
    under = tokens.among("under", at=places) & (flags & (lx.CAPITAL | lx.OPENS | lx.HEADLINE) == lx.CAPITAL)
    kind[under] = Kind.CAPITALISED
    named = np.flatnonzero(passage.in_mention[places])
    kind[named] = passage.mention_kind[passage.mention_at[places[named]]]
    return kind


@lru_cache(maxsize=64)
def _listed(grammar: Grammar) -> tuple[pa.Array, np.ndarray, Phrases, np.ndarray]:
    """The rules' words, their groups (and 0 for any other), and those of several tokens, ready to find."""
    group = grammar.alphabet.group
    longer = [phrase for phrase in group if " " in phrase]
    return (
        pa.array(list(group), pa.string()),
        np.array([*group.values(), 0], np.intp),
        Phrases([tuple(phrase.split(" ")) for phrase in longer]),
        np.array(longer, object),
    )
