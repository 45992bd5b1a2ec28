"""A person's offices explain one another, so a rare claim beside a common one is seen to be a misreading."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tfwin_kb import names
from tfwin_kb.groups import Members, greatest, numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.sorting import among, distinct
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


def explain_strays(seen: Sightings, judgements: Judgements) -> None:
    """Move "Deutsche" to the Deutsche Telekom that its holder heads; drop "Wall Street chief executive X"."""
    is_office = np.array(list(map(roles.is_office, seen.roles))).take(seen.office)
    chosen = np.flatnonzero(
        seen.of_people & seen.is_placed & ~seen.is_partial & is_office & seen.is_from(Source.DOCUMENT)
    )
    for held in _rivals(seen, chosen, (seen.value, seen.office), (seen.entity_type, seen.entity)):
        by_weight = sorted(held, key=lambda each: -each.weight)
        for rare in held:
            others = [each for each in by_weight if each.weight > rare.weight]
            if len(rare.days) and others:
                written = {seen.names[each] for each in set(seen.spelled_entity[rare.rows].tolist())}
                _explain(seen, judgements, rare, others, written)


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
    read = np.flatnonzero(seen.of_people & seen.is_placed & seen.is_from(Source.DOCUMENT))
    posts = seen.groups(read, seen.value, seen.office, seen.entity)
    firsts, weight = read[posts.firsts], posts.total(seen.weight[read])
    holder, holders = numbered(seen.value[firsts], seen.office[firsts])
    is_rare = _OVERWHELMING * weight <= greatest(holder, weight, len(holders), 0)[holder]
    is_vouched = posts.any((seen.is_former | seen.dates_an_edge)[read])
    is_vouched |= seen.among(seen.entity[firsts], np.flatnonzero(is_company))
    doubted = read[posts.spread(is_rare & ~is_vouched)]
    doubted = doubted[seen.is_of(seen.entity_type[doubted], lambda each: each.is_body)]
    asked = seen.tally(doubted, seen.entity_type, seen.entity)
    is_listed = asked.spread([_is_listed(seen, *row) for row in asked.rows])
    seen.set_aside(doubted[is_listed == 0])


def _is_listed(seen: Sightings, kind: int, entity: int) -> bool:
    return names.fold(seen.names[entity]) in listed_names(seen.types[kind])


def doubt_lone_words(seen: Sightings, is_company: np.ndarray) -> None:
    """One word that one document has for a body is as often a film, a town or the end of a longer name.

    A listed body, a team, an acronym, a company and whatever has a chief executive are believed.
    """
    if not seen.is_large:
        return
    is_body = seen.is_of(seen.entity_type, lambda each: each.is_body and not each.borrows)
    is_body &= ~seen.among(seen.entity, np.flatnonzero(is_company))
    read = np.flatnonzero(seen.of_people & seen.is_placed & is_body & seen.is_from(Source.DOCUMENT))
    bodies = seen.groups(read, seen.entity)
    is_vouched = bodies.any((seen.in_roles(roles.is_executive) | seen.dates_an_edge)[read])
    doubted = read[bodies.spread(~is_vouched & (bodies.count_distinct(seen.document[read]) == 1))]
    asked = seen.tally(doubted, seen.entity_type, seen.entity)

    def is_a_lone_word(kind: int, entity: int) -> bool:
        name = seen.names[entity]
        return name.isalpha() and name.istitle() and not _is_listed(seen, kind, entity)

    seen.set_aside(doubted[asked.spread([is_a_lone_word(*row) for row in asked.rows]) > 0])


def explain_variants(seen: Sightings, judgements: Judgements) -> None:
    """Settle a name that turns up in the middle of another's term, and shares a surname with it.

    It is the holder's if the two seldom meet in a document, and it recurs or is a slip. A rare one goes.
    """
    held = seen.of_people & seen.is_placed & ~seen.is_partial & seen.is_from(Source.DOCUMENT)
    chosen = np.flatnonzero(held & seen.in_roles(roles.has_one_holder))
    by_value = _ByValue(seen)
    for holders in _rivals(seen, chosen, (seen.entity_type, seen.entity, seen.office), (seen.value,)):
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
    seen: Sightings, chosen: np.ndarray, group: Sequence[np.ndarray], member: Sequence[np.ndarray]
) -> Iterable[list[_Post]]:
    """The posts of each group that has several members. Some columns tell each of the two."""
    posts = seen.groups(chosen, *group, *member)
    firsts = chosen[posts.firsts]
    of_group = numbered(*(column[firsts] for column in group))[0]
    weights = posts.count_distinct(seen.document[chosen])
    order, limits = posts.rows()
    rows = chosen[order]
    is_dated = (seen.present & (seen.year != 0) & (seen.weight > 0))[chosen]
    post = posts.numbers().compress(is_dated) << 32
    days = np.sort(post + seen.day.take(chosen.compress(is_dated))).astype("int32")  # drops the post again
    day_limits = [0, *np.cumsum(posts.total(is_dated)).tolist()]

    several = np.flatnonzero(np.bincount(of_group)[of_group] > 1)
    columns = (of_group, seen.value[firsts], seen.entity_type[firsts], seen.entity[firsts], weights)
    rivals: dict[int, list[_Post]] = defaultdict(list)
    for each, number, value, kind, entity, weight in np.column_stack(
        [several, *(column[several] for column in columns)]
    ).tolist():
        own_days, own_rows = (
            days[day_limits[each] : day_limits[each + 1]],
            rows[limits[each] : limits[each + 1]],
        )
        rivals[number].append(_Post(value, kind, entity, weight, own_days, own_rows))
    return rivals.values()
