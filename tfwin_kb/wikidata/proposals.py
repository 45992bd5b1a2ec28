"""Which edits the terms justify. A wrong edit is worse than none, so every doubt leaves one out."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import QUALIFIERS
from tfwin_kb.tables import CORRECTED, REPORTED, SUCCESSION
from tfwin_kb.time.dates import MONTH, Date, date_or_none
from tfwin_kb.time.spans import Span
from tfwin_kb.time.years import spanned_years
from tfwin_kb.wikidata.boundaries import Boundaries
from tfwin_kb.wikidata.statements import verdicts_in_force
from tfwin_kb.wikidata.tables import CONFIRMED, CONTRADICTED, DATES_DIFFER, DOUBTS, HANDOVER, NEW, UNCLEAR

CONFIDENT = 0.9
SOUND_IMPORT = 0.8  # the share of its terms that must agree with Wikidata, of those that it can judge
FIRST_GREGORIAN_YEAR = 1583
_VERDICTS_THAT_MAKE_A_RECORD = 20
_ENDS_THAT_MARK_A_HORIZON = 3
_SIDES = ("start", "end")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reference:
    url: str
    title: str
    published: Date | None
    quote: str
    dates: frozenset[str] = field(default=frozenset(), compare=False)  # the qualifiers that it gives


@dataclass(frozen=True)
class Proposal:
    """A new statement, or dates for one that Wikidata has without them."""

    item: str
    property: str
    target: str
    dates: dict[str, Date]  # by qualifier
    acting: bool = False
    references: tuple[Reference, ...] = ()
    statement: str = ""  # the id of the statement to complete; empty for a new one
    has_twin: bool = False  # Wikidata has another statement with the same item, property and target


@dataclass(frozen=True)
class _Candidate:
    """A linked term, with the dates that an edit may give."""

    row: Any  # of the statements, with its verdict's columns
    boundaries: Boundaries
    dates: dict[str, Date]
    import_is_sound: bool

    @property
    def is_confident(self) -> bool:
        return bool(self.row.confidence >= CONFIDENT) if self.is_scored else self.import_is_sound

    @property
    def is_scored(self) -> bool:
        return bool(pd.notna(self.row.confidence))

    @property
    def is_shared(self) -> bool:
        return bool(self.row.acting or self.row.joint)


def propose(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
    verdicts: pd.DataFrame,
) -> list[Proposal]:
    """In the order of item, property, target and time."""
    cited, mandates = _cited(references), defaultdict(list)
    for each in wikidata_terms.itertuples(index=False):
        mandates[each.attribute, each.entity_qid, each.value_qid].append(each)
    given = verdicts_in_force(statements, verdicts)
    statements = statements.assign(**given[["judged_in_full", "doubt", "like_statements"]])
    sentences = {side: set(references["term"][references[f"gives_{side}"]]) for side in _SIDES}
    inferred = set(references["term"])

    proposals: dict[tuple[Any, ...], Proposal] = {}
    left_out: Counter[str] = Counter()
    for attribute in attributes:
        own = _candidates(statements[statements["attribute"] == attribute.name], inferred, sentences)
        for term, siblings, rivals in _in_context(own, attribute):
            row = term.row
            proposal = _proposal(
                term, attribute, siblings, mandates[row.attribute, row.entity_qid, row.value_qid]
            )
            if proposal is None:
                if row.verdict == NEW:
                    left_out[DOUBTS[UNCLEAR]] += 1
            elif doubt := _doubt(term, proposal, siblings, rivals):
                left_out[doubt] += 1
            else:
                key = (proposal.item, proposal.property, proposal.target, *proposal.dates.items())
                sources = [*proposals.get(key, proposal).references, *_sources(proposal, cited[row.term])]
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
        published = date_or_none(row["published"])
        published = published if published and _is_writable(published) else None
        dates = frozenset(QUALIFIERS[side] for side in _SIDES if row[f"gives_{side}"])
        cited[row["term"]].append(Reference(row["url"], row["title"], published, row["sentence"], dates))
    return cited


def _sources(proposal: Proposal, cited: list[Reference]) -> list[Reference]:
    """A date that is added to Wikidata's own statement cites only the sentences that give it."""
    return [each for each in cited if not proposal.statement or not each.dates.isdisjoint(proposal.dates)]


def _in_context(
    terms: Iterable[_Candidate], attribute: Attribute
) -> Iterator[tuple[_Candidate, list[_Candidate], list[_Candidate]]]:
    """Each term that may add something, with the terms of its pair and those that it must not overlap."""
    by_entity, by_pair = defaultdict(list), defaultdict(list)
    for term in terms:
        by_entity[term.row.entity_qid].append(term)
        by_pair[term.row.entity_qid, term.row.value_qid].append(term)
    for entity, its_terms in by_entity.items():
        rivals = [each for each in its_terms if attribute.is_exclusive and not each.is_shared]
        for term in its_terms:
            if term.row.verdict in (NEW, CONFIRMED):
                yield term, by_pair[entity, term.row.value_qid], [] if term.is_shared else rivals


def _candidates(
    statements: pd.DataFrame, inferred: set[str], sentences: dict[str, set[str]]
) -> Iterator[_Candidate]:
    """`sentences` has, for each side, the terms for which a cited sentence gives its date."""
    # A list of facts that stops in some year ends all its running terms in that year.
    horizon = str(spanned_years(statements)["last_year"].max())
    cut_off = (statements["end"] == horizon) & statements["confidence"].isna()
    if statements["entity"][cut_off].nunique() < _ENDS_THAT_MARK_A_HORIZON:
        horizon = ""
    sound = _import_is_sound(statements)
    linked = statements[(statements["entity_qid"] != "") & (statements["value_qid"] != "")]
    row: Any
    for row in linked.itertuples(index=False):
        dates = {}
        for side in _SIDES:
            basis = getattr(row, f"{side}_basis")
            was_given = basis == CORRECTED or pd.isna(row.confidence) or row.term not in inferred
            is_cut_off = (
                side == "end" and row.end == horizon and pd.isna(row.confidence) and basis != CORRECTED
            )
            # An editor must be able to check an inferred date against the sentence that is cited for it.
            if (was_given or row.term in sentences[side]) and not is_cut_off and (date := _stated(row, side)):
                dates[QUALIFIERS[side]] = date
        yield _Candidate(row, Boundaries.of_term(row), dates, sound)


def _import_is_sound(statements: pd.DataFrame) -> bool:
    """Facts that state no confidence are taken at their word, unless Wikidata shows them to be unreliable."""
    verdicts = statements["verdict"][statements["confidence"].isna()]
    judged = verdicts[verdicts.isin([CONFIRMED, HANDOVER, DATES_DIFFER, CONTRADICTED])]
    agreeing = judged.isin([CONFIRMED, HANDOVER])
    return len(agreeing) < _VERDICTS_THAT_MAKE_A_RECORD or bool(agreeing.mean() >= SOUND_IMPORT)


def _stated(row: Any, side: str) -> Date | None:
    """A start or an end. If it was imported with a range: only as finely as the whole range agrees."""
    date, earliest, latest = (getattr(row, side + ending) for ending in ("", "_earliest", "_latest"))
    if (
        date
        and earliest
        and latest
        and getattr(row, f"{side}_basis") not in (REPORTED, SUCCESSION, CORRECTED)
    ):
        return (Span.of(date) | Span.between(earliest, latest)).finest_date()
    return date_or_none(date)


def _is_writable(date: Date) -> bool:
    """An earlier date may be meant as Julian, and tables differ over whether there was a year 0."""
    return date.year >= FIRST_GREGORIAN_YEAR and date.first <= Date.today().first


def _proposal(
    term: _Candidate, attribute: Attribute, siblings: Sequence[_Candidate], mandates: Sequence[Any]
) -> Proposal | None:
    """`mandates` are Wikidata's for the same entity and value, and `siblings` our terms for them."""
    row, shape = term.row, attribute.wikidata
    held = row.office_qid if attribute.is_office else row.entity_qid
    item, target = (row.value_qid, held) if shape.subject == "value" else (held, row.value_qid)
    proposal = Proposal(
        item, shape.property, target, term.dates, row.acting, has_twin=row.like_statements > 0
    )
    is_only_term = all(each.boundaries == term.boundaries for each in siblings)
    if row.verdict == NEW and all(each.first_year for each in mandates):
        # Without a date, a second term would look like a copy of the first.
        return proposal if term.dates or (is_only_term and not mandates) else None
    if len(mandates) != 1 or not is_only_term or row.acting != mandates[0].acting:
        return None
    (mandate,) = mandates
    missing = set(mandate.missing.split())
    end = term.dates.get(QUALIFIERS["end"])
    if mandate.incumbent and not term.is_scored and not (end and end.precision >= MONTH):
        missing.discard(QUALIFIERS["end"])  # a bare last year may be only the last one that was looked at
    dates = {qualifier: date for qualifier, date in term.dates.items() if qualifier in missing}
    target = mandate.office_qid if attribute.is_office else target
    completed = Proposal(
        item, shape.property, target, dates, statement=mandate.statement, has_twin=row.like_statements > 1
    )
    return completed if dates else None


def _doubt(
    term: _Candidate, proposal: Proposal, siblings: Sequence[_Candidate], rivals: Sequence[_Candidate]
) -> str:
    """Why the term gives no edit, in words; or nothing."""
    row, dates = term.row, term.boundaries
    if not row.judged_in_full:
        return "whose verdict is from an earlier release; validate again"
    if not proposal.target:
        return "whose office has no item"
    if not term.is_confident and term.is_scored:
        return f"with a confidence under {CONFIDENT}"
    if not term.is_confident:
        return "without a confidence, from facts that disagree with Wikidata too often"
    if row.doubt:
        return DOUBTS[row.doubt]
    if not all(map(_is_writable, term.dates.values())):
        return f"with a date in the future, or before {FIRST_GREGORIAN_YEAR}, when its calendar is in doubt"
    if any(
        each.boundaries != dates and each.boundaries.overlaps(dates) for each in siblings if each.is_confident
    ):
        return "that we have twice, with different dates"
    others = (each for each in rivals if each.row.value_qid != row.value_qid and each.row.verdict == NEW)
    # One day may be that of the handover.
    if any(dates.sure.shared_days(each.boundaries.sure) > 1 for each in others if each.is_confident):
        return "overlapping another holder's term of ours"
    return ""
