"""The terms most worth a person's look, and why."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from tfwin_kb.analysis import wording
from tfwin_kb.analysis.doubts import WEIGHTS, Doubt, Graph, doubts, told_apart
from tfwin_kb.analysis.rows import Row
from tfwin_kb.analysis.sources import Quotation, quotations
from tfwin_kb.english.grammar import counted
from tfwin_kb.errors import TfwinError
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import wrapped
from tfwin_kb.wikidata.tables import CONFIRMED, HANDOVER

_UNSURE = 0.9  # a lower confidence is a reason in itself
_SUREST = 0.995  # a higher one, or none, counts as this, so that other doubts can still tell
_CONFIRMATION = -3.0  # on the log-odds of being wrong
_TEMPER = 0.7  # a low confidence mostly means few mentions, and most such terms are right
_QUOTED = 2
_COLUMNS = ["term", "attribute", "entity", "value", "start", "end", "held_from", "held_until", "confidence"]


class Entry(NamedTuple):
    statement: Row  # the term's row of `KnowledgeBase.terms`, with `first_year` and `last_year` filled in
    doubts: list[Doubt]
    priority: float  # from 0 to 1. It orders the queue, and is no chance


@dataclass(frozen=True)
class Review:
    entries: Sequence[Entry]
    total: int  # all terms with a doubt, including those beyond the entries
    snapshot: Snapshot

    def quotations(self) -> list[list[Quotation]]:
        """The sentences of each entry."""
        ids, references = (
            [entry.statement["term"] for entry in self.entries],
            self.snapshot.table("references"),
        )
        cited = quotations(references[references["term"].isin(ids)])
        return [cited.get(term, []) for term in ids]

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            {
                **entry.statement,
                "priority": entry.priority,
                "kinds": [doubt.kind for doubt in entry.doubts],
                "reason": " ".join(doubt.reason for doubt in entry.doubts),
                "sentences": [each.sentence for each in cited],
            }
            for entry, cited in zip(self.entries, self.quotations(), strict=True)
        ]
        return pd.DataFrame(rows, columns=[*_COLUMNS, "priority", "kinds", "reason", "sentences"])

    def __str__(self) -> str:
        if not self.entries:
            return "No term is in doubt."
        return "\n\n".join(
            [*self._blocks(), f"{len(self.entries):,} of {counted(self.total, 'term')} in doubt."]
        )

    def _blocks(self) -> Iterator[str]:
        for number, (entry, cited) in enumerate(zip(self.entries, self.quotations(), strict=True), 1):
            attribute = self.snapshot.attributes[entry.statement["attribute"]]
            lines = [wrapped(wording.headline(entry.statement, attribute), f"{number:>2}. ")]
            lines += (wrapped(doubt.reason, "    - ") for doubt in entry.doubts)
            telling = sorted(cited, key=lambda each: not each.note)[:_QUOTED]
            yield "\n".join([*lines, *(line for each in telling for line in each.lines("    "))])


def review(snapshot: Snapshot, top: int | None = 20, attribute: str | None = None) -> Review:
    """The first `top` terms of the queue, or all of it. A term that a person has accepted is not in it."""
    if top is not None and top < 0:
        raise TfwinError(f"top is {top}; it cannot be negative")
    settled = accepted_terms(snapshot)
    entries = [
        entry
        for name, own in _by_attribute(snapshot).items()
        if attribute in (None, name)
        for entry in own
        if entry.statement["term"] not in settled
    ]
    entries.sort(key=lambda entry: (-entry.priority, entry.statement["term"]))
    return Review(entries[: top or None], len(entries), snapshot)


def _by_attribute(snapshot: Snapshot) -> dict[str, list[Entry]]:
    """A decision in the explorer amends few attributes of a version, so the others' entries are kept."""
    terms, apart = snapshot.table("terms"), told_apart(snapshot)
    sums = pd.util.hash_pandas_object(terms, index=False).groupby(terms["attribute"]).sum()
    states = {str(name): (total, apart) for name, total in sums.items()}
    kept = snapshot.derived.get("review", {})
    found = {name: kept[name][1] for name, state in states.items() if name in kept and kept[name][0] == state}
    graph = Graph(snapshot, terms[~terms["attribute"].isin(found)])
    doubted = doubts(graph)
    for term in graph.terms:
        own, entries = doubted.get(term["term"], []), found.setdefault(term["attribute"], [])
        if round(term["confidence"], 2) < _UNSURE:  # as it is shown
            own = [*own, Doubt("unsure", f"Its confidence is only {term['confidence']:.2f}.")]
        if own:
            entries.append(Entry(term, own, _priority(term, own)))
    snapshot.derived["review"] = {name: (states[name], entries) for name, entries in found.items()}
    return found


def accepted_terms(snapshot: Snapshot) -> set[str]:
    """The ids of the terms that a person has accepted."""
    return {term for terms in snapshot.table("corrections")["terms"] for term in terms.split()}


def _priority(term: Row, own: Sequence[Doubt]) -> float:
    confidence = (
        _SUREST if math.isnan(term["confidence"]) else min(max(term["confidence"], 1 - _SUREST), _SUREST)
    )
    log_odds = _TEMPER * math.log((1 - confidence) / confidence) + sum(
        WEIGHTS.get(doubt.kind, 0) for doubt in own
    )
    log_odds += _CONFIRMATION * (term["verdict"] in (CONFIRMED, HANDOVER))
    return 1 / (1 + math.exp(-log_odds))
