"""The stage's steps, in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from tfwin_kb import keys, memory, tables
from tfwin_kb.groups import numbered, starts_run
from tfwin_kb.identity import copies, doubts, placing, wordings
from tfwin_kb.identity.archive import Archive
from tfwin_kb.identity.bodies import join_bodies
from tfwin_kb.identity.categories import from_numbers, respelled
from tfwin_kb.identity.gathering import gather
from tfwin_kb.identity.history import doubt_history
from tfwin_kb.identity.judgements import Judgement, Judgements
from tfwin_kb.identity.national_bodies import NationalBodies
from tfwin_kb.identity.people import join_people
from tfwin_kb.identity.places import join_plain_spellings
from tfwin_kb.identity.posts import doubt_posts
from tfwin_kb.identity.sightings import NOTHING, Sightings
from tfwin_kb.identity.strays import doubt_dwarfed_posts, doubt_lone_words, explain_strays, explain_variants
from tfwin_kb.identity.surnames import complete_names
from tfwin_kb.mapping import Attribute
from tfwin_kb.text.columns import EXTRA_COLUMNS

SCHEMA = {**keys.OBSERVATIONS, **EXTRA_COLUMNS}
_SIDES = ("entity", "value")


@dataclass(frozen=True)
class Resolved:
    observations: pd.DataFrame  # under their labels; rows that are of no use have empty types
    facts: pd.DataFrame
    attributes: Sequence[Attribute]
    _aliases: pd.DataFrame  # SPELLINGS, with types and a role in place of the attribute

    @property
    def spellings(self) -> pd.DataFrame:
        return self.spellings_of(self.attributes)

    def spellings_of(self, attributes: Sequence[Attribute]) -> pd.DataFrame:
        """The table SPELLINGS, also for attributes that were discovered afterwards."""
        types, entity = ["entity_type", "value_type"], ["entity_type", "value_type", "entity"]
        roles = [
            (each.name, each.entity, each.value, role) for each in attributes for role in (*each.roles, "")
        ]
        wanted = pd.DataFrame(roles, columns=["attribute", *types, "role"], dtype="str")
        entities = wanted.merge(self._aliases[[*entity, "role"]].drop_duplicates())[["attribute", *entity]]
        spelled = entities.drop_duplicates().merge(self._aliases[self._aliases["spelling"] != ""])
        found = tables.conform(spelled, tables.SPELLINGS).drop_duplicates()
        return found.sort_values(list(tables.SPELLINGS), ignore_index=True)


def resolve(
    observations: pd.DataFrame,
    attributes: Sequence[Attribute],
    facts: pd.DataFrame | None = None,
    judgements: Iterable[Judgement] = (),
    join_given: bool = True,
) -> Resolved:
    """Count each report once, give each bearer one label, complete names and place bare titles.

    A row from a document is resolved from its `read_` columns, so it may have been resolved before. Without
    `join_given`, the rows from observation files keep their names. Further columns are kept.
    """
    observations = keys.keyed(observations)
    others = {str(name): str(kind) for name, kind in observations.dtypes.items() if name not in SCHEMA}
    is_read = tables.conform(observations, {"fingerprint": "int64"})["fingerprint"].to_numpy() != 0
    schema = {**(SCHEMA if is_read.any() else keys.OBSERVATIONS), **others}
    read = tables.conform(observations if is_read.all() else observations[is_read], {**SCHEMA, **others})
    given = tables.conform(observations[~is_read] if len(read) else observations, schema)
    del observations  # so that a large archive's rows are freed as they are put in order
    given = copies.not_read_here(given, read)
    read = copies.once_each(read) if len(read) else read
    facts = tables.empty(tables.TERMS) if facts is None else facts
    joined = given if join_given else given[:0]

    seen, turned = gather(read, joined, facts, attributes)
    memory.release()
    spelled = {side: getattr(seen, side).copy() for side in _SIDES}
    is_alias = _identify(seen, spelled, attributes, Judgements(judgements, seen))
    memory.release()

    labels = _labels(seen, turned)
    aliases, basis = _aliases(seen, labels, spelled, is_alias, turned), seen.basis[: len(read)]
    del seen, spelled, is_alias
    of_documents, of_files, of_facts = (
        labels[first:end] for first, end in pairwise(accumulate([0, len(read), len(joined), len(facts)]))
    )
    if join_given:
        given = given.assign(**{side: tables.tidy_categories(of_files[side]).array for side in _SIDES})
    rows = tables.concat([given, _read_rows(read, of_documents, basis)], schema)
    facts = facts.assign(**{side: of_facts[side].astype("str").array for side in _SIDES})
    return Resolved(rows, facts, attributes, aliases)


@memory.without_collecting()
def _identify(
    seen: Sightings, spelled: dict[str, np.ndarray], attributes: Sequence[Attribute], judgements: Judgements
) -> dict[str, np.ndarray]:
    """Run every step, and say for each side which rows' spellings are other names of their labels."""
    of_person = seen.is_of(seen.value_type, lambda each: each.is_person)
    join_plain_spellings(seen, judgements, people=False)
    join_plain_spellings(seen, judgements, people=True)
    join_bodies(seen, judgements)
    judgements.join(spelled["entity"], seen.entity, seen.entity != NOTHING)
    judgements.join(spelled["value"], seen.value, ~of_person)
    entity_as_joined, was_placed = seen.entity.copy(), seen.is_placed

    is_company = doubts.companies(seen, spelled["entity"])
    doubts.doubt_names(seen, is_company)
    national_bodies = NationalBodies(seen)
    national_bodies.place_by_people()
    placing.place_fixed(seen, attributes)
    placing.doubt_borrowed_names(seen)
    places = placing.Placing(seen, judgements)
    places.by_nationality()
    places.by_own_document()
    places.by_corpus()
    archive = Archive(seen)
    national_bodies.place_at_home(archive.home)
    archive.place_titles(places.ties)
    places.by_subject(archive.home, archive.has_role, set(np.flatnonzero(is_company).tolist()))
    del places
    memory.release()

    join_people(seen, judgements)
    judgements.join(spelled["value"], seen.value, of_person)
    explain_strays(seen, judgements, spelled["entity"])
    explain_variants(seen, judgements)
    complete_names(seen, archive.home)
    doubt_dwarfed_posts(seen, is_company)
    doubt_posts(seen, judgements, is_company)
    doubt_history(seen)
    doubt_lone_words(seen, is_company)
    seen.entity[~seen.is_placed] = NOTHING
    usable = (seen.entity != NOTHING) & (seen.value != NOTHING)
    return {
        "entity": usable & was_placed & (seen.entity == entity_as_joined),
        "value": usable & ~seen.is_partial,
    }


def _labels(seen: Sightings, turned: np.ndarray) -> pd.DataFrame:
    """Each row's types, entity and value as text, the right way round."""
    type_names = [each.name for each in seen.types]
    entity, value = from_numbers(seen.names, *_unturned(seen.entity, seen.value, turned))
    entity_type, value_type = from_numbers(type_names, *_unturned(seen.entity_type, seen.value_type, turned))
    return pd.DataFrame(
        {"entity_type": entity_type, "value_type": value_type, "entity": entity, "value": value}
    )


def _unturned(entity: np.ndarray, value: np.ndarray, turned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.where(turned, value, entity), np.where(turned, entity, value)


def _read_rows(read: pd.DataFrame, labels: pd.DataFrame, basis: np.ndarray) -> pd.DataFrame:
    rows = read.assign(
        **{name: tables.tidy_categories(labels[name]).array for name in labels.columns}, count=1
    )
    rows["pattern"] = wordings.marked(rows["read_pattern"], rows["entity_type"], basis)
    named = ((rows["entity"] != "") & (rows["value"] != "")).to_numpy()
    pattern, usable = wordings.patterns_in_use(rows, named)
    types = {name: respelled(rows[name], lambda _: "", ~usable) for name in ("entity_type", "value_type")}
    return rows.assign(pattern=pattern, **types)


def _aliases(
    seen: Sightings,
    labels: pd.DataFrame,
    spelled: dict[str, np.ndarray],
    is_alias: dict[str, np.ndarray],
    turned: np.ndarray,
) -> pd.DataFrame:
    """The spellings that differ from their labels, and an empty one for each role of their entities."""
    as_read = dict(zip(_SIDES, _unturned(spelled["entity"], spelled["value"], turned), strict=True))
    counts = dict(zip(_SIDES, _unturned(is_alias["entity"], is_alias["value"], turned), strict=True))
    codes = {name: labels[name].cat.codes.to_numpy() for name in labels}
    texts = pd.Index(seen.names, dtype="str")
    number = labels["entity"].cat.categories.get_indexer(texts)
    differs = {side: counts[side] & (number[as_read[side]] != codes[side]) for side in _SIDES}
    concerned = np.isin(codes["entity"], codes["entity"][differs["entity"] | differs["value"]])
    parts = []
    for side, chosen in (*differs.items(), ("", concerned)):
        key = [codes[name] for name in ("entity_type", "value_type", "entity")]
        key += [as_read[side] if side else seen.role] + [codes["value"]] * (side == "value")
        rows = np.flatnonzero(chosen & starts_run(chosen, *key))  # many repeat the row before
        rows = rows[numbered(*(column[rows] for column in key))[1]]
        part = labels.iloc[rows].astype("str")
        part["role"] = np.array(seen.roles, object)[seen.role[rows]]
        part["spelling"] = texts[as_read[side][rows]] if side else ""
        parts.append(part if side == "value" else part.assign(value=""))
    return pd.concat(parts, ignore_index=True)
