"""One label for each person at an entity: Bob and Robert Weller, Zelensky and Zelenskiy.

Relatives must stay apart. So a spelling joins another only at an entity that they share, in the same years,
and where it could not as well be a third person's.
"""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from tfwin_kb import names
from tfwin_kb.groups import numbered
from tfwin_kb.identity import blocks, roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import Sightings, Source
from tfwin_kb.names import Likeness
from tfwin_kb.sorting import distinct
from tfwin_kb.text.columns import Trait

_NEAR_YEARS = 6  # for names of which one has more words: John Adams, John Quincy Adams
_CAREER_YEARS = 12  # for two spellings of the same words
_LONGEST_SHARED_NAME = 3  # words; no two people at one entity have a longer one in common
_SAME_TERM_DAYS = 500
_RARE_SURNAME = 2  # other people who bear it
_NOTABLE_SHARE = 0.1  # a rarer spelling may be a misreading, and so speaks against no other


def join_people(seen: Sightings, judgements: Judgements) -> None:
    """Relabel the values. A name that fits two people is marked as short, to be completed by its time."""
    chosen = np.flatnonzero(seen.of_people & seen.is_placed & ~seen.is_partial)
    if not len(chosen):
        return
    pairs = _Pairs(seen, chosen, judgements)
    alike: dict[int, set[int]] = defaultdict(set)
    for one, other in _blocked(pairs):
        if pairs.are_one(one, other):
            alike[one].add(other)
            alike[other].add(one)
    head, ambiguous = _clustered(pairs, alike)
    label = _everywhere(seen, pairs, head, ambiguous)
    seen.value[chosen] = pairs.groups.spread(label)
    unclear = chosen[pairs.groups.spread(ambiguous)]
    seen.traits[unclear[seen.source[unclear] == Source.DOCUMENT]] |= Trait.SHORT_NAME


class _Pairs:
    """The distinct pairs of an entity and a spelling, each with its rows."""

    def __init__(self, seen: Sightings, chosen: np.ndarray, judgements: Judgements) -> None:
        self.seen, self._judgements = seen, judgements
        self.groups = seen.groups(chosen, seen.entity_type, seen.entity, seen.value)
        firsts = chosen[self.groups.firsts]
        self.place = numbered(seen.entity_type[firsts], seen.entity[firsts])[0]
        self.value = seen.value[firsts]
        self.weight = self.groups.total((seen.weight * ~seen.is_from(Source.FACT))[chosen]).tolist()
        order, self._limits = self.groups.rows()
        self._rows = chosen[order]
        self._names = list(map(seen.names.__getitem__, self.value.tolist()))

    def name(self, pair: int) -> str:
        return self._names[pair]

    def length(self, pair: int) -> int:
        return len(names.significant_words(self.name(pair)))

    def rank(self, pair: int) -> tuple[int, int, int, int]:
        """The usual spelling comes first; of equals, one without further words or a nickname."""
        return -self.weight[pair], self.length(pair), -len(self.name(pair)), pair

    def label(self, cluster: list[int]) -> int:
        """The commonest spelling that writes its first name out."""
        written_out = (pair for pair in cluster if len(names.significant_words(self.name(pair))[0]) > 1)
        return next(written_out, cluster[0])

    def kept_apart(self, one: int, other: int) -> bool:
        return self._judgements.keep_apart(self.name(one), self.name(other))

    def differ(self, one: int, other: int) -> bool:
        return self.kept_apart(one, other) or names.are_told_apart(self.name(one), self.name(other))

    def are_one(self, one: int, other: int) -> bool:
        likeness = names.likeness(self.name(one), self.name(other))
        if not likeness or min(self.length(one), self.length(other)) < 2 or self.differ(one, other):
            return False
        commoner, rarer = (self._rows_of(pair) for pair in sorted((one, other), key=self.rank))
        if likeness == Likeness.EXACT:
            return True
        if not self.weight[one] and not self.weight[other]:
            # Facts are taken at their word, unless they state the same term.
            return likeness == Likeness.STRONG and bool(
                set(self.seen.year[rarer]) & set(self.seen.year[commoner]) - {0}
            )
        if likeness == Likeness.STRONG:
            is_same_length = self.length(one) == self.length(other)
            if is_same_length and self.length(one) > _LONGEST_SHARED_NAME:
                return True
            return self._are_contemporaries(rarer, commoner, _CAREER_YEARS if is_same_length else _NEAR_YEARS)
        # A son may follow his father, but a father does not follow his son.
        earlier, later = sorted((one, other), key=lambda pair: self.seen.day[self._rows_of(pair)].min())
        may_be_son = names.generation(self.name(later)) not in ("", names.generation(self.name(earlier)))
        may_be_father = names.generation(self.name(earlier)) == "sr"
        return self._share_a_term(rarer, commoner, 0 if may_be_son or may_be_father else _SAME_TERM_DAYS)

    def _rows_of(self, pair: int) -> np.ndarray:
        return self._rows[self._limits[pair] : self._limits[pair + 1]]

    def _are_contemporaries(self, rarer: np.ndarray, commoner: np.ndarray, years: int) -> bool:
        """Whether most mentions of one name are near the bulk of the other's."""
        seen = self.seen
        rarer, commoner = rarer[seen.year[rarer] != 0], commoner[seen.year[commoner] != 0]
        if not len(rarer) or not len(commoner):
            return True
        ours, theirs = seen.year[rarer], seen.year[commoner]
        if (seen.source[rarer] == Source.FACT.value).all():
            # Its year is a term's start, and the archive may begin long after that.
            is_soon_after = -years <= theirs.min() - ours.max() <= 2 * _CAREER_YEARS
            return bool(is_soon_after or theirs.min() <= ours.min() <= theirs.max() + years)
        order = theirs.argsort(kind="stable")
        so_far, weight = seen.weight[commoner[order]].cumsum(), seen.weight[rarer]
        total = int(so_far[-1])
        first, last = theirs[order[so_far.searchsorted([0.1 * total, 0.9 * total])]].tolist()
        return bool(2 * weight[(ours >= first - years) & (ours <= last + years)].sum() >= weight.sum())

    def _share_a_term(self, rarer: np.ndarray, commoner: np.ndarray, slack: int) -> bool:
        """Whether both are said to hold one office at one time. A son who follows his father is not."""
        seen = self.seen
        for office in set(seen.office[rarer].tolist()) & set(seen.office[commoner].tolist()):
            if not roles.is_office(seen.roles[office]):
                continue
            held = [
                rows[(seen.office[rows] == office) & (seen.year[rows] != 0)] for rows in (rarer, commoner)
            ]
            present = [rows[seen.present[rows]] for rows in held]
            days = [seen.day[rows] for rows in (held if slack and not all(map(len, present)) else present)]
            if all(map(len, days)) and any(
                theirs.min() - slack <= np.median(mine) <= theirs.max() + slack
                for mine, theirs in (days, days[::-1])
            ):
                return True
        return False


def _blocked(pairs: _Pairs) -> list[list[int]]:
    """The pairs of one entity that are worth comparing."""
    with_company = np.flatnonzero(np.bincount(pairs.place)[pairs.place] > 1)
    item, key = blocks.name_keys(pairs.seen.names, pairs.value[with_company], pairs.place[with_company])
    one, other = blocks.sharing(item, key, blocks.MOST_NAMESAKES)
    found: list[list[int]] = with_company[np.column_stack([one, other])[one < other]].tolist()
    return found


def _clustered(pairs: _Pairs, alike: dict[int, set[int]]) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the commonest of its cluster, and whether it fits two people."""
    head, ambiguous = np.arange(len(pairs.value)), np.zeros(len(pairs.value), bool)
    members: dict[int, list[int]] = {}

    def is_notable(pair: int, beside: int) -> bool:
        return pairs.weight[pair] >= _NOTABLE_SHARE * pairs.weight[beside]

    def fits(pair: int, first: int) -> bool:
        if pairs.differ(pair, first) or any(pairs.kept_apart(pair, other) for other in members[first]):
            return False
        # Two short forms need not fit each other: Recep Erdoğan, Tayyip Erdoğan.
        fuller = (other for other in members[first] if pairs.length(other) > pairs.length(first))
        return not any(pairs.differ(pair, other) for other in fuller if is_notable(other, first))

    for pair in sorted(alike, key=pairs.rank):
        longer = [
            each for each in alike[pair] if pairs.length(each) > pairs.length(pair) and is_notable(each, pair)
        ]
        longer = [each for each in longer if pairs.weight[each] > 1 or pairs.weight[pair] <= 1]
        rivals = any(pairs.differ(one, other) for one, other in combinations(longer, 2))
        fitting = [
            first
            for first in {int(head[other]) for other in alike[pair]} & members.keys()
            if fits(pair, first)
        ]
        if len(fitting) > 1:  # the nearer spelling decides, if there is one
            scores = {first: names.likeness(pairs.name(pair), pairs.name(first)) for first in fitting}
            fitting = [first for first in fitting if scores[first] == max(scores.values())]
        if rivals or len(fitting) > 1:
            ambiguous[pair] = True
        else:
            head[pair] = fitting[0] if fitting else pair
            members.setdefault(int(head[pair]), []).append(pair)
    for cluster in members.values():
        head[cluster] = pairs.label(cluster)
    return head, ambiguous


def _everywhere(seen: Sightings, pairs: _Pairs, head: np.ndarray, ambiguous: np.ndarray) -> np.ndarray:
    """Each pair's label. Two spellings that are one at some entity are one at all, if the surname is rare."""
    label = pairs.value[head]
    joined = {(int(pairs.value[pair]), int(label[pair])) for pair in np.flatnonzero(label != pairs.value)}
    surnames = {names.significant_words(seen.names[number])[-1] for both in joined for number in both}
    bearers: dict[str, set[int]] = defaultdict(set)
    for number in distinct(label).tolist() if joined else ():
        if (surname := "".join(names.significant_words(seen.names[number])[-1:])) in surnames:
            bearers[surname].add(number)
    weights = np.bincount(label, pairs.weight, len(seen.names))
    usual, moves = np.arange(len(seen.names), dtype="int32"), Counter(spelling for spelling, _ in joined)
    for spelling, other in sorted(joined):
        one, two = seen.names[spelling], seen.names[other]
        with_surname = bearers[names.significant_words(one)[-1]]
        namesakes = len(with_surname) - len(with_surname & {spelling, other})
        if moves[spelling] == 1 and namesakes < _RARE_SURNAME and names.likeness(one, two) >= Likeness.STRONG:
            rarer, commoner = sorted((spelling, other), key=lambda number: (weights[number], number))
            usual[rarer] = commoner
    usual[pairs.value[ambiguous]] = pairs.value[ambiguous]
    return np.asarray(usual[usual[label]])
