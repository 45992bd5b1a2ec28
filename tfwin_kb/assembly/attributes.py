"""The attributes of a knowledge base: named by the user, or found in the inputs."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from tfwin_kb import english, entity_types, keys, mapping, tables
from tfwin_kb.english.grammar import abridged, counted, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.terminal import printable

logger = logging.getLogger(__name__)


def load(given: Iterable[str | Path | Attribute]) -> list[Attribute]:
    """The distinct attributes, by name."""
    loaded: dict[str, Attribute] = {}
    for each in given:
        attribute = each if isinstance(each, Attribute) else Attribute.load(each)
        if loaded.setdefault(attribute.name, attribute) != attribute:
            raise TfwinError(f"two different attributes are named {attribute.name}; rename one file")
    return [loaded[name] for name in sorted(loaded)]


def to_read(named: Sequence[Attribute]) -> Sequence[Attribute]:
    """What reading looks for: with no attribute named, all that ship."""
    return named or mapping.all_shipped()


def discovered(observations: pd.DataFrame, facts: pd.DataFrame) -> list[Attribute]:
    """The offices in resolved observations, and those that imported facts name."""
    from tfwin_kb.discovery import LEAST_DOCUMENTS, discover

    shipped = to_read(())
    named = _filed_under(facts, shipped)
    if len(others := facts[named == ""].drop_duplicates(["attribute", "entity"])):
        # One row of a table is enough to make an office, so it counts as that many documents.
        roles = _roles(others["attribute"], others["entity"])
        rows = others[["entity", "value"]].assign(
            role=roles,
            entity_type=list(map(_entity_type, others["entity"], roles)),
            value_type=entity_types.person().name,
            count=LEAST_DOCUMENTS,
        )
        observations = tables.concat([observations, rows], keys.OBSERVATIONS)
    found = {each.name: each for each in shipped if each.name in set(named.unique())}
    found |= {each.name: each for each in discover(observations)}
    return [found[name] for name in sorted(found)]


def _entity_type(entity: str, role: str) -> str:
    """The type that lists the name, where it has such an office; or else the type of companies."""
    from tfwin_kb.text.gazetteer import country_of

    kinds = sorted(
        (each for each in entity_types.shipped() if each.has_office(role)),
        key=lambda each: not each.is_country,
    )
    listing = (each for each in kinds if each.covers(entity) or country_of(each.name, entity))
    kind = next(listing, None) or next((each for each in kinds if each.is_company), None)
    return (kind.kind_of or kind.name) if kind else ""


def with_named_attribute(facts: pd.DataFrame, named: Sequence[Attribute]) -> pd.DataFrame:
    """Facts that name no attribute, and no office either, belong to the only one that the user named."""
    roles = _roles(facts["office"], facts["entity"])
    # A column that names one office names offices throughout, also those that are not known as such.
    is_office = roles.isin(list(filter(english.is_office, roles.unique())))
    offices = facts["office"].where(is_office.groupby(facts["input"]).transform("any"), "")
    if len(named) == 1 and not _is_shipped_office(named[0]):
        # A user's own attribute may well be in a column called "president", and a player be a "captain".
        offices = (
            offices if (_filed_under(facts.assign(attribute=offices), named) != "").any() else offices.str[:0]
        )
    facts = facts.assign(attribute=facts["attribute"].mask(facts["attribute"] == "", offices))
    unnamed = facts["attribute"] == ""
    if not unnamed.any():
        return facts
    if not named:
        raise TfwinError(
            "the facts do not say what they are facts of; give them with an attribute column, "
            "or build with --attribute"
        )
    if len(named) > 1:
        raise TfwinError(
            f"the facts do not say whether they are of {joined([each.name for each in named], 'or')}; "
            "give them as a CSV with an attribute column"
        )
    return facts.assign(attribute=facts["attribute"].mask(unnamed, named[0].name))


def filed(facts: pd.DataFrame, attributes: Sequence[Attribute], *, quietly: bool = False) -> pd.DataFrame:
    """The facts of these attributes, each under its attribute's name. Others are left out, with a count."""
    names = _filed_under(facts, attributes)
    if len(others := facts["attribute"][names == ""]) and not quietly:
        listed = ", ".join(abridged(list(map(printable, others.unique())), 8))
        logger.warning("left out %s of other attributes: %s", counted(len(others), "fact"), listed)
    return facts.assign(attribute=names)[names != ""].reset_index(drop=True)


def _filed_under(facts: pd.DataFrame, attributes: Sequence[Attribute]) -> pd.Series:
    """The attribute that each fact names, by its name or by one of its titles; empty for none."""
    by_name = {fold(each.name): each.name for each in attributes}
    codes, cells = facts["attribute"].factorize()
    names = pd.Series(pd.array([by_name.get(fold(cell), "") for cell in cells], "str")[codes], facts.index)
    if (titled := names == "").any():
        by_role = defaultdict(list)
        for attribute in attributes:
            for role in attribute.roles:
                by_role[role].append(attribute)
        roles, entities = _roles(facts["attribute"][titled], facts["entity"][titled]), facts["entity"][titled]
        names.loc[titled] = [
            next((each.name for each in by_role[role] if each.claims(role, entity)), "")
            for role, entity in zip(roles.tolist(), entities.tolist(), strict=True)
        ]
    return names


def _roles(titles: pd.Series, entities: pd.Series) -> pd.Series:
    """Titles in their one spelling, without the entity's name: "President of Chile" is a president."""

    @cache
    def role(title: str, entity: str) -> str:
        bare = (
            re.sub(rf"(?i)(?:\s+of(?:\s+the)?\s+|^){re.escape(entity)}\b", "", title)
            if entity in title
            else title
        )
        return english.role(bare.replace("_", " "))

    pairs = zip(titles.tolist(), entities.tolist(), strict=True)
    return pd.Series([title and role(title, entity) for title, entity in pairs], titles.index, "str")


def _is_shipped_office(attribute: Attribute) -> bool:
    return attribute.name in mapping.shipped() and any(map(english.is_office, attribute.roles))
