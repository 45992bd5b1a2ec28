"""How two versions differ in what their terms state. Limits and confidence may move unreported."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly.material import FRAGMENTS
from tfwin_kb.assembly.terms import PAIR, STATED, Row, rows_by_pair
from tfwin_kb.english.grammar import capitalised
from tfwin_kb.names import readable
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.dates import DAY, Date
from tfwin_kb.time.spans import Span

BEGAN, ENDED, CHANGED, WITHDRAWN = "began", "ended", "changed", "withdrawn"
CHANGES: tables.Schema = {
    **dict.fromkeys(("change", *STATED, "start_before", "end_before"), "str"),
    "ended": "bool",
    "ended_before": "bool",
    "term": "str",  # its id now; for a withdrawn term, the one that it had
    "handover": "str",  # in words, where the change tells who came or left
    # The best evidence of that handover.
    **dict.fromkeys(("sentence", "published", "url"), "str"),
}

_CAUSES = {"resigns": "resigned", "removed": "was removed", "dies": "died in office"}
_COMPARED = [*STATED, "ended"]
_SOURCE = ("sentence", "published", "url")


def between(old: Snapshot, new: Snapshot) -> pd.DataFrame:
    """Each term that `began`, `ended`, `changed` or was `withdrawn`. A new label for a name is no change."""
    before, after = _relabelled(old.table("terms"), new), new.table("terms")
    counts = [terms[_COMPARED].assign(turn=terms.groupby(_COMPARED).cumcount()) for terms in (before, after)]
    differing = pd.concat(counts).drop_duplicates(keep=False)
    earlier, later = (
        rows_by_pair(terms[tables.is_among(terms, differing, PAIR)]) for terms in (before, after)
    )
    couples = [each for pair in sorted({*earlier, *later}) for each in _coupled(earlier[pair], later[pair])]
    couples = [(was, now) for was, now in couples if _change(was, now)]
    rows = [_row(was, now) for was, now in couples]
    _tell_handovers(rows, couples, old, new)
    return tables.conform(pd.DataFrame(rows), CHANGES)


def _relabelled(terms: pd.DataFrame, new: Snapshot) -> pd.DataFrame:
    spellings, present = new.table("spellings"), new.table("terms")
    for side, others in (("entity", spellings["value"] == ""), ("value", spellings["value"] != "")):
        key = PAIR[: PAIR.index(side) + 1]
        labels = spellings[others].assign(label=spellings[side], **{side: spellings["spelling"]})
        found = terms[key].merge(labels[[*key, "label"]].drop_duplicates(key), how="left")["label"]
        stays = found.isna().to_numpy() | tables.is_among(terms, present, key)
        terms = terms.assign(**{side: terms[side].where(stays, found.to_numpy())})
    return terms


def _coupled(earlier: Sequence[Row], later: Sequence[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """One pair's terms in two versions, those nearest in time together."""

    def nearness(couple: tuple[int, int]) -> tuple[int, bool]:
        was, now = earlier[couple[0]], later[couple[1]]
        spans = (Span.between(each["held_from"], each["held_until"]) for each in (was, now))
        return Span.shared_days(*spans), not _change(was, now)

    partners: dict[int, int] = {}
    couples = [(old, new) for old in range(len(earlier)) for new in range(len(later))]
    for old, new in sorted(couples, key=nearness, reverse=True):
        if new not in partners and old not in partners.values():
            partners[new] = old
    yield from ((was, None) for old, was in enumerate(earlier) if old not in partners.values())
    yield from ((earlier[partners[new]] if new in partners else None, now) for new, now in enumerate(later))


def _change(was: Row | None, now: Row | None) -> str:
    if not was or not now:
        return BEGAN if now else WITHDRAWN
    if now["ended"] and not was["ended"]:
        return ENDED
    return CHANGED if any(was[name] != now[name] for name in ("start", "end", "ended")) else ""


def _row(was: Row | None, now: Row | None) -> Row:
    row = dict.fromkeys(CHANGES, "") | {"change": _change(was, now), "ended": False, "ended_before": False}
    if was:
        row |= {name: was[name] for name in (*PAIR, "term")}
        row |= {f"{name}_before": was[name] for name in ("start", "end", "ended")}
    return row | {name: now[name] for name in (*_COMPARED, "term")} if now else row


def _tell_handovers(
    rows: Sequence[Row], couples: Sequence[tuple[Row | None, Row | None]], old: Snapshot, new: Snapshot
) -> None:
    """Word each arrival, and each departure that no arrival tells of, and give its sentence."""
    references = new.table("references")
    references = references[references["term"].isin([row["term"] for row in rows])]
    cited = defaultdict(list)
    for reference in references[references["sentence"] != ""].sort_values("published").to_dict("records"):
        cited[reference["term"]].append(reference)
    # When an outdated knowledge base is inferred anew, what its old sentences tell is no news.
    is_stale = _is_stale(new) if old.manifest.get("outdated") and not new.manifest.get("outdated") else None
    told, arrivals = set(), defaultdict(list)
    for was, now in couples:
        if now and (not was or _is_news("start", was, now)):
            arrivals[now["attribute"], now["entity"]].append(now)
    for edge in ("start", "end"):
        for row, (was, now) in zip(rows, couples, strict=True):
            if not now or row["handover"] or not _is_news(edge, was, now):
                continue
            office = (now["attribute"], now["entity"])
            source = _source(edge, now, cited, arrivals[office])
            if (edge == "end" and (*office, now["value"]) in told) or (is_stale and is_stale(now, source)):
                continue
            if edge == "start":
                told.add((*office, now["replaces"]))
            row["handover"] = _in_words(edge, now, new.attributes[now["attribute"]].noun)
            row |= {name: source[name] for name in _SOURCE} if source else {}


def _source(edge: str, term: Row, cited: Mapping[str, Sequence[Row]], arrivals: Sequence[Row]) -> Row | None:
    """The sentence that tells of a handover. An end that none dates is told by the next holder's arrival."""
    own = cited[term["term"]]
    dating = [each for each in own if each[f"gives_{edge}"]]
    if edge == "start":
        return next(iter(dating or own), None)
    later = [each for each in arrivals if each["held_from"] >= term["held_until"] and each is not term]
    arriving = (_source("start", each, cited, ()) for each in later)
    return dating[-1] if dating else next(filter(None, arriving), None)


def _is_stale(new: Snapshot) -> Callable[[Row, Row | None], bool]:
    readings = new.table("readings")
    fresh = set(readings["sentence"][readings["input"] != FRAGMENTS].unique())
    fresh |= set(new.parts().rows({"sentence": "category"})["sentence"].unique())

    def is_stale(term: Row, source: Row | None) -> bool:
        is_imported = tables.IMPORTED in (term["start_basis"], term["end_basis"])
        return source["sentence"] not in fresh if source else not is_imported

    return is_stale


def _is_news(edge: str, was: Row | None, now: Row) -> bool:
    if edge == "start":
        is_told = [bool(each and (each["start"] or each["replaces"])) for each in (was, now)]
    else:  # a holder who is first heard of as a former one has not just left
        is_told = [not was or was["ended"], now["ended"]]
    return is_told == [False, True]


def _in_words(edge: str, term: Row, noun: str) -> str:
    office = term["office_label"] or f"{capitalised(noun)} of {term['entity_label']}"
    who = term["value_label"] + " (acting)" * term["acting"]
    if edge == "start":
        event = f"replaced {readable(term['replaces'])}" if term["replaces"] else "started"
    else:
        event = _CAUSES.get(term["end_cause"], "left")
    limit = term[f"{edge}_latest"]
    when = f" by {Date.from_iso(limit).in_words()}" if limit else ""
    if term[edge]:
        date = Date.from_iso(term[edge])
        when = f" {'on' if date.precision == DAY else 'in'} {date.in_words()}"
    follows = f"; {readable(term['replaced_by'])} follows" if edge == "end" and term["replaced_by"] else ""
    return f"{office}: {who} {event}{when}{follows}"
