"""Which observations bear on which attribute. Hundreds of attributes share one pass over the table."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from tfwin_kb import english, tables
from tfwin_kb.english.titles import OCCUPATION, OFFICE
from tfwin_kb.groups import Members
from tfwin_kb.inference.wording import EVENTS, Says, read_wording, role_in
from tfwin_kb.mapping import Attribute
from tfwin_kb.sorting import distinct

_NONE = np.zeros(0, "int64")


@dataclass(frozen=True)
class Selection:
    """One entry for each attribute and observation that bears on it."""

    names: pd.Index  # of entities and values alike, in order
    attribute: np.ndarray
    row: np.ndarray
    entity: np.ndarray  # its place in `names`
    value: np.ndarray
    names_attribute: np.ndarray  # the observation has one of the attribute's titles, or is a seed
    has_other_title: np.ndarray  # an office or an occupation that is not the attribute's
    says: np.ndarray
    event: np.ndarray  # its place in EVENTS

    def kept(self, chosen: np.ndarray) -> "Selection":
        """Some entries, in as little memory as will hold them."""
        _, *by_entry = vars(self).values()
        narrow = (each.astype("int32") if each.dtype == "int64" else each for each in by_entry)
        return Selection(self.names, *(each.compress(chosen) for each in narrow))


def select(
    observations: pd.DataFrame, attributes: Sequence[Attribute], terms: pd.DataFrame | None = None
) -> Selection:
    """The observations that name an attribute, and all others of the same pairs; or those of some terms.

    Those from observation files all count, since any of their patterns may prove to mean the attribute.
    """
    table = _Table(observations, {seed for each in attributes for seed in each.seeds})
    pairs = {} if terms is None else table.pairs_by_attribute(terms)
    parts = [
        table.rows_for(each, None if terms is None else pairs.get(each.name, _NONE)) for each in attributes
    ]
    row, entity, value, naming = (np.concatenate(each) for each in zip(*parts, strict=True))
    attribute = np.repeat(np.arange(len(parts)), [len(part[0]) for part in parts])
    says, event = _readings(observations, table, row, naming)
    is_title = [english.kind_of_role(role) in (OFFICE, OCCUPATION) for role in table.roles.tolist()]
    other_title = np.array(is_title, bool)[table.role[row]] & ~naming
    return Selection(table.names, attribute, row, entity, value, naming, other_title, says, event)


def codes(column: pd.Series) -> np.ndarray:
    return column.cat.codes.to_numpy().astype("int64")


class _Table:
    def __init__(self, observations: pd.DataFrame, seeds: set[str]) -> None:
        self._observations = observations
        sides = observations["entity"], observations["value"]
        self.names = sides[0].cat.categories.union(sides[1].cat.categories).sort_values()
        self._entity, self._value = (
            self.names.get_indexer(side.cat.categories)[codes(side)] for side in sides
        )
        self._spelled = self.names.to_numpy(object)
        self._types = codes(observations["entity_type"]) << 16 | codes(observations["value_type"])
        self.pattern, self._patterns = codes(observations["pattern"]), observations["pattern"].cat.categories
        self.is_read = (observations["sentence_key"] != 0).to_numpy()
        self.role, self.roles = self._roles()
        self._pair = self._pair_of(self._entity, self._value)
        self._by_pair, self._by_role = Members(self._pair), Members(self.role)
        self._seeded = np.flatnonzero(self._patterns.isin(seeds)[self.pattern])
        self._by_seed = Members(self.pattern[self._seeded])
        listed = {
            name: observations[name].cat.categories for name in ("entity_type", "value_type", "pattern")
        }
        self._numbers = {
            name: dict(zip(texts.tolist(), range(len(texts)), strict=True))
            for name, texts in (listed | {"role": self.roles}).items()
        }
        self._from_files = np.flatnonzero(~self.is_read & (observations["role"] == "").to_numpy())

    def _pair_of(self, entity: np.ndarray, value: np.ndarray) -> np.ndarray:
        """Small numbers sort sooner. A name that the table lacks is -1, and gives the pair -1."""
        return np.where((entity >= 0) & (value >= 0), entity * len(self.names) + value, -1)

    def _roles(self) -> tuple[np.ndarray, pd.Index]:
        """Each row's role: as it is given, or else as its pattern shows it."""
        given = self._observations["role"]
        unread = (given == "").to_numpy()
        which, used = pd.factorize(self.pattern[unread])
        shown = pd.Index(list(map(role_in, self._patterns[used].tolist())), dtype="str")
        roles = given.cat.categories.astype("str").union(shown.unique())
        role = roles.get_indexer(given.cat.categories)[codes(given)]
        role[unread] = roles.get_indexer(shown)[which]
        return role, roles

    def pairs_by_attribute(self, terms: pd.DataFrame) -> dict[Hashable, np.ndarray]:
        pair = self._pair_of(*(self.names.get_indexer(pd.Index(terms[side])) for side in ("entity", "value")))
        return {name: pair[rows] for name, rows in terms.groupby("attribute").indices.items()}

    def rows_for(self, attribute: Attribute, pairs: np.ndarray | None) -> tuple[np.ndarray, ...]:
        """An attribute's rows, or those of some pairs; their entities and values; and which name it."""
        entity_type = self._numbers["entity_type"].get(attribute.entity, -1)
        value_type = self._numbers["value_type"].get(attribute.value, -1)
        roles = [self._numbers["role"].get(role, -1) for role in sorted(attribute.roles)]

        def fitting(rows: np.ndarray, allows: Callable[[str], bool]) -> np.ndarray:
            rows = rows.compress(self._types[rows] == entity_type << 16 | value_type)
            is_allowed = tables.used_codes(entity := self._entity[rows], len(self.names))
            entities = np.flatnonzero(is_allowed)
            is_allowed[entities] = list(map(allows, self._spelled[entities]))
            return rows.compress(is_allowed[entity])

        seeds = np.array([self._numbers["pattern"].get(each, -1) for each in attribute.seeds])
        seeded = self._seeded[self._by_seed.of(seeds)]
        # A seed with one of the attribute's titles is subject to its exclusions, as any other wording is.
        found = [fitting(seeded[~np.isin(self.role[seeded], roles)], attribute.admits)]
        for role, number in zip(sorted(attribute.roles), roles, strict=True):
            found.append(fitting(self._by_role.of(np.array([number])), partial(attribute.claims, role)))
        naming = np.concatenate(found)
        unnamed = self._from_files if pairs is None and len(naming) else _NONE
        pairs = self._pair[naming] if pairs is None else pairs
        if attribute.symmetric:
            pairs = np.append(pairs, self._pair_of(*np.divmod(pairs, max(len(self.names), 1))[::-1]))
        rows = fitting(distinct(np.append(self._by_pair.of(distinct(pairs)), unnamed)), attribute.admits)
        entity, value = self._entity[rows], self._value[rows]
        if attribute.symmetric:
            entity, value = _one_way(entity, value)
        return rows, entity, value, tables.used_codes(naming, len(self._pair))[rows]


def _one_way(entity: np.ndarray, value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair the way round in which it is seen more often."""
    low, high = np.minimum(entity, value), np.maximum(entity, value)
    pair = pd.factorize(low << 32 | high)[0]
    low_first = (np.bincount(pair, np.where(entity == low, 1, -1)) >= 0)[pair]
    return np.where(low_first, low, high), np.where(low_first, high, low)


def _readings(
    observations: pd.DataFrame, table: _Table, row: np.ndarray, naming: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What each row says, and its event. What the reader found in the sentence overrules the pattern."""
    which, keys = pd.factorize(
        (table.pattern[row] * len(table.roles) + table.role[row]) * 2 + table.is_read[row]
    )
    pattern, role = np.divmod(keys // 2, max(len(table.roles), 1))
    texts = observations["pattern"].cat.categories[pattern].tolist(), table.roles[role].tolist()
    wordings = list(map(read_wording, *texts, (keys % 2 == 1).tolist()))
    says = np.array([each.says for each in wordings], "int8")[which]
    event = np.array([EVENTS.index(each.event) for each in wordings], "int8")[which]

    def column(name: str) -> pd.Categorical:
        return observations[name].array.take(row)

    edge, reported, context = column("edge"), column("event"), column("context")
    # The death of a former holder ends nothing.
    is_late = (says == Says.HELD) & (reported == "dies")
    for name, reading, usual in (("start", Says.BEGINS, "takes_office"), ("end", Says.ENDS, "leaves")):
        marked = (edge == name) & ~is_late
        says[marked] = reading
        told = [EVENTS.index(each if each in tables.EVENTS else usual) for each in reported.categories]
        event[marked] = np.take(told, reported.codes[marked])
    is_recalled = (context == "past") & (says == Says.HOLDS)
    is_other = ~naming & (observations["role"].array.take(row) != "")
    for changed, reading in (
        (is_recalled, Says.RECALLED),
        (context == "unreal", Says.SEEKS),
        (is_other, Says.OTHER),
    ):
        says[changed], event[changed] = reading, EVENTS.index("")
    return says, event
