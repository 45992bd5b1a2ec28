"""A version with the newest decisions laid over it, to look at while inference catches up with them.

The decided terms are as they will be. What follows for their neighbours shows in the next stored version.
"""

from collections.abc import Sequence

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly import decisions, operations, pipeline, revision
from tfwin_kb.assembly.corrections import SAME, Correction
from tfwin_kb.assembly.revision import Sheets
from tfwin_kb.assembly.terms import PAIR, identified
from tfwin_kb.storage.snapshot import Snapshot


def interim(recent: Sequence[Snapshot]) -> Snapshot:
    """`recent` are stored versions, the newest first. An older one still has what an undone decision took."""
    newest = recent[0]
    sheets = Sheets.read(newest.path, newest)
    ids = {each.id for each in sheets.corrections}
    alike = (
        each
        for each in recent
        if all(each.manifest[key] == newest.manifest[key] for key in ("inputs", "settings", "attributes"))
    )
    base = next((each for each in alike if ids.issuperset(each.table("corrections")["id"])), newest)
    known = operations.stored_evidence(base)
    in_force, meant = decisions.decide(sheets.corrections, known.attributes, known.pairs)
    applied = set(base.table("corrections")["id"])
    waiting = [each for each in sheets.corrections if each.id not in applied]
    terms, new_ids = _decided(revision.all_terms(base), waiting, in_force)
    spellings, references = base.table("spellings"), base.table("references")
    statements, joined = revision.linked(
        terms, newest.attributes, sheets.links, spellings, newest.table("verdicts")
    )
    return newest.amended(
        sheets.digests,
        terms=statements,
        joined=joined,
        spellings=spellings,
        references=references.assign(term=references["term"].replace(new_ids)),
        links=sheets.links,
        corrections=pipeline.corrections_table(sheets.corrections, meant, known, terms),
    )


def _decided(
    terms: pd.DataFrame, waiting: Sequence[Correction], in_force: Sequence[Correction]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The terms as the decisions would have them, and the new id of each whose id has changed."""
    joined = [each for each in waiting if each.action == SAME]
    renamed = terms
    for each in joined:
        renamed = renamed.assign(
            **{side: renamed[side].replace(each.name, each.other_name) for side in PAIR[1:]}
        )
    concerned = tables.is_among(renamed, decisions.as_table(in_force), PAIR)
    for side in PAIR[1:]:
        concerned = concerned | renamed[side].isin([each.other_name for each in joined]).to_numpy()
    before = renamed[concerned]
    after = identified(decisions.enforced(tables.conform(before, tables.TERMS), in_force, adding=True)[0])
    gone, new = before[~before["term"].isin(after["term"])], after[~after["term"].isin(before["term"])]
    moved = gone.merge(new.drop_duplicates(PAIR), on=PAIR, suffixes=("", "_new"))
    whole = pd.concat([renamed.loc[~concerned, after.columns], after])
    whole = whole.sort_values(["attribute", "entity", "first_year"], kind="stable", ignore_index=True)
    return whole, dict(zip(moved["term"], moved["term_new"], strict=True))
