"""Publishing a new version of a knowledge base: links and verdicts applied, and the graph written."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly import corrections as correction_sheet
from tfwin_kb.assembly import linking
from tfwin_kb.assembly.corrections import Correction
from tfwin_kb.assembly.terms import in_order
from tfwin_kb.assembly.versions import Version1, schemas
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.files import replacing
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.parts import Parts
from tfwin_kb.rdf.items import Contents
from tfwin_kb.rdf.turtle import write_turtle
from tfwin_kb.storage import snapshot, writer
from tfwin_kb.storage.snapshot import CORRECTIONS, LINKS, SHEETS, Snapshot
from tfwin_kb.wikidata import links as link_sheet
from tfwin_kb.wikidata.statements import annotate
from tfwin_kb.wikidata.summary import lacking
from tfwin_kb.wikidata.tables import NOT_CHECKED

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sheets:
    """What people have said in links.csv and corrections.csv. A sheet that is missing stands as it was."""

    links: pd.DataFrame
    corrections: list[Correction]
    saved: Mapping[str, bytes | None]  # read first: one that is saved meanwhile is then applied next time

    @classmethod
    def read(cls, path: Path, previous: Snapshot | None) -> Self:
        with writer.sheets_locked(path):
            return cls.read_unlocked(path, previous)

    @property
    def digests(self) -> dict[str, str]:
        """The manifest's entries for the sheets as they were saved."""
        return {
            SHEETS[name]: snapshot.digest(content)
            for name, content in self.saved.items()
            if content is not None
        }

    @classmethod
    def read_unlocked(cls, path: Path, previous: Snapshot | None) -> Self:
        saved = saved_sheets(path)

        def is_new(name: str, table: str) -> bool:
            content = saved[name]
            if content is None or previous is None or not previous.has(table):
                return content is not None
            return snapshot.digest(content) != previous.manifest.get(SHEETS[name])

        links = surviving(previous, "links")
        if is_new(LINKS, "links"):
            links = link_sheet.with_edits(links, path / LINKS)
        stored = surviving(previous, "corrections")
        if is_new(CORRECTIONS, "corrections"):
            return cls(links, correction_sheet.read(path / CORRECTIONS, set(stored["id"])), saved)
        return cls(links, correction_sheet.from_table(stored), saved)


def saved_sheets(path: Path) -> dict[str, bytes | None]:
    return {name: snapshot.read_sheet(path, name) for name in SHEETS}


def surviving(previous: Snapshot | None, name: str) -> pd.DataFrame:
    """A table that outlives rebuilds. One that is damaged starts empty, so that building again mends it."""
    try:
        return previous.table(name) if previous else tables.empty(schemas()[name])
    except KnowledgeBaseError:
        logger.warning("%s.parquet was missing or damaged, and is made anew; validate fills it again", name)
        return tables.empty(schemas()[name])


def all_terms(version: Snapshot) -> pd.DataFrame:
    """The terms as they were inferred, with those that links have since joined to another."""
    terms, joined = version.table("terms"), version.table("joined")
    return in_order(pd.concat([terms, joined], ignore_index=True)) if len(joined) else terms


def publish(
    path: Path,
    previous: Snapshot | None,
    manifest: Mapping[str, Any],
    changed: Mapping[str, pd.DataFrame],
    sheets: Sheets,
    parts: Parts | None,
) -> None:
    """Write a version with these manifest entries, tables and parts changed. The caller holds the lock."""
    manifest = {**(previous.manifest if previous else {}), **manifest}
    changed = {**changed, "links": sheets.links}
    if isinstance(previous, Version1):
        changed = {name: previous.table(name) for name in schemas() if name not in changed} | changed

    def table(name: str) -> pd.DataFrame:
        return changed[name] if name in changed or previous is None else previous.table(name)

    attributes = snapshot.attributes_in_force(manifest)
    terms = changed["terms"] if "terms" in changed or previous is None else all_terms(previous)
    statements, joined = linked(terms, attributes, sheets.links, table("spellings"), table("verdicts"))
    if len(theirs := table("wikidata_terms")):
        changed["wikidata_terms"] = theirs.assign(lacking=lacking(theirs, statements))
    contents = Contents(
        statements,
        table("references"),
        table("spellings"),
        joined,
        table("corrections"),
        attributes,
        manifest["settings"]["base"],
    )
    written = {
        LINKS: link_sheet.to_csv(sheets.links),
        # Its rows are people's own, so it is left as they saved it.
        CORRECTIONS: sheets.saved[CORRECTIONS] or correction_sheet.to_csv(sheets.corrections),
    }
    writer.commit(
        path,
        manifest | {SHEETS[name]: snapshot.digest(content) for name, content in written.items()},
        changed | {"terms": statements, "joined": joined},
        lambda file: write_turtle(file, contents),
        parts,
    )
    with writer.sheets_locked(path):
        for name, content in written.items():
            # A sheet that was saved meanwhile is left alone, for the next reader to apply.
            if content != sheets.saved[name] == snapshot.read_sheet(path, name):
                with replacing(path / name) as file:
                    file.write(content)


def linked(
    terms: pd.DataFrame,
    attributes: Mapping[str, Attribute],
    links: pd.DataFrame,
    spellings: pd.DataFrame,
    verdicts: pd.DataFrame,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The terms with their links and verdicts: those that are stated, and those that repeat one of them."""
    statements = annotate(unlinked(terms, attributes), linking.under_labels(links, spellings), verdicts)
    repeats = _repeats(statements)
    return statements[~repeats].reset_index(drop=True), statements[repeats].reset_index(drop=True)


def checked(verdicts: pd.DataFrame) -> int:
    """How many terms have a verdict."""
    return int((verdicts["verdict"] != NOT_CHECKED).sum())


def unlinked(terms: pd.DataFrame, attributes: Mapping[str, Attribute]) -> pd.DataFrame:
    """Statements as they are before any link: labelled from their own spellings."""
    statements = tables.conform(terms[["term", *tables.TERMS]], tables.STATEMENTS)

    def office(name: str, label: str) -> str:
        return attributes[name].office_label(label) if attributes[name].is_office else ""

    for side in ("entity", "value"):
        statements[f"{side}_label"] = _each_once(readable, statements[[side]])
    return statements.assign(office_label=_each_once(office, statements[["attribute", "entity_label"]]))


def _repeats(statements: pd.DataFrame) -> pd.Series:
    """Which statements say of the same items what a surer one says under another spelling."""
    linked = statements[(statements["entity_qid"] != "") | (statements["value_qid"] != "")]
    linked = linked.sort_values("confidence", ascending=False, kind="stable", na_position="first")
    key = linked[["attribute", "office_qid", "start", "end"]]
    for side in ("entity", "value"):
        key = key.assign(**{side: linked[f"{side}_qid"].mask(linked[f"{side}_qid"] == "", linked[side])})
    undated = (linked["start"] == "") & (linked["end"] == "")
    key = key.assign(**{name: linked[name].where(undated, "") for name in ("held_from", "held_until")})
    key = key.assign(turn=key.groupby([*map(key.get, key), linked["entity"], linked["value"]]).cumcount())
    return key.duplicated().reindex(statements.index, fill_value=False)


def _each_once(change: Callable[..., str], rows: pd.DataFrame) -> pd.Series:
    codes = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    distinct = rows.drop_duplicates().to_numpy().tolist()
    return pd.Series(pd.array([change(*row) for row in distinct], "str")[codes], rows.index)
