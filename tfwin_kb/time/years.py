"""Terms as whole years, the way the TFWIN paper counts them."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from tfwin_kb.mapping import Attribute


def year_of(dates: pd.Series) -> pd.Series:
    """The years of ISO dates; 0 where the date is not known."""
    return dates.str.slice(0, 5).str.rstrip("-").replace("", "0").astype("int64[pyarrow]").astype("int64")


def spanned_years(terms: pd.DataFrame) -> pd.DataFrame:
    """Each term's `first_year` and `last_year`: the estimate, or else from its dates; 0 without time."""
    first = _first_known(terms, "first_year", ("start", "held_from", "start_latest"))
    last = _first_known(terms, "last_year", ("end", "held_until", "end_earliest"))
    return pd.DataFrame(
        {"first_year": first.where(first != 0, last), "last_year": last.where(last != 0, first)}
    )


def in_time_order(terms: pd.DataFrame, *within: str) -> pd.DataFrame:
    """Terms sorted by these columns, then by their years, then by their dates."""
    keys = terms[[*within, "end", "value"]].join(spanned_years(terms)).assign(began=_began(terms))
    return terms.loc[keys.sort_values([*within, "first_year", "last_year", "began", "end", "value"]).index]


def held_years(
    terms: pd.DataFrame, attributes: Iterable[Attribute] | Mapping[str, Attribute]
) -> pd.DataFrame:
    """Like `spanned_years`, but a year shared by successive holders goes to the successor.

    A term that lies wholly in its successor's first year comes out with `last_year` before `first_year`.
    """
    known = attributes.values() if isinstance(attributes, Mapping) else attributes
    exclusive = [each.name for each in known if each.is_exclusive]
    years = spanned_years(terms)
    spans = terms[["attribute", "entity", "value"]].assign(began=_began(terms)).reset_index(drop=True)
    spans[["first_year", "last_year"]] = years.to_numpy()
    spans = spans[spans["attribute"].isin(exclusive) & (spans["first_year"] != 0)]
    pairs = spans.reset_index(names="row").merge(
        pd.concat([_two_latest(spans, "last_year"), _two_latest(spans, "began")]),
        left_on=["attribute", "entity", "last_year"],
        right_on=["attribute", "entity", "first_year"],
        suffixes=("", "_next"),
    )
    follows = pairs["first_year_next"] > pairs["first_year"]
    follows |= pairs["last_year_next"] > pairs["last_year"]
    follows |= (pairs["began_next"] > pairs["began"]) & (pairs["began"].str.len() > 4)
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


def _first_known(terms: pd.DataFrame, estimate: str, dates: Iterable[str]) -> pd.Series:
    years = terms[estimate].to_numpy("int64", copy=True)
    for name in dates:
        if name in terms and not years.all():
            years[years == 0] = year_of(terms[name][years == 0])
    return pd.Series(years, terms.index)


def _began(terms: pd.DataFrame) -> pd.Series:
    return terms["start"].where(terms["start"] != "", terms.get("held_from", ""))


def _two_latest(spans: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Of the terms that begin in one year, those of the two values that come last by this measure.

    If any other value's term follows a given one, then one of these two does, so no more need be compared.
    """
    year = ["attribute", "entity", "first_year"]
    latest = spans.sort_values(measure, ascending=False).drop_duplicates([*year, "value"])
    return latest.groupby(year, sort=False, observed=True).head(2)
