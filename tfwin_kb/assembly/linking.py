"""Links as the pipeline meets them: brought by imported tables, and kept when a name's label changes."""

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly.decisions import joining_links
from tfwin_kb.time.years import spanned_years
from tfwin_kb.wikidata.links import laid_over
from tfwin_kb.wikidata.tables import LINK_KEY, LINKS


def with_given_items(links: pd.DataFrame, facts: pd.DataFrame) -> pd.DataFrame:
    """The items that a table of facts gives count as a person's links, unless a person has set that link."""
    given = []
    for role in ("entity", "value"):
        own = facts[facts[f"{role}_qid"] != ""]
        rows = own[["attribute", "entity", "value"]].assign(role=role, qid=own[f"{role}_qid"], year=0)
        if role == "entity":
            rows["value"] = ""
        else:  # where one name is several people, each is linked for a year of the term
            shared = rows.groupby(LINK_KEY)["qid"].transform("nunique") > 1
            rows["year"] = (spanned_years(own).sum(axis=1) // 2).where(shared, 0)
        given.append(rows.assign(edited=True).sort_values("qid"))
    if not any(map(len, given)):
        return links
    return _with_edits(links, tables.concat(given, LINKS))


def under_labels(links: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    """The links, with a person's edit on another spelling of a name also given to its label."""
    edits = links[links["edited"]]
    if not len(edits) or not len(spellings):
        return links
    labels = {
        (attribute, entity if value else "", spelling): value or entity
        for attribute, entity, spelling, value in spellings[list(tables.SPELLINGS)].to_numpy().tolist()
    }
    moved = []
    for row in edits.to_dict("records"):
        entity = labels.get((row["attribute"], "", row["entity"]), row["entity"])
        value = row["value"] and labels.get((row["attribute"], entity, row["value"]), row["value"])
        if (entity, value) != (row["entity"], row["value"]):
            moved.append(row | {"entity": entity, "value": value, "note": ""})
    return _with_edits(links, tables.conform(pd.DataFrame(moved), LINKS)) if moved else links


def after_validation(found: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """What validation found from `under_labels(before)`, with a person's edits on their own rows again.

    The linker no longer meets a spelling that has been joined to another, so the link that joins it is kept.
    """
    if not before["edited"].any():
        return found
    suggested = tables.concat([found[found["reason"] != ""], joining_links(before)], LINKS)
    typed = before[before["edited"] | (before["note"] != "")]
    looked_up = found.loc[found["edited"], ["qid", "label", "merged_into"]].drop_duplicates("qid")
    typed = typed.drop(columns=["label", "merged_into"]).merge(looked_up, how="left").fillna("")
    return laid_over(suggested.drop_duplicates(LINK_KEY), typed)


def with_link(links: pd.DataFrame, key: tuple[str, str, str, str, int], qid: str | None) -> pd.DataFrame:
    """The links with one set to an item or to none; with None, the person's edit is taken back."""
    row = tables.conform(pd.DataFrame([dict(zip(LINK_KEY, key, strict=True))]), LINKS)
    is_it = tables.is_among(links, row, LINK_KEY)
    row = row.assign(qid=qid or "", edited=qid is not None, note="".join(links["note"][is_it][:1]))
    return laid_over(links, tables.concat([links[~is_it], row], LINKS))


def _with_edits(links: pd.DataFrame, edits: pd.DataFrame) -> pd.DataFrame:
    notes = links.loc[links["note"] != "", [*LINK_KEY, "note"]]
    edits = edits.drop(columns="note").merge(notes, how="left").fillna({"note": ""})
    typed = tables.concat([links[links["edited"]], edits, links], LINKS)
    return laid_over(links, typed.drop_duplicates(LINK_KEY))
