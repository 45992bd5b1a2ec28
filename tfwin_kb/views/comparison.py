"""The comparison with Wikidata, arranged for the report and the explorer."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import urlsplit

import pandas as pd

from tfwin_kb.analysis.wording import years
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.wikidata.summary import Summary
from tfwin_kb.wikidata.tables import CONTRADICTED, DATES_DIFFER, NEW


class Findings(NamedTuple):
    """A list of terms, ours or Wikidata's."""

    anchor: str
    title: str
    remark: str
    rows: pd.DataFrame
    reason: str  # the column that says why, if there is one


@dataclass(frozen=True)
class Comparison:
    snapshot: Snapshot
    summary: Summary

    @cached_property
    def findings(self) -> list[Findings]:
        terms = self.snapshot.table("terms").sort_values("confidence", ascending=False, kind="stable")

        def ours(verdict: str, title: str, remark: str) -> Findings:
            rows = terms[terms["verdict"] == verdict]
            return Findings(verdict, title, remark, rows, "verdict_note")

        lacking, (first, last) = self.summary.lacking_in_our_years, self.summary.years
        beyond = len(self.summary.lacking) - len(lacking)
        period = f"Within our years, {years(first, last)}, the latest first." if first else ""
        period += f" {beyond:,} more lie outside them, or have no dates." * bool(beyond)
        return [
            ours(NEW, "What we have and Wikidata lacks", "The most confident first."),
            ours(DATES_DIFFER, "Where the dates differ", ""),
            ours(CONTRADICTED, "Contradicted by Wikidata", ""),
            Findings("lacking", "What Wikidata has and we lack", period, lacking, ""),
            Findings(
                "self", "Where Wikidata disagrees with itself", "", self.summary.disagreements, "disagreement"
            ),
        ]


def source_name(source: str) -> str:
    """An endpoint's address, or a file's name without its folders: a report is passed on to others."""
    return source if urlsplit(source).scheme in ("http", "https") else PureWindowsPath(source).name
