"""Which office and which value of the truth each term speaks of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from tfwin_kb import english, names, tables
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Likeness, countries
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span
from tfwin_kb.time.years import spanned_years

_APART = "\x1f"


@dataclass(frozen=True)
class Matched:
    """Terms and true terms, each with an `office_key` and a `value_key` that are equal where they agree.

    An office is an attribute of an entity. Both tables keep their index. Terms of attributes that the truth
    does not have are left out.
    """

    terms: pd.DataFrame
    truth: pd.DataFrame

    @classmethod
    def by_id(
        cls, terms: pd.DataFrame, truth: pd.DataFrame, entity: str = "entity_qid", value: str = "value_qid"
    ) -> Self:
        """By two columns of identifiers. A term without one for its value matches nobody."""
        terms, truth = _completed(terms[terms[entity] != ""]), _completed(truth)
        for side, column in (("entity", entity), ("value", value)):  # errors need something to call them
            truth[side] = truth[side].where(truth[side] != "", truth.get(f"{side}_label", truth[column]))
        return cls(
            *(
                rows.assign(
                    office_key=rows["attribute"] + _APART + rows[entity],
                    value_key=rows[value].where(rows[value] != "", _APART + rows["value"]),
                )
                for rows in (terms, truth)
            )
        )

    @classmethod
    def by_name(
        cls,
        terms: pd.DataFrame,
        truth: pd.DataFrame,
        aliases: Mapping[str, str] | None = None,
        attributes: Iterable[Attribute] = (),
        exact: bool = False,
    ) -> Self:
        """By names, as `names` compares them.

        `aliases` leads from a spelling to the entity that it means, and then no other is guessed at.
        `attributes` tell how names vary; without them, entities are countries or bodies and values are
        people. With `exact`, names may differ only in case, accents and punctuation, as in the paper.
        """
        terms, truth = _completed(terms), _completed(truth)
        known = {each.name: each for each in attributes}
        respelled = {_key(alias): entity for alias, entity in (aliases or {}).items()}

        def entity_key(name: str) -> str:
            name = respelled.get(_key(name), name)
            return _key(name if exact else countries.canonical(name) or name)

        truth_entities = _each_once(entity_key, truth["entity"])
        truth = truth.assign(
            office_key=truth["attribute"] + _APART + truth_entities,
            value_key=_each_once(_key, truth["value"]),
        )
        entities: dict[str, dict[str, str]] = defaultdict(dict)  # by the truth's attribute: key and name
        for cell, key, name in zip(truth["attribute"], truth_entities, truth["entity"], strict=True):
            entities[cell].setdefault(key, respelled.get(_key(name), name))
        ours = sorted({*terms["attribute"].unique(), *known})
        meant = {cell: meant_attributes(cell, ours) for cell in entities}
        offices = _Offices(entities, exact or bool(aliases))

        def office_key(pair: str) -> str:
            attribute, entity = pair.split(_APART, 1)
            cells = [cell for cell in entities if attribute in meant[cell]]
            style = known[attribute].entity_type.style if attribute in known else names.BODIES
            return offices.find(cells, entity_key(entity), respelled.get(_key(entity), entity), style)

        terms = terms.assign(office_key=_each_once(office_key, terms["attribute"] + _APART + terms["entity"]))
        terms = terms[terms["office_key"] != ""]
        keys = _each_once(_key, terms["value"]) if exact else _value_keys(terms, truth, known)
        named = {cell: next(iter(found), cell) for cell, found in meant.items()}
        return cls(
            terms.assign(value_key=pd.Series(keys, terms.index, dtype="str")),
            truth.assign(attribute=truth["attribute"].map(named)),
        )


def meant_attributes(cell: str, attributes: Sequence[str]) -> list[str]:
    """The attributes that a truth table's cell means: all if it is empty, or else the one that it names.

    Failing that it is a regular expression, since a discovered office may go by several names. An expression
    takes a deputy's office only if it says "deputy" itself.
    """
    if named := [name for name in attributes if not cell or names.fold(name) == names.fold(cell)]:
        return named
    try:
        expression = re.compile(cell)
    except re.error:
        return []
    unsaid = english.words("lesser") - set(names.words(cell))
    return [name for name in attributes if expression.search(name) and unsaid.isdisjoint(names.words(name))]


def check_years(years: tuple[int, int] | None) -> None:
    if years and years[0] > years[1]:
        raise TfwinError(f"the first year, {years[0]}, is after the last, {years[1]}")


class _Offices:
    """The truth's offices, to be found by the name of their entity."""

    def __init__(self, entities: Mapping[str, Mapping[str, str]], exact: bool) -> None:
        self.entities, self.exact = entities, exact
        self._indexes: dict[tuple[str, names.Style], names.NameIndex] = {}

    def find(self, cells: Sequence[str], key: str, entity: str, style: names.Style) -> str:
        """The key of the true office, or else one of the term's own. Empty if no cell means its attribute."""
        for cell in cells:
            if key in self.entities[cell]:
                return cell + _APART + key
        # A country has been looked up under all its names already.
        for cell in () if self.exact or countries.canonical(entity) else cells:
            if len(alike := self._alike(cell, entity, style)) == 1:
                return cell + _APART + alike[0]
        return cells[0] + _APART + key if cells else ""

    def _alike(self, cell: str, entity: str, style: names.Style) -> list[str]:
        own = self.entities[cell]
        if (cell, style) not in self._indexes:
            self._indexes[cell, style] = names.NameIndex((name, key, style) for key, name in own.items())
        index = self._indexes[cell, style]
        near = index.alike(entity) | {match.key for match in index.find(entity)}
        return [key for key in near if names.likeness(entity, own[key], style) >= Likeness.STRONG]


def _value_keys(terms: pd.DataFrame, truth: pd.DataFrame, known: Mapping[str, Attribute]) -> list[str]:
    """For each term, the true value of its office whose name is most like its own; else its own name.

    The years decide where a name fits two values, and where it could as well be a relative's.
    """
    by_office: dict[str, dict[tuple[str, str], list[Span]]] = defaultdict(lambda: defaultdict(list))
    for office, key, value, start, end in truth[
        ["office_key", "value_key", "value", "start", "end"]
    ].to_numpy():
        by_office[office][key, value].append(Span.between(start, end))
    keys = []
    rows = terms[["attribute", "office_key", "value"]].assign(**spanned_years(terms))
    for attribute, office, value, first, last in rows.to_numpy().tolist():
        style = known[attribute].value_type.style if attribute in known else names.PEOPLE
        time = Span.between(Date(first), Date(last)) if first else Span()
        ranked = []
        for (key, name), held in by_office.get(office, {}).items():
            likeness, meets = names.likeness(value, name, style), any(map(time.overlaps, held))
            if likeness >= (Likeness.WEAK if meets else Likeness.STRONG):
                ranked.append((likeness >= Likeness.STRONG, meets, likeness, key))
        keys.append(max(ranked)[-1] if ranked else _key(value))
    return keys


def _completed(rows: pd.DataFrame) -> pd.DataFrame:
    """With every column of a term, and its own others."""
    conformed = tables.conform(rows, tables.TERMS).set_axis(rows.index)
    return rows.assign(**{name: conformed[name].array for name in conformed.columns})


def _key(name: str) -> str:
    return names.fold(name) or name


def _each_once(change: Callable[[str], str], column: pd.Series) -> pd.Series:
    return column.map({name: change(name) for name in column.unique()}).astype("str")
