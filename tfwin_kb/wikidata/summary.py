"""Wikidata as ground truth: how the terms score, what we lack, and where Wikidata disagrees with itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb import terminal
from tfwin_kb.mapping import Attribute
from tfwin_kb.tables import is_among
from tfwin_kb.time.years import each_year, held_years, spanned_years
from tfwin_kb.wikidata.tables import (
    CONFIRMED,
    CONTRADICTED,
    DATES_DIFFER,
    HANDOVER,
    NOT_CHECKED,
    VERDICT_NAMES,
)

_ENTITY = ["attribute", "entity_qid"]
_PAIR = [*_ENTITY, "value_qid"]
_COUNTS = ["our_years", "right_years", "wikidata_years", "found_years"]
_EXAMPLES = 5


@dataclass(frozen=True)
class Summary:
    verdicts: dict[str, int]  # every verdict, with its number of terms
    # One row per attribute: our_years, right_years, wikidata_years, found_years, precision, recall, f1,
    # and start_error, end_error (mean years between a matched term's boundary and Wikidata's).
    scores: pd.DataFrame
    by_year: pd.DataFrame  # the same counts and ratios for each attribute and year
    contradicted: pd.DataFrame  # rows of the statements
    lacking: pd.DataFrame  # rows of Wikidata's terms
    disagreements: pd.DataFrame  # rows of Wikidata's terms

    def __str__(self) -> str:
        total = sum(self.verdicts.values())
        counts = [
            (name, f"{count:,}", f"{count / max(total, 1):.0%}") for name, count in self.verdicts.items()
        ]
        parts = [terminal.table(["verdict", "terms", "share"], counts)]
        if len(self.scores):
            shown = self.scores[["attribute", "precision", "recall", "f1", "start_error", "end_error"]]
            header = ["by year", "precision", "recall", "F1", "start error (years)", "end error (years)"]
            parts.append(terminal.table(header, shown.itertuples(index=False)))
        latest = self.lacking.sort_values("first_year", ascending=False, kind="stable")
        term = ["entity_label", "value_label", "start", "end"]
        for title, rows, columns in (
            ("Contradicted", self.contradicted, [*term, "verdict_note"]),
            ("On Wikidata only", latest, term),
            ("Wikidata disagrees with itself", self.disagreements, [*term, "disagreement"]),
        ):
            if len(rows):
                header = ["entity", "value", "start", "end", "why"][: len(columns)]
                examples = terminal.table(header, rows[columns].head(_EXAMPLES).itertuples(index=False), "  ")
                parts.append(f"{title}: {len(rows):,}{', such as' * (len(rows) > _EXAMPLES)}\n{examples}")
        return "\n\n".join(parts)


def summarise(
    statements: pd.DataFrame, wikidata_terms: pd.DataFrame, attributes: Sequence[Attribute]
) -> Summary:
    counts = statements["verdict"].value_counts()
    checked = statements[statements["verdict"] != NOT_CHECKED]
    theirs = wikidata_terms.merge(checked[_ENTITY].drop_duplicates())
    theirs = theirs.assign(lacking=lacking(theirs, statements))
    by_year = _count_years(checked, theirs, attributes)
    scores = by_year.groupby("attribute")[_COUNTS].sum()
    return Summary(
        verdicts={name: int(counts.get(name, 0)) for name in VERDICT_NAMES},
        scores=_with_ratios(scores).join(_boundary_errors(checked, theirs)).reset_index(),
        by_year=_with_ratios(by_year),
        contradicted=statements[statements["verdict"] == CONTRADICTED].reset_index(drop=True),
        lacking=theirs[theirs["lacking"]].reset_index(drop=True),
        disagreements=theirs[theirs["disagreement"] != ""].reset_index(drop=True),
    )


def lacking(wikidata_terms: pd.DataFrame, statements: pd.DataFrame) -> np.ndarray:
    """Which of Wikidata's terms share no year with a term of ours for the same holder."""
    return ~np.isin(np.arange(len(wikidata_terms)), _matches(statements, wikidata_terms)["row_theirs"])


def _matches(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Pairs of terms of one holder that share a year, or of which one has no dates."""
    mine = ours[_PAIR].assign(row=range(len(ours)), **spanned_years(ours))
    other = theirs[[*_PAIR, "first_year", "last_year"]].assign(row=range(len(theirs)))
    pairs = mine.merge(other, on=_PAIR, suffixes=("", "_theirs"))
    meet = pairs["first_year"] <= pairs["last_year_theirs"]
    meet &= pairs["first_year_theirs"] <= pairs["last_year"]
    return pairs[meet | (pairs["first_year"] == 0) | (pairs["first_year_theirs"] == 0)]


def _count_years(ours: pd.DataFrame, theirs: pd.DataFrame, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """A handover year is asked of the successor, and is right for either holder."""
    theirs = theirs[theirs["last_year"] > 0].assign(first_year=lambda rows: rows["first_year"].clip(lower=1))
    as_terms = theirs.assign(
        entity=theirs["entity_qid"],
        value=theirs["value_qid"],
        start=theirs["start"].where(theirs["start"] >= "0", "0001"),
        start_latest="",
        end_earliest="",
    )
    claimed = _each_year(ours, held_years(ours, attributes), "value")
    # Two spellings of one item are one holder, but two unlinked names are two.
    claimed = claimed.assign(value=claimed["value"].where(claimed["value_qid"] == "", "")).drop_duplicates()
    true = _each_year(theirs, theirs)
    # Wikidata's silence judges nothing: a year without a holder, or a value without a dated term.
    exclusive = claimed["attribute"].isin([each.name for each in attributes if each.is_exclusive])
    claimed = claimed[
        np.where(exclusive, is_among(claimed, true, [*_ENTITY, "year"]), is_among(claimed, true, _PAIR))
    ]
    claimed = claimed.assign(our_years=1, right_years=is_among(claimed, true, [*_PAIR, "year"]))

    spanned = _each_year(ours, spanned_years(ours))
    regular = as_terms[~as_terms["acting"]]
    wanted = _each_year(regular, held_years(regular, attributes))
    era = spanned.groupby("attribute")["year"].agg(["min", "max"]).reindex(wanted["attribute"])
    wanted = wanted[wanted["year"].between(era["min"].to_numpy(), era["max"].to_numpy())]
    wanted = wanted.assign(wikidata_years=1, found_years=is_among(wanted, spanned, [*_PAIR, "year"]))
    sums = [
        rows.groupby(["attribute", "year"])[columns].sum()
        for rows, columns in ((claimed, _COUNTS[:2]), (wanted, _COUNTS[2:]))
    ]
    return sums[0].join(sums[1], how="outer").fillna(0).astype("int64").reset_index()


def _each_year(terms: pd.DataFrame, years: pd.DataFrame, *columns: str) -> pd.DataFrame:
    rows, year = each_year(years["first_year"], years["last_year"])
    return terms[[*_PAIR, *columns]].iloc[rows].assign(year=year).drop_duplicates(ignore_index=True)


def _with_ratios(counts: pd.DataFrame) -> pd.DataFrame:
    precision = counts["right_years"] / counts["our_years"]
    recall = counts["found_years"] / counts["wikidata_years"]
    harmonic = (2 * precision * recall / (precision + recall)).mask(precision + recall == 0, 0)
    return counts.assign(precision=precision, recall=recall, f1=harmonic)


def _boundary_errors(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Each boundary against the nearest of the same kind among the holder's mandates that the term meets."""
    ours = ours[ours["verdict"].isin([CONFIRMED, HANDOVER, DATES_DIFFER])]
    pairs = _matches(ours, theirs)
    errors = pairs[["attribute", "row"]].copy()
    for edge, year in (("start", "first_year"), ("end", "last_year")):
        stated = (ours[edge] != "").to_numpy()[pairs["row"]]
        stated &= (theirs[edge] != "").to_numpy()[pairs["row_theirs"]]
        errors[f"{edge}_error"] = (pairs[year] - pairs[f"{year}_theirs"]).abs().where(stated)
    return errors.groupby(["attribute", "row"]).min().groupby("attribute").mean().astype("float64")
