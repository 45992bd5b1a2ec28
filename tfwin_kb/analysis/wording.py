"""A term in plain words, for the terminal and the pages alike. What is not known is said to be so."""

import re

import pandas as pd

from tfwin_kb import patterns, tables
from tfwin_kb.analysis.rows import Row
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

_BASES = {
    tables.REPORTED: "A sentence dates it.",
    tables.SUCCESSION: "The mentions of one holder stop and those of the next begin then.",
    tables.IMPORTED: "Taken as given.",
    tables.CORRECTED: "Set by a correction.",
}
_CAUSES = {"resigns": "a resignation", "removed": "a removal", "dies": "a death"}
_MARKER = re.compile(r"\s*\[(\w+)\]")
_INFERRED = {"document": "from the rest of the document", "corpus": "from other documents"}


def held(term: Row) -> tuple[str, str]:
    """The first and the last date at which a term surely held, or empty ones."""
    first = term.get("held_from") or term.get("start_latest") or term["start"]
    last = term.get("held_until") or term.get("end_earliest") or term["end"]
    return first or last or "", last or first or ""


def span(term: Row) -> str:
    """A term's dates in a few words. A date that is not stated never stands alone, as if it were."""
    start, end, (first, last) = term["start"], term["end"], held(term)
    if start and end:
        return f"{start} to {end}"
    if end:
        return f"{first} or earlier to {end}" if _is_before(first, end) else f"until {end}"
    if start:
        dates = f"{start} to at least {last}" if _is_before(start, last) else f"from {start}"
    elif first:
        dates = f"seen {first}" if first == last else f"seen {first} to {last}"
    else:
        dates = f"over by {term['end_latest']}" if term.get("end_latest") else "no dates"
    return dates + ", ended" * bool(term.get("ended") and (first or not term.get("end_latest")))


def post(term: Row, attribute: Attribute) -> str:
    """Such as "acting president"."""
    return " ".join([*(name for name in ("acting", "joint") if term[name]), attribute.noun])


def headline(term: Row, attribute: Attribute) -> str:
    return f"{term['value_label']}: {post(term, attribute)} of {term['entity_label']}, {span(term)}"


def account(term: Row, is_inferred: bool) -> dict[str, str]:
    """What a term states, bounds and estimates, as sentences under headings."""
    first, last = held(term)
    surely = (
        f"{_in_words(first)} to {_in_words(last)}." if first != last else first and f"{_in_words(first)}."
    )
    found = {
        "Start": _boundary(term, "start", is_inferred),
        "End": _boundary(term, "end", is_inferred),
        "Surely held": "" if term["start"] and term["end"] else surely,
        "Estimate": _estimate(term),
        "Follows": readable(term["replaces"]) if term["replaces"] else "",
        "Followed by": readable(term["replaced_by"]) if term["replaced_by"] else "",
        "Confidence": "" if pd.isna(term["confidence"]) else f"{term['confidence']:.2f}",
    }
    return {heading: text for heading, text in found.items() if text}


def spelled_out(pattern: str, term: Row, attribute: Attribute) -> str:
    """A pattern with a term's names in place of the types, and with its marker explained."""
    marker, (entity, value) = _MARKER.search(pattern), patterns.slots(attribute.entity, attribute.value)
    labels = {entity: "" if marker else term["entity_label"], value: term["value_label"]}
    words = (
        labels.get(word, f"<{word[1:]}>" if patterns.is_mention(word) else word) for word in pattern.split()
    )
    text = " ".join(_MARKER.sub("", " ".join(words)).split())
    return f"{text} ({term['entity_label']} {_INFERRED.get(marker[1], 'inferred')})" if marker else text


def years(first: int, last: int) -> str:
    return "–".join(map(str, sorted({first, last} - {0})))


def _boundary(term: Row, side: str, is_inferred: bool) -> str:
    date, earliest, latest = term[side], term[f"{side}_earliest"], term[f"{side}_latest"]
    cause = (
        f"It ended in {_CAUSES[term['end_cause']]}." if side == "end" and term["end_cause"] in _CAUSES else ""
    )
    if date:
        # A limit is worth saying only where it narrows the date, or admits that it may be off.
        earliest *= bool(earliest) and Span.of(earliest).first != Span.of(date).first
        latest *= bool(latest) and Span.of(latest).last != Span.of(date).last
        basis = _BASES.get(term[f"{side}_basis"], "")
        if is_inferred and term[f"{side}_basis"] == tables.IMPORTED:
            basis = ""  # the paper's methods and the first format give their dates without a reason
        limits = _limits(earliest, latest)
        return " ".join(filter(None, [f"{_in_words(date)}{f', {limits}' * bool(limits)}.", basis, cause]))
    if side == "end" and not term["ended"] and not latest:
        last = earliest or held(term)[1]
        if last and term["start"] and not _is_before(term["start"], last):
            return "None is known, so the term may still run."
        return f"None is known. Last seen {_when(last)}, so the term may still run." if last else "Not known."
    opening = "Not known" if side == "start" else "The term is over, at a date that is not known"
    limits = _limits(earliest, latest)
    return f"{opening}{f': {limits}' * bool(limits)}. {cause}".strip()


def _limits(earliest: str, latest: str) -> str:
    if earliest and earliest == latest:
        return f"most likely {_in_words(earliest)}"
    if earliest and latest:
        return f"between {_in_words(earliest)} and {_in_words(latest)}"
    if earliest:
        return f"not before {_in_words(earliest)}"
    return f"not after {_in_words(latest)}" if latest else ""


def _estimate(term: Row) -> str:
    if not term["first_year"] or (term["start"] and term["end"]) or pd.isna(term["confidence"]):
        return ""
    return f"{years(term['first_year'], term['last_year'])}. This is a best guess, and is not stated."


def _in_words(iso: str) -> str:
    return Date.from_iso(iso).in_words()


def _when(iso: str) -> str:
    return f"{'on' if Date.from_iso(iso).day else 'in'} {_in_words(iso)}"


def _is_before(one: str, other: str) -> bool:
    return Span.of(one).before(Span.of(other))
