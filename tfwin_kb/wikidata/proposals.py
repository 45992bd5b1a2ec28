"""Which edits the terms justify. A wrong edit is worse than none, so every doubt leaves one out."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import QUALIFIERS
from tfwin_kb.time.dates import MONTH, YEAR, Date, date_or_none
from tfwin_kb.time.years import spanned_years
from tfwin_kb.wikidata.spans import Span
from tfwin_kb.wikidata.tables import CONFIRMED, CONTRADICTED, DATES_DIFFER, HANDOVER, NEW, REJECTED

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
    cited, theirs = _cited(references), defaultdict(list)
    for each in wikidata_terms.itertuples(index=False):
        theirs[each.attribute, each.entity_qid, each.value_qid].append(each)

    proposals: dict[tuple[Any, ...], Proposal] = {}
    left_out: Counter[str] = Counter()
    for attribute in attributes:
        own = _linked_terms(statements[statements["attribute"] == attribute.name], references)
        for term, siblings, rivals in _in_context(own, attribute):
            row = term.row
            known = theirs[row.attribute, row.entity_qid, row.value_qid]
            proposal = _proposal(term, attribute, siblings, known)
            if proposal is None:
                if row.verdict == NEW:
                    left_out["that cannot be told from a statement on Wikidata"] += 1
            elif doubt := _doubt(term, siblings, rivals):
                left_out[doubt] += 1
            else:
                key = (proposal.subject, proposal.property, proposal.value, *proposal.dates.items())
                sources = [*proposals.get(key, proposal).references, *cited[row.term]]
                proposals[key] = replace(proposal, references=tuple(dict.fromkeys(sources)))
    for reason, count in sorted(left_out.items()):
        logger.info("Left out %s %s", counted(count, "term"), reason)
    if bare := sum(not each.references for each in proposals.values()):
        logger.warning("%d of %d edits cite no document; check them against a source", bare, len(proposals))
    return [proposals[key] for key in sorted(proposals)]


def _cited(references: pd.DataFrame) -> defaultdict[str, list[Reference]]:
    """By term, the references that name a document."""
    cited = defaultdict(list)
    for row in references[(references["url"] + references["title"]) != ""].to_dict("records"):
        reference = Reference(row["url"], row["title"], date_or_none(row["published"]), row["sentence"])
        cited[row["term"]].append(reference)
    return cited


def _in_context(
    terms: Iterable[_Term], attribute: Attribute
) -> Iterator[tuple[_Term, list[_Term], list[_Term]]]:
    """Each term that may add something, with the terms of its pair and those that it must not overlap."""
    by_entity, by_pair = defaultdict(list), defaultdict(list)
    for term in terms:
        by_entity[term.row.entity_qid].append(term)
        by_pair[term.row.entity_qid, term.row.value_qid].append(term)
    for entity, its_terms in by_entity.items():
        for term in its_terms:
            if term.row.verdict in (NEW, CONFIRMED):
                yield term, by_pair[entity, term.row.value_qid], its_terms if attribute.is_exclusive else []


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
    linked = statements[(statements["entity_qid"] != "") & (statements["value_qid"] != "")]
    row: Any
    for row in linked.itertuples(index=False):
        start = _certain(row.start, row.start_earliest, row.start_latest)
        is_cut_off = row.end == horizon and pd.isna(row.confidence)
        end = None if is_cut_off else _certain(row.end, row.end_earliest, row.end_latest)
        given = (("start", start), ("end", end))
        dates = {QUALIFIERS[edge]: date for edge, date in given if date and row.term not in guessed[edge]}
        yield _Term(row, Span.of_term(row), dates, sound)


def _import_is_sound(statements: pd.DataFrame) -> bool:
    """Facts that state no confidence are taken at their word, unless Wikidata shows them to be unreliable."""
    verdicts = statements["verdict"][statements["confidence"].isna()]
    judged = verdicts[verdicts.isin([CONFIRMED, HANDOVER, DATES_DIFFER, CONTRADICTED])]
    agreeing = judged.isin([CONFIRMED, HANDOVER])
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
        return "overlapping another holder's term of ours"
    return ""
