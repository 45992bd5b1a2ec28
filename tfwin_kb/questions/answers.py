"""An answer, and how a terminal shows it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tfwin_kb.terminal import printable, table

ROWS, _TERMS_WITH_EVIDENCE, _QUOTES = 50, 5, 2


@dataclass(frozen=True)
class Answer:
    """`answers` is empty where the graph does not say. `notes` tell how words were read, and of gaps."""

    question: str
    text: str
    answers: list[dict[str, Any]]
    notes: list[str]
    sparql: str
    certainty: str  # sure, probable or unknown
    omitted: int = 0  # terms that were left out of `answers` at the caller's wish

    def to_dict(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "omitted"}

    def to_json(self) -> str:
        """`to_dict` as indented ASCII. The standard library takes many times as long to indent."""
        import orjson

        text = orjson.dumps(self.to_dict(), option=orjson.OPT_INDENT_2).decode()
        text = (
            text if text.isascii() else re.sub(r"[^\x00-\x7f]+", lambda run: json.dumps(run[0])[1:-1], text)
        )
        return text.replace("\x7f", r"\u007f")

    def __str__(self) -> str:
        terms = [term for answer in self.answers for term in answer.get("terms", [answer])]
        parts = ["\n".join(map(printable, [self.text, f"Certainty: {self.certainty}.", *self.notes]))]
        if terms:
            header = [
                "attribute",
                "entity",
                "value",
                "start",
                "end",
                "certainty",
                "confidence",
                "verdict",
                "",
            ]
            parts.append(table(header, map(_row, terms[:ROWS])))
        if more := len(terms[ROWS:]) + self.omitted:
            parts.append(f"... and {more:,} more; --json gives them all.")
        if len(terms) <= _TERMS_WITH_EVIDENCE:
            parts += ["\n".join(map(printable, _evidence(term))) for term in terms]
        return "\n\n".join([*parts, self.sparql])


def _row(term: dict[str, Any]) -> list[object]:
    cells = [term["attribute"], term["entity"], term["value"], _date(term, "start"), _date(term, "end")]
    confidence = "" if term["confidence"] is None else term["confidence"]
    return [
        *cells,
        term["certainty"],
        confidence,
        term["verdict"],
        " ".join(flag for flag in ("acting", "boundary", "presumed") if term[flag]),
    ]


def _date(term: dict[str, Any], edge: str) -> str:
    date, earliest, latest = term[edge], term[f"{edge}_earliest"], term[f"{edge}_latest"]
    if not date and earliest and latest:
        return f"{earliest} to {latest}"
    if not date:
        return f"{earliest} or later" if earliest else f"by {latest}" if latest else ""
    return f"{date} ({earliest or date} to {latest or date})" if earliest or latest else date


def _evidence(term: dict[str, Any]) -> Iterator[str]:
    heading = f"{term['value']}, {term['entity']}, {term['when']}:"
    yield heading if term["evidence"] else f"{heading} imported, or entered by hand."
    if term["verdict_note"]:
        yield f"  Verdict: {term['verdict_note']}"
    for each in term["evidence"][:_QUOTES]:
        source = ", ".join(filter(None, [each["published"], each["url"] or each["document"]]))
        yield (
            f'  "{each["sentence"]}" ({source})'
            if each["sentence"]
            else f"  {each['count']:,} x {each['pattern']}"
        )
