"""Typed mentions: what a tagger gives, and the steps that follow every tagger."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, Protocol, Self

import numpy as np

from tfwin_kb import english
from tfwin_kb.arrays import look_up, reduce_spans, spread
from tfwin_kb.sorting import stable_order
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.tokens import Tokens

PEOPLE = 0  # a type's number is its place among the gazetteer's types, where that of people comes first
UNTYPED = -1  # a lone capitalised word, which may be the surname of someone named elsewhere


class Mentions(NamedTuple):
    """Spans of tokens, in order and not overlapping."""

    start: np.ndarray
    end: np.ndarray
    type: np.ndarray
    spelling: np.ndarray  # its number in the gazetteer, or -1

    @classmethod
    def unlisted(cls, start: np.ndarray, end: np.ndarray, kind: np.ndarray) -> Self:
        return cls(start, end, kind, np.full(len(start), -1))

    @classmethod
    def stacked(cls, parts: Iterable["Mentions"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def merged(cls, parts: Iterable["Mentions"], length: int) -> Self:
        """Of mentions that overlap, the one from the earlier part stays."""
        taken, kept = np.zeros(length, bool), []
        for part in parts:
            kept.append(free := part.where(~part.any_of(taken)))
            taken[spread(free.start, free.end)] = True
        together = cls.stacked(kept)
        return together.where(np.argsort(together.start, kind="stable"))

    def where(self, chosen: np.ndarray) -> Self:
        places = np.flatnonzero(chosen) if chosen.dtype == bool else chosen  # a mask is slow to apply
        return type(self)(*(column.take(places) for column in self))

    def within(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The numbers of the mentions that start in some spans."""
        return spread(np.searchsorted(self.start, starts), np.searchsorted(self.start, ends))

    def cover(self, length: int) -> np.ndarray:
        """Which tokens lie in a mention."""
        covered = np.zeros(length, bool)
        covered[spread(self.start, self.end)] = True
        return covered

    def any_of(self, marked: np.ndarray) -> np.ndarray:
        """Which mentions hold a marked token."""
        return reduce_spans(np.logical_or, marked, self.start, self.end)


class Tagger(Protocol):
    def __call__(self, tokens: Tokens, known: Mentions) -> Mentions:
        """All the mentions of a batch, given the places where the gazetteer's spellings stand."""


def resolve_surnames(tokens: Tokens, mentions: Mentions) -> tuple[Mentions, np.ndarray]:
    """The typed mentions, and for each the one that gives its name.

    That is itself or, for part of a name, the only person in the same text whose name has that part.
    """
    last = mentions.end - 1 - (tokens.flags[mentions.end - 1] & lx.SUFFIX != 0)
    first_word, last_word = tokens.word_in_text.take(mentions.start), tokens.word_in_text.take(last)
    short = is_short(tokens, mentions.start, mentions.end)
    plain = tokens.flags[mentions.start] & lx.HEADLINE == 0
    full = np.flatnonzero((mentions.type == PEOPLE) & ~short & plain)

    def only_bearer(
        bearers: np.ndarray, word: np.ndarray, other: np.ndarray, wanted: np.ndarray
    ) -> np.ndarray:
        """The first of the bearers with each wanted word; -1 if there is none, and -2 if they differ."""
        bearers = bearers[stable_order(word[bearers])]
        keys, others = word[bearers], other[bearers]
        differ = np.flatnonzero((keys[1:] == keys[:-1]) & (others[1:] != others[:-1]))
        bearers[keys.searchsorted(keys[differ])] = -2
        return look_up(keys, bearers, wanted)

    source = np.arange(len(mentions.start))
    parts = np.flatnonzero(short & ((mentions.type == PEOPLE) | (mentions.type == UNTYPED)))
    wanted = last_word[parts]
    bearer = only_bearer(full, last_word, first_word, wanted)
    # In much of Asia the family name comes first.
    bearer = np.where(bearer == -1, only_bearer(full, first_word, last_word, wanted), bearer)
    # "President Bush" is not "Governor Jeb Bush", though "Mr. Bush" and "leader Bush" may be.
    titled = tokens.flags[mentions.start - 1] & (lx.TITLE | lx.HONORIFIC) == lx.TITLE
    titled &= ~tokens.among("leader", "counterpart", "incumbent", at=mentions.start - 1)
    title, found = tokens.word[mentions.start - 1], np.maximum(bearer, 0)
    bearer[(bearer >= 0) & titled[parts] & titled[found] & (title[parts] != title[found])] = -1
    # An article gives a name in full before it shortens it. One that comes later is a relative's.
    later = plain[parts] & (bearer > parts) & (last_word[found] == last_word[parts])
    is_kin = partial(tokens.among, *english.words("kin"), "lady")
    previous = mentions.start[found] - 1
    is_relative = is_kin(at=previous) | (is_kin(at=previous - 1) & tokens.among(",", at=previous))
    bearer[later | ((bearer >= 0) & is_relative & (titled[parts] | (bearer > parts)))] = -1
    # "Obama" is the President Obama of the same text, even if that text has no more of his name.
    alone = parts[(bearer == -1) & (mentions.type[parts] == PEOPLE) & titled[parts] & plain[parts]]
    namesake = only_bearer(alone, last_word, last_word, wanted)
    bearer = np.where((namesake >= 0) & (mentions.type[parts] == UNTYPED), namesake, bearer)
    source[parts[bearer >= 0]] = bearer[bearer >= 0]
    kind = mentions.type[source]
    typed = kind != UNTYPED
    return mentions._replace(type=kind).where(typed), (np.cumsum(typed) - 1)[source[typed]]


def is_short(tokens: Tokens, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Which spans are less than a full name: "Fox", "al-Assad", "Kuroda-Smith"."""
    first, second = tokens.flags[start], tokens.flags[start + 1]
    led = (first & (lx.PARTICLE | lx.GIVEN) == lx.PARTICLE) | (second & (lx.HYPHENATED | lx.SUFFIX) != 0)
    return (end - start == 1) | ((end - start == 2) & led)
