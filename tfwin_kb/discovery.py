"""The offices that a corpus speaks of, found from the roles in its observations."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from tfwin_kb import english, entity_types, keys, mapping
from tfwin_kb.english.titles import head_of, is_listed_office
from tfwin_kb.entity_types import EntityType
from tfwin_kb.groups import Groups, numbered, starts_run
from tfwin_kb.mapping import Attribute
from tfwin_kb.sorting import distinct

# A title is an office of the corpus once this many documents give it to holders who are each named twice.
LEAST_DOCUMENTS = 4
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "to", "in"})
_NEED_COMPLEMENT = frozenset({"minister", "secretary", "ambassador"})
# Any word may stand before these and make another office: "majority leader".
_OPEN_ENDED = frozenset({"leader", "secretary", "director"})
_TITLE = ["entity_type", "role"]
_POST = [*_TITLE, "entity"]
_KEY = [*_POST, "value"]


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
    posts, found, taken = _Posts(tenures), [], np.zeros(len(tenures), bool)
    for attribute in (each for each in shipped if each.has_office_title):
        if claimed := posts.claimed(attribute):
            taken[claimed] = True
            found.append(attribute)
        # What it excludes is a misreading, or a lesser post.
        if attribute.entity_type.is_country or attribute.entities:
            taken[posts.excluded(attribute)] = True
    titles = {role for each in shipped for role in each.roles if english.is_office(role)}
    others = sorted(_offices(tenures[~taken], titles), key=_precedence)
    names = {each.name for each in shipped}
    theirs = partial(posts.entities, chosen=taken)
    discovered = (_attribute(each, names, _left_to(shipped, each, theirs)) for each in others)
    return found + sorted(discovered, key=lambda each: each.name)


def offices(stored: Stored, top: int | None = None) -> pd.DataFrame:
    """Each attribute with the counts of its entities, terms and mentions. The most mentioned comes first."""
    terms, tenures, rows = stored.table("terms"), _tenures(stored.table("observations")), []
    entities, counts = terms.groupby("attribute")["entity"].nunique(), terms["attribute"].value_counts()
    posts, documents = _Posts(tenures), tenures["documents"].to_numpy()
    for attribute in stored.attributes.values():
        name, mentions = attribute.name, int(documents[posts.claimed(attribute)].sum())
        rows.append((name, attribute.entity, entities.get(name, 0), counts.get(name, 0), mentions))
    table = pd.DataFrame(rows, columns=["attribute", "entity_type", "entities", "terms", "mentions"])
    table = table.sort_values(["mentions", "terms", "attribute"], ascending=[False, False, True])
    return table.head(top or len(table)).reset_index(drop=True)


def _tenures(observations: pd.DataFrame) -> pd.DataFrame:
    """Each role of each person at each entity, with the number of documents that give it. In that order."""
    observations = keys.keyed(observations)
    rows = np.flatnonzero(
        (observations["value_type"] == entity_types.person().name)
        & (observations["role"] != "")
        & (observations["entity"] != "")
    )
    tenure, firsts = numbered(*(codes.take(rows) for codes in _codes(observations, _KEY)))
    document = observations["document_key"].to_numpy().take(rows)
    # A row from a file of observations has no document, and stands for as many as it counts.
    of_files = np.flatnonzero(document == 0)
    counts = np.bincount(tenure[of_files], observations["count"].to_numpy()[rows[of_files]], len(firsts))
    pairs = distinct((tenure << 32 | Groups(document).numbers()).compress(document != 0))
    counts = counts + np.bincount(pairs >> 32, minlength=len(firsts))
    tenures = observations[_KEY].take(rows[firsts]).reset_index(drop=True)
    return tenures.assign(documents=counts.astype("int64"))


class _Posts:
    """Finds the rows of tenures by their types, roles and entities."""

    def __init__(self, tenures: pd.DataFrame) -> None:
        self._rows: dict[tuple[str, str], dict[str, range]] = defaultdict(dict)
        starts = np.flatnonzero(starts_run(*_codes(tenures, _POST)))
        bounds = pairwise([*starts.tolist(), len(tenures)])
        for (kind, role, entity), (start, end) in zip(_cells(tenures, _POST, starts), bounds, strict=True):
            self._rows[kind, role][entity] = range(start, end)

    def claimed(self, attribute: Attribute) -> list[int]:
        return self._where(attribute.entity, attribute.roles, attribute.claims)

    def excluded(self, attribute: Attribute) -> list[int]:
        """The rows with a title that the attribute takes at nearly all of its entities."""
        limited = {english.role(each.partition("(")[0]) for each in attribute.titles if "(" in each}
        return self._where(
            attribute.entity,
            attribute.roles - limited,
            lambda _, entity: not attribute.entities or attribute.admits(entity),
        )

    def entities(self, kind: str, role: str, chosen: np.ndarray) -> set[str]:
        """Those of the chosen rows with this type and role."""
        return {entity for entity, rows in self._rows[kind, role].items() if chosen[rows.start]}

    def _where(self, kind: str, roles: Iterable[str], test: Callable[[str, str], bool]) -> list[int]:
        posts = ((role, *post) for role in roles for post in self._rows[kind, role].items())
        return [row for role, entity, rows in posts if test(role, entity) for row in rows]


def _codes(table: pd.DataFrame, columns: list[str]) -> list[np.ndarray]:
    return [table[name].array.codes for name in columns]


def _cells(table: pd.DataFrame, columns: list[str], rows: np.ndarray) -> Iterator[tuple[str, ...]]:
    return zip(*(table[name].take(rows).astype("str").tolist() for name in columns), strict=True)


def _offices(tenures: pd.DataFrame, shipped: set[str]) -> Iterable[_Office]:
    title, firsts = numbered(*_codes(tenures, _TITLE))
    titles, documents = list(_cells(tenures, _TITLE, firsts)), tenures["documents"].to_numpy()
    wordings = defaultdict(list)  # the places among the titles of each office's
    for place, (kind, role) in enumerate(titles):
        is_sound = english.is_office(role) and not _is_misread(role, shipped)
        if is_sound and (name := _office_of(entity_types.of(kind), role)):
            wordings[kind, name].append(place)
    office = np.zeros(len(titles), "intp")  # 0 for none
    for number, places in enumerate(wordings.values(), 1):
        office[places] = number

    holder, holders = numbered(office[title], *_codes(tenures, ["entity", "value"]))
    of_holder, named = office[title[holders]], np.bincount(holder, documents)
    attested, counts = np.bincount(of_holder, named * (named > 1)), np.bincount(of_holder)
    uses = np.bincount(title, documents)
    for number, ((kind, _), places) in enumerate(wordings.items(), 1):
        if attested[number] >= LEAST_DOCUMENTS:
            ranked = sorted((-uses[place], titles[place][1]) for place in places)
            yield _Office(entity_types.of(kind), tuple(role for _, role in ranked), int(counts[number]))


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


def _left_to(
    shipped: Sequence[Attribute], office: _Office, taken: Callable[[str, str], set[str]]
) -> list[str]:
    """Exclusions that leave to the shipped attributes what they claim, such as a party's leader.

    `taken` gives the entities that they claim, by type and role.
    """
    exclusions = []
    for role in office.roles:
        rivals = [each for each in shipped if each.entity == office.kind.name and role in each.roles]
        entities = {entity for each in rivals for entity in each.entities}
        entities = entities or taken(office.kind.name, role)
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
