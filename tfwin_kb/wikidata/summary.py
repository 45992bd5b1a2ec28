"""Wikidata as ground truth: how the terms score, what we lack, and where Wikidata disagrees with itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb import scoring, terminal
from tfwin_kb.english.grammar import counted
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.years import spanned_years, year_of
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
_EXAMPLES = 5
_MISDATED = 0.002  # the share of documents at each end whose dates may be wrong
_ATTRIBUTES_SHOWN = 15


@dataclass(frozen=True)
class Summary:
    verdicts: dict[str, int]  # every verdict, with its number of terms
    years: tuple[int, int]  # of the documents or, without any, of the terms; (0, 0) if nothing has a time
    stated: scoring.DateScores  # what the linked terms state, date by date
    # The estimates. One row per attribute: our_years, right_years, wikidata_years, found_years, precision,
    # recall, f1, and start_error, end_error (mean years between a stated boundary and Wikidata's).
    scores: pd.DataFrame
    by_year: pd.DataFrame  # the same counts and ratios for each attribute and year
    contradicted: pd.DataFrame  # rows of the statements
    lacking: pd.DataFrame  # rows of Wikidata's mandates
    disagreements: pd.DataFrame  # rows of Wikidata's mandates

    @property
    def lacking_in_our_years(self) -> pd.DataFrame:
        """The latest first. An archive cannot be expected to know who held an office long before it."""
        rows, (first, last) = self.lacking, self.years
        rows = rows[(rows["last_year"] >= first) & (rows["first_year"] <= last)]
        return rows.sort_values("first_year", ascending=False, kind="stable")

    def __str__(self) -> str:
        total = sum(self.verdicts.values())
        counts = [
            (name, f"{count:,}", f"{count / max(total, 1):.0%}") for name, count in self.verdicts.items()
        ]
        parts = [terminal.table(["verdict", "terms", "share"], counts)]
        if self.stated.statements.of:
            parts.append(str(self.stated))
        if len(self.scores):
            largest = self.scores.nlargest(_ATTRIBUTES_SHOWN, "our_years").sort_index()
            shown = largest[["attribute", "precision", "recall", "f1"]].itertuples(index=False)
            parts.append(terminal.table(["estimated, by year", "precision", "recall", "F1"], shown))
            if more := len(self.scores) - len(largest):
                parts[-1] += f"\nand {counted(more, 'smaller attribute')}"
        for title, rows, reason in (
            ("Contradicted", self.contradicted, "verdict_note"),
            ("On Wikidata only, within our years", self.lacking_in_our_years, None),
            ("Wikidata disagrees with itself", self.disagreements, "disagreement"),
        ):
            if len(rows):
                heading = f"{title}: {len(rows):,}{', such as' * (len(rows) > _EXAMPLES)}"
                parts.append(f"{heading}\n{_examples(rows.head(_EXAMPLES), reason)}")
        return "\n\n".join(parts)


def summarise(snapshot: Snapshot) -> Summary:
    if snapshot.is_amended:  # which shares `derived` with the stored version
        return _summary(snapshot)
    if "summary" not in snapshot.derived:
        snapshot.derived["summary"] = _summary(snapshot)
    return snapshot.derived["summary"]


def _summary(snapshot: Snapshot) -> Summary:
    statements, wikidata_terms = snapshot.table("terms"), snapshot.table("wikidata_terms")
    archive = _archive_years(snapshot.table("references"))
    counts = statements["verdict"].value_counts()
    checked = statements[statements["verdict"] != NOT_CHECKED]
    theirs = wikidata_terms.merge(checked[_ENTITY].drop_duplicates())
    theirs = theirs.assign(lacking=lacking(theirs, statements))
    # Wikidata's missing end is one that it does not know, unless the mandate is ongoing.
    truth = theirs.assign(
        ended=~theirs["ongoing"], entity=theirs["entity_label"], value=theirs["value_label"]
    )
    matched = scoring.Matched.by_id(checked, truth)
    years = scoring.score_years(matched, snapshot.attributes.values(), archive, shared_handover=True)
    renamed = {"true_years": "wikidata_years"}
    scores, errors = years.by_attribute.rename(columns=renamed), _boundary_errors(checked, theirs)
    return Summary(
        verdicts={name: int(counts.get(name, 0)) for name in VERDICT_NAMES},
        years=archive or _years_of(statements),
        stated=scoring.score_dates(matched, archive),
        scores=scores.assign(
            **{str(name): errors[name].reindex(scores["attribute"]).to_numpy() for name in errors}
        ),
        by_year=years.by_year.rename(columns=renamed),
        contradicted=statements[statements["verdict"] == CONTRADICTED].reset_index(drop=True),
        lacking=theirs[theirs["lacking"]].reset_index(drop=True),
        disagreements=theirs[theirs["disagreement"] != ""].reset_index(drop=True),
    )


def _archive_years(references: pd.DataFrame) -> tuple[int, int] | None:
    """The years of the cited documents. Terms reach further back, wherever a sentence recalls the past."""
    years = year_of(references["published"])
    if not years.any():
        return None
    first, last = years[years != 0].quantile([_MISDATED, 1 - _MISDATED], interpolation="nearest")
    return int(first), int(last)


def _years_of(statements: pd.DataFrame) -> tuple[int, int]:
    years = spanned_years(statements).to_numpy()
    return (int(years[years != 0].min()), int(years.max())) if years.any() else (0, 0)


def lacking(wikidata_terms: pd.DataFrame, statements: pd.DataFrame) -> np.ndarray:
    """Which of Wikidata's mandates share no year with a term of ours for the same value."""
    return ~np.isin(np.arange(len(wikidata_terms)), _matches(statements, wikidata_terms)["row_theirs"])


def _matches(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Pairs of a term and a mandate of one value that share a year, or of which one has no dates."""
    mine = ours[_PAIR].assign(row=range(len(ours)), **spanned_years(ours))
    other = theirs[[*_PAIR, "first_year", "last_year"]].assign(row=range(len(theirs)))
    pairs = mine.merge(other, on=_PAIR, suffixes=("", "_theirs"))
    meet = pairs["first_year"] <= pairs["last_year_theirs"]
    meet &= pairs["first_year_theirs"] <= pairs["last_year"]
    return pairs[meet | (pairs["first_year"] == 0) | (pairs["first_year_theirs"] == 0)]


def _examples(rows: pd.DataFrame, reason: str | None) -> str:
    shown = {"attribute": rows["attribute"], "entity": rows["entity_label"], "value": rows["value_label"]}
    shown |= {"start": rows["start"], "end": rows["end"]}
    if "held_from" in rows and (rows["start"].eq("") | rows["end"].eq("")).any():
        shown |= {"held from": rows["held_from"], "held until": rows["held_until"]}
    shown |= {"why": rows[reason]} if reason else {}
    return terminal.table(list(shown), zip(*shown.values(), strict=True), "  ")


def _boundary_errors(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Each stated start or end against the nearest among the value's mandates that the term meets."""
    ours = ours[ours["verdict"].isin([CONFIRMED, HANDOVER, DATES_DIFFER])]
    pairs = _matches(ours, theirs)
    errors = pairs[["attribute", "row"]].copy()
    for edge, year in (("start", "first_year"), ("end", "last_year")):
        stated = (ours[edge] != "").to_numpy()[pairs["row"]]
        stated &= (theirs[edge] != "").to_numpy()[pairs["row_theirs"]]
        errors[f"{edge}_error"] = (pairs[year] - pairs[f"{year}_theirs"]).abs().where(stated)
    return errors.groupby(["attribute", "row"]).min().groupby("attribute").mean().astype("float64")
