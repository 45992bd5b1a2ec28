"""Publishing a new version of a knowledge base: links and verdicts applied, and the graph written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.files import replacing
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.rdf.turtle import write_turtle
from tfwin_kb.storage import snapshot, writer
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.wikidata import links as link_table
from tfwin_kb.wikidata import tables as wikidata_tables
from tfwin_kb.wikidata.statements import annotate

# What validation and people have found. It outlives rebuilds.
FINDINGS = ("links", "verdicts", "wikidata_terms")


def publish(
    path: Path, previous: Snapshot | None, manifest: Mapping[str, Any], changed: Mapping[str, pd.DataFrame]
) -> None:
    """Write a version with these manifest entries and tables changed. The caller holds the lock."""
    manifest = {**(previous.manifest if previous else {}), **manifest}
    changed = dict(changed)
    if previous is None:
        changed |= {name: tables.empty(getattr(wikidata_tables, name.upper())) for name in FINDINGS}

    def table(name: str) -> pd.DataFrame:
        return changed[name] if name in changed or previous is None else previous.table(name)

    saved, links = snapshot.read_links(path), table("links")
    if saved is not None:
        links = link_table.with_edits(links, path / snapshot.LINKS)
    sheet = link_table.to_csv(links)
    attributes = snapshot.attributes_in_force(manifest)
    statements = annotate(unlinked(table("terms"), attributes), links, table("verdicts"))
    writer.commit(
        path,
        manifest | {"links_digest": snapshot.digest(sheet)},
        changed | {"links": links, "terms": statements},
        lambda file: write_turtle(
            file,
            statements,
            table("references"),
            table("spellings"),
            attributes,
            manifest["settings"]["base"],
        ),
    )
    # A sheet that was saved meanwhile is left alone; its digest differs, so the next reader applies it.
    if sheet != saved and snapshot.read_links(path) == saved:
        with replacing(path / snapshot.LINKS) as file:
            file.write(sheet)


def unlinked(terms: pd.DataFrame, attributes: Mapping[str, Attribute]) -> pd.DataFrame:
    """Statements as they are before any link: labelled from their own spellings."""
    statements = tables.conform(terms[["term", *tables.TERMS]], tables.STATEMENTS)
    for side in ("entity", "value"):
        codes, names = statements[side].factorize()
        statements[f"{side}_label"] = pd.Index(list(map(readable, names.tolist())), dtype="str").take(codes)
    for name, attribute in attributes.items():
        if attribute.is_office:
            own = statements["attribute"] == name
            codes, labels = statements["entity_label"][own].factorize()
            offices = pd.Index(list(map(attribute.office_label, labels.tolist())), dtype="str")
            statements.loc[own, "office_label"] = offices.take(codes)
    return statements
