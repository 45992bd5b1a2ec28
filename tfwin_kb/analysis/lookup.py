"""Finding the names that a user means among a knowledge base's own."""

from collections.abc import Iterator, Mapping

import pandas as pd

from tfwin_kb import names
from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Fit, Match, NameIndex, Style
from tfwin_kb.storage.snapshot import Snapshot


def style_of(attribute: Attribute, side: str) -> Style:
    """How the names of an attribute's entities, or of its values, vary."""
    return (attribute.entity_type if side == "entity" else attribute.value_type).style


def spelled(
    pairs: pd.DataFrame, side: str, key: str, spellings: pd.DataFrame, attributes: Mapping[str, Attribute]
) -> Iterator[tuple[str, str, Style]]:
    """Entries for a `NameIndex`: each name, label and other spelling of one side, under the `key` column."""
    if side == "entity":
        others = spellings[spellings["value"] == ""][["entity", "spelling"]].merge(pairs)
    else:
        others = spellings.merge(pairs, on=["attribute", "entity", "value"])
    styles = {name: style_of(attribute, side) for name, attribute in attributes.items()}
    for rows, column in ((pairs, side), (pairs, f"{side}_label"), (others, "spelling")):
        entries = pd.DataFrame({"name": rows[column], "key": rows[key], "attribute": rows["attribute"]})
        for name, bearer, attribute in entries.dropna().drop_duplicates().to_numpy().tolist():
            yield name, bearer, styles[attribute]


def find_pairs(
    snapshot: Snapshot, entity: str, value: str | None = None, attribute: str | None = None
) -> tuple[set[str], set[str] | None]:
    """The entities that typed names mean, among terms and candidates; and the values, or None for all.

    A name alone may be a value's: "Bachelet".
    """
    terms, candidates = snapshot.table("terms"), snapshot.table("candidates")
    if attribute:
        terms, candidates = (rows[rows["attribute"] == attribute] for rows in (terms, candidates))
    pairs = pd.concat(
        [
            terms[["attribute", "entity", "value", "entity_label", "value_label"]],
            candidates[["attribute", "entity", "value"]],
        ]
    )
    index = _index(snapshot, pairs, "entity")
    found = index.find(entity)
    if value is None and _fit(found) > Fit.ALIAS:
        values = _index(snapshot, terms, "value")
        if _fit(as_value := values.find(entity)) < _fit(found):
            return set(terms["entity"][terms["value"].isin(_keys(as_value))]), _keys(as_value)
        if not found:
            raise _unknown("there is no entity or value", entity, index, values)
    if not found:
        raise _unknown("there is no entity", entity, index)
    if value is None:
        return _keys(found), None
    index = _index(snapshot, pairs[pairs["entity"].isin(_keys(found))], "value")
    if values_found := index.find(value):
        return _keys(found), _keys(values_found)
    listed = joined(abridged(sorted(map(names.readable, _keys(found))), 3), "or")
    raise _unknown(f"{listed} has no term or candidate", value, index)


def _index(snapshot: Snapshot, pairs: pd.DataFrame, side: str) -> NameIndex:
    return NameIndex(spelled(pairs, side, side, snapshot.table("spellings"), snapshot.attributes))


def _fit(matches: list[Match]) -> int:
    return matches[0].fit if matches else len(Fit)


def _keys(matches: list[Match]) -> set[str]:
    return {match.key for match in matches}


def _unknown(failure: str, wanted: str, *indexes: NameIndex) -> TfwinError:
    near = dict.fromkeys(names.readable(match.key) for index in indexes for match in index.nearest(wanted))
    return TfwinError(
        f"{failure} named {wanted!r}" + (f"; the nearest are {', '.join(near)}" if near else "")
    )
