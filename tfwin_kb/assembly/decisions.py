"""From corrections as people wrote them to what identity and inference must take as settled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly.corrections import SAME, Correction
from tfwin_kb.assembly.naming import Pairs
from tfwin_kb.assembly.terms import PAIR, Row, completed, rows_by_pair
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.tables import ACCEPT, REJECT
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

Judgement = tuple[bool, str, str]  # whether two names are the same, and the names

# What a new start or end outdates, by its edge: the limits, the sure span's end and the estimate.
_FOLLOWING = {
    "start": {"start_earliest": "", "start_latest": "", "held_from": "", "first_year": 0},
    "end": {"end_earliest": "", "end_latest": "", "held_until": "", "last_year": 0},
}


def judgements(corrections: Sequence[Correction], links: pd.DataFrame) -> list[Judgement]:
    """Which names are one, and which are not. Of two decisions on the same names, the later stands."""
    said = [(True, *names) for names in _linked_alike(links)]
    said += [(each.action == SAME, each.name, each.other_name) for each in corrections if each.is_about_names]
    latest = {frozenset(map(fold, names)): (same, min(names), max(names)) for same, *names in said}
    return sorted(latest.values())


def joining_links(links: pd.DataFrame) -> pd.DataFrame:
    """The links that give several names one item, where a person has set at least one of them."""
    named = links[(links["qid"] != "") & (links["role"] != "office") & (links["year"] == 0)]
    named = named[named["qid"].isin(named["qid"][named["edited"]])]
    named = named.assign(name=named["value"].where(named["role"] == "value", named["entity"]))
    return named[named.groupby(["role", "qid"])["name"].transform("nunique") > 1]


def decide(
    corrections: Sequence[Correction], attributes: Sequence[Attribute], pairs: Pairs
) -> tuple[list[Correction], dict[str, list[Correction]]]:
    """The decisions on terms that are in force, under the knowledge base's labels; and each row's own."""
    by_name = {fold(each.name): each for each in attributes}
    meant = {each.id: list(_meant(each, by_name, pairs)) for each in corrections if not each.is_about_names}
    by_pair: dict[tuple[str, ...], list[Correction]] = defaultdict(list)
    for decision in (each for correction in corrections for each in meant.get(correction.id, ())):
        earlier = by_pair[_pair(decision)]
        for other in [each for each in earlier if _is_overruled(each, decision)]:
            earlier.remove(other)
            decision = _with_dates_of(other, decision)
        earlier.append(decision)
    return [each for pair in sorted(by_pair) for each in by_pair[pair]], meant


def as_table(decisions: Sequence[Correction]) -> pd.DataFrame:
    return tables.conform(pd.DataFrame(list(map(asdict, decisions))), tables.DECISIONS)


def enforced(
    terms: pd.DataFrame, decisions: Sequence[Correction], *, adding: bool
) -> tuple[pd.DataFrame, list[Correction]]:
    """Completed terms as the decisions would have them, and the decisions that may still apply elsewhere.

    The default method has weighed them as evidence. What people have stated is written in here.
    """
    if not decisions:
        return terms, []
    concerned = tables.is_among(terms, as_table(decisions), PAIR)
    by_pair, remaining = rows_by_pair(terms[concerned]), []
    for decision in decisions:
        own = by_pair[_pair(decision)]
        meant = terms_meant(own, decision)
        if decision.action == REJECT:
            own[:] = [each for each in own if not any(each is other for other in meant)]
        elif not meant and adding:
            own.append(_new_term(decision))
            meant = own[-1:]
        if decision.action == REJECT or not meant:
            remaining.append(decision)
        else:
            for term in meant:
                _accept(term, decision)
            if decision.start or decision.end:  # the pair has no other term within these dates
                own[:] = [each for each in own if each is meant[0] or not _lies_within(each, meant[0])]
    rows = tables.conform(pd.DataFrame([row for own in by_pair.values() for row in own]), tables.TERMS)
    return tables.concat([terms[~concerned], completed(rows)], tables.TERMS), remaining


def accepted_terms(terms: pd.DataFrame, meant: Mapping[str, Sequence[Correction]]) -> dict[str, list[str]]:
    """The ids of the terms that each correction accepts."""
    accepts = {key: [each for each in own if each.action == ACCEPT] for key, own in meant.items()}
    wanted = as_table([each for own in accepts.values() for each in own])
    by_pair = rows_by_pair(terms[tables.is_among(terms, wanted, PAIR)] if len(wanted) else terms[:0])
    return {
        key: [term["term"] for each in own for term in terms_meant(by_pair[_pair(each)], each)]
        for key, own in accepts.items()
    }


def terms_meant(own: Sequence[Row], decision: Correction) -> list[Row]:
    """Of a pair's terms, those that a decision is about. Dates are given to one term only."""
    dated = sorted((each for each in own if each["first_year"]), key=_years)
    undated = [each for each in own if not each["first_year"] and decision.action == ACCEPT]
    if decision.year:
        dated = [each for each in dated if _years(each).contains(Date(decision.year))]
    if not decision.start and not decision.end:
        return (dated or undated) if decision.year else list(own)
    stated = [edge for edge in _FOLLOWING if getattr(decision, edge)]
    same = [each for each in own if all(each[edge] == getattr(decision, edge) for edge in stated)]
    if not decision.year:
        dated = [each for each in dated if _years(each).overlaps(decision.span)]
    if decision.start and decision.end:
        dated.sort(key=lambda each: -_years(each).shared_days(decision.span))
    return (same or (dated if decision.start else dated[::-1]) or undated)[:1]


def year_within(term: Row, decision: Correction, earlier: Sequence[Correction]) -> int:
    """A year by which to know a term once it has the decision's dates: one used before, if that will do.

    It is from the sure span, since to accept a term in a year says that it held then.
    """
    years = (
        Span.between(term["held_from"], term["held_until"]) if term["held_from"] else _years(term)
    ) & decision.span
    if not term["first_year"] or years.is_empty:
        return 0
    used = [each.year for each in earlier if each.year and _pair(each) == _pair(decision)]
    return next(
        (year for year in used if years.overlaps(Span.of(Date(year)))), Date.from_day(years.middle).year
    )


def _meant(correction: Correction, attributes: Mapping[str, Attribute], pairs: Pairs) -> Iterator[Correction]:
    """The correction for each attribute that it is about. An accepted term may have names that are new."""
    if correction.attribute:
        possible = [attributes[key]] if (key := fold(correction.attribute)) in attributes else []
    else:
        possible = list(attributes.values())
    is_named, found = len(possible) == 1, []
    for attribute in possible:
        entity = pairs.entities(attribute).label(correction.entity)
        value = entity and pairs.values(attribute, entity).label(correction.value)
        if is_named and correction.action == ACCEPT:
            entity, value = entity or correction.entity, value or correction.value
        if entity and value and (is_named or pairs.claims(attribute, entity, value)):
            found.append(replace(correction, attribute=attribute.name, entity=entity, value=value, note=""))
    if correction.action == REJECT or len(found) == 1:
        yield from found


def _is_overruled(earlier: Correction, later: Correction) -> bool:
    if earlier.year and later.year:
        return earlier.year == later.year
    if earlier.action == later.action:
        return earlier.year == later.year and _times(earlier).overlaps(_times(later))
    return _times(earlier).overlaps(_times(later))


def _times(decision: Correction) -> Span:
    return Span.of(Date(decision.year)) if decision.year else decision.span


def _with_dates_of(earlier: Correction, later: Correction) -> Correction:
    """One row may give a term's start, and a later row its end."""
    both = replace(later, start=later.start or earlier.start, end=later.end or earlier.end)
    return both if later.action == ACCEPT and not both.span.is_empty else later


def _accept(term: Row, decision: Correction) -> None:
    term["confidence"] = 1.0
    for edge, other in (("start", "end"), ("end", "start")):
        date = getattr(decision, edge)
        if date and (term[edge], term[f"{edge}_basis"]) != (date, tables.CORRECTED):
            term |= _FOLLOWING[edge] | {edge: date, f"{edge}_basis": tables.CORRECTED}
            span = (date, term["held_until"]) if edge == "start" else (term["held_from"], date)
            if Span.between(*span).is_empty:  # what was thought of the other edge cannot stand
                term |= _FOLLOWING[other] | {other: "", f"{other}_basis": "", "ended": False}


def _lies_within(term: Row, other: Row) -> bool:
    span = Span.between(
        *(other[edge] or other[held] for edge, held in (("start", "held_from"), ("end", "held_until")))
    )
    return (
        span.has_start and span.has_end and span.contains(Span.between(term["held_from"], term["held_until"]))
    )


def _new_term(decision: Correction) -> Row:
    blank = tables.conform(pd.DataFrame({"attribute": [""]}), tables.TERMS).to_dict("records")[0]
    year = str(Date(decision.year)) if decision.year and not decision.start and not decision.end else ""
    times = {"held_from": year, "held_until": year}
    return blank | dict(zip(PAIR, _pair(decision), strict=True)) | times


def _years(term: Row) -> Span:
    return Span.between(Date(term["first_year"]), Date(term["last_year"] or term["first_year"]))


def _pair(decision: Correction) -> tuple[str, ...]:
    return decision.attribute, decision.entity, decision.value


def _linked_alike(links: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if links["edited"].any():
        for _, names in joining_links(links).groupby(["role", "qid"])["name"]:
            first, *others = sorted(set(names))
            yield from ((first, other) for other in others)
