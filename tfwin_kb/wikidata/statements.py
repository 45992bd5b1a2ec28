"""Terms with their links and verdicts."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.time.years import spanned_years
from tfwin_kb.wikidata.tables import ALSO_JUDGED, JUDGED, NOT_CHECKED, ROLES, VERDICTS


def annotate(statements: pd.DataFrame, links: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Fill the qid, label and verdict columns."""
    annotated = tables.conform(statements, tables.STATEMENTS)
    if len(links):
        for role, chosen in links_in_force(annotated, links).items():
            labels = zip(chosen, annotated[f"{role}_label"].tolist(), strict=True)
            qids = [link.merged_into or link.qid if link else "" for link in chosen]
            annotated[f"{role}_qid"] = pd.array(qids, "str")
            annotated[f"{role}_label"] = pd.array(
                [(link and link.label) or own for link, own in labels], "str"
            )
    if not len(verdicts):
        return annotated.assign(verdict=NOT_CHECKED, verdict_note="")
    given = verdicts_in_force(annotated, verdicts)
    return annotated.assign(
        verdict=given["verdict"].replace("", NOT_CHECKED), verdict_note=given["verdict_note"]
    )


def verdicts_in_force(statements: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each statement's row of the verdicts. It is blank where the dates or the links have changed since."""
    verdicts = tables.conform(verdicts, VERDICTS).drop_duplicates(JUDGED)
    pairs = statements[JUDGED + ALSO_JUDGED].assign(row=range(len(statements)))
    pairs = pairs.merge(verdicts, on=JUDGED, suffixes=("_now", ""))
    unchanged = np.all([pairs[name] == pairs[f"{name}_now"] for name in ALSO_JUDGED], axis=0)
    standing = pairs[unchanged | ~pairs["judged_in_full"]]
    blank = tables.conform(pd.DataFrame(index=[0]), VERDICTS)
    places = np.full(len(statements), len(standing))
    places[standing["row"]] = np.arange(len(standing))
    return tables.concat([standing, blank], VERDICTS).iloc[places].set_axis(statements.index)


def links_in_force(terms: pd.DataFrame, links: pd.DataFrame) -> dict[str, list[Any]]:
    """By role, each term's row of the links or None. A person's row wins, then one for a year of the term."""
    by_name = defaultdict(list)
    rows: list[Any] = list(links.itertuples(index=False))
    for link in sorted(rows, key=lambda each: (each.edited, each.year), reverse=True):
        if link.edited or link.reason:  # the others only hold a note
            by_name[link.role, link.attribute, link.entity, link.value].append(link)
    years = spanned_years(terms).to_numpy().tolist() if links["year"].any() else [(0, 0)] * len(terms)
    names = list(
        zip(*(terms[name].tolist() for name in ("attribute", "entity", "value")), years, strict=True)
    )

    def in_force(role: str, attribute: str, entity: str, value: str, span: Any) -> Any:
        for link in by_name.get((role, attribute, entity, value if role == "value" else ""), ()):
            if not link.year or span[0] <= link.year <= span[1]:
                return link
        return None

    return {role: [in_force(role, *term) for term in names] for role in ROLES}
