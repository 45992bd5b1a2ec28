"""Which edits the terms justify. A wrong edit is worse than none, so every doubt leaves one out."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tfwin_kb.dates import MONTH, YEAR, Date
from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.rdf.vocabulary import QUALIFIERS
from tfwin_kb.wikidata.spans import Span, date_or_none
from tfwin_kb.wikidata.tables import CONFIRMED, CONTRADICTED, DATES_DIFFER, HANDOVER, NEW, REJECTED
from tfwin_kb.years import spanned_years

CONFIDENT = 0.9
SOUND_IMPORT = 0.8  # the share of its terms that must agree with Wikidata, of those that it can judge
_VERDICTS_THAT_MAKE_A_RECORD = 20
_ENDS_THAT_MARK_A_HORIZON = 3

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reference:
    url: str
    title: str
    published: Date | None
    quote: str


@dataclass(frozen=True)
class Proposal:
    """A new statement, or dates for one that Wikidata has without them."""

    subject: str
    property: str
    value: str
    dates: dict[str, Date]  # by qualifier
    references: tuple[Reference, ...]
    statement: str = ""  # the id of the statement to complete; empty for a new one


@dataclass(frozen=True)
class _Term:
    row: Any  # of the statements
    span: Span
    dates: dict[str, Date]
    import_is_sound: bool

    @property
    def is_confident(self) -> bool:
        return bool(self.row.confidence >= CONFIDENT) if self.is_scored else self.import_is_sound

    @property
    def is_scored(self) -> bool:
        return bool(pd.notna(self.row.confidence))


def propose(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
) -> list[Proposal]:
    cited, theirs = defaultdict(list), defaultdict(list)
    for row in references[(references["url"] + references["title"]) != ""].to_dict("records"):
        reference = Reference(row["url"], row["title"], date_or_none(row["published"]), row["sentence"])
        cited[row["term"]].append(reference)
    for term in wikidata_terms.itertuples(index=False):
        theirs[term.attribute, term.entity_qid, term.value_qid].append(term)

    proposals: dict[tuple[Any, ...], Proposal] = {}
    left_out: Counter[str] = Counter()
    for attribute in attributes:
        by_entity = defaultdict(list)
        for each in _linked_terms(statements[statements["attribute"] == attribute.name], references):
            by_entity[each.row.entity_qid].append(each)
        for terms in by_entity.values():
            by_value = defaultdict(list)
            for each in terms:
                by_value[each.row.value_qid].append(each)
            exclusive = ONE_VALUE_AT_A_TIME in (attribute.invariants or ())
            for each in terms:
                row = each.row
                if row.verdict not in (NEW, CONFIRMED):
                    continue
                siblings, known = (
                    by_value[row.value_qid],
                    theirs[row.attribute, row.entity_qid, row.value_qid],
                )
                proposal = _proposal(each, attribute, siblings, known)
                doubt = proposal and _doubt(each, siblings, terms if exclusive else ())
                if doubt or (not proposal and row.verdict == NEW):
                    left_out[doubt or "that cannot be told from a statement on Wikidata"] += 1
                elif proposal:
                    key = (proposal.subject, proposal.property, proposal.value, *proposal.dates.items())
                    earlier = proposals.get(key, proposal).references
                    proposals[key] = replace(
                        proposal, references=tuple(dict.fromkeys([*earlier, *cited[row.term]]))
                    )
    for reason, count in sorted(left_out.items()):
        logger.info("Left out %d terms %s", count, reason)
    if bare := sum(not each.references for each in proposals.values()):
        logger.warning("%d of %d edits cite no document; check them against a source", bare, len(proposals))
    return [proposals[key] for key in sorted(proposals)]


def _linked_terms(statements: pd.DataFrame, references: pd.DataFrame) -> Iterator[_Term]:
    # A list of facts that stops in some year ends all its running terms in that year.
    horizon = str(spanned_years(statements)["last_year"].max())
    cut_off = (statements["end"] == horizon) & statements["confidence"].isna()
    if statements["entity"][cut_off].nunique() < _ENDS_THAT_MARK_A_HORIZON:
        horizon = ""
    sound = _import_is_sound(statements)
    # However narrow its range, an inferred boundary is a guess unless a cited sentence gives it.
    guessed = {
        edge: set(references["term"]) - set(references["term"][references[f"gives_{edge}"]])
        for edge in ("start", "end")
    }
    row: Any
    for row in statements[(statements["entity_qid"] != "") & (statements["value_qid"] != "")].itertuples(
        index=False
    ):
        start = _certain(row.start, row.start_earliest, row.start_latest)
        end = (
            None
            if row.end == horizon and pd.isna(row.confidence)
            else _certain(row.end, row.end_earliest, row.end_latest)
        )
        given = (("start", start), ("end", end))
        dates = {QUALIFIERS[edge]: date for edge, date in given if date and row.term not in guessed[edge]}
        yield _Term(row, Span.of_term(row), dates, sound)


def _import_is_sound(statements: pd.DataFrame) -> bool:
    """Facts that state no confidence are taken at their word, unless Wikidata shows them to be unreliable."""
    verdicts = statements["verdict"][statements["confidence"].isna()]
    agreeing = verdicts[verdicts.isin([CONFIRMED, HANDOVER, DATES_DIFFER, CONTRADICTED])].isin(
        [CONFIRMED, HANDOVER]
    )
    return len(agreeing) < _VERDICTS_THAT_MAKE_A_RECORD or bool(agreeing.mean() >= SOUND_IMPORT)


def _certain(date: str, earliest: str, latest: str) -> Date | None:
    """A boundary at the finest precision at which its whole range is one date."""
    if not date or bool(earliest) != bool(latest):
        return None
    given = [Date.from_iso(each) for each in (date, earliest, latest) if each]
    for precision in range(min(each.precision for each in given), YEAR - 1, -1):
        if len({each.at(precision) for each in given}) == 1:
            return given[0].at(precision)
    return None


def _proposal(
    term: _Term, attribute: Attribute, siblings: Sequence[_Term], known: Sequence[Any]
) -> Proposal | None:
    """`known` holds Wikidata's terms for the same entity and value, and `siblings` ours."""
    row, shape = term.row, attribute.wikidata
    other = row.office_qid if attribute.is_office else row.entity_qid
    subject, value = (row.value_qid, other) if shape.subject == "value" else (other, row.value_qid)
    proposal = Proposal(subject, shape.property, value, term.dates, ())
    if row.verdict == NEW and all(each.first_year for each in known):
        # Without a date, a second term would look like a copy of the first.
        alone = not known and all(each.span == term.span for each in siblings)
        return proposal if term.dates or alone else None
    # QuickStatements finds a statement by item, property and value, so there must be no second one to hit.
    if len(known) != 1 or len({each.span for each in siblings}) != 1:
        return None
    (theirs,) = known
    missing = set(theirs.missing.split())
    end = term.dates.get(QUALIFIERS["end"])
    if theirs.incumbent and not term.is_scored and not (end and end.precision >= MONTH):
        missing.discard(QUALIFIERS["end"])  # a bare last year may be only the last one that was looked at
    dates = {qualifier: date for qualifier, date in term.dates.items() if qualifier in missing}
    if attribute.is_office:
        proposal = replace(proposal, value=theirs.office_qid)
    return replace(proposal, dates=dates, statement=theirs.statement) if dates else None


def _doubt(term: _Term, siblings: Sequence[_Term], rivals: Sequence[_Term]) -> str:
    if not term.is_confident and term.is_scored:
        return f"with a confidence under {CONFIDENT}"
    if not term.is_confident:
        return "without a confidence, from facts that disagree with Wikidata too often"
    if REJECTED in term.row.verdict_note:
        return "that Wikidata has deprecated, or holds for another office"
    if any(
        each.span != term.span and each.span.overlaps(term.span) for each in siblings if each.is_confident
    ):
        return "that we have twice, with different dates"
    others = (each for each in rivals if each.row.value_qid != term.row.value_qid and each.row.verdict == NEW)
    if any(term.span.surely_overlaps(each.span) for each in others if each.is_confident):
        return "that overlap another holder's term of ours"
    return ""
