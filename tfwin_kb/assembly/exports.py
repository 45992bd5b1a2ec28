"""The formats in which a knowledge base leaves."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.files import packed
from tfwin_kb.settings import Settings
from tfwin_kb.storage import guard

if TYPE_CHECKING:
    import pandas as pd

    from tfwin_kb.storage.snapshot import Snapshot

_LEADING = [
    "attribute",
    "entity",
    "value",
    "start",
    "end",
    "confidence",
    "entity_qid",
    "value_qid",
    "verdict",
]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """A version of a knowledge base: all of it, or one attribute."""

    snapshot: "Snapshot"
    attribute: str | None

    def terms(self) -> "pd.DataFrame":
        terms = self.snapshot.table("terms")
        return terms[terms["attribute"] == self.attribute] if self.attribute else terms

    def references(self) -> "pd.DataFrame":
        references = self.snapshot.table("references")
        return references[references["term"].isin(self.terms()["term"])]

    def turtle(self) -> bytes:
        if not self.attribute:
            return self.snapshot.turtle()
        from tfwin_kb.rdf.items import Contents
        from tfwin_kb.rdf.turtle import write_turtle

        file, snapshot = io.BytesIO(), self.snapshot
        repeats, corrections = map(snapshot.table, ("joined", "corrections"))
        contents = Contents(
            self.terms(),
            self.references(),
            snapshot.table("spellings"),
            repeats[repeats["attribute"] == self.attribute],
            corrections[corrections["attribute"].isin([self.attribute, ""])],
            {self.attribute: snapshot.attributes[self.attribute]},
            snapshot.settings.base,
        )
        write_turtle(file, contents)
        return file.getvalue()


def _turtle(selection: Selection, file: BinaryIO) -> None:
    file.write(selection.turtle())


def _trig(selection: Selection, file: BinaryIO) -> None:
    declarations, _, triples = selection.turtle().partition(b"\n\n")
    opening = f"\n\n<{selection.snapshot.settings.graph}> {{\n".encode()
    file.writelines([declarations, opening, triples, b"}\n"])


def _converted(media_type: str, selection: Selection, file: BinaryIO) -> None:
    from pyoxigraph import RdfFormat, parse, serialize

    triples = parse(selection.turtle(), RdfFormat.TURTLE, lenient=True)
    serialize(triples, file, RdfFormat.from_media_type(media_type))


def _csv(selection: Selection, file: BinaryIO) -> None:
    from tfwin_kb.spreadsheet import write_csv

    terms = selection.terms()
    terms = terms.assign(**terms[["first_year", "last_year"]].astype("str").replace("0", ""))
    write_csv(terms[_LEADING + [name for name in terms if name not in _LEADING]], file)


def _tfwin(selection: Selection, file: BinaryIO) -> None:
    from tfwin_kb import spreadsheet
    from tfwin_kb.time.years import held_years

    terms = selection.terms()
    if len(names := terms["attribute"].unique()) > 1:
        choices = joined(abridged(names.tolist(), 8), "or")
        raise TfwinError(f"TFWIN's format holds one attribute; choose {choices} with --attribute")
    terms = terms.assign(**held_years(terms, selection.snapshot.attributes))
    rows = terms[terms["first_year"] <= terms["last_year"]][["entity", "first_year", "last_year", "value"]]
    if len(rows) < len(terms):
        logger.info("Left out %d terms whose only year goes to the successor", len(terms) - len(rows))
    rows = rows.assign(**{side: rows[side].map(spreadsheet.defuse) for side in ("entity", "value")})
    columns = [spreadsheet.as_text(spreadsheet.as_arrow(column)) for _, column in rows.items()]
    spreadsheet.write_lines(columns, "\t", file)


def _edits(selection: Selection, file: BinaryIO, as_json: bool) -> None:
    from tfwin_kb.wikidata import edits

    snapshot = selection.snapshot
    if "validation" not in snapshot.manifest:
        raise TfwinError(f"edits are only what Wikidata lacks, so validate {snapshot.path} first")
    terms, references = selection.terms(), selection.references()
    if (method := snapshot.settings.method) != Settings.method and len(references):
        logger.warning("left out the terms of %s: only %s is sure enough for edits", method, Settings.method)
        terms = terms[~terms["term"].isin(references["term"])]
    write = edits.wikibase_json if as_json else edits.quickstatements
    file.write(
        write(
            terms,
            references,
            snapshot.table("wikidata_terms"),
            list(snapshot.attributes.values()),
            snapshot.table("verdicts"),
        ).encode()
    )


FORMATS: dict[str, Callable[[Selection, BinaryIO], None]] = {
    "turtle": _turtle,
    "ntriples": partial(_converted, "application/n-triples"),
    "trig": _trig,
    "jsonld": partial(_converted, "application/ld+json"),
    "csv": _csv,
    "tfwin": _tfwin,
    "quickstatements": partial(_edits, as_json=False),
    "wikibase-json": partial(_edits, as_json=True),
}
# The format that a file's name asks for.
_SUFFIXES = {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".trig": "trig",
    ".jsonld": "jsonld",
    ".csv": "csv",
    ".tsv": "tfwin",
    ".qs": "quickstatements",
}


def as_text(selection: Selection, format: str) -> str:
    _write(selection, format, text := io.BytesIO())
    return text.getvalue().decode()


def save(selection: Selection, format: str | None, path: Path) -> None:
    """Write an export, gzipped if the path ends in .gz. Without a format, the path's ending names it."""
    with guard.writing(path, snapshot=selection.snapshot) as file, packed(file, path) as (target, suffix):
        if not format and suffix and suffix not in _SUFFIXES:
            logger.warning("%s names no format, so this is Turtle; --format chooses another", suffix)
        _write(selection, format or _SUFFIXES.get(suffix, "turtle"), target)


def _write(selection: Selection, format: str, file: BinaryIO) -> None:
    if format not in FORMATS:
        raise TfwinError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
    FORMATS[format](selection, file)
