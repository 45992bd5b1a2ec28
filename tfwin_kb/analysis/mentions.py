"""The observations behind some terms, read in one way for `explain`, the explorer and the drawings."""

import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.assembly import evidence
from tfwin_kb.inference.misdated import are_misdated
from tfwin_kb.inference.selection import select
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time import columns
from tfwin_kb.time.spans import Span

_MENTIONS: tables.Schema = {
    "term": "str",
    **{
        name: keys.OBSERVATIONS[name]
        for name in ("pattern", "signal", "year", "month", "day", "count", "document_key")
    },
    "says": "str",  # as `evidence.weigh` reads it
    "precision": "float64",
    "reliability": "float64",
    "supports": "bool",  # its wording is trusted, and its time lies where the wording puts it
    "in_office": "bool",  # it shows the value in office at its time
}


def mentions_of(snapshot: Snapshot, terms: pd.DataFrame) -> pd.DataFrame:
    """A row for each observation of these terms."""
    every, observations = snapshot.table("terms"), snapshot.table("observations")
    if not len(terms) or not len(observations):
        return tables.empty(_MENTIONS)
    # A pair's other terms take part, or their mentions would be given to these.
    every = every[tables.is_among(every, terms, ["attribute", "entity", "value"])]
    attributes = [snapshot.attributes[name] for name in terms["attribute"].unique()]
    is_named = observations["value"].isin(pd.concat([every["entity"], every["value"]]).unique())
    observations = keys.keyed(observations[is_named & ~are_misdated(observations)])
    # Weighing takes time for every name and pattern that the columns know, used or not.
    coded = observations.select_dtypes("category")
    observations = observations.assign(**{str(name): tables.tidy_categories(coded[name]) for name in coded})
    patterns = snapshot.table("patterns")
    patterns = patterns[patterns["pattern"].isin(observations["pattern"].cat.categories)]
    chosen = select(observations, attributes, every)
    weighed = evidence.weigh(observations, attributes, chosen, every, patterns)
    weighed = weighed[weighed["term"].isin(terms["term"])]
    supports = weighed["trusted"] & weighed["fits"]
    in_office = supports & weighed["inside"] & weighed["says"].isin(["holds", "begins", "ends"])
    in_office &= weighed["event"] != "elected"  # a vote may come months before the term
    return tables.conform(weighed.assign(supports=supports, in_office=in_office), _MENTIONS)


def days_in_office(mentions: pd.DataFrame) -> dict[str, list[Span]]:
    """For each term, the distinct times at which its value is mentioned as holding it."""
    rows = mentions[mentions["in_office"]].drop_duplicates(["term", "year", "month", "day"])
    parts = [rows[name].to_numpy() for name in ("year", "month", "day")]
    found: dict[str, list[Span]] = {}
    for term, first, last in zip(
        rows["term"], columns.first_days(*parts).tolist(), columns.last_days(*parts).tolist(), strict=True
    ):
        found.setdefault(term, []).append(Span(first, last))
    return found
