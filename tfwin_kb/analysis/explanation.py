"""The evidence for and against the terms of an entity."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tfwin_kb.analysis.lookup import entities_of_holder, find_entities, find_values
from tfwin_kb.assembly import evidence
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import INVARIANTS_BY_SIDE
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import printable, table
from tfwin_kb.time.years import spanned_years

_SHOWN = 6
_PATTERN_COLUMNS = ["pattern", "signal", "count", "years", "precision", "reliability"]


@dataclass(frozen=True)
class TermExplanation:
    statement: dict[str, Any]  # the term's row of `KnowledgeBase.terms`
    reason: str  # the method's own account
    spellings: list[str]
    supporting: pd.DataFrame  # patterns that speak for it
    opposing: pd.DataFrame  # patterns that mostly name others, or whose years do not fit it
    rivals: pd.DataFrame  # candidates that an invariant sets against it
    references: pd.DataFrame

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        term = self.statement
        yield printable(f"{term['value_label']}: {term['attribute']} of {term['entity_label']}, {span(term)}")
        ranges = [
            f"{edge} between {term[f'{edge}_earliest']} and {term[f'{edge}_latest']}"
            for edge in ("start", "end")
            if term[f"{edge}_earliest"] and term[f"{edge}_latest"]
        ]
        notes = {
            "Confidence": "" if pd.isna(term["confidence"]) else f"{term['confidence']:.2f}",
            "Ranges": "; ".join(ranges),
            "Wikidata": ": ".join(filter(None, [term["verdict"], term["verdict_note"]])),
            "Also spelled": ", ".join(self.spellings),
            "Why": self.reason,
        }
        yield from (printable(f"  {name}: {note}") for name, note in notes.items() if note)
        for title, rows in (("For", self.supporting), ("Against", self.opposing), ("Rivals", self.rivals)):
            if len(rows):
                yield f"  {title}:\n{_listing(rows)}"
        for source in self.references[self.references["sentence"] != ""].itertuples():
            yield printable(f"  “{source.sentence}”")
            yield printable(f"      {source.published} {source.document} {source.url}").rstrip()


@dataclass(frozen=True)
class Explanation:
    terms: list[TermExplanation]
    rejected: pd.DataFrame  # candidates that did not become terms, best first

    def __str__(self) -> str:
        parts = list(map(str, self.terms))
        if len(self.rejected):
            parts.append(f"Not accepted:\n{_listing(self.rejected)}")
        return "\n\n".join(parts)


def span(term: dict[str, Any]) -> str:
    """A term's dates in words."""
    end = term["end"] or (f"at least {term['end_earliest']}" if term["end_earliest"] else "")
    start = term["start"] or (f"{term['start_latest']} or earlier" if term["start_latest"] else "")
    return f"{start or '?'} to {end or '?'}" if start or end else "no dates"


def explain(snapshot: Snapshot, entity: str, value: str | None) -> Explanation:
    statements, candidates = snapshot.table("terms"), snapshot.table("candidates")
    try:
        entities = find_entities(snapshot, entity)
    except TfwinError:
        entities = set() if value else entities_of_holder(snapshot, entity)
        if not entities:
            raise
        value = entity
    chosen = statements[statements["entity"].isin(entities)]
    rejected = candidates[candidates["entity"].isin(entities) & ~candidates["accepted"]]
    if value is not None:
        values = find_values(snapshot, entities, value)
        chosen, rejected = chosen[chosen["value"].isin(values)], rejected[rejected["value"].isin(values)]
    return Explanation(_explain_terms(snapshot, chosen), _ranked(rejected))


def explain_term(snapshot: Snapshot, term: str) -> TermExplanation:
    """The explanation of the term with this id."""
    statements = snapshot.table("terms")
    for explanation in _explain_terms(snapshot, statements[statements["term"] == term]):
        return explanation
    raise TfwinError(f"there is no term {term!r}")


def _explain_terms(snapshot: Snapshot, chosen: pd.DataFrame) -> list[TermExplanation]:
    entities = set(chosen["entity"])
    observations, candidates, spellings = map(snapshot.table, ("observations", "candidates", "spellings"))
    observations = observations[observations["entity"].isin(entities)].reset_index(drop=True)
    patterns, references = snapshot.table("patterns"), snapshot.table("references")
    references = references[references["term"].isin(chosen["term"])]
    candidates = candidates[candidates["entity"].isin(entities) | candidates["value"].isin(chosen["value"])]
    terms = []
    for name, attribute in snapshot.attributes.items():
        own = chosen[chosen["attribute"] == name]
        if not len(own):
            continue
        weighed = evidence.weigh(observations, attribute, own, spellings, patterns)
        # What falls in another term of the same holder does not speak against this one.
        placed = weighed["inside"].groupby(weighed["observation"]).transform("any")
        weighed = weighed[weighed["inside"] | ~placed]
        for term, (first, last) in zip(own.to_dict("records"), spanned_years(own).to_numpy(), strict=True):
            reason, rivals = _contest(
                candidates[candidates["attribute"] == name], term, first, last, attribute.invariants or ()
            )
            rows = weighed[weighed["term"] == term["term"]]
            supports = rows["trusted"] & rows["fits"]
            same_pair = spellings[["attribute", "entity", "value"]].eq([name, term["entity"], term["value"]])
            terms.append(
                TermExplanation(
                    statement={str(column): cell for column, cell in term.items()},
                    reason=reason,
                    spellings=sorted(set(spellings["spelling"][same_pair.all(axis=1)]) - {term["value"]}),
                    supporting=_by_pattern(rows[supports]),
                    opposing=_by_pattern(rows[~supports]),
                    rivals=rivals,
                    references=references[references["term"] == term["term"]],
                )
            )
    return terms


def _contest(
    candidates: pd.DataFrame, term: dict[Any, Any], first: int, last: int, invariants: tuple[str, ...]
) -> tuple[str, pd.DataFrame]:
    """Why the method accepted a term, and the candidates that could not stand beside it."""
    same_entity, same_value = candidates["entity"] == term["entity"], candidates["value"] == term["value"]
    meets = (candidates["first_year"] <= last) & (candidates["last_year"] >= first)
    own = candidates[same_entity & same_value & candidates["accepted"] & meets]
    competes = pd.Series(False, candidates.index)
    for side, (ever, at_a_time) in INVARIANTS_BY_SIDE.items():
        same = candidates[side] == term[side]
        competes |= same & ((ever in invariants) | (meets & (at_a_time in invariants)))
    rivals = candidates[competes & ~(same_entity & same_value) & ~candidates["accepted"]]
    return own["reason"].iloc[0] if len(own) else "Imported as given.", _ranked(rivals)


def _ranked(candidates: pd.DataFrame) -> pd.DataFrame:
    best = candidates.sort_values(["score", "entity", "value"], ascending=[False, True, True])
    years = [_years(*pair) for pair in zip(best["first_year"], best["last_year"], strict=True)]
    return best.assign(years=years)[["attribute", "entity", "value", "years", "score", "reason"]]


def _by_pattern(rows: pd.DataFrame) -> pd.DataFrame:
    grouped = rows.astype({"pattern": "str", "signal": "str"}).groupby(["pattern", "signal"], as_index=False)
    totals = grouped.agg(
        count=("count", "sum"),
        first=("year", "min"),
        last=("year", "max"),
        precision=("precision", "first"),
        reliability=("reliability", "first"),
    )
    totals["years"] = [_years(*pair) for pair in zip(totals["first"], totals["last"], strict=True)]
    return totals.sort_values("count", ascending=False, kind="stable")[_PATTERN_COLUMNS]


def _years(first: int, last: int) -> str:
    return "–".join(map(str, sorted({first, last} - {0})))


def _listing(rows: pd.DataFrame) -> str:
    text = table(list(rows.columns), rows.head(_SHOWN).itertuples(index=False), indent="    ")
    return text + (f"\n    and {len(rows) - _SHOWN:,} more" if len(rows) > _SHOWN else "")
