"""What the surveys found, as rows of the stored tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tfwin_kb.rdf.vocabulary import QUALIFIERS
from tfwin_kb.wikidata.comparison import Verdict
from tfwin_kb.wikidata.linking import Choice
from tfwin_kb.wikidata.survey import Survey, SurveyedTerm

_RUNNERS_UP = 5


def link_rows(survey: Survey) -> Iterator[dict[str, Any]]:
    """The linker's suggestions. A name gets a row for each term where it may be several people."""
    for role, choice in survey.suggested.items():
        yield _link_row(survey, role, "", 0, choice)
    for name, terms in survey.terms_by_value.items():
        choices = [survey.suggested_values[term.id] for term in terms]
        contested = any(each.by_dates and len(each.candidates) > 1 for each in choices)
        undecided = len(terms) > 1 and not choices[0].item and len(choices[0].candidates) > 1
        if contested or undecided or len({each.qid for each in choices}) > 1:
            for term, choice in zip(terms, choices, strict=True):
                yield _link_row(survey, "value", name, _telling_year(term, terms), choice)
        else:
            yield _link_row(survey, "value", name, 0, choices[0])


def verdict_rows(survey: Survey, verdicts: Mapping[str, Verdict]) -> Iterator[dict[str, Any]]:
    own = Counter(each.value for each in survey.records if survey.is_own(each))
    for term in survey.terms:
        verdict, value = verdicts[term.id], survey.value(term)
        yield {
            "term": term.id,
            "verdict": verdict.name,
            "verdict_note": verdict.note,
            "doubt": verdict.doubt,
            "like_statements": own[value.qid] if value else 0,
        }


def mandate_rows(survey: Survey) -> Iterator[dict[str, Any]]:
    """Wikidata's mandates for the entity."""
    entity = survey.linked("entity")
    for mandate in survey.mandates:
        assert entity
        start, end, ending = mandate.dates.start.date, mandate.dates.end.date, mandate.ending
        own = [each.record for each in mandate.readings if survey.is_own(each.record)]
        deprecated = any(each.deprecated and each.value == mandate.value for each in survey.set_aside)
        missing = own[0].missing if len(own) == 1 and not deprecated and not mandate.disagreements else ()
        dates = {QUALIFIERS["start"]: start, QUALIFIERS["end"]: end}
        yield {
            "attribute": survey.attribute.name,
            "entity_qid": entity.qid,
            "entity_label": entity.label or entity.qid,
            "office_qid": next(
                (r.record.about for r in mandate.readings if r.record.about in survey.offices), ""
            ),
            "value_qid": mandate.value,
            "value_label": survey.items[mandate.value].label or mandate.value,
            "start": str(start or ""),
            "end": str(end or ""),
            "ongoing": ending.ongoing,
            "incumbent": ending.ongoing and any(each.incumbent for each in mandate.readings),
            "first_year": mandate.likely_years[0],
            "last_year": mandate.likely_years[1],
            "acting": mandate.acting,
            "properties": " ".join(dict.fromkeys(each.source for each in mandate.readings)),
            "statement": own[0].statement if own else "",
            "missing": " ".join(qualifier for qualifier in missing if not dates[qualifier]),
            "disagreement": "; ".join(dict.fromkeys(mandate.disagreements)),
        }


def _link_row(survey: Survey, role: str, value: str, year: int, choice: Choice) -> dict[str, Any]:
    others = [each for each in choice.candidates if each.qid != choice.qid]
    return {
        "attribute": survey.attribute.name,
        "role": role,
        "entity": survey.name,
        "value": value,
        "year": year,
        "suggested_qid": choice.qid,
        "suggested_label": choice.item.label if choice.item else "",
        "reason": choice.reason,
        "runners_up": "; ".join(map(str, others[:_RUNNERS_UP])),
    }


def _telling_year(term: SurveyedTerm, namesakes: Sequence[SurveyedTerm]) -> int:
    """A year of this term alone. Near the middle, it still fits when a rebuild shifts the term."""
    first, last = term.dates.years
    others = [each.dates.years for each in namesakes if each is not term]
    return min(
        range(first, last + 1),
        key=lambda year: (any(begin <= year <= end for begin, end in others), abs(2 * year - first - last)),
        default=first,
    )
