"""Which observations speak for a term, and which of them it cites."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.groups import leaders
from tfwin_kb.inference.selection import select
from tfwin_kb.inference.timeline.evidence import spans_of
from tfwin_kb.inference.wording import Says
from tfwin_kb.mapping import Attribute
from tfwin_kb.ordering import in_order, turns
from tfwin_kb.sorting import distinct
from tfwin_kb.time import columns
from tfwin_kb.time.years import spanned_years

_CITED_SENTENCES, _CITED_PATTERNS = 5, 3
# References, until the texts are fetched.
CITATIONS = {name: kind for name, kind in tables.REFERENCES.items() if name not in keys.TEXTS} | keys.KEYS
_KEPT = ["pattern", "signal", "year", "month", "day", "slack", "event", "count", "published", *keys.KEYS]
_EDGES = {"start": Says.BEGINS, "end": Says.ENDS}
_NOTICE_DAYS, _LATE_DAYS = 180, 7  # a handover is reported at most so long before and after it


def weigh(
    observations: pd.DataFrame,
    attributes: Sequence[Attribute],
    statements: pd.DataFrame,
    patterns: pd.DataFrame,
) -> pd.DataFrame:
    """The observations of the statements' pairs, each with the nearest of its pair's terms.

    Adds `term`, what it `says`, and the pattern's `precision`, `reliability` and
    `timing`; and `trusted` (it names the attribute, or its pattern mostly names real pairs), `inside` (its
    time meets the term), `fits` (its time lies where its wording puts it) and `dates` (it reports the stated
    start or end).
    """
    statements = statements.reset_index(drop=True)
    chosen = select(observations, attributes, statements)
    attribute_names = pd.Index([each.name for each in attributes])
    weighed = observations[_KEPT].take(chosen.row)
    first, last = spans_of(weighed)
    pairs = pd.DataFrame(
        {
            "attribute": attribute_names.get_indexer(pd.Index(statements["attribute"])),
            **{side: chosen.names.get_indexer(pd.Index(statements[side])) for side in ("entity", "value")},
        }
    )
    entries = pd.DataFrame({name: getattr(chosen, name) for name in pairs.columns})
    both = entries.reset_index(names="entry").merge(pairs.reset_index(names="statement"))
    entry, statement = both["entry"].to_numpy(), both["statement"].to_numpy()

    # The sure span decides first, as two terms' estimates may share a year.
    (sure_from, sure_until), (begins, ends) = _sure_spans(statements), _likely_spans(statements)
    distance = np.maximum(sure_from[statement] - last[entry], first[entry] - sure_until[statement])
    nearest = distinct(leaders(entry, -np.maximum(distance, 0)))
    entry, statement = entry[nearest], statement[nearest]
    first, last, says = first[entry], last[entry], chosen.says[entry]
    weighed = weighed.take(entry).reset_index(drop=True)
    weighed["term"] = pd.Categorical(statements["term"]).take(statement)
    weighed["says"] = pd.Categorical.from_codes(says, pd.Index([each.name.lower() for each in Says]))
    weighed = weighed.join(_behaviour(weighed, chosen.attribute[entry], attribute_names, patterns))

    inside = (first <= ends[statement]) & (begins[statement] <= last)
    is_posted = (weighed["signal"] == "post").to_numpy()
    fits = np.select(
        [says == Says.SEEKS, is_posted & (says == Says.HELD), is_posted & (says == Says.WILL_HOLD)],
        [last <= sure_from[statement], last >= sure_until[statement], first <= sure_from[statement]],
        inside
        | (says == Says.RECALLED)
        | ((says == Says.BEGINS) & (last >= begins[statement] - _NOTICE_DAYS)),
    )
    dates = np.zeros(len(entry), bool)
    for edge, reading in _EDGES.items():
        earliest, latest = (each[statement] for each in columns.spans(statements[edge]))
        is_near = (last >= earliest - _NOTICE_DAYS) & (first <= latest + _LATE_DAYS)
        dates |= (says == reading) & (statements[edge] != "").to_numpy()[statement] & is_near
    is_dated = (weighed["year"] != 0).to_numpy()
    is_claim = (says != Says.OTHER) & (says != Says.SEEKS)
    return weighed.assign(
        trusted=is_claim & (chosen.names_attribute[entry] | (weighed["precision"] >= 0.5)),
        inside=inside & is_dated,
        fits=fits | ~is_dated | (statements["held_from"] == "").to_numpy()[statement],
        dates=dates & is_dated,
    )


def _sure_spans(statements: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return columns.spans(statements["held_from"])[0], columns.spans(statements["held_until"])[1]


def _likely_spans(statements: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The estimated years, cut down to the stated dates and the limits."""
    years = spanned_years(statements)
    starts = [columns.spans(statements[name])[0] for name in ("start", "start_earliest")]
    ends = [columns.spans(statements[name])[1] for name in ("end", "end_latest")]
    return (
        np.max([columns.first_days(years["first_year"]), *starts], axis=0),
        np.min([columns.last_days(years["last_year"]), *ends], axis=0),
    )


def _behaviour(
    weighed: pd.DataFrame, attribute: np.ndarray, names: pd.Index, patterns: pd.DataFrame
) -> pd.DataFrame:
    """What the method learned of each row's pattern."""
    ours = {"attribute": attribute}
    theirs = {"attribute": names.get_indexer(pd.Index(patterns["attribute"]))}
    for name in ("pattern", "signal"):
        ours[name] = weighed[name].cat.codes.to_numpy("int64")
        theirs[name] = weighed[name].cat.categories.get_indexer(pd.Index(patterns[name]))
    learned = patterns[["precision", "reliability", "timing"]].astype({"timing": "category"})
    return pd.DataFrame(ours).merge(learned.assign(**theirs), how="left")[list(learned)]


def cite(weighed: pd.DataFrame, statements: pd.DataFrame) -> pd.DataFrame:
    """The references of each term: its best few sentences or, without documents, its best few patterns."""
    grade = 2 * weighed["trusted"] + weighed["fits"]
    # A term cites its weaker evidence only when it has no better.
    best = weighed[grade == grade.groupby(weighed["term"]).transform("max")]
    tidied = {name: tables.tidy_categories(best[name]) for name in ("term", "pattern", "published")}
    best = best.assign(precision=best["precision"].fillna(0), **tidied)
    quoted = best["sentence_key"] != 0

    totals = best[~quoted].assign(weight=lambda rows: rows["precision"] * rows["count"])
    totals = totals.groupby(["term", "pattern"], as_index=False)[["count", "weight"]].sum()
    totals = totals.assign(weight=totals["weight"].round(6))
    totals = totals.sort_values(["term", "weight", "pattern"], ascending=[True, False, True])
    sentences = _best_sentences(best[quoted], statements)
    return tables.concat([sentences, totals.groupby("term").head(_CITED_PATTERNS)], CITATIONS)


def _best_sentences(rows: pd.DataFrame, statements: pd.DataFrame) -> pd.DataFrame:
    """Those that date the start and the end, the first and the last in office, and some from between."""
    first, last = spans_of(rows)
    in_office = rows["inside"] & (rows["signal"] == "post") & rows["says"].isin(["holds", "begins", "ends"])
    rows = rows.assign(day=(first + last) // 2, vagueness=last - first, in_office=in_office)
    ties = ("published", *keys.KEYS, "pattern", "signal")
    rows = _sorted(rows, rows["term"], rows["day"], -rows["precision"], *(rows[name] for name in ties))
    terms = statements.set_index("term")
    terms = terms[rows["term"].cat.categories.get_indexer(terms.index) >= 0]
    seen = {edge: _at_edge(rows[rows["in_office"] | rows["dates"]], terms, edge) for edge in _EDGES}
    parts = []
    for edge, opposite in (("start", "end"), ("end", "start")):
        gives = {f"gives_{edge}": True}
        reports = rows[rows["dates"] & rows["trusted"] & (rows["says"] == _EDGES[edge].name.lower())]
        # The last word on a handover is the nearest to its day.
        parts.append(_last(reports.sort_values("vagueness", ascending=False, kind="stable")).assign(**gives))
        closed_in = terms.index[terms[f"{edge}_basis"] == tables.SUCCESSION]
        parts.append(seen[edge][seen[edge]["term"].isin(closed_in)].assign(**gives))
        neighbours = _neighbours(terms, edge)[closed_in].dropna().rename("term").reset_index(name="neighbour")
        theirs = seen[opposite].astype({"term": "str"}).rename(columns={"term": "neighbour"})
        parts.append(neighbours.merge(theirs).assign(**gives))
    parts += [*seen.values(), _spread_over_years(rows)]

    cited = tables.concat(parts, CITATIONS)
    gives_any = cited.groupby(["term", "sentence_key"])[["gives_start", "gives_end"]].transform("any")
    cited = cited.assign(**gives_any).drop_duplicates(["term", "sentence_key"])
    cited = cited[
        (cited.groupby("term").cumcount() < _CITED_SENTENCES) | cited["gives_start"] | cited["gives_end"]
    ]
    return cited.sort_values(["term", "published"], kind="stable")


def _spread_over_years(rows: pd.DataFrame) -> pd.DataFrame:
    """A few rows of each term: the best of each year in office, then the second best, and so on."""
    term, year = rows["term"].cat.codes.to_numpy(), rows["year"].to_numpy()
    is_out = ~rows["in_office"].to_numpy()
    order = in_order(-rows["precision"].to_numpy())
    order = order[in_order(is_out[order], turns(term[order], is_out[order], year[order]))]
    return rows.take(order[turns(term[order]) < 2 * _CITED_SENTENCES])


def _sorted(rows: pd.DataFrame, *by: pd.Series) -> pd.DataFrame:
    numbers = (each.cat.codes if each.dtype == "category" else each for each in by)
    return rows.take(in_order(*(each.to_numpy() for each in numbers)))


def _last(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop_duplicates("term", keep="last")


def _at_edge(rows: pd.DataFrame, terms: pd.DataFrame, edge: str) -> pd.DataFrame:
    """Each term's first row within its sure span, or its last. The rows are in order of time."""
    spans = pd.DataFrame(dict(zip(_EDGES, _sure_spans(terms), strict=True)), terms.index)
    spans = spans.reindex(rows["term"].cat.categories).iloc[rows["term"].cat.codes]
    day = rows["day"].to_numpy()
    is_outside = (day < spans["start"].to_numpy() - _LATE_DAYS) | (day > spans["end"].to_numpy() + _LATE_DAYS)
    return _last(rows[~is_outside][:: -1 if edge == "start" else 1])


def _neighbours(terms: pd.DataFrame, edge: str) -> pd.Series:
    """The term before each term of an office, or the one after."""
    dated = terms[(terms["held_from"] != "") & ~terms["joint"]].sort_values(["held_from", "held_until"])
    ids = dated.index.to_series()
    return (
        ids.groupby([dated["attribute"], dated["entity"]])
        .shift(1 if edge == "start" else -1)
        .reindex(terms.index)
    )
