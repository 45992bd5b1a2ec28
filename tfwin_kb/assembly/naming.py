"""Which entity and value a person means by the names in a correction."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Fit, Match, NameIndex, Style, fold, without_legal_form


class Roll:
    """Some labels of one kind, to be found by any of their spellings."""

    def __init__(self, labels: Iterable[str], spellings: Iterable[tuple[str, str]], style: Style) -> None:
        """`spellings` pairs each other spelling with its label."""
        self._labels, self._spellings, self._style = set(labels), spellings, style
        self.bearers = cache(self._bearers)

    def _bearers(self, typed: str) -> list[str]:
        """The labels that the words name, in full or in short. A slip is not forgiven."""
        if typed in self._labels:
            return [typed]
        return sorted(each.key for each in self._index.find(typed) if each.fit != Fit.MISSPELT)

    def label(self, typed: str) -> str | None:
        bearers = self.bearers(typed)
        return bearers[0] if len(bearers) == 1 else None

    def slips(self, typed: str) -> list[str]:
        """The labels for which the words are probably a slip."""
        return _keys(each for each in self._index.find(typed) if each.fit == Fit.MISSPELT)

    def nearest(self, typed: str) -> list[str]:
        return _keys(self._index.nearest(typed))

    @cached_property
    def _index(self) -> NameIndex:
        others = sorted((spelling, label) for spelling, label in self._spellings if label in self._labels)
        names = [*((label, label) for label in sorted(self._labels)), *others]
        return NameIndex((name, label, self._style) for name, label in names)


class Pairs:
    """The pairs that were observed or imported, whether or not they have a term."""

    def __init__(self, observations: pd.DataFrame, imported: pd.DataFrame, aliases: pd.DataFrame) -> None:
        self._observations, self._imported, self._aliases = observations, imported, aliases
        self._rolls: dict[tuple[str, ...], Roll] = {}

    def entities(self, attribute: Attribute) -> Roll:
        key = (attribute.entity, attribute.value)
        if key not in self._rolls:
            observed = self._observations["entity"][tables.of_types(self._observations, attribute)]
            self._rolls[key] = Roll(
                [*observed.unique().tolist(), *self._imported["entity"].unique().tolist()],
                self._spellings(self._aliases[self._aliases["value"] == ""], "entity"),
                attribute.entity_type.style,
            )
        return self._rolls[key]

    def values(self, attribute: Attribute, entity: str) -> Roll:
        key = (attribute.entity, attribute.value, entity)
        if key not in self._rolls:
            observed, imported, aliases = self._of(entity)
            self._rolls[key] = Roll(
                [*observed["value"][tables.of_types(observed, attribute)].unique(), *imported["value"]],
                self._spellings(aliases, "value"),
                attribute.value_type.style,
            )
        return self._rolls[key]

    def claims(self, attribute: Attribute, entity: str, value: str) -> bool:
        """Whether a fact or a wording gives the pair this attribute, and not just another of its types."""
        observed, imported, _ = self._of(entity)
        own = observed[(observed["value"] == value) & tables.of_types(observed, attribute)]
        return (
            bool(((imported["attribute"] == attribute.name) & (imported["value"] == value)).any())
            or any(attribute.claims(role, entity) for role in own["role"].unique())
            or (attribute.admits(entity) and bool(own["pattern"].isin(attribute.seeds).any()))
        )

    @cached_property
    def names(self) -> set[str]:
        """Every entity and value, and every other spelling of one."""
        columns = [
            table[side] for table in (self._observations, self._imported) for side in ("entity", "value")
        ]
        return {name for column in (*columns, self._aliases["spelling"]) for name in column.unique().tolist()}

    def labels(self, names: Collection[str]) -> set[str]:
        """The labels for which some names count."""
        rows = self._aliases[self._aliases["spelling"].isin(names)]
        labels = rows["value"].where(rows["value"] != "", rows["entity"])
        return {*labels.tolist(), *(set(names) - set(rows["spelling"].tolist()))}

    def knows(self, name: str) -> bool:
        return name in self.names or fold(name) in self._folded

    @cached_property
    def _folded(self) -> set[str]:
        """The label "Acme" may only ever have been written "Acme Inc", and is gone once it is joined."""
        return {fold(each) for name in self.names for each in (name, without_legal_form(name))}

    def _of(self, entity: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        observed, imported, aliases = (table.iloc[rows.get(entity, [])] for table, rows in self._by_entity)
        return observed, imported, aliases

    @cached_property
    def _by_entity(self) -> list[tuple[pd.DataFrame, Mapping[Any, Any]]]:
        observed = self._observations[["entity_type", "value_type", "entity", "value", "role", "pattern"]]
        return [
            (table, table.groupby("entity", sort=False).indices)
            for table in (observed, self._imported, self._aliases)
        ]

    @staticmethod
    def _spellings(aliases: pd.DataFrame, label: str) -> list[tuple[str, str]]:
        return list(zip(aliases["spelling"].tolist(), aliases[label].tolist(), strict=True))


def _keys(matches: Iterable[Match]) -> list[str]:
    return list(dict.fromkeys(each.key for each in matches if each.key))
