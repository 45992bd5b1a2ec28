"""One label for a place, or for anything else whose names vary only in how they are typed."""

from collections import defaultdict
from functools import cache

import numpy as np

from tfwin_kb import entity_types, names
from tfwin_kb.entity_types import EntityType
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source
from tfwin_kb.names import countries


def join_plain_spellings(seen: Sightings, judgements: Judgements, people: bool) -> None:
    """Join what differs in case, accents or punctuation, and a country's names. Either people, or places."""
    sides = ((seen.entity_type, seen.entity), (seen.value_type, seen.value))
    for number, kind in enumerate(seen.types):
        if not kind.name or kind.is_body or kind.is_person != people:
            continue
        chosen = [np.flatnonzero((types == number) & (column != NOTHING)) for types, column in sides]
        spelled = [column.take(rows) for rows, (_, column) in zip(chosen, sides, strict=True)]
        weights = np.zeros((len(Source), len(seen.names)))
        for rows, spelling in zip(chosen, spelled, strict=True):
            cell = seen.source.take(rows) * np.intp(len(seen.names)) + spelling
            weights += np.bincount(cell, seen.weight.take(rows) + 1e-3, weights.size).reshape(weights.shape)
        label = _labels(seen.names, weights, kind, judgements)
        for rows, spelling, (_, column) in zip(chosen, spelled, sides, strict=True):
            column[rows] = label.take(spelling)


def _labels(
    spellings: list[str], weights: np.ndarray, kind: EntityType, judgements: Judgements
) -> np.ndarray:
    """The commonest spelling wins, and a document's comes before a file's or a fact's."""
    used = np.flatnonzero(weights.any(axis=0))
    ranked = used[np.lexsort(-weights[::-1, used])].tolist()
    label = np.arange(len(spellings), dtype="int32")
    heads: dict[str, list[int]] = defaultdict(list)
    for number in ranked:
        name = spellings[number]
        alike = heads[_key(name, kind) or name]
        head = next((each for each in alike if not judgements.keep_apart(name, spellings[each])), None)
        if head is None:
            alike.append(number)
        else:
            label[number] = head
    return label


def _key(name: str, kind: EntityType) -> str:
    if kind.is_person:
        return names.fold(name)
    if kind.is_country and (country := countries.canonical(name)):
        return names.fold(country)
    folded = names.fold(name)
    return names.fold(listed_names(kind).get(folded, folded))


@cache
def listed_names(kind: EntityType) -> dict[str, str]:
    """Each folded spelling that a type or a narrower one lists, with its name."""
    narrower = [each for each in entity_types.shipped() if each.kind_of == kind.name]
    listed = [entity_types.spellings(line) for each in (kind, *narrower) for line in each.names]
    return {names.fold(spelling): spellings[0] for spellings in listed for spelling in spellings}
