"""Which format a file has, by its content."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import articles, grids, lines
from tfwin_kb.inputs.delimited import DelimitedSheet, ImpliedHeader, Row
from tfwin_kb.inputs.json_files import json_sheet
from tfwin_kb.inputs.records import RecordSheet
from tfwin_kb.inputs.sheet import HeaderScore, Sheet
from tfwin_kb.inputs.sources import Source
from tfwin_kb.inputs.typed import PARQUET, ParquetSheet

logger = logging.getLogger(__name__)

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNREAD = re.compile(rb"WARC/1|%PDF-|7z\xbc\xaf|Rar!|.{257}ustar", re.DOTALL)
# Comments may come first, so that they are named as the fault instead of making the file look like CSV.
_JSON = re.compile(r'\s*+(?:(?:#|//|```).*+\s*+)*+(?:\[\s*)*\{\s*["}]')
_HTML = re.compile(r"(?i)\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|table|div|meta)\b")
_XML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|rss|feed|rdf:RDF|\w+>\s*<(?:%b))\b" % "|".join(articles.ITEMS).encode()
)
_SGML = re.compile(rb'\s*<DOC(?: id="|>\s*<DOCNO>)')
# Within a folder or an archive, an article's name may have no suffix.
TEXT_NAME = re.compile(r"(?i)(?:\.(?:txt|text|md)|[/:][^./]+)(?:\.(?:gz|zstd?|bz2|xz))?$")
# Prose has a space after its commas and semicolons, and no tab between its words.
_TABLE_LINE = re.compile(r"\S *\t+\S|[;|]\S|[^\d\s],[\w$]|\d,[^\W\d]|, ?\d{4}, ?(?:\d{4})?,")


def open_sheets(
    source: Source, score: HeaderScore, implied: ImpliedHeader = lambda _: None, name: str = ""
) -> list[tuple[Source, Sheet]]:
    """The file's tables, each with its own bytes. `name` is the part of its path that may date it."""
    head = source.open().read(lines.HEAD_BYTES)
    if head.startswith(PARQUET):
        return [(source, ParquetSheet(source))]
    if head.startswith(_WORKBOOK):
        return _recognised(source, grids.worksheets(source), score, implied)
    if _UNREAD.match(head):
        raise InputError(
            source, "tar, 7z, RAR, WARC and PDF files are not read; unpack it, or extract its text"
        )
    if _SGML.match(head):
        return [(source, RecordSheet(source, articles.sgml))]
    if _XML.match(head) and not _HTML.match(head.decode(errors="ignore")):  # it names its own encoding
        return [(source, RecordSheet(source, articles.feed))]
    text = lines.Text(source).read(lines.HEAD_BYTES, whole_lines=False)
    if _JSON.match(text):
        return [(source, json_sheet(source, score))]
    if _HTML.match(text):
        page = articles.parse_page(source)
        if tables := page.css("table.wikitable") or (len(page.css("p")) < 3 and page.css("table")):
            return _recognised(source, grids.page_tables(source, tables), score, implied)
        return [(source, RecordSheet(source, articles.web_page))]
    if TEXT_NAME.search(name) and _is_prose(text, score):
        return [(source, RecordSheet(source, partial(articles.plain_text, date=articles.date_in_path(name))))]
    return [(source, DelimitedSheet(source, score, implied))]


def _is_prose(head: str, score: HeaderScore) -> bool:
    top = [line for line in head.splitlines()[:60] if line.strip()]
    if not top or 2 * sum(bool(_TABLE_LINE.search(line[:300])) for line in top) >= len(top):
        return False
    return not any(Row.of(line, 0, score, lambda _: None).known > place for place, line in enumerate(top[:2]))


def _recognised(
    source: Source, parts: Iterable[Source], score: HeaderScore, implied: ImpliedHeader
) -> list[tuple[Source, Sheet]]:
    """The tables whose columns are known; or else the first, for the caller to say what it lacks."""
    tables: list[tuple[Source, Sheet]] = []
    for part in parts:
        with suppress(InputError):  # it is empty
            tables.append((part, DelimitedSheet(part, score, implied)))
    if not tables:
        raise InputError(source, "it holds no table")
    known = [table for table in tables if score(table[1].header)] or tables[:1]
    if others := [table[0].part for table in tables if table not in known]:
        logger.warning("%s: skipped %s, whose columns are not known", source, ", ".join(others))
    return known
