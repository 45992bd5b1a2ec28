"""Which mentions form a pair, and which words around them are its pattern.

The forms below, over the letters of `units`, say how English ties a role to its holder and its owner. They
know no office: the words of a match are the pattern. A mention that has been paired turns lower-case, so that
looser forms do not pair it again.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tfwin_kb import patterns
from tfwin_kb.text.arrays import join_spans, one_of, places_in, spread
from tfwin_kb.text.relations import Relation, Words
from tfwin_kb.text.units import Units

# How a pair's wording ties its mentions.
TIED = 1  # by a role: "Mexico's president, X", "X is sworn in as President of Mexico"
NEARBY = 2  # by a few words
UNPLACED = 3  # the role has no owner: "President X"
UNPLACEABLE = 4  # the same, but it may be of something unnamed: "club president X"

_HOLDER, _OWNER, _EITHER = "(?P<holder>P)", "(?P<owner>O)", "(?P<owner>[OD])"
# A form starts at a title or a mention, where the search is quickest; qualifiers before it are added later.
_TITLES = "[Tt][QTt]{0,7}"
_ROLE = f"Q{{0,5}}{_TITLES}"
_OWNERS_ROLE = f"{_EITHER}(?:sQ{{0,2}}w?)?N{{0,2}}{_ROLE}"  # "Mexican president", "Mexico's leftist leader"
_OF_OWNER = f"[fr]e?{_OWNER}(?!s)"
_WHOLE = "(?![QTtPp])(?:[fr]e?[mN])?"  # the role is no one else's, and keeps "of the Senate"
_PREDICATE = "(?P<holder>[Pp])[^PpODod.]{0,8}?[kca]e?(?:Qw)?"
_VICTORY = "(?P<holder>[Pp])[kvw]{0,3}a[^PpODodTt.,]{0,7}?"  # "X wins the run-off of the"
_FORMS = [
    (tie, re.compile(expression.encode()))
    for tie, expression in [
        (TIED, f"{_OWNERS_ROLE}(?:[fr]e?[Om])?{_HOLDER}"),
        (TIED, f"{_TITLES}{_OF_OWNER}{_HOLDER}"),
        (TIED, f"{_TITLES}{_HOLDER}fe?{_OWNER}(?![sTtQ])"),
        (TIED, f"(?P<owner>D)w{{1,2}}Q{{0,2}}t[Qt]{{0,2}}{_HOLDER}"),
        (TIED, f"{_HOLDER},e?Q{{0,3}}{_OWNERS_ROLE}{_WHOLE}"),
        (TIED, f"{_HOLDER},e?{_ROLE}{_OF_OWNER}"),
        (TIED, f"{_OWNERS_ROLE}[,k]{_HOLDER}"),
        (TIED, f"{_TITLES}{_OF_OWNER}[,k]{_HOLDER}"),
        (TIED, f"(?P<holder>[Pp])x[Pp]ke?{_ROLE}fe?{_OWNER}(?!s)"),
        (TIED, f"x{_HOLDER}ke?{_ROLE}fe?(?P<owner>[Oo])(?!s)"),
        (TIED, f"a{_HOLDER}e?{_ROLE}fe?{_OWNER}(?!s)"),
        (TIED, f"{_OWNER}aQ{{0,2}}{_HOLDER}k?[ev]?{_ROLE}(?![QTtPpfmN])"),
        (UNPLACED, f"{_TITLES},?{_HOLDER}(?!f)"),
        (TIED, f"{_PREDICATE}{_ROLE}fe?{_OWNER}(?!s)"),
        (TIED, f"{_PREDICATE}Q{{0,3}}{_OWNERS_ROLE}{_WHOLE}"),
        (UNPLACED, f"{_PREDICATE}(?:ns|v)?{_ROLE}(?![QTtPpfmN])"),
        (TIED, f"[kc]e?{_ROLE}fe?(?P<owner>o),?x{_HOLDER}"),
        (NEARBY, f"{_VICTORY}{_EITHER}s?Q{{1,2}}[wN]"),
        (UNPLACED, f"{_VICTORY}Q[wN]"),
        (NEARBY, f"{_EITHER}s?[wNQcak]{{0,2}}{_HOLDER}"),
        (NEARBY, f"{_HOLDER}(?<![Tt]P)[^PpODodTt.]{{0,4}}{_EITHER}(?:s?Q{{1,2}}[wN]|(?<=O)(?![sTtQ]))"),
    ]
]
_SAME_TYPE_FORM = re.compile(rb"P[^P.]{1,4}(?=P)")
_MOST_QUALIFIERS = 4


class Pairs(NamedTuple):
    """Spans of units, and the units of their two mentions. `owner` is -1 where the span names none."""

    start: np.ndarray
    end: np.ndarray
    holder: np.ndarray
    owner: np.ndarray
    tie: np.ndarray

    def where(self, chosen: np.ndarray) -> "Pairs":
        return Pairs(*(column[chosen] for column in self))


def find_pairs(units: Units, letters: np.ndarray, relation: Relation) -> Pairs:
    found = [_seed_matches(units, letters, relation, words) for _, words in relation.seeds]
    if relation.entity == relation.value:
        start, last = _rows([match.span() for match in _SAME_TYPE_FORM.finditer(letters.data)], 2)
        seeded = np.concatenate([np.minimum(each.holder, each.owner) for each in found])
        nearby = Pairs(start, last + 1, last, start, np.full(len(start), NEARBY))
        return _stacked([*found, nearby.where(~np.isin(start, seeded))])
    for pairs in found:
        _mark_paired(letters, pairs)
    for tie, form in _FORMS:
        placed = "owner" in form.groupindex
        rows = [
            (*match.span(), match.start("holder"), match.start("owner") if placed else -1, tie)
            for match in form.finditer(letters.data)
        ]
        found.append(_in_context(letters, Pairs(*_rows(rows, 5))))
        _mark_paired(letters, found[-1])
    pairs = _stacked(found)
    # A clause may be found again without its owner.
    return pairs.where(np.unique(pairs.holder << 32 | pairs.end, return_index=True)[1])


def spell(units: Units, pairs: Pairs, relation: Relation) -> pa.Array:
    """The pattern of each pair. One without an owner lacks that slot."""
    slots = patterns.slots(relation.entity, relation.value)
    vocabulary = pa.concat_arrays(
        [units.vocabulary, pa.array(slots if relation.entity_holds else slots[::-1])]
    )
    lengths = pairs.end - pairs.start
    word, starts = units.pattern_word[spread(pairs.start, pairs.end)], np.cumsum(lengths) - lengths
    word[starts + pairs.holder - pairs.start] = len(units.vocabulary)
    word[(starts + pairs.owner - pairs.start)[pairs.owner >= 0]] = len(units.vocabulary) + 1
    return join_spans(vocabulary, word, starts, starts + lengths)


def _in_context(letters: np.ndarray, pairs: Pairs) -> Pairs:
    """Each span with the words before it that change its meaning: "former", "vice", "appoints"."""
    start, at_holder = pairs.start.copy(), pairs.start == pairs.holder
    start -= at_holder & (letters[start - 1] == ord("a"))
    for _ in range(_MOST_QUALIFIERS):
        start -= ~at_holder & (letters[start - 1] == ord("Q"))
    start -= 3 * (~at_holder & _is_served(letters, start))
    previous, titled = letters[start - 1], (pairs.tie == UNPLACED) & ~at_holder
    doubtful = (previous == ord("s")) & (letters[start - 2] != ord("n"))
    doubtful |= (previous == ord("w")) & (letters[start] == ord("t"))
    doubtful |= letters[pairs.holder - 1] == ord(",")
    pairs = pairs._replace(start=start, tie=np.where(titled & doubtful, UNPLACEABLE, pairs.tie))
    # "FIFA President X" has an owner, of another type.
    owned = one_of(previous, b"ODodmNTtQ") | (
        (previous == ord("s")) & one_of(letters[start - 2], b"ODodmNPp")
    )
    # "X is sworn in as Peru's president, Y says" is not about Y.
    predicate = one_of(letters[start - 1 - (previous == ord("e"))], b"kca") & (
        letters[pairs.holder - 1] == ord(",")
    )
    return pairs.where(~(titled & owned) & ~(predicate & ~at_holder))


def _is_served(letters: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Which roles follow another, as in "Adviser to the President X", where X may hold either."""
    three_before = (letters.take(start - distance, mode="clip") for distance in (3, 2, 1))
    return np.all([one_of(*each) for each in zip(three_before, (b"TtN", b"fr", b"e"), strict=True)], axis=0)


def _seed_matches(units: Units, letters: np.ndarray, relation: Relation, words: Words) -> Pairs:
    """Where a seed stands word for word, with no title or qualifier beside it to change its meaning."""
    same_type = relation.entity == relation.value
    letter = np.concatenate([letters, np.full(len(words) + 1, ord("."), np.uint8)])
    places = patterns.positions(" ".join(words), relation.entity, relation.value)
    holder, owner = places if relation.entity_holds else places[::-1]
    start = np.flatnonzero(letter[holder:] == ord("P"))
    start = start[
        (start + len(words) <= len(letters)) & one_of(letter[start + owner], b"P" if same_type else b"OD")
    ]
    for offset, number in enumerate(places_in(pa.array(words), units.vocabulary)):
        if offset not in places:
            start = start[(units.pattern_word[start + offset] == number) & ~units.is_break[start + offset]]
    end = start + len(words)
    if not same_type:
        extended = (one_of(letter[start - 1], b"QTt") | _is_served(letter, start)) & (holder > 0)
        extended |= one_of(letter[end], b"QTts") & (holder < len(words) - 1)
        start, end = start[~extended], end[~extended]
    return Pairs(start, end, start + holder, start + owner, np.full(len(start), TIED))


def _mark_paired(letters: np.ndarray, pairs: Pairs) -> None:
    letters[np.concatenate([pairs.holder, pairs.owner[pairs.owner >= 0]])] |= ord("a") - ord("A")


def _rows(rows: Sequence[tuple[int, ...]], width: int) -> np.ndarray:
    return np.array(rows, np.int64).reshape(-1, width).T


def _stacked(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))
