"""Sentences as rows of units: words, mentions, and the phrases that stages of rules have joined."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import english
from tfwin_kb.arrays import places_in, spread, to_numpy
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Phrases
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.rules import Grammar, Kind
from tfwin_kb.text.tokens import Tokens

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
    phrases: list[str]  # the text of each `word`; empty for a unit that is no word
    symbol: np.ndarray
    kind: np.ndarray
    rows: np.ndarray  # the four columns below, which numpy moves together as fast as one of them alone

    @property
    def word(self) -> np.ndarray:
        return self.rows[:, 0]

    @property
    def start(self) -> np.ndarray:
        """In tokens."""
        return self.rows[:, 1]

    @property
    def end(self) -> np.ndarray:
        return self.rows[:, 2]

    @property
    def head(self) -> np.ndarray:
        """The first token of the mention or the word that the unit was joined around."""
        return self.rows[:, 3]

    @cached_property
    def views(self) -> tuple[memoryview, ...]:
        """Kind, word, start, end and head. Python slices these, and reads them singly, faster than arrays."""
        return tuple(each.data for each in (self.kind, self.word, self.start, self.end, self.head))

    @cached_property
    def breaks(self) -> np.ndarray:
        return np.flatnonzero(self.kind == Kind.BREAK.value)

    @cached_property
    def dates(self) -> np.ndarray:
        return np.flatnonzero(self.kind == Kind.DATE.value)

    def mention(self, units: np.ndarray) -> np.ndarray:
        """The mention at the head of each unit; -1 for the unit -1."""
        return np.where(units >= 0, self.passage.mention_at[self.head[units]], -1)

    def joined(self, start: np.ndarray, end: np.ndarray, head: np.ndarray, kind: np.ndarray | int) -> Self:
        """With each span as one unit. Spans that overlap become one, around the last of their heads."""
        stays = np.ones(len(self.symbol), bool)
        stays[spread(start + 1, end)] = False
        first = np.flatnonzero(stays)
        symbol, kinds, rows = (each.take(first, axis=0) for each in (self.symbol, self.kind, self.rows))
        joined = replace(self, symbol=symbol, kind=kinds, rows=rows)
        place = np.searchsorted(first, head, "right") - 1
        symbol[place], kinds[place] = self.symbol[head] - self.kind[head] + kind, kind
        joined.word[place], joined.head[place] = len(self.phrases) - 1, self.head[head]
        joined.end[place] = self.end[first[place + 1] - 1]  # a break is never joined, so a unit follows
        return joined


def units_of(passage: Passage, grammar: Grammar, wanted: np.ndarray) -> Units:
    """The units of the sentences that hold the wanted tokens."""
    tokens, mentions = passage.tokens, passage.mentions
    first, last = tokens.sentences_with(wanted)
    places = spread(first, last)
    listed, groups, finder, longer = _listed(grammar)
    # These sentences may be few, so they get a vocabulary of their own.
    word, number = tokens.word.take(places), np.zeros(len(tokens.vocabulary), np.intp)
    number[word] = 1
    used = np.flatnonzero(number)
    number[used] = np.arange(len(used))
    word, vocabulary = number.take(word), tokens.vocabulary.take(used)
    phrases = [*tokens.spelled[used].tolist(), *longer.to_pylist(), ""]
    group = np.append(groups[places_in(pa.concat_arrays([vocabulary, longer]), listed)], 0)
    kind = _kinds(tokens, places, _by_ending(vocabulary).take(word))
    end, inside = places + 1, passage.in_mention.take(places)
    # "Mr." and quotation marks change no meaning.
    idle = tokens.among(*_QUOTATION_MARKS, *english.words("honorific"), at=places) & ~inside

    begins, ends, phrase = finder.find(vocabulary, word, tokens.opens.take(places))
    begins, ends, phrase = (each[~inside[begins]] for each in (begins, ends, phrase))
    free = ~inside[ends - 1] & (begins >= np.maximum.accumulate(np.append(0, ends))[:-1])
    begins, ends = begins[free], ends[free]
    word[begins], end[begins] = len(vocabulary) + phrase[free], end[ends - 1]
    inside[spread(begins + 1, ends)] = True
    mention = passage.mention_at.take(places)
    named = np.flatnonzero(mention >= 0)
    mention = mention[named].astype(np.intp)
    word[named], end[named], inside[named] = len(phrases) - 1, mentions.end[mention], False
    kind[named] = passage.mention_kind[mention]

    # The breaks are put after the tokens, and then all are taken in the order of the text.
    edges, kept = np.append(first, len(tokens.word) - 1), np.flatnonzero(~(inside | idle))
    at = np.searchsorted(kept, np.append(0, np.cumsum(last - first)))
    order = np.insert(kept, at, len(places) + np.arange(len(edges)))
    rows = np.empty((len(places) + len(edges), 4), np.int32)
    np.stack([word, places, end, places], axis=1, out=rows[: len(places)])
    rows[len(places) :, 0], rows[len(places) :, 1:] = len(phrases) - 1, edges[:, None]
    rows = rows.take(order, axis=0)
    kind = np.append(kind, np.full(len(edges), Kind.BREAK, np.int8)).take(order)
    return Units(passage, phrases, (group * len(Kind)).take(rows[:, 0]) + kind, kind, rows)


def _by_ending(vocabulary: pa.Array) -> np.ndarray:
    kind = np.full(len(vocabulary), Kind.PLAIN, np.int8)
    long = np.flatnonzero(to_numpy(pc.binary_length(vocabulary)) >= _SHORTEST_INFLECTED)
    words = vocabulary.take(long)
    for name, endings in _ENDINGS.items():
        for ending in endings:
            kind[long[to_numpy(pc.ends_with(words, ending))]] = name
    return kind


def _kinds(tokens: Tokens, places: np.ndarray, by_ending: np.ndarray) -> np.ndarray:
    kind, flags = by_ending.copy(), tokens.flags.take(places)

    def mark(name: Kind, present: int, absent: int = 0) -> None:
        kind[np.flatnonzero(flags & np.uint32(present | absent) == np.uint32(present))] = name

    mark(Kind.MARK, 0, lx.LOWER | lx.CAPITAL)
    kind[np.flatnonzero((flags & lx.CAPITAL != 0) & (kind == Kind.PLAIN.value))] = Kind.OPENING
    mark(Kind.CAPITALISED, lx.CAPITAL, lx.OPENS | lx.HEADLINE)
    mark(Kind.FUNCTION, lx.FUNCTION)
    kind[(kind == Kind.FUNCTION.value) & (by_ending == Kind.ADVERB.value)] = Kind.ADVERB
    mark(Kind.CALENDAR, lx.TIME | lx.CAPITAL | lx.FUNCTION)
    mark(Kind.CALENDAR, lx.TIME | lx.CAPITAL | lx.ABBREVIATION)
    mark(Kind.NUMBER, lx.NUMBER)
    mark(Kind.YEAR, lx.NUMBER | lx.TIME)
    mark(Kind.ORDINAL, lx.ORDINAL)
    # "Under Secretary" is a title, but "under Secretary X" and "Under President X" are not.
    capitals = np.flatnonzero(flags & (lx.CAPITAL | lx.OPENS | lx.HEADLINE) == lx.CAPITAL)
    kind[capitals[tokens.among("under", at=places[capitals])]] = Kind.CAPITALISED
    return kind


@lru_cache(maxsize=64)
def _listed(grammar: Grammar) -> tuple[pa.Array, np.ndarray, Phrases, pa.Array]:
    """The rules' words, their groups (and 0 for any other), and those of several tokens, ready to find."""
    group = grammar.alphabet.group
    longer = [phrase for phrase in group if " " in phrase]
    return (
        pa.array(list(group), pa.string()),
        np.array([*group.values(), 0], np.intp),
        Phrases([tuple(phrase.split(" ")) for phrase in longer]),
        pa.array(longer, pa.string()),
    )
