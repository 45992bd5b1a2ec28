"""Which format a file has, by its first bytes."""

import re

from tfwin_kb.inputs.delimited import DelimitedSheet, HeaderScore, ImpliedHeader
from tfwin_kb.inputs.json_lines import JsonLinesSheet
from tfwin_kb.inputs.sheet import Sheet
from tfwin_kb.inputs.sources import Source
from tfwin_kb.inputs.typed import PARQUET, ParquetSheet

# Comments may come first, so that they are named as the fault instead of making the file look like CSV.
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:(?:#|//|```).*+\s*+)*+(?:\[\s*)?\{\s*["}]')


def open_sheet(source: Source, score: HeaderScore, implied: ImpliedHeader = lambda _: None) -> Sheet:
    head = source.head(4096)
    if head.startswith(PARQUET):
        return ParquetSheet(source)
    if _JSON.match(head):
        return JsonLinesSheet(source)
    return DelimitedSheet(source, score, implied)
