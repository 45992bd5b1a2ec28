"""Which observations speak for a term, and which of them it cites."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.time.years import spanned_years

_CITED_SENTENCES, _CITED_PATTERNS = 5, 3
_SOURCE = ["document", "published", "title", "url", "sentence"]


def weigh(
    observations: pd.DataFrame,
    attribute: Attribute,
    statements: pd.DataFrame,
    spellings: pd.DataFrame,
    patterns: pd.DataFrame,
) -> pd.DataFrame:
    """The observations of each statement's pair, under any of its spellings, with how they bear on it.

    Adds `observation` (its row), `term`, the pattern's `precision`, `reliability` and `timing`, and:
    `trusted` (the pattern mostly names real holders), `inside` (the time falls in the term), `fits` (it
    falls where the pattern's time should) and `dates` (the wording gives the term's start or end).
    """
    statements, spellings, patterns = (
        table[table["attribute"] == attribute.name] for table in (statements, spellings, patterns)
    )
    terms = statements[["term", "entity", "value"]].join(spanned_years(statements))
    respelled = terms.merge(spellings[["entity", "value", "spelling"]]).drop(columns="value")
    terms = pd.concat([terms, respelled.rename(columns={"spelling": "value"})]).drop_duplicates()

    wanted = pd.DataFrame(
        {"key": _keys(observations, terms, "entity", "value"), "position": range(len(terms))}
    )
    keys = _keys(observations, observations, "entity", "value")
    rows = np.flatnonzero(tables.of_types(observations, attribute) & pd.Index(keys).isin(wanted["key"]))
    matched = pd.DataFrame({"key": keys[rows], "row": rows}).merge(wanted)
    weighed = observations.iloc[matched["row"]].reset_index(drop=True)
    weighed["observation"] = matched["row"]
    weighed["term"] = pd.Categorical(terms["term"]).take(matched["position"].to_numpy())
    first, last = (terms[name].to_numpy()[matched["position"]] for name in ("first_year", "last_year"))

    known = patterns.assign(key=_keys(observations, patterns, "pattern", "signal")).drop_duplicates("key")
    behaviour = known.astype({"timing": "category"}).set_index("key")[["precision", "reliability", "timing"]]
    weighed = weighed.join(
        behaviour.reindex(_keys(weighed, weighed, "pattern", "signal")).reset_index(drop=True)
    )
    year, timing, edge = weighed["year"], weighed["timing"], weighed["edge"]
    inside = (first <= year) & (year <= last)
    elsewhere = ((timing == "after") & (year >= last)) | ((timing == "before") & (year <= first))
    return weighed.assign(
        trusted=(weighed["precision"] >= 0.5) | weighed["pattern"].isin(attribute.seeds),
        inside=inside,
        fits=inside | elsewhere | (year == 0) | (first == 0),
        dates=((edge == "start") & (year == first)) | ((edge == "end") & (year == last)),
    )


def cite(weighed: pd.DataFrame) -> pd.DataFrame:
    """The references of each term: its best few sentences or, without documents, its best few patterns."""
    grade = 4 * weighed["trusted"] + 2 * weighed["fits"] + weighed["inside"]
    # A term cites its weaker evidence only when it has no better.
    best = weighed[np.minimum(grade, 6) == np.minimum(grade.groupby(weighed["term"]).transform("max"), 6)]
    best = best.assign(precision=best["precision"].fillna(0), **_tidied(best, "term", "pattern", *_SOURCE))
    quoted = best["sentence"] != ""

    totals = best[~quoted].assign(weight=lambda rows: rows["precision"] * rows["count"])
    totals = totals.groupby(["term", "pattern"], as_index=False)[["count", "weight"]].sum()
    totals = totals.assign(weight=totals["weight"].round(6))
    totals = totals.sort_values(["term", "weight", "pattern"], ascending=[True, False, True])

    order = {"term": True, "dates": False, "inside": False, "precision": False, "published": True}
    order |= dict.fromkeys([*_SOURCE, "pattern"], True)
    sentences = best[quoted].sort_values(list(order), ascending=list(order.values()))
    for edge in ("start", "end"):
        gives = sentences["dates"] & sentences["trusted"] & (sentences["edge"] == edge)
        sentences[f"gives_{edge}"] = gives.groupby([sentences["term"], sentences["sentence"]]).transform(
            "any"
        )
    sentences = sentences.drop_duplicates(["term", "sentence"])
    # Take turns among the start, the end and the years between, so that the quotes span the term.
    span = sentences["edge"].astype("str").where(sentences["dates"], sentences["year"].astype("str"))
    turn = sentences.groupby([sentences["term"], span]).cumcount()
    sentences = sentences.assign(turn=turn).sort_values(["term", "turn"], kind="stable")

    return tables.concat(
        [sentences.groupby("term").head(_CITED_SENTENCES), totals.groupby("term").head(_CITED_PATTERNS)],
        tables.REFERENCES,
    )


def _tidied(frame: pd.DataFrame, *columns: str) -> dict[str, pd.Series]:
    return {name: tables.tidy_categories(frame[name]) for name in columns}


def _keys(observations: pd.DataFrame, rows: pd.DataFrame, first: str, second: str) -> np.ndarray:
    """One integer for each row's two names, in the observations' coding; -1 where they have no such name."""
    high, low = (
        rows[name].cat.codes.to_numpy("int64")
        if rows is observations
        else observations[name].cat.categories.get_indexer(pd.Index(rows[name]))
        for name in (first, second)
    )
    return np.where((high < 0) | (low < 0), -1, high << 32 | low)
