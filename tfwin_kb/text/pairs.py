"""Which mentions form a pair, and which words around them are its pattern.

Each token or mention of a sentence becomes one letter, and regular expressions over those letters describe how
English ties a role to its holder and its owner. They know no office: the words of a match are the pattern.

    P  the holder's type     O  the owner's type    D  the same as an adjective    m  any other mention
    T  a capitalised title   t  another title       Q  a qualifier                 N  another capitalised word
    f  of                    r  to, for, in, at     e  an article                  s  's
    k  a copula              c  a cue               a  a cue that appoints         v  another function word
    w  another word          ,  a comma or bracket  .  the end of a clause

A mention that has been paired turns lower-case, so that looser forms do not pair it again.
"""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tfwin_kb import patterns
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import after, before, join_spans, places_in, spread
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.relations import Relation
from tfwin_kb.text.tokens import Tokens


class Tie(IntEnum):
    """How closely a pair's wording ties its mentions."""

    SEED = 1
    PHRASE = 2  # one noun phrase: "Mexico's president, X"
    CLAUSE = 3  # "X is sworn in as President of Mexico"
    NEARBY = 4  # a few words apart, with no role
    UNPLACED = 5  # a role without an owner: "President X"
    UNPLACEABLE = 6  # the same, but perhaps of something else: "club president X"


_ROLE = "Q{0,5}[Tt][QTt]{0,6}"
_PREDICATE = "a?(?P<holder>[Pp])[^PpODod.]{0,8}?[kca]e?"
_HOLDER, _OWNER, _EITHER = "(?P<holder>P)", "(?P<owner>O)", "(?P<owner>[OD])"
_OWNED = f"{_EITHER}(?:s[Nw]{{0,2}}|N{{0,2}})"  # "Mexican", "Mexico's embattled"
_OF_OWNER = f"[fr]e?{_OWNER}(?!s)"
# In order of precedence.
_FORMS = [
    (tie, re.compile(expression.encode()))
    for tie, expression in [
        (Tie.PHRASE, f"Q{{0,3}}{_OWNED}{_ROLE}(?:[fr]e?[Om])?{_HOLDER}"),
        (Tie.PHRASE, f"{_ROLE}{_OF_OWNER}{_HOLDER}"),
        (Tie.PHRASE, f"{_ROLE}{_HOLDER}fe?{_OWNER}(?![sTtQ])"),
        (Tie.PHRASE, f"Q{{0,3}}(?P<owner>D)w{{1,2}}Q{{0,2}}t[Qt]{{0,2}}{_HOLDER}"),
        (Tie.PHRASE, f"{_HOLDER},e?Q{{0,3}}{_OWNED}{_ROLE}(?![QTtPp])(?:[fr]e?[mN])?"),
        (Tie.PHRASE, f"{_HOLDER},e?{_ROLE}{_OF_OWNER}"),
        (Tie.PHRASE, f"Q{{0,3}}{_OWNED}{_ROLE},{_HOLDER}"),
        (Tie.PHRASE, f"{_ROLE}{_OF_OWNER},{_HOLDER}"),
        (Tie.UNPLACED, f"(?<![QTtODodmNs])(?:(?<!w)|(?=[QT])){_ROLE}{_HOLDER}(?!f)"),
        (Tie.UNPLACEABLE, f"(?<=[ws]){_ROLE},?{_HOLDER}(?!f)"),
        (Tie.CLAUSE, f"{_PREDICATE}{_ROLE}fe?{_OWNER}(?!s)"),
        (Tie.CLAUSE, f"{_PREDICATE}Q{{0,3}}{_OWNED}{_ROLE}(?![QTtPp])(?:fe?[mN])?"),
        (Tie.UNPLACED, f"{_PREDICATE}{_ROLE}(?![QTtPpfmN])"),
        (Tie.NEARBY, f"Q{{0,3}}{_EITHER}s?[wNQcak]{{0,2}}{_HOLDER}"),
        (Tie.NEARBY, f"{_HOLDER}(?<![Tt]P)[^PpODodTt.]{{0,4}}{_EITHER}(?:Q{{1,2}}[wN]|(?<=O)(?![sTtQ]))"),
    ]
]
_SAME_TYPE_FORM = re.compile(rb"(?=(P[^Pp.]{1,4}P))")
_LETTERS = {
    "f": ("of",),
    "r": ("to", "for", "in", "at"),
    "e": ("the", "a", "an"),
    "s": ("'s", "'"),
    "k": ("as", "is", "was", "be", "been", "being", "remains", "remained", "becoming"),
    ",": (",", "(", ")"),
    ".": (".", ";", ":", "?", "!", "|"),
}


class Pairs(NamedTuple):
    """Spans of units, and the units of their two mentions. `owner` is -1 where the span names none."""

    start: np.ndarray
    end: np.ndarray
    holder: np.ndarray
    owner: np.ndarray
    tie: np.ndarray


class Units:
    """The sentences that mention a holder, with each mention as one unit and a break before each sentence."""

    def __init__(self, tokens: Tokens, mentions: Mentions, holder: np.ndarray, types: list[str]) -> None:
        first, last = tokens.sentence_around(mentions.start[holder])
        first, distinct = np.unique(first, return_index=True)
        places = spread(first, last[distinct])
        mention = np.full(len(tokens.word), -1, np.int32)
        mention[spread(mentions.start, mentions.end)] = -2
        mention[mentions.start] = np.arange(len(mentions.start))
        honorific = (tokens.flags[places] & lx.HONORIFIC != 0) & (tokens.flags[places] & lx.OPENS == 0)
        places = places[(mention[places] != -2) & ~honorific]
        self.token = np.repeat(places, 1 + tokens.opens[places])
        self.is_break = after(self.token) == self.token
        self.is_break[-1:] = False
        self.mention = np.where(self.is_break, -1, mention[self.token])
        self.flags = np.where(self.is_break | (self.mention >= 0), 0, tokens.flags[self.token])
        extra = [*(f"${kind.lower()}" for kind in types), "$year", "$ordinal", "$number", "$time"]
        self._tokens, self._first_extra = tokens, len(tokens.vocabulary)
        self.vocabulary = pa.concat_arrays([tokens.vocabulary, pa.array(extra)])
        typed = self._first_extra + mentions.type[self.mention]
        self.word = np.where(self.mention >= 0, typed, tokens.word[self.token])

    def words(self, start: np.ndarray, end: np.ndarray) -> list[str]:
        return join_spans(self.vocabulary, self.word, start, end).to_pylist()

    def sentence_around(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        breaks = np.append(np.flatnonzero(self.is_break), len(self.word))
        following = np.searchsorted(breaks, places)
        return breaks[following - 1] + 1, breaks[following]

    def pattern_words(self) -> np.ndarray:
        """The words, with dates and numbers typed like mentions."""
        year, ordinal, number, time = range(len(self.vocabulary) - 4, len(self.vocabulary))
        flags = self.flags
        named_time = flags & (lx.TIME | lx.FUNCTION | lx.LOWER) == lx.TIME | lx.FUNCTION
        numeric = np.select([flags & lx.TIME != 0, flags & lx.ORDINAL != 0], [year, ordinal], number)
        return np.where(flags & lx.NUMBER != 0, numeric, np.where(named_time, time, self.word))

    def letters(
        self, role: np.ndarray, holder: np.ndarray, owner: np.ndarray, adjective: np.ndarray
    ) -> bytearray:
        """One letter per unit, given which tokens are titles and which mentions are of the two types."""
        flags = self.flags
        letter = np.full(len(flags), ord("w"), np.uint8)
        for flag, name in ((lx.CAPITAL, "N"), (lx.FUNCTION, "v"), (lx.QUALIFIER, "Q")):
            letter[flags & flag != 0] = ord(name)
        listed = pa.array([word for words in _LETTERS.values() for word in words])
        named = np.array([*(ord(name) for name, words in _LETTERS.items() for _ in words), 0], np.uint8)
        fixed = named[places_in(self.vocabulary, listed)][self.word]
        letter = np.where(fixed, fixed, letter)
        title = role[self.token] & (flags != 0)
        letter[title] = np.where(flags[title] & lx.CAPITAL, ord("T"), ord("t"))
        # "Ousted" qualifies a title, but not in "is elected president".
        verb = (flags & lx.CUE != 0) & ~title
        qualifies = (flags & lx.QUALIFIER != 0) & (before(letter) != ord("k")) & ~before(self.mention >= 0)
        verb &= ~qualifies | (flags & (lx.APPOINTING | lx.HYPHENATED) == lx.APPOINTING) & ~before(title)
        letter[verb] = np.where(flags[verb] & lx.APPOINTING, ord("a"), ord("c"))
        # "Minister of Finance" and "chairman and chief executive" are one role each.
        portfolio = (flags & lx.CAPITAL != 0) & np.isin(letter, list(b"QN")) & ~after(title)
        portfolio |= flags & (lx.QUALIFIER | lx.COMMON) == lx.QUALIFIER | lx.COMMON
        link = np.isin(letter, list(b"fr")) & before(title) & after(portfolio)
        joined = self._tokens.among("and")[self.token] & before(title) & after(title | (letter == ord("Q")))
        letter[link | before(link) | joined] = ord("Q")
        of_mention = np.select([holder, owner & adjective, owner], list(b"PDO"), ord("m"))
        letter[self.mention >= 0] = of_mention[self.mention[self.mention >= 0]]
        letter[self.is_break] = ord(".")
        return bytearray(letter)


def find_pairs(units: Units, letters: bytearray, relation: Relation) -> Pairs:
    found = [_seed_matches(units, letters, relation, words) for _, words in relation.seeds]
    if relation.entity == relation.value:
        seeded = {(row[2], row[3]) for rows in found for row in rows.tolist()}
        spans = [match.span(1) for match in _SAME_TYPE_FORM.finditer(letters)]
        rows = [(start, end, end - 1, start, Tie.NEARBY) for start, end in spans]
        rows = [row for row in rows if not {row[2:4], row[3:1:-1]} & seeded]
        return Pairs(*np.concatenate([*found, np.array(rows, np.int64).reshape(-1, 5)]).T)
    view = np.frombuffer(letters, np.uint8)
    for rows in found:
        view[rows[:, 2:4]] |= 32
    for tie, form in _FORMS:
        placed = "owner" in form.groupindex
        rows = [
            (*match.span(), match.start("holder"), match.start("owner") if placed else -1, tie)
            for match in form.finditer(letters)
        ]
        found.append(matched := np.array(rows, np.int64).reshape(-1, 5))
        view[matched[:, 2 : 3 + placed]] |= 32
    return Pairs(*np.concatenate(found).T)


def spell(units: Units, pairs: Pairs, relation: Relation) -> pa.Array:
    """The pattern of each pair. One without an owner lacks that slot."""
    slots = patterns.slots(relation.entity, relation.value)
    holder_slot, owner_slot = slots if relation.entity_holds else slots[::-1]
    vocabulary = pa.concat_arrays([units.vocabulary, pa.array([holder_slot, owner_slot])])
    lengths = pairs.end - pairs.start
    word, starts = units.pattern_words()[spread(pairs.start, pairs.end)], np.cumsum(lengths) - lengths
    word[starts + pairs.holder - pairs.start] = len(units.vocabulary)
    word[(starts + pairs.owner - pairs.start)[pairs.owner >= 0]] = len(units.vocabulary) + 1
    return join_spans(vocabulary, word, starts, starts + lengths)


def _seed_matches(units: Units, letters: bytearray, relation: Relation, words: tuple[str, ...]) -> np.ndarray:
    """Where a seed stands word for word, with no title or qualifier beside it to change its meaning."""
    letter = np.frombuffer(b"." + letters + b"." * len(words), np.uint8)
    places = patterns.positions(" ".join(words), relation.entity, relation.value)
    holder, owner = places if relation.entity_holds else places[::-1]
    start = np.flatnonzero(letter[1 + holder :] == ord("P"))
    start = start[start + len(words) <= len(letters)]
    owners = b"P" if relation.entity == relation.value else b"OD"
    start = start[np.isin(letter[start + 1 + owner], list(owners))]
    spelled = units.pattern_words()
    for offset, number in enumerate(places_in(pa.array(words), units.vocabulary)):
        if offset not in places:
            start = start[(spelled[start + offset] == number) & ~units.is_break[start + offset]]
    end = start + len(words)
    extended = np.isin(letter[start], list(b"QTt")) & (holder > 0 or relation.entity != relation.value)
    extended |= np.isin(letter[end + 1], list(b"QTts")) & (holder < len(words) - 1)
    start, end = start[~extended], end[~extended]
    return np.stack([start, end, start + holder, start + owner, np.full(len(start), Tie.SEED)], axis=1)
