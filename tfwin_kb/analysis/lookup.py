"""Finding the names that a user means among a knowledge base's own."""

import difflib

import pandas as pd

from tfwin_kb.errors import TfwinError
from tfwin_kb.names import countries, fold, words
from tfwin_kb.storage.snapshot import Snapshot


def find_entities(snapshot: Snapshot, name: str) -> set[str]:
    """The entities, of terms or of candidates, that a typed name means."""
    return _find(name, _names(_pairs(snapshot), "entity"), "there is no entity")


def entities_of_holder(snapshot: Snapshot, name: str) -> set[str]:
    """The entities of which a holder of this name has a term, if there is such a holder."""
    terms = snapshot.table("terms")
    return set(terms["entity"][terms["value"].isin(_matching(name, _names(terms, "value")))])


def find_values(snapshot: Snapshot, entities: set[str], name: str) -> set[str]:
    """The values of these entities that a typed name means, under any of their spellings."""
    pairs, spellings = (
        table[table["entity"].isin(entities)] for table in (_pairs(snapshot), snapshot.table("spellings"))
    )
    known = [*_names(pairs, "value"), *zip(spellings["spelling"], spellings["value"], strict=True)]
    return _find(name, known, f"{min(entities)} has no term or candidate")


def _pairs(snapshot: Snapshot) -> pd.DataFrame:
    labelled = snapshot.table("terms")[["entity", "value", "entity_label", "value_label"]]
    return pd.concat([labelled, snapshot.table("candidates")[["entity", "value"]]])


def _names(pairs: pd.DataFrame, side: str) -> list[tuple[str, str]]:
    """Each spelling or label, with the name that it stands for."""
    labelled = pairs[[f"{side}_label", side]].dropna().drop_duplicates()
    return [(name, name) for name in pairs[side].unique()] + list(labelled.itertuples(index=False, name=None))


def _matching(wanted: str, known: list[tuple[str, str]]) -> set[str]:
    """The names spelled as wanted; or else those of the same country; or else those with all its words."""
    key, country, parts = fold(wanted), countries.canonical(wanted), set(words(wanted))
    for matches in (
        lambda spelling: spelling == wanted or (key and fold(spelling) == key),
        lambda spelling: country and countries.canonical(spelling) == country,
        # Guinea is not Equatorial Guinea.
        lambda spelling: (
            parts and parts <= set(words(spelling)) and not (country and countries.canonical(spelling))
        ),
    ):
        if found := {name for spelling, name in known if matches(spelling)}:
            return found
    return set()


def _find(wanted: str, known: list[tuple[str, str]], failure: str) -> set[str]:
    if found := _matching(wanted, known):
        return found
    close = difflib.get_close_matches(wanted, {spelling for spelling, _ in known}, 3)
    raise TfwinError(
        f"{failure} named {wanted!r}" + (f"; the nearest are {', '.join(close)}" if close else "")
    )
