"""The sentences that a term cites."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from tfwin_kb.analysis.rows import records
from tfwin_kb.terminal import wrapped


class Quotation(NamedTuple):
    sentence: str
    published: str
    title: str
    document: str
    url: str
    note: str  # what the sentence dates, if anything

    def lines(self, indent: str) -> Iterator[str]:
        yield wrapped(f"“{self.sentence}”", indent)
        if source := "  ".join(filter(None, [self.published, self.url or self.document, self.note])):
            yield wrapped(source, f"{indent}  ")


def quotations(references: pd.DataFrame) -> dict[str, list[Quotation]]:
    """By term, the references that have a sentence, in the order of their documents' dates."""
    found: dict[str, list[Quotation]] = {}
    for row in records(references[references["sentence"] != ""].sort_values("published", kind="stable")):
        dated = " and ".join(f"the {side}" for side in ("start", "end") if row.get(f"gives_{side}"))
        cells = [*(row[name] for name in Quotation._fields[:-1]), dated and f"dates {dated}"]
        found.setdefault(row["term"], []).append(Quotation._make(cells))
    return found
