"""A person's offices explain one another, so a rare claim beside a common one is seen to be a misreading."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tfwin_kb import names
from tfwin_kb.identity import roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source, grouped

_MOST_STRAYS = 2  # documents
_FAR_COMMONER = 8  # times as many documents
_NEAR_DAYS = 365


class _Post(NamedTuple):
    """One person's office at one entity."""

    entity_type: int
    entity: int
    weight: int
    days: np.ndarray  # on which the person is said to hold it
    rows: np.ndarray


def explain_strays(seen: Sightings, judgements: Judgements, spelled: np.ndarray) -> None:
    """Move "Deutsche" to the Deutsche Telekom that its holder heads; drop "Wall Street chief executive X"."""
    is_office = np.array(list(map(roles.is_office, seen.roles)))[seen.office]
    chosen = np.flatnonzero(
        seen.of_people & seen.is_placed & ~seen.is_partial & is_office & (seen.source == Source.DOCUMENT)
    )
    holder = grouped(seen.value[chosen], seen.office[chosen])[0]
    post, firsts = grouped(holder, seen.entity_type[chosen], seen.entity[chosen])
    has_several = (np.bincount(holder[firsts]) > 1)[holder]
    order = np.flatnonzero(has_several)[np.argsort(post[has_several], kind="stable")]
    posts: dict[int, list[_Post]] = defaultdict(list)
    for part in np.split(order, np.flatnonzero(np.diff(post[order])) + 1) if len(order) else ():
        rows = chosen[part]
        days = seen.day[rows[seen.present[rows] & (seen.year[rows] != 0) & (seen.weight[rows] > 0)]]
        weight = len(set(seen.document[rows].tolist()))
        posts[holder[part[0]]].append(
            _Post(seen.entity_type[rows[0]], seen.entity[rows[0]], weight, days, rows)
        )
    for held in posts.values():
        for rare in held:
            others = sorted(
                (each for each in held if each.weight > rare.weight), key=lambda each: -each.weight
            )
            if len(rare.days) and others:
                _explain(seen, judgements, rare, others, {seen.names[each] for each in spelled[rare.rows]})


def _explain(
    seen: Sightings, judgements: Judgements, rare: _Post, others: list[_Post], written: set[str]
) -> None:
    name, middle = seen.names[rare.entity], np.median(rare.days)
    for other in others:
        near = other.days[np.abs(other.days - middle) <= _NEAR_DAYS]
        full_name = seen.names[other.entity]
        # The holder was there before and after, so this is no move from one post to the next.
        is_meanwhile = len(near) > 0 and near.min() <= rare.days.min() and rare.days.max() <= near.max()
        if not is_meanwhile or judgements.keep_apart(name, full_name):
            continue
        if seen.types[other.entity_type].is_body and any(
            names.spells_out(full_name, each) for each in {name, *written} if each
        ):
            seen.entity[rare.rows], seen.entity_type[rare.rows] = other.entity, other.entity_type
            return
        is_stray = rare.weight <= _MOST_STRAYS and len(near) >= _FAR_COMMONER * rare.weight
        if is_stray and not seen.dates_an_edge[rare.rows].any():
            seen.entity[rare.rows] = seen.value[rare.rows] = NOTHING
            return
