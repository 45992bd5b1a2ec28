"""An answer, and how a terminal shows it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from tfwin_kb.questions import phrasing
from tfwin_kb.terminal import printable, table

_ROWS, _TERMS_WITH_EVIDENCE, _QUOTES = 50, 5, 2


@dataclass(frozen=True)
class Answer:
    """`answers` is empty where the graph does not say. `notes` tell how words were read, and of gaps."""

    question: str
    text: str
    answers: list[dict[str, Any]]
    notes: list[str]
    sparql: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        terms = [term for answer in self.answers for term in answer.get("terms", [answer])]
        parts = ["\n".join(map(printable, [self.text, *self.notes]))]
        if terms:
            header = ["attribute", "entity", "value", "start", "end", "confidence", "verdict", ""]
            parts.append(table(header, map(_row, terms[:_ROWS])))
        if len(terms) > _ROWS:
            parts.append(f"... and {len(terms) - _ROWS:,} more; --json gives them all.")
        if len(terms) <= _TERMS_WITH_EVIDENCE:
            parts += ["\n".join(map(printable, _evidence(term))) for term in terms]
        return "\n\n".join([*parts, self.sparql])


def _row(term: dict[str, Any]) -> list[object]:
    cells = [term["attribute"], term["entity"], term["value"], _date(term, "start"), _date(term, "end")]
    confidence = "" if term["confidence"] is None else term["confidence"]
    return [
        *cells,
        confidence,
        term["verdict"],
        " ".join(flag for flag in ("boundary", "presumed") if term[flag]),
    ]


def _date(term: dict[str, Any], edge: str) -> str:
    date, earliest, latest = term[edge], term[f"{edge}_earliest"], term[f"{edge}_latest"]
    if not date:
        return f"{earliest} or later" if earliest else ""
    return f"{date} ({earliest or date} to {latest or date})" if earliest or latest else date


def _evidence(term: dict[str, Any]) -> Iterator[str]:
    heading = f"{term['value']}, {term['entity']}, {phrasing.dates(term)}:"
    yield heading if term["evidence"] else f"{heading} imported from a table of terms."
    if term["verdict_note"]:
        yield f"  Wikidata: {term['verdict_note']}"
    for each in term["evidence"][:_QUOTES]:
        source = ", ".join(filter(None, [each["published"], each["url"] or each["document"]]))
        yield (
            f'  "{each["sentence"]}" ({source})'
            if each["sentence"]
            else f"  {each['count']:,} x {each['pattern']}"
        )
