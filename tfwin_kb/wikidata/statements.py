"""Terms with their links and verdicts."""

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.wikidata.tables import NOT_CHECKED, ROLES, VERDICTS
from tfwin_kb.years import spanned_years

_GIVEN = ["verdict", "verdict_note"]
_GIVEN_FOR = [column for column in VERDICTS if column not in _GIVEN]


def annotate(statements: pd.DataFrame, links: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Fill the qid, label and verdict columns. A verdict that was given for other links no longer counts."""
    annotated = tables.conform(statements, tables.STATEMENTS)
    if len(links):
        for role in ROLES:
            chosen = links_in_force(annotated, links, role)
            annotated[f"{role}_qid"] = chosen["qid"].mask(chosen["merged_into"] != "", chosen["merged_into"])
            annotated[f"{role}_label"] = chosen["label"].where(
                chosen["label"] != "", annotated[f"{role}_label"]
            )
    if not len(verdicts):
        return annotated.assign(verdict=NOT_CHECKED, verdict_note="")
    given = annotated[_GIVEN_FOR].merge(verdicts.drop_duplicates(_GIVEN_FOR), how="left", on=_GIVEN_FOR)
    return annotated.assign(
        verdict=given["verdict"].fillna(NOT_CHECKED), verdict_note=given["verdict_note"].fillna("")
    )


def links_in_force(terms: pd.DataFrame, links: pd.DataFrame, role: str) -> pd.DataFrame:
    """For each term, its link in one role. A person's row wins, then a row for one of its years."""
    names = ["attribute", "entity", "value"] if role == "value" else ["attribute", "entity"]
    binding = links[(links["role"] == role) & (links["edited"] | (links["reason"] != ""))]
    found = terms[names].assign(row=range(len(terms))).merge(binding, on=names)
    dated = found[found["year"] != 0]
    span = spanned_years(terms.iloc[dated["row"]]).set_axis(dated.index)
    found = found.drop(dated.index[~dated["year"].between(span["first_year"], span["last_year"])])
    best = found.sort_values(["edited", "year"]).drop_duplicates("row", keep="last").set_index("row")
    best = best[["qid", "label", "merged_into", "edited"]].reindex(range(len(terms)))
    return best.assign(edited=best["edited"].eq(True)).fillna("")
