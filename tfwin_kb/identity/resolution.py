"""The stage's steps, in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb import keys, memory, tables
from tfwin_kb.identity import copies, doubts, placing, wordings
from tfwin_kb.identity.archive import Archive
from tfwin_kb.identity.bodies import join_bodies
from tfwin_kb.identity.categories import from_numbers, respelled_in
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
_TYPES = ("entity_type", "value_type")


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
    read = read.drop(columns=[*_TYPES, *_SIDES, "pattern", "count"])  # they are made anew
    facts = tables.empty(tables.TERMS) if facts is None else facts
    joined = given if join_given else given[:0]

    with memory.without_collecting():
        read = copies.once_each(read) if len(read) else read
        seen = gather(read, joined, facts, attributes)
        is_alias = _identify(seen, attributes, Judgements(judgements, seen))
        seen.turn(is_alias, (seen.spelled_entity, seen.spelled_value))
        aliases = _aliases(seen, is_alias)
        of_documents, of_files, of_facts = _labels(seen, len(read), len(joined))
        del seen, is_alias
        memory.release()
        read = _read_rows(read, of_documents)
    if join_given:
        given = given.assign(**{side: of_files[side].array for side in _SIDES})
    facts = facts.assign(**{side: of_facts[side].astype("str").array for side in _SIDES})
    return Resolved(tables.concat([given, read], schema), facts, attributes, aliases)


def _identify(
    seen: Sightings, attributes: Sequence[Attribute], judgements: Judgements
) -> tuple[np.ndarray, np.ndarray]:
    """Run every step, and say for each side which rows' spellings are other names of their labels."""
    join_plain_spellings(seen, judgements, people=False)
    join_plain_spellings(seen, judgements, people=True)
    seen.sort()
    memory.release()
    of_person = seen.is_of(seen.value_type, lambda each: each.is_person)
    join_bodies(seen, judgements)
    judgements.join(seen.spelled_entity, seen.entity, seen.entity != NOTHING)
    judgements.join(seen.spelled_value, seen.value, ~of_person)
    entity_as_joined, was_placed = seen.entity.copy(), seen.is_placed

    is_company = doubts.companies(seen)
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
    judgements.join(seen.spelled_value, seen.value, of_person)
    explain_strays(seen, judgements)
    explain_variants(seen, judgements)
    complete_names(seen, archive.home)
    doubt_dwarfed_posts(seen, is_company)
    doubt_posts(seen, judgements, is_company)
    doubt_history(seen)
    doubt_lone_words(seen, is_company)
    seen.entity[~seen.is_placed] = NOTHING
    usable = (seen.entity != NOTHING) & (seen.value != NOTHING)
    return usable & was_placed & (seen.entity == entity_as_joined), usable & ~seen.is_partial


def _labels(seen: Sightings, readings: int, files: int) -> list[pd.DataFrame]:
    """The types, entity, value and basis of the rows of documents, files and facts, in the order given."""
    place = np.empty(len(seen.origin), "intp")
    place[seen.origin] = np.arange(len(place))
    type_names = [each.name for each in seen.types]
    labels = tables.as_arrow(seen.names)
    texts = {"entity_type": type_names, "value_type": type_names, "entity": labels, "value": labels}
    return [
        pd.DataFrame(
            {name: from_numbers(texts[name], getattr(seen, name).take(rows)) for name in texts}
            | {"basis": seen.basis.take(rows)},
            copy=False,
        )
        for rows in np.split(place, [readings, readings + files])
    ]


def _read_rows(read: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    rows = read.assign(**{name: labels[name].array for name in (*_TYPES, *_SIDES)})
    rows["pattern"] = wordings.marked(rows["read_pattern"], rows["entity_type"], labels["basis"].to_numpy())
    named = ((rows["entity"] != "") & (rows["value"] != "")).to_numpy()
    pattern, usable = wordings.patterns_in_use(rows, named)
    types = {name: respelled_in(~usable, rows[name], lambda _: "") for name in _TYPES}
    return rows.assign(pattern=pattern, count=1, **types)


def _aliases(seen: Sightings, is_alias: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
    """The spellings that differ from their labels, and an empty one for each role of their entities."""
    texts = pd.Index(seen.names, dtype="str")
    type_names = pd.Index([each.name for each in seen.types], dtype="str")
    same = pd.factorize(texts)[0]  # one name may have two numbers

    def differing(chosen: np.ndarray, spelled: np.ndarray, label: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(chosen & (spelled != label))
        return np.asarray(rows[same[spelled[rows]] != same[label[rows]]])

    def part(rows: np.ndarray, spelling: np.ndarray, value: np.ndarray) -> pd.DataFrame:
        key = (seen.entity_type, seen.value_type, seen.entity, value, seen.role, spelling)
        rows = rows[seen.groups(rows, *key).firsts]
        return pd.DataFrame(
            {
                **{name: type_names[getattr(seen, name)[rows]] for name in _TYPES},
                "entity": texts[seen.entity[rows]],
                "value": texts[value[rows]],
                "role": pd.Index(seen.roles, dtype="str")[seen.role[rows]],
                "spelling": texts[spelling[rows]],
            }
        )

    of_entity = differing(is_alias[0], seen.spelled_entity, seen.entity)
    of_value = differing(is_alias[1], seen.spelled_value, seen.value)
    is_concerned = tables.used_codes(same[seen.entity[np.append(of_entity, of_value)]], len(same))
    concerned, blank = (
        np.flatnonzero(is_concerned[same].take(seen.entity)),
        np.zeros(len(seen.entity), "int8"),
    )
    parts = [
        part(of_entity, seen.spelled_entity, blank),
        part(of_value, seen.spelled_value, seen.value),
        part(concerned, blank, blank),
    ]
    return pd.concat(parts, ignore_index=True)
