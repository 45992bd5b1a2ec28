"""The offices that a corpus speaks of, found from the roles in its observations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from tfwin_kb import english, entity_types, keys, mapping
from tfwin_kb.english.titles import head_of, is_listed_office
from tfwin_kb.entity_types import EntityType
from tfwin_kb.groups import first_rows, numbered
from tfwin_kb.mapping import Attribute

# A title is an office of the corpus once this many documents give it to holders who are each named twice.
LEAST_DOCUMENTS = 4
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "to", "in"})
_NEED_COMPLEMENT = frozenset({"minister", "secretary", "ambassador"})
# Any word may stand before these and make another office: "majority leader".
_OPEN_ENDED = frozenset({"leader", "secretary", "director"})
_KEY = ["entity_type", "role", "entity", "value"]


class Stored(Protocol):
    """What `offices` reads of a knowledge base."""

    @property
    def attributes(self) -> dict[str, Attribute]: ...

    def table(self, name: str) -> pd.DataFrame: ...


class _Office(NamedTuple):
    kind: EntityType
    roles: tuple[str, ...]  # the commonest first
    holders: int


def discover(observations: pd.DataFrame, shipped: Sequence[Attribute] | None = None) -> list[Attribute]:
    """The shipped offices that the observations name, then an attribute for each other office among them.

    A discovered attribute states no invariants, so inference tests them from the data.
    """
    shipped = mapping.all_shipped() if shipped is None else shipped
    tenures = _tenures(observations)
    found, taken = [], pd.Series(False, tenures.index)
    for attribute, claimed in _claimed(tenures, (each for each in shipped if each.has_office_title)):
        taken.iloc[claimed] = True
        if claimed:
            found.append(attribute)
        # What it excludes is a misreading, or a lesser post.
        if attribute.entity_type.is_country or attribute.entities:
            taken.iloc[_excluded(tenures, attribute)] = True
    titles = {role for each in shipped for role in each.roles if english.is_office(role)}
    others = sorted(_offices(tenures[~taken], titles), key=_precedence)
    names = {each.name for each in shipped}
    theirs = tenures[taken].groupby(["entity_type", "role"])["entity"].unique().to_dict()
    discovered = (_attribute(each, names, _left_to(shipped, each, theirs)) for each in others)
    return found + sorted(discovered, key=lambda each: each.name)


def offices(stored: Stored, top: int | None = None) -> pd.DataFrame:
    """Each attribute with the counts of its entities, terms and mentions. The most mentioned comes first."""
    terms, tenures, rows = stored.table("terms"), _tenures(stored.table("observations")), []
    entities, counts = terms.groupby("attribute")["entity"].nunique(), terms["attribute"].value_counts()
    for attribute, claimed in _claimed(tenures, stored.attributes.values()):
        name, mentions = attribute.name, int(tenures["documents"].to_numpy()[claimed].sum())
        rows.append((name, attribute.entity, entities.get(name, 0), counts.get(name, 0), mentions))
    table = pd.DataFrame(rows, columns=["attribute", "entity_type", "entities", "terms", "mentions"])
    table = table.sort_values(["mentions", "terms", "attribute"], ascending=[False, False, True])
    return table.head(top or len(table)).reset_index(drop=True)


def _tenures(observations: pd.DataFrame) -> pd.DataFrame:
    """Each role of each person at each entity, with the number of documents that give it."""
    observations = keys.keyed(observations)
    rows = np.flatnonzero(
        (observations["value_type"] == entity_types.person().name)
        & (observations["role"] != "")
        & (observations["entity"] != "")
    )
    tenure, firsts = numbered(*(observations[name].cat.codes.to_numpy()[rows] for name in _KEY))
    document = observations["document_key"].to_numpy()[rows]
    # A row from a file of observations has no document, and stands for as many as it counts.
    counts = observations["count"].to_numpy()[rows] * (document == 0)
    once = first_rows(keys.mixed(tenure, document))
    counts[once] += document[once] != 0
    tenures = observations[_KEY].take(rows[firsts]).astype("str").reset_index(drop=True)
    return tenures.assign(documents=np.bincount(tenure, counts).astype("int64"))


def _claimed(tenures: pd.DataFrame, attributes: Iterable[Attribute]) -> Iterator[tuple[Attribute, list[int]]]:
    """The rows that each attribute claims."""
    rows, entities = tenures.groupby(["entity_type", "role"]).indices, tenures["entity"].to_numpy(object)
    for attribute in attributes:
        titled = ((role, row) for role in attribute.roles for row in rows.get((attribute.entity, role), ()))
        yield attribute, [int(row) for role, row in titled if attribute.claims(role, entities[row])]


def _excluded(tenures: pd.DataFrame, attribute: Attribute) -> np.ndarray:
    """The rows with a title that the attribute takes at nearly all of its entities."""
    limited = {english.role(each.partition("(")[0]) for each in attribute.titles if "(" in each}
    is_titled = (tenures["entity_type"] == attribute.entity) & tenures["role"].isin(attribute.roles - limited)
    rows = np.flatnonzero(is_titled)
    if not attribute.entities:
        return rows
    entities = tenures["entity"].iloc[rows]
    return rows[entities.isin(list(filter(attribute.admits, entities.unique())))]


def _offices(tenures: pd.DataFrame, shipped: set[str]) -> Iterable[_Office]:
    titles = tenures[["entity_type", "role"]].drop_duplicates()
    titles = titles[titles["role"].map(english.is_office).astype(bool)]
    titles["office"] = [
        "" if _is_misread(role, shipped) else _office_of(entity_types.of(kind), role)
        for kind, role in titles.to_numpy()
    ]
    tenures = tenures.merge(titles[titles["office"] != ""])
    office = ["entity_type", "office"]
    holders = tenures.groupby([*office, "entity", "value"])["documents"].sum()
    attested = holders[holders > 1].groupby(office).sum()
    counts, uses = holders.groupby(office).size(), tenures.groupby([*office, "role"])["documents"].sum()
    roles = defaultdict(list)
    for kind, name, role in uses.sort_values(ascending=False, kind="stable").index:
        roles[kind, name].append(role)
    offices = attested.index[attested >= LEAST_DOCUMENTS]
    for (kind, name), count in zip(offices, counts[offices].tolist(), strict=True):
        yield _Office(entity_types.of(kind), tuple(roles[kind, name]), count)


def _is_misread(role: str, shipped: set[str]) -> bool:
    """ "Committee chair" and "technocrat prime minister" are known titles with a stray word before them."""
    words = role.split()
    start = next((place for place, word in enumerate(words) if word not in _ranking()), 0)
    rest = words[start:]
    if " ".join(rest) in shipped or is_listed_office(role):
        return False
    has_stray_rank = not english.words("lesser").isdisjoint(rest) or rest[:1] == ["prime"]
    endings = (" ".join(rest[place:]) for place in range(1, len(rest)))
    return has_stray_rank or any(each in shipped and each not in _OPEN_ENDED for each in endings)


def _ranking() -> frozenset[str]:
    return english.words("lesser") | {"first"}


def _office_of(kind: EntityType, role: str) -> str:
    """What the wordings of one office share; "" for a role that is no office of such an entity."""
    words = role.split()
    # A "director of sales" heads a part of a body, and a mere "minister" an office that is not named.
    of_a_part = (
        kind.is_body and not is_listed_office(role) and (head_of(role) != words[-1] or words[0] == "senior")
    )
    unnamed = kind.is_country and words[-1] in _NEED_COMPLEMENT and set(words[:-1]) <= english.words("lesser")
    ministerial = english.gathered(role) != role
    if not kind.has_office(role) or of_a_part or unnamed or (ministerial and not kind.is_place):
        return ""
    return english.gathered(role)


def _precedence(office: _Office) -> tuple[bool, int, str, str]:
    """Of offices with one title, a nation's keeps the plain name, and else the one with most holders."""
    return not office.kind.is_country, -office.holders, office.kind.name, office.roles[0]


def _left_to(shipped: Sequence[Attribute], office: _Office, taken: Mapping[Any, Any]) -> list[str]:
    """Exclusions that leave to the shipped attributes what they claim, such as a party's leader.

    `taken` has the entities that they claim, by type and role.
    """
    exclusions = []
    for role in office.roles:
        rivals = [each for each in shipped if each.entity == office.kind.name and role in each.roles]
        entities = {entity for each in rivals for entity in each.entities}
        entities = entities or set(taken.get((office.kind.name, role), ()))
        if entities:
            exclusions.append(f"{role} ({', '.join(sorted(entities))})")
    return exclusions


def _attribute(office: _Office, names: set[str], exclusions: list[str]) -> Attribute:
    """The attribute for an office, under a name that is not among `names`, which it then joins."""
    title = min(office.roles, key=lambda role: " and " in role)  # the commonest of the short ones
    choices = (title, f"{office.kind.noun} {title}", f"other {office.kind.noun} {title}")
    name = next(each for each in (re.sub(r"\W+", "_", choice) for choice in choices) if each not in names)
    names.add(name)
    wordings = list(dict.fromkeys(each for role in office.roles for each in english.wordings(role)))
    return Attribute.from_dict(
        {
            "name": name,
            "entity": office.kind.name,
            "value": entity_types.person().name,
            "titles": office.roles,
            "exclusions": exclusions,
            "wikidata": {"offices": [f"{_capitalised(each)} of {{entity}}" for each in wordings]},
            "wording": {"nouns": office.roles},
        }
    )


def _capitalised(title: str) -> str:
    return " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in title.split())
