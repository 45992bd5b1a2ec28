"""A person's offices explain one another, so a rare claim beside a common one is seen to be a misreading."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tfwin_kb import names
from tfwin_kb.groups import Members, greatest, numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.sorting import among, distinct, stable_order
from tfwin_kb.text import lexicon as lx
from tfwin_kb.time.calendar import DAYS_IN_YEAR

_MOST_STRAYS = 2  # documents
_FAR_COMMONER = 8  # times as many documents
_COMMONER = 3  # the same, beside a post that no sentence states, or one that nobody has twice over
_OVERWHELMING = 40  # the same, beside a misreading that recurs
_TOGETHER_SHARE = 0.25  # of a variant's documents; relatives are named together more often
_PRESENT_SHARE = (
    0.8  # of a variant's mentions; a relative who had the office is also called its former holder
)


class _Post(NamedTuple):
    """One person's office at one entity."""

    value: int
    entity_type: int
    entity: int
    weight: int
    days: np.ndarray  # on which the person is said to hold it, in order
    rows: np.ndarray

    @property
    def middle(self) -> int:
        return int(self.days[len(self.days) // 2])


def explain_strays(seen: Sightings, judgements: Judgements, spelled: np.ndarray) -> None:
    """Move "Deutsche" to the Deutsche Telekom that its holder heads; drop "Wall Street chief executive X"."""
    is_office = np.array(list(map(roles.is_office, seen.roles)))[seen.office]
    chosen = np.flatnonzero(
        seen.of_people & seen.is_placed & ~seen.is_partial & is_office & (seen.source == Source.DOCUMENT)
    )
    holder = numbered(seen.value[chosen], seen.office[chosen])[0]
    place = numbered(seen.entity_type[chosen], seen.entity[chosen])[0]
    for held in _rivals(seen, chosen, holder, place):
        for rare in held:
            others = sorted(
                (each for each in held if each.weight > rare.weight), key=lambda each: -each.weight
            )
            if len(rare.days) and others:
                _explain(seen, judgements, rare, others, {seen.names[each] for each in spelled[rare.rows]})


def _explain(
    seen: Sightings, judgements: Judgements, rare: _Post, others: list[_Post], written: set[str]
) -> None:
    name, is_handover = seen.names[rare.entity], seen.dates_an_edge[rare.rows].any()
    for other in others:
        near, full_name = _near(other, rare), seen.names[other.entity]
        if not len(near) or judgements.keep_apart(name, full_name):
            continue
        # The holder was there before and after, so this is no move from one post to the next.
        is_meanwhile = _surrounds(near, rare.days)
        is_no_promotion = is_meanwhile or (not is_handover and rare.days.max() <= near.max())
        if (
            is_no_promotion
            and seen.types[other.entity_type].is_body
            and _stand_for({name, *written}, full_name)
        ):
            seen.entity[rare.rows], seen.entity_type[rare.rows] = other.entity, other.entity_type
            return
        is_a_guess = rare.weight == 1 and _is_surmised(seen, rare)
        is_garbled = rare.weight <= _MOST_STRAYS and _overlap(name, full_name)
        if not is_handover and (
            is_a_guess or is_garbled or (is_meanwhile and len(near) >= _majority(seen, rare) * rare.weight)
        ):
            seen.set_aside(rare.rows)
            return


def _stand_for(spellings: set[str], name: str) -> bool:
    """Whether one of them is short for the name, or is what its letters stand for."""
    return any(
        names.spells_out(name, each) or names.fold(name) in names.acronyms(each) for each in spellings if each
    )


def _overlap(name: str, other: str) -> bool:
    """As "Orion Capital Partners" does with "Orion Capital Advisors", and "Dear Senate" with "Senate"."""
    words, others = names.core(name), names.core(other)
    shared = set(words).intersection(others) - names.CONNECTIVES
    return words[-1:] == others[:1] or any(not lx.classes_of(word) & lx.HEAD for word in shared)


def _majority(seen: Sightings, rare: _Post) -> int:
    """How many times as many documents must give the holder another post, for this one to be dropped."""
    if rare.weight > _MOST_STRAYS:
        return _OVERWHELMING
    is_sole_post = roles.is_executive(seen.roles[seen.office[rare.rows[0]]])
    return _COMMONER if is_sole_post or _is_surmised(seen, rare) else _FAR_COMMONER


def _near(post: _Post, other: _Post) -> np.ndarray:
    """The days of a post that lie within a year of the middle of another."""
    year = int(DAYS_IN_YEAR)
    first, end = post.days.searchsorted(np.array([-year, year + 1], post.days.dtype) + other.middle)
    return post.days[first:end]


def _surrounds(days: np.ndarray, inner: np.ndarray) -> bool:
    return len(days) > 0 and len(inner) > 0 and bool(days[0] <= inner[0] and inner[-1] <= days[-1])


def _is_surmised(seen: Sightings, post: _Post) -> bool:
    return bool((seen.basis[post.rows] == Basis.DOCUMENT).all())


def doubt_dwarfed_posts(seen: Sightings, is_company: np.ndarray) -> None:
    """In "Welcome President Ruiz" there is no body called Welcome, if she is so often a country's president.

    A company or a listed body is believed, and so is a post that is called former or is handed over.
    """
    read = np.flatnonzero(seen.of_people & seen.is_placed & (seen.source == Source.DOCUMENT))
    holder, holders = numbered(seen.value[read], seen.office[read])
    post = numbered(holder, seen.entity[read])[0]
    weight = np.bincount(post, seen.weight[read])[post]
    is_rare = _OVERWHELMING * weight <= greatest(holder, weight, len(holders), 0)[holder]
    is_vouched = np.bincount(post, seen.is_former[read] | seen.dates_an_edge[read])[post] > 0
    is_body = seen.is_of(seen.entity_type[read], lambda each: each.is_body)
    is_vouched |= seen.among(seen.entity[read], np.flatnonzero(is_company))
    for row in read[is_rare & is_body & ~is_vouched].tolist():
        if names.fold(seen.names[seen.entity[row]]) not in listed_names(seen.types[seen.entity_type[row]]):
            seen.set_aside(np.array([row]))


def doubt_lone_words(seen: Sightings, is_company: np.ndarray) -> None:
    """One word that one document has for a body is as often a film, a town or the end of a longer name.

    A listed body, a team, an acronym, a company and whatever has a chief executive are believed.
    """
    if not seen.is_large:
        return
    is_body = seen.is_of(seen.entity_type, lambda each: each.is_body and not each.borrows)
    read = np.flatnonzero(seen.of_people & seen.is_placed & is_body & (seen.source == Source.DOCUMENT))
    entity = seen.entity[read]
    documents = seen.documents(read, entity)
    is_vouched = seen.in_roles(roles.is_executive)[read] | seen.dates_an_edge[read]
    is_vouched |= seen.among(entity, np.flatnonzero(is_company))
    doubted = read[(documents == 1) & (np.bincount(entity, is_vouched)[entity] == 0)]
    asked = seen.tally(doubted, seen.entity_type, seen.entity)

    def is_a_lone_word(kind: int, name: str) -> bool:
        return name.isalpha() and name.istitle() and names.fold(name) not in listed_names(seen.types[kind])

    is_lone = asked.spread([is_a_lone_word(kind, seen.names[each]) for kind, each in asked.rows])
    seen.set_aside(doubted[is_lone > 0])


def explain_variants(seen: Sightings, judgements: Judgements) -> None:
    """Settle a name that turns up in the middle of another's term, and shares a surname with it.

    It is the holder's if the two seldom meet in a document, and it recurs or is a slip. A rare one goes.
    """
    held = seen.of_people & seen.is_placed & ~seen.is_partial & (seen.source == Source.DOCUMENT)
    chosen = np.flatnonzero(held & seen.in_roles(roles.has_one_holder))
    office = numbered(seen.entity_type[chosen], seen.entity[chosen], seen.office[chosen])[0]
    by_value = _ByValue(seen)
    for holders in _rivals(seen, chosen, office, seen.value[chosen]):
        for rare, usual in permutations(holders, 2):
            if rare.weight >= usual.weight or not len(rare.days) or not len(usual.days):
                continue
            if _is_outweighed(rare, usual) and _is_surmised(seen, rare):
                seen.set_aside(rare.rows)  # a division's head, or another company's
            if not _is_variant(seen, rare, usual):
                continue
            value, other = seen.value[rare.rows[0]], seen.value[usual.rows[0]]
            if NOTHING in (value, other) or judgements.keep_apart(seen.names[value], seen.names[other]):
                continue
            if rare.weight <= _MOST_STRAYS and not names.has_slipped(seen.names[value], seen.names[other]):
                seen.set_aside(rare.rows)
            elif by_value.documents_with(value, other) <= _TOGETHER_SHARE * rare.weight:
                by_value.rename(value, other, rare.entity)


class _ByValue:
    """Finds a person's rows without a pass over all rows, while some are renamed or set aside."""

    def __init__(self, seen: Sightings) -> None:
        self._seen, self._members = seen, Members(seen.value)
        self._once: dict[int, set[int]] = defaultdict(set)  # the values that a person's rows had before

    def documents_with(self, value: int, other: int) -> int:
        ours, theirs = (distinct(self._seen.document[self._rows(each)]) for each in (value, other))
        return int(among(ours, theirs).sum())

    def rename(self, value: int, other: int, entity: int) -> None:
        rows = self._rows(value)
        self._seen.value[rows[self._seen.entity[rows] == entity]] = other
        self._once[other] |= {value, *self._once[value]}

    def _rows(self, value: int) -> np.ndarray:
        rows = self._members.of(np.array(sorted({value, *self._once[value]}), self._seen.value.dtype))
        return rows[self._seen.value[rows] == value]


def _is_outweighed(rare: _Post, usual: _Post) -> bool:
    if rare.weight > _MOST_STRAYS or len(usual.days) < _FAR_COMMONER * rare.weight:
        return False
    near = _near(usual, rare)
    return len(near) >= _FAR_COMMONER * rare.weight and _surrounds(near, rare.days)


def _is_variant(seen: Sightings, rare: _Post, usual: _Post) -> bool:
    if not usual.days[0] <= rare.middle <= usual.days[-1]:
        return False
    is_alike = names.share_a_surname(seen.names[rare.value], seen.names[usual.value])
    return is_alike and bool(seen.present[rare.rows].mean() >= _PRESENT_SHARE)


def _rivals(
    seen: Sightings, chosen: np.ndarray, group: np.ndarray, member: np.ndarray
) -> Iterable[list[_Post]]:
    """The posts of each group that has several members."""
    post, firsts = numbered(group, member)
    has_several = (np.bincount(group[firsts]) > 1)[group]
    order = np.flatnonzero(has_several)[stable_order(post[has_several])]
    posts: dict[int, list[_Post]] = defaultdict(list)
    for part in np.split(order, np.flatnonzero(np.diff(post[order])) + 1) if len(order) else ():
        rows = chosen[part]
        days = seen.day[rows[seen.present[rows] & (seen.year[rows] != 0) & (seen.weight[rows] > 0)]]
        weight, first = len(set(seen.document[rows].tolist())), rows[0]
        posts[group[part[0]]].append(
            _Post(seen.value[first], seen.entity_type[first], seen.entity[first], weight, np.sort(days), rows)
        )
    return posts.values()
