"""Publishing a new version of a knowledge base: links and verdicts applied, and the graph written."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.files import replacing
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.rdf.turtle import Contents, write_turtle
from tfwin_kb.storage import snapshot, writer
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.wikidata import links as link_table
from tfwin_kb.wikidata.statements import annotate
from tfwin_kb.wikidata.summary import lacking
from tfwin_kb.wikidata.tables import LINKS, NOT_CHECKED, VERDICTS, WIKIDATA_TERMS

# What validation and people have found. It outlives rebuilds.
FINDINGS = {"links": LINKS, "verdicts": VERDICTS, "wikidata_terms": WIKIDATA_TERMS}


def publish(
    path: Path, previous: Snapshot | None, manifest: Mapping[str, Any], changed: Mapping[str, pd.DataFrame]
) -> None:
    """Write a version with these manifest entries and tables changed. The caller holds the lock."""
    manifest = {**(previous.manifest if previous else {}), **manifest}
    changed = dict(changed)
    if previous is None:
        changed |= {name: tables.empty(schema) for name, schema in FINDINGS.items()}

    def table(name: str) -> pd.DataFrame:
        return changed[name] if name in changed or previous is None else previous.table(name)

    saved, links = snapshot.read_links(path), table("links")
    if saved is not None:
        links = link_table.with_edits(links, path / snapshot.LINKS)
    sheet = link_table.to_csv(links)
    attributes = snapshot.attributes_in_force(manifest)
    statements = annotate(unlinked(table("terms"), attributes), links, table("verdicts"))
    if len(theirs := table("wikidata_terms")):
        changed["wikidata_terms"] = theirs.assign(lacking=lacking(theirs, statements))
    base = manifest["settings"]["base"]
    contents = Contents(statements, table("references"), table("spellings"), attributes, base)
    writer.commit(
        path,
        manifest | {"links_digest": snapshot.digest(sheet)},
        changed | {"links": links, "terms": statements},
        lambda file: write_turtle(file, contents),
    )
    # A sheet that was saved meanwhile is left alone; its digest differs, so the next reader applies it.
    if sheet != saved and snapshot.read_links(path) == saved:
        with replacing(path / snapshot.LINKS) as file:
            file.write(sheet)


def checked(verdicts: pd.DataFrame) -> int:
    """How many terms have a verdict."""
    return int((verdicts["verdict"] != NOT_CHECKED).sum())


def unlinked(terms: pd.DataFrame, attributes: Mapping[str, Attribute]) -> pd.DataFrame:
    """Statements as they are before any link: labelled from their own spellings."""
    statements = tables.conform(terms[["term", *tables.TERMS]], tables.STATEMENTS)
    for side in ("entity", "value"):
        statements[f"{side}_label"] = _each_once(readable, statements[side])
    for name, attribute in attributes.items():
        if attribute.is_office:
            own = statements["attribute"] == name
            offices = _each_once(attribute.office_label, statements["entity_label"][own])
            statements["office_label"] = statements["office_label"].mask(own, offices)
    return statements


def _each_once(change: Callable[[str], str], names: pd.Series) -> pd.Series:
    codes, distinct = names.factorize()
    return (
        pd.Series([change(str(name)) for name in distinct.tolist()], dtype="str")
        .iloc[codes]
        .set_axis(names.index)
    )
