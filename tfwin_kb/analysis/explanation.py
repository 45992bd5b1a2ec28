"""The evidence for and against terms. `explain` prints it, and the explorer shows the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from tfwin_kb import names, tables
from tfwin_kb.analysis import wording
from tfwin_kb.analysis.contest import Contest, best_first
from tfwin_kb.analysis.lookup import find_pairs
from tfwin_kb.analysis.mentions import mentions_of
from tfwin_kb.analysis.rows import Row, records
from tfwin_kb.analysis.sources import Quotation, quotations
from tfwin_kb.english.grammar import capitalised, counted, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import wrapped
from tfwin_kb.time.years import in_time_order, spanned_years
from tfwin_kb.wikidata.tables import NOT_CHECKED

_SHOWN = 6
_PATTERN_COLUMNS = ["pattern", "signal", "count", "years", "precision", "reliability", "says"]
_CANDIDATE_COLUMNS = ["attribute", "entity", "value", "years", "score", "reason"]
_SAYINGS = {
    "holds": "as the holder",
    "begins": "as beginning",
    "ends": "as leaving",
    "held": "as a former holder",
    "recalled": "as the holder at some earlier time",
    "will_hold": "as the next holder",
    "seeks": "as a candidate or only supposedly",
    "other": "in another role",
}
_SIGNALS = {"post": "dated by the document", "tag": "dated in the text"}


class Point(NamedTuple):
    """An entry of a list of evidence."""

    subject: str
    remark: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.remark}"


@dataclass(frozen=True)
class TermExplanation:
    statement: dict[str, Any]  # the term's row of `KnowledgeBase.terms`
    attribute: Attribute
    reason: str  # the method's own account
    spellings: list[str]
    supporting: pd.DataFrame  # patterns that speak for it
    opposing: pd.DataFrame  # patterns that mostly name others, or whose times do not fit it
    rivals: pd.DataFrame  # candidates that an invariant sets against it
    references: pd.DataFrame
    mentions: pd.DataFrame  # its observations

    @property
    def facts(self) -> dict[str, str]:
        """What is known of the term, as sentences under headings."""
        term = self.statement
        verdict = term["verdict"].replace("_", " ") if term["verdict"] != NOT_CHECKED else ""
        notes = {
            "Why": _sentence(self.reason),
            "Mentions": _tally(self.mentions),
            "Also spelled": ", ".join(self.spellings),
            "Wikidata": " ".join(map(_sentence, filter(None, [verdict, term["verdict_note"]]))),
        }
        account = wording.account(term, is_inferred=bool((self.references["pattern"] != "").any()))
        return account | {heading: note for heading, note in notes.items() if note}

    @property
    def quotations(self) -> list[Quotation]:
        return quotations(self.references).get(self.statement["term"], [])

    @property
    def lists(self) -> dict[str, list[Point]]:
        """The wordings for and against the term, and its rivals. Empty lists are left out."""
        found = {
            "Wordings for it": list(map(self._wording, records(self.supporting))),
            "Wordings that do not support it": list(map(self._wording, records(self.opposing))),
            "Rivals": [_candidate(rival, self.attribute.noun) for rival in records(self.rivals)],
        }
        return {heading: points for heading, points in found.items() if points}

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        facts = self.facts
        yield wrapped(wording.headline(self.statement, self.attribute))
        width = max(map(len, facts)) + 2
        yield from (wrapped(text, f"  {heading:{width}}") for heading, text in facts.items())
        if cited := self.quotations:
            yield "  Sentences"
            yield from (line for each in cited for line in each.lines("    "))
        for heading, points in self.lists.items():
            yield f"  {heading}\n{_listing(points)}"

    def _wording(self, row: Row) -> Point:
        remarks = [counted(row["count"], "time"), row["years"], row["years"] and _SIGNALS[row["signal"]]]
        if row["precision"] < 0.5:
            remarks.append(f"names a real holder {row['precision']:.0%} of the time")
        if row["says"] not in ("holds", ""):
            remarks.append(f"read {_SAYINGS.get(row['says'], row['says'])}")
        subject = wording.spelled_out(row["pattern"], self.statement, self.attribute)
        return Point(subject, ", ".join(filter(None, remarks)))


@dataclass(frozen=True)
class Explanation:
    terms: list[TermExplanation]
    rejected: pd.DataFrame  # candidates that did not become terms, best first

    def __str__(self) -> str:
        parts = list(map(str, self.terms))
        if len(self.rejected):
            points = [_candidate(row, row["attribute"].replace("_", " ")) for row in records(self.rejected)]
            parts.append(f"Not accepted\n{_listing(points)}")
        return "\n\n".join(parts)


def explain(snapshot: Snapshot, entity: str, value: str | None, attribute: str | None = None) -> Explanation:
    entities, values = find_pairs(snapshot, entity, value, attribute)

    def meant(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[rows["entity"].isin(entities)]
        rows = rows[rows["attribute"] == attribute] if attribute else rows
        return rows if values is None else rows[rows["value"].isin(values)]

    terms, candidates = meant(snapshot.table("terms")), meant(snapshot.table("candidates"))
    return Explanation(
        _explain_terms(snapshot, in_time_order(terms, "attribute", "entity"), mentions_of(snapshot, terms)),
        _with_years(records(best_first(candidates[~candidates["accepted"]]))),
    )


def explain_term(snapshot: Snapshot, term: str, mentions: pd.DataFrame) -> TermExplanation:
    """The explanation of the term with this id. `mentions` hold its own, and perhaps others."""
    statements = snapshot.table("terms")
    for explanation in _explain_terms(snapshot, statements[statements["term"] == term], mentions):
        return explanation
    raise TfwinError(f"there is no term {term!r}")


def _explain_terms(snapshot: Snapshot, chosen: pd.DataFrame, mentions: pd.DataFrame) -> list[TermExplanation]:
    candidates, spellings, references = map(snapshot.table, ("candidates", "spellings", "references"))
    near = candidates["entity"].isin(chosen["entity"]) | candidates["value"].isin(chosen["value"])
    contest = Contest(candidates[near], snapshot.attributes)
    spellings = spellings[spellings["value"].isin(chosen["value"])]
    references = references[references["term"].isin(chosen["term"])]
    explanations = []
    for term, timed in zip(records(chosen), records(chosen.assign(**spanned_years(chosen))), strict=True):
        own = mentions[mentions["term"] == term["term"]]
        pair = ["attribute", "entity", "value"]
        respelled = spellings["spelling"][spellings[pair].eq([term[name] for name in pair]).all(axis=1)]
        is_corrected = tables.CORRECTED in (term["start_basis"], term["end_basis"])
        explanations.append(
            TermExplanation(
                statement=dict(term),
                attribute=snapshot.attributes[term["attribute"]],
                reason=contest.reason(timed)
                or ("Set by a correction." if is_corrected else "Imported as given."),
                spellings=sorted(set(respelled) - {term["value"]}),
                supporting=_by_pattern(own[own["supports"]]),
                opposing=_by_pattern(own[~own["supports"]]),
                rivals=_with_years(contest.rivals(timed)),
                references=references[references["term"] == term["term"]],
                mentions=own,
            )
        )
    return explanations


def _with_years(candidates: list[Row]) -> pd.DataFrame:
    rows = [{**row, "years": wording.years(row["first_year"], row["last_year"])} for row in candidates]
    return pd.DataFrame(rows, columns=_CANDIDATE_COLUMNS)


def _by_pattern(mentions: pd.DataFrame) -> pd.DataFrame:
    totals: dict[tuple[str, str], dict[str, Any]] = {}
    for row in records(mentions.drop(columns="document_key")):
        total = totals.setdefault((row["pattern"], row["signal"]), {**row, "count": 0, "seen": set()})
        total["count"] += row["count"]
        total["seen"] |= {row["year"]} - {0}
        total["says"] = row["says"] if row["says"] == total["says"] else ""
    rows = [
        {**total, "years": wording.years(min(total["seen"], default=0), max(total["seen"], default=0))}
        for _, total in sorted(totals.items(), key=lambda each: (-each[1]["count"], each[0]))
    ]
    return pd.DataFrame(rows, columns=_PATTERN_COLUMNS)


def _tally(mentions: pd.DataFrame) -> str:
    """How often the pair is mentioned, and as what."""
    if not len(mentions):
        return ""
    # A sentence with a date in its text is observed under both signals.
    counts = mentions.groupby(["says", "signal"], observed=True)["count"].sum().groupby("says").max()
    documents = len(set(mentions["document_key"].unique()) - {0})
    parts = [f"{counts[says]:,} {words}" for says, words in _SAYINGS.items() if says in counts]
    return _sentence(joined(parts) + f", in {counted(documents, 'document')}" * bool(documents))


def _candidate(row: Row, noun: str) -> Point:
    subject = f"{names.readable(row['value'])} as {noun} of {names.readable(row['entity'])}"
    details = ", ".join(filter(None, [row["years"], f"score {row['score']:.2f}"]))
    return Point(subject, f"{details}. {_sentence(row['reason'])}".strip())


def _sentence(text: str) -> str:
    return capitalised(text) + "." * (text[-1:] not in ("", "."))


def _listing(points: list[Point]) -> str:
    lines = [wrapped(point, "    - ") for point in points[:_SHOWN]]
    return "\n".join(lines + [f"    and {len(points) - _SHOWN:,} more"] * (len(points) > _SHOWN))
