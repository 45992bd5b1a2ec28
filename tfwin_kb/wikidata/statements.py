"""Terms with their links and verdicts."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.wikidata.tables import NOT_CHECKED, ROLES, VERDICTS

_GIVEN = ["verdict", "verdict_note"]
_GIVEN_FOR = [column for column in VERDICTS if column not in _GIVEN]


def annotate(statements: pd.DataFrame, links: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Fill the qid, label and verdict columns. A verdict that was given for other links no longer counts."""
    annotated = tables.conform(statements, tables.STATEMENTS)
    if len(links):
        for role in ROLES:
            chosen = links_in_force(annotated, links, role)
            annotated[f"{role}_qid"] = chosen["qid"]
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
    found = terms[names].assign(row=range(len(terms))).merge(links[links["role"] == role], on=names)
    dated = found[found["year"] != 0]
    of_dated = terms.iloc[dated["row"]]
    first = _years(of_dated, ["start", "end_earliest", "end"])
    last = _years(of_dated, ["end", "end_earliest", "start"])
    year = dated["year"].to_numpy()
    found = found.drop(dated.index[~((first <= year) & (year <= last))])
    best = found.sort_values(["edited", "year"]).drop_duplicates("row", keep="last").set_index("row")
    return best[["qid", "label", "reason"]].reindex(range(len(terms)), fill_value="")


def _years(terms: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """The year of the first of these dates that is known."""
    dates = terms[columns[0]]
    for column in columns[1:]:
        dates = dates.where(dates != "", terms[column])
    return dates.str.extract(r"^(-?\d+)")[0].astype("float64").to_numpy()
