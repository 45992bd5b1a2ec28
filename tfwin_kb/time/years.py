"""Terms as whole years, the way the TFWIN paper counts them."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from tfwin_kb.mapping import Attribute


def year_of(dates: pd.Series) -> pd.Series:
    """The years of ISO dates; 0 where the date is not known."""
    return dates.str.slice(0, 5).str.rstrip("-").replace("", "0").astype("int64[pyarrow]").astype("int64")


def spanned_years(terms: pd.DataFrame) -> pd.DataFrame:
    """Each term's known or estimated `first_year` and `last_year`; 0 for a term without time."""
    first, last = year_of(terms["start"]), year_of(terms["end"])
    for estimate in (terms["first_year"], year_of(terms["start_latest"])):
        first = first.where(first != 0, estimate)
    for estimate in (terms["last_year"], year_of(terms["end_earliest"]), first):
        last = last.where(last != 0, estimate)
    return pd.DataFrame({"first_year": first.where(first != 0, last), "last_year": last})


def in_time_order(terms: pd.DataFrame, *within: str) -> pd.DataFrame:
    """Terms sorted by these columns, then by their known or estimated years."""
    keys = terms[[*within, "start", "end", "value"]].join(spanned_years(terms))
    return terms.loc[keys.sort_values([*within, "first_year", "last_year", "start", "end", "value"]).index]


def held_years(
    terms: pd.DataFrame, attributes: Iterable[Attribute] | Mapping[str, Attribute]
) -> pd.DataFrame:
    """Like `spanned_years`, but a year shared by successive holders goes to the successor.

    A term that lies wholly in its successor's first year comes out with `last_year` before `first_year`.
    """
    known = attributes.values() if isinstance(attributes, Mapping) else attributes
    exclusive = [each.name for each in known if each.is_exclusive]
    years = spanned_years(terms)
    spans = terms[["attribute", "entity", "value", "start", "end"]].reset_index(drop=True)
    spans[["first_year", "last_year"]] = years.to_numpy()
    spans = spans[spans["attribute"].isin(exclusive) & (spans["first_year"] != 0)]
    pairs = spans.reset_index(names="row").merge(
        spans,
        left_on=["attribute", "entity", "last_year"],
        right_on=["attribute", "entity", "first_year"],
        suffixes=("", "_next"),
    )
    follows = pairs["first_year_next"] > pairs["first_year"]
    follows |= pairs["last_year_next"] > pairs["last_year"]
    follows |= (pairs["start_next"] > pairs["start"]) & (pairs["start"].str.len() > 4)
    handed_over = pairs["row"][follows & (pairs["value"] != pairs["value_next"])].unique()
    last = years["last_year"].to_numpy(copy=True)
    last[handed_over] -= 1
    return years.assign(last_year=last)


def each_year(first: pd.Series, last: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Every year of some spans: the place of its span, and the year. A span without time has none."""
    starts = first.to_numpy("int64")
    lengths = np.where(starts != 0, np.maximum(last.to_numpy("int64") - starts + 1, 0), 0)
    place = np.repeat(np.arange(len(starts)), lengths)
    return place, starts[place] + np.arange(len(place)) - (np.cumsum(lengths) - lengths)[place]
